//! Reads the files of one submission into memory, opening any archives inside it. Source files and
//! small text files are kept, and every other file is recorded as left out. Limits on size and
//! number protect the grader from huge submissions. If the source files exceed a limit or cannot be
//! read, the whole submission is rejected.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::kinds::{self, WantedFiles};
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

/// Returns the submission's source files and small text files, or the reason why it cannot be
/// graded. A file from an archive has the archive's name as a folder in its path, as in
/// `work.zip/main.cpp`.
pub fn files(
    contents: &TreeFolder,
    wanted: WantedFiles<'_>,
    is_a_class: fn(&TreeFolder) -> bool,
    submission: &mut Submission,
) -> Result<Vec<SourceFile>, String> {
    let untouched = submission.clone();
    let mut collector = FileCollector::new(wanted, is_a_class, submission);
    collector.folder(contents, "", 0)?;
    if !collector.has_too_many_files {
        return collector.finish();
    }
    // There were too many text files, and a folder of logs must not crowd out a data file that the
    // program opens. So collect the files again, with a separate allowance for the files that the
    // source code names.
    let source_words = collector.words_in_sources();
    *submission = untouched;
    let mut collector = FileCollector::new(wanted, is_a_class, submission);
    collector.source_words = source_words;
    collector.folder(contents, "", 0)?;
    collector.finish()
}

/// Splits text into words, keeping a file's name such as `moves.txt` as one word.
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

/// The state that is kept while one submission's files are read.
struct FileCollector<'a> {
    wanted: WantedFiles<'a>,
    is_a_class: fn(&TreeFolder) -> bool,
    submission: &'a mut Submission,
    files: Vec<SourceFile>,
    /// The path and the target of each link. Links are resolved after all the files have been read.
    links: Vec<(String, String)>,
    bad_archives: Vec<String>,
    sources: FileTotals,
    /// The totals for the text files that are not source code, and that the source code does not
    /// name.
    others: FileTotals,
    /// The totals for the text files that are not source code, and whose names are in
    /// `source_words`.
    named_others: FileTotals,
    source_words: HashSet<String>,
    /// Whether a text file was left out because the limit on such files had been reached.
    has_too_many_files: bool,
    /// The totals for all of the submission's archives together, so that many small zip bombs count
    /// as one large one.
    unpacked: FileTotals,
}

impl<'a> FileCollector<'a> {
    fn new(
        wanted: WantedFiles<'a>,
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

    /// Reads everything in `folder`, whose path is `prefix`. `nesting` is the number of archives
    /// that enclose it. An error is the reason for rejecting the files.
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
                    return Err(format!(
                        "the path `{prefix}{name}` points to a place outside the submission's \
                         folder, which is not allowed"
                    ));
                }
                TreeNode::Broken(problem) => return Err(format!("{path} {problem}")),
            }
        }
        Ok(())
    }

    /// Reads the files in an archive. If that fails, none of the archive's files are kept, and the
    /// problem is recorded in `bad_archives`.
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
                "is nested inside {DEEPEST_ARCHIVE} other archives, which is too many"
            ));
        }
        if self.bad_archives.len() >= DEEPEST_ARCHIVE {
            let reason = "was not opened, because several other archives in the submission had \
                          already failed to open";
            return Err(reason.into());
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

    /// Adds a source file to the totals. Fails if a limit is exceeded, or if the path is too long.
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

    /// Keeps a file that is not source code if it is a small text file, because a program may
    /// include or read it. Otherwise records why the file is left out.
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

    /// Resolves the links, and returns the files. A rejected archive is an error if there is no
    /// other source code, and otherwise is a reason for review.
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

    /// Replaces a link with a copy of its target, if the target is a file in this submission. Any
    /// other link is left out.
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
                "{path} is only a link to another file, so the grader did not use it. Hand in the \
                 real file instead."
            ));
            self.submission
                .doubts
                .push(Doubt::LinkToNothing { file: path });
        }
        Ok(())
    }
}

/// Resolves the path `typed` relative to the folder of `file`. Returns `None` if the path is
/// absolute, or leads outside the submission.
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

/// Converts a name to one that is valid on every operating system. Accents are composed (Unicode
/// NFC), so that the name matches the way it is typed in an `#include` line.
fn portable(name: &str) -> String {
    ids::without_forbidden(&name.nfc().collect::<String>())
}
