//! What the page posts, and what it is told.

use std::collections::HashMap;

use anyhow::{anyhow, ensure};
use serde::{Deserialize, Serialize};

use crate::text::printable;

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
        let words = printable(self.get(name).unwrap_or_default());
        ensure!(!words.trim().is_empty(), "Type the {name} first");
        ensure!(
            words.chars().count() <= LONGEST_TEXT,
            "The {name} is over {LONGEST_TEXT} characters"
        );
        Ok(words)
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
pub struct Done {
    pub said: String,
    /// The query of the page to go to. With none, this page is shown afresh.
    pub go: Option<String>,
    pub downloads: Vec<Download>,
}

#[derive(Serialize)]
pub struct Download {
    pub name: String,
    pub base64: String,
}

impl Done {
    pub fn saying(said: impl Into<String>) -> Self {
        Self {
            said: said.into(),
            ..Self::default()
        }
    }
}
