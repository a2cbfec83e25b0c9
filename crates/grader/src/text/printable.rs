//! Makes untrusted text, such as a student's output or file name, safe to show. Such text could
//! otherwise control a terminal, run as a formula in a spreadsheet, or change the meaning of a
//! shell command.

/// Removes everything that could control a terminal: escape sequences, control characters other
/// than line feeds and tabs, and the Unicode marks that change the direction of text.
pub fn printable(text: &str) -> String {
    // Strip each line separately, so that an unterminated escape sequence hides only the rest of
    // its own line.
    let lines: Vec<String> = text
        .split('\n')
        .map(|line| anstream::adapter::strip_str(line).to_string())
        .collect();
    lines.join("\n").replace(controls_terminal, "")
}

fn controls_terminal(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes `text` safe as [`printable`] does, and replaces its line breaks and tabs with spaces.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// Returns `bytes` as printable text. If there are more than `limit` bytes, the middle is replaced
/// by a note that says how many were left out.
pub fn excerpt(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return printable(&String::from_utf8_lossy(bytes));
    }
    let half = limit / 2;
    let head = excerpt(&bytes[..half], half);
    let tail = excerpt(&bytes[bytes.len() - half..], half);
    let left_out = bytes.len() - 2 * half;
    format!("{head}\n[... {left_out} bytes left out ...]\n{tail}")
}

/// Returns `text` in a form that a spreadsheet will not run as a formula. Text that starts with
/// `=`, `+`, `-` or `@` gets a `'` in front.
pub fn spreadsheet_cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

/// Finishes a CSV file and returns its bytes. A byte order mark is added if the file has non-ASCII
/// text, because Excel would otherwise misread the UTF-8 and then save it garbled.
pub fn spreadsheet_file(sheet: csv::Writer<Vec<u8>>) -> std::io::Result<Vec<u8>> {
    let table = sheet
        .into_inner()
        .map_err(csv::IntoInnerError::into_error)?;
    Ok(match table.is_ascii() {
        true => table,
        false => ["\u{feff}".as_bytes(), &table].concat(),
    })
}

/// Quotes `word`, if necessary, for a command that someone may paste into a shell.
pub fn shell_word(word: &str) -> String {
    // `shlex` would quote a test case name such as `5x5@0,0` because of its comma, but no shell
    // needs that.
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "@,-_./".contains(c))
    {
        return word.to_owned();
    }
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_printable_steers_a_terminal() {
        let hostile = "a\x1b[2Jb\x1b]0;title\nc\r\u{9b}\u{202e}\td";
        assert_eq!(printable(hostile), "ab\nc\td");
    }

    #[test]
    fn an_excerpt_keeps_both_ends() {
        assert_eq!(
            excerpt(b"0123456789", 4),
            "01\n[... 6 bytes left out ...]\n89"
        );
    }

    #[test]
    fn formulas_stay_text() {
        assert_eq!(spreadsheet_cell(" =1+1"), "' =1+1");
        assert_eq!(spreadsheet_cell("a=b"), "a=b");
    }
}
