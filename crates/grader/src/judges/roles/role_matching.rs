//! Which role one method gets, and how sure that is.

use super::call_trace;
use super::complaint;
use super::demand::{Bad, Want};
use super::fit::{Fit, Guess, Reading, Test};
use super::harness::End;
use super::outcome::Slip;
use super::role::Role;
use super::settings::Topic;
use super::signature::ArgumentForm;
use crate::results::Verdict;
use crate::text::words_of_name;

/// A method this close to a role is meant for it, whatever it is called.
const CLOSE: f64 = 0.75;
/// How much closer a method counts for having a name that suggests the role.
const WORTH_OF_A_NAME: f64 = 0.55;
/// Such a name asks a question, whatever follows.
const QUESTIONS: [&str; 6] = ["is", "can", "has", "was", "check", "get"];

pub enum RoleMatch {
    Right(Guess),
    /// It goes wrong in its role. That is sure, or else for a person to say.
    Slipped {
        guess: Guess,
        slip: Slip,
        is_sure: bool,
    },
    /// With what was seen.
    Unknown(Slip),
}

impl RoleMatch {
    pub fn right(&self) -> Option<Guess> {
        match self {
            Self::Right(guess) => Some(*guess),
            _ => None,
        }
    }
}

/// The roles in which a method never goes wrong.
pub fn perfect_fits<'a>(reading: &'a Reading, method: usize) -> impl Iterator<Item = Fit<'a>> {
    reading.fits(method).filter(Fit::is_perfect)
}

pub fn role_match(reading: &Reading, method: usize) -> RoleMatch {
    let named = Role::suggested_by(&reading.survey.class.methods[method]);
    let perfect: Vec<Fit> = perfect_fits(reading, method).collect();
    if let Some(fit) = perfect.iter().find(|fit| named.contains(&fit.guess.role)) {
        return checked_for_gaps(fit);
    }
    match perfect.first() {
        Some(fit) => against_its_name(fit, &named).unwrap_or_else(|| checked_for_gaps(fit)),
        None => nearest(reading, method, &named),
    }
}

/// `isLegal` may do perfectly what `isOnBoard` is for, and a `mark` that marks nothing what
/// `isFree` is.
fn against_its_name(perfect: &Fit, named: &[Role]) -> Option<RoleMatch> {
    let (reading, Guess { method, role, .. }) = (perfect.reading, perfect.guess);
    let words = words_of_name(&perfect.method.name);
    let has_word = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
    // `placeKnight` is as often for the first square as for any.
    if role == Role::Start
        && reading.survey.walker.is_some_and(|walker| walker.is_right)
        && !has_word(&["mark", "visit"])
    {
        return None;
    }
    let is_a_question = words
        .first()
        .is_some_and(|word| QUESTIONS.contains(&word.as_str()));
    let may_change = !perfect.method.is_const && !is_a_question && perfect.method.returns_truth;
    let rivals = reading.fits(method).filter(|fit| {
        let named_role = fit.guess.role;
        let is_akin = named_role.topic() == role.topic()
            || (may_change && named_role.changes_squares())
            || (is_a_question && role.changes_squares());
        named.contains(&named_role) && is_akin
    });
    let rival = closest(rivals, named)?;
    let overrun = rival.failures().find(|test| {
        rival.guess.role == Role::IsLegal && test.observation.seen.end == End::Faulted
    });
    let is_sure =
        overrun.is_some() || has_a_twin(perfect) || (is_a_question && role.changes_squares());
    Some(slipped(
        &rival,
        &overrun.or_else(|| rival.failures().next())?,
        is_sure,
    ))
}

/// Nobody writes two methods to do one thing, under names that say different things.
fn has_a_twin(perfect: &Fit) -> bool {
    let (survey, guess) = (perfect.reading.survey, perfect.guess);
    survey.tried.iter().any(|(&method, tried)| {
        method != guess.method
            && tried.signature == survey.tried[&guess.method].signature
            && guess.role.is_named_by(&survey.class.methods[method])
            && perfect
                .reading
                .fit(Guess { method, ..guess })
                .is_tested_and_perfect()
    })
}

fn checked_for_gaps(fit: &Fit) -> RoleMatch {
    lost_check(fit)
        .or_else(|| undo_too_far(fit))
        .unwrap_or(RoleMatch::Right(fit.guess))
}

/// A method that says whether it moved the knight, yet refuses only some kinds of bad move, may
/// have lost a check.
fn lost_check(fit: &Fit) -> Option<RoleMatch> {
    let is_a_referee = fit.guess.role == Role::Mark && fit.method.returns_truth;
    let refusals = is_a_referee
        .then(|| fit.refusals())
        .filter(|refusals| !refusals.is_empty())?;
    let is_told_number = fit.tests().any(|test| test.call_arguments.number.is_some());
    let needed: &[Bad] = if is_told_number {
        &[Bad::Off]
    } else {
        &[Bad::Off, Bad::Visited]
    };
    let mut unchecked = fit.tests().filter(|test| {
        test.bad
            .is_some_and(|bad| needed.contains(&bad) && !refusals.contains_key(&bad))
    });
    let test = unchecked.find(|test| !test.observation.seen.cells.is_empty())?;
    Some(slipped(fit, &test, false))
}

/// A search never undoes on an empty board, but a marker may mind a crash there.
fn undo_too_far(fit: &Fit) -> Option<RoleMatch> {
    let (survey, guess) = (fit.reading.survey, fit.guess);
    let mut all = survey.tried[&guess.method].observations.iter();
    let crash = all.find(|one| {
        (guess.role, guess.form) == (Role::Undo, ArgumentForm::Nothing)
            && one.seen.end == End::Faulted
    })?;
    let slip = call_trace::slip(
        survey.class,
        &survey.calls(crash),
        call_trace::ending(End::Faulted)?,
    );
    Some(RoleMatch::Slipped {
        guess,
        slip,
        is_sure: false,
    })
}

fn nearest(reading: &Reading, method: usize, named: &[Role]) -> RoleMatch {
    // Any lone number could be taken for a place in the table of moves.
    let walks_by_index = reading
        .survey
        .walker
        .is_some_and(|walker| walker.form().is_index());
    let fits = reading
        .fits(method)
        .filter(|fit| walks_by_index || !fit.guess.form.is_index());
    let Some(fit) = closest(fits.filter(|fit| fit.failures().next().is_some()), named) else {
        return unknown(reading, method);
    };
    let (role, closeness) = (fit.guess.role, fit.closeness());
    let is_certain = matches!(role, Role::Copy | Role::Destroy) || reading.survey.walks_by(method);
    let is_named = named.contains(&role);
    let Some(failure) = fit.failures().next() else {
        return unknown(reading, method);
    };
    if is_certain
        || closeness >= CLOSE
        || (is_named && bears_out_its_name(&fit, &failure, closeness))
    {
        slipped(&fit, &failure, is_certain || !may_be_meant(&fit))
    } else if is_named && closeness > 0.0 {
        slipped(&fit, &failure, false)
    } else {
        unknown(reading, method)
    }
}

/// Whether a method that is near to a role may rightly be for something a little different.
fn may_be_meant(fit: &Fit) -> bool {
    let (reading, role) = (fit.reading, fit.guess.role);
    let (survey, class) = (reading.survey, reading.survey.class);
    let is_out_of_step =
        survey.walker.is_none() && class.has_more_data && !fit.needs_only_squares();
    // `printHeat` beside a `print` that is right.
    let is_an_extra = survey.tried.iter().any(|(&method, tried)| {
        let is_alike = tried.signature == survey.tried[&fit.guess.method].signature;
        is_alike
            && class.methods[method].name != fit.method.name
            && reading
                .fit(Guess {
                    method,
                    ..fit.guess
                })
                .is_tested_and_perfect()
    });
    let is_unreadable = role == Role::Print
        && fit.failures().all(|test| {
            complaint::misprint(fit, &test)
                .is_some_and(|misprint| misprint.verdict != Verdict::Invalid)
        });
    // Counting the moves on an empty board, or telling more kinds of square apart, is as likely as
    // a slip.
    let has_variants = role.topic() == Topic::Onward || role == Role::Status;
    is_out_of_step
        || (is_an_extra && role.topic() != Topic::Undoing)
        || is_unreadable
        || has_variants
}

/// Whether a method that is far from its role can still have no other.
fn bears_out_its_name(fit: &Fit, failure: &Test, closeness: f64) -> bool {
    let seen = &failure.observation.seen;
    match fit.guess.role {
        _ if matches!(seen.end, End::Faulted | End::Endless) => true,
        Role::Print => seen.printed.len() > 2,
        Role::Unmark | Role::Undo | Role::Clear => {
            seen.numbers.is_empty() || fit.method.returns_truth
        }
        // `setPosition` or `placeKnight` may rightly mark nothing.
        Role::Mark | Role::Start => fit
            .tests()
            .any(|test| !test.observation.seen.cells.is_empty()),
        Role::IsFull => matches!(failure.want, Want::Truth(_)) && fit.method.returns_truth,
        _ => closeness >= 0.5,
    }
}

fn closest<'a>(fits: impl Iterator<Item = Fit<'a>>, named: &[Role]) -> Option<Fit<'a>> {
    let scored = fits.map(|fit| {
        let bonus = if named.contains(&fit.guess.role) {
            WORTH_OF_A_NAME
        } else {
            0.0
        };
        (fit.closeness() + bonus, fit)
    });
    // The first of equals.
    scored
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, fit)| fit)
}

fn slipped(fit: &Fit, failure: &Test, is_sure: bool) -> RoleMatch {
    let mut slip = complaint::slip(fit, failure);
    if !is_sure {
        slip.message += &format!(", if it {}", fit.guess.role.does());
    }
    RoleMatch::Slipped {
        guess: fit.guess,
        slip,
        is_sure,
    }
}

/// Shows a call on a board that has a few squares marked.
fn unknown(reading: &Reading, method: usize) -> RoleMatch {
    let (survey, declared) = (reading.survey, &reading.survey.class.methods[method]);
    let observations = survey.tried[&method].observations.iter();
    let example = observations
        .rev()
        .max_by_key(|one| survey.states[one.state].plan.walk.len() == 2);
    RoleMatch::Unknown(match example {
        Some(example) => {
            let did = complaint::did(&example.seen, declared.returns_truth);
            call_trace::slip(
                survey.class,
                &survey.calls(example),
                &format!("{did}, and `{}` fits no role that is known", declared.name),
            )
        }
        None => Slip::new(format!("`{}` could not be tried", declared.declaration)),
    })
}
