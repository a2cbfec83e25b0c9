//! Checks how the student's class creates a board. It asks for boards of many sizes, using every
//! constructor and setter that `sizing` found. It then checks that each board has the requested
//! size, that its squares are 0, and that no side is above the limit of 15.

use tourboard::{MAX_SIDE, Point, Size};

use super::code;
use super::convention::ClassConvention;
use super::harness::{BoardElement, CallEnd, CallResult, HarnessCall, HarnessClient, UNSET_VALUE};
use super::outcome::{Outcomes, wrong};
use super::settings::ClassTopic;
use super::signature::slots;
use super::sizing::{Sizer, Sizing};
use crate::results::Finding;
use crate::sandbox::SandboxError;
use crate::source::class::ClassOutline;

const SIZES: [(usize, usize); 15] = [
    (5, 5),
    (5, 6),
    (6, 5),
    (8, 8),
    (15, 5),
    (5, 15),
    (15, 15),
    // These sizes are above the limit.
    (16, 5),
    (5, 16),
    (16, 16),
    (20, 30),
    (100, 100),
    // These sizes are small. A class may have a minimum size of its own, so rejecting one of them
    // is a reason for review and not a failure.
    (3, 4),
    (4, 3),
    (1, 1),
];

pub struct NewBoards<'a> {
    class: &'a ClassOutline,
    sizing: &'a Sizing,
    all: Vec<NewBoard<'a>>,
}

/// One request for a board, and the board that the class created.
struct NewBoard<'a> {
    /// The calls that set the size, or `None` for a constructor that takes no size.
    sizer: Option<&'a Sizer>,
    asked: Size,
    calls: Vec<HarnessCall>,
    seen: CallResult,
}

impl<'a> NewBoards<'a> {
    pub fn make(
        harness: &mut HarnessClient,
        class: &'a ClassOutline,
        sizing: &'a Sizing,
    ) -> Result<Self, SandboxError> {
        let mut all = Vec::new();
        for sizer in &sizing.sizers {
            let sizes = SIZES
                .into_iter()
                .filter(|(rows, cols)| rows == cols || !sizer.is_square());
            all.extend(sizes.map(|(rows, cols)| {
                NewBoard::new(
                    Some(sizer),
                    Size { rows, cols },
                    sizer.calls(Size { rows, cols }, Point::new(0, 0)),
                )
            }));
        }
        all.extend(
            sizing
                .plain
                .iter()
                .map(|&call| NewBoard::new(None, Size { rows: 0, cols: 0 }, vec![call])),
        );
        let trials = Vec::from_iter(all.iter().map(|made| made.calls.clone()));
        for (made, seen) in all.iter_mut().zip(harness.boards_after(&trials)?) {
            made.seen = seen;
        }
        all.retain(|made| made.seen.end != CallEnd::Untried);
        Ok(Self { class, sizing, all })
    }

    pub fn are_zeroed(&self, convention: ClassConvention) -> bool {
        let mut sized = self.all.iter().filter(|made| made.sizer.is_some());
        sized.all(|made| made.first_nonzero_square(self.class, convention).is_none())
    }

    pub fn check(&self, convention: ClassConvention, outcomes: &mut Outcomes) {
        self.check_sizes(outcomes);
        self.check_zeros(convention, outcomes);
        self.check_limit(outcomes);
    }

    /// Whether at least one request produced a board with a valid size.
    fn is_ever_sized(&self) -> bool {
        self.all.iter().any(|made| made.size().is_some())
    }

    fn check_sizes(&self, outcomes: &mut Outcomes) {
        let mut proper = self
            .all
            .iter()
            .filter(|made| made.sizer.is_some() && !made.is_too_large());
        if let Some(made) = proper.find(|made| made.size() != Some(made.asked)) {
            let complaint =
                code::ending(made.seen.end).map_or_else(|| made.size_left(), str::to_owned);
            let complaint = format!(
                "{complaint}, but it should make a board of {} rows and {} columns",
                made.asked.rows, made.asked.cols
            );
            let is_usual = (made.asked.rows.min(made.asked.cols) >= 5
                || made.seen.end == CallEnd::Faulted)
                && !made.reads_size_from_input(self.class);
            outcomes.add(
                ClassTopic::Size,
                made.finding(self.class, complaint),
                is_usual,
            );
        } else if self.sizing.sizers.iter().all(Sizer::is_square) {
            let finding = wrong(
                "no constructor or method sets a board's number of rows and its number of columns",
            );
            outcomes.add(ClassTopic::Size, finding, !self.is_ever_sized());
        } else {
            outcomes.right(
                ClassTopic::Size,
                "your class correctly gives a new board the number of rows and columns that was \
                 asked for",
            );
        }
    }

    fn check_zeros(&self, convention: ClassConvention, outcomes: &mut Outcomes) {
        let mut unzeroed = self
            .all
            .iter()
            .filter_map(|made| Some((made, made.first_nonzero_square(self.class, convention)?)));
        if let Some((made, cell)) = unzeroed.next() {
            let state = if cell.value == UNSET_VALUE {
                "uninitialised".into()
            } else {
                format!("at {}", cell.value)
            };
            let complaint = format!(
                "leaves {} {state}, but it should be 0",
                code::element(cell.place)
            );
            // The student may intend another call, such as `init()`, to come before the board is
            // used. Then a square that is not 0 is only a reason for review.
            let has_second_step = made.reads_size_from_input(self.class)
                || (made.sizer.is_none() && self.sizing.has_setter())
                || self.sizing.has_second_step();
            outcomes.add(
                ClassTopic::Zeros,
                made.finding(self.class, complaint),
                !has_second_step,
            );
        } else if self.is_ever_sized() {
            outcomes.right(
                ClassTopic::Zeros,
                "your class correctly sets every square of a new board to 0",
            );
        } else {
            outcomes.wrong(
                ClassTopic::Zeros,
                wrong("your class never gives a board a size, so there are no squares to check"),
            );
        }
    }

    fn check_limit(&self, outcomes: &mut Outcomes) {
        let too_large = self.all.iter().filter(|made| made.is_too_large());
        if too_large.clone().next().is_none() || !self.is_ever_sized() {
            let finding = wrong(
                "no constructor or method sets a board's size, so the limit on the size could not \
                 be tested",
            );
            outcomes.add(ClassTopic::Limit, finding, !self.is_ever_sized());
        } else if let Some(made) = too_large.clone().find(|made| made.breaks_the_limit()) {
            let ending = code::ending(made.seen.end).filter(|_| !made.seen.end.is_refusal());
            let complaint = ending.map_or_else(|| made.size_left(), str::to_owned);
            let complaint =
                format!("{complaint}, but it should reject that size or reduce it to {MAX_SIDE}");
            outcomes.wrong(ClassTopic::Limit, made.finding(self.class, complaint));
        } else if let Some(made) = too_large.clone().find(|made| made.is_left_half_made()) {
            outcomes.unsure(
                ClassTopic::Limit,
                made.finding(self.class, made.size_left()).message,
            );
        } else {
            outcomes.right(
                ClassTopic::Limit,
                "your class correctly rejects or reduces a size above the limit",
            );
        }
    }
}

impl<'a> NewBoard<'a> {
    fn new(sizer: Option<&'a Sizer>, asked: Size, calls: Vec<HarnessCall>) -> Self {
        Self {
            sizer,
            asked,
            calls,
            seen: CallResult::default(),
        }
    }

    fn finding(&self, class: &ClassOutline, complaint: String) -> Finding {
        let mut finding = code::with_calls(class, &self.calls, wrong(complaint));
        if let Some(method) = self.calls.last().and_then(|call| call.method()) {
            finding.add_detail(&code::place_of(&class.methods[method]));
        }
        finding
    }

    fn is_too_large(&self) -> bool {
        self.asked.rows.max(self.asked.cols) > MAX_SIDE
    }

    /// Whether the sizing method takes no numbers, and so reads the size from the input. Such a
    /// method may also read a saved board, so a wrong result from it is not certain.
    fn reads_size_from_input(&self, class: &ClassOutline) -> bool {
        self.sizer
            .is_some_and(|sizer| slots(&class.methods[sizer.method()]) == 0)
    }

    /// Returns the size of the new board, or `None` if a call did not return or a side is not from
    /// 1 to 15.
    fn size(&self) -> Option<Size> {
        let side = |count: i64| {
            usize::try_from(count)
                .ok()
                .filter(|count| (1..=MAX_SIDE).contains(count))
        };
        let size = Size {
            rows: side(self.seen.rows)?,
            cols: side(self.seen.cols)?,
        };
        (self.seen.end == CallEnd::Returned).then_some(size)
    }

    fn size_left(&self) -> String {
        let [rows, cols] = [self.seen.rows, self.seen.cols].map(|count| {
            if is_unset(count) {
                "uninitialised".into()
            } else {
                format!("at {count}")
            }
        });
        format!("leaves m_rows {rows} and m_cols {cols}")
    }

    fn breaks_the_limit(&self) -> bool {
        let is_over = [self.seen.rows, self.seen.cols]
            .into_iter()
            .any(|count| count > MAX_SIDE as i64 && !is_unset(count));
        is_over || !(self.seen.end == CallEnd::Returned || self.seen.end.is_refusal())
    }

    /// Whether a constructor left `m_rows` or `m_cols` uninitialised. A setter may reject a size by
    /// changing nothing, but a constructor that does so leaves a broken object.
    fn is_left_half_made(&self) -> bool {
        !self.sizer.is_some_and(Sizer::is_setter)
            && (is_unset(self.seen.rows) || is_unset(self.seen.cols))
    }

    /// Returns the first square of the new board that is not 0, or `None` if all are 0 or the board
    /// has no valid size. A square with 1 is allowed if the constructor takes the knight's starting
    /// square.
    fn first_nonzero_square(
        &self,
        class: &ClassOutline,
        convention: ClassConvention,
    ) -> Option<BoardElement> {
        let size = self
            .size()
            .filter(|_| !(self.is_too_large() && self.sizer.is_some_and(Sizer::is_setter)))?;
        let takes_start = self
            .sizer
            .is_some_and(|sizer| slots(&class.methods[sizer.method()]) > 2);
        let mut cells = self
            .seen
            .cells
            .iter()
            .filter(|cell| convention.is_on_board(cell.place, size));
        cells
            .find(|cell| !(takes_start && cell.value == 1))
            .copied()
    }
}

/// Whether a member still has the value that the harness put in uninitialised memory. A 64-bit
/// member has that value in both halves, so only the low 32 bits are compared.
fn is_unset(count: i64) -> bool {
    count as i32 == UNSET_VALUE as i32
}
