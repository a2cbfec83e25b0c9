//! What a method of a student's class was found to be for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodRole {
    /// Its declaration.
    pub method: String,
    /// What it does, as in "marks a square". Absent if it fits no role.
    pub role: Option<String>,
    pub file: String,
    pub line: usize,
}
