//! The methods together: the convention that they keep to, and which is to blame for a fault.

use std::collections::BTreeMap;

use super::casting::{Cast, cast, perfect_fits};
use super::convention::Convention;
use super::detours;

use super::fit::{Guess, Reading};
use super::lab::{End, Lab};
use super::outcome::{Outcomes, Slip};
use super::role::Role;
use super::settings::{RolesJudge, Topic};

use super::story;
use super::survey::Survey;
use crate::results::MethodRole;
use crate::sandbox::SandboxError;
use crate::source::class::{Called, Method, Outline};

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
fn leans_on(class: &Outline, method: usize, others: &[usize]) -> bool {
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
    lab: &mut Lab,
    survey: &mut Survey,
    judge: &RolesJudge,
    convention: Convention,
    outcomes: &mut Outcomes,
) -> Result<Vec<MethodRole>, SandboxError> {
    let reading = Reading::new(survey, judge, convention);
    let mut casts: BTreeMap<usize, Cast> = survey
        .tried
        .keys()
        .map(|&method| (method, cast(&reading, method)))
        .collect();
    detours::check(lab, survey, judge, convention, &mut casts)?;
    let unwritten = check_bodies(survey, outcomes);
    let roles = record(survey, &casts, &unwritten, outcomes);
    let mut right = casts.values().filter_map(Cast::right);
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
                more: Some(story::place_of(method)),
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
    casts: &BTreeMap<usize, Cast>,
    unwritten: &[usize],
    outcomes: &mut Outcomes,
) -> Vec<MethodRole> {
    let class = survey.class;
    let faulty = casts
        .iter()
        .filter(|(_, cast)| cast.right().is_none())
        .map(|(&method, _)| method);
    let faulty = Vec::from_iter(faulty.chain(unwritten.iter().copied()));
    let cannot_walk = survey.walker.is_some_and(|walker| !walker.is_right)
        && casts.iter().any(|(&method, cast)| {
            survey.walks_by(method) && matches!(cast, Cast::Slipped { is_sure: true, .. })
        });
    let mut roles = Vec::new();
    for (index, method) in class
        .methods
        .iter()
        .enumerate()
        .filter(|(index, _)| survey.sizing.role_of(*index).is_none())
    {
        let role = match casts.get(&index) {
            Some(Cast::Right(guess) | Cast::Slipped { guess, .. }) => Some(guess.role),
            _ => None,
        };
        roles.push(method.with_role(role.map(Role::does)));
        match casts.get(&index) {
            _ if unwritten.contains(&index) => {}
            Some(Cast::Right(Guess { role, .. })) => {
                outcomes.right(role.topic(), format!("`{}` {}", method.name, role.does()))
            }
            _ if leans_on(class, index, &faulty) => {}
            Some(Cast::Unknown(_) | Cast::Slipped { is_sure: false, .. }) if cannot_walk => {
                outcomes.notes.push(format!(
                    "`{}` cannot be tried until squares are marked as they should be.",
                    method.name
                ));
            }
            Some(Cast::Slipped {
                guess,
                slip,
                is_sure,
            }) => outcomes.add(guess.role.topic(), slip.clone(), *is_sure),
            Some(Cast::Unknown(slip)) => outcomes.unsure(Topic::Bodies, slip.clone()),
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
