//! Undoing a move, or refusing one, must leave as it was what no square shows, such as a count. So
//! each is slipped into a walk, and what was right before is tried again.

use std::collections::BTreeMap;
use std::ops::Range;

use super::call_trace;
use super::complaint;
use super::convention::Convention;
use super::demand::Want;
use super::fit::{Fit, Guess, Reading};
use super::harness::{End, HarnessClient};
use super::outcome::Slip;
use super::role::Role;
use super::role_matching::{RoleMatch, perfect_fits};
use super::settings::{RolesJudge, Topic};
use super::states::{BEFORE_DETOUR, State};
use super::survey::Survey;
use crate::sandbox::SandboxError;

struct Detour {
    guess: Guess,
    states: Range<usize>,
}

pub fn check(
    harness: &mut HarnessClient,
    survey: &mut Survey,
    judge: &RolesJudge,
    convention: Convention,
    role_matches: &mut BTreeMap<usize, RoleMatch>,
) -> Result<(), SandboxError> {
    let right = Vec::from_iter(role_matches.values().filter_map(RoleMatch::right));
    let (plain, reading) = (survey.states.len(), Reading::new(survey, judge, convention));
    let (mut detours, mut states) = (Vec::new(), Vec::new());
    for fit in right
        .iter()
        .flat_map(|&guess| ways_to_call(&reading, guess))
    {
        let first = plain + states.len();
        states.extend(states_after(&fit));
        detours.push(Detour {
            guess: fit.guess,
            states: first..plain + states.len(),
        });
    }
    survey.add(harness, states)?;
    let mut blamed = Vec::new();
    for ways in detours.chunk_by(|a, b| a.guess.method == b.guess.method) {
        let slips = ways.iter().filter(|way| !way.states.is_empty()).map(|way| {
            first_slip(
                &Reading::new(survey, judge, convention).narrowed(plain, &way.states),
                &right,
            )
        });
        let slips: Option<Vec<_>> = slips.collect();
        blamed.extend(
            slips
                .into_iter()
                .flatten()
                .next()
                .map(|slip| (ways[0].guess, slip)),
        );
    }
    let mut sound = right
        .iter()
        .filter(|guess| blamed.iter().all(|(other, _)| other.method != guess.method));
    let can_undo = sound.any(|guess| matches!(guess.role, Role::Unmark | Role::Undo));
    for (guess, (mut slip, is_sure)) in blamed {
        let method = &survey.class.methods[guess.method];
        slip.message = format!("once `{}` has been called, {}", method.name, slip.message);
        slip.more = Some(call_trace::place_of(method));
        // A bare `clearSquare` may be meant for use beside an `undo` that does keep the count.
        let is_sure = is_sure && !(can_undo && guess.role == Role::Unmark);
        role_matches.insert(
            guess.method,
            RoleMatch::Slipped {
                guess,
                slip,
                is_sure,
            },
        );
    }
    Ok(())
}

/// `back(p)` clears the same square whether `p` is meant to be that square, the one before, or the
/// move between them. It is at fault only if it goes wrong in all of those ways.
fn ways_to_call<'a>(reading: &'a Reading, guess: Guess) -> Vec<Fit<'a>> {
    match guess.role.topic() {
        Topic::Marking => vec![reading.fit(guess)],
        Topic::Undoing => {
            let others = perfect_fits(reading, guess.method)
                .filter(|fit| fit.guess != guess && fit.guess.role.topic() == Topic::Undoing);
            [reading.fit(guess)].into_iter().chain(others).collect()
        }
        _ => Vec::new(),
    }
}

fn states_after(fit: &Fit) -> Vec<State> {
    let survey = fit.reading.survey;
    let tests = fit
        .tests()
        .filter(|test| survey.states[test.observation.state].plan.walk.len() == BEFORE_DETOUR);
    // One call of each kind, with how many squares it leaves marked.
    let mut chosen = BTreeMap::new();
    for test in tests.filter(|test| test.observation.seen.end == End::Returned) {
        let left = match (&test.want, fit.guess.role) {
            (_, Role::Mark) if test.observation.seen.cells.is_empty() => BEFORE_DETOUR,
            (Want::Sets(cleared), role) if role.topic() == Topic::Undoing && test.bad.is_none() => {
                BEFORE_DETOUR - cleared.len()
            }
            _ => continue,
        };
        chosen.entry(test.bad).or_insert((test.observation, left));
    }
    chosen
        .into_values()
        .flat_map(|(observation, left)| survey.after(observation, left))
        .collect()
}

/// The one that takes the fewest calls to show, and whether it is sure. An `odometer` may count
/// every move that was ever made.
fn first_slip(reading: &Reading, right: &[Guess]) -> Option<(Slip, bool)> {
    let fits = Vec::from_iter(right.iter().map(|&guess| reading.fit(guess)));
    let failures = fits.iter().filter_map(|fit| {
        let role = fit.guess.role;
        let is_a_tally = matches!(role, Role::Count | Role::MovesMade | Role::NextNumber)
            && !role.is_named_by(fit.method);
        Some((fit, fit.failures().next()?, is_a_tally))
    });
    let (fit, failure, is_a_tally) = failures.min_by_key(|(_, test, is_a_tally)| {
        (
            *is_a_tally,
            reading.survey.states[test.observation.state].base.len(),
        )
    })?;
    Some((complaint::slip(fit, &failure), !is_a_tally))
}
