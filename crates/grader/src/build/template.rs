//! Parses the commands in an assignment's language settings, such as `{tool} {sources} -o
//! {program}`. A misspelt placeholder is reported when the assignment is loaded. `command` fills in
//! the placeholders later.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::text::closest;

/// A command with placeholders, split into words as a shell would split it. The command is never
/// passed to a shell.
#[derive(Clone, Debug)]
pub struct Template(Vec<String>);

const PLACEHOLDERS: [&str; 8] = [
    "tool", "standard", "sources", "main", "class", "manifest", "program", "output",
];

impl Template {
    pub fn words(&self) -> &[String] {
        &self.0
    }

    /// Whether any word of the command contains `text`.
    pub fn mentions(&self, text: &str) -> bool {
        self.0.iter().any(|word| word.contains(text))
    }

    fn parse(command: &str) -> Result<Self, String> {
        let words = shlex::split(command).ok_or("a quote in this command is never closed")?;
        if words.is_empty() {
            return Err("this command is empty".into());
        }
        for word in &words {
            if word.contains("{sources}") && word != "{sources}" {
                return Err(
                    "{sources} stands for several file names, so put spaces around it".into(),
                );
            }
            let braced = word
                .split('{')
                .skip(1)
                .filter_map(|rest| rest.split_once('}'));
            let mut names = braced.map(|(name, _)| name).filter(|name| is_word(name));
            if let Some(name) = names.find(|name| !PLACEHOLDERS.contains(name)) {
                return Err(match closest(name, PLACEHOLDERS) {
                    Some(meant) => {
                        format!("{{{name}}} is not a placeholder; did you mean {{{meant}}}?")
                    }
                    None => format!(
                        "{{{name}}} is not a placeholder; use one of {{{}}}",
                        PLACEHOLDERS.join("}, {")
                    ),
                });
            }
        }
        Ok(Self(words))
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_keep_a_word_together() {
        let template = Template::parse("{tool} -c 'print({1: 2})' {sources}").unwrap();
        assert_eq!(
            template.words(),
            ["{tool}", "-c", "print({1: 2})", "{sources}"]
        );
    }

    #[test]
    fn a_mistyped_command_is_refused_with_advice() {
        for (command, advice) in [
            ("{tool} {source}", "did you mean {sources}?"),
            ("{tool} --files={sources}", "put spaces around it"),
            ("{tool} 'open", "never closed"),
            (" ", "empty"),
        ] {
            assert!(
                Template::parse(command).unwrap_err().contains(advice),
                "{command}"
            );
        }
    }
}
