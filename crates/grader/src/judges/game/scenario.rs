//! Makes up games that each test one rule.
//!
//! So that one bug costs only the scenario that is about it, the rest of each game keeps out of
//! trouble: away from the edges where it can, and out of positions with only one move.

use std::fmt;

use serde::{Deserialize, Serialize};
use tourboard::{MOVES, Move, Point, TourBoard};

use super::script::{SIZE, Script, board_with_knight_on};
use crate::judges::dice::Dice;

/// The last row and the last column.
const LAST: i32 = 7;

/// What a game tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scenario {
    /// All eight moves and all four edges, with the board shown and numbered after each.
    LegalMoves,
    NotAKnightsMove,
    TopEdge,
    BottomEdge,
    LeftEdge,
    RightEdge,
    Visited,
    /// A refused move must not use up a number.
    Numbering,
    DeadEnd,
    /// The game must end when no square is left.
    LastSquare,
    OneMoveLeft,
    Tour,
}

impl fmt::Display for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl Scenario {
    /// Whether the program must end the game by itself after the last move.
    pub fn must_end(self) -> bool {
        matches!(self, Self::DeadEnd | Self::LastSquare)
    }

    /// Whether this scenario's games have illegal moves in them.
    pub fn has_refusals(self) -> bool {
        !self.must_end() && !matches!(self, Self::LegalMoves | Self::OneMoveLeft | Self::Tour)
    }

    /// What is said of a program that passes.
    pub fn pass_message(self) -> &'static str {
        match self {
            Self::LegalMoves => "your game makes and shows every legal move",
            Self::NotAKnightsMove => "your game rejects moves that a knight cannot make",
            Self::TopEdge | Self::BottomEdge | Self::LeftEdge | Self::RightEdge => {
                "your game keeps the knight on the board"
            }
            Self::Visited => "your game rejects moves to visited squares",
            Self::Numbering => "your game does not count a rejected move as a visit",
            Self::DeadEnd | Self::LastSquare => "your game ends when the knight is stuck",
            Self::OneMoveLeft => "your game continues while the knight has a legal move",
            Self::Tour => "your game lets the knight complete a whole tour",
        }
    }

    /// The same for the same variant, counted from 1, in every release.
    pub fn games(self, variant: usize) -> Vec<Script> {
        let mut dice = Dice::new(&format!("{self} {variant}"));
        let kinds = match self {
            // A program that lacks one kind of refusal can still show its numbering with another.
            Self::Numbering => vec![Self::NotAKnightsMove, Self::BottomEdge, Self::Visited],
            _ => vec![self],
        };
        kinds
            .into_iter()
            .map(|kind| kind.first_success(variant, &mut dice))
            .collect()
    }

    fn first_success(self, variant: usize, dice: &mut Dice) -> Script {
        loop {
            if let Some(game) = self.attempt(variant, dice) {
                return game.script;
            }
        }
    }

    /// Plays at random, and gives up if the game does not turn out as the scenario needs.
    fn attempt(self, variant: usize, dice: &mut Dice) -> Option<ScriptBuilder> {
        match self {
            Self::LegalMoves => legal_moves(variant, dice),
            Self::NotAKnightsMove | Self::Numbering => other_moves(dice),
            Self::TopEdge => over_the_edge(|square| square.y, dice),
            Self::BottomEdge => over_the_edge(|square| LAST - square.y, dice),
            Self::LeftEdge => over_the_edge(|square| square.x, dice),
            Self::RightEdge => over_the_edge(|square| LAST - square.x, dice),
            Self::Visited => revisits(dice),
            Self::DeadEnd => dead_end(variant, dice),
            Self::OneMoveLeft => one_move_left(MOVES[variant % MOVES.len()], dice),
            Self::Tour | Self::LastSquare => tour(dice),
        }
    }
}

struct ScriptBuilder {
    board: TourBoard,
    knight: Point,
    script: Script,
}

impl ScriptBuilder {
    fn new(start: Point) -> Self {
        Self {
            board: board_with_knight_on(start),
            knight: start,
            script: Script {
                start,
                moves: Vec::new(),
            },
        }
    }

    fn anywhere(wanted: impl Fn(Point) -> bool, dice: &mut Dice) -> Option<Self> {
        pick(SIZE.squares().filter(|&square| wanted(square)), dice).map(Self::new)
    }

    fn legal(&self) -> impl Iterator<Item = Move> {
        MOVES.into_iter().filter(|&step| self.board.is_legal(step))
    }

    fn onward(&self, step: Move) -> usize {
        self.board.access_number(self.knight + step).unwrap_or(0)
    }

    fn would_leave_only(&self, step: Move, only: Move) -> bool {
        self.onward(step) == 1 && self.board.visit_number(self.knight + step + only) == Some(0)
    }

    fn play(&mut self, step: Move) {
        self.knight = self.board.make_move(step).unwrap_or(self.knight);
        self.script.moves.push(step);
    }

    /// Makes a legal move to a square that is `wanted` and leaves a choice of moves.
    fn go(&mut self, wanted: impl Fn(Point) -> bool, dice: &mut Dice) -> Option<()> {
        let steps = self
            .legal()
            .filter(|&step| wanted(self.knight + step) && self.onward(step) >= 2);
        pick(steps, dice).map(|step| self.play(step))
    }

    /// The last position need not be shown, so two more moves bring all that went before into view.
    fn finish(mut self, dice: &mut Dice) -> Option<Self> {
        self.go(is_inner, dice)?;
        self.go(is_inner, dice)?;
        Some(self)
    }
}

fn pick<T: Copy>(options: impl Iterator<Item = T>, dice: &mut Dice) -> Option<T> {
    let options: Vec<T> = options.collect();
    (!options.is_empty()).then(|| options[dice.below(options.len())])
}

fn is_inner(square: Point) -> bool {
    (1..LAST).contains(&square.x) && (1..LAST).contains(&square.y)
}

fn legal_moves(variant: usize, dice: &mut Dice) -> Option<ScriptBuilder> {
    const LENGTH: usize = 14;
    let (x, y) = [(LAST, LAST), (0, 0), (LAST, 0), (0, LAST)][variant % 4];
    let mut game = ScriptBuilder::new(Point::new(x, y));
    (0..LENGTH).try_for_each(|_| game.go(|_| true, dice))?;
    let path = game.script.path();
    let reaches_every_edge = [0, LAST].iter().all(|&edge| {
        path[1..].iter().any(|square| square.x == edge)
            && path[1..].iter().any(|square| square.y == edge)
    });
    if !reaches_every_edge || !MOVES.iter().all(|step| game.script.moves.contains(step)) {
        return None;
    }
    game.finish(dice)
}

/// Moves that the usual wrong tests let through, such as "the offsets add up to 3". Two come in a
/// row.
fn other_moves(dice: &mut Dice) -> Option<ScriptBuilder> {
    const ROUNDS: [&[(i32, i32)]; 6] = [
        &[(1, 1)],
        &[(0, 3)],
        &[(2, 2), (1, 0)],
        &[(3, 0)],
        &[(0, 2)],
        &[(3, 1), (2, 3)],
    ];
    let mut game = ScriptBuilder::anywhere(is_inner, dice)?;
    for round in ROUNDS {
        game.go(is_inner, dice)?;
        for &(x, y) in round {
            let signed = [(x, y), (-x, y), (x, -y), (-x, -y)].map(|(x, y)| Move::new(x, y));
            let free = signed
                .into_iter()
                .filter(|&step| game.board.visit_number(game.knight + step) == Some(0));
            game.play(pick(free, dice)?);
        }
    }
    game.finish(dice)
}

/// Tries each move over one edge, from the line next to it and then from the edge itself.
fn over_the_edge(distance: fn(Point) -> i32, dice: &mut Dice) -> Option<ScriptBuilder> {
    let mut game =
        ScriptBuilder::anywhere(|square| is_inner(square) && distance(square) == 3, dice)?;
    for (line, then) in [(1, 2), (0, 1)] {
        game.go(|square| distance(square) == line, dice)?;
        let knight = game.knight;
        let (over, others): (Vec<Move>, _) =
            MOVES.iter().partition(|&&step| distance(knight + step) < 0);
        // Near a corner another edge would be tested too.
        if !others.iter().all(|&step| SIZE.contains(knight + step)) {
            return None;
        }
        for step in over {
            // If it wraps onto a visited square, it is refused for the wrong reason.
            let index = (knight + step).y * (LAST + 1) + (knight + step).x;
            let wrapped = Point::new(index % (LAST + 1), index / (LAST + 1));
            if game.board.visit_number(wrapped) > Some(0) {
                return None;
            }
            game.play(step);
        }
        game.go(|square| distance(square) == then, dice)?;
    }
    game.finish(dice)
}

/// Tries to go straight back, then to the start, then to a square in between.
fn revisits(dice: &mut Dice) -> Option<ScriptBuilder> {
    let mut game = ScriptBuilder::anywhere(is_inner, dice)?;
    for (moves, back_to) in [(2, 1), (1, 0), (2, 2)] {
        (0..moves).try_for_each(|_| game.go(is_inner, dice))?;
        let step = game.script.path()[back_to] - game.knight;
        if !MOVES.contains(&step) {
            return None;
        }
        game.play(step);
    }
    game.finish(dice)
}

/// Wanders until the next move can lead to a square that is `wanted`, and makes that move.
fn wander_into(
    wanted: impl Fn(&ScriptBuilder, Move) -> bool,
    dice: &mut Dice,
) -> Option<ScriptBuilder> {
    let mut game = ScriptBuilder::anywhere(is_inner, dice)?;
    loop {
        let found = game.legal().find(|&step| wanted(&game, step));
        if let Some(step) = found {
            game.play(step);
            return Some(game);
        }
        game.go(|_| true, dice)?;
    }
}

/// On the side edges, a test for being stuck that wraps around still sees a move.
fn dead_end(variant: usize, dice: &mut Dice) -> Option<ScriptBuilder> {
    let places: [fn(Point) -> bool; 4] = [
        is_inner,
        |at| at.x == 0,
        |at| at.x == LAST,
        |at| at.y == 0 || at.y == LAST,
    ];
    wander_into(
        |game, step| places[variant % 4](game.knight + step) && game.onward(step) == 0,
        dice,
    )
}

fn one_move_left(only: Move, dice: &mut Dice) -> Option<ScriptBuilder> {
    let mut game = wander_into(|game, step| game.would_leave_only(step, only), dice)?;
    if game.onward(only) < 2 {
        return None;
    }
    game.play(only);
    game.finish(dice)
}

/// By Warnsdorff's rule, and not by the solver, whose tours may change between releases.
fn tour(dice: &mut Dice) -> Option<ScriptBuilder> {
    let mut game = ScriptBuilder::anywhere(|_| true, dice)?;
    while let Some(fewest) = game.legal().map(|step| game.onward(step)).min() {
        let step = pick(
            game.legal().filter(|&step| game.onward(step) == fewest),
            dice,
        )?;
        game.play(step);
    }
    game.board.is_complete().then_some(game)
}
