//! Gives a C or C++ program exactly one standard `main`. Visual Studio and older compilers accept
//! forms such as `void main()`, which GCC rejects in C++. The edits are made in the grader's copy,
//! and never change a line number.

use crate::build::sources::Sources;
use crate::source::{CMain, Source, blanked, c_mains};

/// Fixes the `main` in the file at `path`, and adds a note for the student. In the program's main
/// file, `void main` or a `main` with no return type is made standard. In any other file, a second
/// `main` is removed.
pub fn standardise_main(sources: &mut Sources, path: &str) {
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
        "Your program has more than one `main` function, so the grader ignored the one in {}.",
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
    "`void main` is not standard, and many compilers reject it. Write `int main`.".into()
}

fn add_return_type(source: &mut Source, main: &CMain) -> Option<String> {
    // Give up unless `main` is the first word on its line. Text before it may be a return type that
    // the parser did not recognise.
    if !source.code()[..main.name.start]
        .trim_end_matches([' ', '\t'])
        .ends_with('\n')
    {
        return None;
    }
    source.edit(vec![(main.name.start..main.name.start, "int ".into())]);
    Some("Your `main` has no return type, and many compilers reject that. Write `int main`.".into())
}
