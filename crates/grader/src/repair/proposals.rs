//! The state and helpers that all edit operators share. An operator receives a `Proposals` for the
//! function being edited, and calls `replace`, `insert` or `add` for each edit. In those methods,
//! `says` is the hint for the student, and a lower `rank` is tried sooner.

use std::iter::successors;

use super::edit::{CandidateEdit, EditKind};
use super::rules::RepairRule;
use super::scope::{Scopes, Variable};
use super::syntax::{DECLARATIONS, is_statement, is_table, statement_of, statements};
use super::vocabulary::{are_partners, renamed};
use crate::source::{self, Definition, Family, Grammar, Node};

/// Collects the candidate edits for one function, type or file.
pub struct Proposals<'p, 's> {
    pub scopes: &'p Scopes<'s>,
    pub function: Definition<'s>,
    pub kind: EditKind,
    pub edits: Vec<CandidateEdit>,
}

impl<'s> Proposals<'_, 's> {
    pub fn grammar(&self) -> Grammar {
        self.function.source.syntax().grammar
    }

    pub fn is(&self, family: Family) -> bool {
        self.grammar().family() == family
    }

    /// Returns `python` if the program is in Python, and `others` in any other language.
    pub fn spelling<'t>(&self, others: &'t str, python: &'t str) -> &'t str {
        if self.is(Family::Python) {
            python
        } else {
            others
        }
    }

    /// Returns the literal for true or false in the program's language.
    pub fn truth(&self, truth: bool) -> &'static str {
        let words = match self.grammar() {
            Grammar::Python => ["False", "True"],
            Grammar::C => ["0", "1"],
            _ => ["false", "true"],
        };
        words[usize::from(truth)]
    }

    /// Returns the variables that are in scope at `place`.
    pub fn visible(&self, place: Node) -> Vec<Variable<'s>> {
        self.scopes.visible(self.function, place.range().start)
    }

    /// Returns `code` with each name replaced by its partner, if that partner is available at
    /// `place`. For example, `y < rows` becomes `x < cols`.
    pub fn mirrored(&self, code: &str, place: Node) -> String {
        let variables = Vec::from_iter(self.visible(place).iter().map(|one| one.name));
        let nodes = self.function.source.root().all();
        let members = Vec::from_iter(nodes.filter(|name| is_member(*name)).map(Node::text));
        renamed(code, |name, is_member| {
            let known = if is_member { &members } else { &variables };
            known
                .iter()
                .rfind(|other| are_partners(name, other))
                .copied()
        })
    }

    /// Returns the indentation of the line on which `node` starts.
    pub fn indent(&self, node: Node) -> &'s str {
        let before = &self.function.source.text()[..node.range().start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    pub fn with_semicolon(&self, statement: &str) -> String {
        let is_whole = self.is(Family::Python) || statement.ends_with([';', '}']);
        format!("{statement}{}", if is_whole { "" } else { ";" })
    }

    pub fn if_statement(&self, test: &str, action: &str) -> String {
        match self.grammar().family() {
            Family::Python => format!("if {test}: {action}"),
            Family::Rust => format!("if {test} {{ {action}; }}"),
            Family::C | Family::Java => format!("if ({test}) {action};"),
        }
    }

    pub fn replace(&mut self, node: Node, new: impl Into<String>, rank: u8, says: &str) {
        let new = new.into();
        if new != node.text() {
            self.add(node, vec![(node.range(), new)], rank, says);
        }
    }

    /// Proposes inserting a new statement just before or just after the statement `beside`.
    pub fn insert(&mut self, beside: Node, is_after: bool, statement: &str, rank: u8, says: &str) {
        let (new, indent) = (self.with_semicolon(statement), self.indent(beside));
        let (at, new) = match is_after {
            true => (beside.range().end, format!("\n{indent}{new}")),
            false => (beside.range().start, format!("{new}\n{indent}")),
        };
        self.add(beside, vec![(at..at, new)], rank, says);
        self.edits.last_mut().expect("one was added").unit = Some(at..at);
    }

    /// Proposes an edit that makes the `changes`. `node` must contain the first change, and is used
    /// to find the edit's unit (the statements that a batch duplicates).
    pub fn add(&mut self, node: Node, changes: Vec<source::TextEdit>, rank: u8, says: &str) {
        let span = changes[0].0.start..changes[changes.len() - 1].0.end;
        let around = successors(statement_of(node), |one| statement_of(one.parent()?));
        let mut units = around.filter_map(|first| {
            // A batch wraps each unit in braces. So units must nest, and a declaration must stay in
            // scope for the code after it. A unit is therefore either one statement, or all the
            // rest of its block.
            let is_alone = !first.is(&DECLARATIONS) && span.end <= first.range().end;
            let last = if is_alone {
                first
            } else {
                statements(first.parent()?).last()?
            };
            Some(first.range().start..last.range().end)
        });
        self.edits.push(CandidateEdit {
            file: self.function.source.path.clone(),
            unit: units.find(|unit| unit.start <= span.start && span.end <= unit.end),
            changes,
            rank,
            kind: self.kind,
            explanation: says.into(),
        });
    }

    /// Proposes an edit for each match of `rule` in the current function, except in comments and
    /// nested definitions.
    pub fn apply(&mut self, rule: &RepairRule) {
        self.kind = rule.kind;
        let source = self.function.source;
        for found in rule.matches(source, self.function.node.range()) {
            let at = found.changes[0].0.start;
            let own = self
                .function
                .own_nodes()
                .filter(|node| node.is_leaf() || node.is_quoted());
            let token = own.take_while(|token| token.range().start <= at).last();
            let is_own = |token: &Node| {
                !token.is_comment()
                    && source.text()[token.range().end.min(at)..at]
                        .trim()
                        .is_empty()
            };
            if let Some(token) = token.filter(is_own) {
                self.add(token, found.changes, rule.rank, &found.explanation);
            }
        }
    }
}

/// Returns whether the name is a field or method name, which follows a `.` or a `->`.
pub fn is_member(name: Node) -> bool {
    let is_a_method =
        name.field() == "name" && name.parent().and_then(|up| up.child("object")).is_some();
    name.is_name() && (matches!(name.field(), "field" | "attribute") || is_a_method)
}

/// Returns whether a node is inside a constant table, such as the list of moves. Only
/// `token::table` edits the numbers in a table.
pub fn is_in_a_table(node: Node) -> bool {
    let mut around = node.ancestors().take_while(|up| !is_statement(*up));
    around.any(is_table)
}
