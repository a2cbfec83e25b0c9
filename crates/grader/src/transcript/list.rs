//! Finds answers that are printed as a list of squares, in any notation. A list repeats one
//! *record*, such as `Move 3: (1, 2)`, so its squares appear at a fixed *stride* among the output's
//! numbers (every third number here). The search tries each stride. Two records belong to the same
//! list if their squares are a knight's move apart, or if the words between them are the same as
//! between their neighbours. In this file, `places` are the indices of each square's first
//! coordinate among those numbers.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use tourboard::{Point, Size};

use super::board::{Board, Rectangle, exchanged, is_knights_move};
use super::candidate::AnswerCandidates;
use super::records::{Records, SquareNotation, fields};
use super::token::OutputToken;

/// The most numbers that one entry of a list may have. `Move 3: (1, 2)` has three.
const LONGEST_RECORD: usize = 7;
/// The largest coordinate that is accepted on any board. It allows for a program with a hard-coded
/// board size, and for a move off the edge of that board.
const LARGEST_FIXED_SIDE: usize = 17;

/// Adds to `candidates` every list of squares that is written as pairs of numbers or as chess names
/// such as `e4`.
pub fn find(tokens: &[OutputToken], candidates: &mut AnswerCandidates) {
    let numbers = fields(candidates.text, tokens, SquareNotation::Numbers);
    for stride in 2..=LONGEST_RECORD {
        // Stop if a complete answer has been found and there are too few numbers for a complete
        // list with this stride.
        if candidates.has_full_answer() && numbers.len() / stride + 1 < candidates.size.area() {
            break;
        }
        let records = Records {
            fields: &numbers,
            stride,
            is_plain: stride <= 3,
        };
        for offset in 0..stride {
            find_at_stride(records, offset, candidates);
        }
    }
    drop(numbers);
    let names = fields(candidates.text, tokens, SquareNotation::Chess);
    for (offset, stride) in [(0, 2), (0, 4), (2, 4)] {
        let records = Records {
            fields: &names,
            stride,
            is_plain: false,
        };
        find_at_stride(records, offset, candidates);
    }
}

/// Finds the lists whose squares start at field `offset` and repeat at the stride of `records`.
fn find_at_stride(records: Records, offset: usize, candidates: &mut AnswerCandidates) {
    let Records { fields, stride, .. } = records;
    let reach = reach(candidates.size);
    let mut at = offset;
    while at < fields.len() {
        let (first, mut legal) = (at, 0);
        while records.has_square(at, &reach)
            && records.has_square(at + stride, &reach)
            && records.is_written_alike(at, at + stride)
        {
            let is_legal = is_knights_move(records.square(at), records.square(at + stride));
            let has_room = (at - first) / stride < candidates.size.area();
            if !((is_legal && has_room) || records.is_linked_like_a_neighbour(at)) {
                break;
            }
            legal += usize::from(is_legal);
            at += stride;
        }
        let steps = (at - first) / stride;
        let is_as_long_as_a_tour = steps >= 3 && steps.abs_diff(candidates.size.area()) <= 1;
        if (legal >= 3 && legal * 3 >= steps * 2) || is_as_long_as_a_tour {
            let places = Vec::from_iter((first..=at).step_by(stride));
            if candidates.keeps_all() {
                for one in each_tour(records, &places, candidates.size.area()) {
                    offer(records, one.to_vec(), candidates);
                }
            } else {
                offer(records, places, candidates);
            }
        }
        at += stride;
    }
}

/// Splits several tours that are printed one after another into lists of `area` squares. Valid
/// tours are located first, because extra squares can shift the boundaries: a heading such as "From
/// a1:" adds one, and so does a circuit that repeats its start.
fn each_tour<'p>(records: Records, places: &'p [usize], area: usize) -> Vec<&'p [usize]> {
    let squares = Vec::from_iter(places.iter().map(|&at| records.square(at)));
    let (mut lists, mut done, mut at) = (Vec::new(), 0, 0);
    while at < places.len() {
        if !squares.get(at..at + area).is_some_and(is_a_path) {
            at += 1;
            continue;
        }
        lists.extend(places[done..at].rchunks_exact(area).rev());
        lists.push(&places[at..at + area]);
        at += area;
        done = at;
    }
    lists.extend(places[done..].chunks_exact(area));
    lists
}

fn is_a_path(squares: &[Point]) -> bool {
    let mut seen = HashSet::new();
    squares
        .windows(2)
        .all(|pair| is_knights_move(pair[0], pair[1]))
        && squares.iter().all(|square| seen.insert(square))
}

/// Returns the range of numbers that may be coordinates, including some that are just off the
/// board.
fn reach(asked: Size) -> RangeInclusive<i32> {
    let side = asked.rows.max(asked.cols).saturating_add(2);
    -2..=side.clamp(LARGEST_FIXED_SIDE, 1 << 20) as i32
}

/// Builds a board from the squares at `places`, and adds it to `candidates` if it looks like a
/// knight's path.
fn offer(records: Records, mut places: Vec<usize>, candidates: &mut AnswerCandidates) {
    trim(records, &mut places, candidates.text, candidates.size);
    let squares = squares(records, &places, candidates.size.area());
    // Check the range again: `squares` may have added a separately printed start, or the squares
    // that moves come from.
    let reach = reach(candidates.size);
    if !squares
        .iter()
        .all(|at| reach.contains(&at.x) && reach.contains(&at.y))
    {
        return;
    }
    // Reject a move number paired with one coordinate, which can look like a knight's path.
    if counts_evenly(&squares) {
        return;
    }
    let Some(placement) = placement(&squares, candidates.size) else {
        return;
    };
    let (size, origin) = (placement.size, placement.origin);
    let Some(listed) = Board::from_list(size, squares.iter().map(|&square| square - origin)) else {
        return;
    };
    let mut board = numbered(records, &places, &listed).unwrap_or(listed);
    if squares.len() < 4
        || !(board.is_mostly_legal()
            || (candidates.is_asked(size) && board.is_full() && records.is_plain))
    {
        return;
    }
    let last = places[places.len() - 1] + 1;
    let span = records.fields[places[0]].start as usize..records.fields[last].end as usize;
    board.origin_unclear = placement.origin_unclear;
    board.cut_off = board.visits().len() < size.area() && stops_midway(candidates.text, &span);
    candidates.offer(candidates.rank(&board), span, board);
}

/// Returns whether `x` or `y` changes by the same amount at every step, as a counter does.
fn counts_evenly(squares: &[Point]) -> bool {
    let mut steps = squares.windows(2).map(|pair| pair[1] - pair[0]);
    let Some(first) = steps.next() else {
        return true;
    };
    steps.clone().all(|step| step.x == first.x) || steps.all(|step| step.y == first.y)
}

/// Removes extra entries from a list that has more squares than the board. It keeps only the last
/// of several tours. It also drops pairs at either end that are formatted differently from the
/// list, and pairs at the beginning that echo the input.
fn trim(records: Records, places: &mut Vec<usize>, text: &str, size: Size) {
    /// The number of separators between squares to sample. It is enough to include a line break.
    const SAMPLE: usize = 64;
    let (area, count) = (size.area(), places.len());
    let squares: Vec<Point> = places.iter().map(|&at| records.square(at)).collect();
    if area > 3 && count / 2 >= area && squares.iter().step_by(area).all(|at| *at == squares[0]) {
        let end = count / area * area;
        *places = places[end - area..end].to_vec();
        return;
    }
    let extra = count.saturating_sub(area);
    let is_circuit =
        extra == 1 && squares[0] == squares[area] && is_knights_move(squares[0], squares[1]);
    if extra == 0 || extra > area || is_circuit {
        return;
    }
    let usual: Vec<u32> = (extra..area - 1)
        .take(SAMPLE)
        .map(|link| records.layout_after(places[link], text))
        .collect();
    let is_unusual = |link: usize| !usual.contains(&records.layout_after(places[link], text));
    let start = (0..extra)
        .rfind(|&link| is_unusual(link) || is_echo(squares[link], squares[link + 1], size))
        .map_or(0, |link| link + 1);
    let end = (start + area - 1..count - 1)
        .find(|&link| is_unusual(link))
        .map_or(count, |link| link + 1);
    *places = places[start..end].to_vec();
}

/// Returns whether `pair`, which comes just before the square `next`, is not part of the list. It
/// may be the board size, a repeat of the starting square, or have a negative number.
fn is_echo(pair: Point, next: Point, size: Size) -> bool {
    let (Ok(rows), Ok(cols)) = (pair.x.try_into(), pair.y.try_into()) else {
        return true;
    };
    pair == next || [size, exchanged(size)].contains(&Size { rows, cols })
}

/// Returns the path from a list of moves such as `(0, 0) -> (1, 2)`, or `None` if the list is not
/// in that form. If a move does not start where the previous move ended, both squares are kept, so
/// that the judge sees the mistake.
fn chained_moves(records: Records, places: &[usize]) -> Option<Vec<Point>> {
    let arrow = records.fields[places[places.len() / 2]].separator_hash;
    let moves = places.iter().filter(|&&at| {
        records.stride >= 4 && at >= 2 && records.fields[at].separator_hash == arrow
    });
    let mut squares = Vec::new();
    let mut chained = 0;
    for &at in moves {
        let from = records.square(at - 2);
        if squares.last() == Some(&from) {
            chained += 1;
        } else {
            squares.push(from);
        }
        squares.push(records.square(at));
    }
    (chained * 2 > places.len()).then_some(squares)
}

/// Returns the squares of the list in order. It adds a starting square that is printed separately,
/// and drops the repeat of the starting square at the end of a circuit.
fn squares(records: Records, places: &[usize], area: usize) -> Vec<Point> {
    let mut squares =
        chained_moves(records, places).unwrap_or_else(|| listed_squares(records, places, area));
    if let [first, .., last, again] = squares[..]
        && squares.len() - 1 == area
        && first == again
        && is_knights_move(last, again)
    {
        squares.pop();
    }
    squares
}

/// Returns the squares at `places`. If the list is short, and a pair printed just before it is a
/// knight's move from its first square, that pair is added as the start.
fn listed_squares(records: Records, places: &[usize], area: usize) -> Vec<Point> {
    let mut squares: Vec<Point> = places.iter().map(|&at| records.square(at)).collect();
    let mut nearby = places[0].saturating_sub(LONGEST_RECORD)..places[0].saturating_sub(1);
    let earlier = nearby.rfind(|&at| records.is_written_alike(at, places[0]));
    if let Some(start) = earlier.map(|at| records.square(at))
        && squares.len() < area
        && is_knights_move(start, squares[0])
        && !squares.contains(&start)
    {
        squares.insert(0, start);
    }
    squares
}

/// The board on which a list's squares are assumed to be.
struct Placement {
    size: Size,
    /// The coordinates that the list uses for the lowest corner, such as (0, 0) or (1, 1).
    origin: Point,
    /// Whether the squares fit the board both when counted from 0 and when counted from 1.
    origin_unclear: bool,
}

/// Chooses the board for a list of squares. This is the requested size, or that size with rows and
/// columns swapped, if the squares fit on it. If they do not fit, or if they completely fill a
/// smaller rectangle, it is the smallest rectangle around them. Returns `None` for an empty list.
fn placement(squares: &[Point], asked: Size) -> Option<Placement> {
    let spanned = Rectangle::around(squares.iter().copied())?;
    let is_whole_and_smaller =
        spanned.size.area() == squares.len() && (10..asked.area()).contains(&squares.len());
    let origins = [(0, 0), (1, 1), (1, 0), (0, 1)].map(|(x, y)| Point::new(x, y));
    for origin in origins.into_iter().filter(|_| !is_whole_and_smaller) {
        for size in [asked, exchanged(asked)] {
            if fits(squares, size, origin) {
                let origin_unclear = origin == origins[0] && fits(squares, size, origins[1]);
                return Some(Placement {
                    size,
                    origin,
                    origin_unclear,
                });
            }
        }
    }
    Some(Placement {
        size: spanned.size,
        origin: spanned.corner,
        origin_unclear: false,
    })
}

fn fits(squares: &[Point], size: Size, origin: Point) -> bool {
    squares.iter().all(|&square| size.contains(square - origin))
}

/// Returns the board ordered by the move number that is printed next to each square, for a list
/// that is not printed in the order of the moves. Returns `None` if the printed order should be
/// kept.
fn numbered(records: Records, places: &[usize], listed: &Board) -> Option<Board> {
    if records.stride < 3 || places.len() != listed.visits().len() {
        return None;
    }
    [-1, 2]
        .into_iter()
        .filter_map(|shift| numbered_by(shift, records, places, listed))
        .max_by_key(Board::legal_steps)
}

/// Reorders `listed` by the number that is `shift` fields from each square's first coordinate.
/// Returns `None` unless those numbers count down, or give more knight's moves than the printed
/// order.
fn numbered_by(shift: isize, records: Records, places: &[usize], listed: &Board) -> Option<Board> {
    let mut visits = listed.visits().to_vec();
    for (at, visit) in places.iter().zip(&mut visits) {
        visit.number = records.fields.get(at.checked_add_signed(shift)?)?.value;
    }
    let is_counting_down = visits
        .windows(2)
        .all(|pair| pair[0].number.checked_sub(1) == Some(pair[1].number));
    let zeros = visits.iter().filter(|visit| visit.number == 0).count();
    visits.retain(|visit| visit.number >= i32::from(zeros > 1));
    let board = Board::from_visits(listed.size(), visits)?;
    (is_counting_down || board.legal_steps() > listed.legal_steps()).then_some(board)
}

/// Returns whether the output seems to be cut off in the middle of the list. It ends either on the
/// list's last line, or on an unfinished next line that starts in the same way.
fn stops_midway(text: &str, list: &Range<usize>) -> bool {
    const LONGEST_LINE: usize = 80;
    let rest = &text[list.end..];
    if rest.len() > LONGEST_LINE {
        return false;
    }
    match rest.split_once('\n') {
        None => {
            !rest.trim_end().ends_with([']', ')', '}', '.']) && !rest.contains(char::is_alphabetic)
        }
        Some((_, next)) => {
            let own_line = text[..list.end].rsplit('\n').next().unwrap_or_default();
            !next.contains('\n') && opening(next).is_some() && opening(next) == opening(own_line)
        }
    }
}

/// Returns the first character of a line after its indentation, with any digit replaced by `0`.
fn opening(line: &str) -> Option<char> {
    let first = line.trim_start().chars().next()?;
    Some(if first.is_ascii_digit() { '0' } else { first })
}
