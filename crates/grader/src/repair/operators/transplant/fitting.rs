//! Finds the places where code could go, and renames its variables to fit each place.

use std::collections::HashSet;

use crate::repair::proposals::Proposals;
use crate::repair::scope::{ValueKind, Variable};
use crate::repair::syntax::{arguments, following, is_jump, receiver, statement_of, statements};
use crate::repair::vocabulary::{are_partners, renamed};
use crate::source::{Definition, Family, Node, words};

/// How many ways of renaming its variables are tried for one piece of code.
const MOST_RENAMINGS: usize = 4;
/// Edits that are less likely than this are not listed.
pub const WORST_RANK: u8 = 8;

/// A piece of code that could be used in the function that is being edited.
pub struct CodeFragment<'s> {
    pub code: String,
    /// The function whose local variables the code names.
    pub origin: Definition<'s>,
    pub rank: u8,
    pub says: String,
}

/// A place for a new statement: before or after another one.
#[derive(Clone, Copy)]
pub struct InsertionPoint<'s> {
    pub beside: Node<'s>,
    pub is_after: bool,
    pub rank: u8,
}

/// A statement is likeliest to be missing beside a recursive call, or at the end of a block.
pub fn gaps<'s>(proposals: &Proposals<'_, 's>) -> Vec<InsertionPoint<'s>> {
    let (function, mut gaps) = (proposals.function, Vec::new());
    let calls = function
        .own_nodes()
        .filter(|call| proposals.scopes.calls_a_recursive_function(*call));
    let searching = Vec::from_iter(calls.filter_map(statement_of));
    for block in function.own_nodes() {
        let all = Vec::from_iter(statements(block));
        let is_body = block.parent() == Some(function.node);
        let is_a_value = |last: &Node| {
            proposals.is(Family::Rust) && is_body && !last.text().ends_with([';', '}'])
        };
        let ends_early = all
            .last()
            .is_some_and(|last| is_jump(*last) || is_a_value(last));
        let count = all.len() + usize::from(!ends_early && !all.is_empty());
        // The branch that looks at the call's result is as near to the call as the next statement is.
        let is_a_branch = block.field() == "consequence"
            && statement_of(block).is_some_and(|own| {
                (searching.iter()).any(|call| *call == own || following(*call) == Some(own))
            });
        for place in 0..count {
            let calls = (0..all.len()).filter(|&at| searching.contains(&all[at]));
            let rank = match calls.map(|at| (2 * at + 1).abs_diff(2 * place) / 2).min() {
                Some(near @ 0..=1) => near as u8,
                _ if place + 1 == count => u8::from(!is_body || all.len() > 6),
                _ if place == 0 && is_a_branch => 1,
                _ if place == 0 || all.len() <= 4 => 2,
                _ => 4,
            };
            let beside = all[place.min(all.len() - 1)];
            gaps.push(InsertionPoint {
                beside,
                is_after: place == all.len(),
                rank,
            });
        }
    }
    gaps
}

impl InsertionPoint<'_> {
    pub fn offset(self) -> usize {
        if self.is_after {
            self.beside.range().end
        } else {
            self.beside.range().start
        }
    }
}

impl<'s> Proposals<'_, 's> {
    /// The piece with its variables renamed to those that are visible at this offset, in each likely
    /// way, and the rank of each. The variables that the statement `near` uses are preferred.
    pub fn fitted(&self, fragment: &CodeFragment, at: usize, near: Node) -> Vec<(String, u8)> {
        let visible = self.scopes.visible(self.function, at);
        let is_used = |name: &str| {
            renamed(&fragment.code, |own, is_member| {
                (own == name && !is_member).then_some("")
            }) != fragment.code
        };
        let mut unknown = Vec::from_iter(self.scopes.variables.iter().copied().filter(|one| {
            is_used(one.name)
                && !visible.iter().any(|other| {
                    other.name == one.name
                        && (other.value_kind.fits(one.value_kind)
                            || one.declared_in.node != fragment.origin.node)
                })
        }));
        let is_local = |name| {
            self.scopes
                .locals(fragment.origin)
                .any(|one| one.name == name)
        };
        if !unknown.iter().all(|one| is_local(one.name))
            || (fragment.code.contains("self") && self.function.owner != fragment.origin.owner)
        {
            return Vec::new();
        }
        let mut seen = HashSet::new();
        unknown.retain(|one| one.declared_in.node == fragment.origin.node && seen.insert(one.name));
        if unknown.is_empty() {
            return vec![(fragment.code.clone(), fragment.rank)];
        }
        let own = Vec::from_iter(
            visible
                .into_iter()
                .filter(|one| one.declared_in.node == self.function.node),
        );
        let fits = |run: &&[Variable]| {
            run.iter()
                .zip(&unknown)
                .all(|(new, old)| new.value_kind.fits(old.value_kind) && !is_used(new.name))
        };
        let mut runs = Vec::from_iter(own.windows(unknown.len()).rev().filter(fits));
        let are_a_pair =
            |run: &[Variable]| run.len() == 2 && are_partners(run[0].name, run[1].name);
        runs.retain(|run| are_a_pair(run) || !are_a_pair(&unknown));
        runs.sort_by_key(|run| {
            !run.iter()
                .all(|one| words(near.text()).any(|word| word == one.name))
        });
        // With no types to go by, a renamed list or object is likely to be the wrong one.
        let is_a_holder = |one: &Variable| {
            [".", "["]
                .iter()
                .any(|mark| fragment.code.starts_with(&format!("{}{mark}", one.name)))
        };
        let unsure = 2 * u8::from(
            unknown
                .iter()
                .any(|one| one.value_kind == ValueKind::Unknown && is_a_holder(one)),
        );
        let each = runs
            .into_iter()
            .take(MOST_RENAMINGS)
            .zip(0..)
            .map(|(run, place)| {
                let code = renamed(&fragment.code, |name, is_member| {
                    let index = unknown.iter().position(|one| one.name == name)?;
                    (!is_member).then_some(run[index].name)
                });
                (code, fragment.rank + place + unsure)
            });
        each.collect()
    }

    /// The ways of calling one of the student's functions from here. Its arguments are its own
    /// parameters, which are renamed later, or those of another call in this function.
    pub fn calls_of(&self, callee: Definition) -> Vec<String> {
        let (scopes, function) = (self.scopes, self.function);
        let parameters = Vec::from_iter(
            scopes
                .locals(callee)
                .filter(|one| one.is_parameter)
                .map(|one| one.name),
        );
        // C and C++ need a function to be declared above its call.
        let above = &function.source.code()[..function.node.range().end];
        let is_below = callee.source.path == function.source.path
            && !words(above).any(|word| word == callee.name);
        if self.is(Family::C) && callee.owner.is_none() && is_below {
            return Vec::new();
        }
        let (mut receivers, mut lists) = (Vec::new(), Vec::new());
        for call in function.own_nodes() {
            if let Some(other) = scopes
                .callee(call)
                .filter(|other| other.owner == callee.owner && !other.is_constructor())
            {
                receivers.push(receiver(call).to_owned());
                let given = Vec::from_iter(arguments(call).into_iter().map(Node::text));
                if let Some(first) = given
                    .get(..parameters.len())
                    .filter(|_| other.node != callee.node)
                {
                    lists.push(first.join(", "));
                }
            }
        }
        let has_self = self.is(Family::Python) || self.is(Family::Rust);
        let is_an_object = |one: &Variable| {
            statement_of(one.node)
                .or(one.node.ancestors().nth(1))
                .is_some_and(|declaration| {
                    words(declaration.text()).any(|word| Some(word) == callee.owner)
                })
        };
        match callee.owner {
            Some(_) if callee.owner != function.owner => receivers.extend(
                scopes
                    .locals(function)
                    .filter(is_an_object)
                    .map(|one| format!("{}.", one.name)),
            ),
            Some(_) if has_self => receivers.push("self.".into()),
            _ => receivers.push(String::new()),
        }
        lists.push(parameters.join(", "));
        lists.dedup();
        let receiver = receivers.into_iter().next();
        let calls = receiver.iter().flat_map(|receiver| {
            lists
                .iter()
                .map(move |list| format!("{receiver}{}({list})", callee.name))
        });
        calls.collect()
    }
}
