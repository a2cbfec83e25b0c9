//! Putting a program before the assignment's judge.

use super::definition::Assignment;
use super::group::MustBuild;
use crate::judges::{Case, Judgement, Runner};
use crate::results::{Finding, Verdict};
use crate::sandbox::SandboxError;

impl Assignment {
    /// What the judge makes of a program that has been built, in the order of `cases`.
    pub fn judge_program(
        &self,
        program: &mut dyn Runner,
        cases: &[Case],
    ) -> Result<Judgement, SandboxError> {
        let mut judgement = self.judge.learn_and_judge(program, cases)?;
        for case in cases
            .iter()
            .filter(|case| case.task.get::<MustBuild>().is_some())
        {
            judgement.add_unrun(case, Finding::new(Verdict::Correct, "it builds"));
        }
        judgement
            .cases
            .sort_by_cached_key(|judged| cases.iter().position(|case| case.gave(&judged.result)));
        Ok(judgement)
    }
}
