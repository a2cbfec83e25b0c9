//! The `game` judge plays games of knight's path, and follows them by the boards that are shown.
//!
//! A move that is wrongly made or wrongly refused sends every later board astray. So a game was
//! played by the rules if a board near its end is right, whatever was printed on the way.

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
use super::judgement::{Judgement, Tried, by_group};
use super::runner::Runner;
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::SandboxError;
use crate::text::joined;
use play::PlayedGame;
use settings::GameGroup;

pub use habits::GameHabits;
pub use scenario::Scenario;
pub use script::{SIZE, Script};
pub use settings::{GameJudge, Task};

impl Judge for GameJudge {
    type Task = Task;
    type Habits = GameHabits;

    const TABLES: &[&str] = &["game"];
    const REPAIR_RULES: &str = include_str!("knight_rules.toml");

    fn cases(&self, table: GroupTable) -> Result<CaseSet<Task>, TableError> {
        Ok(CaseSet::required(table.read::<GameGroup>()?.pools()?))
    }

    fn learn(&self, program: &mut dyn Runner) -> Result<GameHabits, SandboxError> {
        probing::learn(program, &self.notation())
    }

    fn judge(
        &self,
        program: &mut dyn Runner,
        habits: &GameHabits,
        cases: &[Case<Task>],
    ) -> Result<Judgement, SandboxError> {
        let mut judgement = Judgement::default();
        // A loop that never ends on one kind of move says nothing about the others.
        for group in by_group(cases) {
            judgement.try_each(program, group, |program, task| {
                play_all(program, habits, task)
            })?;
        }
        // If no game could be followed, the program may read its moves in another way.
        if !judgement.results().any(|case| case.passed) {
            for case in &mut judgement.cases {
                case.result.finding.proven = false;
            }
        }
        judgement.convention = joined(&habits.differences(&self.notation())).map(|habit| {
            format!("Your game {habit}. The grader typed its input that way in every game.")
        });
        Ok(judgement)
    }
}

/// One refusal is enough to show the numbering, unless another spoils it.
fn play_all(
    program: &mut dyn Runner,
    habits: &GameHabits,
    task: &Task,
) -> Result<Tried, SandboxError> {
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
    Ok(Tried {
        endless_runs,
        ..deciding
    })
}

fn play(
    program: &mut dyn Runner,
    habits: &GameHabits,
    scenario: Scenario,
    script: &Script,
) -> Result<Tried, SandboxError> {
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
    Ok(Tried {
        exchange: program.conditions().exchange(&input, &run),
        endless_runs: usize::from(run.ran_on() && !finding.verdict.is_answer()),
        finding,
        input,
    })
}

fn judge_game(play: &PlayedGame, habits: &GameHabits, scenario: Scenario) -> Finding {
    let reached = play.furthest_shown().unwrap_or(0);
    // The board is shown before each move, so the last position need not be.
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
