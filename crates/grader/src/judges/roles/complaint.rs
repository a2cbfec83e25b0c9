//! A call that went against its role, in a student's words.

use tourboard::Point;

use super::call_trace;
use super::demand::{Bad, Square, Want};
use super::fit::{Fit, Test};
use super::harness::Seen;
use super::outcome::Slip;
use super::role::Role;
use crate::judges::picture;
use crate::results::Finding;
use crate::transcript::is_knights_move;

pub fn slip(fit: &Fit, test: &Test) -> Slip {
    let survey = fit.reading.survey;
    let calls = survey.calls(test.observation);
    if let Some(misprint) = misprint(fit, test) {
        let slip = call_trace::slip(survey.class, &calls, &misprint.message);
        return Slip {
            more: Some(Vec::from_iter(slip.more.iter().cloned().chain(misprint.detail)).join("\n")),
            ..slip
        };
    }
    let wanted = match test.bad {
        Some(_) => "refuse, as it does other calls of the kind".into(),
        None => wanted(fit, test),
    };
    let did = did(&test.observation.seen, fit.method.returns_truth);
    call_trace::slip(
        survey.class,
        &calls,
        &format!("{did}, where it should {wanted}: {}", circumstance(test)),
    )
}

pub fn misprint(fit: &Fit, test: &Test) -> Option<Finding> {
    let seen = &test.observation.seen;
    let has_printed = fit.guess.role == Role::Print && call_trace::ending(seen.end).is_none();
    picture::difference(
        &seen.printed,
        &test.expected_board.board,
        fit.reading.judge.either_way_up,
    )
    .filter(|_| has_printed)
}

pub fn did(seen: &Seen, returns_truth: bool) -> String {
    if let Some(ending) = call_trace::ending(seen.end) {
        return ending.into();
    }
    let answer = match seen.numbers[..] {
        [] => None,
        [truth, ..] if returns_truth => Some((truth != 0).to_string()),
        [x, y] => Some(format!("({x}, {y})")),
        _ => Some(Vec::from_iter(seen.numbers.iter().take(16).map(i64::to_string)).join(" ")),
    };
    match (answer, &seen.cells[..]) {
        (None, []) if seen.printed.len() > 2 => "only prints".into(),
        (None, []) => "changes no square".into(),
        (Some(answer), []) => format!("gives {answer}"),
        (None, cells) => format!("sets {}", call_trace::settings(cells)),
        (Some(answer), cells) => format!("sets {} and gives {answer}", call_trace::settings(cells)),
    }
}

fn wanted(fit: &Fit, test: &Test) -> String {
    let answer = match &test.want {
        Want::Sets(squares) if squares.is_empty() => return "change nothing".into(),
        Want::Sets(squares) => {
            let answer = if fit.method.returns_truth {
                " and give true"
            } else {
                ""
            };
            return format!(
                "set {}{answer}",
                call_trace::settings(&fit.cells(squares, test.expected_board))
            );
        }
        Want::Picture => return "print the board".into(),
        Want::Truth(truth) => truth.to_string(),
        Want::Number(number) => number.to_string(),
        Want::Numbers([first, second]) => format!("{first} and {second}"),
        Want::Points(points) if points.is_empty() => "none".into(),
        Want::Points(points) => {
            Vec::from_iter(points.iter().take(8).map(Point::to_string)).join(" ")
        }
        Want::Kind(_) => "what it gives for other squares of the kind".into(),
    };
    let but = if test.observation.seen.cells.is_empty() {
        ""
    } else {
        "only "
    };
    format!("{but}give {answer}")
}

fn circumstance(test: &Test) -> String {
    let (board, size) = (&test.expected_board.board, test.expected_board.board.size());
    let Some(to) = test.call_arguments.to else {
        return format!(
            "{} of the {} squares of {} rows and {} columns are visited",
            board.visited(),
            size.area(),
            size.rows,
            size.cols
        );
    };
    let square = format!("column {}, row {}", to.x, to.y);
    match test.expected_board.kind(to) {
        _ if test.bad == Some(Bad::NoKnight) => "there is no knight yet".into(),
        Square::Off => format!(
            "{square} is off a board of {} rows and {} columns",
            size.rows, size.cols
        ),
        _ if test
            .call_arguments
            .from
            .is_some_and(|from| !is_knights_move(from, to)) =>
        {
            "that is no knight's move".into()
        }
        Square::Visited => format!("{square} is visited"),
        Square::Free => format!("{square} is on the board and free"),
    }
}
