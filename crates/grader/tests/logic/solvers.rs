//! Imitates students' solvers. A test names the input format, the output layout and the bugs that
//! the imitation should have.

use std::collections::VecDeque;
use std::slice;

use grader::judges::Input;
use grader::judges::tour::Puzzle;
use grader::sandbox::{AfterInput, Ending, Run};
use tourboard::{MOVES, Move, Point, Size, TourBoard};

use crate::scripts::{killed, printing};

/// A faulty search that takes more steps than this counts as endless.
const MOST_STEPS: usize = 20_000;
const NO_TOUR: &str = "No tour is possible.\n";

/// Returns the run that a solver would produce for `input`. `habits` lists its habits and bugs,
/// separated by spaces.
pub fn solve(habits: &str, input: &Input) -> Run {
    let mut solver = Solver {
        habits: habits.split(' ').collect(),
        lines: input.lines.iter(),
        after: input.after,
        unread: VecDeque::new(),
        has_failed: false,
        args: &input.args,
        run: Run {
            asked_at: Some(Vec::new()),
            ..printing("", Ending::Exited(0))
        },
    };
    if let Err(ending) = solver.main() {
        solver.run.ending = ending;
    }
    solver.run
}

struct Solver<'a> {
    habits: Vec<&'a str>,
    lines: slice::Iter<'a, String>,
    after: AfterInput,
    unread: VecDeque<char>,
    /// Whether reading a number has failed. As with `cin`, nothing more is read after that.
    has_failed: bool,
    args: &'a [String],
    run: Run,
}

impl Solver<'_> {
    fn has(&self, habit: &str) -> bool {
        self.habits.contains(&habit)
    }

    fn say(&mut self, text: &str) {
        if self.has("no-prompts") && text.ends_with("? ") {
            return;
        }
        self.run.stdout.extend(text.bytes());
    }

    /// Reads the next line of input, and returns `false` if there is none.
    fn read_line(&mut self) -> Result<bool, Ending> {
        self.run
            .asked_at
            .as_mut()
            .unwrap()
            .push(self.run.stdout.len());
        match self.lines.next() {
            Some(line) => self.unread.extend(line.chars().chain(['\n'])),
            None if self.after == AfterInput::Stop => return Err(Ending::WaitingForInput),
            None => return Ok(false),
        }
        Ok(true)
    }

    fn skip_spaces(&mut self) -> Result<(), Ending> {
        while !self.has_failed && self.unread.front().is_none_or(|c| c.is_whitespace()) {
            if self.unread.pop_front().is_none() {
                self.has_failed = !self.read_line()?;
            }
        }
        Ok(())
    }

    fn read_mark(&mut self) -> Result<(), Ending> {
        self.skip_spaces()?;
        self.unread.pop_front();
        Ok(())
    }

    fn read_number(&mut self) -> Result<i32, Ending> {
        self.skip_spaces()?;
        let length = self
            .unread
            .iter()
            .take_while(|c| c.is_ascii_digit())
            .count();
        let number = self.unread.drain(..length).collect::<String>().parse();
        self.has_failed |= number.is_err();
        Ok(number.ok().filter(|_| !self.has_failed).unwrap_or(0))
    }

    fn read_size(&mut self) -> Result<Size, Ending> {
        self.say(if self.has("range-in-prompt") {
            "Size (min 1, max 15): "
        } else {
            "Size? "
        });
        let first = self.read_number()? as usize;
        let second = if self.has("one-side") {
            first
        } else {
            self.read_number()? as usize
        };
        Ok(if self.has("columns-first") {
            Size {
                rows: second,
                cols: first,
            }
        } else {
            Size {
                rows: first,
                cols: second,
            }
        })
    }

    fn read_start(&mut self) -> Result<Point, Ending> {
        self.say("Start? ");
        if self.has("chess-names") {
            self.skip_spaces()?;
            let file = self
                .unread
                .pop_front()
                .map_or(-1, |file| file as i32 - 'a' as i32);
            return Ok(Point::new(file, self.read_number()? - 1));
        }
        let has_brackets = !self.has("bare") && !self.has("comma");
        if has_brackets {
            self.read_mark()?;
        }
        let first = self.read_number()?;
        if !self.has("bare") {
            self.read_mark()?;
        }
        let second = self.read_number()?;
        if has_brackets {
            self.read_mark()?;
        }
        Ok(self.as_typed(Point::new(first, second)) - self.origin())
    }

    fn as_typed(&self, square: Point) -> Point {
        if self.has("row-first") {
            Point::new(square.y, square.x)
        } else {
            square
        }
    }

    fn origin(&self) -> Point {
        if self.has("from-one") {
            Point::new(1, 1)
        } else {
            Point::new(0, 0)
        }
    }

    fn read_puzzle(&mut self) -> Result<Puzzle, Ending> {
        if self.has("reads-nothing") {
            return Ok(Puzzle::new(8, 8, 0, 0));
        }
        if self.has("arguments") {
            self.unread.extend(self.args.join(" ").chars());
            self.lines = [].iter();
            if self.args.len() < 4 {
                self.say("Usage: tour rows columns x y\n");
                return Err(Ending::Exited(2));
            }
        }
        while self.has("reads-to-end") && self.read_line()? {}
        if self.has("press-enter") {
            self.say("Press Enter to begin.\n");
            self.read_line()?;
            self.unread.pop_front();
        }
        if self.has("menu") {
            self.say("1 to solve, 2 to leave\n");
            if self.read_number()? != 1 {
                return Err(Ending::Exited(0));
            }
        }
        let early_start = if self.has("start-first") {
            Some(self.read_start()?)
        } else {
            None
        };
        let size = self.read_size()?;
        if self.has("key-of-squares") {
            for row in 0..size.rows.min(15) {
                let numbers =
                    (1..=size.cols.min(15)).map(|col| format!("{:3}", row * size.cols + col));
                self.say(&(String::from_iter(numbers) + "\n"));
            }
        }
        let start = early_start.map_or_else(|| self.read_start(), Ok)?;
        if self.has("asks-for-more") {
            self.say("Which method? ");
            self.read_mark()?;
        }
        self.say("\n");
        Ok(Puzzle {
            size,
            start: if self.has("ignores-start") {
                Point::new(0, 0)
            } else {
                start
            },
        })
    }

    fn main(&mut self) -> Result<(), Ending> {
        if self.has("banner") {
            self.say("No tour is possible on some boards.\n");
        }
        if self.has("example-board") {
            self.say("For example:\n3 6 11 8\n12 9 2 5\n1 4 7 10\n\n");
        }
        let puzzle = self.read_puzzle()?;
        let is_good = TourBoard::new(puzzle.size).is_ok() && puzzle.size.contains(puzzle.start);
        if !is_good && !self.has("checks-nothing") {
            self.say(if self.has("finnish") {
                "Tuo ei kelpaa.\n"
            } else {
                "Invalid input.\n"
            });
            return Err(Ending::Exited(1));
        }
        let path = if is_good { self.search(puzzle)? } else { None };
        if self.has("counts") {
            self.say(&format!("Total: {}\n", usize::from(path.is_some())));
        }
        if let Some(path) = &path {
            self.say(&self.board(puzzle.size, path));
        }
        if path.is_none() || self.has("missing-else") {
            self.deny()?;
        }
        self.linger()
    }

    fn search(&self, Puzzle { size, start }: Puzzle) -> Result<Option<Vec<Point>>, Ending> {
        if size.area() == 64 && self.has("skips-8x8") {
            return Err(Ending::CpuLimit);
        }
        if (size.area() == 64 && self.has("wrong-on-8x8"))
            || (size.rows.min(size.cols) < 5 && self.has("needs-five"))
            || (self.has("knows-one-tour") && (size.area(), start) != (25, Point::new(0, 0)))
        {
            return Ok(None);
        }
        if self.has("canned") {
            return Ok(Some(size.squares().collect()));
        }
        let slips = [
            "bad-offset",
            "one-short",
            "greedy",
            "keeps-failed-moves",
            "start-unmarked",
        ];
        if !slips.iter().any(|slip| self.has(slip)) {
            return Ok(knights_tour::solve(size, start)
                .ok()
                .map(|tour| tour.squares().collect()));
        }
        let mut search = Search {
            size,
            moves: MOVES,
            wanted: size.area() - usize::from(self.has("one-short")),
            path: vec![start],
            steps: 0,
            most_tried: if self.has("greedy") { 1 } else { MOVES.len() },
            looks_ahead: !self.has("bad-offset") && !self.has("one-short"),
            undoes: !self.has("keeps-failed-moves"),
            unmarked: 0,
        };
        if self.has("bad-offset") {
            search.moves[7].y = -2;
        }
        search.unmarked = usize::from(self.has("start-unmarked"));
        Ok(search.extend()?.then_some(search.path))
    }

    fn board(&self, size: Size, path: &[Point]) -> String {
        if self.has("list") {
            return path
                .iter()
                .map(|&square| format!("{} ", self.as_typed(square + self.origin())))
                .collect::<String>()
                + "\n";
        }
        let is_sideways = self.has("sideways");
        let mut rows = if is_sideways {
            vec![vec![0; size.rows]; size.cols]
        } else {
            vec![vec![0; size.cols]; size.rows]
        };
        for (number, square) in (1..)
            .zip(path)
            .skip(usize::from(self.has("start-unmarked")))
        {
            let (line, place) = if is_sideways {
                (square.x, square.y)
            } else {
                (square.y, square.x)
            };
            rows[line as usize][place as usize] = number - i32::from(self.has("from-zero"));
        }
        if !self.has("top-down") {
            rows.reverse();
        }
        let mut text = String::new();
        for mut row in rows {
            if self.has("mirrored") {
                row.reverse();
            }
            text.extend(row.iter().map(|number| format!("{number:3}")));
            text.push('\n');
        }
        text
    }

    fn deny(&mut self) -> Result<(), Ending> {
        if self.has("boasts") {
            self.say("Tour found!\n");
        }
        if self.has("throws") {
            self.run.stderr = b"terminate called after throwing an instance of 'no tour'\n".into();
            return Err(killed("an abort (SIGABRT)", true));
        } else if self.has("loops-if-none") {
            return Err(Ending::CpuLimit);
        } else if self.has("finnish") {
            self.say("Ratsu eksyi matkalla.\n");
        } else if let Some(words) = self
            .habits
            .iter()
            .find_map(|habit| habit.strip_prefix("says:"))
        {
            self.say(&format!("{words}\n"));
        } else if self.has("to-stderr") {
            self.run.stderr = NO_TOUR.into();
        } else if !self.has("silent") {
            self.say(NO_TOUR);
        }
        Ok(())
    }

    fn linger(&mut self) -> Result<(), Ending> {
        if self.has("aborts-after") {
            return Err(killed("an abort (SIGABRT)", true));
        }
        if self.has("spins-after") {
            self.say(&"Again?\n".repeat(100));
            return Err(Ending::OutputLimit);
        }
        while self.has("plays-again") && !self.has_failed {
            self.say("Again? ");
            self.read_mark()?;
        }
        Ok(())
    }
}

struct Search {
    size: Size,
    moves: [Move; 8],
    wanted: usize,
    path: Vec<Point>,
    steps: usize,
    most_tried: usize,
    /// Whether the search orders its moves by Warnsdorff's rule.
    looks_ahead: bool,
    undoes: bool,
    /// The number of squares at the start of the path that the search forgets to mark as visited.
    unmarked: usize,
}

impl Search {
    fn exits(&self, from: Point) -> Vec<Point> {
        let mut exits = Vec::from(self.moves.map(|step| from + step));
        exits.retain(|to| self.size.contains(*to) && !self.path[self.unmarked..].contains(to));
        exits
    }

    fn extend(&mut self) -> Result<bool, Ending> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(Ending::CpuLimit);
        }
        if self.path.len() == self.wanted {
            return Ok(true);
        }
        let length = self.path.len();
        let mut exits = self.exits(self.path[length - 1]);
        if self.looks_ahead {
            exits.sort_by_key(|&to| self.exits(to).len());
        }
        for to in exits.into_iter().take(self.most_tried) {
            self.path.push(to);
            if self.extend()? {
                return Ok(true);
            }
            if self.undoes {
                self.path.pop();
            }
        }
        self.path.truncate(length);
        Ok(false)
    }
}
