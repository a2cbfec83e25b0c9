//! Finds the calls that make a board and give it its size, by calling each constructor and method and
//! seeing what `m_rows` and `m_cols` become.

use tourboard::{Point, Size};

use super::harness::{Call, DIRT, End, HarnessClient, Seen};
use super::signature::{Order, is_about_rows, slots, slots_of};
use crate::sandbox::SandboxError;
use crate::source::class::{Called, ClassOutline, Method, Takes};

pub const SMALL: Size = Size { rows: 5, cols: 5 };
/// What each method is given, to see whether the size then changes.
const PROBE: [i32; 2] = [6, 7];

#[derive(Default)]
pub struct Sizing {
    /// The ways of giving a board its size. Those that take both sides and that work come first.
    pub sizers: Vec<Sizer>,
    /// The constructors that take no size.
    pub plain: Vec<Call>,
    /// A call such as `init()` that sets the squares to 0. It is needed only if the first of the
    /// `sizers` leaves the squares unset.
    second_step: Option<Call>,
    /// How the best sizer takes the knight's start, if it takes one and marks it.
    start: Option<Order>,
}

/// A constructor, or a constructor and one or two setters.
#[derive(Clone)]
pub struct Sizer {
    before: Option<Call>,
    steps: Vec<Step>,
    /// Whether it gave the size that it was probed with.
    pub works: bool,
}

#[derive(Clone, Copy)]
struct Step {
    method: usize,
    takes: Sides,
    works: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Sides {
    RowsThenCols,
    ColsThenRows,
    Both,
    Rows,
    Cols,
}

impl Sizing {
    pub fn find(harness: &mut HarnessClient, class: &ClassOutline) -> Result<Self, SandboxError> {
        let mut sizing = Self::default();
        for (index, seen) in probe(harness, class, Called::Constructor, None)? {
            match Step::of(index, &class.methods[index], &seen) {
                Some(step) => sizing.sizers.push(Sizer::new(None, vec![step])),
                None if seen.end == End::Returned => sizing.plain.push(Call::new(index, &[])),
                None => {}
            }
        }
        let sized = sizing
            .sizers
            .first()
            .map(|sizer| sizer.calls(SMALL, Point::new(0, 0))[0]);
        if let Some(before) = sizing.plain.first().copied().or(sized) {
            sizing.add_setters(harness, class, before)?;
        }
        sizing
            .sizers
            .sort_by_key(|sizer| (sizer.is_square(), !sizer.works));
        sizing.find_later_steps(harness, class)?;
        Ok(sizing)
    }

    fn find_later_steps(
        &mut self,
        harness: &mut HarnessClient,
        class: &ClassOutline,
    ) -> Result<(), SandboxError> {
        let Some(calls) = self.calls(SMALL, Point::new(1, 1)) else {
            return Ok(());
        };
        let board = harness
            .boards_after(std::slice::from_ref(&calls))?
            .remove(0);
        let sizer = self
            .sizers
            .first()
            .map(|sizer| &class.methods[sizer.method()]);
        if board.cells.iter().any(|cell| cell.value == 1) {
            let mut taken = sizer.iter().flat_map(|sizer| &sizer.parameters).rev();
            self.start = sizer
                .filter(|sizer| slots(sizer) > 2)
                .and(taken.next())
                .map(
                    |last| match taken.next().filter(|_| last.takes == Takes::Number) {
                        Some(before) => Order::of(before, Some(last)),
                        None => Order::XY,
                    },
                );
        }
        let is_unset = |board: &Seen| {
            board
                .cells
                .iter()
                .any(|cell| cell.place == [0, 0] && cell.value == DIRT)
        };
        if is_unset(&board) {
            let mut steps = public(harness, class, Called::Member);
            steps.retain(|&index| slots(&class.methods[index]) == 0);
            let scripts = steps
                .iter()
                .map(|&index| [&calls[..], &[Call::new(index, &[])]].concat());
            let boards = harness.boards_after(&Vec::from_iter(scripts))?;
            let zeroing = steps.iter().zip(boards).find(|(_, board)| !is_unset(board));
            self.second_step = zeroing.map(|(&index, _)| Call::new(index, &[]));
        }
        Ok(())
    }

    pub fn has_second_step(&self) -> bool {
        self.second_step.is_some()
    }

    pub fn marks_the_start(&self) -> bool {
        self.start.is_some()
    }

    pub fn start_order(&self) -> Order {
        self.start.unwrap_or(Order::XY)
    }

    fn add_setters(
        &mut self,
        harness: &mut HarnessClient,
        class: &ClassOutline,
        before: Call,
    ) -> Result<(), SandboxError> {
        let old = harness.boards_after(&[vec![before]])?.remove(0);
        let mut steps = Vec::new();
        for called in [Called::Member, Called::Free] {
            for (index, seen) in probe(harness, class, called, Some(before))? {
                let is_resized = seen.rows != old.rows || seen.cols != old.cols;
                if is_resized && seen.end == End::Returned {
                    steps.extend(Step::of(index, &class.methods[index], &seen));
                }
            }
        }
        for &step in &steps {
            let other = steps.iter().find(|other| other.takes == Sides::Cols);
            match (step.takes, other) {
                (Sides::Rows, Some(&other)) => self
                    .sizers
                    .push(Sizer::new(Some(before), vec![step, other])),
                (Sides::Rows | Sides::Cols, _) => {}
                _ => self.sizers.push(Sizer::new(Some(before), vec![step])),
            }
        }
        Ok(())
    }

    /// The calls that make a board of this size. The grader sets the size itself if the class cannot.
    pub fn calls(&self, size: Size, start: Point) -> Option<Vec<Call>> {
        let best = self.sizers.first();
        let mut calls = best
            .map(|sizer| sizer.calls(size, start))
            .or(self.plain.first().map(|&call| vec![call]))?;
        if !best.is_some_and(|sizer| sizer.works && !sizer.is_square()) {
            calls.push(Call::set_size(size.rows as i32, size.cols as i32));
        }
        calls.extend(self.second_step);
        Some(calls)
    }

    pub fn has_setter(&self) -> bool {
        self.sizers.iter().any(Sizer::is_setter)
    }

    /// What a method does, if it makes or sizes a board.
    pub fn role_of(&self, method: usize) -> Option<&'static str> {
        let mut steps = self.sizers.iter().flat_map(|sizer| &sizer.steps);
        match steps
            .find(|step| step.method == method)
            .map(|step| step.takes)
        {
            Some(Sides::Rows) => Some("sets the rows"),
            Some(Sides::Cols) => Some("sets the columns"),
            Some(_) => Some("gives a board its size"),
            None => self
                .plain
                .contains(&Call::new(method, &[]))
                .then_some("makes a board"),
        }
    }
}

/// The public methods of one kind that could change a board. A copy constructor is left out.
fn public(harness: &HarnessClient, class: &ClassOutline, called: Called) -> Vec<usize> {
    let could_change = |&index: &usize| {
        let method = &class.methods[index];
        let takes_a_board = method
            .parameters
            .iter()
            .any(|one| one.takes == Takes::Board);
        method.called == called
            && method.is_public
            && !method.is_const
            && slots(method) <= 4
            && !(called == Called::Constructor && takes_a_board)
            && harness.can_call(class, index)
    };
    (0..class.methods.len()).filter(could_change).collect()
}

/// Calls each of those methods with a size, and returns the board that each leaves.
fn probe(
    harness: &mut HarnessClient,
    class: &ClassOutline,
    called: Called,
    before: Option<Call>,
) -> Result<Vec<(usize, Seen)>, SandboxError> {
    let mut indexes = public(harness, class, called);
    indexes.retain(|&index| before.is_none() || class.uses_size(&class.methods[index]));
    let scripts = indexes.iter().map(|&index| {
        before
            .into_iter()
            .chain([Call::new(index, &PROBE)])
            .collect()
    });
    let seen = harness.boards_after(&Vec::from_iter(scripts))?;
    Ok(indexes.into_iter().zip(seen).collect())
}

impl Step {
    /// Names come first, so that `m_rows(cols)` shows as a slip. A method with no parameters may
    /// read the size from the keyboard.
    fn of(index: usize, method: &Method, seen: &Seen) -> Option<Self> {
        let [first, second] = PROBE.map(i64::from);
        let size = (seen.rows, seen.cols);
        let mut taken = method.parameters.iter().filter(|one| slots_of(one) > 0);
        let order = taken.next().map(|one| Order::of(one, taken.next()));
        let is_constructor = method.called == Called::Constructor;
        let takes = match (slots(method), order) {
            (0, _) if size != (first, second) && size != (second, first) => return None,
            (1, _) if is_constructor || size == (first, first) => Sides::Both,
            (1, _) if is_about_rows(&method.name).unwrap_or(seen.rows == first) => Sides::Rows,
            (1, _) => Sides::Cols,
            (_, Some(Order::RowFirst)) => Sides::RowsThenCols,
            (_, Some(Order::ColumnFirst)) => Sides::ColsThenRows,
            _ if size == (second, first) => Sides::ColsThenRows,
            _ => Sides::RowsThenCols,
        };
        let works = match takes {
            Sides::RowsThenCols => size == (first, second),
            Sides::ColsThenRows => size == (second, first),
            Sides::Both => size == (first, first),
            Sides::Rows => seen.rows == first,
            Sides::Cols => seen.cols == first,
        };
        Some(Self {
            method: index,
            takes,
            works,
        })
    }
}

impl Sizer {
    fn new(before: Option<Call>, steps: Vec<Step>) -> Self {
        Self {
            before,
            works: steps.iter().all(|step| step.works),
            steps,
        }
    }

    /// Any parameter after the size is taken for the knight's start.
    pub fn calls(&self, size: Size, start: Point) -> Vec<Call> {
        let (rows, cols) = (size.rows as i32, size.cols as i32);
        let steps = self.steps.iter().map(|step| {
            let [first, second] = match step.takes {
                Sides::RowsThenCols | Sides::Rows | Sides::Both => [rows, cols],
                Sides::ColsThenRows | Sides::Cols => [cols, rows],
            };
            Call::new(step.method, &[first, second, start.x, start.y])
        });
        self.before.into_iter().chain(steps).collect()
    }

    pub fn is_square(&self) -> bool {
        self.steps[0].takes == Sides::Both
    }

    pub fn is_setter(&self) -> bool {
        self.before.is_some()
    }

    pub fn method(&self) -> usize {
        self.steps[0].method
    }
}
