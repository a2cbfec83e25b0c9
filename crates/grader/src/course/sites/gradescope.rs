//! Gradescope's export: a `submission_<number>` folder for each, and one file that says whose they
//! are.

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
    /// With no files yet.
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

/// Who handed in each folder, and when.
pub fn parse(metadata: &str) -> Result<BTreeMap<String, GradescopeEntry>, String> {
    // The file also holds every test result of every attempt, which is more than the parser
    // expects.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_events: 50_000_000,
            max_nodes: 20_000_000,
            max_total_scalar_bytes: 1 << 28,
        },
        // A commit's id such as 123e4567 looks like a number that is too large.
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
    };
    // Ruby ends a document after some long texts, and Gradescope goes on with the next submission.
    let lines = metadata.lines().map(|line| match line.trim_end() {
        "..." | "---" => "",
        _ => line,
    });
    serde_saphyr::from_str_with_options(&Vec::from_iter(lines).join("\n"), options)
        .map_err(|cause| cause.to_string())
}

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

/// Made of the students, since the folder's number changes each time that they hand in.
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
