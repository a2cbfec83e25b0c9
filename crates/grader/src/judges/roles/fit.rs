//! How well what a method did fits a role.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tourboard::Point;

use super::convention::Convention;
use super::demand::{Bad, CallArguments, Demand, Square, Want, demand};
use super::harness::{Cell, End, Seen};
use super::role::Role;
use super::settings::{RolesJudge, Topic};
use super::signature::{ArgumentForm, Order, Signature};
use super::states::ExpectedBoard;
use super::survey::{Observation, Survey};
use crate::judges::picture;
use crate::source::class::{Called, Method, Takes};
use std::ops::Range;

/// The survey, read under one convention.
pub struct Reading<'a> {
    pub survey: &'a Survey<'a>,
    pub judge: &'a RolesJudge,
    pub convention: Convention,
    pub scenes: Vec<Option<ExpectedBoard>>,
}

/// A method, taken to have a role and to be told things in one form.
#[derive(Clone, Copy, PartialEq)]
pub struct Guess {
    pub method: usize,
    pub role: Role,
    pub form: ArgumentForm,
}

/// One call, and what the guess demands of it.
pub struct Test<'a> {
    pub observation: &'a Observation,
    pub expected_board: &'a ExpectedBoard,
    pub call_arguments: CallArguments,
    pub want: Want,
    /// What is wrong with the call, if the method need not check.
    pub bad: Option<Bad>,
}

/// A guess, held against the calls.
pub struct Fit<'a> {
    pub reading: &'a Reading<'a>,
    pub guess: Guess,
    pub method: &'a Method,
    signature: Signature,
    /// The number that the method gave first for each kind of square.
    kinds: RefCell<BTreeMap<Square, i64>>,
}

impl<'a> Reading<'a> {
    pub fn new(survey: &'a Survey, judge: &'a RolesJudge, convention: Convention) -> Self {
        let scenes = survey
            .states
            .iter()
            .map(|state| state.expected_board(convention))
            .collect();
        Self {
            survey,
            judge,
            convention,
            scenes,
        }
    }

    /// With only the plain walks, which are the first `plain` states, and these.
    pub fn narrowed(mut self, plain: usize, kept: &Range<usize>) -> Self {
        for place in (plain..self.scenes.len()).filter(|place| !kept.contains(place)) {
            self.scenes[place] = None;
        }
        self
    }

    pub fn fit(&'a self, guess: Guess) -> Fit<'a> {
        let (method, signature) = (
            &self.survey.class.methods[guess.method],
            self.survey.tried[&guess.method].signature,
        );
        Fit {
            reading: self,
            guess,
            method,
            signature,
            kinds: RefCell::default(),
        }
    }

    /// Each guess that makes sense for a method's declaration, and that some call puts to the test.
    pub fn fits(&'a self, method: usize) -> impl Iterator<Item = Fit<'a>> {
        let forms = self.survey.tried[&method].signature.forms();
        let guesses = Role::all().flat_map(move |role| {
            forms
                .clone()
                .into_iter()
                .map(move |form| Guess { method, role, form })
        });
        guesses
            .map(|guess| self.fit(guess))
            .filter(Fit::makes_sense)
    }
}

impl<'a> Fit<'a> {
    fn makes_sense(&self) -> bool {
        let Guess { method, role, .. } = self.guess;
        let takes_a_board = self.method.called != Called::Free
            && self
                .method
                .parameters
                .iter()
                .any(|one| one.takes == Takes::Board);
        let is_stepper = self
            .reading
            .survey
            .walker
            .is_some_and(|walker| walker.stepper() == method);
        let may_have_role = match role {
            _ if is_stepper => role == Role::Mark,
            _ if self.reading.survey.walks_by(method) => role.topic() == Topic::Marking,
            _ if self.method.called == Called::Destructor => role == Role::Destroy,
            Role::Copy => takes_a_board && !self.method.returns_truth,
            Role::Destroy => false,
            // Always true is what a stub says too.
            Role::IsUsable => role.is_named_by(self.method) && !self.method.is_stub,
            Role::Get | Role::Status => !self.method.returns_truth,
            _ => !takes_a_board,
        };
        // On an empty board, too many roles give the same answers.
        let needs_a_knight = !matches!(role.topic(), Topic::Marking | Topic::Getters);
        may_have_role
            && self.tests().any(|test| {
                let has_died = matches!(test.observation.seen.end, End::Faulted | End::Endless);
                test.bad.is_none()
                    && (has_died || !needs_a_knight || !test.expected_board.path.is_empty())
            })
    }

    pub fn tests(&self) -> impl Iterator<Item = Test<'a>> {
        let observations = self.reading.survey.tried[&self.guess.method]
            .observations
            .iter();
        let survey = self.reading.survey;
        let takes_forced = self.needs_only_squares() || survey.walker.is_none();
        let observations =
            observations.filter(move |one| takes_forced || !survey.states[one.state].is_forced);
        observations.filter_map(|observation| {
            let expected_board = self.reading.scenes[observation.state].as_ref()?;
            let call_arguments = self.call_arguments(observation, expected_board)?;
            let (want, bad) = match demand(self.guess.role, expected_board, &call_arguments)? {
                Demand::Must(want) => (want, None),
                Demand::IfChecked(bad, want) => (want, Some(bad)),
            };
            Some(Test {
                observation,
                expected_board,
                call_arguments,
                want,
                bad,
            })
        })
    }

    fn call_arguments(
        &self,
        observation: &Observation,
        expected_board: &ExpectedBoard,
    ) -> Option<CallArguments> {
        let (form, arguments, convention) = (
            self.guess.form,
            &observation.call.arguments,
            self.reading.convention,
        );
        let [first, second] = [0, 1].map(|place| {
            convention.point(self.signature.pair(arguments, place), self.signature.order)
        });
        let number = self.signature.number_at.map(|place| arguments[place]);
        let listed =
            number.and_then(|index| self.reading.survey.table.get(usize::try_from(index).ok()?));
        let listed = listed.map(|&pair| convention.point(pair, Order::XY));
        let knight = expected_board.board.position();
        let (from, to, number) = match form {
            ArgumentForm::Nothing => (None, None, None),
            ArgumentForm::Number => (None, None, number),
            ArgumentForm::Square => (None, Some(first), number),
            ArgumentForm::Next => (knight, Some(first), number),
            ArgumentForm::Offset => (knight, Some(knight? + first), number),
            ArgumentForm::Index => (knight, Some(knight? + listed?), None),
            ArgumentForm::FromTo => (Some(first), Some(second), number),
            ArgumentForm::FromOffset => (Some(first), Some(first + second), number),
            ArgumentForm::FromIndex => (Some(first), Some(first + listed?), None),
        };
        let is_from_the_board = from.is_none_or(|from| expected_board.kind(from) != Square::Off);
        is_from_the_board.then_some(CallArguments {
            form,
            from,
            to,
            number,
            listed,
        })
    }

    /// The calls that went wrong: first the proper ones, then bad ones of a kind that it checks
    /// for.
    pub fn failures(&self) -> impl Iterator<Item = Test<'a>> {
        let proper = self
            .tests()
            .filter(|test| test.bad.is_none() && !self.does_as_wanted(test));
        let bad = std::iter::once_with(move || self.refusals()).flat_map(move |refusals| {
            self.tests().filter(move |test| {
                let first = test.bad.and_then(|bad| refusals.get(&bad));
                first.is_some_and(|first| self.can_tell(test) && !self.refuses_like(test, first))
            })
        });
        proper.chain(bad)
    }

    pub fn is_perfect(&self) -> bool {
        !self.reading.survey.tried[&self.guess.method].is_cut_short
            && self.failures().next().is_none()
    }

    pub fn is_tested_and_perfect(&self) -> bool {
        self.makes_sense() && self.is_perfect()
    }

    /// Whether the answer can depend on no count and no position that the class keeps.
    pub fn needs_only_squares(&self) -> bool {
        matches!(self.guess.role.topic(), Topic::Squares | Topic::Printing)
            && matches!(
                self.guess.form,
                ArgumentForm::Square | ArgumentForm::Nothing
            )
    }

    /// The first call that it plainly refused, of each kind.
    pub fn refusals(&self) -> BTreeMap<Bad, &'a Observation> {
        let mut refusals = BTreeMap::new();
        for test in self.tests() {
            let seen = &test.observation.seen;
            // Outside the array, a method that does not check is stopped.
            let is_plain = self.is_outside_array(&test) || !self.does_as_wanted(&test);
            if let Some(bad) = test
                .bad
                .filter(|_| is_plain && self.can_tell(&test) && is_harmless(seen))
            {
                refusals.entry(bad).or_insert(test.observation);
            }
        }
        refusals
    }

    fn is_outside_array(&self, test: &Test) -> bool {
        let place = test.call_arguments.to.map(|to| {
            self.reading
                .convention
                .place(to, test.expected_board.board.size())
        });
        let sides = self.reading.survey.shape.sides;
        place
            .is_some_and(|place| (0..2).any(|axis| !(0..sides[axis]).contains(&place[axis].into())))
    }

    /// Where no checker watches an index, what is read outside the array could be anything.
    fn can_tell(&self, test: &Test) -> bool {
        let shape = self.reading.survey.shape;
        test.bad != Some(Bad::Off)
            || shape.is_checked
            || (shape.is_fixed && !self.is_outside_array(test))
    }

    fn refuses_like(&self, test: &Test, first: &Observation) -> bool {
        let seen = &test.observation.seen;
        let is_a_change = matches!(test.want, Want::Sets(_));
        let says_so = match (is_a_change, seen.end) {
            (true, End::Returned) => !self.method.returns_truth || seen.numbers.first() == Some(&0),
            (true, _) => true,
            (false, _) => {
                seen.end == first.seen.end && seen.numbers.first() == first.seen.numbers.first()
            }
        };
        is_harmless(seen) && says_so
    }

    pub fn does_as_wanted(&self, test: &Test) -> bool {
        let (seen, size) = (&test.observation.seen, test.expected_board.board.size());
        let keeps_size = [seen.rows, seen.cols] == [size.rows as i64, size.cols as i64];
        match &test.want {
            _ if self.guess.role == Role::Destroy => seen.end == End::Returned,
            Want::Sets(squares) if squares.is_empty() && self.guess.role == Role::Mark => {
                self.refuses_like(test, test.observation)
            }
            _ if seen.end != End::Returned || !keeps_size => false,
            Want::Sets(squares) => {
                let says_so = !self.method.returns_truth || seen.numbers.first() == Some(&1);
                says_so && seen.cells == self.cells(squares, test.expected_board)
            }
            _ if !seen.cells.is_empty() => false,
            want => self.answers(want, seen, test.expected_board),
        }
    }

    fn answers(&self, want: &Want, seen: &Seen, expected_board: &ExpectedBoard) -> bool {
        let first = seen.numbers.first().copied();
        match want {
            Want::Truth(truth) => first == Some(i64::from(*truth)),
            Want::Number(number) => first == Some(*number) && !self.method.returns_truth,
            Want::Numbers([a, b]) => seen.numbers == [*a, *b] || seen.numbers == [*b, *a],
            Want::Points(points) => {
                let mut points = points.clone();
                points.sort();
                self.points(seen) == points
            }
            Want::Kind(kind) => first.is_some_and(|number| {
                let mut kinds = self.kinds.borrow_mut();
                kinds.entry(*kind).or_insert(number);
                kinds
                    .iter()
                    .all(|(other, known)| (other == kind) == (*known == number))
            }),
            Want::Picture => {
                seen.printed.len() > 1
                    && picture::difference(
                        &seen.printed,
                        &expected_board.board,
                        self.reading.judge.either_way_up,
                    )
                    .is_none()
            }
            Want::Sets(_) => false,
        }
    }

    /// Sorted. A count that comes before them is left out.
    pub fn points(&self, seen: &Seen) -> Vec<Point> {
        let order = if self.guess.form == ArgumentForm::Nothing {
            self.signature.order
        } else {
            Order::XY
        };
        let pairs = seen
            .numbers
            .rchunks_exact(2)
            .map(|pair| Point::new(pair[0] as i32, pair[1] as i32));
        let mut points =
            Vec::from_iter(pairs.map(|pair| self.reading.convention.point(pair, order)));
        points.sort();
        points
    }

    pub fn cells(&self, squares: &[(Point, i64)], expected_board: &ExpectedBoard) -> Vec<Cell> {
        let cells = squares.iter().map(|&(square, value)| Cell {
            place: self
                .reading
                .convention
                .place(square, expected_board.board.size()),
            value,
        });
        let mut cells: Vec<Cell> = cells.collect();
        cells.sort();
        cells
    }

    /// The share of the proper calls that went right. Each kind of answer weighs the same, so that
    /// always saying no comes to a half.
    pub fn closeness(&self) -> f64 {
        let mut tallies = [[0.0; 2]; 2];
        for test in self.tests().filter(|test| test.bad.is_none()) {
            let is_nothing =
                [Want::Truth(false), Want::Number(0), Want::Sets(Vec::new())].contains(&test.want);
            tallies[usize::from(is_nothing)][usize::from(self.does_as_wanted(&test))] += 1.0;
        }
        let shares = Vec::from_iter(
            tallies
                .iter()
                .filter(|[wrong, right]| wrong + right > 0.0)
                .map(|[wrong, right]| right / (wrong + right)),
        );
        shares.iter().sum::<f64>() / shares.len() as f64
    }
}

fn is_harmless(seen: &Seen) -> bool {
    (seen.end == End::Returned || seen.end.is_refusal()) && seen.cells.is_empty()
}
