//! What a course site says in the name that it gives to a file or a folder.

use std::collections::BTreeMap;

use jiff::civil::DateTime;

use crate::assignment::Policy;
use crate::results::{Doubt, HandedIn, Student};
use crate::submission::node::TreeFolder;

/// What the name of a file or folder at the top of a download says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The same for all of a student's files, in every download.
    pub id: String,
    pub student: Student,
    pub attempt: Attempt,
    pub handed_in: HandedIn,
    pub holds: Holds,
    /// Why a person should look.
    pub doubt: Option<Doubt>,
}

/// One of a student's attempts. Later ones sort later.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attempt {
    pub clock: Option<DateTime>,
    /// The time as the download writes it.
    pub written: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Holds {
    /// It is a folder of the student's files.
    #[default]
    Files,
    /// It is one file, which the student gave this name.
    File(String),
    /// It is the site's own record, as described here.
    Record(&'static str),
}

pub const TYPED_ANSWER: &str = "an answer typed into the course site";

/// When a clock time in a download was. Only the assignment can say whose clock that is.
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

/// For a site whose names can each be read alone.
pub fn label_each(top: &TreeFolder, label: fn(&str) -> Option<Label>) -> BTreeMap<String, Label> {
    top.keys()
        .filter_map(|name| Some((name.clone(), label(name)?)))
        .collect()
}
