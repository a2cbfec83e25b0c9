//! The table of the knight's eight moves.

use std::rc::Rc;

use tourboard::{MOVES, Point};

use super::harness::{Call, HarnessClient, MethodCall};
use super::outcome::{Outcomes, Slip};
use super::settings::Topic;
use super::sizing::{SMALL, Sizing};
use crate::sandbox::SandboxError;
use crate::source::class::ClassOutline;
use crate::text::counted;

/// A list with fewer different knight's moves than this is meant for something else.
const FEWEST_MOVES: usize = 4;

struct List {
    name: String,
    moves: Vec<Point>,
}

/// Returns the table, in its own order.
pub fn check(
    harness: &mut HarnessClient,
    class: &ClassOutline,
    sizing: &Sizing,
    outcomes: &mut Outcomes,
) -> Result<Vec<Point>, SandboxError> {
    let mut lists = at_run_time(harness, class, sizing)?;
    lists.retain(List::is_of_moves);
    if lists.is_empty() {
        let written = class.moves.written.iter().map(|moves| List {
            name: "the list of moves".into(),
            moves: moves.clone(),
        });
        lists.extend(written.filter(List::is_of_moves));
    }
    for list in &lists {
        match list.fault() {
            Some(fault) => outcomes.wrong(
                Topic::Moves,
                Slip {
                    more: Some(list.shown()),
                    ..Slip::new(format!("{} {fault}", list.name))
                },
            ),
            None => outcomes.right(Topic::Moves, format!("{} holds the eight", list.name)),
        }
    }
    if lists.is_empty() {
        // They may be worked out in a loop, by a function that part 2 is to call.
        let slip = Slip::new("no array of the knight's eight moves was found");
        outcomes.add(Topic::Moves, slip, !class.moves.may_be_computed);
    }
    Ok(lists
        .into_iter()
        .next()
        .map(|list| list.moves)
        .unwrap_or_default())
}

fn at_run_time(
    harness: &mut HarnessClient,
    class: &ClassOutline,
    sizing: &Sizing,
) -> Result<Vec<List>, SandboxError> {
    let base: Rc<[Call]> = sizing
        .calls(SMALL, Point::new(0, 0))
        .unwrap_or_default()
        .into();
    let tables = (class.methods.len()..).zip(&class.moves.tables);
    let tables = Vec::from_iter(tables.filter(|(which, _)| harness.can_call(*which)));
    let trials = tables.iter().map(|(which, _)| MethodCall {
        base: base.clone(),
        call: Call::new(*which, &[]),
    });
    let seen = harness.try_all(&Vec::from_iter(trials))?;
    let lists = tables.iter().zip(seen).map(|((_, table), seen)| List {
        name: format!("`{}`", table.name),
        moves: seen
            .numbers
            .chunks_exact(2)
            .map(|pair| Point::new(pair[0] as i32, pair[1] as i32))
            .collect(),
    });
    Ok(lists.collect())
}

impl List {
    fn is_of_moves(&self) -> bool {
        MOVES
            .iter()
            .filter(|step| self.moves.contains(step))
            .count()
            >= FEWEST_MOVES
    }

    fn fault(&self) -> Option<String> {
        match (
            MOVES.iter().find(|step| !self.moves.contains(step)),
            self.moves.len(),
        ) {
            (Some(step), _) => Some(format!("lacks the move {step}")),
            (None, 8) => None,
            (None, count) => Some(format!(
                "holds {}, where a knight has 8",
                counted(count, "move")
            )),
        }
    }

    fn shown(&self) -> String {
        format!(
            "It holds {}.",
            Vec::from_iter(self.moves.iter().take(16).map(Point::to_string)).join(" ")
        )
    }
}
