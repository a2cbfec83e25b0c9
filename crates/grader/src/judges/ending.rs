//! Explains a run that crashed or exceeded a limit, in words that a student understands. Every
//! judge calls [`failure`] after it has run a program. The cause of a crash is found by matching
//! stderr against the messages that each language's runtime prints.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use crate::build::UnbuiltHarnessPart;
use crate::results::{Bug, Finding, Verdict};
use crate::sandbox::{Ending, Limits, Run};
use crate::text::{excerpt, one_line, pattern, points};

/// Patterns for what each language's runtime writes to stderr when a program crashes. Each has a
/// template for the words that follow "crashed with".
static CRASH_PATTERNS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    [
        (r"(?m)^thread .* panicked at (?:.*[/\\])?(.+?):(\d+):\d+:\n(.*)", "a panic at $1 line $2: $3"),
        (r"(?m)^thread .* has overflowed its stack", "a stack overflow: the recursion never ends"),
        (r"after throwing an instance of '(.+)'\n\s*what\(\):\s*(.*)", "an uncaught exception, $1: $2"),
        (r"after throwing an instance of '(.+)'", "an uncaught exception of type $1"),
        (r"uncaught exception of type (.+)", "an uncaught exception, $1"),
        (r"([^\s/]+):(\d+):.*Assertion (.+) failed", "a failed assertion at $1 line $2: $3"),
        (
            r#"Exception in thread ".*" (?:\w+\.)*(\w+.*)\n(?:\s+at java\..*\n)*\s+at .*\((\w+\.java):(\d+)\)"#,
            "an uncaught exception at $2 line $3: $1",
        ),
        (r#"Exception in thread ".*" (?:\w+\.)*(\w+.*)"#, "an uncaught exception, $1"),
        (
            r#"File "(?:.*[/\\])?(.+)", line (\d+).*\n(?:(?:    |  \[).*\n)*(\w.*)\s*\z"#,
            "an uncaught exception at $1 line $2: $3",
        ),
    ]
    .map(|(pattern, wording)| (Regex::new(pattern).expect("the patterns are fixed"), wording))
    .into()
});

// Matches a runtime's error for a missing library or a missing display. A capture group has the
// library's name, if a library is missing.
pattern!(
    MISSING_DEPENDENCY = concat!(
        r"(?m)^(?:ModuleNotFound|Import)Error: No module named '([\w.]+)'",
        r"|NoClassDefFoundError: (?:Could not initialize class )?([\w./]+)",
        r"|error while loading shared libraries: ([\w.+-]+)",
        r"|java\.awt\.(?:HeadlessException|AWTError)|libawt_xawt|no \$DISPLAY|libtk\d",
    )
);

// Matches a crash in a part of the starter code that the student has not written yet: Rust's
// `todo!()` or `unimplemented!()`, or Python's `NotImplementedError`.
pattern!(
    NOT_IMPLEMENTED = r"^.* at (.+ line \d+): (?:not (?:yet )?implemented|NotImplementedError)(.*)"
);

/// The words that each runtime writes to stderr when it crashes because an allocation failed.
const NO_MEMORY: [&str; 4] = [
    "bad_alloc",
    "memory allocation of",
    "OutOfMemoryError",
    "MemoryError",
];

/// The number of bytes of stderr that are searched. A crash message fits in this, even with a long
/// stack trace.
const STDERR_READ: usize = 16 * 1024;
const LONGEST_CAUSE: usize = 200;

/// Returns a finding that says why the run crashed or was stopped, or `None` if it ended normally.
/// A non-zero exit code alone is not a failure, because correct programs return all sorts of codes.
pub fn failure(run: &Run, limits: &Limits) -> Option<Finding> {
    Some(match &run.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(_) | Ending::Killed(_) if was_refused_memory(run) => out_of_memory(limits),
        Ending::Exited(_) => match missing_dependency(run) {
            Some(lack) => lack,
            None => crash(&crash_cause(run)?),
        },
        Ending::Killed(death) => crash(crash_cause(run).as_ref().unwrap_or(&death.name)),
        Ending::MemoryLimit => out_of_memory(limits),
        Ending::WaitingForInput => Finding::new(
            Verdict::WaitingForInput,
            "the program waits for more input than it was given",
        )
        .with_bug(Bug::WaitsForInput),
        Ending::NoOutputFile(name) => {
            let message = format!(
                "the program did not write the file `{name}`, which must contain the answer"
            );
            Finding::new(Verdict::Unreadable, message).with_bug(Bug::NoAnswer)
        }
        Ending::CpuLimit => timeout(format!(
            "the program was still running after {} of processor time",
            seconds(limits.cpu)
        )),
        Ending::WallLimit => timeout(format!(
            "the program had not finished after {}, and spent most of that time sleeping or \
             waiting",
            seconds(limits.wall)
        )),
        Ending::OutputLimit => {
            let message = format!("the program printed more than {}", mb(limits.output_bytes));
            Finding::new(Verdict::OutputFlood, message).with_bug(Bug::TooMuchOutput)
        }
        Ending::ProcessLimit => {
            let message = format!(
                "the program started more than {} threads or processes",
                limits.processes
            );
            Finding::new(Verdict::TooManyProcesses, message).with_bug(Bug::TooManyProcesses)
        }
        Ending::DiskLimit => {
            let message = format!(
                "the program wrote more than {} of files",
                mb(limits.disk_bytes)
            );
            Finding::new(Verdict::DiskLimit, message).with_bug(Bug::TooManyFiles)
        }
    })
}

/// Returns the finding for a test case that cannot run, because the test code that it needs did not
/// compile with the student's class.
pub fn missing_method(part: &UnbuiltHarnessPart) -> Finding {
    let message = format!(
        "this test case needs `{}`, which is missing or is not declared as in the handout",
        part.declaration
    );
    let finding = Finding::new(Verdict::BuildFailed, message).with_bug(Bug::MissingMethod);
    finding.with_detail(format!("The compiler says: {}", part.reason))
}

fn crash(cause: &str) -> Finding {
    let (message, bug) = match NOT_IMPLEMENTED.captures(cause) {
        Some(gap) => (
            format!("{} is not written yet{}", &gap[1], &gap[2]),
            Bug::NotWritten,
        ),
        None => (format!("the program crashed with {cause}"), Bug::Crash),
    };
    Finding::new(Verdict::Crashed, message).with_bug(bug)
}

fn timeout(message: String) -> Finding {
    Finding::new(Verdict::Timeout, message).with_bug(Bug::TooSlow)
}

fn out_of_memory(limits: &Limits) -> Finding {
    let message = format!(
        "the program needs more than {} of memory",
        mb(limits.memory_bytes)
    );
    Finding::new(Verdict::OutOfMemory, message).with_bug(Bug::TooMuchMemory)
}

/// Describes the crash that stderr reports, or returns `None` if no known pattern matches.
fn crash_cause(run: &Run) -> Option<String> {
    let stderr = excerpt(&run.stderr, STDERR_READ);
    CRASH_PATTERNS.iter().find_map(|(pattern, wording)| {
        let mut cause = String::new();
        pattern.captures(&stderr)?.expand(wording, &mut cause);
        Some(one_line(&cause).chars().take(LONGEST_CAUSE).collect())
    })
}

fn missing_dependency(run: &Run) -> Option<Finding> {
    let stderr = excerpt(&run.stderr, STDERR_READ);
    let found = MISSING_DEPENDENCY.captures(&stderr)?;
    let message = match found.iter().skip(1).flatten().next() {
        Some(name) => format!("needs `{}`, which is not installed here", name.as_str()),
        None => "needs a screen to open a window on".into(),
    };
    Some(Finding::new(Verdict::Crashed, message).with_bug(Bug::NeedsPackage))
}

fn was_refused_memory(run: &Run) -> bool {
    let stderr = excerpt(&run.stderr, STDERR_READ);
    NO_MEMORY.iter().any(|words| stderr.contains(words))
}

fn seconds(time: Duration) -> String {
    format!("{} s", points(time.as_secs_f64()))
}

fn mb(bytes: u64) -> String {
    format!("{} MB", points(bytes as f64 / f64::from(1 << 20)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(ending: Ending, stderr: &str) -> Option<String> {
        let run = Run {
            stderr: stderr.into(),
            ..Run::silent(ending)
        };
        failure(&run, &Limits::RUN).map(|finding| finding.message)
    }

    #[test]
    fn an_exit_code_alone_is_no_crash() {
        assert_eq!(message(Ending::Exited(1), "No tour is possible.\n"), None);
    }

    #[test]
    fn each_runtime_has_its_crash_named() {
        let aborted = Ending::Killed(crate::sandbox::Death {
            name: "an abort (SIGABRT)".into(),
            is_abort: true,
        });
        let python = "Traceback (most recent call last):\n  File \"/b/main.py\", line 9, in <module>\n    go()\n  \
                      File \"/b/main.py\", line 4, in go\n    b[9]\n    ~^^^\nIndexError: list \
                      index out of range\n";
        let java = "Exception in thread \"main\" java.util.InputMismatchException\n\
                    \tat java.base/java.util.Scanner.next(Scanner.java:1594)\n\tat \
                    Tour.main(Tour.java:7)\n";
        let rust = "\nthread 'main' (7) panicked at src/main.rs:12:5:\nindex out of bounds\nnote: run with\n";
        let cpp = "terminate called after throwing an instance of 'std::out_of_range'\n  what():  too far\n";
        for (ending, stderr, cause) in [
            (
                Ending::Exited(1),
                python,
                "an uncaught exception at main.py line 4: IndexError: list index out of range",
            ),
            (
                Ending::Exited(1),
                java,
                "an uncaught exception at Tour.java line 7: InputMismatchException",
            ),
            (
                Ending::Exited(101),
                rust,
                "a panic at main.rs line 12: index out of bounds",
            ),
            (
                aborted.clone(),
                cpp,
                "an uncaught exception, std::out_of_range: too far",
            ),
            (aborted.clone(), "", "an abort (SIGABRT)"),
        ] {
            assert_eq!(
                message(ending, stderr),
                Some(format!("the program crashed with {cause}"))
            );
        }
    }

    #[test]
    fn what_the_machine_lacks_is_named() {
        for (stderr, lack) in [
            ("ModuleNotFoundError: No module named 'numpy'\n", "`numpy`"),
            (
                "Exception in thread \"main\" java.awt.HeadlessException:\n",
                "a screen",
            ),
            (
                "_tkinter.TclError: no display name and no $DISPLAY\n",
                "a screen",
            ),
        ] {
            let message = message(Ending::Exited(1), stderr).unwrap();
            assert!(message.starts_with(&format!("needs {lack}")), "{message}");
        }
    }

    #[test]
    fn a_refused_allocation_is_out_of_memory() {
        let message = message(Ending::Exited(1), "MemoryError\n");
        assert_eq!(
            message.as_deref(),
            Some("the program needs more than 512 MB of memory")
        );
    }
}
