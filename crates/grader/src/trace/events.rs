//! Defines the events that an instrumented program reports, and parses them from its standard
//! error. The runtime of every language prints the same format. A line begins with the byte 0x1e
//! and a letter, and spaces separate its fields. `SITE` is the index of a place in the source.
//!
//! | Line | Event |
//! |---|---|
//! | `r SITE ARRAY I J VALUE` | A read. `J` is `-` for an array with one index |
//! | `w SITE ARRAY I J BEFORE AFTER` | A write |
//! | `a SITE SIZE I J` | An item is added to a list or set that had `SIZE` items |
//! | `c SITE NUMBER...` | A call, with the integers among its arguments |
//! | `v SITE VALUE` | A call returns this value |
//! | `l SITE` | A call ends |
//! | `m SITE` | A function reaches its end without a `return` |
//! | `t` | The program's loops have run another hundred iterations |
//!
//! A value is an integer, `?` for an index outside the array, or `u` for an uninitialised cell.

use std::sync::Arc;

use super::site::TraceSite;
use crate::sandbox::Run;

/// The number of events after which a run is stopped. It is enough for a whole search of 3x4, and
/// for hundreds of moves on a larger board.
pub const MOST_EVENTS: usize = 8000;
/// The number of loop iterations that one `LoopTurns` event stands for.
pub const TURNS_FOR_EACH_EVENT: usize = 100;

const LINE_START: u8 = 0x1e;

/// One run of an instrumented program.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The run itself, with the event lines removed from its standard error.
    pub run: Run,
    pub events: Vec<TraceEvent>,
    pub sites: Arc<[TraceSite]>,
}

/// One thing that an instrumented program reported. The table at the top of this file lists them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TraceEvent {
    Access(Access),
    Add {
        site: usize,
        size: usize,
        item: Index,
    },
    Call {
        site: usize,
        arguments: Arguments,
    },
    Return {
        site: usize,
        value: i64,
    },
    MissingReturn {
        site: usize,
    },
    Leave,
    LoopTurns,
}

/// The first eight integers among a call's arguments. An argument such as a `Point` supplies two.
pub type Arguments = [Option<i32>; 8];

/// A read or a write of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    pub site: usize,
    /// A number that identifies the array within this run, such as its address.
    pub array: i64,
    pub index: Index,
    pub before: Value,
    /// The value that was written, or `None` for a read.
    pub after: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Index {
    One(i32),
    Two(i32, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// An integer. The runtime converts a value of any other type to an integer that represents it.
    Number(i64),
    /// The index was outside the array. The runtime makes such a read return 1, and drops such a
    /// write.
    Outside,
    /// The cell was uninitialised. The runtime makes such a read return 0.
    Unset,
}

impl Trace {
    /// Parses the events in a run's standard error, and removes their lines from it. A malformed
    /// event line is skipped, because a student's program can print anything.
    pub fn read(mut run: Run, sites: Arc<[TraceSite]>) -> Self {
        let printed = std::mem::take(&mut run.stderr);
        let mut pieces = printed.split(|&byte| byte == LINE_START);
        run.stderr.extend(pieces.next().unwrap_or_default());
        let mut events = Vec::new();
        for piece in pieces {
            let mut halves = piece.splitn(2, |&byte| byte == b'\n');
            let line = halves.next().and_then(|line| str::from_utf8(line).ok());
            events.extend(line.and_then(|line| TraceEvent::parse(line, sites.len())));
            run.stderr.extend(halves.next().unwrap_or_default());
        }
        events.truncate(MOST_EVENTS);
        Self { run, events, sites }
    }

    /// Returns the greatest number of recursive calls that were in progress at the same time.
    pub fn deepest_call(&self) -> usize {
        let depths = self.events.iter().scan(0_usize, |depth, event| {
            match event {
                TraceEvent::Call { .. } => *depth += 1,
                TraceEvent::Leave => *depth = depth.saturating_sub(1),
                _ => {}
            }
            Some(*depth)
        });
        depths.max().unwrap_or(0)
    }

    /// Returns whether the run was stopped because it reached the limit of [`MOST_EVENTS`] events.
    pub fn is_cut_short(&self) -> bool {
        self.events.len() == MOST_EVENTS
    }
}

impl TraceEvent {
    fn parse(line: &str, sites: usize) -> Option<Self> {
        let fields = Vec::from_iter(line.split_ascii_whitespace());
        let [letter, site, rest @ ..] = &fields[..] else {
            return (fields == ["t"]).then_some(Self::LoopTurns);
        };
        let site = site.parse().ok().filter(|&site| site < sites)?;
        Some(match (*letter, rest) {
            ("r" | "w", [array, first, second, before, after @ ..]) => Self::Access(Access {
                site,
                array: array.parse().ok()?,
                index: Index::parse(first, second)?,
                before: Value::parse(before)?,
                after: after.first().and_then(|after| Value::parse(after)),
            }),
            ("a", [size, first, second]) => Self::Add {
                site,
                size: size.parse::<u16>().ok()?.into(),
                item: Index::parse(first, second)?,
            },
            ("c", numbers) => Self::Call {
                site,
                arguments: std::array::from_fn(|place| clamped_number(numbers.get(place)?)),
            },
            ("v", [value]) => Self::Return {
                site,
                value: value.parse().ok()?,
            },
            ("m", []) => Self::MissingReturn { site },
            ("l", []) => Self::Leave,
            _ => return None,
        })
    }
}

/// Parses an integer and clamps it to about a million either side of 0, so that arithmetic on
/// indices cannot overflow. Returns `None` if `text` is not an integer.
fn clamped_number(text: &str) -> Option<i32> {
    const FARTHEST: i64 = 1 << 20;
    Some(text.parse::<i64>().ok()?.clamp(-FARTHEST, FARTHEST) as i32)
}

impl Index {
    pub fn is_negative(self) -> bool {
        matches!(self, Self::One(..0) | Self::Two(..0, _) | Self::Two(_, ..0))
    }

    fn parse(first: &str, second: &str) -> Option<Self> {
        Some(match second {
            "-" => Self::One(clamped_number(first)?),
            _ => Self::Two(clamped_number(first)?, clamped_number(second)?),
        })
    }
}

impl Value {
    fn parse(text: &str) -> Option<Self> {
        match text {
            "?" => Some(Self::Outside),
            "u" => Some(Self::Unset),
            _ => text.parse().ok().map(Self::Number),
        }
    }

    pub fn number(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Outside | Self::Unset => None,
        }
    }
}
