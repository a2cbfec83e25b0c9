//! Draws the game's board, with colours and labels in a terminal, and as plain numbers for a pipe
//! or a file.

use anstyle::{Ansi256Color, Color, Style};
use knights_tour::Point;
use tourboard::TourBoard;

use super::squares::{file, flip};

const LIGHT: Style = black_on(230);
const DARK: Style = black_on(180);
const KNIGHT: Style = black_on(75).bold();
const LEGAL: Style = black_on(114).bold();
const LABEL: Style = Style::new().dimmed();

const fn black_on(background: u8) -> Style {
    Ansi256Color(16)
        .on_default()
        .bg_color(Some(Color::Ansi256(Ansi256Color(background))))
}

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// Bare numbers and dots, for a pipe or a file.
    Plain,
    /// A board with labels and colours, for a terminal. The knight and its legal moves are also
    /// shown by characters, so they stay visible with `NO_COLOR`.
    Marked,
}

impl View {
    pub fn board(self, board: &TourBoard) -> String {
        self.draw(board, |square| match board.visit_number(square) {
            Some(number @ 1..) => number.to_string(),
            _ if self == Self::Marked && is_legal_target(board, square) => "*".to_owned(),
            _ => ".".to_owned(),
        })
    }

    /// Draws the board with each unvisited square's access number, which is how many unvisited
    /// squares are a knight's move from it.
    pub fn access_numbers(self, board: &TourBoard) -> String {
        self.draw(board, |square| {
            match (board.visit_number(square), board.access_number(square)) {
                (Some(0), Some(access)) => access.to_string(),
                _ => "-".to_owned(),
            }
        })
    }

    fn draw(self, board: &TourBoard, text: impl Fn(Point) -> String) -> String {
        let size = board.size();
        let width = size.area().to_string().len().max(2);
        let columns = || 0..size.cols as i32;
        let rows = (0..size.rows as i32).rev().map(|y| {
            let squares = columns().map(|x| Point::new(x, y));
            match self {
                Self::Plain => {
                    squares
                        .map(|square| format!(" {:>width$}", text(square)))
                        .collect::<String>()
                        + "\n"
                }
                Self::Marked => {
                    let cells: String = squares
                        .map(|square| marked_cell(board, square, &text(square), width))
                        .collect();
                    format!(
                        "{LABEL}{:>3}{LABEL:#} {cells} {LABEL}{}{LABEL:#}\n",
                        flip(size, y),
                        y + 1
                    )
                }
            }
        });
        let rows: String = rows.collect();
        let labels = |label: fn(i32) -> String| {
            let labels: String = columns()
                .map(|x| format!(" {:>width$} ", label(x)))
                .collect();
            format!("    {LABEL}{labels}{LABEL:#}\n")
        };
        match self {
            Self::Plain => rows,
            Self::Marked => labels(|x| x.to_string()) + &rows + &labels(|x| file(x).to_string()),
        }
    }
}

fn marked_cell(board: &TourBoard, square: Point, text: &str, width: usize) -> String {
    if board.position() == Some(square) {
        return format!("{KNIGHT}[{text:>width$}]{KNIGHT:#}");
    }
    let style = match (square.x + square.y) % 2 {
        _ if is_legal_target(board, square) => LEGAL,
        0 => DARK,
        _ => LIGHT,
    };
    format!("{style} {text:>width$} {style:#}")
}

fn is_legal_target(board: &TourBoard, square: Point) -> bool {
    board
        .position()
        .is_some_and(|position| board.is_legal(square - position))
}
