//! Finds the methods that mark a square as visited, and checks them on whole tours. This module
//! calls such a method a *marker*, and calls the code that marks the first square a *starter*.
//!
//! Every method that may change the board is tried in each way that its parameters allow. A marker
//! is correct if it gives each square of a tour the next number, and changes no other square.

use super::assessment::{Assessments, SearchRole};
use super::driver::{Driver, ExtraNumber, MethodUsage, StartMarker, TestedClass};
use super::harness::{CallEnd, HarnessClient};
use super::names;
use super::searches::{self, LONG, RecordedSearch, RecordedStep, SHORT, StepAction};
use super::signature::ArgumentForm;
use super::trial::{ClassTrial, Expectation};
use crate::sandbox::SandboxError;

const NUMBERS: [ExtraNumber; 2] = [ExtraNumber::Visit(0), ExtraNumber::Visit(-1)];
const MOST_STARTERS: usize = 3;

/// The result of running the short search with one way of calling one possible marker.
struct MarkingAttempt {
    usage: MethodUsage,
    driver: Driver,
    trial: ClassTrial,
}

/// Returns the indexes of the methods that may change the board.
pub fn changing_methods(subject: &TestedClass) -> Vec<usize> {
    let may_change = |&index: &usize| {
        let method = &subject.class.methods[index];
        !method.is_const && !names::is_question(method) && subject.class.uses_board(method)
    };
    subject
        .callable
        .iter()
        .copied()
        .filter(may_change)
        .collect()
}

/// Whether some method marks the starting square in the element of `m_board` that the current
/// convention predicts.
pub fn marks_the_start(
    harness: &mut HarnessClient,
    subject: &TestedClass,
) -> Result<bool, SandboxError> {
    let starts = attempt(harness, subject, self_starting(subject))?;
    Ok(starts.iter().any(MarkingAttempt::starts_rightly))
}

/// Assesses every method that may mark a square, and returns a driver for each correct one. The
/// first driver has the method that a student's own search would most likely use: a public method
/// that keeps its own move count.
pub fn check(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    assessments: &mut Assessments,
) -> Result<Vec<Driver>, SandboxError> {
    let mut attempts = attempt(harness, subject, self_starting(subject))?;
    let starts = Vec::from_iter(
        attempts
            .iter()
            .filter(|one| one.starts_rightly())
            .map(|one| one.usage),
    );
    let later = attempt(
        harness,
        subject,
        with_other_starters(subject, &starts, &attempts),
    )?;
    attempts.extend(later);
    let mut drivers: Vec<Driver> = Vec::new();
    for one in attempts.iter().filter(|one| one.is_right()) {
        let mut markers = drivers.iter().filter_map(|driver| driver.marker);
        if !markers.any(|marker| marker.method == one.usage.method) {
            drivers.push(one.driver);
        }
    }
    let mut drivers = check_tours(harness, subject, drivers, assessments)?;
    for start in starts.iter().filter(|_| !drivers.is_empty()) {
        let is_marker =
            |one: &MarkingAttempt| one.usage.method == start.method && one.numbers_later_squares();
        if !assessments.has(start.method) && !attempts.iter().any(is_marker) {
            assessments.add(start.method, SearchRole::Start, None);
        }
    }
    add_near_misses(subject, &attempts, assessments);
    drivers.sort_by_key(|driver| {
        driver.marker.map(|marker| {
            let is_told_its_number =
                marker.signature.number_at.is_some() && !marker.form.is_index();
            (!subject.method(marker).is_public, is_told_its_number)
        })
    });
    Ok(drivers)
}

fn driver(starter: StartMarker, marker: MethodUsage) -> Driver {
    Driver {
        starter,
        marker: Some(marker),
        undoer: None,
    }
}

/// Returns a driver for each way of calling a method with a square. The method marks every square,
/// including the start unless the constructor has marked it.
fn self_starting(subject: &TestedClass) -> Vec<Driver> {
    let usages = changing_methods(subject)
        .into_iter()
        .flat_map(|method| subject.usages(method, &[ArgumentForm::Square], &NUMBERS));
    let starter = |usage| match subject.sizing.marks_the_start() {
        true => StartMarker::Constructor,
        false => StartMarker::Method(usage),
    };
    usages.map(|usage| driver(starter(usage), usage)).collect()
}

/// Returns drivers that retry each method that failed in the `earlier` attempts. In these drivers
/// the starting square is marked by another method, the constructor or the grader.
fn with_other_starters(
    subject: &TestedClass,
    starts: &[MethodUsage],
    earlier: &[MarkingAttempt],
) -> Vec<Driver> {
    let starters = match (subject.sizing.marks_the_start(), starts) {
        (true, _) => vec![StartMarker::Constructor],
        (false, []) => vec![StartMarker::Grader],
        (false, _) => starts
            .iter()
            .take(MOST_STARTERS)
            .map(|&start| StartMarker::Method(start))
            .collect(),
    };
    let mut methods = changing_methods(subject);
    methods.retain(|&method| {
        !earlier
            .iter()
            .any(|one| one.usage.method == method && one.is_right())
    });
    let mut drivers = Vec::new();
    for usage in methods
        .into_iter()
        .flat_map(|method| subject.usages(method, &ArgumentForm::OF_A_MOVE, &NUMBERS))
    {
        drivers.extend(starters.iter().filter_map(|&starter| match starter {
            StartMarker::Method(start) if start.method == usage.method => None,
            // When the grader writes the start into `m_board`, the class's own position and visit
            // count are not updated. So a method that relies on either cannot be tested after that.
            StartMarker::Grader
                if usage.form == ArgumentForm::Square || usage.form.needs_a_position() =>
            {
                None
            }
            _ => Some(driver(starter, usage)),
        }));
    }
    drivers
}

fn attempt(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    drivers: Vec<Driver>,
) -> Result<Vec<MarkingAttempt>, SandboxError> {
    let trials = ClassTrial::run_each(harness, drivers, |&driver| {
        vec![subject.search(driver, &SHORT)]
    })?;
    let attempts = trials.into_iter().filter_map(|(driver, mut trials)| {
        Some(MarkingAttempt {
            usage: driver.marker?,
            driver,
            trial: trials.pop()?,
        })
    });
    Ok(attempts.collect())
}

/// Runs every search with each driver, records the results, and returns the drivers that pass. A
/// driver is still returned if its only bug is in rejecting illegal moves.
fn check_tours(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    drivers: Vec<Driver>,
    assessments: &mut Assessments,
) -> Result<Vec<Driver>, SandboxError> {
    let mut right = Vec::new();
    let tours = |&driver: &Driver| {
        searches::all()
            .map(|search| subject.search(driver, search))
            .collect()
    };
    for (driver, trials) in ClassTrial::run_each(harness, drivers, tours)? {
        let Some(marker) = driver.marker else {
            continue;
        };
        match ClassTrial::shortest_failure(&trials) {
            Some(failure) => {
                let culprit = failure.lines.last().and_then(|line| line.call.method());
                assessments.add(
                    culprit.unwrap_or(marker.method),
                    SearchRole::Mark,
                    Some(failure),
                );
            }
            None => {
                let failure = inconsistent_refusal(harness, subject, driver, marker)?;
                assessments.add(marker.method, SearchRole::Mark, failure);
                right.push(driver);
            }
        }
    }
    Ok(right)
}

/// Returns a failing trial (a sequence of calls) if the marker rejects some illegal moves but not
/// others, or `None` if it is consistent. A marker may leave all checks to its caller. But if it
/// rejects one square off the board it must reject them all, and the same holds for visited
/// squares. A rejected move must not use up a visit number.
fn inconsistent_refusal(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    driver: Driver,
    marker: MethodUsage,
) -> Result<Option<ClassTrial>, SandboxError> {
    let is_off: [fn(&RecordedSearch, &RecordedStep) -> bool; 4] = [
        |_, step| step.to.x == -1 && step.to.y >= 0,
        |_, step| step.to.y == -1 && step.to.x >= 0,
        |search, step| step.to.x == search.size.cols as i32 && (0..5).contains(&step.to.y),
        |search, step| step.to.y == search.size.rows as i32 && (0..5).contains(&step.to.x),
    ];
    let is_visited: [fn(&RecordedSearch, &RecordedStep) -> bool; 2] = [
        |_, step| step.holds == Some(1),
        |_, step| step.holds > Some(1),
    ];
    let illegal_moves = |kinds: &&[fn(&RecordedSearch, &RecordedStep) -> bool]| {
        let pairs = kinds
            .iter()
            .flat_map(|kind| LONG[..2].iter().map(move |search| (kind, search)));
        pairs
            .filter_map(|(kind, search)| illegal_move(subject, driver, marker, search, *kind))
            .collect()
    };
    for (_, trials) in
        ClassTrial::run_each(harness, vec![&is_off[..], &is_visited[..]], illegal_moves)?
    {
        let refuses = |trial: &ClassTrial| {
            let mut calls = trial.each();
            calls.any(|(line, seen)| {
                matches!(line.expected, Expectation::Refuses(_)) && !line.is_wrong(seen)
            })
        };
        let checks_itself =
            subject.has_checked_bounds || subject.class.uses_size(subject.method(marker));
        if checks_itself
            && trials.iter().any(refuses)
            && let Some(failure) = ClassTrial::shortest_failure(&trials)
        {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

/// Returns a trial (a sequence of calls) that follows `search` up to its first illegal move of this
/// kind, tries that move, and then makes the next legal move. Returns `None` if the search has no
/// such pair of moves, or they cannot be passed to the marker.
fn illegal_move(
    subject: &TestedClass,
    driver: Driver,
    marker: MethodUsage,
    search: &'static RecordedSearch,
    is_of_kind: fn(&RecordedSearch, &RecordedStep) -> bool,
) -> Option<ClassTrial> {
    let steps = &search.steps;
    let at = steps
        .iter()
        .position(|step| step.action == StepAction::Test && is_of_kind(search, step))?;
    let next = steps[at..]
        .iter()
        .find(|step| step.action != StepAction::Test)
        .filter(|step| step.action == StepAction::Mark)?;
    let mut trial = subject.trial(driver, search, &steps[..at], |_| None);
    trial.lines.extend([
        subject.line(marker, steps[at], Expectation::Refuses(None))?,
        subject.line(
            marker,
            *next,
            Expectation::Sets(subject.cell(search, *next)),
        )?,
    ]);
    Some(trial)
}

/// Records as wrong markers the methods that failed the short search, but that wrote a number to
/// the correct square in at least half of their calls.
fn add_near_misses(
    subject: &TestedClass,
    attempts: &[MarkingAttempt],
    assessments: &mut Assessments,
) {
    let mut near = Vec::from_iter(
        attempts
            .iter()
            .filter(|one| one.is_near() && !assessments.has(one.usage.method)),
    );
    if !assessments.has_right(SearchRole::Mark) {
        // A method that always writes 1 may be meant only for the starting square. So it is not
        // counted as wrong if another method also writes numbers.
        let mut writers = Vec::from_iter(
            attempts
                .iter()
                .filter(|one| one.writes().next().is_some())
                .map(|one| one.usage.method),
        );
        writers.sort();
        writers.dedup();
        near.retain(|one| {
            writers.len() == 1 || one.numbers_later_squares() || !one.starts_rightly()
        });
    }
    near.sort_by_key(|one| {
        (
            !subject.method(one.usage).is_public,
            std::cmp::Reverse(one.trial.first_wrong()),
        )
    });
    for one in near {
        let failure = one.trial.up_to_first_wrong();
        let is_own = |failure: &ClassTrial| {
            failure.lines.last().and_then(|line| line.call.method()) == Some(one.usage.method)
        };
        if failure.as_ref().is_some_and(is_own) && !assessments.has(one.usage.method) {
            assessments.add(one.usage.method, SearchRole::Mark, failure);
        }
    }
}

impl MarkingAttempt {
    fn is_right(&self) -> bool {
        self.trial.first_wrong().is_none()
            && self
                .trial
                .seen
                .iter()
                .all(|seen| seen.end != CallEnd::Untried)
            && self.numbers_later_squares()
    }

    fn starts_rightly(&self) -> bool {
        let first = self.trial.calls_of(self.usage.method).next();
        first.is_some_and(|(line, seen)| !line.is_wrong(seen))
    }

    /// Returns an item for each call that changed exactly one element, to a positive number. The
    /// item is that number, and whether the element was the correct one (possibly with its two
    /// indexes swapped).
    fn writes(&self) -> impl Iterator<Item = (i64, bool)> {
        self.trial
            .calls_of(self.usage.method)
            .filter_map(|(line, seen)| {
                let (Expectation::Sets(wanted), [cell]) = (&line.expected, &seen.cells[..]) else {
                    return None;
                };
                let [first, second] = wanted.place;
                (cell.value > 0).then_some((
                    cell.value,
                    [[first, second], [second, first]].contains(&cell.place),
                ))
            })
    }

    fn numbers_later_squares(&self) -> bool {
        self.writes()
            .any(|(value, is_in_place)| value > 1 && is_in_place)
    }

    fn is_near(&self) -> bool {
        let in_place = self
            .writes()
            .filter(|&(_, is_in_place)| is_in_place)
            .count();
        in_place > 0 && 2 * in_place >= self.trial.calls_of(self.usage.method).count()
    }
}
