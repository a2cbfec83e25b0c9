//! Decides whether a program ended the game when the knight was stuck.
//!
//! It has failed to only if it asks for another move. It may ask anything else, such as "play
//! again?".

use tourboard::Move;

use super::play::{Judged, LONGEST_GAME, Play, square_name};
use super::scenario::Scenario;
use super::script::SIZE;
use super::{blame, position};
use crate::judges::ending::failure;
use crate::results::{Bug, Doubt, Finding, Verdict};
use crate::transcript::{Shown, follow};

/// Typed after the last move. A game that goes on answers each of them, which shows even where the
/// system cannot tell what was read.
pub const SPARE_MOVE: Move = Move::new(3, 3);
pub const SPARE_MOVES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Next {
    /// The program ended, or broke down, without asking for anything.
    Nothing,
    OtherQuestion,
    Move,
    ProbablyMove,
}

pub fn judge(play: &Play) -> Judged {
    if let Some(stopped) = blame::stopped_early(play) {
        return stopped;
    }
    let knight = play.path[play.path.len() - 1];
    let drawing = play.drawing(play.path.len(), &[knight]);
    let stuck = format!(
        "From {}, every knight's move is off the board or to a visited square.",
        square_name(knight)
    );
    let next = match &play.run.asked_at {
        Some(asked_at) => by_prompt(play, asked_at),
        None => by_repeats(play, &play.shown),
    };
    let finding = match (next, failure(play.run, play.limits)) {
        (Next::Move | Next::ProbablyMove, _) => Finding::wrong(
            Bug::DoesNotEnd,
            "asks for another move when the knight is stuck",
        ),
        (Next::Nothing, Some(failure)) => failure,
        _ => return Finding::new(Verdict::Correct, Scenario::DeadEnd.praise()).into(),
    };
    Judged {
        finding: finding.with_detail(stuck).with_drawing(drawing),
        doubt: (next == Next::ProbablyMove).then_some(Doubt::ReadsOnWhenStuck),
    }
}

fn words(shown: &[Shown]) -> impl DoubleEndedIterator<Item = &str> {
    shown.iter().filter_map(|shown| match shown {
        Shown::Words(words) => Some(&words[..]),
        Shown::Grid(_) => None,
    })
}

/// Whether this is about a new game, or about closing the window.
fn is_farewell(words: &str) -> bool {
    const PHRASES: [&str; 10] = [
        "play again",
        "another game",
        "new game",
        "restart",
        "replay",
        "y n",
        "yes no",
        "y or n",
        "any key",
        "press enter",
    ];
    PHRASES
        .iter()
        .any(|phrase| format!(" {words} ").contains(&format!(" {phrase} ")))
}

/// Compares the last words before the next read with those before the reads of moves.
fn by_prompt(play: &Play, asked_at: &[usize]) -> Next {
    let lines = play.turns.len() + 1;
    if asked_at.len() <= lines {
        return Next::Nothing;
    }
    let mut earlier = Vec::new();
    for reads in asked_at[..=lines].windows(2) {
        let printed = play.run.stdout.get(reads[0]..reads[1]).unwrap_or_default();
        earlier.push(follow(
            &printed[printed.len().saturating_sub(LONGEST_GAME / lines)..],
            SIZE,
        ));
    }
    let now = earlier.pop().unwrap_or_default();
    let prompt = words(&now).next_back();
    if earlier
        .iter()
        .any(|shown| words(shown).next_back() == prompt)
        && prompt.is_some()
    {
        // A status line is no prompt: a program that asks in silence may have said goodbye before
        // it.
        return if asked_at.len() > lines + 1 || !words(&now).any(is_farewell) {
            Next::Move
        } else {
            Next::OtherQuestion
        };
    }
    let has_prompts = earlier
        .iter()
        .any(|shown| matches!(shown.last(), Some(Shown::Words(_))));
    let read_every_spare = asked_at.len() > lines + SPARE_MOVES;
    match prompt {
        _ if !read_every_spare || words(&now).any(is_farewell) => Next::OtherQuestion,
        None if !has_prompts => Next::Move,
        Some(_) if has_prompts && by_repeats(play, &whole_output(play)) != Next::Move => {
            Next::OtherQuestion
        }
        _ => Next::ProbablyMove,
    }
}

fn whole_output(play: &Play) -> Vec<Shown> {
    follow(
        &play.run.stdout[..play.run.stdout.len().min(LONGEST_GAME)],
        SIZE,
    )
}

/// Looks for something that is printed once for each spare move, before any new game.
fn by_repeats(play: &Play, shown: &[Shown]) -> Next {
    let squares = play.path.len();
    let place = play
        .place_of(squares - 1)
        .or(play.place_of(squares))
        .unwrap_or(0)
        .min(shown.len());
    let (during, after) = shown.split_at(place);
    let end = after
        .iter()
        .position(|shown| begins_new_game(shown, during));
    // A program that spins prints the same few things for ever.
    let game = &after[..end.unwrap_or(after.len()).min(50 * SPARE_MOVES)];
    let repeated: Vec<&str> = words(game)
        .filter(|text| times(text, game) >= SPARE_MOVES)
        .collect();
    let boards = game
        .iter()
        .filter(|shown| matches!(shown, Shown::Grid(cells) if position::shows(cells, &play.path)));
    if repeated.iter().any(|text| is_routine(text, during)) || boards.count() > SPARE_MOVES {
        Next::Move
    } else if end.is_some() {
        Next::OtherQuestion
    } else if !repeated.is_empty() {
        Next::ProbablyMove
    } else {
        Next::Nothing
    }
}

fn times(text: &str, shown: &[Shown]) -> usize {
    words(shown).filter(|&other| other == text).count()
}

fn is_routine(text: &str, during_game: &[Shown]) -> bool {
    times(text, during_game) >= 2
}

/// A new game takes the first spare move for its start.
fn begins_new_game(shown: &Shown, during_game: &[Shown]) -> bool {
    match shown {
        Shown::Words(words) => is_farewell(words) && !is_routine(words, during_game),
        Shown::Grid(cells) => {
            position::shows(cells, &[SPARE_MOVE]) && position::marks_start(cells, SPARE_MOVE)
        }
    }
}
