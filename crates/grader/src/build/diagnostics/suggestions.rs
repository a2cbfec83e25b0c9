//! The fixes that a compiler offers in a form meant for tools. Only a draft build asks for them.
//!
//! GCC and clang print a line for each under `-fdiagnostics-parseable-fixits`. rustc puts them in
//! its JSON diagnostics, each of which also holds the message as it would have been printed.

use serde::Deserialize;

use crate::text::pattern;

/// Text to put in place of a part of a file. Lines and columns count from 1.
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

/// Returns the messages as a person would read them, and the replacements that make up each fix.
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
