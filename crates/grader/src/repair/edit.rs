//! One small change to a source, and what it says about the line.

use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;

use crate::source::{self, Family, Grammar, Node, Source};

const BLOCKS: [&str; 4] = ["compound_statement", "block", "constructor_body", "module"];
const DECLARATIONS: [&str; 3] = [
    "declaration",
    "local_variable_declaration",
    "let_declaration",
];

#[derive(Clone, Debug)]
pub struct Edit {
    pub file: String,
    /// In order. The first is where the slip is.
    pub changes: Vec<source::Edit>,
    /// The lowest is the likeliest, and is tried first.
    pub rank: u8,
    pub problem: Problem,
    /// The statements that hold it, if a choice between two versions of them can be left until the
    /// program runs.
    pub unit: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Problem {
    OffByOne,
    Test,
    MissingTest,
    MissingGuard,
    Operator,
    Number,
    Base,
    Name,
    Order,
    NoEffect,
    Assigns,
    Body,
    Once,
    WrongVariable,
    Result,
    Missing,
    Extra,
    GivesUp,
    Unheeded,
    Table,
    Copy,
    Shared,
    Input,
    Output,
    Syntax,
    Declaration,
    Room,
    Include,
}

impl Problem {
    pub fn sentence(self) -> &'static str {
        match self {
            // It is one too many or too few, as the test accepts or rejects.
            Self::OffByOne => "A limit here is out by one. Try it with the values at each end.",
            Self::Test => {
                "This test is not true when you mean it to be. Try it on a square that should \
                 pass and one that should not."
            }
            Self::MissingTest => "This test lets through something that it should stop.",
            Self::MissingGuard => "This function goes ahead in a case where it should refuse.",
            Self::Operator => "This works out something other than what you mean.",
            Self::Number => {
                "A value here is not the one that is needed. Work it out by hand for a small board."
            }
            Self::Base => "Both of these are out by one. See where the handout begins to count.",
            Self::Name => "One of the names here is not the one that you mean.",
            Self::Order => "Two things here are the wrong way round.",
            Self::NoEffect => "This does not do what it looks as if it does.",
            Self::Assigns => "This changes a value that it should leave alone.",
            Self::Body => {
                "What happens here is not inside the `if` or the loop that you mean it to be in."
            }
            Self::Once => "This happens only once, where it should go on until nothing is left.",
            Self::WrongVariable => {
                "This sets a variable other than the one that the rest of the program uses."
            }
            Self::Result => "What is found here does not get back to the caller as it should.",
            Self::Missing => {
                "A step is missing about here. Follow this code by hand, and see what is left \
                 unset or is not put back."
            }
            Self::Extra => "This step does harm where it stands.",
            Self::GivesUp => "This gives up, where there are other moves still to try.",
            Self::Unheeded => "This happens even when the search has just succeeded.",
            Self::Table => "This table does not hold the knight's eight moves.",
            Self::Copy => "This works on a copy, so its changes are lost.",
            Self::Shared => {
                "This makes one list and uses it many times, so a change to one row shows in all."
            }
            Self::Input => "This does not read what was typed as you expect. Print what it got.",
            Self::Output => "What is printed here does not come out as a board.",
            Self::Syntax => "Something small is missing here, or is one too many.",
            Self::Declaration => "What is declared here does not fit how it is used.",
            Self::Room => "This has too little room for what is put in it.",
            Self::Include => "An `#include` is missing about here.",
        }
    }
}

impl Edit {
    pub fn applied_to(&self, text: &str, part: Range<usize>) -> String {
        let mut edited = text[part.clone()].to_owned();
        for (range, new) in self.changes.iter().rev() {
            edited.replace_range(range.start - part.start..range.end - part.start, new);
        }
        edited
    }
}

/// The likeliest first, and each only once.
pub fn in_order(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| edit.rank);
    let mut seen = HashSet::new();
    edits.retain(|edit| seen.insert((edit.file.clone(), edit.changes.clone())));
    edits
}

/// The edits that are proposed for one file.
pub struct Proposals<'s> {
    pub source: &'s Source,
    pub edits: Vec<Edit>,
}

impl<'s> Proposals<'s> {
    pub fn new(source: &'s Source) -> Self {
        Self {
            source,
            edits: Vec::new(),
        }
    }

    pub fn grammar(&self) -> Grammar {
        self.source.syntax().grammar
    }

    pub fn is(&self, family: Family) -> bool {
        self.grammar().family() == family
    }

    pub fn replace(&mut self, node: Node, new: impl Into<String>, rank: u8, problem: Problem) {
        self.add(node, vec![(node.range(), new.into())], rank, problem);
    }

    pub fn swap(&mut self, first: Node, second: Node, rank: u8) {
        if first.text() != second.text() {
            let changes = vec![
                (first.range(), second.text().into()),
                (second.range(), first.text().into()),
            ];
            self.add(first, changes, rank, Problem::Order);
        }
    }

    /// `statement` has no `;` yet.
    pub fn insert_before(&mut self, node: Node, statement: &str, rank: u8, problem: Problem) {
        let (at, new) = (
            node.range().start,
            format!("{}\n{}", self.ended(statement), self.indent(node)),
        );
        self.add(node, vec![(at..at, new)], rank, problem);
    }

    pub fn insert_after(&mut self, node: Node, statement: &str, rank: u8, problem: Problem) {
        let (at, new) = (
            node.range().end,
            format!("\n{}{}", self.indent(node), self.ended(statement)),
        );
        self.add(node, vec![(at..at, new)], rank, problem);
    }

    /// `node` is where the first change is.
    pub fn add(&mut self, node: Node, changes: Vec<source::Edit>, rank: u8, problem: Problem) {
        let span = changes[0].0.start..changes[changes.len() - 1].0.end;
        let mut around = [node].into_iter().chain(node.ancestors());
        let unit = around.find_map(|statement| {
            let block = statement.parent().filter(|block| is_block(*block))?;
            // What is declared must stay in sight of all that follows.
            let is_alone = !statement.is(&DECLARATIONS) && span.end <= statement.range().end;
            let last = if is_alone {
                statement
            } else {
                block.parts().last()?
            };
            Some(statement.range().start..last.range().end)
                .filter(|unit| unit.start <= span.start && span.end <= unit.end)
        });
        self.edits.push(Edit {
            file: self.source.path.clone(),
            changes,
            rank,
            problem,
            unit,
        });
    }

    pub fn ended(&self, statement: &str) -> String {
        let is_whole = self.is(Family::Python) || statement.ends_with([';', '}']);
        format!("{statement}{}", if is_whole { "" } else { ";" })
    }

    /// The spaces that begin a node's line.
    pub fn indent(&self, node: Node) -> &'s str {
        let text = self.source.text();
        let line = &text[text[..node.range().start]
            .rfind('\n')
            .map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn truth(&self, truth: bool) -> &'static str {
        match (self.grammar(), truth) {
            (Grammar::Python, true) => "True",
            (Grammar::Python, false) => "False",
            (Grammar::C, true) => "1",
            (Grammar::C, false) => "0",
            (_, true) => "true",
            (_, false) => "false",
        }
    }
}

pub fn is_block(node: Node) -> bool {
    node.is(&BLOCKS)
}

pub fn is_statement(node: Node) -> bool {
    node.parent()
        .is_some_and(|block| is_block(block) && !node.is_comment())
        && !node.is(&["{", "}"])
}

/// The statement of a block that a node is part of.
pub fn statement_of(node: Node) -> Option<Node> {
    [node]
        .into_iter()
        .chain(node.ancestors())
        .find(|node| is_statement(*node))
}

/// The next statement of the same block.
pub fn following(statement: Node) -> Option<Node> {
    std::iter::successors(statement.next(), |node| node.next()).find(|node| is_statement(*node))
}
