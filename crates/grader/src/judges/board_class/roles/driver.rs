//! Turns the steps of a search into calls on the student's class.

use tourboard::Point;

use super::convention::Convention;
use super::harness::{Call, Cell};
use super::searches::{Action, Search, Step};
use super::signature::{Form, Order, Signature};
use super::sizing::Sizing;
use super::trial::{Expected, Line, Trial};
use crate::source::class::{ClassOutline, Method};

/// One way of calling a method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub method: usize,
    pub signature: Signature,
    pub form: Form,
    pub number: Number,
}

/// What is passed for a number that is no part of a square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// The step's visit number, plus this much. A caller may count its moves from 0.
    Visit(i32),
    Zero,
}

/// What marks the first square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Starter {
    Method(Usage),
    /// The call that makes the board is told the start.
    Constructor,
    Grader,
}

/// The methods that a search uses to change the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Driver {
    pub starter: Starter,
    /// The method that marks a square. If there is none, the grader writes to `m_board` itself.
    pub marker: Option<Usage>,
    /// The method that takes a mark back. If there is none, a search stops at its first undo.
    pub undoer: Option<Usage>,
}

/// The class, and all that is known of it before any search is run.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub class: &'a ClassOutline,
    pub sizing: &'a Sizing,
    /// The methods that a search could call: all that the harness can, except those that make a board.
    pub callable: &'a [usize],
    /// The student's table of moves, in its own order.
    pub table: &'a [Point],
    pub convention: Convention,
    /// Whether every index outside `m_board` is caught.
    pub has_checked_bounds: bool,
    pub either_way_up: bool,
}

impl Driver {
    pub const BY_GRADER: Self = Self {
        starter: Starter::Grader,
        marker: None,
        undoer: None,
    };
}

impl Subject<'_> {
    pub fn method(&self, usage: Usage) -> &Method {
        &self.class.methods[usage.method]
    }

    /// Each way of calling a method with one of these forms. `numbers` are tried if it takes one.
    pub fn usages(&self, method: usize, forms: &[Form], numbers: &[Number]) -> Vec<Usage> {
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
            usages.extend(numbers.iter().map(|&number| Usage {
                method,
                signature,
                form,
                number,
            }));
        }
        usages
    }

    /// Whether a method can be blamed for its answers. When the grader marks the squares, a count or
    /// a position that the class keeps is not brought up to date.
    pub fn can_judge(&self, method: usize, driver: Driver) -> bool {
        driver.marker.is_some() || !self.class.uses_other_data(&self.class.methods[method])
    }

    /// Returns `None` if the step cannot be said in this form: the start is no move, for instance.
    pub fn line(&self, usage: Usage, step: Step, expected: Expected) -> Option<Line> {
        let order = usage.signature.order;
        let to = self.convention.square(step.to, order);
        let from = step.from.map(|from| self.convention.square(from, order));
        let offset = step.from.map(|from| step.to - from);
        let own_offset = offset.map(|offset| self.convention.offset(offset, order));
        let pairs = match usage.form {
            Form::Nothing | Form::Square | Form::Index => [to, to],
            Form::Previous | Form::FromIndex => [to, from?],
            Form::Offset => [to, own_offset?],
            Form::FromTo => [from?, to],
            Form::ToFrom => [to, from?],
            Form::FromOffset => [from?, own_offset?],
            Form::ToOffset => [to, own_offset?],
        };
        let number = match usage.number {
            _ if usage.form.is_index() => {
                let wanted = self.convention.offset(offset?, Order::XY);
                self.table.iter().position(|&listed| listed == wanted)? as i32
            }
            Number::Visit(more) => step.number + more,
            Number::Zero => 0,
        };
        let call = Call::new(usage.method, &usage.signature.arguments(pairs, number));
        Some(Line {
            call,
            step,
            needs_a_position: usage.form.needs_a_position(),
            expected,
        })
    }

    /// The element that a mark or an undo should leave.
    pub fn cell(&self, search: &Search, step: Step) -> Cell {
        Cell {
            place: self.convention.place(step.to, search.size),
            value: step.holds.unwrap_or(0).into(),
        }
    }

    /// The calls that make the board and follow `steps`. After each step, `ask` may add a question.
    /// The trial ends early at a step that the driver cannot make.
    pub fn trial(
        &self,
        driver: Driver,
        search: &'static Search,
        steps: &[Step],
        ask: impl Fn(Step) -> Option<Line>,
    ) -> Trial {
        let mut lines = self.setup(driver, search);
        for &step in steps {
            let cell = self.cell(search, step);
            let by_method = |usage| self.line(usage, step, Expected::Sets(cell));
            let by_grader = Line::setup(Call::set_square(cell), step);
            let change = match (step.action, step.from, driver.starter) {
                (Action::Test, ..) | (Action::Mark, None, Starter::Constructor) => {
                    lines.extend(ask(step));
                    continue;
                }
                (Action::Mark, None, Starter::Method(starter)) => by_method(starter),
                (Action::Mark, None, Starter::Grader) => Some(by_grader),
                (Action::Mark, ..) => driver.marker.map_or(Some(by_grader), by_method),
                (Action::Undo, ..) => driver.undoer.and_then(by_method),
            };
            let Some(change) = change else { break };
            lines.push(change);
            lines.extend(ask(step));
        }
        Trial::new(search, lines)
    }

    /// A whole search with no questions.
    pub fn search(&self, driver: Driver, search: &'static Search) -> Trial {
        self.trial(driver, search, &search.steps, |_| None)
    }

    fn setup(&self, driver: Driver, search: &Search) -> Vec<Line> {
        let step = search.steps[0];
        let start = self
            .convention
            .square(search.start, self.sizing.start_order());
        let calls = self.sizing.calls(search.size, start).into_iter().flatten();
        let mut lines = Vec::from_iter(
            calls
                .chain([Call::WIPE])
                .map(|call| Line::setup(call, step)),
        );
        if driver.starter == Starter::Constructor
            && let Some(last) = lines.iter_mut().rfind(|line| line.call.method().is_some())
        {
            last.expected = Expected::Starts(self.cell(search, step));
        }
        lines
    }
}
