//! Checks the three member variables that the handout names: `m_rows`, `m_cols` and `m_board`.
//! Their names come from the source code, and the harness reports their types.

use tourboard::{MAX_SIDE, Point};

use super::harness::{HarnessCall, HarnessClient};
use super::outcome::{Outcomes, wrong};
use super::settings::ClassTopic;
use super::sizing::{SMALL, Sizing};
use crate::sandbox::SandboxError;
use crate::source::class::ClassOutline;

/// Facts about the types of the three members, as the compiler sees them.
#[derive(Clone, Copy)]
pub struct MemberTypes {
    sides: [i64; 2],
    is_fixed: bool,
    holds_visits: bool,
    are_integers: [bool; 2],
    /// Whether the bounds checker catches every index outside `m_board`.
    pub is_checked: bool,
}

impl MemberTypes {
    /// Asks the harness for the members' types. Returns `None` if no board can be created.
    pub fn of(harness: &mut HarnessClient, sizing: &Sizing) -> Result<Option<Self>, SandboxError> {
        let Some(base) = sizing.calls(SMALL, Point::new(0, 0)) else {
            return Ok(None);
        };
        let seen = harness.run(&[[&base[..], &[HarnessCall::SHAPE]].concat()])?;
        let seen = &seen[0][base.len()];
        Ok(match seen.numbers[..] {
            [first, second, fixed, holds, rows, cols, checked] if seen.rows != 0 => Some(Self {
                sides: [first, second],
                is_fixed: fixed == 1,
                holds_visits: holds == 1,
                are_integers: [rows == 1, cols == 1],
                is_checked: checked == 1,
            }),
            _ => None,
        })
    }

    pub fn can_be_read(&self, class: &ClassOutline) -> bool {
        self.sides[0] > 0 && class.rows.is_some() && class.cols.is_some()
    }

    fn fault(&self) -> Option<String> {
        let [first, second] = self.sides;
        Some(if !self.is_fixed {
            "is not a fixed-size array".into()
        } else if second == 1 {
            "is a one-dimensional array, but it should be two-dimensional".into()
        } else if self.sides != [MAX_SIDE as i64; 2] {
            format!("is {first} by {second}, but it should be {MAX_SIDE} by {MAX_SIDE}")
        } else if !self.holds_visits {
            format!(
                "has a type that cannot store every integer up to {}",
                MAX_SIDE * MAX_SIDE
            )
        } else {
            return None;
        })
    }
}

pub fn check(class: &ClassOutline, shape: Option<&MemberTypes>, outcomes: &mut Outcomes) {
    let count_fault = |place: usize| {
        shape
            .filter(|shape| !shape.are_integers[place])
            .map(|_| "is not an integer".to_owned())
    };
    for (topic, wanted, found, fault) in [
        (ClassTopic::Rows, "m_rows", &class.rows, count_fault(0)),
        (ClassTopic::Cols, "m_cols", &class.cols, count_fault(1)),
        (
            ClassTopic::Board,
            "m_board",
            &class.board,
            shape.and_then(MemberTypes::fault),
        ),
    ] {
        match (found, fault) {
            (None, _) => {
                outcomes.wrong(topic, wrong(format!("your class has no member `{wanted}`")))
            }
            (Some(found), _) if found != wanted => outcomes.wrong(
                topic,
                wrong(format!("`{found}` should be called `{wanted}`")),
            ),
            (_, Some(fault)) => outcomes.wrong(topic, wrong(format!("`{wanted}` {fault}"))),
            (_, None) => outcomes.right(topic, format!("`{wanted}` matches the handout")),
        }
    }
}
