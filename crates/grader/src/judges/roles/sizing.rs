//! The ways in which a class lets a board be given its size.

use tourboard::{Point, Size};

use super::harness::{Call, End, HarnessClient, MethodCall, Seen};
use super::signature::{Order, is_about_rows, slots, slots_of};
use crate::results::MethodRole;
use crate::sandbox::SandboxError;
use crate::source::class::{Called, ClassOutline, Method, Takes};

pub const SMALL: Size = Size { rows: 5, cols: 5 };
/// What each method is given, to see whether the size then changes.
const PROBE: [i32; 2] = [6, 7];

#[derive(Default)]
pub struct Sizing {
    /// The best first.
    pub sizers: Vec<Sizer>,
    /// The constructors that take no size.
    pub plain: Vec<Call>,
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
        Ok(sizing)
    }

    fn add_setters(
        &mut self,
        harness: &mut HarnessClient,
        class: &ClassOutline,
        before: Call,
    ) -> Result<(), SandboxError> {
        let old = harness
            .try_all(&[MethodCall::look(vec![before])])?
            .remove(0);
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

    /// The calls that make a board of this size, by force if the class cannot.
    pub fn calls(&self, size: Size, start: Point) -> Option<Vec<Call>> {
        let best = self.sizers.first();
        let mut calls = best
            .map(|sizer| sizer.calls(size, start))
            .or(self.plain.first().map(|&call| vec![call]))?;
        if !best.is_some_and(|sizer| sizer.works && !sizer.is_square()) {
            calls.push(Call::set_size(size.rows as i32, size.cols as i32));
        }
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

    pub fn roles(&self, class: &ClassOutline) -> impl Iterator<Item = MethodRole> {
        let methods = class.methods.iter().enumerate();
        methods.filter_map(|(index, method)| Some(method.with_role(Some(self.role_of(index)?))))
    }
}

/// A copy constructor is left for later, when there is a board to copy.
fn probe(
    harness: &mut HarnessClient,
    class: &ClassOutline,
    called: Called,
    before: Option<Call>,
) -> Result<Vec<(usize, Seen)>, SandboxError> {
    let indexes = (0..class.methods.len()).filter(|&index| {
        let method = &class.methods[index];
        let copies = called == Called::Constructor
            && method
                .parameters
                .iter()
                .any(|one| one.takes == Takes::Board);
        method.called == called
            && harness.can_call(index)
            && slots(method) <= 4
            && !copies
            && !method.is_const
    });
    let indexes: Vec<usize> = indexes.collect();
    let trials = indexes.iter().map(|&index| {
        MethodCall::look(
            before
                .into_iter()
                .chain([Call::new(index, &PROBE)])
                .collect(),
        )
    });
    let seen = harness.try_all(&Vec::from_iter(trials))?;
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
