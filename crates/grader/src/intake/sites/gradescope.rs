//! Gradescope's export: a `submission_<number>` folder for each, and one file that says whose they are.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::is_number;
use crate::intake::layout::Split;
use crate::intake::tree::{Folder, Node};
use crate::intake::{Parcel, Submission, clock};
use crate::results::{Doubt, HandedIn, Student};
use crate::text::decode;

pub(super) const METADATA: &str = "submission_metadata.yml";
const LONGEST_METADATA: u64 = 256 << 20;

pub(super) fn is_submission(name: &str) -> bool {
    name.strip_prefix("submission_").is_some_and(is_number)
}

#[derive(Deserialize)]
struct Record {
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

/// Who handed in each folder, and when.
pub fn parse(metadata: &str) -> Result<BTreeMap<String, (Vec<Student>, HandedIn)>, String> {
    // The file also holds every test result of every attempt, which is more than the parser expects.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_events: 50_000_000,
            max_nodes: 20_000_000,
            max_total_scalar_bytes: 1 << 28,
        },
    };
    let records: BTreeMap<String, Record> = serde_saphyr::from_str_with_options(metadata, options)
        .map_err(|cause| cause.to_string())?;
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let student = |who: Submitter| Student {
        name: given(who.name),
        student_id: given(who.sid),
        email: given(who.email),
        ..Student::default()
    };
    let read = |record: Record| {
        let instant = record
            .created_at
            .and_then(|time| clock::parse(&time).ok()?.exact());
        (
            record
                .submitters
                .into_iter()
                .flatten()
                .map(student)
                .collect(),
            instant.map_or(HandedIn::Unknown, HandedIn::At),
        )
    };
    Ok(records
        .into_iter()
        .map(|(folder, record)| (folder, read(record)))
        .collect())
}

pub(super) fn take_parcels(top: &mut Folder, split: &mut Split) -> Result<(), String> {
    let metadata = match top.remove(METADATA) {
        Some(Node::File(file)) if file.size <= LONGEST_METADATA => {
            file.read().map_err(|cause| cause.to_string())
        }
        _ => Err("it is too large, or not a file".into()),
    };
    let mut records = metadata
        .and_then(|bytes| parse(&decode(&bytes)))
        .map_err(|cause| {
            format!("{METADATA} cannot be read, so export the submissions again: {cause}")
        })?;
    split.ignore(METADATA.into(), "Gradescope's list of who handed in what");
    for name in top.keys().filter(|name| is_submission(name)) {
        records.entry(name.clone()).or_default();
    }
    for (folder, (students, handed_in)) in records {
        let contents = match top.remove(&folder) {
            Some(Node::Folder(contents)) => contents,
            Some(other) => Folder::from([(folder.clone(), other)]),
            None => Folder::from([(
                folder.clone(),
                Node::Broken(format!("is in {METADATA} but not in the export")),
            )]),
        };
        let mut submission = Submission {
            id: id(&students).unwrap_or(folder),
            students,
            handed_in,
            ..Submission::default()
        };
        if submission.students.is_empty() {
            submission.doubts.push(Doubt::NoStudent);
        }
        split.parcels.push(Parcel {
            submission,
            contents,
        });
    }
    Ok(())
}

/// Made of the students, since the folder's number changes each time that they hand in.
fn id(students: &[Student]) -> Option<String> {
    let each = |student: &Student| {
        let parts = [
            student.name.as_ref(),
            student.student_id.as_ref().or(student.email.as_ref()),
        ];
        parts
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join("_")
    };
    let mut names: Vec<String> = students.iter().map(each).collect();
    names.sort();
    Some(names.join("+")).filter(|id| !id.is_empty())
}
