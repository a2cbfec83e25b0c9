//! Checks a requirement that an instructor writes as a tree-sitter query, which is a pattern to
//! find in the syntax tree. The requirement has one query for each language, and either needs a
//! match or forbids one. The work of a search is limited, so that a huge file cannot hold up
//! grading.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use tree_sitter::{Query, QueryCursor, QueryCursorOptions, QueryCursorState, StreamingIterator};

use super::code::Code;
use super::outcome::CheckOutcome;
use crate::source::{Grammar, Source};

/// The number of progress reports after which a search is stopped. Tree-sitter reports its progress
/// after every hundred steps.
const MOST_REPORTS: usize = 50_000;
const MOST_OPEN_MATCHES: u32 = 256;

#[derive(Clone, Debug)]
pub struct Queries {
    by_grammar: BTreeMap<Grammar, String>,
    /// Whether the query describes forbidden code, so that a match fails the requirement.
    forbids: bool,
}

struct TooCostly;

impl Queries {
    pub fn new(by_grammar: BTreeMap<Grammar, String>, forbids: bool) -> Result<Self, String> {
        for (grammar, text) in &by_grammar {
            let query = Query::new(grammar.language(), text).map_err(|error| {
                format!("the {grammar:?} query is not a valid tree-sitter query. {error}")
            })?;
            if query.capture_names().is_empty() {
                return Err(format!(
                    "the {grammar:?} query needs a capture, such as `@here`, to say which line \
                     to show"
                ));
            }
        }
        Ok(Self {
            by_grammar,
            forbids,
        })
    }

    pub(super) fn check(&self, code: &Code) -> CheckOutcome {
        let grammar = Grammar::of(&code.sources.main);
        let text = self.by_grammar.get(&grammar);
        let Some(query) = text.and_then(|text| Query::new(grammar.language(), text).ok()) else {
            return CheckOutcome::undecided(
                "the assignment has no query to check this requirement in this language",
            );
        };
        for file in &code.files {
            match first_match(&query, grammar, file) {
                Ok(None) => {}
                Ok(Some(line)) if self.forbids => {
                    return CheckOutcome::unmet(
                        "the assignment does not allow the code on this line",
                    )
                    .at(file, line);
                }
                Ok(Some(line)) => {
                    return CheckOutcome::met(
                        "this line has the code that the assignment asks for",
                    )
                    .at(file, line);
                }
                Err(TooCostly) => {
                    return CheckOutcome::undecided(
                        "this file is too large for the grader to check",
                    )
                    .at(file, 1);
                }
            }
        }
        if self.forbids {
            CheckOutcome::met("the program does not use anything that is forbidden")
        } else {
            CheckOutcome::unmet("the grader did not find the code that this requirement asks for")
        }
    }
}

/// Returns the line number of the query's first match in `file`, or `None` if nothing matches.
/// Returns an error if the search reached a limit before it found a match.
fn first_match(query: &Query, grammar: Grammar, file: &Source) -> Result<Option<usize>, TooCostly> {
    let tree = grammar.parse(file.text()).ok_or(TooCostly)?;
    let mut reports = 0;
    let mut count = |_: &QueryCursorState| {
        reports += 1;
        match reports {
            ..MOST_REPORTS => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    };
    let mut cursor = QueryCursor::new();
    cursor.set_match_limit(MOST_OPEN_MATCHES);
    let options = QueryCursorOptions::new().progress_callback(&mut count);
    let line = cursor
        .matches_with_options(query, tree.root_node(), file.text().as_bytes(), options)
        .map_deref(|found| {
            found
                .captures()
                .first()
                .map(|capture| capture.node.start_position().row + 1)
        })
        .find_map(|line| line);
    if line.is_none() && (reports >= MOST_REPORTS || cursor.did_exceed_match_limit()) {
        return Err(TooCostly);
    }
    Ok(line)
}
