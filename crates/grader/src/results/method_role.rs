//! Records the role of each method in a student's class. A *role* is what a method is for, such as
//! marking a square as visited. The `roles` judge works the roles out in assignments that let
//! students choose their own method names.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MethodRole {
    /// The method's declaration.
    pub method: String,
    /// What the method does, such as "marks a square", or `None` if it fits no role.
    pub role: Option<String>,
    pub file: String,
    pub line: usize,
}
