//! Turns printed bytes into the text that a person at a terminal would have seen.

use std::iter::Peekable;
use std::str::Chars;

use tourboard::Size;

use super::abridge::abridged;
use crate::text::decode_output;

/// Tokens keep their places in 32 bits.
const LONGEST_OUTPUT: usize = 1 << 30;
/// How far the cursor can be sent, and how many lines stay within its reach.
const SCREEN_SIDE: usize = 1000;
/// How many blank places cursor movements may add in all. Each can ask for a whole screen of them.
const PADDING: usize = 1 << 20;

/// Plain text with `\n` between lines. Screens that were cleared stay in it, one after another.
pub fn seen(output: &[u8], size: Size) -> String {
    let output = decode_output(&output[..output.len().min(LONGEST_OUTPUT)]);
    let text = decode_output(&abridged(output.as_bytes(), size)).into_owned();
    if text
        .bytes()
        .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
    {
        return text;
    }
    let mut screen = Screen::default();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' => screen.escape(&mut chars),
            '\r' if matches!(chars.peek(), Some('\n' | '\r')) => {}
            // A line that a bare return would overwrite is kept, as a cleared screen is.
            '\n' | '\r' | '\x0b' | '\x0c' | '\u{85}' | '\u{2028}' => screen.new_line(),
            '\x08' => screen.column = screen.column.saturating_sub(1),
            '\0' | '\x07' | '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {}
            _ => screen.put(plain(c)),
        }
    }
    screen.flush();
    screen.past
}

/// The ASCII form of a digit, a space or a sign that has one.
fn plain(c: char) -> char {
    match c {
        '\t' | ' '..='~' => c,
        '！'..='～' => shifted(c, '！', b'!'),
        '\u{660}'..='\u{669}' => shifted(c, '\u{660}', b'0'),
        '\u{6f0}'..='\u{6f9}' => shifted(c, '\u{6f0}', b'0'),
        '\u{966}'..='\u{96f}' => shifted(c, '\u{966}', b'0'),
        '−' => '-',
        '’' => '\'',
        _ if c.is_whitespace() || c.is_control() => ' ',
        _ => c,
    }
}

fn shifted(c: char, from: char, to: u8) -> char {
    char::from(to + (c as u32 - from as u32) as u8)
}

#[derive(Default)]
struct Screen {
    /// What was cleared or has scrolled away.
    past: String,
    lines: Vec<Vec<char>>,
    row: usize,
    column: usize,
    padded: usize,
}

impl Screen {
    fn put(&mut self, c: char) {
        if self.lines.len() <= self.row {
            self.lines.resize(self.row + 1, Vec::new());
        }
        let line = &mut self.lines[self.row];
        if self.column < line.len() {
            line[self.column] = c;
        } else {
            line.resize(self.column, ' ');
            line.push(c);
        }
        self.column += 1;
    }

    fn new_line(&mut self) {
        (self.row, self.column) = (self.row + 1, 0);
        if self.lines.len() <= self.row {
            self.lines.resize(self.row + 1, Vec::new());
        }
        if self.row > SCREEN_SIDE {
            self.flush();
        }
    }

    fn flush(&mut self) {
        for (index, line) in self.lines.drain(..).enumerate() {
            self.past.extend((index > 0).then_some('\n'));
            self.past.extend(line);
        }
        (self.row, self.column) = (0, 0);
    }

    fn clear(&mut self) {
        if !self.lines.is_empty() {
            self.flush();
            self.past.push_str("\n\n");
        }
    }

    fn move_to(&mut self, row: usize, column: usize) {
        let width = self.lines.get(row).map_or(0, Vec::len);
        self.padded += row.saturating_sub(self.lines.len()) + column.saturating_sub(width);
        if self.padded < PADDING {
            (self.row, self.column) = (row, column);
        } else {
            self.new_line();
        }
    }

    /// Obeys or skips the sequence that follows an escape character.
    fn escape(&mut self, chars: &mut Peekable<Chars>) {
        match chars.next_if(|&c| c != '\n') {
            Some('[') => self.control(chars),
            Some(']') => {
                while chars
                    .next_if(|c| !matches!(c, '\x07' | '\x1b' | '\n'))
                    .is_some()
                {}
            }
            Some('(' | ')') => drop(chars.next()),
            Some('c') => self.clear(),
            _ => {}
        }
    }

    fn control(&mut self, chars: &mut Peekable<Chars>) {
        let (mut numbers, mut index) = ([0; 2], 0);
        while let Some(c) = chars.next_if(|c| matches!(c, ' '..='?')) {
            match (c.to_digit(10), numbers.get_mut(index)) {
                (Some(digit), Some(number)) => {
                    *number = SCREEN_SIDE.min(*number * 10 + digit as usize)
                }
                _ => index += usize::from(c == ';'),
            }
        }
        let [first, second] = numbers.map(|number| number.max(1));
        let (row, column) = (self.row, self.column);
        match chars.next_if(|c| matches!(c, '@'..='~')) {
            // Going home begins a new frame. Nobody paints a square without naming its place.
            Some('H' | 'f') if numbers == [0, 0] => self.clear(),
            Some('H' | 'f') => self.move_to(first - 1, second - 1),
            Some('J') if numbers[0] >= 2 || (row, column) == (0, 0) => self.clear(),
            Some('A') => self.move_to(row.saturating_sub(first), column),
            Some('B') => self.move_to(row + first, column),
            Some('C') => self.move_to(row, column + first),
            Some('D') => self.move_to(row, column.saturating_sub(first)),
            Some('E') => self.move_to(row + first, 0),
            Some('F') => self.move_to(row.saturating_sub(first), 0),
            Some('G') => self.move_to(row, first - 1),
            Some('K') => {
                if let Some(line) = self.lines.get_mut(row) {
                    let kept = if numbers[0] == 0 { column } else { 0 };
                    self.padded += column - kept;
                    line.truncate(kept);
                    self.column = if self.padded < PADDING {
                        column
                    } else {
                        line.len()
                    };
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    fn seen(output: &[u8]) -> String {
        super::seen(output, super::Size { rows: 5, cols: 5 })
    }

    #[test]
    fn follows_the_cursor_and_keeps_cleared_screens() {
        assert_eq!(
            seen(b"old\x1b[2J\x1b[2;3Hb\x1b[1;1H\x1b[31ma\x1b[0m"),
            "old\n\na\n  b"
        );
    }

    #[test]
    fn a_stray_byte_spoils_nothing_else() {
        assert_eq!(
            seen(b"\xe2\x94\x82 L\xf6sung \xb3\r\n"),
            "│ L\u{fffd}sung \u{fffd}\n"
        );
    }

    #[test]
    fn cursor_movements_cannot_blow_up_the_text() {
        let output = "\x1b[999;999Hx\x1b[2J".repeat(10_000);
        assert!(seen(output.as_bytes()).len() < 2 * super::PADDING);
    }
}
