//! Cases, and drawing them from a seed.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{Assignment, Group, calls, game, text, tour};
use crate::results::{CaseResult, Examination, Finding};

/// One thing to try on a submission.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Case {
    pub group: String,
    pub name: String,
    pub hidden: bool,
    pub task: Task,
}

impl Case {
    /// A scored result, which passes if the answer was right.
    pub fn result(&self, finding: Finding) -> CaseResult {
        CaseResult {
            group: self.group.clone(),
            name: self.name.clone(),
            label: None,
            passed: finding.verdict.is_right(),
            scored: true,
            hidden: self.hidden,
            finding,
            exchange: None,
        }
    }

    pub fn gave(&self, result: &CaseResult) -> bool {
        self.group == result.group && self.name == result.name
    }
}

/// The same finding for every case, as when nothing could be run.
pub fn with_every_case(cases: &[Case], finding: &Finding) -> Examination {
    Examination {
        cases: cases
            .iter()
            .map(|case| case.result(finding.clone()))
            .collect(),
        ..Examination::default()
    }
}

/// What a case asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Task {
    Tour(tour::Task),
    Game(game::Task),
    Calls(calls::Task),
    Text(text::Task),
    /// Only that the submission builds.
    Build,
}

/// Named tasks, of which `grade` runs some and `check` runs all.
#[derive(Clone, Debug)]
pub struct Pool {
    pub tasks: Vec<(String, Task)>,
    /// How many `grade` draws, or `None` for all.
    pub draw: Option<usize>,
}

impl Assignment {
    /// Every case that any seed can draw.
    pub fn all_cases(&self) -> Vec<Case> {
        self.cases_chosen_by(|_, pool| pool.tasks.clone())
    }

    /// The cases for a class. Editing one group or board leaves the draw for the others as it was.
    pub fn drawn_cases(&self, seed: u64) -> Vec<Case> {
        self.cases_chosen_by(|group, pool| {
            let first = pool.tasks.first().map_or("", |(name, _)| name);
            let mut order: Vec<usize> = (0..pool.tasks.len()).collect();
            Dice::new(&format!("{seed} {} {first}", group.name)).shuffle(&mut order);
            order.truncate(pool.draw.unwrap_or(usize::MAX));
            order.sort_unstable();
            order
                .into_iter()
                .map(|index| pool.tasks[index].clone())
                .collect()
        })
    }

    fn cases_chosen_by(&self, choose: impl Fn(&Group, &Pool) -> Vec<(String, Task)>) -> Vec<Case> {
        let mut cases = Vec::new();
        for group in &self.groups {
            let chosen = group.pools.iter().flat_map(|pool| choose(group, pool));
            cases.extend(chosen.map(|(name, task)| Case {
                group: group.name.clone(),
                name,
                hidden: group.hidden,
                task,
            }));
        }
        cases
    }
}

/// Random choices that are the same in every release and on every machine. `rand` makes no such
/// promise for its ranges and shuffles, so only ChaCha's raw numbers are used.
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The same text always gives the same choices.
    pub fn new(seed: &str) -> Self {
        Self(ChaCha8Rng::from_seed(Sha256::digest(seed).into()))
    }

    /// A number from 0 up to, but not including, `bound`, which must not be 0.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
