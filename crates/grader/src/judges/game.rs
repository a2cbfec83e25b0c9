//! The `game` judge, which marks an interactive game in which the player moves a knight around an
//! 8x8 board. It first learns the program's habits (its input format) from unscored trial runs. For
//! each test case it then types a scripted game, and checks the boards that the program prints.
//!
//! If a program wrongly accepts or rejects a move, every later board is wrong. So a correct board
//! near the end shows that the program followed the rules, whatever it printed earlier.

mod diagnosis;
mod end;
mod habits;
mod menu;
mod notation;
mod play;
mod position;
mod probing;
mod scenario;
mod script;
mod settings;

use super::cases::{Case, CaseSet};
use super::judge::{GroupTable, Judge, TableError};
use super::judgement::{Judgement, TriedCase, by_group};
use super::runner::Runner;
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::SandboxError;
use crate::text::joined;
use play::PlayedGame;
use settings::GameGroup;

pub use habits::GameHabits;
pub use scenario::Scenario;
pub use script::{SIZE, Script};
pub use settings::{GameJudge, GameTask};

impl Judge for GameJudge {
    type Task = GameTask;
    type Habits = GameHabits;

    const TABLES: &[&str] = &["game"];
    const REPAIR_RULES: &str = include_str!("knight_rules.toml");

    fn cases(&self, table: GroupTable) -> Result<CaseSet<GameTask>, TableError> {
        Ok(CaseSet::required(table.read::<GameGroup>()?.pools()?))
    }

    fn learn(&self, program: &mut dyn Runner) -> Result<GameHabits, SandboxError> {
        probing::learn(program, &self.notation())
    }

    fn judge(
        &self,
        program: &mut dyn Runner,
        habits: &GameHabits,
        cases: &[Case<GameTask>],
    ) -> Result<Judgement, SandboxError> {
        let mut judgement = Judgement::default();
        // Run each group separately, so that an infinite loop on one kind of move does not cause
        // the other groups to be skipped.
        for group in by_group(cases) {
            judgement.try_each(program, group, |program, task| {
                play_all(program, habits, task)
            })?;
        }
        // If no test case passed, the grader may be using the wrong input format, so no failure
        // counts as proven.
        if !judgement.results().any(|case| case.passed) {
            for case in &mut judgement.cases {
                case.result.finding.proven = false;
            }
        }
        let differences = habits.differences(&self.notation());
        judgement.convention_differences = differences.len();
        judgement.convention = joined(&differences).map(|habit| {
            format!("Your game {habit}. The grader typed its input that way in every game.")
        });
        Ok(judgement)
    }
}

/// Plays all the games of one test case, and returns the result that decides it. Only the numbering
/// scenario has several games. It fails if any game skips a number, and otherwise passes if any
/// game is correct.
fn play_all(
    program: &mut dyn Runner,
    habits: &GameHabits,
    task: &GameTask,
) -> Result<TriedCase, SandboxError> {
    let mut games = Vec::new();
    for script in &task.games {
        games.push(play(program, habits, task.scenario, script)?);
    }
    let endless_runs = games.iter().map(|game| game.endless_runs).sum();
    let skips_a_number = games
        .iter()
        .position(|game| game.finding.bug == Some(Bug::SkipsNumber));
    let right = games
        .iter()
        .position(|game| game.finding.verdict.is_right());
    let deciding = games.swap_remove(skips_a_number.or(right).unwrap_or(0));
    Ok(TriedCase {
        endless_runs,
        ..deciding
    })
}

fn play(
    program: &mut dyn Runner,
    habits: &GameHabits,
    scenario: Scenario,
    script: &Script,
) -> Result<TriedCase, SandboxError> {
    let spares = if scenario.must_end() {
        end::SPARE_ENTRIES
    } else {
        0
    };
    let typed = habits.typed_moves(script);
    let input = habits.input(script.start, &typed, spares);
    let limits = program.conditions().limits;
    let run = habits.by_turns(program.run(&input, limits)?);
    let mut finding = judge_game(
        &PlayedGame::new(script, typed, &run, &limits),
        habits,
        scenario,
    );
    finding.proven &= finding.verdict.is_right() || habits.can_prove(scenario, &finding);
    Ok(TriedCase {
        exchange: program.conditions().exchange(&input, &run),
        endless_runs: usize::from(run.ran_on() && !finding.verdict.is_answer()),
        finding,
        input,
    })
}

fn judge_game(play: &PlayedGame, habits: &GameHabits, scenario: Scenario) -> Finding {
    let reached = play.furthest_shown().unwrap_or(0);
    // A game has to print the board only before each move, so the final position may be missing.
    if reached + 1 < play.path.len() {
        return diagnosis::first_wrong_move(play, scenario, reached);
    }
    let fault = match scenario {
        Scenario::LegalMoves => {
            diagnosis::missing_board(play).or_else(|| diagnosis::wrong_number(play))
        }
        Scenario::Numbering => diagnosis::wrong_number(play),
        Scenario::DeadEnd | Scenario::LastSquare => return end::judge(play, habits),
        Scenario::Tour => diagnosis::stopped_early(play),
        _ => None,
    };
    fault.unwrap_or_else(|| Finding::new(Verdict::Correct, scenario.pass_message()))
}
