//! The listing of a folder or an archive, whose files are read only when they are wanted.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::archive::Zipped;
use super::store::{self, Stored};
use super::{IntakeError, kinds};

const DEEPEST: usize = 40;
const MOST_ON_DISK: usize = 300_000;
pub(super) const NOT_A_FILE: &str = "a pipe or a device, not a file";

pub(super) type Folder = BTreeMap<String, Node>;

pub(super) enum Node {
    Folder(Folder),
    File(File),
    /// A symbolic link and where it points. The disk is never asked to follow it.
    Link(String),
    /// Left out for this reason, unread.
    Litter(&'static str),
    /// An archive's entry whose path leaves its folder.
    Escape,
    /// It may be a student's work, but cannot be read. This ends a sentence that begins with its name.
    Broken(String),
}

pub(super) struct File {
    pub size: u64,
    pub content: Content,
}

pub(super) enum Content {
    OnDisk(PathBuf),
    Zipped(Zipped),
    Stored(Stored),
}

pub(super) trait ReadAndSeek: Read + Seek {}

impl<T: Read + Seek> ReadAndSeek for T {}

impl File {
    /// Copies no more than `size` bytes, whatever an archive really holds.
    fn copy_to(&self, sink: &mut dyn Write) -> io::Result<u64> {
        match &self.content {
            Content::OnDisk(path) => io::copy(&mut fs::File::open(path)?.take(self.size), sink),
            Content::Zipped(zipped) => zipped.copy_to(self.size, sink),
            Content::Stored(stored) => stored.copy_to(sink),
        }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes)?;
        Ok(bytes)
    }

    pub fn open(&self) -> io::Result<Box<dyn ReadAndSeek>> {
        if let Content::OnDisk(path) = &self.content {
            return Ok(Box::new(BufReader::new(fs::File::open(path)?)));
        }
        let mut copy = store::scratch();
        self.copy_to(&mut copy)?;
        copy.rewind()?;
        Ok(Box::new(copy))
    }
}

/// Puts a node at a path from an archive, which may be anything at all.
pub(super) fn insert(mut folder: &mut Folder, path: &str, mut node: Node) {
    let path = path.replace('\\', "/");
    let mut parts: Vec<&str> = path
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let is_absolute = (path.starts_with('/') && !parts.is_empty()) || path.get(1..3) == Some(":/");
    let leaves_at = if is_absolute {
        Some(0)
    } else {
        parts.iter().position(|part| *part == "..")
    };
    let rest;
    if let Some(at) = leaves_at {
        rest = if is_absolute {
            path.clone()
        } else {
            parts[at..].join("/")
        };
        parts.splice(at.., [rest.as_str()]);
        node = Node::Escape;
    } else if let Some((at, reason)) = first_litter(&parts, matches!(node, Node::Folder(_))) {
        parts.truncate(at + 1);
        node = Node::Litter(reason);
    }
    if parts.len() > DEEPEST {
        parts.truncate(DEEPEST);
        node = too_deep();
    }
    let Some((name, folders)) = parts.split_last() else {
        return;
    };
    let clash = || Node::Broken("is both a file and a folder".into());
    for part in folders {
        match folder
            .entry((*part).into())
            .or_insert_with(|| Node::Folder(Folder::new()))
        {
            Node::Folder(inner) => folder = inner,
            other => return *other = clash(),
        }
    }
    match (folder.get(*name), node) {
        (Some(Node::Folder(_)), Node::Folder(_)) | (Some(Node::Broken(_)), _) => None,
        (Some(Node::Folder(_)), _) | (Some(Node::File(_)), Node::Folder(_)) => {
            folder.insert((*name).into(), clash())
        }
        (_, node) => folder.insert((*name).into(), node),
    };
}

/// The first part of a path that makes all of it litter, and why.
pub(super) fn first_litter(parts: &[&str], ends_in_folder: bool) -> Option<(usize, &'static str)> {
    let mut named = parts
        .iter()
        .enumerate()
        .filter(|(_, part)| !matches!(**part, "." | ".."));
    named.find_map(|(at, part)| {
        Some((
            at,
            kinds::litter(part, ends_in_folder || at + 1 < parts.len())?,
        ))
    })
}

fn too_deep() -> Node {
    Node::Broken(format!("is more than {DEEPEST} folders deep"))
}

/// Lists a file or folder on disk, as if the paths in `skip` were not there.
pub(super) fn list(path: &Path, skip: &[PathBuf]) -> Result<Node, IntakeError> {
    let unreadable = |cause| IntakeError::unreadable(path, cause);
    let root = path.canonicalize().map_err(unreadable)?;
    let mut walk = Walk {
        skip: skip
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect(),
        seen: 0,
    };
    let metadata = fs::metadata(&root).map_err(unreadable)?;
    if !metadata.is_dir() {
        return Ok(plain_file(root, &metadata));
    }
    let top = walk.folder(&root, 0).map_err(unreadable)?;
    if walk.seen > MOST_ON_DISK {
        let advice = format!(
            "this holds more than {MOST_ON_DISK} files. Name the folder that holds only the work"
        );
        return Err(IntakeError::unusable(path, advice));
    }
    Ok(Node::Folder(top.unwrap_or_default()))
}

fn plain_file(path: PathBuf, metadata: &fs::Metadata) -> Node {
    if metadata.is_file() {
        Node::File(File {
            size: metadata.len(),
            content: Content::OnDisk(path),
        })
    } else {
        Node::Litter(NOT_A_FILE)
    }
}

struct Walk {
    skip: Vec<PathBuf>,
    seen: usize,
}

impl Walk {
    /// `None` for a folder that holds nothing but the instructor's own files.
    fn folder(&mut self, path: &Path, depth: usize) -> io::Result<Option<Folder>> {
        let mut folder = Folder::new();
        let mut skipped = false;
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            self.seen += 1;
            if self.seen > MOST_ON_DISK {
                break;
            }
            let mut name = crate::text::decode(entry.file_name().as_encoded_bytes()).into_owned();
            let node = self.entry(&entry, &name, depth);
            match node
                .unwrap_or_else(|cause| Some(Node::Broken(format!("cannot be read ({cause})"))))
            {
                None => skipped = true,
                // What some tools make of a zip from Windows.
                Some(node @ Node::File(_)) if name.contains('\\') && depth > 0 => {
                    insert(&mut folder, &name, node)
                }
                Some(node) => {
                    // Two names in different encodings may read the same.
                    while folder.contains_key(&name) {
                        name.insert(0, '_');
                    }
                    folder.insert(name, node);
                }
            }
        }
        Ok((!skipped || !folder.is_empty()).then_some(folder))
    }

    fn entry(
        &mut self,
        entry: &fs::DirEntry,
        name: &str,
        depth: usize,
    ) -> io::Result<Option<Node>> {
        let (path, kind) = (entry.path(), entry.file_type()?);
        let is_graded = depth < 2 && kind.is_dir() && holds_grades(&path);
        // One level down is where `graded/ASSIGNMENT` lies, and `graded` must not become a student.
        if self.skip.contains(&path) || (is_graded && depth == 1) {
            return Ok(None);
        }
        Ok(if let Some(reason) = kinds::litter(name, kind.is_dir()) {
            Some(Node::Litter(reason))
        } else if is_graded {
            Some(Node::Litter("the results of an earlier run"))
        } else if kind.is_symlink() {
            Some(Node::Link(fs::read_link(&path)?.to_string_lossy().into()))
        } else if !kind.is_dir() {
            Some(plain_file(path, &entry.metadata()?))
        } else if depth >= DEEPEST {
            Some(too_deep())
        } else {
            self.folder(&path, depth + 1)?.map(Node::Folder)
        })
    }
}

/// Whether an earlier `grade` wrote this folder.
fn holds_grades(folder: &Path) -> bool {
    ["results.json", "grades.csv", "index.html", "feedback"]
        .iter()
        .all(|name| folder.join(name).exists())
}

/// Follows the links to folders that lie directly in a class's folder. The instructor made those:
/// a student's own links are all further down.
pub(super) fn follow_links(
    class: &Path,
    top: &mut Folder,
    skip: &[PathBuf],
) -> Result<(), IntakeError> {
    let root = class
        .canonicalize()
        .map_err(|cause| IntakeError::unreadable(class, cause))?;
    for (name, node) in top
        .iter_mut()
        .filter(|(_, node)| matches!(node, Node::Link(_)))
    {
        let target = root.join(name).canonicalize();
        if let Some(folder) = target
            .ok()
            .filter(|target| target.is_dir() && !root.starts_with(target))
        {
            *node = list(&folder, skip)
                .unwrap_or_else(|error| Node::Broken(format!("is a link, and {error}")));
        }
    }
    Ok(())
}
