//! Finds out how to create a board of a given size with the student's class. It calls each
//! constructor and each possible setter with the numbers 6 and 7, and looks at what `m_rows` and
//! `m_cols` become. Every later trial uses the result to set up its board.

use tourboard::{Point, Size};

use super::harness::{CallEnd, CallResult, HarnessCall, HarnessClient, UNSET_VALUE};
use super::signature::{PairOrder, is_about_rows, slots, slots_of};
use crate::sandbox::SandboxError;
use crate::source::class::{CallForm, ClassOutline, Method, ParameterKind};

pub const SMALL: Size = Size { rows: 5, cols: 5 };
/// The arguments that are passed to each method, to see whether it sets the board's size.
const PROBE: [i32; 2] = [6, 7];

#[derive(Default)]
pub struct Sizing {
    /// The ways of setting a board's size, best first. The best take both rows and columns, and
    /// work correctly.
    pub sizers: Vec<Sizer>,
    /// The calls to constructors that take no size.
    pub plain: Vec<HarnessCall>,
    /// A call such as `init()` that sets the squares to 0. It is looked for only if a new board's
    /// squares are uninitialised.
    second_step: Option<HarnessCall>,
    /// The order in which the best sizer takes the coordinates of the starting square, or `None` if
    /// it does not take and mark a starting square.
    start: Option<PairOrder>,
}

/// One way of setting a board's size: a constructor, or a constructor followed by one or two
/// setters.
#[derive(Clone)]
pub struct Sizer {
    /// The constructor to call before the setters, or `None` if the only step is a constructor.
    before: Option<HarnessCall>,
    steps: Vec<SizingStep>,
    /// Whether the calls set the size that was asked for, when they were tried with `PROBE`.
    works: bool,
}

#[derive(Clone, Copy)]
struct SizingStep {
    method: usize,
    takes: SidesTaken,
    works: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum SidesTaken {
    RowsThenCols,
    ColsThenRows,
    Both,
    Rows,
    Cols,
}

impl Sizing {
    pub fn find(harness: &mut HarnessClient, class: &ClassOutline) -> Result<Self, SandboxError> {
        let mut sizing = Self::default();
        for (index, seen) in probe(harness, class, CallForm::Constructor, None)? {
            match SizingStep::of(index, &class.methods[index], &seen) {
                Some(step) => sizing.sizers.push(Sizer::new(None, vec![step])),
                None if seen.end == CallEnd::Returned => {
                    sizing.plain.push(HarnessCall::new(index, &[]))
                }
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

    /// Finds out whether creating a board also marks the starting square, and whether a second call
    /// is needed to set the squares to 0.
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
                    |last| match taken.next().filter(|_| last.takes == ParameterKind::Number) {
                        Some(before) => PairOrder::of(before, Some(last)),
                        None => PairOrder::XY,
                    },
                );
        }
        let is_unset = |board: &CallResult| {
            board
                .cells
                .iter()
                .any(|cell| cell.place == [0, 0] && cell.value == UNSET_VALUE)
        };
        if is_unset(&board) {
            let mut steps = public(harness, class, CallForm::Member);
            steps.retain(|&index| slots(&class.methods[index]) == 0);
            let scripts = steps
                .iter()
                .map(|&index| [&calls[..], &[HarnessCall::new(index, &[])]].concat());
            let boards = harness.boards_after(&Vec::from_iter(scripts))?;
            let zeroing = steps.iter().zip(boards).find(|(_, board)| !is_unset(board));
            self.second_step = zeroing.map(|(&index, _)| HarnessCall::new(index, &[]));
        }
        Ok(())
    }

    pub fn has_second_step(&self) -> bool {
        self.second_step.is_some()
    }

    pub fn marks_the_start(&self) -> bool {
        self.start.is_some()
    }

    pub fn start_order(&self) -> PairOrder {
        self.start.unwrap_or(PairOrder::XY)
    }

    fn add_setters(
        &mut self,
        harness: &mut HarnessClient,
        class: &ClassOutline,
        before: HarnessCall,
    ) -> Result<(), SandboxError> {
        let old = harness.boards_after(&[vec![before]])?.remove(0);
        let mut steps = Vec::new();
        for called in [CallForm::Member, CallForm::Free] {
            for (index, seen) in probe(harness, class, called, Some(before))? {
                let is_resized = seen.rows != old.rows || seen.cols != old.cols;
                if is_resized && seen.end == CallEnd::Returned {
                    steps.extend(SizingStep::of(index, &class.methods[index], &seen));
                }
            }
        }
        for &step in &steps {
            let other = steps.iter().find(|other| other.takes == SidesTaken::Cols);
            match (step.takes, other) {
                (SidesTaken::Rows, Some(&other)) => self
                    .sizers
                    .push(Sizer::new(Some(before), vec![step, other])),
                (SidesTaken::Rows | SidesTaken::Cols, _) => {}
                _ => self.sizers.push(Sizer::new(Some(before), vec![step])),
            }
        }
        Ok(())
    }

    /// Returns the calls that create a board of this size, or `None` if no constructor is usable.
    /// If the class cannot set both sides correctly, the grader writes to `m_rows` and `m_cols`
    /// directly.
    pub fn calls(&self, size: Size, start: Point) -> Option<Vec<HarnessCall>> {
        let best = self.sizers.first();
        let mut calls = best
            .map(|sizer| sizer.calls(size, start))
            .or(self.plain.first().map(|&call| vec![call]))?;
        if !best.is_some_and(|sizer| sizer.works && !sizer.is_square()) {
            calls.push(HarnessCall::set_size(size.rows as i32, size.cols as i32));
        }
        calls.extend(self.second_step);
        Some(calls)
    }

    pub fn has_setter(&self) -> bool {
        self.sizers.iter().any(Sizer::is_setter)
    }

    /// Describes what the method does if it creates a board or sets its size. Returns `None` for
    /// any other method.
    pub fn role_of(&self, method: usize) -> Option<&'static str> {
        let mut steps = self.sizers.iter().flat_map(|sizer| &sizer.steps);
        match steps
            .find(|step| step.method == method)
            .map(|step| step.takes)
        {
            Some(SidesTaken::Rows) => Some("sets the number of rows"),
            Some(SidesTaken::Cols) => Some("sets the number of columns"),
            Some(_) => Some("sets the board's size"),
            None => self
                .plain
                .contains(&HarnessCall::new(method, &[]))
                .then_some("makes a board"),
        }
    }
}

/// Returns the indexes of the public methods of the kind `called` that could change a board. Copy
/// constructors are left out.
fn public(harness: &HarnessClient, class: &ClassOutline, called: CallForm) -> Vec<usize> {
    let could_change = |&index: &usize| {
        let method = &class.methods[index];
        let takes_a_board = method
            .parameters
            .iter()
            .any(|one| one.takes == ParameterKind::Board);
        method.called == called
            && method.is_public
            && !method.is_const
            && slots(method) <= 4
            && !(called == CallForm::Constructor && takes_a_board)
            && harness.can_call(class, index)
    };
    (0..class.methods.len()).filter(could_change).collect()
}

/// Calls each public method of the kind `called` with the size `PROBE`, after the constructor
/// `before` if there is one. Returns each method's index with the board that it leaves.
fn probe(
    harness: &mut HarnessClient,
    class: &ClassOutline,
    called: CallForm,
    before: Option<HarnessCall>,
) -> Result<Vec<(usize, CallResult)>, SandboxError> {
    let mut indexes = public(harness, class, called);
    indexes.retain(|&index| before.is_none() || class.uses_size(&class.methods[index]));
    let scripts = indexes.iter().map(|&index| {
        before
            .into_iter()
            .chain([HarnessCall::new(index, &PROBE)])
            .collect()
    });
    let seen = harness.boards_after(&Vec::from_iter(scripts))?;
    Ok(indexes.into_iter().zip(seen).collect())
}

impl SizingStep {
    /// Works out which sides the method takes from its names and from `seen`, the result of calling
    /// it with `PROBE`. The names have priority, so that `m_rows(cols)` is reported as a bug and
    /// not read as another parameter order. A method with no numeric parameters may read the size
    /// from the keyboard. If it did not, this returns `None`.
    fn of(index: usize, method: &Method, seen: &CallResult) -> Option<Self> {
        let [first, second] = PROBE.map(i64::from);
        let size = (seen.rows, seen.cols);
        let mut taken = method.parameters.iter().filter(|one| slots_of(one) > 0);
        let order = taken.next().map(|one| PairOrder::of(one, taken.next()));
        let is_constructor = method.called == CallForm::Constructor;
        let takes = match (slots(method), order) {
            (0, _) if size != (first, second) && size != (second, first) => return None,
            (1, _) if is_constructor || size == (first, first) => SidesTaken::Both,
            (1, _) if is_about_rows(&method.name).unwrap_or(seen.rows == first) => SidesTaken::Rows,
            (1, _) => SidesTaken::Cols,
            (_, Some(PairOrder::RowFirst)) => SidesTaken::RowsThenCols,
            (_, Some(PairOrder::ColumnFirst)) => SidesTaken::ColsThenRows,
            _ if size == (second, first) => SidesTaken::ColsThenRows,
            _ => SidesTaken::RowsThenCols,
        };
        let works = match takes {
            SidesTaken::RowsThenCols => size == (first, second),
            SidesTaken::ColsThenRows => size == (second, first),
            SidesTaken::Both => size == (first, first),
            SidesTaken::Rows => seen.rows == first,
            SidesTaken::Cols => seen.cols == first,
        };
        Some(Self {
            method: index,
            takes,
            works,
        })
    }
}

impl Sizer {
    fn new(before: Option<HarnessCall>, steps: Vec<SizingStep>) -> Self {
        Self {
            before,
            works: steps.iter().all(|step| step.works),
            steps,
        }
    }

    /// Returns the calls that create a board of this size. Any parameters after the size are
    /// assumed to be the knight's starting square, and get `start`.
    pub fn calls(&self, size: Size, start: Point) -> Vec<HarnessCall> {
        let (rows, cols) = (size.rows as i32, size.cols as i32);
        let steps = self.steps.iter().map(|step| {
            let [first, second] = match step.takes {
                SidesTaken::RowsThenCols | SidesTaken::Rows | SidesTaken::Both => [rows, cols],
                SidesTaken::ColsThenRows | SidesTaken::Cols => [cols, rows],
            };
            HarnessCall::new(step.method, &[first, second, start.x, start.y])
        });
        self.before.into_iter().chain(steps).collect()
    }

    pub fn is_square(&self) -> bool {
        self.steps[0].takes == SidesTaken::Both
    }

    pub fn is_setter(&self) -> bool {
        self.before.is_some()
    }

    pub fn method(&self) -> usize {
        self.steps[0].method
    }
}
