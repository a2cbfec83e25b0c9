//! The fixes that a compiler offers in its messages.

use super::Fixes;
use crate::repair::edit::Problem;
use crate::text::{path, pattern};

pattern!(FIX_IT = r#"(?m)^fix-it:"(.*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$"#);
// rustc shows the whole of a mended line, or one that is to be added, or else underlines a part.
pattern!(MENDED_LINE = r"(?m)^ *(\d+) ([|~+]) (.*)$");
pattern!(UNDERLINED = r"(?m)^ *(\d+) \| .*\n(?: *\| .*\n)*? *\| ( *)([\^-]+) help: .*: `(.*)`$");

impl Fixes<'_> {
    pub(super) fn of_gcc(&mut self, said: &str) {
        for found in FIX_IT
            .captures_iter(said)
            .take(3)
            .filter(|found| path::name(&found[1]) == path::name(&self.source.path))
        {
            let [start, end] = [2, 4].map(|at| {
                let [line, column] = [at, at + 1].map(|at| found[at].parse::<usize>().unwrap_or(1));
                self.line(line).start + column.saturating_sub(1)
            });
            let problem = if found[6].starts_with("#include") {
                Problem::Include
            } else if found[6].contains(char::is_alphabetic) {
                Problem::Name
            } else {
                Problem::Syntax
            };
            self.add(
                start..end.max(start),
                found[6].replace("\\012", "\n").replace("\\n", "\n"),
                0,
                problem,
            );
        }
    }

    pub(super) fn of_rustc(&mut self, error: &str) {
        for help in error.split("\nhelp: ").skip(1) {
            let replaces = help.contains(" - ");
            for found in MENDED_LINE.captures_iter(help).take(2) {
                let line = self.line(found[1].parse().unwrap_or(1));
                match &found[2] {
                    "+" if !replaces => self.add(
                        line.start..line.start,
                        format!("{}\n", &found[3]),
                        0,
                        Problem::Declaration,
                    ),
                    _ => self.add(line, &found[3], 0, Problem::Declaration),
                }
            }
        }
        for found in UNDERLINED.captures_iter(error) {
            let start = self.line(found[1].parse().unwrap_or(1)).start + found[2].len();
            self.add(
                start..start + found[3].len(),
                &found[4],
                0,
                Problem::Declaration,
            );
            self.add(start..start, &found[4], 1, Problem::Syntax);
        }
    }
}
