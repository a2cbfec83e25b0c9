//! Chooses which of an assignment's test cases are run. Each test group has *pools* of test cases,
//! and a pool may say how many to *draw* (pick at random). `grader grade` draws with one seed for
//! the whole class, so every student gets the same test cases. `grader check` runs them all, or the
//! one that `--case` names.

use std::hash::{BuildHasher, RandomState};

use super::definition::Assignment;
use crate::judges::{Case, Pool, SeededRandom};
use crate::text::closest;

impl Assignment {
    /// Returns every test case in every pool, whichever seed is used.
    pub fn all_cases(&self) -> Vec<Case> {
        self.pools().flat_map(|pool| pool.cases.clone()).collect()
    }

    /// Returns the test cases that `seed` picks. Each pool is drawn independently, so editing one
    /// group or board does not change the test cases picked for the others.
    pub fn drawn_cases(&self, seed: u64) -> Vec<Case> {
        self.pools().flat_map(|pool| draw(pool, seed)).collect()
    }

    /// Returns the public test case that a student named with `--case`, or an error message for the
    /// student. If two groups have a test case of the same name, `GROUP/NAME` selects one. The
    /// judge may also create a test case that is not listed, such as `5x6@0,0`.
    pub fn case_named(&self, name: &str) -> Result<Case, String> {
        let mut public = self.all_cases();
        public.retain(|case| !case.hidden);
        let listed = public
            .iter()
            .find(|case| {
                [
                    normalised(&case.name),
                    normalised(&format!("{}/{}", case.group, case.name)),
                ]
                .contains(&normalised(name))
            })
            .cloned();
        if let Some(case) = listed.or_else(|| self.judge.case_like(name, &public)) {
            return Ok(case);
        }
        if let Some(reason) = self.judge.why_no_case(name) {
            return Err(format!("that test case is not possible: {reason}"));
        }
        let mut names = public.iter().map(|case| case.name.as_str());
        Err(match closest(name, names.clone()).or(names.next()) {
            Some(other) => {
                format!(
                    "this assignment has no test case `{name}`. Try `{other}`, or use --list to \
                     see every test case"
                )
            }
            None => "this assignment has no public test cases".into(),
        })
    }

    /// Returns a warning for each way in which a correct program could lose points on the test
    /// cases that might be drawn.
    pub fn fairness_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for group in self.groups.iter().filter(|group| group.affects_score()) {
            let drawn = group.pools.iter().filter(|pool| pool.draw != Some(0));
            let cases: Vec<Case> = drawn.flat_map(|pool| pool.cases.clone()).collect();
            warnings.extend(self.judge.warnings(&cases, self.run_limits));
        }
        warnings
    }

    fn pools(&self) -> impl Iterator<Item = &Pool> {
        self.groups.iter().flat_map(|group| &group.pools)
    }
}

/// Returns a random seed. It has at most six digits, so that it is easy to read out and type.
pub fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

fn draw(pool: &Pool, seed: u64) -> Vec<Case> {
    let Some(first) = pool.cases.first() else {
        return Vec::new();
    };
    let mut order: Vec<usize> = (0..pool.cases.len()).collect();
    SeededRandom::new(&format!("{seed} {} {}", first.group, first.name)).shuffle(&mut order);
    order.truncate(pool.draw.unwrap_or(usize::MAX));
    order.sort_unstable();
    order
        .into_iter()
        .map(|index| pool.cases[index].clone())
        .collect()
}

/// Normalises a test case's name for comparison, so that `5×5 @ (0, 0)` matches `5x5@0,0`.
fn normalised(name: &str) -> String {
    name.to_lowercase()
        .replace('×', "x")
        .replace([' ', '(', ')'], "")
}
