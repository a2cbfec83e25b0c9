//! Every method, tried in every state.

use std::collections::BTreeMap;

use tourboard::Point;

use super::harness::{Call, End, HarnessClient, MethodCall, Seen};
use super::members::Shape;
use super::signature::Signature;
use super::sizing::{SMALL, Sizing};
use super::states::{SetupPlan, State, plans, small_tour};
use super::walk::Walker;
use crate::sandbox::SandboxError;
use crate::source::class::ClassOutline;

pub struct Survey<'a> {
    pub class: &'a ClassOutline,
    pub sizing: &'a Sizing,
    pub shape: Shape,
    /// The class's own moves, in its own order.
    pub table: Vec<Point>,
    /// Without one that is right, squares are also numbered directly.
    pub walker: Option<Walker>,
    pub states: Vec<State>,
    /// For each method that can be called, apart from those that size a board.
    pub tried: BTreeMap<usize, Tried>,
}

pub struct Tried {
    pub signature: Signature,
    pub observations: Vec<Observation>,
    /// Whether some calls were given up. The rest may then fit a role by chance.
    pub is_cut_short: bool,
}

pub struct Observation {
    pub state: usize,
    pub call: Call,
    pub seen: Seen,
}

impl<'a> Survey<'a> {
    pub fn make(
        harness: &mut HarnessClient,
        class: &'a ClassOutline,
        sizing: &'a Sizing,
        shape: Shape,
        table: Vec<Point>,
    ) -> Result<Self, SandboxError> {
        let others = (0..class.methods.len())
            .filter(|&index| harness.can_call(index) && sizing.role_of(index).is_none());
        let methods = Vec::from_iter(
            others.filter_map(|index| Some((index, Signature::of(&class.methods[index])?))),
        );
        let tried = methods.iter().map(|&(index, signature)| {
            (
                index,
                Tried {
                    signature,
                    observations: Vec::new(),
                    is_cut_short: false,
                },
            )
        });
        let mut survey = Self {
            class,
            sizing,
            shape,
            table,
            walker: None,
            states: Vec::new(),
            tried: tried.collect(),
        };
        let blank = survey
            .state(
                &SetupPlan {
                    size: SMALL,
                    walk: Vec::new(),
                },
                None,
            )
            .base;
        survey.walker = Walker::find(harness, class, &methods, &blank, &survey.table)?;
        let mut plans = plans();
        // An array that is too small has been marked down already.
        plans.retain(|plan| {
            !shape.is_fixed
                || shape.sides[1] == 1
                || shape
                    .sides
                    .iter()
                    .all(|&side| side >= plan.size.rows as i64)
        });
        let walked = survey
            .walker
            .iter()
            .flat_map(|walker| plans.iter().map(|plan| survey.state(plan, Some(walker))));
        let is_stuck = survey.walker.is_none_or(|walker| !walker.is_right);
        let forced = plans
            .iter()
            .filter(|_| is_stuck)
            .map(|plan| survey.state(plan, None));
        let states = walked.chain(forced).collect();
        survey.add(harness, states)?;
        Ok(survey)
    }

    /// A board that is not zeroed has been marked down already, so that is done for it.
    fn state(&self, plan: &SetupPlan, walker: Option<&Walker>) -> State {
        let start = plan.walk.first().copied().unwrap_or(Point::new(0, 0));
        let mut calls = self.sizing.calls(plan.size, start).unwrap_or_default();
        calls.push(Call::WIPE);
        match walker {
            Some(walker) => calls.extend(walker.calls(&plan.walk, 0, &self.table)),
            None => calls.extend(
                plan.walk
                    .iter()
                    .zip(1..)
                    .map(|(pair, number)| Call::set_square(pair.x, pair.y, number)),
            ),
        }
        State {
            plan: plan.clone(),
            base: calls.into(),
            seen: Seen::default(),
            is_forced: walker.is_none(),
        }
    }

    /// The states after a call that leaves `left` squares of the small tour marked: at once, and
    /// when the tour has been taken up again to its end.
    pub fn after(&self, observation: &Observation, left: usize) -> Vec<State> {
        let Some(walker) = &self.walker else {
            return Vec::new();
        };
        let (earlier, tour) = (&self.states[observation.state].base, small_tour());
        let states = [left, tour.len() - 1, tour.len()].map(|length| State {
            plan: SetupPlan {
                size: SMALL,
                walk: tour[..length].to_vec(),
            },
            base: [
                &earlier[..],
                &[observation.call],
                &walker.calls(&tour[..length], left, &self.table),
            ]
            .concat()
            .into(),
            seen: Seen::default(),
            is_forced: false,
        });
        states.into()
    }

    /// Looks at each state, and tries every method on it.
    pub fn add(
        &mut self,
        harness: &mut HarnessClient,
        states: Vec<State>,
    ) -> Result<(), SandboxError> {
        let (first, mut trials, mut places) = (self.states.len(), Vec::new(), Vec::new());
        for (place, state) in (first..).zip(&states) {
            let calls = self
                .tried
                .iter()
                .flat_map(|(&method, tried)| state.plan.calls(method, tried.signature));
            trials.extend(
                [Call::LOOK]
                    .into_iter()
                    .chain(calls)
                    .map(|call| MethodCall {
                        base: state.base.clone(),
                        call,
                    }),
            );
            places.resize(trials.len(), place);
        }
        self.states.extend(states);
        for ((trial, state), seen) in trials.iter().zip(places).zip(harness.try_all(&trials)?) {
            match trial
                .call
                .method()
                .and_then(|method| self.tried.get_mut(&method))
            {
                Some(_) if seen.end == End::Untried => {}
                Some(tried) => tried.observations.push(Observation {
                    state,
                    call: trial.call,
                    seen,
                }),
                None => self.states[state].seen = seen,
            }
        }
        for (&method, tried) in &mut self.tried {
            tried.is_cut_short = harness.has_given_up_on(method);
        }
        Ok(())
    }

    /// All the calls that led to an observation.
    pub fn calls(&self, observation: &Observation) -> Vec<Call> {
        [
            &self.states[observation.state].base[..],
            &[observation.call],
        ]
        .concat()
    }

    /// Whether the method was seen to take part in a walk.
    pub fn walks_by(&self, method: usize) -> bool {
        self.walker
            .is_some_and(|walker| walker.stepper() == method || walker.starter() == Some(method))
    }
}
