//! Leaves out the middle of a flood, so that no output takes long to read.

use std::borrow::Cow;

use tourboard::Size;

/// The work that any output may cost: about a million numbers, or 10 MB of sentences.
const BUDGET: usize = 4_000_000;
/// What is added for each square, so that a large board is read whole in any layout.
const BUDGET_PER_SQUARE: usize = 60;

/// The whole output if it is within the budget, and otherwise its beginning and a longer end.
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
    // Dropping a multiple of the area in lines keeps in step boards that have nothing between them.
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

/// How many of these bytes the budget pays for. A number costs most, since every search looks at
/// it.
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
