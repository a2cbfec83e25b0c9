//! Splits source code into tokens for the similarity check. Anything that is easy to change in a
//! copy is dropped or normalised. Comments, imports and braces are dropped, all strings become one
//! token, and `i += 1` becomes `i++`.

use crate::source::{Node, Source};

/// The kinds of syntax node that are ignored because they hold no program logic, such as imports
/// and attributes.
const IMPORTS_AND_ATTRIBUTES: &[&str] = &[
    "attribute_item",
    "import_declaration",
    "import_from_statement",
    "import_statement",
    "inner_attribute_item",
    "package_declaration",
    "preproc_call",
    "preproc_include",
    "use_declaration",
    "using_declaration",
];

/// Tokens that are ignored because they can often be added or removed without changing a program,
/// such as braces around one statement.
const OPTIONAL_TOKENS: &[&str] = &[
    "{",
    "}",
    "#ifndef",
    "#endif",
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

/// Token sequences, each with the shorter sequence that replaces it because it means the same.
const REWRITES: [(&[&str], &[&str]); 9] = [
    (&["std", "::"], &[]),
    (&["this", "->"], &[]),
    (&["this", "."], &[]),
    (&["+=", "1"], &["++"]),
    (&["-=", "1"], &["--"]),
    (&["int", "int"], &["int"]),
    (&["endl"], &[TEXT]),
    (&[TEXT, TEXT], &[TEXT]),
    (&[TEXT, "<<", TEXT], &[TEXT]),
];

/// The token text that replaces every string and character literal.
const TEXT: &str = "\"";

#[derive(Clone, Copy, Debug)]
pub struct CodeToken<'a> {
    pub text: &'a str,
    /// Whether the token is a name that the programmer chose, such as a variable name.
    pub is_name: bool,
    /// The token's line, counted from 0.
    pub line: usize,
}

/// Returns the normalised tokens of a file. The file does not have to compile.
pub fn tokens(source: &Source) -> Vec<CodeToken<'_>> {
    let mut tokens = Vec::new();
    let is_whole = |node: Node| node.is_leaf() || node.is_quoted() || is_ignored(node);
    for node in source.root().down_to(is_whole) {
        if is_whole(node) && !is_ignored(node) {
            tokens.push(token(node));
            normalise_ending(&mut tokens);
        }
    }
    tokens
}

fn token(node: Node<'_>) -> CodeToken<'_> {
    let is_number_type = NUMBER_TYPES.contains(&node.text());
    let text = match node.text() {
        _ if node.is_quoted() => TEXT,
        _ if is_number_type => "int",
        text => text,
    };
    CodeToken {
        text,
        is_name: node.is_name() && !is_number_type,
        line: node.line() - 1,
    }
}

fn is_ignored(node: Node) -> bool {
    let is_statement = |parent: Node| parent.is(&["expression_statement"]);
    let is_documentation = node.is(&["string"]) && node.parent().is_some_and(is_statement);
    node.is_comment()
        || is_documentation
        || node.is(IMPORTS_AND_ATTRIBUTES)
        || OPTIONAL_TOKENS.contains(&node.text())
        || (node.is_leaf() && node.text().trim().is_empty())
}

/// Rewrites the last few tokens into their standard spelling, using `REWRITES`. It is called after
/// each token is added.
fn normalise_ending(tokens: &mut Vec<CodeToken>) {
    if !matches!(
        tokens.last().map(|token| token.text),
        Some("::" | "->" | "." | "1" | "int" | "endl" | TEXT | ")" | ";")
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
                short.iter().map(|text| CodeToken {
                    text,
                    is_name: false,
                    line,
                }),
            );
        }
    }
    // Rewrite `++i` as `i++` when it comes just before `;` or `)`.
    if let [.., plus, name, end] = &mut tokens[..]
        && matches!((plus.text, end.text), ("++" | "--", ")" | ";"))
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

    fn read(code: &str, path: &str) -> String {
        let source = Source::new(path, code);
        let texts = tokens(&source).into_iter();
        let texts = texts.map(|token| if token.is_name { "N" } else { token.text });
        texts.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn spellings_of_one_c_loop_read_alike() {
        let plain = "for (int i = 0; i < n; i++) cout << x << endl;";
        let disguised = "#include <x>\nusing namespace std;\n\
                         for (unsigned long k = 0; /* ; */ k < this->m; ++k) {\n\
                         std::cout << y << \"a\\\"//\" << '\\n'; // it's\n}";
        assert_eq!(
            read(plain, "a.cpp"),
            "for ( int N = 0 ; N < N ; N ++ ) N << N << \" ;"
        );
        assert_eq!(read(disguised, "a.cpp"), read(plain, "a.cpp"));
    }

    #[test]
    fn each_language_has_its_own_comments_and_quotes() {
        let rust = "#[inline] fn g() { /* /* */ x */ f('\"', r#\"\"\"#) }";
        assert_eq!(read(rust, "a.rs"), "fn N ( ) N ( \" , \" )");
        let python = "import os\n'''it's'''\nx = a // 2 # y\nprint(f'{x}')";
        assert_eq!(read(python, "a.py"), "N = N // 2 N ( \" )");
        let java = "import a.b;\nfinal var s = \"\"\"\n\"\n\"\"\";";
        assert_eq!(read(java, "A.java"), "int N = \" ;");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn broken_code_gives_tokens_on_real_lines(
            code in "([\"'\\\\/*#\n(é;+rR1 ]|use|import|define){0,30}"
        ) {
            for path in ["a.c", "a.cpp", "a.rs", "A.java", "a.py"] {
                let (source, lines) = (Source::new(path, &code), code.lines().count());
                prop_assert!(tokens(&source).iter().all(|token| token.line < lines));
            }
        }
    }
}
