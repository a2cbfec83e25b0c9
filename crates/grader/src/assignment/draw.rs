//! Which of an assignment's cases are run.

use std::hash::{BuildHasher, RandomState};

use super::definition::Assignment;
use crate::judges::{Case, Dice, Pool};
use crate::text::closest;

impl Assignment {
    /// Every case that any seed can draw.
    pub fn all_cases(&self) -> Vec<Case> {
        self.pools().flat_map(|pool| pool.cases.clone()).collect()
    }

    /// The cases for a class. Editing one group or board leaves the draw for the others as it was.
    pub fn drawn_cases(&self, seed: u64) -> Vec<Case> {
        self.pools().flat_map(|pool| draw(pool, seed)).collect()
    }

    /// The public case that a student means by `name`, or what to tell them. Where two groups have a case of
    /// one name, `GROUP/NAME` tells them apart.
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
            return Err(format!("that test case is not possible. {reason}"));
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

    /// A sentence for each way in which a draw could cost a correct program points.
    pub fn unfairness(&self) -> Vec<String> {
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

/// Short enough to read out.
pub fn new_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

fn draw(pool: &Pool, seed: u64) -> Vec<Case> {
    let Some(first) = pool.cases.first() else {
        return Vec::new();
    };
    let mut order: Vec<usize> = (0..pool.cases.len()).collect();
    Dice::new(&format!("{seed} {} {}", first.group, first.name)).shuffle(&mut order);
    order.truncate(pool.draw.unwrap_or(usize::MAX));
    order.sort_unstable();
    order
        .into_iter()
        .map(|index| pool.cases[index].clone())
        .collect()
}

/// A case's name, however it was typed.
fn normalised(name: &str) -> String {
    name.to_lowercase()
        .replace('×', "x")
        .replace([' ', '(', ')'], "")
}
