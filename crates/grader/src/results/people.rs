//! Who handed in what, and when.

use serde::{Deserialize, Serialize};

/// The kind of download that a class came in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    #[default]
    Folder,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// What is known of a student, for matching them to a gradebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    pub name: Option<String>,
    /// The course site's own number for them.
    pub site_id: Option<String>,
    /// The institution's number for them.
    pub student_id: Option<String>,
    pub username: Option<String>,
    pub email: Option<String>,
}

/// When a submission was handed in, as far as the download tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HandedIn {
    #[default]
    Unknown,
    At(jiff::Timestamp),
    /// The course site says late, but not by how much.
    Late,
}

/// A file or folder that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ignored {
    pub path: String,
    pub reason: String,
}
