//! Defines a trial: a list of calls on the student's class, with the expected effect of each call
//! and, after a run, its actual result. The modules that look for a method's role build trials, run
//! them, and look for the first wrong call.

use std::rc::Rc;

use tourboard::TourBoard;

use super::harness::{BoardElement, CallEnd, CallResult, HarnessCall, HarnessClient};
use super::searches::{RecordedSearch, RecordedStep};
use crate::judges::board_class::picture;
use crate::sandbox::SandboxError;

/// What one call in a trial (a sequence of calls) must do to be correct.
#[derive(Clone, Debug)]
pub enum Expectation {
    /// The call only sets up the board, and is not judged here. `new_board` checks how boards are
    /// created.
    Setup,
    /// The call creates the board, and marks the starting square in this element.
    Starts(BoardElement),
    /// The call changes this element and no other.
    Sets(BoardElement),
    /// The call queries the board, and any result is accepted.
    Anything,
    /// The call returns this value and changes no square.
    Gives(i64),
    /// The call rejects an illegal square: it changes no square and does not crash. If a value is
    /// given, the call must not return that value, which is its answer for a free square.
    Refuses(Option<i64>),
    Prints {
        board: Box<TourBoard>,
        either_way_up: bool,
    },
}

/// One call of the student's method in a trial. A trial makes the calls that the grader's own
/// recorded search for a tour would make, and `step` is the step of that search that this call
/// stands for.
#[derive(Clone, Debug)]
pub struct TrialCall {
    pub call: HarnessCall,
    pub step: RecordedStep,
    /// Whether the call depends on the knight's stored position, and so on the moves before it.
    pub needs_a_position: bool,
    pub expected: Expectation,
}

#[derive(Clone)]
pub struct ClassTrial {
    pub search: &'static RecordedSearch,
    pub lines: Vec<TrialCall>,
    /// The result of each call in `lines`. It is empty until the trial (a sequence of calls) has
    /// been run.
    pub seen: Rc<[CallResult]>,
}

impl TrialCall {
    /// Returns a call whose result is not judged: it creates the board, or lets the grader mark a
    /// square directly.
    pub fn setup(call: HarnessCall, step: RecordedStep) -> Self {
        Self {
            call,
            step,
            needs_a_position: false,
            expected: Expectation::Setup,
        }
    }

    /// Whether the call only reads or prints the board, and should not change it.
    pub fn is_question(&self) -> bool {
        matches!(
            self.expected,
            Expectation::Anything
                | Expectation::Gives(_)
                | Expectation::Refuses(Some(_))
                | Expectation::Prints { .. }
        )
    }

    /// Whether the result `seen` fails to meet this call's expectation. A call that was never made
    /// does not count as wrong.
    pub fn is_wrong(&self, seen: &CallResult) -> bool {
        let has_returned = seen.end == CallEnd::Returned;
        let only_answered = has_returned && seen.cells.is_empty();
        let is_right = match &self.expected {
            Expectation::Setup | Expectation::Anything => true,
            Expectation::Starts(cell) => seen.cells.contains(cell),
            Expectation::Sets(cell) => has_returned && seen.cells == [*cell],
            Expectation::Gives(answer) => only_answered && seen.answer() == Some(*answer),
            Expectation::Refuses(_) if seen.end.is_refusal() => seen.cells.is_empty(),
            Expectation::Refuses(answer) => {
                only_answered && (answer.is_none() || seen.answer() != *answer)
            }
            Expectation::Prints {
                board,
                either_way_up,
            } => {
                only_answered && picture::difference(&seen.printed, board, *either_way_up).is_none()
            }
        };
        !is_right && seen.end != CallEnd::Untried
    }
}

impl ClassTrial {
    pub fn new(search: &'static RecordedSearch, lines: Vec<TrialCall>) -> Self {
        Self {
            search,
            lines,
            seen: Rc::new([]),
        }
    }

    /// Builds the trials (sequences of calls) for each of `keys`, runs them all in one batch, and
    /// returns each key with its trials. A trial is dropped if the class did not create its board,
    /// because a class may have a minimum size of its own.
    pub fn run_each<K>(
        harness: &mut HarnessClient,
        keys: Vec<K>,
        trials_for: impl Fn(&K) -> Vec<Self>,
    ) -> Result<Vec<(K, Vec<Self>)>, SandboxError> {
        let mut groups = Vec::from_iter(keys.iter().map(trials_for));
        let scripts = groups
            .iter()
            .flatten()
            .map(|trial| trial.lines.iter().map(|line| line.call).collect());
        for (seen, trial) in harness
            .run(&Vec::from_iter(scripts))?
            .into_iter()
            .zip(groups.iter_mut().flatten())
        {
            trial.seen = seen;
        }
        groups
            .iter_mut()
            .for_each(|trials| trials.retain(Self::has_its_board));
        Ok(keys.into_iter().zip(groups).collect())
    }

    /// Runs a copy of this trial (a sequence of calls) and returns it, or returns `None` if the
    /// class did not create the trial's board.
    pub fn run(&self, harness: &mut HarnessClient) -> Result<Option<Self>, SandboxError> {
        let groups = Self::run_each(harness, vec![()], |_| vec![self.clone()])?;
        Ok(groups.into_iter().flat_map(|(_, trials)| trials).next())
    }

    fn has_its_board(&self) -> bool {
        let size = self.search.size;
        self.each().any(|(line, seen)| {
            line.call == HarnessCall::WIPE
                && (seen.rows, seen.cols) == (size.rows as i64, size.cols as i64)
        })
    }

    pub fn each(&self) -> impl Iterator<Item = (&TrialCall, &CallResult)> + Clone {
        self.lines.iter().zip(self.seen.iter())
    }

    /// Returns the calls to one method that were actually made, with their results. Setup calls are
    /// left out.
    pub fn calls_of(
        &self,
        method: usize,
    ) -> impl Iterator<Item = (&TrialCall, &CallResult)> + Clone {
        self.each().filter(move |(line, seen)| {
            line.call.method() == Some(method)
                && !matches!(line.expected, Expectation::Setup)
                && seen.end != CallEnd::Untried
        })
    }

    pub fn first_wrong(&self) -> Option<usize> {
        self.each().position(|(line, seen)| line.is_wrong(seen))
    }

    /// Returns a copy of the trial (a sequence of calls) that ends with its first wrong call, or
    /// `None` if no call was wrong.
    pub fn up_to_first_wrong(&self) -> Option<Self> {
        let end = self.first_wrong()? + 1;
        Some(Self {
            search: self.search,
            lines: self.lines[..end].to_vec(),
            seen: self.seen[..end].into(),
        })
    }

    /// Returns the trial (a sequence of calls) that fails after the fewest changes to the board,
    /// cut off after its first wrong call. Returns `None` if no trial fails.
    pub fn shortest_failure<'t>(trials: impl IntoIterator<Item = &'t Self>) -> Option<Self> {
        let failures = trials.into_iter().filter_map(Self::up_to_first_wrong);
        failures.min_by_key(|trial| {
            trial
                .lines
                .iter()
                .filter(|line| !line.is_question())
                .count()
        })
    }
}
