//! Finds the *candidates*: the arrays, lists and call arguments that may be the board in a
//! student's program. For each candidate it turns the recorded reads and writes of every run into
//! [`BoardAction`]s, such as marking a square as visited. The `follower` module then replays those
//! actions to check the search.
//!
//! A board has different names in different functions, and a board passed by value has many
//! addresses. So two *sites* (places in the source) count as using the same board if, in any run,
//! they access the same address.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use petgraph::unionfind::UnionFind;

use super::traced_run::TracedRun;
use crate::trace::{Access, Arguments, Index, SiteKind, TraceEvent, Value};

/// How many events before and after a mark to search for a write of the move number to another
/// array.
const NEARBY_EVENTS: usize = 3;

/// An array, list or set of call arguments that may be the board, with what the program did to it.
pub struct BoardCandidate {
    /// The actions in each run, in the order of the runs.
    pub actions: Vec<Vec<BoardAction>>,
    /// The value of a square that the knight has not visited.
    pub free: Value,
    pub source: MarkSource,
    /// Whether any event shows the program reading a square of this candidate.
    pub is_read: bool,
    /// Whether the marks have consecutive move numbers, such as 1, 2, 3.
    pub is_numbered: bool,
}

/// The kind of data that shows which squares the knight visits.
#[derive(Clone, Copy, PartialEq)]
pub enum MarkSource {
    Array,
    /// A list or set of squares. Only additions to it are traced.
    List,
    /// The square that is passed to each recursive call. This is used when the board is not traced.
    Arguments,
}

/// One event of a run, described by its effect on a candidate board.
#[derive(Clone, Copy)]
pub enum BoardAction {
    Read(CellUse),
    /// A write of the value `after`. `number` is the move number that goes with it, if one was
    /// found.
    Write {
        cell: CellUse,
        after: Value,
        number: Option<i64>,
    },
    /// A recursive call was passed this square. If the call makes no further call, it may only have
    /// rejected the square.
    Enter {
        cell: CellUse,
        makes_a_call: bool,
    },
    /// An event that does not use this candidate, such as a return or a use of another array.
    Other(TraceEvent),
}

/// One read or write of a cell of a candidate board.
#[derive(Clone, Copy)]
pub struct CellUse {
    pub site: usize,
    pub index: Index,
    /// The value in the cell when it was read, or just before it was written.
    pub value: Value,
}

/// Identifies one array or list across all runs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum ContainerKey<'a> {
    /// An array, identified by one representative of the sites that use it.
    Array(usize),
    List(&'a str),
}

/// Returns a candidate for each array or list that the program changes in `runs`.
pub fn all(runs: &[TracedRun]) -> Vec<BoardCandidate> {
    let Some(sites) = runs.first().map(|run| &run.trace.sites) else {
        return Vec::new();
    };
    let events = Vec::from_iter(runs.iter().map(|run| without_sweeps(&run.trace.events)));
    let arrays = sites_by_array(runs, sites.len());
    let key_of = |event: &TraceEvent| match *event {
        TraceEvent::Access(access) if sites[access.site].kind != SiteKind::Table => {
            Some(ContainerKey::Array(arrays.find(access.site)))
        }
        TraceEvent::Add { site, .. } => match &sites[site].kind {
            SiteKind::Add { name } => Some(ContainerKey::List(name)),
            _ => None,
        },
        _ => None,
    };
    let changes = events.iter().flatten().filter(|event| !is_a_read(event));
    let mut keys = Vec::from_iter(changes.filter_map(key_of));
    keys.sort();
    keys.dedup();
    let candidates = keys.iter().map(|key| {
        let is_own = |event: &TraceEvent| key_of(event).as_ref() == Some(key);
        let written = events.iter().flatten().filter(|event| is_own(event));
        let values = written.filter_map(|event| match event {
            TraceEvent::Access(access) => access.after?.number(),
            _ => None,
        });
        let has_only_flags = HashSet::<i64>::from_iter(values).len() <= 3;
        let actions = events
            .iter()
            .map(|events| actions(events, &is_own, has_only_flags));
        let source = match key {
            ContainerKey::Array(_) => MarkSource::Array,
            ContainerKey::List(_) => MarkSource::List,
        };
        BoardCandidate::new(actions.collect(), source)
    });
    candidates.collect()
}

/// Returns the candidates made from the arguments of recursive calls. Any integer argument may be
/// the number of a square, and any two adjacent integer arguments may be its coordinates.
pub fn among_arguments(runs: &[TracedRun]) -> Vec<BoardCandidate> {
    let mut places = BTreeSet::new();
    for event in runs.iter().flat_map(|run| &run.trace.events) {
        if let TraceEvent::Call { site, arguments } = event {
            let numbers = arguments.iter().flatten().count();
            places.extend((0..numbers).map(|place| (*site, place, false)));
            places.extend((1..numbers).map(|place| (*site, place - 1, true)));
        }
    }
    let candidates = places.into_iter().map(|(function, place, is_a_pair)| {
        let index_in = |arguments: Arguments| match is_a_pair {
            true => Some(Index::Two(arguments[place]?, arguments[place + 1]?)),
            false => arguments[place].map(Index::One),
        };
        let actions = runs
            .iter()
            .map(|run| entries(&run.trace.events, function, &index_in));
        BoardCandidate::new(actions.collect(), MarkSource::Arguments)
    });
    candidates.collect()
}

/// Converts a run's events to actions, adding an `Enter` after each call of `function`. `index_in`
/// picks the square out of the call's arguments.
fn entries(
    events: &[TraceEvent],
    function: usize,
    index_in: &dyn Fn(Arguments) -> Option<Index>,
) -> Vec<BoardAction> {
    let mut actions = Vec::new();
    for (place, &event) in events.iter().enumerate() {
        actions.push(BoardAction::Other(event));
        if let TraceEvent::Call { site, arguments } = event
            && let Some(index) = index_in(arguments).filter(|_| site == function)
        {
            let mut later = events[place + 1..].iter();
            let next =
                later.find(|event| matches!(event, TraceEvent::Call { .. } | TraceEvent::Leave));
            actions.push(BoardAction::Enter {
                cell: CellUse {
                    site,
                    index,
                    value: Value::Number(0),
                },
                makes_a_call: matches!(next, Some(TraceEvent::Call { .. })),
            });
        }
    }
    actions
}

fn is_a_read(event: &TraceEvent) -> bool {
    matches!(event, TraceEvent::Access(Access { after: None, .. }))
}

/// Groups the sites (places in the source) that access the same array in any run.
fn sites_by_array(runs: &[TracedRun], sites: usize) -> UnionFind<usize> {
    let mut groups = UnionFind::new(sites);
    for run in runs {
        let mut first_site = HashMap::new();
        for event in &run.trace.events {
            if let TraceEvent::Access(access) = event {
                let array = (access.array, matches!(access.index, Index::Two(..)));
                groups.union(*first_site.entry(array).or_insert(access.site), access.site);
            }
        }
    }
    groups
}

/// Returns `events` without the accesses that sweep along a row or a column, as loops do that
/// clear, copy or print a board. A knight's search never accesses three adjacent squares in a line.
pub fn without_sweeps(events: &[TraceEvent]) -> Vec<TraceEvent> {
    let mut is_swept = vec![false; events.len()];
    // For each site, its two latest accesses and their indices in `events`.
    let mut latest: HashMap<usize, [Option<(usize, Access)>; 2]> = HashMap::new();
    for (place, event) in events.iter().enumerate() {
        match *event {
            TraceEvent::Access(access) => {
                let earlier = latest.entry(access.site).or_default();
                if let [Some(first), Some(second)] = *earlier {
                    let step = stride(second.1.index, access.index);
                    if step.is_some() && step == stride(first.1.index, second.1.index) {
                        (is_swept[first.0], is_swept[second.0], is_swept[place]) =
                            (true, true, true);
                    }
                    // A loop that fills a border jumps from one side of the board to the other. So
                    // a write also belongs to the sweep if it writes the same value as the swept
                    // write before it.
                    is_swept[place] |= is_swept[second.0]
                        && access.after.is_some()
                        && access.after == second.1.after;
                }
                *earlier = [earlier[1], Some((place, access))];
            }
            TraceEvent::Call { .. } | TraceEvent::Leave => latest.clear(),
            _ => {}
        }
    }
    let kept = events
        .iter()
        .zip(is_swept)
        .filter(|(_, is_swept)| !is_swept);
    kept.map(|(&event, _)| event).collect()
}

/// Returns the step from one index to the other, or `None` if the two cells are not adjacent.
fn stride(from: Index, to: Index) -> Option<(i32, i32)> {
    let step = match (from, to) {
        (Index::One(from), Index::One(to)) => (to - from, 0),
        (Index::Two(a, b), Index::Two(c, d)) => (c - a, d - b),
        _ => return None,
    };
    (step.0.abs() + step.1.abs() == 1).then_some(step)
}

/// Converts a run's events to actions on one candidate. `is_own` selects the candidate's events.
/// `has_only_flags` means that it stores values such as `true`, and not move numbers.
fn actions(
    events: &[TraceEvent],
    is_own: &dyn Fn(&TraceEvent) -> bool,
    has_only_flags: bool,
) -> Vec<BoardAction> {
    let actions = events
        .iter()
        .enumerate()
        .filter_map(|(place, event)| match *event {
            TraceEvent::Access(access) if is_own(event) => {
                let cell = CellUse {
                    site: access.site,
                    index: access.index,
                    value: access.before,
                };
                Some(match access.after {
                    None => BoardAction::Read(cell),
                    Some(after) => BoardAction::Write {
                        cell,
                        after,
                        number: if has_only_flags {
                            number_beside(access, events, place)
                        } else {
                            after.number()
                        },
                    },
                })
            }
            TraceEvent::Add { site, size, item } if is_own(event) => Some(BoardAction::Write {
                cell: CellUse {
                    site,
                    index: item,
                    value: Value::Number(0),
                },
                after: Value::Number(1),
                number: Some(size as i64 + 1),
            }),
            TraceEvent::Access(access) if access.before != Value::Outside => None,
            _ => Some(BoardAction::Other(*event)),
        });
    actions.collect()
}

/// Returns the number that a nearby event writes at the same index of another array, if there is
/// one. For example, `board[y][x] = number` may come just after `visited[y][x] = true`.
fn number_beside(write: Access, events: &[TraceEvent], place: usize) -> Option<i64> {
    let (after, before) = (events[place + 1..].iter(), events[..place].iter().rev());
    let mut nearby = after.take(NEARBY_EVENTS).chain(before.take(NEARBY_EVENTS));
    nearby.find_map(|event| match event {
        TraceEvent::Access(other) if other.index == write.index && other.array != write.array => {
            other.after?.number()
        }
        _ => None,
    })
}

impl BoardCandidate {
    fn new(actions: Vec<Vec<BoardAction>>, source: MarkSource) -> Self {
        let mut counts = BTreeMap::new();
        for value in actions.iter().flat_map(|actions| first_values(actions)) {
            *counts.entry(value).or_insert(0) += 1;
        }
        let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
        let mut candidate = Self {
            free: commonest.map_or(Value::Number(0), |(value, _)| value),
            is_read: actions
                .iter()
                .flatten()
                .any(|action| matches!(action, BoardAction::Read(_))),
            is_numbered: false,
            source,
            actions,
        };
        candidate.treat_cleared_value_as_free();
        candidate.is_numbered = (0..candidate.actions.len()).any(|run| {
            let numbers = Vec::from_iter(candidate.marks(run).filter_map(|(_, number)| number));
            numbers
                .array_windows()
                .any(|&[a, b, c]| a.checked_add(1) == Some(b) && b.checked_add(1) == Some(c))
        });
        candidate
    }

    /// Replaces a second "free" value with `self.free` in all actions.
    ///
    /// For example, a board may start as zeros, be marked with `'Y'` and be cleared with `'N'`. The
    /// value `'N'` is recognised because it only ever replaces the mark, and is later marked over
    /// again.
    fn treat_cleared_value_as_free(&mut self) {
        let writes = self
            .actions
            .iter()
            .flatten()
            .filter_map(|action| match *action {
                BoardAction::Write { cell, after, .. } if cell.value != after => {
                    Some((cell.value, after))
                }
                _ => None,
            });
        let changes = BTreeSet::from_iter(writes);
        let marks = Vec::from_iter(changes.iter().filter(|(before, _)| *before == self.free));
        let [&(_, mark)] = marks[..] else { return };
        let undoing = changes
            .iter()
            .find(|&&(before, after)| before == mark && changes.contains(&(after, mark)));
        let Some(&(_, cleared)) = undoing else { return };
        for action in self.actions.iter_mut().flatten() {
            let (cell, after) = match action {
                BoardAction::Read(cell) => (cell, None),
                BoardAction::Write { cell, after, .. } => (cell, Some(after)),
                _ => continue,
            };
            for value in after.into_iter().chain([&mut cell.value]) {
                if *value == cleared {
                    *value = self.free;
                }
            }
        }
    }

    /// Returns the actions of one run that mark a square as visited, each with its move number if
    /// known.
    pub fn marks(&self, run: usize) -> impl Iterator<Item = (CellUse, Option<i64>)> {
        self.actions[run].iter().filter_map(|action| match *action {
            BoardAction::Write {
                cell,
                after,
                number,
            } if after != self.free => Some((cell, number)),
            BoardAction::Enter { cell, .. } => Some((cell, None)),
            _ => None,
        })
    }

    /// Returns whether at least three quarters of the changed cells began with the "free" value.
    /// That is true of a board, but not of a table of access numbers.
    pub fn starts_out_uniform(&self) -> bool {
        let values = Vec::from_iter(self.actions.iter().flat_map(|run| first_values(run)));
        values.iter().filter(|&&value| value == self.free).count() * 4 >= values.len() * 3
    }
}

/// Returns the value that each cell had just before the program first changed it.
fn first_values(actions: &[BoardAction]) -> impl Iterator<Item = Value> {
    let mut changed = HashSet::new();
    actions.iter().filter_map(move |action| match *action {
        BoardAction::Write { cell, after, .. }
            if cell.value != after && changed.insert(cell.index) =>
        {
            match cell.value {
                Value::Outside => None,
                Value::Unset => Some(Value::Number(0)),
                value => Some(value),
            }
        }
        _ => None,
    })
}
