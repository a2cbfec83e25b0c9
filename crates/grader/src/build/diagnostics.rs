//! Parses the errors and warnings that compilers and linkers print. Each message becomes a
//! [`Diagnostic`]. The builder uses them to choose automatic fixes, and to show the student the
//! first error in their own code.

mod diagnostic;
mod formats;
mod suggestions;

use std::fs;
use std::path::Path;

use super::sources::Sources;
use crate::sandbox::Run;
use crate::text::{excerpt, one_line, pattern, printable};

pub use diagnostic::{Diagnostic, DiagnosticKind, SourceLine};

const MOST_WARNINGS: usize = 3;
const MOST_LINES: usize = 14;
const MOST_COLUMNS: usize = 240;
/// The most compiler output that is parsed. It is enough for an error in each of several hundred
/// edits, when automatic fixes are compiled together.
const MOST_BYTES_READ: usize = 2_000_000;

/// Phrases in a compiler's output that mean that the computer caused the failure, and not the code.
const SYSTEM_ERRORS: [&str; 6] = [
    "No space left on device",
    "Disk quota exceeded",
    "not enough space on the disk",
    "Too many open files",
    "Resource temporarily unavailable",
    "Killed signal terminated program",
];

/// All of the errors and warnings from one run of the compiler.
#[derive(Debug, Default)]
pub struct Diagnostics {
    all: Vec<Diagnostic>,
    raw: String,
    /// The fixes that the compiler suggested. Each fix is a list of replacements to make together.
    pub fixes: Vec<Vec<suggestions::Replacement>>,
}

impl Diagnostics {
    pub fn read(run: &Run, sources: &Sources, folder: &Path) -> Self {
        // Under `--message-format json`, Cargo prints rustc's messages to stdout.
        let has_cargos_messages =
            String::from_utf8_lossy(&run.stdout).contains(r#""reason":"compiler-message""#);
        let printed = if run.stderr.is_empty() || has_cargos_messages {
            &run.stdout
        } else {
            &run.stderr
        };
        let printed = String::from_utf8_lossy(&printed[..printed.len().min(MOST_BYTES_READ)]);
        let (messages, fixes) = suggestions::separate(&printed);
        let messages = without_folder(&printable(&messages), folder).replace(['‘', '’'], "'");
        Self {
            fixes,
            ..Self::parse(&messages, sources)
        }
    }

    fn parse(raw: &str, sources: &Sources) -> Self {
        Self {
            all: formats::diagnostics(raw, sources),
            raw: raw.into(),
            fixes: Vec::new(),
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.all
            .iter()
            .filter(|diagnostic| diagnostic.kind != DiagnosticKind::Warning)
    }

    /// Returns the compiler's whole output as text.
    pub fn text(&self) -> &str {
        &self.raw
    }

    /// Returns the warnings that point to a line in one of the student's files.
    pub fn own_warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.all
            .iter()
            .filter(|found| found.kind == DiagnosticKind::Warning && found.is_in_students_file())
    }

    /// Returns the text of the first few warnings that `wanted` accepts. A repeated warning appears
    /// once: the compiler repeats a header's warning for each file that includes the header.
    pub fn warnings(&self, wanted: impl Fn(&Diagnostic) -> bool) -> String {
        let mut shown: Vec<String> = Vec::new();
        for warning in self.own_warnings().filter(|warning| wanted(warning)) {
            let text = truncated(&warning.text);
            if shown.len() < MOST_WARNINGS && !shown.contains(&text) {
                shown.push(text);
            }
        }
        shown.join("\n")
    }

    /// Returns the error to show. An error in the student's files is preferred, because errors in
    /// the grader's test code or from the linker often follow from it.
    fn first(&self) -> Option<&Diagnostic> {
        self.errors().min_by_key(|error| match error.kind {
            _ if error.is_in_students_file() => 0,
            _ if error.place.is_some() => 1,
            DiagnosticKind::Undefined(_) | DiagnosticKind::DefinedTwice => 2,
            DiagnosticKind::Error | DiagnosticKind::Warning => 3,
        })
    }

    /// Returns the full text of the error to show, or an excerpt of the output if no error was
    /// recognised.
    pub fn first_error(&self) -> String {
        self.first().map_or_else(
            || truncated(&excerpt(self.raw.as_bytes(), 1500)),
            |error| truncated(&format!("{}\n{}", error.text, error.notes)),
        )
    }

    /// Returns one line that says why compiling failed, such as `main.cpp, line 3: expected ';'`.
    pub fn reason(&self) -> String {
        let reason = match self.first() {
            Some(Diagnostic {
                place: Some(place),
                message,
                ..
            }) => {
                format!("{}, line {}: {message}", place.file, place.line)
            }
            Some(error) => error.message.clone(),
            None => "the compiler did not produce an executable file".into(),
        };
        one_line(&truncated(&reason))
    }

    /// Returns the line of output that reports a problem with the computer, such as a full disk, or
    /// `None` if there is no such line. Quoted source lines and `#error` messages are skipped,
    /// because a student's code may contain the same words.
    pub fn system_error(&self) -> Option<String> {
        let mut own_words = self
            .raw
            .lines()
            .filter(|line| !line.starts_with(' ') || line.contains("= note:"));
        let line = own_words.find(|line| {
            SYSTEM_ERRORS.iter().any(|fault| line.contains(fault)) && !line.contains("#error")
        })?;
        Some(truncated(line))
    }

    /// Whether the compiler reported that it cannot find a header called `name`.
    pub fn lacks_file(&self, name: &str) -> bool {
        let forms = [
            format!(" {name}: No such file"),
            format!("'{name}' file not found"),
        ];
        forms.iter().any(|form| self.raw.contains(form))
    }

    /// Whether another language standard might remove the first error. No standard can fix a
    /// missing file or a linker error.
    pub fn may_depend_on_the_standard(&self) -> bool {
        self.first().is_some_and(|error| {
            let lacks_file =
                error.message.contains("No such file") || error.message.contains("file not found");
            error.place.is_some() && !lacks_file
        })
    }

    /// Whether this run of the compiler found fewer errors in the code than `other` did.
    pub fn gets_further_than(&self, other: &Self) -> bool {
        // A compiler that does not know the requested standard reports an error with no line
        // number. That must not count as having fewer errors.
        let is_about_code = self
            .first()
            .is_some_and(|error| error.place.is_some() || error.kind != DiagnosticKind::Error);
        is_about_code && self.errors_in_code() < other.errors_in_code()
    }

    fn errors_in_code(&self) -> usize {
        self.errors()
            .filter(|error| error.kind == DiagnosticKind::Error && error.place.is_some())
            .count()
    }
}

/// Removes the path of the temporary `folder` from `text`. The path is removed both as given and
/// with its symbolic links resolved.
pub fn without_folder(text: &str, folder: &Path) -> String {
    let names = fs::canonicalize(folder)
        .into_iter()
        .chain([folder.to_owned()]);
    names.fold(text.to_owned(), |text, name| {
        let name = name.display().to_string();
        text.replace(&format!("{name}{}", std::path::MAIN_SEPARATOR), "")
            .replace(&name, ".")
    })
}

/// Shortens a compiler message for display. It keeps the first few lines, cuts very long lines, and
/// removes the grader's `.grader` folder from paths.
pub fn truncated(text: &str) -> String {
    let lines: Vec<String> = text.lines().take(MOST_LINES).map(shortened).collect();
    lines.join("\n")
}

fn shortened(line: &str) -> String {
    pattern!(OUR_FOLDER = r"(?:[^\s:]*/)?\.grader[/\\](?:harness[/\\]\.\./\.\./)?");
    let line = OUR_FOLDER.replace_all(line, "");
    match line.char_indices().nth(MOST_COLUMNS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(raw: &str) -> Diagnostics {
        Diagnostics::parse(
            raw,
            &Sources::of_one_file("my tour.cpp", "int a;\nsort(b, e);\n"),
        )
    }

    #[test]
    fn an_error_inside_the_library_is_put_at_the_line_that_caused_it() {
        let gcc = "my tour.cpp:2:5:   required from here\n/usr/include/algo.h:45:23: error: no match for '<'\n";
        let clang = "/usr/include/algo.h:45:23: error: no match for '<'\n  a < b\n    ^\n\
                     my tour.cpp:2:5: note: in instantiation of 'sort' requested here\n";
        for raw in [gcc, clang] {
            assert_eq!(
                parse(raw).first_error(),
                "my tour.cpp:2: error: no match for '<'\n    2 | sort(b, e);"
            );
        }
    }

    #[test]
    fn an_error_comes_with_the_students_own_declaration_that_it_nearly_fits() {
        let raw = "my tour.cpp:2:6: error: no declaration matches 'bool Board::done()'\n\
                   In file included from my tour.cpp:1:\n\
                   /usr/include/done.h:9:1: note: candidate: 'void done(long)'\n\
                   my tour.cpp:1:10: note: candidate is: 'bool Board::done() const'\n    1 | int \
                   a;\n\
                   my tour.cpp:1:7: note: 'class Board' defined here\n\
                   my tour.cpp:2:9: error: another\n\
                   my tour.cpp:1:1: note: candidate is: 'another'\n";
        assert_eq!(
            parse(raw).first_error(),
            "my tour.cpp:2:6: error: no declaration matches 'bool Board::done()'\n\
             my tour.cpp:1:10: note: candidate is: 'bool Board::done() const'\n    1 | int a;"
        );
    }

    #[test]
    fn every_linker_is_understood() {
        for raw in [
            "a.cpp:(.text+0x5): undefined reference to `Board::undo()'\n\
             collect2: error: ld returned 1",
            "ld.lld: error: undefined symbol: Board::undo()",
            "Undefined symbols for architecture arm64:\n  \"Board::undo()\", referenced from:\n",
        ] {
            assert!(
                parse(raw)
                    .reason()
                    .starts_with("`Board::undo()` is declared and used"),
                "{raw}"
            );
        }
    }

    #[test]
    fn a_full_disk_is_the_machines_fault_unless_the_student_only_says_so() {
        assert!(
            parse("my tour.cpp:2:1: fatal error: error writing to a.s: No space left on device")
                .system_error()
                .is_some()
        );
        let quoted = "my tour.cpp:1:2: error: #error No space left on device\n    1 | #error No space left on device";
        assert_eq!(parse(quoted).system_error(), None);
    }
}
