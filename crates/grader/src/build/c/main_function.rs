//! Gives a C or C++ program one standard `main`, where Visual Studio or an older compiler accepted another.
//!
//! No change moves a line.

use crate::build::sources::Sources;
use crate::source::{CMain, Source, blanked, c_mains};

/// Gives the main file a standard `main`, and takes any other file's away.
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
    // Anything else on its line may be a type that is not known here.
    if !source.code()[..main.name.start]
        .trim_end_matches([' ', '\t'])
        .ends_with('\n')
    {
        return None;
    }
    source.edit(vec![(main.name.start..main.name.start, "int ".into())]);
    Some("Your `main` has no return type, and many compilers reject that. Write `int main`.".into())
}
