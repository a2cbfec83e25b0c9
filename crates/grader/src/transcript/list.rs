//! Finds lists of squares in any notation.
//!
//! A list is a record that repeats, such as `Move 3: (1, 2)`. So the square is at a fixed stride
//! among the output's numbers, and each stride is tried. Records belong together when the same words
//! stand between them, or when they are a knight's move apart.

use std::ops::Range;

use tourboard::{Point, Size};

use super::board::{Board, Visit, exchanged, is_knights_move};
use super::candidate::Candidates;
use super::token::Token;

/// The most numbers that one record may have.
const LONGEST_RECORD: usize = 7;
/// The largest board that a program with a fixed size is likely to have, and a step off its edge.
const LARGEST_FIXED_SIDE: usize = 17;

/// A number, or a chess file as a number.
#[derive(Clone, Copy)]
struct Field {
    value: i32,
    /// The sum of the hashes of all words before it. A difference stands for the words in between.
    words: u32,
    /// A hash of all but the spaces since the field before.
    joint: u32,
    start: u32,
    end: u32,
}

/// Offers every list of pairs of numbers or of chess names.
pub fn find(tokens: &[Token], found: &mut Candidates) {
    let numbers = fields(found.text, tokens, false);
    for stride in 2..=LONGEST_RECORD {
        // A longer record needs more numbers than there are, if it is to outrank a full list.
        if found.has_full_answer() && numbers.len() / stride + 1 < found.size.area() {
            break;
        }
        (0..stride).for_each(|offset| {
            find_at_stride(
                Records {
                    fields: &numbers,
                    stride,
                    is_plain: stride <= 3,
                },
                offset,
                found,
            )
        });
    }
    drop(numbers);
    let names = fields(found.text, tokens, true);
    for (offset, stride) in [(0, 2), (0, 4), (2, 4)] {
        find_at_stride(
            Records {
                fields: &names,
                stride,
                is_plain: false,
            },
            offset,
            found,
        );
    }
}

fn hash(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0, |hash: u32, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

/// Every number or else, two fields to each, every chess name.
fn fields(text: &str, tokens: &[Token], chess_names: bool) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut words = 0u32;
    for (index, token) in tokens.iter().enumerate() {
        let file = (chess_names && token.is_word())
            .then(|| chess_file(text, token, tokens.get(index + 1)))
            .flatten();
        let wanted = !chess_names || fields.len() % 2 == 1;
        let span = token.span();
        if let Some(value) = file.or(token.number().filter(|_| wanted)) {
            let between =
                &text[fields.last().map_or(span.start, |last| last.end as usize)..span.start];
            let joint = hash(between.bytes().filter(|byte| !byte.is_ascii_whitespace()));
            fields.push(Field {
                value,
                words,
                joint,
                start: span.start as u32,
                end: span.end as u32,
            });
        } else if text[span.clone()].starts_with(char::is_alphabetic) {
            let is_ordinal_ending = matches!(&text[span.clone()], "st" | "nd" | "rd" | "th");
            words = words.wrapping_add(if is_ordinal_ending {
                0
            } else {
                hash(text[span].bytes())
            });
        }
    }
    fields
}

/// The file, from 1, of a name such as `e4`, `Ne4` or `(E, 4)`.
fn chess_file(text: &str, word: &Token, next: Option<&Token>) -> Option<i32> {
    let rank = next.filter(|next| next.number().is_some())?;
    let ([letter] | [b'N' | b'K' | b'S', letter @ b'a'..=b'z']) = text[word.span()].as_bytes()
    else {
        return None;
    };
    let is_joined = matches!(
        &text[word.span().end..rank.span().start],
        "" | " " | "," | ", " | "', " | "-"
    );
    is_joined.then(|| i32::from(letter.to_ascii_lowercase()) - i32::from(b'a') + 1)
}

/// Records at one stride. Each is known by the index of its square's first field.
#[derive(Clone, Copy)]
struct Records<'a> {
    fields: &'a [Field],
    stride: usize,
    /// Whether they hold too little else to be misread, so that even a list with no legal step is a list.
    is_plain: bool,
}

impl Records<'_> {
    fn square(self, at: usize) -> Point {
        Point::new(self.fields[at].value, self.fields[at + 1].value)
    }

    /// The words between this record's square and the next one's.
    fn link(self, at: usize) -> Option<u32> {
        Some(
            self.fields
                .get(at + self.stride)?
                .words
                .wrapping_sub(self.fields.get(at + 1)?.words),
        )
    }

    /// A hash of all that stands between this record's square and the next one's, but for numbers and padding.
    fn layout_after(self, at: usize, text: &str) -> u32 {
        let between =
            &text[self.fields[at + 1].end as usize..self.fields[at + self.stride].start as usize];
        hash(
            between
                .bytes()
                .filter(|byte| !matches!(byte, b'0'..=b'9' | b' ')),
        )
    }

    fn is_written_alike(self, at: usize, other: usize) -> bool {
        self.fields[at + 1].joint == self.fields[other + 1].joint
    }

    fn is_linked_like_a_neighbour(self, at: usize) -> bool {
        let link = self.link(at);
        link == self.link(at + self.stride)
            || at
                .checked_sub(self.stride)
                .is_some_and(|back| link == self.link(back))
    }
}

fn find_at_stride(records: Records, offset: usize, found: &mut Candidates) {
    let Records { fields, stride, .. } = records;
    let reach = found
        .size
        .rows
        .max(found.size.cols)
        .saturating_add(2)
        .max(LARGEST_FIXED_SIDE);
    let reach = -2..=i32::try_from(reach).unwrap_or(i32::MAX).min(1 << 20);
    let is_square = |at: usize| {
        at + 1 < fields.len()
            && reach.contains(&fields[at].value)
            && reach.contains(&fields[at + 1].value)
    };
    let mut at = offset;
    while at < fields.len() {
        let (first, mut legal) = (at, 0);
        while is_square(at) && is_square(at + stride) && records.is_written_alike(at, at + stride) {
            let is_legal = is_knights_move(records.square(at), records.square(at + stride));
            let has_room = (at - first) / stride < found.size.area();
            if !((is_legal && has_room) || records.is_linked_like_a_neighbour(at)) {
                break;
            }
            legal += usize::from(is_legal);
            at += stride;
        }
        let steps = (at - first) / stride;
        let is_as_long_as_a_tour = steps >= 3 && steps.abs_diff(found.size.area()) <= 1;
        if (legal >= 3 && legal * 3 >= steps * 2) || is_as_long_as_a_tour {
            offer(records, (first..=at).step_by(stride).collect(), found);
        }
        at += stride;
    }
}

fn offer(records: Records, mut places: Vec<usize>, found: &mut Candidates) {
    trim(records, &mut places, found.text, found.size);
    let squares = squares(records, &places, found.size.area());
    let counts = |field: fn(&Point) -> i32| {
        let rise = |pair: &[Point]| field(&pair[1]) - field(&pair[0]);
        squares.windows(2).all(|pair| rise(pair) == rise(&squares))
    };
    // A move's number and one coordinate can pass for a path.
    if counts(|square| square.x) || counts(|square| square.y) {
        return;
    }
    let (size, origin, origin_unclear) = placement(&squares, found.size);
    let mut board = Board::from_list(size, squares.iter().map(|&square| square - origin));
    if let Some(numbered) = numbered(records, &places, &board) {
        board = numbered;
    }
    if squares.len() < 4
        || !(board.is_mostly_legal()
            || (found.is_asked(size) && board.is_full() && records.is_plain))
    {
        return;
    }
    let last = places[places.len() - 1] + 1;
    let span = records.fields[places[0]].start as usize..records.fields[last].end as usize;
    board.origin_unclear = origin_unclear;
    board.cut_off = board.visits().len() < size.area() && stops_midway(found.text, &span);
    found.offer(found.rank(&board), span, board);
}

/// Where there are too many squares, drops earlier tours, and squares that the layout or an echo sets apart.
fn trim(records: Records, places: &mut Vec<usize>, text: &str, size: Size) {
    /// How many links are enough to show the list's layout, line ends included.
    const SAMPLE: usize = 64;
    let area = size.area();
    let square = |index: usize| records.square(places[index]);
    if area > 3
        && places.len() / 2 >= area
        && (area..places.len())
            .step_by(area)
            .all(|at| square(at) == square(0))
    {
        let end = places.len() / area * area;
        *places = places[end - area..end].to_vec();
        return;
    }
    let (count, extra) = (places.len(), places.len().saturating_sub(area));
    let is_circuit =
        extra == 1 && square(0) == square(area) && is_knights_move(square(0), square(1));
    if extra == 0 || extra > area || is_circuit {
        return;
    }
    let layout = |link: usize| records.layout_after(places[link], text);
    let usual: Vec<u32> = (extra..area - 1).take(SAMPLE).map(layout).collect();
    let is_stray = |index: usize| {
        let Point { x, y } = square(index);
        x.min(y) < 0
            || square(index) == square(index + 1)
            || [size, exchanged(size)].contains(&Size {
                rows: x as usize,
                cols: y as usize,
            })
    };
    let start = (0..extra)
        .rfind(|&link| !usual.contains(&layout(link)) || is_stray(link))
        .map_or(0, |link| link + 1);
    let end = (start + area - 1..count - 1)
        .find(|&link| !usual.contains(&layout(link)))
        .map_or(count, |link| link + 1);
    *places = places[start..end].to_vec();
}

/// The path of records that each hold a move, from one square to another. A move from the wrong square shows in it.
fn chained_moves(records: Records, places: &[usize]) -> Option<Vec<Point>> {
    let arrow = records.fields[places[places.len() / 2]].joint;
    let moves = places
        .iter()
        .filter(|&&at| records.stride >= 4 && at >= 2 && records.fields[at].joint == arrow);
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

/// The squares in order, with a start that is written apart and without a circuit's return to it.
fn squares(records: Records, places: &[usize], area: usize) -> Vec<Point> {
    let mut squares = chained_moves(records, places).unwrap_or_else(|| {
        let mut squares: Vec<Point> = places.iter().map(|&at| records.square(at)).collect();
        let mut nearby = places[0].saturating_sub(LONGEST_RECORD)..places[0].saturating_sub(1);
        let start = nearby
            .rfind(|&at| records.is_written_alike(at, places[0]))
            .map(|at| records.square(at));
        let is_missing =
            |start: &Point| is_knights_move(*start, squares[0]) && !squares.contains(start);
        if let Some(start) = start.filter(|start| squares.len() < area && is_missing(start)) {
            squares.insert(0, start);
        }
        squares
    });
    if let [first, .., last, again] = squares[..]
        && squares.len() - 1 == area
        && first == again
        && is_knights_move(last, again)
    {
        squares.pop();
    }
    squares
}

/// The board that the squares lie on, its lowest corner as they name it, and whether another corner would do.
fn placement(squares: &[Point], asked: Size) -> (Size, Point, bool) {
    let corner = |pick: fn(i32, i32) -> i32| {
        squares.iter().fold(squares[0], |a, b| {
            Point::new(pick(a.x, b.x), pick(a.y, b.y))
        })
    };
    let (low, high) = (corner(i32::min), corner(i32::max));
    let fits =
        |size: Size, origin: Point| size.contains(low - origin) && size.contains(high - origin);
    let origins = [(0, 0), (1, 1), (1, 0), (0, 1)].map(|(x, y)| Point::new(x, y));
    let ways = origins
        .into_iter()
        .flat_map(|origin| [(asked, origin), (exchanged(asked), origin)]);
    let spanned = Size {
        rows: (high.y - low.y) as usize + 1,
        cols: (high.x - low.x) as usize + 1,
    };
    let is_whole_and_smaller =
        spanned.area() == squares.len() && spanned.area() < asked.area() && squares.len() > 9;
    match ways.into_iter().find(|&(size, origin)| fits(size, origin)) {
        Some((size, origin)) if !is_whole_and_smaller => {
            (size, origin, origin == origins[0] && fits(size, origins[1]))
        }
        _ => (spanned, low, false),
    }
}

/// The board in the order of a number beside each square, where that is not the order of the list.
fn numbered(records: Records, places: &[usize], listed: &Board) -> Option<Board> {
    if records.stride < 3 || places.len() != listed.visits().len() {
        return None;
    }
    let by_field = |shift: isize| {
        let visits = places.iter().zip(listed.visits()).map(|(at, visit)| {
            let number = records.fields.get(at.checked_add_signed(shift)?)?.value;
            Some(Visit { number, ..*visit })
        });
        let mut visits: Vec<Visit> = visits.collect::<Option<_>>()?;
        let is_counting_down = visits
            .windows(2)
            .all(|pair| pair[0].number.checked_sub(1) == Some(pair[1].number));
        let zeros = visits.iter().filter(|visit| visit.number == 0).count();
        visits.retain(|visit| visit.number >= i32::from(zeros > 1));
        let board = Board::from_visits(listed.size(), visits, true);
        (is_counting_down || board.legal_steps() > listed.legal_steps()).then_some(board)
    };
    [-1, 2]
        .into_iter()
        .filter_map(by_field)
        .max_by_key(Board::legal_steps)
}

/// Whether the output ends inside the list's last line, or inside a line that begins as that one does.
fn stops_midway(text: &str, list: &Range<usize>) -> bool {
    const LONGEST_LINE: usize = 80;
    let rest = &text[list.end..];
    if rest.len() > LONGEST_LINE {
        return false;
    }
    let opening = |line: &str| {
        line.trim_start()
            .chars()
            .next()
            .map(|c| if c.is_ascii_digit() { '0' } else { c })
    };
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
