//! Runs the assignment's judge on a compiled program. The *judge* gives the program its input and
//! decides whether each answer is correct. This module also adds the results of the `builds` and
//! `no_leaks` test cases, which no judge handles.

use super::definition::Assignment;
use super::group::{MustBuild, MustNotLeak};
use crate::judges::{Case, Judgement, Runner};
use crate::results::{Finding, Verdict};
use crate::sandbox::SandboxError;

impl Assignment {
    /// Judges a compiled program on `cases`, and returns the results in the same order as `cases`.
    pub fn judge_program(
        &self,
        program: &mut dyn Runner,
        cases: &[Case],
    ) -> Result<Judgement, SandboxError> {
        let mut judgement = self.judge.learn_and_judge(program, cases)?;
        for case in cases {
            if case.task.get::<MustBuild>().is_some() {
                judgement.add_unrun(case, Finding::new(Verdict::Correct, "your code compiles"));
            } else if case.task.get::<MustNotLeak>().is_some() {
                // This finding is a placeholder that the examiner replaces after its leak check. It
                // stays only for `check --program`, where there is no source code.
                let reason = "memory leaks can be checked only if the grader has the source code";
                let unscored = Case {
                    counts: false,
                    ..case.clone()
                };
                judgement.add_unrun(&unscored, Finding::new(Verdict::Skipped, reason));
            }
        }
        judgement.cases.sort_by_cached_key(|judged| {
            cases
                .iter()
                .position(|case| case.matches_result(&judged.result))
        });
        Ok(judgement)
    }

    /// Like [`Self::judge_program`], but gives each of `cases` the result that it would get in a
    /// full run with the `others`. The `others` are run only if the judge says that they could
    /// change a result.
    pub fn judge_among(
        &self,
        program: &mut dyn Runner,
        cases: &[Case],
        others: &[Case],
    ) -> Result<Judgement, SandboxError> {
        let mut alone = self.judge_program(program, cases)?;
        if others.is_empty() || !alone.depends_on_other_cases {
            return Ok(alone);
        }
        let mut all = others.to_vec();
        for case in cases {
            if !others.iter().any(|other| other.is(case)) {
                all.push(case.clone());
            }
        }
        for judged in self.judge_program(program, &all)?.cases {
            let place = cases
                .iter()
                .position(|case| case.matches_result(&judged.result));
            if let Some(place) = place
                && judged.result.finding.verdict != Verdict::Skipped
            {
                alone.cases[place] = judged;
            }
        }
        Ok(alone)
    }
}
