//! Generates the scripted games for the `game` judge. Each scenario tests one rule, such as
//! rejecting a move to a visited square, and its games are generated at random from a fixed seed.
//!
//! One bug should fail only the scenario that tests for it. So the rest of each game avoids the
//! edges where it can, and avoids positions with only one legal move.

use std::fmt;

use serde::{Deserialize, Serialize};
use tourboard::{MOVES, Move, Point, TourBoard};

use super::script::{SIZE, Script, board_with_knight_on};
use crate::judges::seeded_random::SeededRandom;

/// The index of the last row, and of the last column.
const LAST: i32 = 7;

/// The rule that a scripted game tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scenario {
    /// The game makes all eight moves and reaches all four edges. The program must print a
    /// correctly numbered board for each move.
    LegalMoves,
    NotAKnightsMove,
    TopEdge,
    BottomEdge,
    LeftEdge,
    RightEdge,
    Visited,
    /// A rejected move must not use up a visit number.
    Numbering,
    DeadEnd,
    /// The game must end when every square has been visited.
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

    /// Returns the message for a test case that passes.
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

    /// Generates the games of one test case. `variant` counts from 1, and the same variant must
    /// give the same games in every release.
    pub fn games(self, variant: usize) -> Vec<Script> {
        let mut rng = SeededRandom::new(&format!("{self} {variant}"));
        let kinds = match self {
            // Use three kinds of illegal move, so that a program that fails to reject one kind can
            // still pass the numbering test with another.
            Self::Numbering => vec![Self::NotAKnightsMove, Self::BottomEdge, Self::Visited],
            _ => vec![self],
        };
        kinds
            .into_iter()
            .map(|kind| kind.first_success(variant, &mut rng))
            .collect()
    }

    fn first_success(self, variant: usize, rng: &mut SeededRandom) -> Script {
        loop {
            if let Some(game) = self.attempt(variant, rng) {
                return game.script;
            }
        }
    }

    /// Plays one random game. Returns `None` if the game does not meet the scenario's needs.
    fn attempt(self, variant: usize, rng: &mut SeededRandom) -> Option<ScriptBuilder> {
        match self {
            Self::LegalMoves => legal_moves(variant, rng),
            Self::NotAKnightsMove | Self::Numbering => other_moves(rng),
            Self::TopEdge => over_the_edge(|square| square.y, rng),
            Self::BottomEdge => over_the_edge(|square| LAST - square.y, rng),
            Self::LeftEdge => over_the_edge(|square| square.x, rng),
            Self::RightEdge => over_the_edge(|square| LAST - square.x, rng),
            Self::Visited => revisits(rng),
            Self::DeadEnd => dead_end(variant, rng),
            Self::OneMoveLeft => one_move_left(MOVES[variant % MOVES.len()], rng),
            Self::Tour | Self::LastSquare => tour(rng),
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

    fn anywhere(wanted: impl Fn(Point) -> bool, rng: &mut SeededRandom) -> Option<Self> {
        pick(SIZE.squares().filter(|&square| wanted(square)), rng).map(Self::new)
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

    /// Makes a random legal move to a `wanted` square from which there are at least two moves.
    /// Returns `None` if there is no such move.
    fn go(&mut self, wanted: impl Fn(Point) -> bool, rng: &mut SeededRandom) -> Option<()> {
        let steps = self
            .legal()
            .filter(|&step| wanted(self.knight + step) && self.onward(step) >= 2);
        pick(steps, rng).map(|step| self.play(step))
    }

    /// Adds two legal moves at the end. A program need not print the last position, so these moves
    /// make sure that it prints the result of every earlier move.
    fn finish(mut self, rng: &mut SeededRandom) -> Option<Self> {
        self.go(is_inner, rng)?;
        self.go(is_inner, rng)?;
        Some(self)
    }
}

fn pick<T: Copy>(options: impl Iterator<Item = T>, rng: &mut SeededRandom) -> Option<T> {
    let options: Vec<T> = options.collect();
    (!options.is_empty()).then(|| options[rng.below(options.len())])
}

fn is_inner(square: Point) -> bool {
    (1..LAST).contains(&square.x) && (1..LAST).contains(&square.y)
}

fn legal_moves(variant: usize, rng: &mut SeededRandom) -> Option<ScriptBuilder> {
    const LENGTH: usize = 14;
    let (x, y) = [(LAST, LAST), (0, 0), (LAST, 0), (0, LAST)][variant % 4];
    let mut game = ScriptBuilder::new(Point::new(x, y));
    (0..LENGTH).try_for_each(|_| game.go(|_| true, rng))?;
    let path = game.script.path();
    let reaches_every_edge = [0, LAST].iter().all(|&edge| {
        path[1..].iter().any(|square| square.x == edge)
            && path[1..].iter().any(|square| square.y == edge)
    });
    if !reaches_every_edge || !MOVES.iter().all(|step| game.script.moves.contains(step)) {
        return None;
    }
    game.finish(rng)
}

/// Generates a game with offsets that are not knight's moves, but that common wrong checks accept,
/// such as "the offsets add up to 3". Some rounds have two illegal moves in a row.
fn other_moves(rng: &mut SeededRandom) -> Option<ScriptBuilder> {
    const ROUNDS: [&[(i32, i32)]; 6] = [
        &[(1, 1)],
        &[(0, 3)],
        &[(2, 2), (1, 0)],
        &[(3, 0)],
        &[(0, 2)],
        &[(3, 1), (2, 3)],
    ];
    let mut game = ScriptBuilder::anywhere(is_inner, rng)?;
    for round in ROUNDS {
        game.go(is_inner, rng)?;
        for &(x, y) in round {
            let signed = [(x, y), (-x, y), (x, -y), (-x, -y)].map(|(x, y)| Move::new(x, y));
            let free = signed
                .into_iter()
                .filter(|&step| game.board.visit_number(game.knight + step) == Some(0));
            game.play(pick(free, rng)?);
        }
    }
    game.finish(rng)
}

/// Generates a game that tries every move over one edge, first from the row or column next to the
/// edge and then from the edge itself. `distance` gives a square's distance from that edge.
fn over_the_edge(distance: fn(Point) -> i32, rng: &mut SeededRandom) -> Option<ScriptBuilder> {
    let mut game =
        ScriptBuilder::anywhere(|square| is_inner(square) && distance(square) == 3, rng)?;
    for (line, then) in [(1, 2), (0, 1)] {
        game.go(|square| distance(square) == line, rng)?;
        let knight = game.knight;
        let (over, others): (Vec<Move>, _) =
            MOVES.iter().partition(|&&step| distance(knight + step) < 0);
        // Reject a position near a corner, where a second edge would be tested too.
        if !others.iter().all(|&step| SIZE.contains(knight + step)) {
            return None;
        }
        for step in over {
            // In a flat array, a move over a side edge wraps onto another row. If that square is
            // visited, a program with no edge check would still reject the move.
            let index = (knight + step).y * (LAST + 1) + (knight + step).x;
            let wrapped = Point::new(index % (LAST + 1), index / (LAST + 1));
            if game.board.visit_number(wrapped) > Some(0) {
                return None;
            }
            game.play(step);
        }
        game.go(|square| distance(square) == then, rng)?;
    }
    game.finish(rng)
}

/// Generates a game that tries to move to three visited squares: the previous square, the starting
/// square, and a square in the middle of the path.
fn revisits(rng: &mut SeededRandom) -> Option<ScriptBuilder> {
    let mut game = ScriptBuilder::anywhere(is_inner, rng)?;
    for (moves, back_to) in [(2, 1), (1, 0), (2, 2)] {
        (0..moves).try_for_each(|_| game.go(is_inner, rng))?;
        let step = game.script.path()[back_to] - game.knight;
        if !MOVES.contains(&step) {
            return None;
        }
        game.play(step);
    }
    game.finish(rng)
}

/// Makes random moves until some legal move is `wanted`, and then makes that move. Returns `None`
/// if it runs out of moves first.
fn wander_into(
    wanted: impl Fn(&ScriptBuilder, Move) -> bool,
    rng: &mut SeededRandom,
) -> Option<ScriptBuilder> {
    let mut game = ScriptBuilder::anywhere(is_inner, rng)?;
    loop {
        let found = game.legal().find(|&step| wanted(&game, step));
        if let Some(step) = found {
            game.play(step);
            return Some(game);
        }
        game.go(|_| true, rng)?;
    }
}

/// Generates a game that ends with the knight stuck. Some variants end on the left or right edge,
/// where a check that wraps around to the next row still finds a move.
fn dead_end(variant: usize, rng: &mut SeededRandom) -> Option<ScriptBuilder> {
    let places: [fn(Point) -> bool; 4] = [
        is_inner,
        |at| at.x == 0,
        |at| at.x == LAST,
        |at| at.y == 0 || at.y == LAST,
    ];
    wander_into(
        |game, step| places[variant % 4](game.knight + step) && game.onward(step) == 0,
        rng,
    )
}

fn one_move_left(only: Move, rng: &mut SeededRandom) -> Option<ScriptBuilder> {
    let mut game = wander_into(|game, step| game.would_leave_only(step, only), rng)?;
    if game.onward(only) < 2 {
        return None;
    }
    game.play(only);
    game.finish(rng)
}

/// Generates a whole tour by Warnsdorff's rule. It does not use the solver, whose tours may change
/// between releases.
fn tour(rng: &mut SeededRandom) -> Option<ScriptBuilder> {
    let mut game = ScriptBuilder::anywhere(|_| true, rng)?;
    while let Some(fewest) = game.legal().map(|step| game.onward(step)).min() {
        let step = pick(
            game.legal().filter(|&step| game.onward(step) == fewest),
            rng,
        )?;
        game.play(step);
    }
    game.board.is_complete().then_some(game)
}
