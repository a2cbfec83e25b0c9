//! Tests the `calls` judge. A script imitates the harness and a board class that has one bug.

use std::fmt::Write;

use grader::build::UnbuiltHarnessPart;
use grader::judges::{Input, ScriptedRunner};
use grader::results::{Bug, Doubt, Graded, Verdict};
use grader::sandbox::{Ending, Run};
use tourboard::{MAX_SIDE, MOVES, Move, Point, Size};

use crate::scripts::{failed_groups, finding, graded, killed, printing};
use crate::support::{assert_contains, edited};

#[derive(Clone, Copy, PartialEq)]
pub enum Slip {
    OneColumnTooMany,
    AnyOffset,
    Revisits,
    RepeatsAMove,
    NeverCounts,
    UndoKeepsTheNumber,
    UndoNeverReturns,
    CountsRowsTwice,
    UpsideDown,
    NoLimitOnColumns,
    NeverClears,
    TalksWhileMoving,
}

/// Returns what the harness would print for a class with these bugs. If the input asks for a size
/// above the limit, the result is `too_large`.
pub fn harness(slips: &[Slip], too_large: Option<&Run>, input: &Input) -> Run {
    let mut class = Class {
        slips,
        size: Size { rows: 0, cols: 0 },
        path: Vec::new(),
        left_behind: Vec::new(),
        memory: 99,
    };
    let requests = input.lines.join(" ");
    let words: Vec<&str> = requests.split(' ').collect();
    let mut printed = String::new();
    for request in words.chunks(3).take_while(|request| request[0] != "end") {
        let (name, pair) = (
            request[0],
            Point::new(request[1].parse().unwrap(), request[2].parse().unwrap()),
        );
        if name == "zeros" {
            class.memory = 0;
            continue;
        }
        writeln!(printed, "@@call {name}{pair}").unwrap();
        if name == "move" && slips.contains(&Slip::TalksWhileMoving) {
            printed += "got here\n";
        }
        if name == "undo" && slips.contains(&Slip::UndoNeverReturns) {
            return printing(printed, Ending::CpuLimit);
        }
        let answer = class.answer(name, pair, &mut printed);
        match too_large.filter(|_| name == "new" && answer == "refused") {
            Some(stop) => {
                return Run {
                    stdout: printed.into(),
                    ..stop.clone()
                };
            }
            None => writeln!(printed, "@@answer {answer}").unwrap(),
        }
    }
    printing(printed, Ending::Exited(0))
}

struct Class<'a> {
    slips: &'a [Slip],
    size: Size,
    path: Vec<Point>,
    left_behind: Vec<(Point, usize)>,
    /// The value that a square holds before the class initialises it.
    memory: usize,
}

impl Class<'_> {
    fn has(&self, slip: Slip) -> bool {
        self.slips.contains(&slip)
    }

    fn answer(&mut self, name: &str, pair: Point, printed: &mut String) -> String {
        match name {
            "moves" => {
                let mut moves = MOVES;
                moves[2].x *= if self.has(Slip::RepeatsAMove) { -1 } else { 1 };
                moves.map(|step| step.to_string()).join(" ")
            }
            "new" => accepted(self.begin(Size {
                rows: pair.x as usize,
                cols: pair.y as usize,
            })),
            "size" => format!("({}, {})", self.size.rows, self.size.cols),
            "number" => self
                .number(pair)
                .map_or("none".into(), |number| number.to_string()),
            "position" => self.path.last().map_or("none".into(), Point::to_string),
            "legal" => self.landing(pair).is_some().to_string(),
            "place" => accepted(
                self.visit(Some(pair).filter(|&at| self.path.is_empty() && self.size.contains(at))),
            ),
            "move" => accepted(self.visit(self.landing(pair))),
            "complete" => {
                let across = if self.has(Slip::CountsRowsTwice) {
                    self.size.rows
                } else {
                    self.size.cols
                };
                (self.path.len() == self.size.rows * across).to_string()
            }
            "undo" => {
                let last = self
                    .path
                    .pop()
                    .filter(|_| self.has(Slip::UndoKeepsTheNumber));
                self.left_behind
                    .extend(last.map(|square| (square, self.path.len() + 1)));
                "done".into()
            }
            _ => {
                *printed += &self.picture();
                "done".into()
            }
        }
    }

    fn begin(&mut self, size: Size) -> bool {
        (self.size, self.path, self.left_behind) = (size, Vec::new(), Vec::new());
        size.rows <= MAX_SIDE && (size.cols <= MAX_SIDE || self.has(Slip::NoLimitOnColumns))
    }

    fn visit(&mut self, square: Option<Point>) -> bool {
        self.path.extend(square);
        square.is_some()
    }

    fn number(&self, square: Point) -> Option<usize> {
        let blank = self.memory * usize::from(self.has(Slip::NeverClears));
        let stale = self
            .left_behind
            .iter()
            .find(|(at, _)| *at == square)
            .map_or(blank, |(_, number)| *number);
        let place = self.path.iter().position(|&at| at == square);
        let number = place.map_or(stale, |place| {
            if self.has(Slip::NeverCounts) {
                1
            } else {
                place + 1
            }
        });
        self.size.contains(square).then_some(number)
    }

    fn landing(&self, step: Move) -> Option<Point> {
        let to = *self.path.last()? + step;
        let cols = self.size.cols + usize::from(self.has(Slip::OneColumnTooMany));
        let is_legal = (MOVES.contains(&step) || self.has(Slip::AnyOffset))
            && Size { cols, ..self.size }.contains(to)
            && (!self.path.contains(&to) || self.has(Slip::Revisits));
        is_legal.then_some(to)
    }

    fn picture(&self) -> String {
        let cells: Vec<String> = self
            .size
            .squares()
            .map(|at| format!("{:4}", self.number(at).unwrap()))
            .collect();
        let mut rows: Vec<String> = cells
            .chunks(self.size.cols)
            .map(|row| row.concat() + "\n")
            .collect();
        if !self.has(Slip::UpsideDown) {
            rows.reverse();
        }
        rows.concat()
    }
}

fn accepted(is_accepted: bool) -> String {
    if is_accepted { "accepted" } else { "refused" }.into()
}

fn check_with(slips: &[Slip], too_large: Option<&Run>, unbuilt_parts: &[&str]) -> Graded {
    let assignment = edited("tourboard", &[]).unwrap();
    let mut program = ScriptedRunner::new(|input: &Input, _| harness(slips, too_large, input));
    let unbuilt_parts = unbuilt_parts.iter().map(|&part| UnbuiltHarnessPart {
        part: part.into(),
        declaration: format!("{part}()"),
        reason: "no such method".into(),
    });
    program.conditions.unbuilt_parts = unbuilt_parts.collect();
    graded(&assignment, &assignment.all_cases(), &mut program)
}

fn check(slips: &[Slip]) -> Graded {
    check_with(slips, None, &[])
}

#[test]
fn a_right_class_gets_full_marks() {
    let graded = check(&[]);
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
}

#[test]
fn each_slip_is_caught_and_named() {
    for (slip, case, bug, message) in [
        (
            Slip::OneColumnTooMany,
            "legal-right-edge",
            Bug::WrongLegality,
            "leaves the board",
        ),
        (
            Slip::AnyOffset,
            "legal-not-a-knights-move",
            Bug::WrongLegality,
            "not a knight's move",
        ),
        (
            Slip::Revisits,
            "legal-visited",
            Bug::WrongLegality,
            "lands on a visited square",
        ),
        (
            Slip::RepeatsAMove,
            "moves-all-eight",
            Bug::WrongMoves,
            "is missing the move (-1, 2)",
        ),
        (
            Slip::NeverCounts,
            "move-each-way",
            Bug::WrongNumbering,
            "should be 2, but is 1",
        ),
        (
            Slip::UndoKeepsTheNumber,
            "undo-once",
            Bug::WrongUndo,
            "should be 0, but is 3",
        ),
        (
            Slip::CountsRowsTwice,
            "complete-wide-tour",
            Bug::WrongCompletion,
            "visited 9 of the board's 12",
        ),
        (
            Slip::UpsideDown,
            "print-path",
            Bug::WrongPrinting,
            "upside down",
        ),
        (
            Slip::NoLimitOnColumns,
            "limit-columns",
            Bug::SizeLimit,
            "is (15, 16), but a board must not",
        ),
    ] {
        let graded = check(&[slip]);
        assert_eq!(finding(&graded, case).bug, Some(bug), "{case}");
        assert_contains(&finding(&graded, case).message, message);
    }
}

#[test]
fn slips_that_do_not_touch_one_another_cost_only_their_own_groups() {
    let graded = check(&[
        Slip::UndoKeepsTheNumber,
        Slip::CountsRowsTwice,
        Slip::UpsideDown,
        Slip::NoLimitOnColumns,
    ]);
    assert_eq!(
        failed_groups(&graded),
        ["limit", "undo", "completion", "printing"]
    );
    let detail = finding(&graded, "undo-once").detail.as_ref().unwrap();
    assert_contains(detail, "    move(2, 1);\n    undo(0, 0);  // goes wrong\n");
    assert_contains(detail, "-    0   0   0   0   0\n+    0   0   0   0   3\n");
}

#[test]
fn a_square_that_was_never_set_is_called_so_and_shown_as_no_number() {
    let graded = check(&[Slip::NeverClears]);
    let failures = Vec::from_iter(graded.examination.failures());
    assert!(!failures.is_empty());
    for case in failures {
        assert_eq!(case.finding.bug, Some(Bug::NeverSet), "{}", case.name);
        assert!(!case.finding.message.contains("99"), "{case:?}");
    }
}

#[test]
fn printing_inside_a_method_costs_nothing_and_gets_one_note() {
    let graded = check(&[Slip::TalksWhileMoving]);
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
    let [note] = &graded.examination.notes[..] else {
        panic!("{:?}", graded.examination.notes);
    };
    assert_contains(note, "prints \"got here\"");
    assert_eq!(check(&[]).examination.notes, [""; 0]);
}

#[test]
fn a_method_that_never_returns_is_given_up_on_and_costs_only_its_own_group() {
    let graded = check(&[Slip::UndoNeverReturns]);
    assert_eq!(failed_groups(&graded), ["undo"]);
    let verdicts = ["undo-position", "undo-then-move"].map(|case| finding(&graded, case).verdict);
    assert_eq!(verdicts, [Verdict::Timeout, Verdict::Skipped]);
}

#[test]
fn a_size_may_be_refused_by_stopping_but_not_by_overrunning_the_array() {
    for (ending, stderr, verdict) in [
        (Ending::Exited(1), "Too large.", Verdict::Correct),
        (
            killed("a signal", true),
            "Assertion failed",
            Verdict::Correct,
        ),
        (
            killed("a signal", true),
            "*** stack smashing detected ***",
            Verdict::Crashed,
        ),
        (
            killed("a signal that is no abort", false),
            "",
            Verdict::Crashed,
        ),
    ] {
        let stop = Run {
            stderr: stderr.into(),
            ..printing("", ending)
        };
        assert_eq!(
            finding(&check_with(&[], Some(&stop), &[]), "limit-rows").verdict,
            verdict,
            "{stderr}"
        );
    }
}

#[test]
fn a_class_that_some_cases_cannot_call_keeps_the_rest_and_goes_to_a_person() {
    let few = check_with(&[], None, &["undo", "complete"]);
    assert_eq!(failed_groups(&few), ["undo", "completion"]);
    assert_eq!((few.score, few.needs_review), (Some(80.0), true));
    let most = check_with(&[], None, &["new"]).examination;
    assert!(matches!(most.doubts[..], [Doubt::CannotBeCalled { .. }]));
}
