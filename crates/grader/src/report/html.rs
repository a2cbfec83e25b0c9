//! Renders results as web pages, from the MiniJinja templates in `html/templates`. Each page is one
//! file that includes its own styles and scripts, and loads nothing else.
//!
//! Students' text is made harmless in two ways. The templates escape it, and each page's Content
//! Security Policy allows only the page's own style and script.

mod board;
mod listing;
mod overview;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, UndefinedBehavior, Value, context, escape_formatter};
use sha2::{Digest, Sha256};

use super::feedback::{Feedback, shown_groups};
use super::project::ProjectFeedback;
use super::replay::replay_html;
use crate::results::{Drawing, Graded, Results, SearchReport, SearchStep};
use crate::text::{SourceFile, counted, points, printable, signed};
use overview::{Overview, SubmissionRow};

const TEMPLATES: [(&str, &str); 8] = [
    (
        "feedback-body.html",
        include_str!("html/templates/feedback-body.html"),
    ),
    ("project.html", include_str!("html/templates/project.html")),
    (
        "similarity.html",
        include_str!("html/templates/similarity.html"),
    ),
    ("base.html", include_str!("html/templates/base.html")),
    ("parts.html", include_str!("html/templates/parts.html")),
    (
        "feedback.html",
        include_str!("html/templates/feedback.html"),
    ),
    ("index.html", include_str!("html/templates/index.html")),
    ("panel.html", include_str!("html/templates/panel.html")),
];
const PAGE_STYLE: &str = include_str!("html/assets/page.css");
const BOARD_STYLE: &str = include_str!("html/assets/board.css");
const FEEDBACK_STYLE: &str = include_str!("html/assets/feedback.css");
const PASSAGE_STYLE: &str = include_str!("html/assets/passage.css");
/// The style sheets that a page needs in order to use every macro in `parts.html`.
pub const STAFF_STYLE: [&str; 3] = [PAGE_STYLE, BOARD_STYLE, PASSAGE_STYLE];
const INDEX_STYLE: &str = include_str!("html/assets/index.css");
const TABLE_SCRIPT: &str = include_str!("html/assets/table.js");

/// The compiled page templates. One `Pages` can be shared between threads.
pub struct Pages {
    templates: Environment<'static>,
    feedback_style: Value,
}

impl Pages {
    pub fn new() -> Result<Self, Error> {
        let mut templates = Environment::new();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .build()?;
        templates.set_syntax(syntax);
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        templates.set_formatter(|out, state, value| match value.as_str() {
            Some(text) if !value.is_safe() && !is_plain(text) => {
                escape_formatter(out, state, &printable(text).into())
            }
            _ => escape_formatter(out, state, value),
        });
        templates.add_filter("points", points);
        templates.add_filter("signed", signed);
        templates.add_filter("step_title", |step: Serde<SearchStep>| step.title());
        templates.add_filter("counted", |count: usize, noun: &str| counted(count, noun));

        templates.add_filter("board", |drawing: Serde<Drawing>| {
            Value::from_safe_string(board::svg(&drawing))
        });
        for (name, source) in TEMPLATES {
            templates.add_template(name, source)?;
        }
        Ok(Self {
            templates,
            feedback_style: inline(&[PAGE_STYLE, BOARD_STYLE, FEEDBACK_STYLE]),
        })
    }

    /// Renders one student's feedback page. `files` are the student's source files, which the
    /// replay of their search displays.
    pub fn feedback(&self, feedback: &Feedback, files: &[SourceFile]) -> Result<String, Error> {
        let style = self.feedback_style.clone();
        let search = search_to_show(feedback);
        // Embed the replay page in a `data:` link, so that the feedback is still a single file.
        let replay = search.and_then(|search| replay_html(search, files));
        let replay = replay.map(|page| Value::from_safe_string(BASE64_STANDARD.encode(page)));
        self.render(
            "feedback.html",
            context! { feedback => Serde(feedback), search => Serde(search), replay, style },
        )
    }

    /// Renders one student's feedback page for a project that has several parts.
    pub fn project(&self, project: &ProjectFeedback) -> Result<String, Error> {
        let handed_in = project.parts.iter().flat_map(|part| &part.feedback);
        let context = context! {
            project => Serde(project),
            name => project.student.label(),
            searches => Serde(Vec::from_iter(handed_in.map(search_to_show))),
            style => self.feedback_style.clone(),
        };
        self.render("project.html", context)
    }

    /// Renders the start of `index.html`, the staff's overview of the class. The caller appends
    /// each submission's [`Self::panel`] one at a time, so that a large class's source code is
    /// never all in memory.
    pub fn index(&self, results: &Results) -> Result<String, Error> {
        let context = context! {
            class => Serde(Overview::new(results)),
            style => inline(&[PAGE_STYLE, INDEX_STYLE]),
            script => inline(&[TABLE_SCRIPT]),
        };
        self.render("index.html", context)
    }

    /// Renders the section of `index.html` for the submission at index `place` in `results`. The
    /// section includes the submission's source `files`.
    pub fn panel(
        &self,
        results: &Results,
        place: usize,
        files: &[SourceFile],
    ) -> Result<String, Error> {
        let graded: &Graded = &results.submissions[place];

        let context = context! {
            row => Serde(SubmissionRow::new(place, graded)),
            groups => Serde(shown_groups(graded)),
            steps => Serde(&graded.steps),
            repair => Serde(&graded.examination.repair),
            search => Serde(&graded.examination.search),
            roles => Serde(&graded.examination.roles),
            requirements => Serde(&graded.examination.requirements),
            comments => Serde(&graded.comments),
            rubric => Serde(&graded.rubric),
            line_comments => Serde(&graded.line_comments),
            ignored => Serde(&graded.ignored),
            notes => Serde(&graded.examination.notes),
            convention => Serde(&graded.examination.convention),
            compiler_messages => graded.examination.compiler_messages.as_str(),
            failed => Serde(Vec::from_iter(graded.examination.failures())),
            listings => Serde(listing::listings(files, results.submissions.len())),
        };
        self.render("panel.html", context)
    }

    /// Adds another module's template, which may then extend `base.html` and import `parts.html`.
    pub fn add(&mut self, name: &'static str, template: &'static str) -> Result<(), Error> {
        self.templates.add_template(name, template)
    }

    pub fn render(&self, template: &str, context: Value) -> Result<String, Error> {
        self.templates.get_template(template)?.render(context)
    }
}

fn search_to_show(feedback: &Feedback) -> Option<&SearchReport> {
    (feedback.search.as_ref()).filter(|_| feedback.explains_the_search())
}

/// Returns true if `text` has only printable ASCII, newlines and tabs. This quick test lets most
/// text skip [`printable`], which would not change it.
fn is_plain(text: &str) -> bool {
    text.bytes()
        .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
}

/// Joins `parts` into one inline style sheet or script. Returns a template value with the `text`,
/// and the `hash` by which the page's Content Security Policy allows that text.
pub fn inline(parts: &[&str]) -> Value {
    // Convert CRLF to LF before hashing, because a browser does the same before it computes the
    // hash.
    let text = parts.concat().replace("\r\n", "\n");
    let hash = format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&text)));
    context! { text => Value::from_safe_string(text), hash => Value::from_safe_string(hash) }
}
