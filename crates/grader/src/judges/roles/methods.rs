//! The methods together: the convention that they keep to, and which is to blame for a fault.

use std::collections::BTreeMap;

use super::convention::Convention;
use super::detours;
use super::role_matching::{RoleMatch, perfect_fits, role_match};

use super::fit::{Guess, Reading};
use super::harness::{End, HarnessClient};
use super::outcome::{Outcomes, Slip};
use super::role::Role;
use super::settings::{RolesJudge, Topic};

use super::call_trace;
use super::survey::Survey;
use crate::results::MethodRole;
use crate::sandbox::SandboxError;
use crate::source::class::{Called, ClassOutline, Method};

/// The one that leaves the least wrong. `is_zeroed` says whether new boards are zeroed under one.
pub fn likeliest_convention(
    survey: &Survey,
    judge: &RolesJudge,
    is_zeroed: impl Fn(Convention) -> bool,
    outcomes: &mut Outcomes,
) -> Convention {
    let mut tried = Vec::new();
    for convention in Convention::all() {
        let reading = Reading::new(survey, judge, convention);
        let unfit = Vec::from_iter(
            survey
                .tried
                .keys()
                .copied()
                .filter(|&method| perfect_fits(&reading, method).next().is_none()),
        );
        let causes = unfit
            .iter()
            .filter(|&&method| !leans_on(survey.class, method, &unfit))
            .count();
        let faults = causes + usize::from(!is_zeroed(convention));
        if faults == 0 && !convention.x_is_row {
            return convention;
        }
        tried.push((convention, faults, unfit.len()));
    }
    // The handout says that x is the column, so it takes more than one fault to show otherwise.
    let (best, faults, _) = *tried
        .iter()
        .min_by_key(|(convention, faults, unfit)| {
            (2 * faults + 3 * usize::from(convention.x_is_row), *unfit)
        })
        .expect("there are conventions");
    if best.x_is_row {
        outcomes.notes.push(
            "Your `x` counts rows and your `y` columns. In the handout it is the other way round."
                .into(),
        );
    } else if tried.iter().any(|(_, other, _)| *other < faults) {
        let doubt = "the class may mean `x` to count rows, and would then lose less";
        outcomes.unsure(Topic::Bodies, Slip::new(doubt));
    }
    best
}

/// Whether a method calls another of these, which is then the one to mend.
fn leans_on(class: &ClassOutline, method: usize, others: &[usize]) -> bool {
    let caller = &class.methods[method];
    others
        .iter()
        .map(|&other| &class.methods[other])
        .any(|other| {
            other.name != caller.name
                && caller.calls.contains(&other.name)
                && !other.calls.contains(&caller.name)
        })
}

pub fn check(
    harness: &mut HarnessClient,
    survey: &mut Survey,
    judge: &RolesJudge,
    convention: Convention,
    outcomes: &mut Outcomes,
) -> Result<Vec<MethodRole>, SandboxError> {
    let reading = Reading::new(survey, judge, convention);
    let mut role_matches: BTreeMap<usize, RoleMatch> = survey
        .tried
        .keys()
        .map(|&method| (method, role_match(&reading, method)))
        .collect();
    detours::check(harness, survey, judge, convention, &mut role_matches)?;
    let unwritten = check_bodies(survey, outcomes);
    let roles = record(survey, &role_matches, &unwritten, outcomes);
    let mut right = role_matches.values().filter_map(RoleMatch::right);
    let should_walk = survey.walker.is_some()
        || right.any(|guess| matches!(guess.role, Role::Unmark | Role::Undo | Role::Mark));
    let has_cause = outcomes.has_failed(Topic::Marking)
        || outcomes.has_failed(Topic::Squares)
        || !unwritten.is_empty();
    if should_walk && !survey.walker.is_some_and(|walker| walker.is_right) && !has_cause {
        outcomes.unsure(
            Topic::Marking,
            Slip::new("no calls were found that number the squares of a walk 1, 2, 3 and 4"),
        );
    }
    Ok(roles)
}

/// Returns the methods that have no body, or an empty one.
fn check_bodies(survey: &Survey, outcomes: &mut Outcomes) -> Vec<usize> {
    let (class, mut unwritten) = (survey.class, Vec::new());
    for (index, method) in class.methods.iter().enumerate() {
        let mut observations = survey
            .tried
            .get(&index)
            .into_iter()
            .flat_map(|tried| &tried.observations);
        let fault = if !method.has_body && observations.any(|one| one.seen.end == End::NoBody) {
            "is declared, but never written"
        } else if method.is_stub && !gives_a_constant(method) {
            "does nothing yet"
        } else {
            continue;
        };
        outcomes.wrong(
            Topic::Bodies,
            Slip {
                more: Some(call_trace::place_of(method)),
                ..Slip::new(format!("`{}` {fault}", method.declaration))
            },
        );
        unwritten.push(index);
    }
    if class.is_closed {
        outcomes.wrong(
            Topic::Bodies,
            Slip::new("nothing in the class is public, so part 2 could not use it: add `public:`"),
        );
    } else if outcomes.has_failed(Topic::Size)
        && outcomes.has_failed(Topic::Zeros)
        && outcomes.has_failed(Topic::Limit)
    {
        outcomes.wrong(Topic::Bodies, Slip::new("nothing makes a board yet"));
    } else if class.untried > 0 {
        outcomes.unsure(
            Topic::Bodies,
            Slip::new(format!(
                "there are {} more methods than can be tried",
                class.untried
            )),
        );
    }
    outcomes.right(Topic::Bodies, "every method has its body");
    unwritten
}

/// `maxSize` and `numMoves` need do no more.
fn gives_a_constant(method: &Method) -> bool {
    !method.returns_truth
        && method.parameters.is_empty()
        && [Role::Limit, Role::Eight]
            .iter()
            .any(|role| role.is_named_by(method))
        && !method.declaration.contains("void")
}

fn record(
    survey: &Survey,
    role_matches: &BTreeMap<usize, RoleMatch>,
    unwritten: &[usize],
    outcomes: &mut Outcomes,
) -> Vec<MethodRole> {
    let class = survey.class;
    let faulty = role_matches
        .iter()
        .filter(|(_, role_match)| role_match.right().is_none())
        .map(|(&method, _)| method);
    let faulty = Vec::from_iter(faulty.chain(unwritten.iter().copied()));
    let cannot_walk = survey.walker.is_some_and(|walker| !walker.is_right)
        && role_matches.iter().any(|(&method, role_match)| {
            survey.walks_by(method)
                && matches!(role_match, RoleMatch::Slipped { is_sure: true, .. })
        });
    let mut roles = Vec::new();
    for (index, method) in class
        .methods
        .iter()
        .enumerate()
        .filter(|(index, _)| survey.sizing.role_of(*index).is_none())
    {
        let role = match role_matches.get(&index) {
            Some(RoleMatch::Right(guess) | RoleMatch::Slipped { guess, .. }) => Some(guess.role),
            _ => None,
        };
        roles.push(method.with_role(role.map(Role::does)));
        match role_matches.get(&index) {
            _ if unwritten.contains(&index) => {}
            Some(RoleMatch::Right(Guess { role, .. })) => {
                outcomes.right(role.topic(), format!("`{}` {}", method.name, role.does()))
            }
            _ if leans_on(class, index, &faulty) => {}
            Some(RoleMatch::Unknown(_) | RoleMatch::Slipped { is_sure: false, .. })
                if cannot_walk =>
            {
                outcomes.notes.push(format!(
                    "`{}` cannot be tried until squares are marked as they should be.",
                    method.name
                ));
            }
            Some(RoleMatch::Slipped {
                guess,
                slip,
                is_sure,
            }) => outcomes.add(guess.role.topic(), slip.clone(), *is_sure),
            Some(RoleMatch::Unknown(slip)) => outcomes.unsure(Topic::Bodies, slip.clone()),
            // The compiler writes no default constructor for a class with a member that needs
            // arguments.
            None if method.called == Called::Constructor && method.parameters.is_empty() => {
                drop(roles.pop())
            }
            None => outcomes.unsure(
                Topic::Bodies,
                Slip::new(format!(
                    "it is not known how to call `{}`",
                    method.declaration
                )),
            ),
        }
    }
    roles
}
