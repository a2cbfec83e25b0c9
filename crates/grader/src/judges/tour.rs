//! The `tour` judge gives a program a board size and a starting square, in the way that the handout
//! describes (`settings`), and checks the answer by the rules of chess.
//!
//! It first learns the program's input format, numbering of squares and wording (`habits`), and
//! runs the test cases (`trials`). It judges each output alone (`answer`), and then compares all
//! the outputs (`answers`) to name the bugs (`diagnosis`). Finally it traces the program's
//! `search`, and decides which results earn or lose points (`credit`).

mod advice;
mod answer;
mod answers;
mod credit;
mod diagnosis;
mod fairness;
mod findings;
mod form;
mod habits;
mod naming;
mod notes;
mod puzzle;
mod quick_filter;
mod reply;
mod right_answers;
mod search;
mod settings;
mod tables;
mod tour_summary;
mod trials;
mod unlisted;
mod warnsdorff;

use std::collections::HashSet;
use std::time::Duration;

use super::cases::{Case, CaseSet};
use super::judge::{GroupTable, Judge, TableError};
use super::judgement::{JudgedCase, Judgement};
use super::runner::Runner;
use crate::results::{CaseResult, Doubt, Finding, SearchKind, SearchReport, Verdict};
use crate::sandbox::{Limits, SandboxError};
use credit::SearchAbility;
use diagnosis::Diagnosis;
use findings::ReplyJudge;
use habits::Wording;
use reply::{InputRead, Reply};
use search::CaseSummary;
use trials::CaseRun;

pub use answer::{Facing, TourQuestion};
pub use habits::{SolverConvention, SolverHabits};
pub use puzzle::{Puzzle, TourTask};
pub use settings::TourJudge;

impl Judge for TourJudge {
    type Task = TourTask;
    type Habits = SolverHabits;

    const TABLES: &[&str] = tables::TABLES;
    const REPAIR_RULES: &str = include_str!("knight_rules.toml");

    const HINTS: &str = include_str!("tour/hints.toml");

    fn cases(&self, table: GroupTable) -> Result<CaseSet<TourTask>, TableError> {
        tables::cases(self, table)
    }

    fn learn(&self, program: &mut dyn Runner) -> Result<SolverHabits, SandboxError> {
        SolverHabits::learn(program, self)
    }

    fn judge(
        &self,
        program: &mut dyn Runner,
        habits: &SolverHabits,
        cases: &[Case<TourTask>],
    ) -> Result<Judgement, SandboxError> {
        let mut judgement = self.judge_with_the_best_habits(program, habits, cases)?;
        let is_right = !judgement.results().any(CaseResult::is_failure);
        if is_right && let Some(search) = &mut judgement.search {
            search::excuse_broken_steps(search);
        }
        Ok(judgement)
    }

    fn may_pass(
        &self,
        program: &mut dyn Runner,
        habits: &SolverHabits,
        case: &Case<TourTask>,
    ) -> Result<bool, SandboxError> {
        match case.task.required_puzzle() {
            Some(puzzle) => quick_filter::may_pass(self, program, habits, puzzle),
            None if case.task == TourTask::Convention => habits.may_follow_handout(program),
            None => Ok(true),
        }
    }

    /// Estimates the steps for a test case, so that automatic fixes are tried on the cheapest
    /// first. A case with no tour gets 100 extra steps, which puts it after the smallest tours: it
    /// tells less, because even a program that never finds anything passes it.
    fn effort(&self, task: &TourTask) -> Option<u64> {
        const EFFORT_OF_A_PROBE: u64 = 100_000;
        if *task == TourTask::Convention {
            return (!self.tries_every_path()).then_some(EFFORT_OF_A_PROBE);
        }
        let puzzle = task.required_puzzle()?;
        Some(fairness::effort(puzzle, self)? + 100 * u64::from(!self.is_solvable(puzzle)))
    }

    fn is_exhaustive(&self) -> bool {
        self.tries_every_path()
    }

    fn has_no_input(&self) -> bool {
        self.has_one_puzzle()
    }

    fn fairness_warnings(&self, cases: &[Case<TourTask>], limits: Limits) -> Vec<String> {
        fairness::warnings(cases, self, limits)
    }

    fn why_name_is_invalid(&self, name: &str) -> Option<String> {
        tables::check_valid(&[Puzzle::try_from(name.to_owned()).ok()?], self).err()
    }

    /// Makes a test case for any valid board and start that a student types. If the board is new
    /// and harder than every listed case, running out of time does not count as a failure.
    fn unlisted_case(&self, name: &str, listed: &[Case<TourTask>]) -> Option<Case<TourTask>> {
        const TIME_FOR_A_HARD_CASE: Duration = Duration::from_secs(10);
        let puzzle = Puzzle::try_from(name.to_owned())
            .ok()
            .filter(|&puzzle| tables::check_valid(&[puzzle], self).is_ok())?;
        let on_its_board = listed.iter().find_map(|like| match like.task {
            TourTask::Solve(other) if other.size == puzzle.size => {
                Some((like, TourTask::Solve(puzzle)))
            }
            TourTask::Backtrack(other) if other.size == puzzle.size => {
                Some((like, TourTask::Backtrack(puzzle)))
            }
            TourTask::Attempt(other, cpu) if other.size == puzzle.size => {
                Some((like, TourTask::Attempt(puzzle, cpu)))
            }
            _ => None,
        });
        let effort = |like: &Case<TourTask>| fairness::effort(like.task.required_puzzle()?, self);
        let (like, task) = on_its_board.or_else(|| {
            let hardest = listed.iter().max_by_key(|like| effort(like))?;
            Some(match fairness::effort(puzzle, self) {
                own @ Some(_) if own <= effort(hardest) => (hardest, TourTask::Solve(puzzle)),
                _ => (hardest, TourTask::Attempt(puzzle, TIME_FOR_A_HARD_CASE)),
            })
        })?;
        Some(Case {
            group: like.group.clone(),
            counts: like.counts,
            ..self.case(puzzle, task)
        })
    }
}

impl TourJudge {
    /// Judges the program with its most likely input format and numbering of squares. If test cases
    /// fail, and the trial runs left other possibilities (`rivals`), returns the judgement of the
    /// first rival that finds more tours. A program that timed out is not run again.
    fn judge_with_the_best_habits(
        &self,
        program: &mut dyn Runner,
        habits: &SolverHabits,
        cases: &[Case<TourTask>],
    ) -> Result<Judgement, SandboxError> {
        let first = self.judge_with(program, habits.clone(), cases, None)?;
        let is_slow = first
            .results()
            .any(|case| case.is_failure() && case.finding.verdict == Verdict::Timeout);
        if is_slow || !first.results().any(CaseResult::is_failure) {
            return Ok(first);
        }
        let sample = sample_for_rivals(self, cases);
        for rival in &habits.rivals {
            let mut other =
                self.judge_with(program, rival.clone(), &sample, first.search.clone())?;
            if sample.len() < cases.len()
                && tours_found(&other, &sample) > tours_found(&first, &sample)
            {
                other = self.judge_with(program, rival.clone(), cases, first.search.clone())?;
            }
            if tours_found(&other, cases) > tours_found(&first, cases) {
                return Ok(other);
            }
        }
        Ok(first)
    }

    /// Runs and judges the test cases with one guess at the program's habits. `followed` is the
    /// report on the program's search, if the search has already been traced.
    fn judge_with(
        &self,
        program: &mut dyn Runner,
        mut habits: SolverHabits,
        cases: &[Case<TourTask>],
        followed: Option<SearchReport>,
    ) -> Result<Judgement, SandboxError> {
        let trials = trials::run_all(program, &mut habits, self, cases)?;
        let mut replies = trials.iter().filter_map(CaseRun::reply);
        if replies.any(|reply| reply.finished() && !reply.has_answer()) {
            habits.learn_wording(program)?;
        }
        let findings = ReplyJudge {
            judge: self,
            habits: &habits,
        };
        let answers = findings.answers(trials.iter().filter_map(CaseRun::answered));
        let diagnosis = Diagnosis::of(&answers, self, habits.reads == InputRead::All);
        let judged = trials
            .iter()
            .map(|trial| trial.judged(&findings, &diagnosis));
        let mut judged: Vec<JudgedCase> = judged.collect();
        if self.follows_the_rule() {
            credit::forgive_dead_ends(&trials, &mut judged, &answers);
        }
        let has_wrong_answers = judged.iter().any(|case| case.result.is_failure());
        let summary = CaseSummary {
            has_wrong_answers,
            has_tours: answers.has_tours(),
            unfinished_goal: notes::unfinished_goal(&trials, &judged)
                .filter(|_| !has_wrong_answers),
        };
        let (search, on_the_goal) = match followed {
            None => {
                let followed = search::follow(program, &habits, cases, summary)?;
                (followed.report, followed.on_the_goal)
            }
            followed => (followed, None),
        };
        let kind = search.as_ref().and_then(|search| search.kind);
        if let Some(search) = &search {
            credit::explain_false_denials(search, &mut judged);
        }
        let ability = match answers.finds_tours() {
            true if kind == Some(SearchKind::Greedy) && summary.has_wrong_answers => {
                SearchAbility::Greedy
            }
            true => SearchAbility::FindsTours,
            false => SearchAbility::FindsHardlyAny,
        };
        let withheld = credit::withhold_unearned_passes(ability, &trials, &mut judged);
        credit::charge_once(&trials, &mut judged, self);

        let mut judgement = Judgement {
            convention: notes::convention(&habits),
            convention_differences: habits.differences().len(),
            notes: notes::for_student(&habits, &trials, &judged, on_the_goal),
            doubts: notes::doubts(&habits, &trials),
            advice: advice::for_a_model(&habits, &trials, &judged),
            depends_on_other_cases: !trials.iter().zip(&judged).all(|(trial, case)| {
                credit::is_final_pass(trial.case.task, &case.result, &answers, kind)
            }),
            cases: judged,
            search,
            ..Judgement::default()
        };
        // Look for hard-coded answers only if tracing did not show a real search.
        if program.conditions().tries_unlisted && kind.is_none() {
            judgement.unlisted_failure = unlisted::failure(program, &findings, cases, &judgement)?;
        }
        judgement.notes.extend(withheld);
        if self.follows_the_rule() && answers.mostly_break_the_rule() {
            judgement
                .notes
                .push("Your moves are often not those that Warnsdorff's rule picks.".into());
            judgement.doubts.push(Doubt::OtherSearch);
        }
        if let Some(seen) = notes::unread_input(&habits, &answers) {
            judgement.notes.push(format!("Your program {seen}."));
            judgement.doubts.push(Doubt::NeverRead { seen });
        }
        Ok(judgement)
    }
}

/// Picks up to twelve test cases, spread through the list, for comparing guesses at the program's
/// input format. Only a printed tour shows whether a guess is right, so cases with no tour are left
/// out, and so are the goals, which may time out.
fn sample_for_rivals(judge: &TourJudge, cases: &[Case<TourTask>]) -> Vec<Case<TourTask>> {
    const MOST: usize = 12;
    let has_a_tour = |case: &&Case<TourTask>| {
        (case.task.required_puzzle()).is_some_and(|puzzle| judge.is_solvable(puzzle))
    };
    let with_tours = Vec::from_iter(cases.iter().filter(has_a_tour));
    let step = with_tours.len().div_ceil(MOST).max(1);
    with_tours.into_iter().step_by(step).cloned().collect()
}

/// Counts the scored test cases in `among` for which the program printed a correct tour, walk or
/// count.
fn tours_found(judgement: &Judgement, among: &[Case<TourTask>]) -> usize {
    let names = HashSet::<_>::from_iter(among.iter().map(|case| (&case.group, &case.name)));
    let results = judgement.results();
    results
        .filter(|case| names.contains(&(&case.group, &case.name)))
        .filter(|case| {
            case.scored
                && case.exchange.is_some()
                && matches!(case.finding.verdict, Verdict::Tour | Verdict::Correct)
                && case.label.is_some()
        })
        .count()
}

/// Judges one saved output. Returns `None` if the output contains no answer.
///
/// ```
/// use grader::judges::tour::{Puzzle, TourQuestion, verify};
///
/// let question = TourQuestion::new(Puzzle::new(3, 4, 0, 2));
/// let tour = verify(b"1 4 7 10\n8 11 2 5\n3 6 9 12\n", &question).unwrap();
/// assert_eq!(tour.message, "a valid tour");
/// assert!(!verify(b"There is no tour.", &question).unwrap().verdict.is_right());
/// assert!(verify(b"Goodbye.", &question).is_none());
/// ```
pub fn verify(output: &[u8], question: &TourQuestion) -> Option<Finding> {
    let reply = Reply::of_output(output, question.puzzle.size);
    // One output is not enough to learn the program's own wording, so only the well-known ways of
    // saying "no tour" are recognised.
    answer::judge(
        &reply,
        Wording::default().says_no(&reply),
        question,
        &answer::UNCERTAIN_BUGS,
    )
}
