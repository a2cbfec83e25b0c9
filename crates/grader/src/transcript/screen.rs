//! Converts a program's raw output into the text that a person would have seen in a terminal. Some
//! programs colour their boards, clear the screen, or draw squares by moving the cursor.
//! `anstyle_parse` parses the escape sequences, and a small model of a screen applies them. Unlike
//! a real terminal, the model keeps text that is cleared, because the answer may be in it.

use anstyle_parse::{Params, Parser, Perform};
use tourboard::Size;

use super::abridge::abridged;
use crate::text::decode_output;

/// The most bytes of output to read. Tokens store their byte offsets in 32 bits.
const LONGEST_OUTPUT: usize = 1 << 30;
/// The largest distance or position in one cursor movement, and the number of lines after which the
/// screen is flushed.
const SCREEN_SIDE: usize = 1000;
/// The total number of spaces and empty lines that cursor movements may add. Without a limit, each
/// short escape sequence could add a thousand of each.
const PADDING: usize = 1 << 20;

/// Returns the visible text of `output`, with `\n` between lines and no escape sequences. Screens
/// that were cleared are kept, one after another. Bytes that are not UTF-8 become U+FFFD.
pub fn visible_text(output: &[u8], size: Size) -> String {
    let output = decode_output(&output[..output.len().min(LONGEST_OUTPUT)]);
    let text = decode_output(&abridged(output.as_bytes(), size)).into_owned();
    if text
        .bytes()
        .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
    {
        return text;
    }
    let mut screen = TerminalScreen::default();
    let mut parser: Parser = Parser::default();
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\r' if matches!(bytes.peek(), Some(b'\n' | b'\r')) => {}
            // Restart the parser, so that an unfinished escape sequence hides at most its own line.
            b'\n' => {
                parser = Parser::default();
                screen.new_line();
            }
            _ => parser.advance(&mut screen, byte),
        }
    }
    screen.flush();
    screen.past
}

/// Returns the ASCII equivalent of a Unicode digit, space or punctuation mark, such as `3` for `３`.
/// Control characters become spaces, and other characters are unchanged.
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
struct TerminalScreen {
    /// The text that has been cleared or has scrolled off the screen.
    past: String,
    lines: Vec<Vec<char>>,
    row: usize,
    column: usize,
    padded: usize,
}

impl TerminalScreen {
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

    /// Moves all lines from the screen to `past`, and puts the cursor at the top left.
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

    /// Moves the cursor, or starts a new line instead if movements have used up the [`PADDING`]
    /// limit.
    fn move_to(&mut self, row: usize, column: usize) {
        let width = self.lines.get(row).map_or(0, Vec::len);
        self.padded += row.saturating_sub(self.lines.len()) + column.saturating_sub(width);
        if self.padded < PADDING {
            (self.row, self.column) = (row, column);
        } else {
            self.new_line();
        }
    }
}

impl Perform for TerminalScreen {
    fn print(&mut self, c: char) {
        match c {
            // A lone `\r` starts a new line, which keeps the text that a terminal would overwrite.
            '\r' | '\x0b' | '\x0c' | '\u{85}' | '\u{2028}' => self.new_line(),
            '\x08' => self.column = self.column.saturating_sub(1),
            '\0' | '\x07' | '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {}
            _ => self.put(plain(c)),
        }
    }

    fn execute(&mut self, control: u8) {
        self.print(control.into());
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, command: u8) {
        if intermediates.is_empty() && command == b'c' {
            self.clear();
        }
    }

    /// Applies a sequence such as `ESC [ 2 J` that moves the cursor or erases text. Colours are
    /// ignored.
    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, command: u8) {
        let mut given = params.iter().map(|param| SCREEN_SIDE.min(param[0].into()));
        let numbers = [given.next(), given.next()].map(Option::unwrap_or_default);
        let [first, second] = numbers.map(|number| number.max(1));
        let (row, column) = (self.row, self.column);
        match command {
            // `ESC [ H` with no position means that the program is redrawing the screen. A program
            // that draws a single square always gives its position.
            b'H' | b'f' if numbers == [0, 0] => self.clear(),
            b'H' | b'f' => self.move_to(first - 1, second - 1),
            b'J' if numbers[0] >= 2 || (row, column) == (0, 0) => self.clear(),
            b'A' => self.move_to(row.saturating_sub(first), column),
            b'B' => self.move_to(row + first, column),
            b'C' => self.move_to(row, column + first),
            b'D' => self.move_to(row, column.saturating_sub(first)),
            b'E' => self.move_to(row + first, 0),
            b'F' => self.move_to(row.saturating_sub(first), 0),
            b'G' => self.move_to(row, first - 1),
            b'K' => {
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
    fn visible_text(output: &[u8]) -> String {
        super::visible_text(output, super::Size { rows: 5, cols: 5 })
    }

    #[test]
    fn follows_the_cursor_and_keeps_cleared_screens() {
        assert_eq!(
            visible_text(b"old\x1b[2J\x1b[2;3Hb\x1b[1;1H\x1b[31ma\x1b[0m"),
            "old\n\na\n  b"
        );
    }

    #[test]
    fn a_byte_that_is_not_utf8_leaves_the_rest_unchanged() {
        assert_eq!(
            visible_text(b"\xe2\x94\x82 L\xf6sung \xb3\r\n"),
            "│ L\u{fffd}sung \u{fffd}\n"
        );
    }

    #[test]
    fn an_unfinished_sequence_hides_at_most_its_own_line() {
        for begun in ["\x1b", "\x1b[", "\x1b[1;", "\x1b]0;title", "\x1b(", "\x1bP"] {
            assert_eq!(visible_text(format!("a{begun}\r\nb").as_bytes()), "a\nb");
        }
    }

    #[test]
    fn cursor_movements_add_a_limited_amount_of_text() {
        let output = "\x1b[999;999Hx\x1b[2J".repeat(10_000);
        assert!(visible_text(output.as_bytes()).len() < 2 * super::PADDING);
    }
}
