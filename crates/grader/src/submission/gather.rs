//! Reading the files of one submission, through its archives and within limits.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::kinds::{self, Wanted};
use super::node::{TreeFile, TreeFolder, TreeNode};
use super::work::Submission;
use super::{archive, ids};
use crate::results::Doubt;
use crate::text::{SourceFile, decode_output, path};

const DEEPEST_ARCHIVE: usize = 4;
const SOURCE_MEGABYTES: u64 = 8;
const SOURCE_FILES: usize = 1_000;
const OTHER_FILE_BYTES: u64 = 256 << 10;
const OTHER_BYTES: u64 = 2 << 20;
const OTHER_FILES: usize = 200;
const LONGEST_PATH: usize = 240;

/// The files worth keeping, or why the submission cannot be graded. An archive's files lie in a
/// folder that has the archive's name.
pub fn files(
    contents: &TreeFolder,
    wanted: Wanted<'_>,
    is_a_class: fn(&TreeFolder) -> bool,
    submission: &mut Submission,
) -> Result<Vec<SourceFile>, String> {
    let untouched = submission.clone();
    let mut collector = FileCollector::new(wanted, is_a_class, submission);
    collector.folder(contents, "", 0)?;
    if !collector.has_too_many_files {
        return collector.finish();
    }
    // A folder of logs must not take the place of a data file that the program opens. Now that the
    // sources are known, the files are gathered again with room set aside for those that they name.
    let source_words = collector.words_in_sources();
    *submission = untouched;
    let mut collector = FileCollector::new(wanted, is_a_class, submission);
    collector.source_words = source_words;
    collector.folder(contents, "", 0)?;
    collector.finish()
}

/// Splits text so that a file's name, such as `moves.txt`, stays in one piece.
fn name_like_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !['.', '_', '-'].contains(&c))
}

#[derive(Default)]
struct FileTotals {
    bytes: u64,
    files: usize,
}

impl FileTotals {
    fn add(&mut self, size: u64) {
        self.bytes = self.bytes.saturating_add(size);
        self.files += 1;
    }

    fn add_all(&mut self, folder: &TreeFolder) {
        for node in folder.values() {
            self.add(match node {
                TreeNode::File(file) => file.size,
                _ => 0,
            });
            if let TreeNode::Folder(inner) = node {
                self.add_all(inner);
            }
        }
    }
}

struct FileCollector<'a> {
    wanted: Wanted<'a>,
    is_a_class: fn(&TreeFolder) -> bool,
    submission: &'a mut Submission,
    files: Vec<SourceFile>,
    /// Each link's path and target.
    links: Vec<(String, String)>,
    bad_archives: Vec<String>,
    sources: FileTotals,
    /// The files that are not source, and that no source names.
    others: FileTotals,
    /// The files that are not source, and whose names are among `source_words`.
    named_others: FileTotals,
    source_words: HashSet<String>,
    /// Whether a file was left out because there were too many.
    has_too_many_files: bool,
    /// Over all of the submission's archives, so that many small bombs count as one large one.
    unpacked: FileTotals,
}

impl<'a> FileCollector<'a> {
    fn new(
        wanted: Wanted<'a>,
        is_a_class: fn(&TreeFolder) -> bool,
        submission: &'a mut Submission,
    ) -> Self {
        Self {
            wanted,
            is_a_class,
            submission,
            files: Vec::new(),
            links: Vec::new(),
            bad_archives: Vec::new(),
            sources: FileTotals::default(),
            others: FileTotals::default(),
            named_others: FileTotals::default(),
            source_words: HashSet::new(),
            has_too_many_files: false,
            unpacked: FileTotals::default(),
        }
    }

    fn words_in_sources(&self) -> HashSet<String> {
        let mut words = HashSet::new();
        for file in &self.files {
            if self.wanted.is_source(&file.path) {
                words.extend(name_like_words(&file.text()).map(String::from));
            }
        }
        words
    }

    fn folder(&mut self, folder: &TreeFolder, prefix: &str, nesting: usize) -> Result<(), String> {
        for (name, node) in folder {
            let path = format!("{prefix}{}", portable(name));
            match node {
                TreeNode::Folder(inner) => self.folder(inner, &format!("{path}/"), nesting)?,
                TreeNode::File(file) if kinds::is_archive(name) => {
                    self.archive(file, &path, nesting)
                }
                TreeNode::File(file) if self.wanted.is_source(name) => self.source(file, path)?,
                TreeNode::File(file) => self.other(file, path),
                TreeNode::Link(target) => self.links.push((path, target.clone())),
                TreeNode::Junk(reason) => self
                    .submission
                    .leave_out(&format!("{prefix}{name}"), *reason),
                TreeNode::UnsafePath => {
                    return Err(format!("the path `{prefix}{name}` leaves its folder"));
                }
                TreeNode::Broken(problem) => return Err(format!("{path} {problem}")),
            }
        }
        Ok(())
    }

    /// Takes all of an archive or none of it.
    fn archive(&mut self, file: &TreeFile, path: &str, nesting: usize) {
        let (files, links) = (self.files.len(), self.links.len());
        let ignored = self.submission.ignored.len();
        let listed = self
            .list(file, nesting)
            .map_err(|problem| format!("{path} {problem}"));
        if let Err(problem) =
            listed.and_then(|inside| self.folder(&inside, &format!("{path}/"), nesting + 1))
        {
            self.files.truncate(files);
            self.links.truncate(links);
            self.submission.ignored.truncate(ignored);
            self.submission
                .leave_out(path, "an archive that could not be unpacked");
            self.bad_archives.push(problem);
        }
    }

    fn list(&mut self, file: &TreeFile, nesting: usize) -> Result<TreeFolder, String> {
        if nesting >= DEEPEST_ARCHIVE {
            return Err(format!(
                "lies inside {DEEPEST_ARCHIVE} other archives, which is too many"
            ));
        }
        if self.bad_archives.len() >= DEEPEST_ARCHIVE {
            return Err("was not opened, since several archives before it were refused".into());
        }
        let inside = archive::list(file, &archive::STUDENT)?;
        self.unpacked.add_all(&inside);
        archive::STUDENT.check(self.unpacked.bytes, self.unpacked.files)?;
        if (self.is_a_class)(&inside) {
            return Err(
                "is a whole class's download; give that file itself to `grader grade`".into(),
            );
        }
        Ok(inside)
    }

    fn source(&mut self, file: &TreeFile, path: String) -> Result<(), String> {
        self.count_source(file.size, &path)?;
        let bytes = file
            .read()
            .map_err(|cause| format!("{path} cannot be read ({cause})"))?;
        self.files.push(SourceFile { path, bytes });
        Ok(())
    }

    fn count_source(&mut self, size: u64, path: &str) -> Result<(), String> {
        self.sources.add(size);
        if self.sources.bytes > SOURCE_MEGABYTES << 20 {
            Err(format!(
                "with {path}, there is more than {SOURCE_MEGABYTES} MB of source code"
            ))
        } else if self.sources.files > SOURCE_FILES {
            Err(format!("there are more than {SOURCE_FILES} source files"))
        } else if path::name(path).len() > LONGEST_PATH || path.len() > 3 * LONGEST_PATH {
            Err(format!("the path {path} is too long"))
        } else {
            Ok(())
        }
    }

    /// Keeps small text files, which a program may include or read.
    fn other(&mut self, file: &TreeFile, path: String) {
        let is_named =
            name_like_words(path::name(&path)).all(|word| self.source_words.contains(word));
        let tally = if is_named {
            &mut self.named_others
        } else {
            &mut self.others
        };
        let reason = if kinds::is_document(&path) {
            "a document or a picture".into()
        } else if file.size > OTHER_FILE_BYTES {
            format!(
                "not source code, and larger than {} KB",
                OTHER_FILE_BYTES >> 10
            )
        } else if path.len() > LONGEST_PATH {
            "not source code, and its path is too long".into()
        } else if tally.bytes > OTHER_BYTES || tally.files >= OTHER_FILES {
            self.has_too_many_files = true;
            "not source code, and there are too many such files".into()
        } else {
            match file.read() {
                Ok(bytes) if decode_output(&bytes).contains('\0') => "a binary file".into(),
                Ok(bytes) => {
                    tally.add(file.size);
                    return self.files.push(SourceFile { path, bytes });
                }
                Err(cause) => format!("not source code, and cannot be read ({cause})"),
            }
        };
        self.submission.leave_out(&path, reason);
    }

    fn finish(mut self) -> Result<Vec<SourceFile>, String> {
        for (path, target) in std::mem::take(&mut self.links) {
            self.link(path, &target)?;
        }
        let has_source = self
            .files
            .iter()
            .any(|file| self.wanted.is_source(&file.path));
        if !has_source && !self.bad_archives.is_empty() {
            return Err(self.bad_archives.swap_remove(0));
        }
        for problem in self.bad_archives {
            self.submission
                .doubts
                .push(Doubt::ArchiveLeftOut { problem });
        }
        Ok(self.files)
    }

    /// A link stands for a file of this submission, or for nothing.
    fn link(&mut self, path: String, target: &str) -> Result<(), String> {
        let resolved = resolve(&path, target);
        if let Some(file) = self
            .files
            .iter()
            .find(|file| Some(&file.path) == resolved.as_ref())
        {
            let bytes = file.bytes.clone();
            self.count_source(bytes.len() as u64, &path)?;
            self.files.push(SourceFile { path, bytes });
            return Ok(());
        }
        self.submission
            .leave_out(&path, "a link to a file that is not in this submission");
        if self.wanted.is_source(&path)
            || (resolved.is_none() && kinds::is_project_part(path::name(&path)))
        {
            self.submission.notes.push(format!(
                "{path} is only a link, so it was left out. Hand in a copy instead."
            ));
            self.submission
                .doubts
                .push(Doubt::LinkToNothing { file: path });
        }
        Ok(())
    }
}

/// Where a path that was typed in `file` leads, unless it leaves the submission.
pub fn resolve(file: &str, typed: &str) -> Option<String> {
    if typed.starts_with(['/', '\\']) {
        return None;
    }
    let parts = typed.split(['/', '\\']).map(|part| match part {
        "" | "." | ".." => part.to_owned(),
        name => portable(name),
    });
    path::beside(file, &parts.collect::<Vec<_>>().join("/"))
}

/// A name that every system can hold, with accents composed as they are in an `#include`.
fn portable(name: &str) -> String {
    ids::without_forbidden(&name.nfc().collect::<String>())
}
