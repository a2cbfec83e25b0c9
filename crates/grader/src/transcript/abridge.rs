//! Drops the middle of a very long output, so that parsing it cannot take long. This happens before
//! any other step. Each byte has a cost that estimates the work of parsing it, and an output keeps
//! as much of its beginning and its end as a fixed budget allows.

use std::borrow::Cow;

use tourboard::Size;

/// The total [`cost`] allowed for one output: about a million numbers, or 10 MB of sentences.
const BUDGET: usize = 4_000_000;
/// The extra cost allowed for each square, so that a large board in any format is read completely.
const BUDGET_PER_SQUARE: usize = 60;

/// Returns the whole output if it is within the budget. Otherwise returns its beginning (a fifth of
/// the budget) joined to its end (the rest of the budget).
pub fn abridged(output: &[u8], size: Size) -> Cow<'_, [u8]> {
    let budget = size
        .area()
        .saturating_mul(BUDGET_PER_SQUARE)
        .saturating_add(BUDGET);
    let head = bytes_within_budget(output.iter(), budget / 5);
    let tail = output.len() - bytes_within_budget(output[head..].iter().rev(), budget - budget / 5);
    if head == tail {
        return Cow::Borrowed(output);
    }
    // Try to drop a number of lines that is a multiple of the board's area. Then, if boards are
    // printed with nothing between them, only whole boards are lost.
    let head = output[..head]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(head, |end| end + 1);
    let dropped = output[head..tail]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count();
    let mut line_ends = (tail..output.len()).filter(|&at| output[at] == b'\n');
    let period = size.area().max(1);
    let nearby = line_ends
        .nth(period - 1 - dropped % period)
        .filter(|end| end - tail < (output.len() - tail) / 2);
    let tail = nearby.map_or(tail, |end| end + 1);
    Cow::Owned([&output[..head], &output[tail..]].concat())
}

/// Returns how many of `bytes`, counted from the first, cost no more than `budget` in total.
fn bytes_within_budget<'a>(bytes: impl Iterator<Item = &'a u8>, budget: usize) -> usize {
    let (mut spent, mut before) = (0, b' ');
    bytes
        .take_while(|&&byte| {
            spent += cost(byte, before);
            before = byte;
            spent <= budget
        })
        .count()
}

/// Estimates the work of parsing `byte`, which follows the byte `before`. The start of a number
/// costs most, because every search examines each number.
fn cost(byte: u8, before: u8) -> usize {
    match byte {
        b'0'..=b'9' => 3 * usize::from(!before.is_ascii_digit()),
        b'a'..=b'z' | b'A'..=b'Z' => usize::from(!before.is_ascii_alphabetic()),
        b'\n' | b'\t' | b'.' | b':' | b'?' | b'!' | b'>' => 1,
        b' '..=b'~' => 0,
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_output_keeps_its_ends_and_loses_only_whole_boards() {
        let board = "1 4 7 10\n8 11 2 5\n3 6 9 12\n";
        let flood = format!("first\n{}last", board.repeat(150_000));
        let kept = abridged(flood.as_bytes(), Size { rows: 3, cols: 4 });
        assert!(kept.len() < flood.len());
        assert!(
            kept == format!("first\n{}last", board.repeat(kept.len() / board.len())).as_bytes()
        );
    }
}
