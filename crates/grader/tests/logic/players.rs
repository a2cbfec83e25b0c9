//! Imitates students' games, so that the judge can be tested on every combination of input format,
//! layout and bug.

use std::time::Duration;

use grader::sandbox::{Death, Ending, Run};
use tourboard::{MOVES, Move, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    OffsetsAddUpToThree,
    ChecksOnlyTheIndex,
    CrashesOverTheTop,
    ForgetsVisits,
    CountsRefusals,
    NeverStuck,
    StuckMissesAMove,
    QuitsOnRefusal,
    RefusesTheLastColumn,
}

#[derive(Clone, Copy, Debug)]
pub enum AtEndOfInput {
    Exits,
    Crashes,
    Spins,
}

/// The form in which a game asks for a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AsksFor {
    Offset,
    Square,
    /// A chess name such as `b3`, with rank 1 at the bottom. The start is typed in the same way.
    ChessName,
    /// A key for each of the eight moves, beginning with this one.
    KeyOfAllMoves(u8),
    /// The place of a move among the legal ones, counted from 1.
    PlaceAmongLegalMoves,
}

#[derive(Clone, Copy, Debug)]
pub enum Beside {
    AccessNumbers,
    Legend,
}

/// A game's output layout and input format, which must make no difference to its mark.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    pub name: &'static str,
    /// Draws one square, given its visit number or 0, whether the knight is on it, and its access
    /// number.
    pub cell: fn(u32, bool, usize) -> String,
    pub prompt: &'static str,
    pub refusal: &'static str,
    pub reprints_after_refusal: bool,
    pub shows_access_numbers: bool,
    pub shows_last_position: bool,
    pub last_question: Option<&'static str>,
    pub at_end_of_input: AtEndOfInput,
    pub asks_for: AsksFor,
    /// Extra text that is printed to the right of each row of the board.
    pub beside: Option<Beside>,
}

const PLAIN: Habits = Habits {
    name: "numbers",
    cell: |number, _, _| format!("{number:3}"),
    prompt: "Move: ",
    refusal: "Illegal move.\n",
    reprints_after_refusal: true,
    shows_access_numbers: false,
    shows_last_position: false,
    last_question: None,
    at_end_of_input: AtEndOfInput::Exits,
    asks_for: AsksFor::Offset,
    beside: None,
};

pub const HABITS: [Habits; 9] = [
    PLAIN,
    Habits {
        name: "access numbers beside the board",
        beside: Some(Beside::AccessNumbers),
        ..PLAIN
    },
    Habits {
        name: "a legend beside the board",
        beside: Some(Beside::Legend),
        ..PLAIN
    },
    Habits {
        name: "from zero, with access numbers",
        cell: |number, _, _| format!("{:3}", i64::from(number) - 1),
        prompt: "Offsets, such as 2 -1: ",
        shows_access_numbers: true,
        shows_last_position: true,
        at_end_of_input: AtEndOfInput::Spins,
        ..PLAIN
    },
    Habits {
        name: "a knight and numbers in boxes",
        cell: |number, knight, _| match number {
            _ if knight => "[ K]".into(),
            0 => "[  ]".into(),
            _ => format!("[{number:2}]"),
        },
        reprints_after_refusal: false,
        last_question: Some("Play again? (y/n) "),
        at_end_of_input: AtEndOfInput::Crashes,
        ..PLAIN
    },
    Habits {
        name: "packed ticks, in German",
        cell: |number, knight, _| {
            (if knight {
                "S"
            } else if number > 0 {
                "x"
            } else {
                "."
            })
            .into()
        },
        prompt: "Zug?\n",
        refusal: "",
        last_question: Some("Noch eine Runde?\n"),
        ..PLAIN
    },
    Habits {
        name: "ticks among access numbers",
        cell: |number, _, access| {
            if number > 0 {
                " *".into()
            } else {
                format!(" {access}")
            }
        },
        reprints_after_refusal: false,
        shows_last_position: true,
        last_question: Some("Press any key to continue . . . "),
        ..PLAIN
    },
    Habits {
        name: "ones and zeros",
        cell: |number, _, _| format!(" {}", number.min(1)),
        shows_access_numbers: true,
        ..PLAIN
    },
    Habits {
        name: "silent",
        prompt: "",
        refusal: "",
        shows_last_position: true,
        ..PLAIN
    },
];

struct Player<'a> {
    habits: Habits,
    slip: Option<Slip>,
    input: &'a [String],
    /// Whether the imitated system reports when the program reads its input.
    watched: bool,
    board: [u32; 64],
    knight: Point,
    output: String,
    asked_at: Vec<usize>,
}

fn row_and_column(line: &str) -> Option<Point> {
    let pair = line.parse::<Point>().ok()?;
    Some(Point::new(pair.y, pair.x))
}

/// Returns the run that a game with these habits and this bug would produce for `input`.
pub fn play(habits: Habits, slip: Option<Slip>, input: &[String], watched: bool) -> Run {
    let mut player = Player {
        habits,
        slip,
        input,
        watched,
        board: [0; 64],
        knight: Point::default(),
        output: "Start: ".into(),
        asked_at: Vec::new(),
    };
    let ending = player.game().err().unwrap_or(Ending::Exited(0));
    Run {
        files: Vec::new(),
        stdout: player.output.into(),
        stderr: Vec::new(),
        cpu: Duration::ZERO,
        ending,
        asked_at: watched.then_some(player.asked_at),
    }
}

fn index(square: Point) -> usize {
    (8 * square.y + square.x) as usize
}

fn crash() -> Ending {
    Ending::Killed(Death {
        name: "a segmentation fault (SIGSEGV)".into(),
        is_abort: false,
    })
}

impl Player<'_> {
    fn has(&self, slip: Slip) -> bool {
        self.slip == Some(slip)
    }

    fn read(&mut self, prompt: &str) -> Result<String, Ending> {
        self.output += prompt;
        self.asked_at.push(self.output.len());
        match (
            self.input.get(self.asked_at.len() - 1),
            self.habits.at_end_of_input,
        ) {
            (Some(line), _) => Ok(line.clone()),
            _ if self.watched => Err(Ending::WaitingForInput),
            (None, AtEndOfInput::Exits) => Err(Ending::Exited(0)),
            (None, AtEndOfInput::Crashes) => Err(crash()),
            (None, AtEndOfInput::Spins) => {
                self.output += &format!("{}{prompt}", self.habits.refusal).repeat(20);
                Err(Ending::OutputLimit)
            }
        }
    }

    fn square(&self, line: &str) -> Option<Point> {
        match (self.habits.asks_for, line.as_bytes()) {
            (AsksFor::ChessName, &[file, rank]) => Some(Point::new(
                i32::from(file) - i32::from(b'a'),
                i32::from(b'8') - i32::from(rank),
            )),
            (AsksFor::ChessName, _) => None,
            _ => row_and_column(line),
        }
    }

    fn step(&self, line: &str) -> Option<Move> {
        let place = |first: u8| match line.as_bytes() {
            [key] => key.checked_sub(first).map(usize::from),
            _ => None,
        };
        match self.habits.asks_for {
            AsksFor::Offset => row_and_column(line),
            AsksFor::Square | AsksFor::ChessName => Some(self.square(line)? - self.knight),
            AsksFor::KeyOfAllMoves(first) => MOVES.get(place(first)?).copied(),
            AsksFor::PlaceAmongLegalMoves => {
                let mut legal = MOVES
                    .into_iter()
                    .filter(|&step| self.accepts(step) == Ok(true));
                legal.nth(place(b'1')?)
            }
        }
    }

    fn is_free(&self, square: Point) -> bool {
        (0..8).contains(&square.x) && (0..8).contains(&square.y) && self.board[index(square)] == 0
    }

    fn accepts(&self, step: Move) -> Result<bool, Ending> {
        let (target, is_knights) = (self.knight + step, MOVES.contains(&step));
        Ok(match self.slip {
            Some(Slip::OffsetsAddUpToThree) => {
                step.x.abs() + step.y.abs() == 3 && self.is_free(target)
            }
            Some(Slip::ChecksOnlyTheIndex) => {
                is_knights && self.board.get(index(target)) == Some(&0)
            }
            Some(Slip::CrashesOverTheTop) if target.y < 0 => return Err(crash()),
            Some(Slip::ForgetsVisits) => {
                is_knights && (0..8).contains(&target.x) && (0..8).contains(&target.y)
            }
            Some(Slip::RefusesTheLastColumn) if target.x == 7 => false,
            _ => is_knights && self.is_free(target),
        })
    }

    fn is_stuck(&self) -> bool {
        let tried = &MOVES[usize::from(self.has(Slip::StuckMissesAMove))..];
        !self.has(Slip::NeverStuck) && !tried.iter().any(|&step| self.is_free(self.knight + step))
    }

    fn grid(&self, cell: fn(u32, bool, usize) -> String) -> String {
        let square = |square: Point| {
            let access = MOVES
                .iter()
                .filter(|&&step| self.is_free(square + step))
                .count();
            cell(self.board[index(square)], square == self.knight, access)
                + if square.x == 7 { "\n" } else { "" }
        };
        grader::judges::game::SIZE.squares().map(square).collect()
    }

    fn show(&mut self) {
        let board = self.grid(self.habits.cell);
        let beside = match self.habits.beside {
            Some(Beside::AccessNumbers) => self.grid(|_, _, access| format!(" {access}")),
            Some(Beside::Legend) => " 1 is the start\n 0 is free\n".into(),
            None => String::new(),
        };
        let mut beside = beside.lines();
        for row in board.lines() {
            self.output += &format!("{row}{}\n", beside.next().unwrap_or_default());
        }
        if self.habits.shows_access_numbers {
            self.output += &format!("\n{}", self.grid(|_, _, access| format!(" {access}")));
        }
    }

    fn game(&mut self) -> Result<(), Ending> {
        let (mut count, mut moved) = (1, true);
        let start = self.read("")?;
        let start = self.square(&start).filter(|&square| self.is_free(square));
        self.knight = start.ok_or(Ending::Exited(1))?;
        self.board[index(self.knight)] = count;
        while !self.is_stuck() {
            if moved || self.habits.reprints_after_refusal {
                self.show();
            }
            let line = self.read(self.habits.prompt)?;
            let step = self.step(&line).unwrap_or_default();
            moved = self.accepts(step)?;
            count += u32::from(moved || self.has(Slip::CountsRefusals));
            if moved {
                let place = index(self.knight + step);
                (self.board[place], self.knight) =
                    (count, Point::new(place as i32 % 8, place as i32 / 8));
            } else if self.has(Slip::QuitsOnRefusal) {
                return Ok(());
            } else {
                self.output += self.habits.refusal;
            }
        }
        if self.habits.shows_last_position {
            self.show();
        }
        self.habits
            .last_question
            .map_or(Ok(()), |question| self.read(question).map(drop))
    }
}
