//! The JSON messages between the marking page's script and the server. The script posts each form
//! as a `PostedForm`. If the action succeeds or needs confirmation, the server answers with an
//! `ActionReply`.

use std::collections::HashMap;

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::text::{printable, with_plain_line_ends};

const LONGEST_TEXT: usize = 2000;

#[derive(Deserialize)]
pub struct PostedForm {
    pub action: String,
    #[serde(default)]
    fields: HashMap<String, Vec<String>>,
}

impl PostedForm {
    pub fn all(&self, name: &str) -> &[String] {
        self.fields.get(name).map_or(&[], Vec::as_slice)
    }

    /// Returns the field's first value, trimmed, or `None` if the field is missing or blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        Some(self.all(name).first()?.trim()).filter(|text| !text.is_empty())
    }

    /// Returns a text field that a student may be shown, in printable form. Fails if the text is
    /// blank or too long.
    pub fn words(&self, name: &str) -> anyhow::Result<String> {
        let words = printable(&with_plain_line_ends(self.get(name).unwrap_or_default()));
        ensure!(!words.trim().is_empty(), "Type the {name} first");
        ensure!(
            words.chars().count() <= LONGEST_TEXT,
            "The {name} is too long. The limit is {LONGEST_TEXT} characters"
        );
        Ok(words)
    }

    /// Returns a reply that asks the marker to confirm an action that changes `count` submissions.
    /// Returns `None` if `count` is at most 1, or the marker has already confirmed that number.
    /// `what` starts the sentence, as in "Reordering the rubric".
    pub fn question_about(&self, what: &str, count: usize) -> Option<ActionReply> {
        (count > 1 && self.get("confirmed") != Some(&count.to_string())).then(|| ActionReply {
            question: Some(Confirmation {
                text: format!("{what} changes {count} submissions."),
                count,
            }),
            ..ActionReply::default()
        })
    }

    /// Parses a field with `read`, which is a parser for cells of an adjustments file. Returns
    /// `None` if the field is blank.
    pub fn read<T>(
        &self,
        name: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> anyhow::Result<Option<T>> {
        let value = self
            .get(name)
            .map(|text| read(text).map_err(|problem| anyhow!("`{text}` {problem}")));
        value.transpose()
    }
}

#[derive(Default, Serialize)]
pub struct ActionReply {
    pub message: String,
    /// The query string of the page to open next. If this is `None`, the current page is refreshed.
    pub go: Option<String>,
    pub downloads: Vec<Download>,
    pub warnings: Vec<String>,
    /// A question that the marker must confirm first. If this is set, the action was not carried
    /// out.
    pub question: Option<Confirmation>,
}

#[derive(Serialize)]
pub struct Confirmation {
    text: String,
    /// The number of submissions that would change. To confirm, the script posts the form again
    /// with this number in the field `confirmed`.
    count: usize,
}

#[derive(Serialize)]
pub struct Download {
    pub name: String,
    pub base64: String,
}

impl ActionReply {
    pub fn with_message(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }
}
