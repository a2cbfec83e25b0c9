//! Reads the tables in which a test group lists its boards and starting squares: `[group.tours]`,
//! `[group.goal]`, `[group.bad_input]` and `[group.convention]`. Each is checked against the
//! handout's rules and turned into test cases. The errors are messages for the instructor.

use std::time::Duration;

use serde::Deserialize;

use super::fairness;
use super::puzzle::{CaseSize, Puzzle, TourTask};
use super::right_answers::MOST_COUNTED_SQUARES;
use super::settings::{Prints, Start, TourJudge};
use crate::judges::cases::{Case, CaseSet, GradingRule, Pool};
use crate::judges::judge::{GroupTable, NoKeys, TableError};
use crate::sandbox::Amount;

pub const TABLES: &[&str] = &["tours", "goal", "bad_input", "convention"];

/// The most squares on a board whose starts are filtered automatically. On a larger board, it takes
/// too long to find every start from which Warnsdorff's rule is sure to succeed.
const MOST_FILTERED_SQUARES: usize = 400;

pub fn cases(judge: &TourJudge, table: GroupTable) -> Result<CaseSet<TourTask>, TableError> {
    let (pools, stakes) = match table.name {
        "tours" => (
            table.read::<ToursTable>()?.pools(judge)?,
            GradingRule::Required,
        ),
        "goal" => (
            vec![table.read::<GoalTable>()?.pool(judge)?],
            GradingRule::Goal,
        ),
        "bad_input" => (
            vec![table.read::<BadInputTable>()?.pool(judge)?],
            GradingRule::Optional,
        ),
        _ => {
            table.read::<NoKeys>()?;
            let case = Case::new("convention", TourTask::Convention);
            (vec![Pool::always(vec![case])], GradingRule::Optional)
        }
    };
    Ok(CaseSet { pools, stakes })
}

/// The `[group.tours]` table, which lists test cases that a program must answer correctly.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ToursTable {
    /// The test cases that are always run.
    cases: Vec<Puzzle>,
    boards: Vec<CaseSize>,
    starts: StartFilter,
    /// The number of starting squares to pick at random on each board, or `None` for all.
    draw: Option<usize>,
    needs_backtracking: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StartFilter {
    #[default]
    All,
    WithTour,
    WithoutTour,
}

impl ToursTable {
    fn pools(mut self, judge: &TourJudge) -> Result<Vec<Pool<TourTask>>, String> {
        check_valid(&self.cases, judge)?;
        if self.needs_backtracking && judge.never_backtracks() {
            return Err(
                "this handout's search never backtracks, so remove `needs_backtracking`".into(),
            );
        }
        if self.cases.is_empty() && self.boards.is_empty() {
            self.boards.extend(judge.fixed_size().map(CaseSize));
        }
        let task = if self.needs_backtracking {
            TourTask::Backtrack
        } else {
            TourTask::Solve
        };
        let mut pools = vec![pool(judge, &self.cases, task, None)];
        for &CaseSize(size) in &self.boards {
            let mut puzzles = judge.puzzles_on(size);
            check_valid(&puzzles, judge)?;
            puzzles.retain(|&puzzle| match self.starts {
                StartFilter::All => true,
                StartFilter::WithTour => puzzle.is_solvable(judge.circuit),
                StartFilter::WithoutTour => !puzzle.is_solvable(judge.circuit),
            });
            if puzzles.is_empty() {
                return Err(format!(
                    "the {size} board has no starting square of the kind that `starts` asks for; \
                     see `knights_tour starts {size}`"
                ));
            }
            let mut puzzles = fair_to_the_rule(puzzles, judge)?;
            puzzles.retain(|puzzle| !self.cases.contains(puzzle));
            pools.push(pool(judge, &puzzles, task, self.draw));
        }
        Ok(pools)
    }
}

/// Removes the starts from which Warnsdorff's rule may get stuck, if the handout requires the rule.
/// If no start with a tour would remain, all are kept, and `validate` warns about them.
fn fair_to_the_rule(puzzles: Vec<Puzzle>, judge: &TourJudge) -> Result<Vec<Puzzle>, String> {
    if !judge.follows_the_rule() || judge.prints == Prints::Walk || judge.start != Start::Given {
        return Ok(puzzles);
    }
    if puzzles[0].size.area() > MOST_FILTERED_SQUARES {
        return Err(format!(
            "for a board with more than {MOST_FILTERED_SQUARES} squares, list each starting \
             square under `cases`"
        ));
    }
    let mut fair = puzzles.clone();
    fair.retain(|&puzzle| !fairness::may_get_stuck(judge, puzzle));
    let has_a_tour = fair.iter().any(|&puzzle| judge.is_solvable(puzzle));
    Ok(if has_a_tour { fair } else { puzzles })
}

/// The `[group.goal]` table, which lists hard test cases on which a correct program may time out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalTable {
    cases: Vec<Puzzle>,
    /// The total processor time, which is divided equally between the test cases.
    cpu_seconds: Amount,
}

impl GoalTable {
    fn pool(&self, judge: &TourJudge) -> Result<Pool<TourTask>, String> {
        check_valid(&self.cases, judge)?;
        let each = Duration::from_secs_f64(self.cpu_seconds.0 / self.cases.len().max(1) as f64);
        Ok(pool(
            judge,
            &self.cases,
            |puzzle| TourTask::Attempt(puzzle, each),
            None,
        ))
    }
}

/// The `[group.bad_input]` table, which lists invalid sizes and starts that a program should
/// handle.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BadInputTable {
    cases: Vec<Puzzle>,
}

impl BadInputTable {
    fn pool(&self, judge: &TourJudge) -> Result<Pool<TourTask>, String> {
        let mut cases = self.cases.iter();
        if let Some(reason) = cases.clone().find_map(|&puzzle| judge.cannot_set(puzzle)) {
            return Err(reason);
        }
        match cases.find(|puzzle| why_invalid(puzzle, judge).is_none()) {
            Some(puzzle) => Err(format!(
                "the test case {puzzle} is valid input, so it does not belong in `bad_input`; use \
                 a side longer than `max_side`, or a starting square that is off the board"
            )),
            None => Ok(pool(judge, &self.cases, TourTask::Refuse, None)),
        }
    }
}

fn pool(
    judge: &TourJudge,
    puzzles: &[Puzzle],
    task: impl Fn(Puzzle) -> TourTask,
    draw: Option<usize>,
) -> Pool<TourTask> {
    Pool {
        cases: puzzles
            .iter()
            .map(|&puzzle| judge.case(puzzle, task(puzzle)))
            .collect(),
        draw,
    }
}

/// Checks that every puzzle is valid input under this handout. The error describes the first that
/// is not.
pub fn check_valid(puzzles: &[Puzzle], judge: &TourJudge) -> Result<(), String> {
    for &puzzle in puzzles {
        if let Some(reason) = judge
            .cannot_set(puzzle)
            .or_else(|| why_invalid(&puzzle, judge))
        {
            return Err(reason);
        }
        if judge.tries_every_path() && puzzle.size.area() > MOST_COUNTED_SQUARES {
            return Err(format!(
                "the {} board has too many tours to count: use a board with at most \
                 {MOST_COUNTED_SQUARES} squares",
                puzzle.size
            ));
        }
    }
    Ok(())
}

/// Explains why the puzzle is invalid input that a program may reject, or returns `None` if it is
/// valid.
fn why_invalid(puzzle: &Puzzle, judge: &TourJudge) -> Option<String> {
    let Puzzle { size, start } = *puzzle;
    if size.rows.max(size.cols) > judge.max_side {
        Some(format!(
            "the {size} board has a side longer than `max_side`, which is {}",
            judge.max_side
        ))
    } else if !size.contains(start) {
        Some(format!(
            "the starting square of {puzzle} is off the board: in SIZE@X,Y, X is the column and Y \
             is the row, both counted from 0"
        ))
    } else {
        None
    }
}
