//! Finds and checks the student's table of the knight's eight moves, which may have any name and be
//! in any scope. The harness reads the table at run time if it can. Otherwise the table is read
//! from the source code.

use tourboard::{MOVES, Point};

use super::harness::{HarnessCall, HarnessClient};
use super::outcome::Outcomes;
use super::settings::ClassTopic;
use super::sizing::{SMALL, Sizing};
use crate::judges::board_class::moves;
use crate::sandbox::SandboxError;
use crate::source::class::ClassOutline;

/// The number of different knight's moves that an array must contain to count as a table of moves.
const FEWEST_MOVES: usize = 4;

struct FoundMoveTable {
    name: String,
    moves: Vec<Point>,
}

/// Checks every table of moves, and records the results in `outcomes`. Returns the first table in
/// the student's order, or an empty list if the class has no table.
pub fn check(
    harness: &mut HarnessClient,
    class: &ClassOutline,
    sizing: &Sizing,
    outcomes: &mut Outcomes,
) -> Result<Vec<Point>, SandboxError> {
    let is_of_moves = |table: &FoundMoveTable| {
        MOVES
            .iter()
            .filter(|step| table.moves.contains(step))
            .count()
            >= FEWEST_MOVES
    };
    let mut tables = at_run_time(harness, class, sizing)?;
    tables.retain(is_of_moves);
    // A table that is local to a function can be read only from the source code. That reading may
    // be wrong, so a failure in such a table is not proven.
    let is_certain = !tables.is_empty();
    if !is_certain {
        let written = class.moves.written.iter().map(|moves| FoundMoveTable {
            name: "the list of moves".into(),
            moves: moves.clone(),
        });
        tables.extend(written.filter(is_of_moves));
    }
    for table in &tables {
        match moves::difference(&table.name, &table.moves) {
            Some(finding) => outcomes.add_fault(ClassTopic::Moves, finding.proven_if(is_certain)),
            None => outcomes.right(
                ClassTopic::Moves,
                format!("{} has all eight moves", table.name),
            ),
        }
    }
    if tables.is_empty() && class.moves.may_be_computed {
        outcomes.unsure(
            ClassTopic::Moves,
            "there is no table of moves, but a loop may work them out",
        );
    }
    Ok(tables
        .into_iter()
        .next()
        .map(|table| table.moves)
        .unwrap_or_default())
}

fn at_run_time(
    harness: &mut HarnessClient,
    class: &ClassOutline,
    sizing: &Sizing,
) -> Result<Vec<FoundMoveTable>, SandboxError> {
    let setup = sizing.calls(SMALL, Point::new(0, 0)).unwrap_or_default();
    let tables = (class.methods.len()..).zip(&class.moves.tables);
    let tables = Vec::from_iter(tables.filter(|(which, _)| harness.can_call(class, *which)));
    let scripts = tables
        .iter()
        .map(|(which, _)| [&setup[..], &[HarnessCall::new(*which, &[])]].concat());
    let seen = harness.boards_after(&Vec::from_iter(scripts))?;
    let read = tables
        .iter()
        .zip(seen)
        .map(|((_, table), seen)| FoundMoveTable {
            name: format!("`{}`", table.name),
            moves: (seen.numbers.chunks_exact(2))
                .map(|pair| Point::new(pair[0] as i32, pair[1] as i32))
                .collect(),
        });
    Ok(read.collect())
}
