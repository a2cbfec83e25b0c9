//! Splits source code into tokens, leaving out or evening out whatever is easy to change in a copy.

use crate::source::Family;

/// Words that say what code does. They are the same for every language, as are the two lists below:
/// a word that is only a name in one language is then treated alike in every submission in that
/// language.
const KEYWORDS: &[&str] = &[
    "and", "as", "bool", "boolean", "break", "case", "catch", "char", "class", "continue", "def",
    "default", "delete", "do", "elif", "else", "enum", "except", "False", "false", "fn", "for",
    "if", "impl", "in", "lambda", "let", "loop", "match", "new", "None", "not", "operator", "or",
    "raise", "return", "Some", "struct", "switch", "throw", "True", "true", "try", "void", "while",
    "yield",
];

/// Words that can come and go without changing a program.
const DECORATIONS: &[&str] = &[
    "const",
    "constexpr",
    "final",
    "inline",
    "mut",
    "private",
    "protected",
    "pub",
    "public",
    "signed",
    "static",
];

const NUMBER_TYPES: &[&str] = &[
    "auto", "i16", "i32", "i64", "i8", "int", "int32_t", "int64_t", "isize", "long", "short",
    "size_t", "u16", "u32", "u64", "u8", "unsigned", "usize", "var",
];

/// Spellings that mean the same as shorter ones.
const REWRITES: [(&[&str], &[&str]); 9] = [
    (&["std", ":", ":"], &[]),
    (&["this", "-", ">"], &[]),
    (&["this", "."], &[]),
    (&["+", "=", "1"], &["+", "+"]),
    (&["-", "=", "1"], &["-", "-"]),
    (&["int", "int"], &["int"]),
    (&["endl"], &[TEXT]),
    (&[TEXT, TEXT], &[TEXT]),
    (&[TEXT, "<", "<", TEXT], &[TEXT]),
];

/// Stands for every string and character.
const TEXT: &str = "\"";

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Whether the programmer was free to choose `text`.
    pub is_name: bool,
    /// Counted from 0.
    pub line: usize,
}

/// The tokens of `code`, which need not compile. A language with no family is read as C is.
pub fn tokens(code: &str, family: Option<Family>) -> impl Iterator<Item = Token<'_>> {
    let family = family.unwrap_or(Family::C);
    let mut tokens = Vec::new();
    let (mut rest, mut line) = (code, 0);
    while let Some(first) = rest.chars().next() {
        let (length, kind) = next_piece(rest, first, family);
        let (piece, after) = rest.split_at(length);
        let text = match kind {
            Piece::Ignored => None,
            Piece::Text => Some(TEXT),
            Piece::Word if DECORATIONS.contains(&piece) => None,
            Piece::Word if NUMBER_TYPES.contains(&piece) => Some("int"),
            Piece::Word | Piece::Other => Some(piece),
        };
        if let Some(text) = text {
            let is_name = kind == Piece::Word && text != "int" && !KEYWORDS.contains(&text);
            tokens.push(Token {
                text,
                is_name,
                line,
            });
            even_out(&mut tokens);
        }
        if matches!(kind, Piece::Ignored | Piece::Text) {
            line += piece.bytes().filter(|&byte| byte == b'\n').count();
        }
        rest = after;
    }
    tokens.into_iter()
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Ignored,
    Text,
    Word,
    Other,
}

/// The length and kind of what `code` starts with.
fn next_piece(code: &str, first: char, family: Family) -> (usize, Piece) {
    let is_python = family == Family::Python;
    match first {
        // Braces around one statement are optional, so they say nothing.
        '{' | '}' | '\\' => (1, Piece::Ignored),
        _ if first.is_whitespace() => (code.len() - code.trim_start().len(), Piece::Ignored),
        '/' if !is_python && code.starts_with("//") => (through(code, 2, "\n"), Piece::Ignored),
        '/' if !is_python && code.starts_with("/*") => {
            (block_comment(code, family == Family::Rust), Piece::Ignored)
        }
        '#' if family == Family::C && code[1..].trim_start().starts_with("define") => {
            (1, Piece::Other)
        }
        '#' if family == Family::Rust => (through(code, 1, "]"), Piece::Ignored),
        '#' => (through(code, 1, "\n"), Piece::Ignored),
        '"' | '\'' if code.starts_with("\"\"\"") || code.starts_with("'''") => {
            // In Python these are nearly always documentation.
            (
                through(code, 3, &code[..3]),
                if is_python {
                    Piece::Ignored
                } else {
                    Piece::Text
                },
            )
        }
        '\'' if family == Family::Rust && is_lifetime(code) => (1, Piece::Ignored),
        '"' | '\'' => (quoted(code, family == Family::Rust), Piece::Text),
        _ if is_word_part(first) => word(code, family),
        _ => (first.len_utf8(), Piece::Other),
    }
}

fn word(code: &str, family: Family) -> (usize, Piece) {
    let (word, after) = code.split_at(code.find(|c| !is_word_part(c)).unwrap_or(code.len()));

    match (family, word) {
        (Family::C, "using") | (Family::Rust, "use") | (Family::Java, "import" | "package") => {
            (through(code, word.len(), ";"), Piece::Ignored)
        }
        (Family::Python, "import" | "from") => (through(code, word.len(), "\n"), Piece::Ignored),
        (Family::Python, "f" | "r") if after.starts_with(['"', '\'']) => {
            (word.len(), Piece::Ignored)
        }
        (Family::C, "R") if after.starts_with("\"(") => {
            (through(code, word.len(), ")\""), Piece::Text)
        }
        (Family::Rust, "r") if after.starts_with("#\"") => {
            (through(code, word.len(), "\"#"), Piece::Text)
        }
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => (word.len(), Piece::Other),
        _ => (word.len(), Piece::Word),
    }
}

/// The length of `code` up to and with the first `end` after `from`.
fn through(code: &str, from: usize, end: &str) -> usize {
    code[from..]
        .find(end)
        .map_or(code.len(), |at| from + at + end.len())
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// `'a` or `'outer`, and not `'a'`.
fn is_lifetime(code: &str) -> bool {
    let mut chars = code.chars().skip(1);
    chars.next().is_some_and(is_word_part) && chars.next() != Some('\'')
}

/// The length of a quoted literal. A quote that is never closed spoils only its own line, where
/// that is the rule.
fn quoted(code: &str, may_span_lines: bool) -> usize {
    let bytes = code.as_bytes();
    let mut at = 1;
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 1,
            b'\n' if !may_span_lines => return at,
            byte if byte == bytes[0] => return at + 1,
            _ => {}
        }
        at += 1;
    }
    code.len()
}

fn block_comment(code: &str, nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < code.len() {
        match &code.as_bytes()[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

/// Rewrites the last few tokens into their usual spelling.
fn even_out(tokens: &mut Vec<Token>) {
    if !matches!(
        tokens.last().map(|token| token.text),
        Some(":" | ">" | "." | "1" | "int" | "endl" | TEXT | ")" | ";")
    ) {
        return;
    }
    for (long, short) in REWRITES {
        let Some(start) = tokens.len().checked_sub(long.len()) else {
            continue;
        };
        if tokens[start..]
            .iter()
            .zip(long)
            .all(|(token, text)| token.text == *text)
        {
            let line = tokens[start].line;
            tokens.splice(
                start..,
                short.iter().map(|text| Token {
                    text,
                    is_name: false,
                    line,
                }),
            );
        }
    }
    // `++i` as a statement is `i++`.
    if let [.., plus, again, name, end] = &mut tokens[..]
        && matches!(
            (plus.text, again.text, end.text),
            ("+", "+", ")" | ";") | ("-", "-", ")" | ";")
        )
        && name.is_name
    {
        std::mem::swap(plus, name);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(code: &str, family: Family) -> String {
        let texts =
            tokens(code, Some(family)).map(|token| if token.is_name { "N" } else { token.text });
        texts.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn spellings_of_one_c_loop_read_alike() {
        let plain = "for (int i = 0; i < n; i++) cout << x << endl;";
        let disguised = "#include <x>\nusing namespace std;\nfor (unsigned long k = 0; /* ; */ k < this->m; ++k) {\n\
                         std::cout << y << \"a\\\"//\" << '\\n'; // it's\n}";
        assert_eq!(
            read(plain, Family::C),
            "for ( int N = 0 ; N < N ; N + + ) N < < N < < \" ;"
        );
        assert_eq!(read(disguised, Family::C), read(plain, Family::C));
    }

    #[test]
    fn each_language_has_its_own_comments_and_quotes() {
        assert_eq!(
            read(
                "#[derive(A)] 'a: loop { /* /* */ x */ f('\"', r#\"\"\"#) }",
                Family::Rust
            ),
            "N : loop N ( \" , \" )"
        );
        assert_eq!(
            read(
                "import os\n'''it's'''\nx = a // 2 # y\nf'{x}'",
                Family::Python
            ),
            "N = N / / 2 \""
        );
        assert_eq!(
            read(
                "import a.b;\nfinal var s = \"\"\"\n\"\n\"\"\";",
                Family::Java
            ),
            "int N = \" ;"
        );
        assert_eq!(read("a = \"open\nb;", Family::C), "N = \" N ;");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn broken_code_gives_tokens_on_real_lines(code in "([\"'\\\\/*#\n(é;+rR1 ]|use|import|define){0,30}") {
            for family in [Family::C, Family::Rust, Family::Java, Family::Python] {
                prop_assert!(tokens(&code, Some(family)).all(|token| token.line < code.lines().count()));
            }
        }
    }
}
