//! Makes the calls that the grader names, on a student's `TourBoard`, and prints what each answers.
//! It is built as a module of the student's crate.
//!
//! To fit another interface, edit the lines between each `begin` and its `end`, and the declaration after
//! the colon, which students are shown. A part that does not compile is left out, and costs only the cases
//! that need it. docs/judges.md lists the calls and their answers.
#![allow(warnings)]

pub fn main() {
    let mut calls: Vec<(String, i32, i32)> = Vec::new();
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let number = |word: &str| word.parse().unwrap_or(0);
        calls.extend(words.chunks_exact(3).map(|call| (call[0].into(), number(call[1]), number(call[2]))));
        if words.contains(&"end") {
            break;
        }
    }
    // begin new: fn new(size: Size) -> Result<TourBoard, E>
    let mut made: Option<crate::TourBoard> = None;
    // end new
    for (name, a, b) in calls {
        // begin moves: const MOVES: [Move; 8]
        if name == "moves" {
            calling("MOVES");
            answer(crate::MOVES.iter().map(|step| format!("({}, {}) ", step.x, step.y)).collect::<String>());
        }
        // end moves
        // begin new: fn new(size: Size) -> Result<TourBoard, E>
        if name == "new" {
            calling(&format!("let mut board = TourBoard::new(Size {{ rows: {a}, cols: {b} }})"));
            made = Made::board(crate::TourBoard::new(crate::Size { rows: a as _, cols: b as _ }));
            answer(made.verdict());
        }
        let Some(board) = &mut made else { continue };
        // begin size: fn size(&self) -> Size
        if name == "size" {
            calling("board.size()");
            let size = board.size();
            answer(format!("({}, {})", size.rows, size.cols));
        }
        // end size
        // begin number: fn visit_number(&self, square: Point) -> Option<u32>
        if name == "number" {
            calling(&format!("board.visit_number(Point::new({a}, {b}))"));
            let number: Option<_> = board.visit_number(crate::Point::new(a as _, b as _));
            answer(number.map_or("none".to_owned(), |number| number.to_string()));
        }
        // end number
        // begin place: fn place(&mut self, start: Point) -> Result<(), E>
        if name == "place" {
            calling(&format!("board.place(Point::new({a}, {b}))"));
            answer(board.place(crate::Point::new(a as _, b as _)).verdict());
        }
        // end place
        // begin position: fn position(&self) -> Option<Point>
        if name == "position" {
            calling("board.position()");
            let position: Option<crate::Point> = board.position();
            answer(position.map_or("none".to_owned(), |square| format!("({}, {})", square.x, square.y)));
        }
        impl Square for Option<crate::Point> {
            fn show_square(&self) {
                println!("\n@@square {}", self.as_ref().map_or("None".to_owned(), |at| format!("({}, {})", at.x, at.y)));
            }
        }
        impl<E> Square for Result<crate::Point, E> {
            fn show_square(&self) {
                self.as_ref().ok().map(|at| crate::Point::new(at.x, at.y)).show_square();
            }
        }
        // end position
        // begin legal: fn is_legal(&self, step: Move) -> bool
        if name == "legal" {
            calling(&format!("board.is_legal(Move::new({a}, {b}))"));
            answer(board.is_legal(crate::Point::new(a as _, b as _)).is_yes());
        }
        // end legal
        // begin move: fn make_move(&mut self, step: Move) -> Result<Point, E>
        if name == "move" {
            calling(&format!("board.make_move(Move::new({a}, {b}))"));
            let outcome = board.make_move(crate::Point::new(a as _, b as _));
            (&outcome).show_square();
            answer(outcome.verdict());
        }
        // end move
        // begin undo: fn undo(&mut self) -> Option<Point>
        if name == "undo" {
            calling("board.undo()");
            (&board.undo()).show_square();
            answer("done");
        }
        // end undo
        // begin complete: fn is_complete(&self) -> bool
        if name == "complete" {
            calling("board.is_complete()");
            answer(board.is_complete().is_yes());
        }
        // end complete
        // begin print: impl Display for TourBoard
        if name == "print" {
            calling("print!(\"{board}\")");
            print!("{board}");
            answer("done");
        }
        // end print
        // end new
    }
}

// The marks keep whatever the class itself prints from being taken for an answer.
fn calling(code: &str) {
    println!("\n@@call {code}");
}

fn answer(text: impl std::fmt::Display) {
    println!("\n@@answer {text}");
}

/// Shows the square that a method returned. Any other result takes the second trait, which is mute.
trait Square {
    fn show_square(&self);
}

trait NoSquare {
    fn show_square(&self) {}
}

impl<T> NoSquare for &T {}

/// Yes or no, whether as a `bool`, an `Option` or a `Result` with any error.
trait YesOrNo {
    fn is_yes(&self) -> bool;

    fn verdict(&self) -> &'static str {
        if self.is_yes() { "accepted" } else { "refused" }
    }
}

impl YesOrNo for bool {
    fn is_yes(&self) -> bool {
        *self
    }
}

impl<T> YesOrNo for Option<T> {
    fn is_yes(&self) -> bool {
        self.is_some()
    }
}

impl<T, E> YesOrNo for Result<T, E> {
    fn is_yes(&self) -> bool {
        self.is_ok()
    }
}

/// What `new` returns. One that cuts a side down to 15 has no need to fail.
trait Made<Board> {
    fn board(self) -> Option<Board>;
}

impl<Board> Made<Board> for Board {
    fn board(self) -> Option<Board> {
        Some(self)
    }
}

impl<Board> Made<Board> for Option<Board> {
    fn board(self) -> Option<Board> {
        self
    }
}

impl<Board, E> Made<Board> for Result<Board, E> {
    fn board(self) -> Option<Board> {
        self.ok()
    }
}
