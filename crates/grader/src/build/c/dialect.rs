//! Mending what Visual Studio and older compilers accept and today's GCC and clang do not.
//!
//! No mending moves a line.

use std::ops::Range;

use regex::Regex;

use super::indirect;

use crate::build::diagnostics::{Diagnostic, Diagnostics};
use crate::build::plan::BuildPlan;
use crate::build::sources::Sources;
use crate::source::Source;
use crate::source::{CMain, OURS, blanked, c_mains};
use crate::text::pattern;

pattern!(
    CLASH = concat!(
        r"reference to '(\w+)' is ambiguous|redefinition of '(\w+)' as different",
        r"|'(?:[^'(\[]* )?\**(\w+)[^']*' redeclared as different",
    )
);
pattern!(QUALIFIED = r"extra qualification (?:'\w+::' )?on member '([^']+)'");
pattern!(
    MICROSOFT = r"'(?:s?scanf_s|s?printf_s|strcpy_s|gets_s|__int64)'|`(?:s?scanf_s|s?printf_s|strcpy_s|gets_s)`"
);

pattern!(
    ONCE_A_WARNING = concat!(
        r"\[-W(?:error=)?(implicit-function-declaration|implicit-int|int-conversion",
        r"|incompatible-(?:function-)?pointer-types|return-mismatch)\]",
    )
);

/// Names that older or other libraries left free, and that no container has as a member.
const ONCE_FREE: [&str; 12] = [
    "move", "access", "index", "link", "random", "pause", "y0", "y1", "j0", "j1", "next", "prev",
];

/// Gives the main file a standard `main`, and takes any other file's away.
pub fn settle_main(sources: &mut Sources, path: &str) {
    let has_main = sources
        .get(&sources.main)
        .is_some_and(|main| !c_mains(main).is_empty());
    let is_rival = has_main && path != sources.main;
    let Some(source) = sources.get_mut(path) else {
        return;
    };
    let note = match &c_mains(source)[..] {
        [main, ..] if is_rival => Some(leave_out(source, main)),
        [main] if main.returns.as_deref() == Some("void") => Some(wrap_void(source, main)),
        [main, ..] if main.returns.is_none() => add_return_type(source, main),
        _ => None,
    };
    if let Some(note) = note {
        sources.note(note);
    }
}

fn leave_out(source: &mut Source, main: &CMain) -> String {
    let whole = main.whole.clone();
    source.edit(vec![(whole.clone(), blanked(&source.text()[whole]))]);
    format!(
        "The `main` in {} was left out, since the program has another.",
        source.path
    )
}

fn wrap_void(source: &mut Source, main: &CMain) -> String {
    source.edit(vec![(main.name.clone(), "void_main".into())]);
    let arguments = if main.takes_arguments {
        "count, values"
    } else {
        ""
    };
    source.append(&format!(
        "int main(int count, char **values) {{ void_main({arguments}); return 0; }}"
    ));
    "`void main` is not standard, and many compilers refuse it. Write `int main`.".into()
}

fn add_return_type(source: &mut Source, main: &CMain) -> Option<String> {
    // Anything else on its line may be a type that is not known here.
    if !source.code()[..main.name.start]
        .trim_end_matches([' ', '\t'])
        .ends_with('\n')
    {
        return None;
    }
    source.edit(vec![(main.name.start..main.name.start, "int ".into())]);
    Some("`main` has no return type, and many compilers refuse that. Write `int main`.".into())
}

/// Mends what it can of a failed build, and says whether another try is worth while.
pub fn mend(plan: &mut BuildPlan, said: &Diagnostics) -> bool {
    let mut is_mended = false;
    for error in said.errors().take(100) {
        is_mended |= rename_clash(plan, error)
            .or_else(|| unqualify(plan, error))
            .or_else(|| add_microsoft(plan, error))
            .or_else(|| allow_old_c(plan, error))
            .or_else(|| indirect::add_header(plan, error))
            .is_some();
    }
    is_mended
}

/// A global such as `move` or `access`, whose name today's libraries have taken.
fn rename_clash(plan: &mut BuildPlan, error: &Diagnostic) -> Option<()> {
    let found = CLASH.captures(&error.message)?;
    let name = found
        .iter()
        .skip(1)
        .flatten()
        .map(|name| name.as_str())
        .find(|name| ONCE_FREE.contains(name))?;
    let uses = Regex::new(&format!(r"(std\s*::\s*)?\b{name}\b")).ok()?;
    let mut is_renamed = false;
    for source in plan
        .sources
        .files
        .iter_mut()
        .filter(|source| source.is_students())
    {
        let own = uses
            .captures_iter(source.code())
            .filter(|found| found.get(1).is_none());
        let edits: Vec<_> = own
            .map(|found| (found.get_match().range(), format!("{name}_")))
            .collect();
        is_renamed |= !edits.is_empty();
        source.edit(edits);
    }
    let note = format!(
        "Your `{name}` clashes with a name in today's library, so it was built as `{name}_`."
    );
    is_renamed.then(|| plan.sources.note(note))
}

/// `Board::undo` where it is declared inside `Board` itself.
fn unqualify(plan: &mut BuildPlan, error: &Diagnostic) -> Option<()> {
    let member = QUALIFIED.captures(&error.message)?[1].to_owned();
    let place = error.place.as_ref()?;
    let source = plan.sources.get_mut(&place.file)?;
    let line = line_range(source.code(), place.line)?;
    let qualified = Regex::new(&format!(r"(\w+\s*::\s*){}", regex::escape(&member))).ok()?;
    let class = qualified
        .captures(&source.code()[line.clone()])?
        .get(1)?
        .range();
    source.edit(vec![(
        line.start + class.start..line.start + class.end,
        String::new(),
    )]);
    plan.sources.note(format!(
        "In {}, a class's name and `::` stand inside that class. Only Visual Studio allows that.",
        place.file
    ));
    Some(())
}

fn add_microsoft(plan: &mut BuildPlan, error: &Diagnostic) -> Option<()> {
    let path = format!("{OURS}/stand-ins/microsoft.h");
    let found = MICROSOFT
        .find(&error.message)
        .filter(|_| plan.sources.get(&path).is_none())?;
    plan.flags.extend(["-include".into(), path.clone()]);
    plan.sources
        .files
        .push(Source::new(path, include_str!("headers/microsoft.h")));
    let name = found.as_str().trim_matches(['\'', '`']);
    plan.sources.note(format!(
        "`{name}` is Microsoft's own, and other compilers lack it. It was allowed here."
    ));
    Some(())
}

/// C that GCC 14 and clang 16 refuse, and that older compilers only warn of.
fn allow_old_c(plan: &mut BuildPlan, error: &Diagnostic) -> Option<()> {
    let flag = format!("-Wno-error={}", &ONCE_A_WARNING.captures(&error.text)?[1]);
    (!plan.flags.contains(&flag)).then(|| plan.flags.push(flag))
}

/// The offsets of a line, counted from 1.
fn line_range(text: &str, line: usize) -> Option<Range<usize>> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines
        .by_ref()
        .take(line.checked_sub(1)?)
        .map(str::len)
        .sum();
    Some(start..start + lines.next()?.len())
}
