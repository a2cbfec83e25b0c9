//! Checks that a program ends the game when the knight is stuck. The program fails if it asks for
//! another move, but it may ask any other question, such as "play again?".
//!
//! The grader does not look for particular words. It types some spare entries after the last move,
//! and compares what the program prints then with what it printed during the game.

use super::habits::{GameHabits, SPARE_SQUARE};
use super::play::{LONGEST_GAME, PlayedGame, square_name, words};
use super::scenario::Scenario;
use super::script::SIZE;
use super::{diagnosis, position};
use crate::judges::ending::failure;
use crate::results::{Bug, Finding, Verdict};
use crate::transcript::{ShownItem, follow};

/// The number of extra entries that are typed after the last move. A game that wrongly continues
/// responds to each one, which can be seen even on a system that does not report when a program
/// reads input.
pub const SPARE_ENTRIES: usize = 4;

/// What the program asks for after the last move of the game.
#[derive(Clone, Copy, PartialEq)]
enum AfterLastMove {
    /// The program ended or crashed without asking for anything.
    Nothing,
    OtherQuestion,
    Move,
    ProbablyMove,
}

pub fn judge(play: &PlayedGame, habits: &GameHabits) -> Finding {
    if let Some(stopped) = diagnosis::stopped_early(play) {
        return stopped;
    }
    let knight = play.path[play.path.len() - 1];
    let drawing = play.drawing(play.path.len(), &[knight]);
    let stuck = format!(
        "From {}, every knight's move is off the board or to a visited square.",
        square_name(knight)
    );
    let next = match &play.run.asked_at {
        Some(asked_at) => by_prompt(play, asked_at, habits),
        None => by_repeats(play, &play.shown, habits),
    };
    let finding = match (next, failure(play.run, play.limits)) {
        (AfterLastMove::Move | AfterLastMove::ProbablyMove, _) => Finding::wrong(
            Bug::DoesNotEnd,
            "your game asks for another move when the knight is stuck",
        ),
        (AfterLastMove::Nothing, Some(failure)) => failure,
        _ => return Finding::new(Verdict::Correct, Scenario::DeadEnd.pass_message()),
    };
    finding
        .with_detail(stuck)
        .with_drawing(drawing)
        .proven_if(next == AfterLastMove::Move)
}

/// Works out what the program asked for after the last move, by comparing its next prompt with its
/// earlier prompts for moves. `asked_at` has the length of the output at each read of input.
fn by_prompt(play: &PlayedGame, asked_at: &[usize], habits: &GameHabits) -> AfterLastMove {
    let lines = play.turns.len() + 1;
    if asked_at.len() <= lines {
        return AfterLastMove::Nothing;
    }
    let mut earlier = Vec::new();
    for reads in asked_at[..=lines].windows(2) {
        let printed = play.run.stdout.get(reads[0]..reads[1]).unwrap_or_default();
        let end = &printed[printed.len().saturating_sub(LONGEST_GAME / lines)..];
        earlier.push(follow(end, SIZE));
    }
    let now = earlier.pop().unwrap_or_default();
    let prompt = words(&now).next_back();
    let is_move_prompt = earlier
        .iter()
        .any(|shown| words(shown).next_back() == prompt);
    let has_new_text = words(&now).any(|text| !words(&earlier.concat()).any(|other| other == text));
    let spares_read = asked_at.len() - lines;
    // A repeated last line may be a status line and not a prompt: a program may print "game over"
    // above it, and then wait for Enter. So it counts as a prompt for a move only if the program
    // keeps reading, or printed no new text.
    if is_move_prompt && prompt.is_some() && (spares_read > 1 || !has_new_text) {
        return AfterLastMove::Move;
    }
    if spares_read <= SPARE_ENTRIES {
        return AfterLastMove::OtherQuestion;
    }
    let whole = follow(
        &play.run.stdout[..play.run.stdout.len().min(LONGEST_GAME)],
        SIZE,
    );
    match by_repeats(play, &whole, habits) {
        AfterLastMove::OtherQuestion => AfterLastMove::OtherQuestion,
        _ if has_new_text => AfterLastMove::ProbablyMove,
        _ => AfterLastMove::Move,
    }
}

/// Works out what the program asked for after the last move, from its output alone. It looks for a
/// board or a message that is repeated for each spare entry, before any new game starts.
fn by_repeats(play: &PlayedGame, shown: &[ShownItem], habits: &GameHabits) -> AfterLastMove {
    let squares = play.path.len();
    let shows = |one: &ShownItem, visited| match one {
        ShownItem::Grid(cells) => play.shows(cells, visited),
        ShownItem::Words(_) => false,
    };
    let before_the_end = shown.iter().rposition(|one| shows(one, squares - 1));
    let place = before_the_end.or_else(|| shown.iter().position(|one| shows(one, squares)));
    let after = shown.get(place.unwrap_or(0)..).unwrap_or_default();
    let end = after.iter().position(is_new_game);
    // A program in an infinite loop repeats the same output, so only the beginning is examined.
    let game = &after[..end.unwrap_or(after.len()).min(50 * SPARE_ENTRIES)];
    let mut repeated = words(game)
        .filter(|text| words(game).filter(|other| other == text).count() >= SPARE_ENTRIES);
    let mut boards: Vec<&ShownItem> = game.iter().collect();
    boards.retain(|one| shows(one, squares));
    let mut unchanged = boards.chunk_by(|a, b| a == b);
    if unchanged.any(|boards| boards.len() > SPARE_ENTRIES)
        || repeated
            .clone()
            .any(|text| habits.mid_game_messages.contains(text))
    {
        AfterLastMove::Move
    } else if end.is_some() || repeated.next().is_some() {
        AfterLastMove::OtherQuestion
    } else {
        AfterLastMove::Nothing
    }
}

fn is_new_game(shown: &ShownItem) -> bool {
    let ShownItem::Grid(cells) = shown else {
        return false;
    };
    position::shows(cells, &[SPARE_SQUARE], None) && position::marks_start(cells, SPARE_SQUARE)
}
