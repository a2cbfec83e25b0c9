//! Adapts copied code to a new place, for the transplant operator. It lists the points in a
//! function where a statement could be inserted, and renames the copied code's variables to ones
//! that are in scope at each point.

use std::collections::HashSet;

use crate::repair::proposals::Proposals;
use crate::repair::scope::{ValueKind, Variable};
use crate::repair::syntax::{arguments, following, is_jump, receiver, statement_of, statements};
use crate::repair::vocabulary::{are_partners, renamed};
use crate::source::{Definition, Family, Node, words};

/// The most ways of renaming variables that are tried for one code fragment.
const MOST_RENAMINGS: usize = 4;
/// The highest (least likely) rank that a transplanted edit may have.
pub const WORST_RANK: u8 = 8;

/// A statement or condition that could be copied into the function that is being edited.
pub struct CodeFragment<'s> {
    pub code: String,
    /// The function that the code comes from. The code may use that function's local variables.
    pub origin: Definition<'s>,
    pub rank: u8,
    pub says: String,
}

/// A place for a new statement: just before or just after the statement `beside`.
#[derive(Clone, Copy)]
pub struct InsertionPoint<'s> {
    pub beside: Node<'s>,
    pub is_after: bool,
    pub rank: u8,
}

/// Returns every place in the current function where a statement could be inserted. Places beside a
/// recursive call or at the end of a block get the best ranks, since a statement is most often
/// missing there.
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
        // The start of the `if` branch that checks a recursive call's result counts as being beside
        // that call.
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
    /// Returns versions of the fragment's code that use only variables in scope at the offset `at`,
    /// each with its rank. Variables that the statement `near` uses are preferred. The list is
    /// empty if the variables cannot be renamed to fit.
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
        // Rank the edit worse if it renames a list or an object of unknown type, as in
        // `path.pop()`. Without types, the new variable is likely to be the wrong one.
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

    /// Returns the text of possible calls of `callee` from the current function. The arguments are
    /// either copied from another call in the current function, or are the callee's parameter
    /// names, which `fitted` renames later.
    pub fn calls_of(&self, callee: Definition) -> Vec<String> {
        let (scopes, function) = (self.scopes, self.function);
        let parameters = Vec::from_iter(
            scopes
                .locals(callee)
                .filter(|one| one.is_parameter)
                .map(|one| one.name),
        );
        // In C and C++, a function must be declared above any call of it.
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
