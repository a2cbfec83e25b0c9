//! A script of calls together with what each call should do, and what each did.

use std::rc::Rc;

use tourboard::TourBoard;

use super::harness::{BoardElement, CallEnd, CallResult, HarnessCall, HarnessClient};
use super::searches::{RecordedSearch, RecordedStep};
use crate::judges::board_class::picture;
use crate::sandbox::SandboxError;

#[derive(Clone, Debug)]
pub enum Expectation {
    /// The call makes the board. Faults in that are reported elsewhere.
    Setup,
    /// The call makes the board, and marks the start in this element.
    Starts(BoardElement),
    /// The call changes this element and no other.
    Sets(BoardElement),
    /// The call is a question, and whatever it does is right.
    Anything,
    /// The call gives this answer and changes no square.
    Gives(i64),
    /// The call changes no square, and does not crash. It must not give this answer, if there is one.
    Refuses(Option<i64>),
    Prints {
        board: Box<TourBoard>,
        either_way_up: bool,
    },
}

#[derive(Clone, Debug)]
pub struct TrialCall {
    pub call: HarnessCall,
    pub step: RecordedStep,
    /// Whether the call means something only after the moves before it.
    pub needs_a_position: bool,
    pub expected: Expectation,
}

#[derive(Clone)]
pub struct ClassTrial {
    pub search: &'static RecordedSearch,
    pub lines: Vec<TrialCall>,
    /// What each of the `lines` did. It is empty until the trial has been run.
    pub seen: Rc<[CallResult]>,
}

impl TrialCall {
    /// A call that makes the board, or by which the grader marks a square.
    pub fn setup(call: HarnessCall, step: RecordedStep) -> Self {
        Self {
            call,
            step,
            needs_a_position: false,
            expected: Expectation::Setup,
        }
    }

    /// Whether the call is not meant to change the board.
    pub fn is_question(&self) -> bool {
        matches!(
            self.expected,
            Expectation::Anything
                | Expectation::Gives(_)
                | Expectation::Refuses(Some(_))
                | Expectation::Prints { .. }
        )
    }

    /// A call that was never made is not wrong.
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

    /// Makes some trials for each of `keys`, and runs them all together. A trial whose board the
    /// class refused to make is dropped, because a class may have a least size of its own.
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

    /// Runs this trial again. Returns `None` if the class refused to make its board.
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

    /// The calls that the search made on one method, without any that made the board.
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

    /// The same trial, ending with its first wrong call. Returns `None` if every call was right.
    pub fn up_to_first_wrong(&self) -> Option<Self> {
        let end = self.first_wrong()? + 1;
        Some(Self {
            search: self.search,
            lines: self.lines[..end].to_vec(),
            seen: self.seen[..end].into(),
        })
    }

    /// Of all the trials that go wrong, the one that does so after the fewest changes to the board.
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
