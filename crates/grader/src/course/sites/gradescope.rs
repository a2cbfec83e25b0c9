//! Reads Gradescope's export of submissions. The export has a `submission_<number>` folder for each
//! submission. The file `submission_metadata.yml` says who handed in each folder, and when.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::course::class::SplitClass;
use crate::course::clock;
use crate::course::label::is_number;
use crate::results::{Doubt, HandedIn, Student};
use crate::submission::node::{TreeFolder, TreeNode};
use crate::submission::{Submission, Upload};
use crate::text::decode_output;

const METADATA: &str = "submission_metadata.yml";
const LONGEST_METADATA: u64 = 256 << 20;

pub fn is_export(top: &TreeFolder) -> bool {
    top.contains_key(METADATA) && top.keys().any(|name| is_submission(name))
}

fn is_submission(name: &str) -> bool {
    name.strip_prefix("submission_").is_some_and(is_number)
}

/// The details of one submission in `submission_metadata.yml`.
#[derive(Default, Deserialize)]
pub struct GradescopeEntry {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Option<Vec<Submitter>>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

impl GradescopeEntry {
    /// Converts the entry to a submission that has no files yet. The `folder`'s name is used as the
    /// id if no student is named.
    fn submission(self, folder: &str) -> Submission {
        let submitters = self.submitters.into_iter().flatten();
        let students = Vec::from_iter(submitters.map(Submitter::student));
        let instant = self
            .created_at
            .and_then(|time| clock::parse(&time).ok()?.exact());
        let id = id(&students).unwrap_or_else(|| folder.into());
        let handed_in = instant.map_or(HandedIn::Unknown, HandedIn::At);
        let mut submission = Submission::new(id, students, handed_in);
        if submission.students.is_empty() {
            submission.doubts.push(Doubt::NoStudent);
        }
        submission
    }
}

impl Submitter {
    fn student(self) -> Student {
        let [name, student_id, email] = [self.name, self.sid, self.email]
            .map(|text| text.filter(|text| !text.trim().is_empty()));
        Student {
            name,
            student_id,
            email,
            ..Student::default()
        }
    }
}

/// Parses `submission_metadata.yml`, and returns its entries keyed by folder name.
pub fn parse(metadata: &str) -> Result<BTreeMap<String, GradescopeEntry>, String> {
    // Raise the parser's size limits, because the file also contains every test result of every
    // attempt.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_events: 50_000_000,
            max_nodes: 20_000_000,
            max_total_scalar_bytes: 1 << 28,
        },
        // A commit id such as 123e4567 would otherwise be rejected as a number that is too large.
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
    };
    // Remove YAML's document markers. Ruby writes `...` after some long texts, and Gradescope
    // continues with the next submission as if the document had not ended.
    let lines = metadata.lines().map(|line| match line.trim_end() {
        "..." | "---" => "",
        _ => line,
    });
    serde_saphyr::from_str_with_options(&Vec::from_iter(lines).join("\n"), options)
        .map_err(|cause| cause.to_string())
}

/// Moves each submission's folder out of `top` and into `split.uploads`. Fails if the metadata file
/// cannot be read.
pub fn take_uploads(top: &mut TreeFolder, split: &mut SplitClass) -> Result<(), String> {
    let metadata = match top.remove(METADATA) {
        Some(TreeNode::File(file)) if file.size <= LONGEST_METADATA => {
            file.read().map_err(|cause| cause.to_string())
        }
        _ => Err("it is too large, or not a file".into()),
    };
    let mut records = metadata
        .and_then(|bytes| parse(&decode_output(&bytes)))
        .map_err(|cause| {
            format!("{METADATA} cannot be read, so export the submissions again: {cause}")
        })?;
    split.ignore(METADATA.into(), "Gradescope's list of who handed in what");
    for name in top.keys().filter(|name| is_submission(name)) {
        records.entry(name.clone()).or_default();
    }
    for (folder, record) in records {
        let contents = match top.remove(&folder) {
            Some(TreeNode::Folder(contents)) => contents,
            Some(other) => TreeFolder::from([(folder.clone(), other)]),
            None => TreeFolder::from([(
                folder.clone(),
                TreeNode::Broken(format!("is in {METADATA} but not in the export")),
            )]),
        };
        split.uploads.push(Upload {
            submission: record.submission(&folder),
            contents,
        });
    }
    Ok(())
}

/// Builds a submission's id from its students' names and ids, or returns `None` if it has no
/// students. The folder's number is not used, because it changes each time that the students hand
/// in.
fn id(students: &[Student]) -> Option<String> {
    let mut names: Vec<String> = students.iter().map(name_and_id).collect();
    names.sort();
    Some(names.join("+")).filter(|id| !id.is_empty())
}

fn name_and_id(student: &Student) -> String {
    let id = student.student_id.as_deref().or(student.email.as_deref());
    let parts: Vec<&str> = student.name.as_deref().into_iter().chain(id).collect();
    parts.join("_")
}
