//! Lists a file or folder on disk as a tree, without reading the files' contents. The number of
//! files and the depth of folders are limited. A student's symbolic links are recorded but never
//! followed, because they could point at any file on the machine.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::InputError;
use super::node::{FileContent, NOT_A_FILE, TreeFile, TreeFolder, TreeNode};
use super::{kinds, tree};
use crate::text::decode;

const MOST_ON_DISK: usize = 300_000;

/// Lists a file or folder on disk, leaving out the paths in `skip`. Fails if `path` cannot be read,
/// or contains too many files.
pub fn list(path: &Path, skip: &[PathBuf]) -> Result<TreeNode, InputError> {
    let mut walk = DiskWalker {
        skip: skip
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect(),
        seen: 0,
    };
    let top = walk
        .root(path)
        .map_err(|cause| InputError::unreadable(path, cause))?;
    if walk.seen > MOST_ON_DISK {
        let advice = format!(
            "this folder contains more than {MOST_ON_DISK} files. Name a folder that contains \
             only the work to be graded"
        );
        return Err(InputError::unusable(path, advice));
    }
    Ok(top)
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn plain_file(path: PathBuf, metadata: &fs::Metadata) -> TreeNode {
    if metadata.is_file() {
        TreeNode::File(TreeFile {
            size: metadata.len(),
            content: FileContent::OnDisk(path),
        })
    } else {
        TreeNode::Junk(NOT_A_FILE)
    }
}

struct DiskWalker {
    skip: Vec<PathBuf>,
    seen: usize,
}

impl DiskWalker {
    fn root(&mut self, path: &Path) -> io::Result<TreeNode> {
        let root = path.canonicalize()?;
        let metadata = fs::metadata(&root)?;
        if !metadata.is_dir() {
            return Ok(plain_file(root, &metadata));
        }
        Ok(TreeNode::Folder(self.folder(&root, 0)?.unwrap_or_default()))
    }

    /// Lists one folder. Returns `None` if the folder contains only entries that are skipped, such
    /// as the instructor's own files.
    fn folder(&mut self, path: &Path, depth: usize) -> io::Result<Option<TreeFolder>> {
        let mut folder = TreeFolder::new();
        let mut skipped = false;
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            self.seen += 1;
            if self.seen > MOST_ON_DISK {
                break;
            }
            let mut name = decode(entry.file_name().as_encoded_bytes()).into_owned();
            let node = self.entry(&entry, &name, depth);
            match node
                .unwrap_or_else(|cause| Some(TreeNode::Broken(format!("cannot be read ({cause})"))))
            {
                None => skipped = true,
                // Treat a name such as `src\main.cpp` as a path. Some tools create such names when
                // they unpack a zip that was made on Windows.
                Some(node @ TreeNode::File(_)) if name.contains('\\') && depth > 0 => {
                    tree::insert(&mut folder, &name, node)
                }
                Some(node) => {
                    // Make the name unique, because two names in different encodings may decode to
                    // the same text.
                    while folder.contains_key(&name) {
                        name.insert(0, '_');
                    }
                    folder.insert(name, node);
                }
            }
        }
        Ok((!skipped || !folder.is_empty()).then_some(folder))
    }

    /// Returns the node for one entry of a folder, or `None` if the entry is skipped.
    fn entry(
        &mut self,
        entry: &fs::DirEntry,
        name: &str,
        depth: usize,
    ) -> io::Result<Option<TreeNode>> {
        let (path, kind) = (entry.path(), entry.file_type()?);
        let is_graded = depth < 2 && kind.is_dir() && is_output_folder(&path);
        // Skip an output folder such as `graded/ASSIGNMENT` completely, so that `graded` is not
        // mistaken for a student's folder.
        if self.skip.contains(&path) || (is_graded && depth == 1) {
            return Ok(None);
        }
        Ok(
            if let Some(reason) = kinds::junk_reason(name, kind.is_dir()) {
                Some(TreeNode::Junk(reason))
            } else if is_graded {
                Some(TreeNode::Junk("the results of an earlier run"))
            } else if kind.is_symlink() {
                Some(TreeNode::Link(
                    fs::read_link(&path)?.to_string_lossy().into(),
                ))
            } else if !kind.is_dir() {
                Some(plain_file(path, &entry.metadata()?))
            } else if depth >= tree::DEEPEST {
                Some(tree::too_deep())
            } else {
                self.folder(&path, depth + 1)?.map(TreeNode::Folder)
            },
        )
    }
}

/// Returns whether `folder` is the output folder of an earlier `grade`.
fn is_output_folder(folder: &Path) -> bool {
    ["results.json", "grades.csv", "index.html", "feedback"]
        .iter()
        .all(|name| folder.join(name).exists())
}

/// Replaces each link at the top of a class's folder with the folder that it points to. These links
/// are safe to follow, because the instructor made them. A student's own links are always deeper in
/// the tree.
pub fn follow_links(
    class: &Path,
    top: &mut TreeFolder,
    skip: &[PathBuf],
) -> Result<(), InputError> {
    let root = class
        .canonicalize()
        .map_err(|cause| InputError::unreadable(class, cause))?;
    for (name, node) in top
        .iter_mut()
        .filter(|(_, node)| matches!(node, TreeNode::Link(_)))
    {
        let target = root.join(name).canonicalize();
        if let Some(folder) = target
            .ok()
            .filter(|target| target.is_dir() && !root.starts_with(target))
        {
            *node = list(&folder, skip)
                .unwrap_or_else(|error| TreeNode::Broken(format!("is a link, and {error}")));
        }
    }
    Ok(())
}
