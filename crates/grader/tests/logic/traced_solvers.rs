//! Imitates the traced copy of a student's solver, which reports its array accesses and recursive
//! calls. A test names the design and the bugs that the imitation should have.

use std::sync::Arc;

use grader::judges::{Conditions, Input, Runner, ScriptedRunner};
use grader::sandbox::{Ending, Limits, Run, SandboxError};
use grader::trace::{Access, Index, MOST_EVENTS, SiteKind, Trace, TraceEvent, TraceSite, Value};
use tourboard::{MOVES, Point, Size};

use crate::scripts::printing;
use crate::solvers::solve;

/// The line numbers in the imaginary source file. Events from a line use the same number as their
/// site.
pub const MARKS_THE_START: usize = 1;
pub const TESTS_A_SQUARE: usize = 2;
pub const MARKS_A_SQUARE: usize = 3;
pub const CALLS_ITSELF: usize = 4;
pub const UNDOES_A_MOVE: usize = 5;
pub const RETURNS_TRUE: usize = 6;
pub const RETURNS_FALSE: usize = 7;

/// An imitated solver. `answers` lists the habits that decide its test cases, as for [`solve`].
/// `search` lists the design and bugs that its traced copy shows.
pub struct TracedSolver<'a> {
    answers: &'a str,
    search: &'a str,
    conditions: Conditions,
    /// The input of each run of the instrumented copy.
    pub traced_inputs: Vec<Input>,
}

impl<'a> TracedSolver<'a> {
    pub fn new(answers: &'a str, search: &'a str) -> Self {
        Self {
            answers,
            search,
            conditions: Conditions {
                follows_search: true,
                requires_recursion: true,
                ..ScriptedRunner::new(|input: &Input, _| solve(answers, input)).conditions
            },
            traced_inputs: Vec::new(),
        }
    }
}

impl Runner for TracedSolver<'_> {
    fn run(&mut self, input: &Input, _: Limits) -> Result<Run, SandboxError> {
        Ok(solve(self.answers, input))
    }

    fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    fn trace(&mut self, input: &Input, _: Limits) -> Result<Option<Trace>, SandboxError> {
        self.traced_inputs.push(input.clone());
        let typed = input.lines.join(" ");
        let numbers = typed.split(|c: char| !c.is_ascii_digit());
        let [rows, cols, x, y] = Vec::from_iter(numbers.flat_map(str::parse::<usize>))[..] else {
            return Ok(None);
        };
        let mut search = Search {
            habits: self.search.split(' ').collect(),
            size: Size { rows, cols },
            board: vec![vec![0; cols]; rows],
            events: Vec::new(),
        };
        if search.has("does-not-build") {
            return Ok(None);
        }
        let mut run = match search.has("stored") {
            true => solve("", input),
            false => search.main(Point::new(x as i32, y as i32)),
        };
        run.asked_at = Some(vec![0; input.lines.len()]);
        search.events.truncate(MOST_EVENTS);
        Ok(Some(Trace {
            run,
            events: search.events,
            sites: sites(),
        }))
    }
}

fn sites() -> Arc<[TraceSite]> {
    let each = (0..=RETURNS_FALSE).map(|line| TraceSite {
        file: "tour.cpp".into(),
        line,
        kind: match line {
            CALLS_ITSELF => SiteKind::Function {
                name: "solve".into(),
            },
            RETURNS_TRUE | RETURNS_FALSE => SiteKind::Return,
            _ => SiteKind::Array { is_in_try: false },
        },
    });
    each.collect()
}

struct Search<'a> {
    habits: Vec<&'a str>,
    size: Size,
    board: Vec<Vec<i64>>,
    events: Vec<TraceEvent>,
}

impl Search<'_> {
    fn has(&self, habit: &str) -> bool {
        self.habits.contains(&habit)
    }

    fn main(&mut self, start: Point) -> Run {
        if !self.has("start-unmarked") {
            self.access(MARKS_THE_START, start, Some(1));
        }
        let is_found = self.solve(start, 1);
        if self.events.len() >= MOST_EVENTS {
            return printing("", Ending::Exited(0));
        }
        let rows =
            self.board.iter().rev().map(|row| {
                String::from_iter(row.iter().map(|number| format!("{number:3}"))) + "\n"
            });
        let text = match is_found {
            true => rows.collect(),
            false if self.has("silent") => String::new(),
            false => "No tour is possible.\n".into(),
        };
        printing(text, Ending::Exited(0))
    }

    /// Reads a square, or writes `number` on it, and returns what the square held.
    fn access(&mut self, site: usize, square: Point, number: Option<i64>) -> Value {
        let border = if self.has("border") { 2 } else { 0 };
        let free = -i64::from(self.has("free-is-minus-one"));
        let shown = |number: i64| Value::Number(if number == 0 { free } else { number });
        let (mut held, mut before) = (Value::Outside, Value::Outside);
        if self.size.contains(square) {
            let cell = &mut self.board[square.y as usize][square.x as usize];
            (held, before) = (Value::Number(*cell), shown(*cell));
            *cell = number.unwrap_or(*cell);
        } else if border > 0 {
            before = Value::Number(99);
        }
        let (x, y) = (square.x + border, square.y + border);
        let index = match (self.has("flat"), self.has("x-first")) {
            (true, _) => Index::One(y * (self.size.cols as i32 + 2 * border) + x),
            (false, true) => Index::Two(x, y),
            (false, false) => Index::Two(y, x),
        };
        self.events.push(TraceEvent::Access(Access {
            site,
            array: 1,
            index,
            before,
            after: number.map(shown),
        }));
        held
    }

    fn solve(&mut self, from: Point, number: i64) -> bool {
        self.events.push(TraceEvent::Call {
            site: CALLS_ITSELF,
            arguments: [None; 8],
        });
        let is_found = self.try_moves(from, number);
        let site = if is_found {
            RETURNS_TRUE
        } else {
            RETURNS_FALSE
        };
        let value = is_found.into();
        self.events
            .extend([TraceEvent::Return { site, value }, TraceEvent::Leave]);
        is_found
    }

    fn try_moves(&mut self, from: Point, number: i64) -> bool {
        if number + i64::from(self.has("one-short")) == self.size.area() as i64 {
            return true;
        }
        let mut moves = Vec::from(MOVES);
        if self.has("seven-moves") {
            moves.pop();
        }
        if self.has("bad-offset") {
            moves[3] = Point::new(-1, -1);
        }
        for step in moves {
            let to = from + step;
            if self.events.len() >= MOST_EVENTS || !self.is_legal(to) {
                continue;
            }
            self.access(MARKS_A_SQUARE, to, Some(number + 1));
            if self.solve(to, number + 1) && !self.has("drops-the-result") {
                return true;
            }
            if self.has("greedy") {
                return false;
            }
            if !self.has("no-undo") {
                self.access(UNDOES_A_MOVE, to, Some(0));
            }
        }
        false
    }

    fn is_legal(&mut self, to: Point) -> bool {
        let allowed = Size {
            rows: self.size.rows + usize::from(self.has("one-row-too-many")),
            ..self.size
        };
        if !self.has("border") && !allowed.contains(to) {
            return false;
        }
        let held = self.access(TESTS_A_SQUARE, to, None);
        held == Value::Number(0) || (self.has("revisits") && held == Value::Number(2))
    }
}
