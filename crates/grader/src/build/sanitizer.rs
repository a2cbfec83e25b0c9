//! Turns a sanitizer's report into one sentence about the student's own code. A *sanitizer* is a
//! set of run-time checks that the compiler adds to a debug build. An example result is "In
//! tour.cpp, line 12, a null pointer is used."

use super::diagnostics::{Diagnostics, SourceLine};
use super::sources::Sources;
use crate::text::path::beside;
use crate::text::{one_line, pattern};

pattern!(UNDEFINED_BEHAVIOUR = r"(?m)^(.*?):([0-9]+):[0-9]+: runtime error: (.*)");
pattern!(BAD_ADDRESS = r"ERROR: AddressSanitizer: (?:attempting )?([A-Za-z-]+)");
pattern!(FRAME = r"(?m)^ +#[0-9]+ 0x[0-9a-f]+ in (.*?):([0-9]+)(?::[0-9]+)?\r?$");
pattern!(BAD_INDEX = r"^index (-?[0-9]+) out of bounds for type '[^\[]*\[([0-9]+)\]");

/// The facts about a debug build that are needed to explain a crash: the student's file names, and
/// the line of the first warning about a missing `return`.
#[derive(Debug)]
pub struct DebugContext {
    files: Vec<String>,
    missing_return: Option<SourceLine>,
}

/// One error that a sanitizer reported during a run.
struct SanitizerReport {
    /// The byte offset of the report in the run's standard error.
    offset: usize,
    place: SourceLine,
    problem: String,
}

impl DebugContext {
    pub fn new(sources: &Sources, diagnostics: &Diagnostics) -> Self {
        let missing_return = diagnostics
            .own_warnings()
            .find(|warning| warning.message.contains("[-Wreturn-type]"));
        Self {
            files: sources.own().map(|source| source.path.clone()).collect(),
            missing_return: missing_return.and_then(|warning| warning.place.clone()),
        }
    }

    /// Returns a sentence about the first sanitizer report in `errors`, or `None` if there is
    /// nothing to explain. With no report, it names a missing `return` that the compiler warned
    /// about, but only if the program `is_erratic`, because that path through the function may
    /// never run.
    pub fn explain(&self, errors: &str, is_erratic: bool) -> Option<String> {
        let reported = [self.undefined_behaviour(errors), self.bad_address(errors)]
            .into_iter()
            .flatten()
            .min_by_key(|report| report.offset);
        let (place, problem) = match reported {
            Some(report) => (report.place, report.problem),
            None => (
                self.missing_return.clone().filter(|_| is_erratic)?,
                "a function can reach its end without a `return`".into(),
            ),
        };
        Some(one_line(&format!(
            "In {}, line {}, {problem}.",
            place.file, place.line
        )))
    }

    fn undefined_behaviour(&self, errors: &str) -> Option<SanitizerReport> {
        UNDEFINED_BEHAVIOUR.captures_iter(errors).find_map(|found| {
            let report = found[3].trim_end();
            let problem = match BAD_INDEX.captures(report) {
                Some(index) => format!(
                    "the index {} is out of range for an array of size {}",
                    &index[1], &index[2]
                ),
                None if report.contains("null pointer") => "a null pointer is used".into(),
                None if report.contains("division by zero") => "a number is divided by zero".into(),
                None if report.contains("integer overflow") => {
                    "a number grows too large for its type".into()
                }
                None if report.contains("not a valid value") => {
                    "a variable is used before it has a value".into()
                }
                None => return None,
            };
            Some(SanitizerReport {
                offset: found.get_match().start(),
                place: self.place(&found[1], &found[2])?,
                problem,
            })
        })
    }

    fn bad_address(&self, errors: &str) -> Option<SanitizerReport> {
        let found = BAD_ADDRESS.captures(errors)?;
        let start = found.get_match().start();
        let frames = FRAME
            .captures_iter(&errors[start..])
            .filter_map(|frame| self.place(&frame[1], &frame[2]));
        let frames: Vec<SourceLine> = frames.take(50).collect();
        let mut place = frames.first()?;
        let problem = match &found[1] {
            "stack-overflow" => match repeated_call(&frames) {
                Some(call) => {
                    place = call;
                    "the recursion never ends, so the stack overflows"
                }
                None => "the local variables are too large for the stack",
            },
            kind if kind.contains("buffer") || kind == "container-overflow" => {
                "an index is out of range"
            }
            kind if kind.contains("use-after") => {
                "memory is used after it was freed or went out of scope"
            }
            "double-free" | "free" | "bad-free" | "alloc-dealloc-mismatch" => {
                "memory is freed twice, or in the wrong way"
            }
            "SEGV" => "an invalid pointer is used, or an index is far out of range",
            "ABRT" => "the program stops because of an uncaught exception or a failed check",
            _ => return None,
        };
        Some(SanitizerReport {
            offset: start,
            place: place.clone(),
            problem: problem.into(),
        })
    }

    /// Returns the source line for a path at the end of `text`, or `None` if the path is not one of
    /// the student's files. In a stack frame the function's name comes before the path. Both may
    /// contain spaces, so every split is tried.
    fn place(&self, text: &str, line: &str) -> Option<SourceLine> {
        let text = text.replace('\\', "/");
        let starts = [0]
            .into_iter()
            .chain(text.match_indices(' ').map(|(space, _)| space + 1));
        let mut paths = starts.filter_map(|start| beside("", &text[start..]));
        Some(SourceLine {
            file: paths.find(|path| self.files.contains(path))?,
            line: line.parse().ok()?,
        })
    }
}

/// Returns the line that appears most often in a stack trace, or `None` if no line appears more
/// than twice. The stack may overflow in any function, but the repeated line is the recursive call
/// that filled it.
fn repeated_call(frames: &[SourceLine]) -> Option<&SourceLine> {
    let commonest = frames
        .iter()
        .rev()
        .max_by_key(|call| repeats(call, frames))?;
    (repeats(commonest, frames) > 2).then_some(commonest)
}

fn repeats(call: &SourceLine, frames: &[SourceLine]) -> usize {
    frames.iter().filter(|other| *other == call).count()
}
