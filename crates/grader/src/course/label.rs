//! Defines a *label*: the information that a course site puts in the name of a file or folder in a
//! download. For example, Canvas's `quillada_LATE_4021_88117_main.cpp` gives the student, says that
//! the work was late, and gives the file's original name. Each site's module parses its own names
//! into a [`Label`].

use std::collections::BTreeMap;

use jiff::civil::DateTime;

use crate::assignment::Policy;
use crate::results::{Doubt, HandedIn, Student};
use crate::submission::node::TreeFolder;

/// The information in the name of a file or folder at the top of a download.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The submission's id. It is the same for all of a student's files, in every download.
    pub id: String,
    pub student: Student,
    pub attempt: AttemptTime,
    pub handed_in: HandedIn,
    pub holds: LabelContents,
    /// A reason for review that was found while reading the name, such as an unknown time zone.
    pub doubt: Option<Doubt>,
}

/// The time of one of a student's attempts. A later attempt compares as greater.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AttemptTime {
    pub clock: Option<DateTime>,
    /// The time of the attempt as text, for use in messages.
    pub written: String,
}

/// What a labelled file or folder contains.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LabelContents {
    /// A folder of the student's files.
    #[default]
    Files,
    /// One of the student's files. The string is the name that the student gave it.
    File(String),
    /// A file that the site wrote, such as a receipt. The string describes the file for the user.
    Record(&'static str),
}

pub const TYPED_ANSWER: &str = "an answer typed into the course site";

/// Converts a date and time from a download to a hand-in time. A download gives no time zone, so
/// the time stays local unless the assignment has a policy that names the zone.
pub fn handed_in_at(clock: Option<DateTime>, policy: Option<&Policy>) -> HandedIn {
    match (clock, policy) {
        (Some(clock), Some(policy)) => HandedIn::At(policy.instant(clock)),
        (Some(clock), None) => HandedIn::Local(clock),
        (None, _) => HandedIn::Unknown,
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns the label of each name in `top` that `label` can parse. This suits a site whose names
/// can each be parsed without looking at the others.
pub fn label_each(top: &TreeFolder, label: fn(&str) -> Option<Label>) -> BTreeMap<String, Label> {
    top.keys()
        .filter_map(|name| Some((name.clone(), label(name)?)))
        .collect()
}
