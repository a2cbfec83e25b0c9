//! Splits the folder or archive of a whole class into one upload for each student. It first skips
//! any *wrapper* folders, which only enclose the class's folder. If a course site made the
//! download, that site's code sorts its files by student. Each remaining folder or archive becomes
//! one student's upload, as does each source file in a plain folder.

use std::collections::BTreeMap;

use super::class::SplitClass;
use super::sites;
use crate::results::{CoursePlatform, HandedIn, Student};
use crate::source::{Source, has_main, is_header};
use crate::submission::node::{TreeFolder, TreeNode};
use crate::submission::{Submission, Upload, WantedFiles, kinds};
use crate::text::{SourceFile, path};

const LONGEST_PROGRAM: u64 = 1 << 20;
const ONE_STUDENT: &str = "this looks like one student's work, not a class. Check it with `grader \
    check`, or give `grade` a folder that contains a folder for each student";

/// Splits `top` by student. `is_archive` says whether `top` came from an archive. Fails if `top`
/// looks like one student's work, or contains no submissions.
pub(super) fn split(
    mut top: TreeFolder,
    is_archive: bool,
    wanted: WantedFiles<'_>,
) -> Result<SplitClass, String> {
    let mut split = SplitClass::default();
    let mut prefix = String::new();
    // Skip wrapper folders. People often zip the class's folder itself, so in an archive one
    // student inside a wrapper is enough. On disk, a single folder is more likely to be one
    // student's, so three are needed.
    for name in path_to_class(&top, if is_archive { 1 } else { 3 }, wanted).unwrap_or_default() {
        let Some(TreeNode::Folder(inner)) = top.remove(&name) else {
            break;
        };
        for (beside, node) in std::mem::replace(&mut top, inner) {
            let reason = match node {
                TreeNode::Junk(reason) => reason,
                _ => "outside the class's folder",
            };
            split.ignore(format!("{prefix}{beside}"), reason);
        }
        prefix = format!("{prefix}{name}/");
    }
    split.origin = sites::recognise(&top);
    if split.origin == CoursePlatform::Folder && !is_archive && !prefix.is_empty() {
        split.warnings.push(format!(
            "the folder {prefix} is treated as the whole class's submissions, and not as one \
             student's work"
        ));
    }
    if split.origin == CoursePlatform::Folder && is_single_submission(&top, wanted) {
        return Err(ONE_STUDENT.into());
    }
    sites::take_uploads(&mut top, wanted, &mut split)?;
    take_plain_uploads(top, &prefix, wanted, &mut split);
    if split.uploads.is_empty() {
        return Err(
            "there are no submissions here. Give a course site's download, \
             or a folder with a folder, an archive or a source file for each student"
                .into(),
        );
    }
    Ok(split)
}

/// Returns the names of the wrapper folders that lead down to a class of at least `fewest`
/// students. Returns `None` if there are no such wrappers.
fn path_to_class(top: &TreeFolder, fewest: usize, wanted: WantedFiles<'_>) -> Option<Vec<String>> {
    if sites::recognise(top) != CoursePlatform::Folder {
        return None;
    }
    let (name, inner) = wrapper(top, wanted)?;
    let deeper = path_to_class(inner, fewest.max(2), wanted);
    let mut way = deeper.or_else(|| is_a_class(inner, fewest, wanted).then(Vec::new))?;
    way.insert(0, name.clone());
    Some(way)
}

/// Returns whether `folder` is a course site's download, or seems to contain the work of at least
/// `fewest` students.
fn is_a_class(folder: &TreeFolder, fewest: usize, wanted: WantedFiles<'_>) -> bool {
    let students = folder
        .iter()
        .filter(|(name, node)| contains_work(name, node, wanted));
    let (loose, bundled): (Vec<_>, Vec<_>) = students.partition(|(name, _)| wanted.is_source(name));
    // Several source files in one folder are often one student's project, so count them as students
    // only if each has a `main`.
    let are_programs = loose.len() >= fewest.max(2)
        && loose
            .iter()
            .all(|(name, node)| is_program(name, node, wanted));
    let is_plain_class =
        (bundled.len() >= fewest || are_programs) && !is_single_submission(folder, wanted);
    is_plain_class || sites::recognise(folder) != CoursePlatform::Folder
}

/// Returns the subfolder of `top` that may enclose the class: the only subfolder, or else the one
/// with the name that the handout asks for. The second case is a hand-in folder that has a
/// subfolder for each assignment.
fn wrapper<'a>(
    top: &'a TreeFolder,
    wanted: WantedFiles<'_>,
) -> Option<(&'a String, &'a TreeFolder)> {
    let mut work = top.iter().filter(|(name, node)| {
        matches!(node, TreeNode::Folder(_)) || contains_work(name, node, wanted)
    });
    let only = work.next().filter(|_| work.next().is_none());
    match only.or_else(|| top.iter().find(|(name, _)| wanted.is_folder(name)))? {
        (name, TreeNode::Folder(inner)) => Some((name, inner)),
        _ => None,
    }
}

/// Returns whether `node` is a source file or an archive, or a folder that contains one.
fn contains_work(name: &str, node: &TreeNode, wanted: WantedFiles<'_>) -> bool {
    match node {
        TreeNode::Folder(inner) => inner
            .iter()
            .any(|(name, node)| contains_work(name, node, wanted)),
        TreeNode::File(_) => wanted.is_source(name) || kinds::is_archive(name),
        _ => false,
    }
}

/// Returns whether `node` is a source file that has a `main`.
fn is_program(name: &str, node: &TreeNode, wanted: WantedFiles<'_>) -> bool {
    let TreeNode::File(file) = node else {
        return false;
    };
    let bytes = file.read_within(LONGEST_PROGRAM).unwrap_or_default();
    let family = wanted
        .0
        .language_of(name)
        .and_then(|language| language.family);
    has_main(&Source::read(&SourceFile::new(name, bytes)), family)
}

/// Returns whether `top` looks like one student's project rather than a class. One file with a name
/// from the handout is not enough, because a class's folder may contain a stray copy.
fn is_single_submission(top: &TreeFolder, wanted: WantedFiles<'_>) -> bool {
    let (mut has_own_folder, mut has_own_file) = (false, false);
    let (mut students, mut programs, mut parts) = (0, 0, 0);
    for (name, node) in top
        .iter()
        .filter(|(name, node)| contains_work(name, node, wanted))
    {
        match node {
            TreeNode::Folder(_) if wanted.is_folder(name) || name == "src" => has_own_folder = true,
            TreeNode::Folder(_) if kinds::is_project_part(name) => {}
            TreeNode::File(_) if wanted.is_project_file(name) => has_own_file = true,
            TreeNode::File(_) if wanted.is_source(name) && is_program(name, node, wanted) => {
                programs += 1
            }
            TreeNode::File(_) if wanted.is_source(name) => parts += 1,
            _ => students += 1,
        }
    }
    let has_header = top.keys().any(|name| is_header(name));
    let is_one_program = students == 0 && programs == 1 && parts > 1 && has_header;
    let others = students + programs;
    (has_own_folder && others < 3) || (has_own_file && others < 2) || is_one_program
}

/// Makes an upload from each folder in `top`, and from each archive or source file that is named
/// after a student. Everything else is recorded as ignored.
fn take_plain_uploads(
    top: TreeFolder,
    prefix: &str,
    wanted: WantedFiles<'_>,
    split: &mut SplitClass,
) {
    let named = top
        .keys()
        .filter(|name| is_named_for_student(name, split.origin, wanted));
    let owners: Vec<String> = named.map(|name| path::stem(name).to_owned()).collect();
    let mut by_student: BTreeMap<String, TreeFolder> = BTreeMap::new();
    for (name, node) in top {
        let (stem, path) = (path::stem(&name).to_owned(), format!("{prefix}{name}"));
        let is_work = wanted.is_source(&name) || kinds::is_archive(&name);
        match node {
            TreeNode::Folder(contents) => by_student.entry(name).or_default().extend(contents),
            TreeNode::Junk(reason) => split.ignore(path, reason),
            TreeNode::UnsafePath => split.ignore(path, "its path leads outside the archive"),
            TreeNode::Broken(_) if !is_work => {
                let contents = by_student.entry(name.clone()).or_default();
                contents.insert(name, node);
            }
            _ if is_work && owners.contains(&stem) => {
                by_student.entry(stem).or_default().insert(name, node);
            }
            _ if is_work => {
                split.warnings.push(format!(
                    "{path} was not graded, because the grader cannot tell which student it \
                     belongs to"
                ));
                split.ignore(path, "source code that is in no student's folder");
            }
            _ => split.ignore(path, "not a folder, an archive or source code"),
        }
    }
    for (name, contents) in by_student {
        let submission = Submission::new(&name, vec![Student::named(&name)], HandedIn::Unknown);
        split.uploads.push(Upload {
            submission,
            contents,
        });
    }
}

/// Returns whether a loose file's name is probably a student's name, as in `ada.zip` or `ada.cpp`.
fn is_named_for_student(name: &str, origin: CoursePlatform, wanted: WantedFiles<'_>) -> bool {
    let is_code = wanted.is_source(name) && !is_header(name) && !wanted.is_project_file(name);
    (is_code && origin == CoursePlatform::Folder) || kinds::is_archive(name)
}
