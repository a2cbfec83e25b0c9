//! Turns the steps of a recorded search into calls on the student's class. A [`Driver`] says which
//! methods mark the start, mark later squares and undo moves. [`TestedClass`] uses a driver to
//! build a trial: a list of calls, each with its expected effect.

use tourboard::Point;

use super::convention::ClassConvention;
use super::harness::{BoardElement, HarnessCall};
use super::searches::{RecordedSearch, RecordedStep, StepAction};
use super::signature::{ArgumentForm, PairOrder, Signature};
use super::sizing::Sizing;
use super::trial::{ClassTrial, Expectation, TrialCall};
use crate::source::class::{ClassOutline, Method};

/// One way of calling a method: a guess at what its parameters mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MethodUsage {
    pub method: usize,
    pub signature: Signature,
    pub form: ArgumentForm,
    pub number: ExtraNumber,
}

/// The value to pass for a numeric parameter that is not a coordinate, such as `n` in `mark(x, y,
/// n)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExtraNumber {
    /// The step's visit number plus this offset. An offset of -1 suits a class that numbers its
    /// moves from 0.
    Visit(i32),
    Zero,
}

/// The code that marks the starting square as visited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StartMarker {
    Method(MethodUsage),
    /// The call that creates the board takes the starting square and marks it.
    Constructor,
    /// The grader writes to `m_board` directly.
    Grader,
}

/// The methods that a search uses to change the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Driver {
    pub starter: StartMarker,
    /// The method that marks a square as visited. If it is `None`, the grader writes to `m_board`
    /// directly.
    pub marker: Option<MethodUsage>,
    /// The method that undoes a move. If it is `None`, a trial (a sequence of calls) ends just
    /// before the search's first undo.
    pub undoer: Option<MethodUsage>,
}

/// The student's class, with everything that is known or assumed about it before a search is run.
#[derive(Clone, Copy)]
pub struct TestedClass<'a> {
    pub class: &'a ClassOutline,
    pub sizing: &'a Sizing,
    /// The indexes of the methods that a search could call. They are the written methods that the
    /// harness can call, except those that create, size or destroy a board.
    pub callable: &'a [usize],
    /// The student's table of moves, in the student's order. It is empty if the class has no table.
    pub table: &'a [Point],
    pub convention: ClassConvention,
    /// Whether the bounds checker catches every index outside `m_board`.
    pub has_checked_bounds: bool,
    pub either_way_up: bool,
}

impl Driver {
    pub const BY_GRADER: Self = Self {
        starter: StartMarker::Grader,
        marker: None,
        undoer: None,
    };
}

impl TestedClass<'_> {
    pub fn method(&self, usage: MethodUsage) -> &Method {
        &self.class.methods[usage.method]
    }

    /// Returns every way of calling the method whose form is in `forms`. If the method takes an
    /// extra number, each of `numbers` gives a separate usage.
    pub fn usages(
        &self,
        method: usize,
        forms: &[ArgumentForm],
        numbers: &[ExtraNumber],
    ) -> Vec<MethodUsage> {
        let declared = &self.class.methods[method];
        let Some(signature) = Signature::of(declared) else {
            return Vec::new();
        };
        let mut usages = Vec::new();
        for &form in signature.forms().iter().filter(|form| forms.contains(form)) {
            let lacks_position = form.needs_a_position() && !self.class.uses_other_data(declared);
            if lacks_position || (form.is_index() && self.table.is_empty()) {
                continue;
            }
            let takes_a_number = signature.number_at.is_some() && !form.is_index();
            let numbers = if takes_a_number {
                numbers
            } else {
                &numbers[..1]
            };
            usages.extend(numbers.iter().map(|&number| MethodUsage {
                method,
                signature,
                form,
                number,
            }));
        }
        usages
    }

    /// Whether the method can be tested fairly with this driver. If the grader marks the squares
    /// directly, the class's own move count and position are not updated, so a method that uses
    /// such members cannot be tested.
    pub fn can_judge(&self, method: usize, driver: Driver) -> bool {
        driver.marker.is_some() || !self.class.uses_other_data(&self.class.methods[method])
    }

    /// Returns the call that passes `step` to the method, or `None` if the usage's form cannot
    /// express the step. For example, the starting square cannot be passed as an offset.
    pub fn line(
        &self,
        usage: MethodUsage,
        step: RecordedStep,
        expected: Expectation,
    ) -> Option<TrialCall> {
        let order = usage.signature.order;
        let to = self.convention.square(step.to, order);
        let from = step.from.map(|from| self.convention.square(from, order));
        let offset = step.from.map(|from| step.to - from);
        let own_offset = offset.map(|offset| self.convention.offset(offset, order));
        let pairs = match usage.form {
            ArgumentForm::Nothing | ArgumentForm::Square | ArgumentForm::Index => [to, to],
            ArgumentForm::Previous | ArgumentForm::FromIndex => [to, from?],
            ArgumentForm::Offset => [to, own_offset?],
            ArgumentForm::FromTo => [from?, to],
            ArgumentForm::ToFrom => [to, from?],
            ArgumentForm::FromOffset => [from?, own_offset?],
            ArgumentForm::ToOffset => [to, own_offset?],
        };
        let number = match usage.number {
            _ if usage.form.is_index() => {
                let wanted = self.convention.offset(offset?, PairOrder::XY);
                self.table.iter().position(|&listed| listed == wanted)? as i32
            }
            ExtraNumber::Visit(more) => step.number + more,
            ExtraNumber::Zero => 0,
        };
        let call = HarnessCall::new(usage.method, &usage.signature.arguments(pairs, number));
        Some(TrialCall {
            call,
            step,
            needs_a_position: usage.form.needs_a_position(),
            expected,
        })
    }

    /// Returns the element of `m_board` that a mark or an undo should change, with its correct new
    /// value.
    pub fn cell(&self, search: &RecordedSearch, step: RecordedStep) -> BoardElement {
        BoardElement {
            place: self.convention.place(step.to, search.size),
            value: step.holds.unwrap_or(0).into(),
        }
    }

    /// Returns a trial (a sequence of calls) that creates the board and then follows `steps`. After
    /// each step, `ask` may return one extra call that queries the board. The trial ends early at a
    /// step that the driver cannot make.
    pub fn trial(
        &self,
        driver: Driver,
        search: &'static RecordedSearch,
        steps: &[RecordedStep],
        ask: impl Fn(RecordedStep) -> Option<TrialCall>,
    ) -> ClassTrial {
        let mut lines = self.setup(driver, search);
        for &step in steps {
            let cell = self.cell(search, step);
            let by_method = |usage| self.line(usage, step, Expectation::Sets(cell));
            let by_grader = TrialCall::setup(HarnessCall::set_square(cell), step);
            let change = match (step.action, step.from, driver.starter) {
                (StepAction::Test, ..) | (StepAction::Mark, None, StartMarker::Constructor) => {
                    lines.extend(ask(step));
                    continue;
                }
                (StepAction::Mark, None, StartMarker::Method(starter)) => by_method(starter),
                (StepAction::Mark, None, StartMarker::Grader) => Some(by_grader),
                (StepAction::Mark, ..) => driver.marker.map_or(Some(by_grader), by_method),
                (StepAction::Undo, ..) => driver.undoer.and_then(by_method),
            };
            let Some(change) = change else { break };
            lines.push(change);
            lines.extend(ask(step));
        }
        ClassTrial::new(search, lines)
    }

    /// Returns a trial (a sequence of calls) that makes every move and undo of `search`, with no
    /// queries in between.
    pub fn search(&self, driver: Driver, search: &'static RecordedSearch) -> ClassTrial {
        self.trial(driver, search, &search.steps, |_| None)
    }

    fn setup(&self, driver: Driver, search: &RecordedSearch) -> Vec<TrialCall> {
        let step = search.steps[0];
        let start = self
            .convention
            .square(search.start, self.sizing.start_order());
        let calls = self.sizing.calls(search.size, start).into_iter().flatten();
        let mut lines = Vec::from_iter(
            calls
                .chain([HarnessCall::WIPE])
                .map(|call| TrialCall::setup(call, step)),
        );
        if driver.starter == StartMarker::Constructor
            && let Some(last) = lines.iter_mut().rfind(|line| line.call.method().is_some())
        {
            last.expected = Expectation::Starts(self.cell(search, step));
        }
        lines
    }
}
