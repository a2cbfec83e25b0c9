//! What the page posts, and what it is told.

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

    /// There is none if it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        Some(self.all(name).first()?.trim()).filter(|text| !text.is_empty())
    }

    /// Words that a student may be shown.
    pub fn words(&self, name: &str) -> anyhow::Result<String> {
        let words = printable(&with_plain_line_ends(self.get(name).unwrap_or_default()));
        ensure!(!words.trim().is_empty(), "Type the {name} first");
        ensure!(
            words.chars().count() <= LONGEST_TEXT,
            "The {name} is too long. The limit is {LONGEST_TEXT} characters"
        );
        Ok(words)
    }

    /// The question to ask before an action that reaches `count` submissions, unless it reaches at most
    /// one or the marker has agreed to that number. `what` is the start of a sentence.
    pub fn question_about(&self, what: &str, count: usize) -> Option<ActionReply> {
        (count > 1 && self.get("confirmed") != Some(&count.to_string())).then(|| ActionReply {
            question: Some(Confirmation {
                text: format!("{what} changes {count} submissions."),
                count,
            }),
            ..ActionReply::default()
        })
    }

    /// Read as the same cell of a marker's file would be.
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
    pub said: String,
    /// The query of the page to go to. With none, this page is shown afresh.
    pub go: Option<String>,
    pub downloads: Vec<Download>,
    pub warnings: Vec<String>,
    /// Nothing was done, because the marker must first answer this.
    pub question: Option<Confirmation>,
}

#[derive(Serialize)]
pub struct Confirmation {
    text: String,
    /// The form is posted again with this as its field `confirmed`.
    count: usize,
}

#[derive(Serialize)]
pub struct Download {
    pub name: String,
    pub base64: String,
}

impl ActionReply {
    pub fn with_message(said: impl Into<String>) -> Self {
        Self {
            said: said.into(),
            ..Self::default()
        }
    }
}
