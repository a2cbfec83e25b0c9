//! An error in a TOML file, such as `assignment.toml`. A [`TomlMistake`] has a message and the byte
//! range that it is about. It is rendered like a compiler error: it quotes the line, underlines the
//! range, and may add a suggestion.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text::closest;

pub struct TomlMistake {
    span: Range<usize>,
    message: String,
}

impl TomlMistake {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
        }
    }

    pub fn render(&self, path: &str, source: &str) -> String {
        let start = source.floor_char_boundary(self.span.start);
        let end = source.floor_char_boundary(self.span.end).max(start);
        let first_line = source[start..end].lines().next().unwrap_or_default();
        let place = AnnotationKind::Primary.span(start..start + first_line.len());
        let mut report = Level::ERROR
            .no_name()
            .primary_title(self.message.as_str())
            .element(Snippet::source(source).path(path).annotation(place));
        if let Some(suggestion) = self.suggestion() {
            report = report.element(Level::HELP.message(suggestion));
        }
        Renderer::plain().render(&[report])
    }

    /// Returns advice for a misspelt name or a wrongly quoted value, or `None` for other errors. A
    /// serde message such as "unknown field `pionts`, expected `name` or `points`" quotes the
    /// unknown word first, and then each allowed word.
    fn suggestion(&self) -> Option<String> {
        if self.message.starts_with("unknown ") {
            let mut quoted = self.message.split('`').skip(1).step_by(2);
            let meant = closest(quoted.next()?, quoted)?;
            Some(format!("did you mean `{meant}`?"))
        } else if self.message.contains("invalid type: string") {
            Some("write numbers, `true` and `false` without quotes, and lists in [brackets]".into())
        } else {
            None
        }
    }
}

impl From<toml::de::Error> for TomlMistake {
    fn from(error: toml::de::Error) -> Self {
        Self::new(
            error.span().unwrap_or(0..0),
            error.message().replace("expected f64", "expected a number"),
        )
    }
}
