//! Extracts the machine-readable fixes that a compiler suggests, such as inserting a `;`. Only a
//! draft build (one that tries automatic fixes) asks the compiler for them.
//!
//! GCC and clang print one `fix-it:` line for each under `-fdiagnostics-parseable-fixits`. rustc
//! puts them in its JSON messages, each of which also contains the message as ordinary text.

use serde::Deserialize;

use crate::text::pattern;

/// A range of a file, and the text that should replace it. Lines and columns count from 1.
#[derive(Debug, Deserialize)]
pub struct Replacement {
    pub file_name: String,
    pub line_start: usize,
    pub column_start: usize,
    pub line_end: usize,
    pub column_end: usize,
    pub suggested_replacement: Option<String>,
}

#[derive(Deserialize)]
struct RustcDiagnostic {
    rendered: Option<String>,
    spans: Vec<Replacement>,
    children: Vec<Self>,
}

#[derive(Deserialize)]
struct CargoMessage {
    message: RustcDiagnostic,
}

fn of_rustc(line: &str) -> Option<RustcDiagnostic> {
    let wrapped = serde_json::from_str(line).map(|cargo: CargoMessage| cargo.message);
    wrapped.or_else(|_| serde_json::from_str(line)).ok()
}

/// Splits a compiler's output into the human-readable messages and the suggested fixes. Each fix is
/// a list of replacements.
pub fn separate(printed: &str) -> (String, Vec<Vec<Replacement>>) {
    pattern!(FIX_IT = r#"^fix-it:"(.*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$"#);
    let (mut messages, mut fixes) = (String::new(), Vec::new());
    for line in printed.split_inclusive('\n') {
        if let Some(found) = FIX_IT.captures(line.trim_end()) {
            let [line_start, column_start, line_end, column_end] =
                [2, 3, 4, 5].map(|group| found[group].parse().unwrap_or(1));
            fixes.push(vec![Replacement {
                file_name: found[1].into(),
                line_start,
                column_start,
                line_end,
                column_end,
                suggested_replacement: Some(found[6].replace("\\012", "\n").replace("\\n", "\n")),
            }]);
        } else if let Some(diagnostic) = of_rustc(line) {
            messages += &diagnostic.rendered.unwrap_or_default();
            for mut child in diagnostic.children {
                child
                    .spans
                    .retain(|span| span.suggested_replacement.is_some());
                fixes.extend((!child.spans.is_empty()).then_some(child.spans));
            }
        } else {
            messages += line;
        }
    }
    (messages, fixes)
}
