//! How to walk a knight over a class's board, by its own methods.

use tourboard::Point;

use super::harness::{Call, HarnessClient, MethodCall, Seen};
use super::role::Role;
use super::signature::{ArgumentForm, Signature};
use crate::sandbox::SandboxError;
use crate::source::class::{ClassOutline, Method};
use crate::transcript::is_knights_move;

const TEST_WALK: [Point; 4] = [
    Point::new(0, 0),
    Point::new(2, 1),
    Point::new(4, 2),
    Point::new(3, 4),
];
/// Every pair of them is tried.
const MOST_CANDIDATES: usize = 16;

#[derive(Clone, Copy)]
pub struct Walker {
    /// None if the constructor puts the knight down.
    start: Option<Stepper>,
    step: Stepper,
    /// Whether its trail was numbered as it should be.
    pub is_right: bool,
}

/// A method, and how it may be told where to go.
#[derive(Clone, Copy, PartialEq)]
struct Stepper {
    method: usize,
    signature: Signature,
    form: ArgumentForm,
}

impl Stepper {
    fn call(self, from: Point, to: Point, number: usize, table: &[Point]) -> Call {
        let index = table
            .iter()
            .position(|&step| step == to - from)
            .unwrap_or(0);
        let (pairs, number) = match self.form {
            ArgumentForm::Offset | ArgumentForm::FromOffset => ([from, to - from], number),
            ArgumentForm::Index | ArgumentForm::FromIndex => ([from, from], index),
            _ => ([from, to], number),
        };
        Call::new(self.method, &self.signature.arguments(pairs, number as i32))
    }
}

impl Walker {
    /// The best of the ways that leave some trail. `blank` makes an empty board of 5 by 5.
    pub fn find(
        harness: &mut HarnessClient,
        class: &ClassOutline,
        methods: &[(usize, Signature)],
        blank: &[Call],
        table: &[Point],
    ) -> Result<Option<Self>, SandboxError> {
        let walkers = candidates(class, methods);
        let trials = walkers
            .iter()
            .map(|walker| MethodCall::look([blank, &walker.calls(&TEST_WALK, 0, table)].concat()));
        let seen = harness.try_all(&Vec::from_iter(trials))?;
        let trails = walkers
            .into_iter()
            .zip(&seen)
            .filter_map(|(walker, seen)| Some((walker, trail(seen)?)));
        let best = trails
            .rev()
            .max_by_key(|(walker, trail)| (*trail, walker.rank(class, *trail == Trail::Right)));
        Ok(best.map(|(walker, trail)| Self {
            is_right: trail == Trail::Right,
            ..walker
        }))
    }

    /// The calls for a walk, of which the first `done` squares are marked already.
    pub fn calls(&self, walk: &[Point], done: usize, table: &[Point]) -> Vec<Call> {
        let calls = (done..walk.len()).filter_map(|at| match at {
            0 => Some(self.start?.call(walk[0], walk[0], 1, table)),
            _ => Some(self.step.call(walk[at - 1], walk[at], at + 1, table)),
        });
        calls.collect()
    }

    pub fn stepper(&self) -> usize {
        self.step.method
    }

    pub fn form(&self) -> ArgumentForm {
        self.step.form
    }

    pub fn starter(&self) -> Option<usize> {
        self.start.map(|start| start.method)
    }

    /// Where a class has `setSquare` beneath `makeMove`, only the second keeps its count and its
    /// position. Where none is right, the plainest is the likeliest.
    fn rank(&self, class: &ClassOutline, is_right: bool) -> [usize; 4] {
        let (step, start) = (
            &class.methods[self.step.method],
            self.start.map(|start| &class.methods[start.method]),
        );
        let is_alone = self.start == Some(self.step);
        if !is_right {
            let may_start = start.is_some_and(|start| {
                [Role::Start, Role::Mark]
                    .iter()
                    .any(|role| role.is_named_by(start))
            });
            return [is_alone.into(), may_start.into(), 0, 0];
        }
        [
            (self.step.form != ArgumentForm::Square).into(),
            self.step.signature.number_at.is_none().into(),
            step.calls.len(),
            start.map_or(0, |start| {
                100 * usize::from(Role::Start.is_named_by(start))
                    + 50 * usize::from(is_alone)
                    + start.calls.len()
            }),
        ]
    }
}

fn candidates(class: &ClassOutline, methods: &[(usize, Signature)]) -> Vec<Walker> {
    let may_mark = |method: &Method| !method.is_const;
    let methods = methods.iter().filter(|(index, signature)| {
        may_mark(&class.methods[*index]) && signature.forms() != [ArgumentForm::Nothing]
    });
    let steppers = methods
        .take(MOST_CANDIDATES)
        .flat_map(|&(method, signature)| {
            let forms = signature.forms().into_iter().filter(|form| {
                !matches!(
                    form,
                    ArgumentForm::Nothing | ArgumentForm::Number | ArgumentForm::Next
                )
            });
            forms.map(move |form| Stepper {
                method,
                signature,
                form,
            })
        });
    let steppers: Vec<Stepper> = steppers.collect();
    let starts = steppers
        .iter()
        .filter(|start| start.form == ArgumentForm::Square)
        .map(|&start| Some(start))
        .chain([None]);
    let steps = steppers
        .iter()
        .filter(|step| !Role::Start.is_named_by(&class.methods[step.method]));
    starts
        .flat_map(|start| {
            steps.clone().map(move |&step| Walker {
                start,
                step,
                is_right: false,
            })
        })
        .collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trail {
    /// This many squares were marked, but not as they should be.
    Partial(usize),
    Right,
}

/// However the board is stored, a trail's squares are knight's moves apart.
fn trail(seen: &Seen) -> Option<Trail> {
    let mut cells = Vec::from_iter(seen.cells.iter().filter(|cell| cell.value > 0));
    cells.sort_by_key(|cell| cell.value);
    let squares = Vec::from_iter(
        cells
            .iter()
            .map(|cell| Point::new(cell.place[0], cell.place[1])),
    );
    let is_path = squares
        .windows(2)
        .all(|two| is_knights_move(two[0], two[1]));
    if is_path
        && cells
            .iter()
            .map(|cell| cell.value)
            .eq(1..=TEST_WALK.len() as i64)
    {
        return Some(Trail::Right);
    }
    (is_path && (3..=TEST_WALK.len()).contains(&squares.len()))
        .then_some(Trail::Partial(squares.len()))
}
