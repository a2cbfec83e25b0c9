//! Recognises the formats in which GCC, clang, rustc, javac, Python and the linkers report errors.
//! Each line of output is tried against each format. Linker errors are hard for beginners to read,
//! so they are reworded here.

use regex::Regex;

use super::diagnostic::{Diagnostic, DiagnosticKind, SourceLine};
use crate::build::sources::Sources;
use crate::source::{GRADER_FOLDER, is_declared, words};
use crate::text::path::beside;
use crate::text::{one_line, pattern};

pattern!(LOCATED = r"^(\S.*?):([0-9]+):(?:[0-9]+:)? (fatal error|error|warning): (.*)");
pattern!(NOTE = r"^(\S.*?):([0-9]+):(?:[0-9]+:)? note: (.*)");
pattern!(RUST = r"^(error|warning)(?:\[E[0-9]+\])?: (.*)");
pattern!(PLACE = r"^(?: *(?:-->|:::) |In file included from | +from )?(\S.*?):([0-9]+)[:,]");
pattern!(PYTHON_PLACE = r#"^ *File "(.*)", line ([0-9]+)|\(([^()]*), line ([0-9]+)\)$"#);
pattern!(PYTHON = r"^(?:Sorry: )?([A-Za-z]+Error: .*)");
pattern!(
    UNDEFINED =
        r#"undefined reference to [`'](.*)'|undefined symbol: (.*)|^ +"_?(.*)", referenced from"#
);
pattern!(DEFINED_TWICE = r"multiple definition of [`']([^']*)'|duplicate symbol:? '?_?([^']*)");

const MOST_NOTES: usize = 2;

pub fn diagnostics(printed: &str, sources: &Sources) -> Vec<Diagnostic> {
    let lines: Vec<&str> = printed.lines().collect();
    let parser = DiagnosticParser {
        lines: &lines,
        sources,
    };
    let mut all = Vec::from_iter((0..lines.len()).filter_map(|index| parser.diagnostic_at(index)));
    // List the declarations for the first undefined symbol only, because no later one is shown.
    for one in &mut all {
        if let DiagnosticKind::Undefined(symbol) = &one.kind {
            one.notes = lines_that_declare(symbol, sources);
            break;
        }
    }
    all
}

struct DiagnosticParser<'a> {
    lines: &'a [&'a str],
    sources: &'a Sources,
}

impl DiagnosticParser<'_> {
    fn diagnostic_at(&self, index: usize) -> Option<Diagnostic> {
        let line = self.lines[index];
        of_linker(line)
            .or_else(|| self.located(index))
            .or_else(|| self.of_rust(index))
            .or_else(|| self.of_python(index))
    }

    /// Parses the message at line `index` if it has the form `file:line: error: ...`, which GCC,
    /// clang and javac use.
    fn located(&self, index: usize) -> Option<Diagnostic> {
        let found = LOCATED.captures(self.lines[index])?;
        // clang and javac print the source line without indenting it, and then a line with a `^`.
        let has_caret = self
            .lines
            .get(index + 2)
            .is_some_and(|line| line.contains('^') && !line.contains('|'));
        let rest = self.lines[index + 1..].iter().enumerate();
        let length = rest
            .take_while(|(at, line)| {
                (has_caret && *at < 2) || (line.starts_with(' ') && !PLACE.is_match(line))
            })
            .count();
        let mut text = self.lines[index..=index + length].join("\n");
        let mut place = self.place(&found[1], &found[2]);
        if place.is_none() && &found[3] != "warning" {
            place = self.place_that_led_to(index);
            if let Some(SourceLine { file, line }) = &place {
                let source = self
                    .sources
                    .get(file)
                    .and_then(|source| source.text().lines().nth(line.saturating_sub(1)));
                text = format!(
                    "{file}:{line}: error: {}\n{line:5} | {}",
                    &found[4],
                    source.unwrap_or_default()
                );
            }
        }
        Some(Diagnostic {
            kind: kind(&found[3]),
            place,
            message: found[4].into(),
            text,
            notes: self.notes_after(index),
        })
    }

    /// Returns the first few notes that follow the message at line `index` and point to the
    /// student's code, such as "candidate is: 'bool isComplete() const'" or "to match this '{'".
    fn notes_after(&self, index: usize) -> String {
        let end = (index + 1..self.lines.len()).find(|&at| LOCATED.is_match(self.lines[at]));
        let lines = &self.lines[index + 1..end.unwrap_or(self.lines.len())];
        let notes = lines.chunk_by(|_, next| next.starts_with(' '));
        let own = notes.filter(|note| self.is_about_own_line(note[0]));
        Vec::from_iter(own.take(MOST_NOTES)).concat().join("\n")
    }

    fn is_about_own_line(&self, line: &str) -> bool {
        let note = NOTE.captures(line).filter(|note| {
            !["' defined here", "requested here"]
                .iter()
                .any(|aside| note[3].ends_with(aside))
        });
        let place = note.and_then(|note| self.place(&note[1], &note[2]));
        place.is_some_and(|place| !place.file.starts_with(GRADER_FOLDER))
    }

    /// Returns the source line that caused an error inside a library header. GCC prints that line
    /// before the error, and clang prints it after.
    fn place_that_led_to(&self, index: usize) -> Option<SourceLine> {
        let after = self.lines[index + 1..]
            .iter()
            .take_while(|line| !LOCATED.is_match(line))
            .filter(|line| line.contains("requested here"));
        let before = self.lines[..index]
            .iter()
            .rev()
            .take_while(|line| !LOCATED.is_match(line));
        after.chain(before).find_map(|line| self.place_in(line))
    }

    fn of_rust(&self, index: usize) -> Option<Diagnostic> {
        let found = RUST.captures(self.lines[index])?;
        let rest = self.lines[index + 1..]
            .iter()
            .take_while(|line| !RUST.is_match(line));
        let mut block = vec![self.lines[index]];
        block.extend(
            rest.filter(|line| !line.is_empty() && !line.starts_with("For more information")),
        );
        let place = block[1..].iter().find_map(|line| self.place_in(line));
        Some(Diagnostic {
            kind: kind(&found[1]),
            place,
            message: found[2].into(),
            text: block.join("\n"),
            notes: String::new(),
        })
    }

    fn of_python(&self, index: usize) -> Option<Diagnostic> {
        let message = PYTHON.captures(self.lines[index])?[1].to_owned();
        let start = (index.saturating_sub(4)..=index)
            .rev()
            .find(|&at| PYTHON_PLACE.is_match(self.lines[at]));
        let place = start.and_then(|start| {
            let found = PYTHON_PLACE.captures(self.lines[start])?;
            let mut parts = found.iter().skip(1).flatten();
            self.place(parts.next()?.as_str(), parts.next()?.as_str())
        });
        let text = self.lines[start.unwrap_or(index)..=index].join("\n");
        Some(Diagnostic {
            kind: DiagnosticKind::Error,
            place,
            message,
            text,
            notes: String::new(),
        })
    }

    fn place_in(&self, line: &str) -> Option<SourceLine> {
        PLACE
            .captures(line)
            .and_then(|found| self.place(&found[1], &found[2]))
    }

    /// Matches a file name from a compiler message to one of the source files, or returns `None` if
    /// none matches. The end of the path is enough, because Cargo's paths are relative to its
    /// workspace, which may be a subfolder of the submission.
    fn place(&self, file: &str, line: &str) -> Option<SourceLine> {
        let file = file.replace('\\', "/");
        let file = beside("", &file).filter(|_| !file.starts_with('/'))?;
        let mut paths = self.sources.files.iter().map(|source| &source.path);
        let known = paths
            .clone()
            .find(|path| **path == file)
            .or_else(|| paths.find(|path| path.ends_with(&format!("/{file}"))))?;
        Some(SourceLine {
            file: known.clone(),
            line: line.parse().ok()?,
        })
    }
}

fn kind(severity: &str) -> DiagnosticKind {
    if severity == "warning" {
        DiagnosticKind::Warning
    } else {
        DiagnosticKind::Error
    }
}

/// Parses a linker error, and rewords it for a beginner. `fixes.toml` matches the words "is
/// declared and used", so change both together.
fn of_linker(line: &str) -> Option<Diagnostic> {
    let (kind, message) = if let Some(name) = symbol(&UNDEFINED, line) {
        let message = if name == "main" || name.starts_with("WinMain") {
            "your program has no `main` function".into()
        } else {
            format!(
                "`{name}` is declared and used, but none of your files defines it. Check that you \
                 wrote its definition, with exactly the same name and types"
            )
        };
        (DiagnosticKind::Undefined(name), message)
    } else {
        let name = symbol(&DEFINED_TWICE, line)?;
        let advice = "Define it in only one source file, and not in a header file";
        (
            DiagnosticKind::DefinedTwice,
            format!("`{name}` is defined more than once. {advice}"),
        )
    };
    Some(Diagnostic {
        kind,
        place: None,
        text: format!("linker error: {message}"),
        notes: String::new(),
        message,
    })
}

/// Returns the first few of the student's lines that declare or define the name in `symbol`. The
/// linker gives no line number, and the mistake is often that two of these lines differ.
fn lines_that_declare(symbol: &str, sources: &Sources) -> String {
    const MOST: usize = 3;
    let name = words(symbol.split('(').next().unwrap_or(symbol)).last();
    let lines = sources.own().flat_map(|source| {
        let named = (source.root().all())
            .filter(move |node| name.is_some_and(|name| name.eq_ignore_ascii_case(node.text())));
        named
            .filter(|node| node.is_name() && is_declared(*node))
            .map(|node| {
                let line = source.text().lines().nth(node.line() - 1);
                let line = one_line(line.unwrap_or_default().trim());
                format!("{}:{}: {line}\n", source.path, node.line())
            })
    });
    lines.take(MOST).collect()
}

fn symbol(pattern: &Regex, line: &str) -> Option<String> {
    let name = pattern.captures(line)?.iter().skip(1).flatten().next()?;
    Some(name.as_str().replace("[abi:cxx11]", ""))
}
