//! Standard headers that other compilers' own headers bring in, so that students never miss them.

use crate::build::diagnostics::Diagnostic;
use crate::build::plan::BuildPlan;
use crate::text::{path, pattern};

pattern!(
    UNDECLARED = concat!(
        r"'(?:std::)?(\w+)' (?:was not declared|undeclared|is not a member of 'std'",
        r"|(?:in namespace 'std' )?does not name a)|unknown type name '(\w+)'",
        r"|undeclared identifier '(\w+)'|no (?:member|template|type) named '(\w+)' in namespace 'std'",
    )
);

/// On each line: the header in C++, the header in C or `-`, and the names that it declares.
const HEADERS: &str = include_str!("headers/indirect.txt");

/// Adds the header that declares the name of which `error` complains.
pub fn add_header(plan: &mut BuildPlan, error: &Diagnostic) -> Option<()> {
    let found = UNDECLARED.captures(&error.message)?;
    let name = found.iter().skip(1).flatten().next()?.as_str();
    let mut lines = HEADERS.lines().map(|line| line.split(' '));
    let mut headers = lines.find(|words| words.clone().skip(2).any(|known| known == name))?;
    let is_c = path::extension(&plan.sources.main) == "c";
    let header = headers
        .nth(usize::from(is_c))
        .filter(|&header| header != "-")?;
    if plan.flags.iter().any(|flag| flag == header) {
        return None;
    }
    plan.flags.extend(["-include".into(), header.into()]);
    plan.sources.note(format!(
        "`{name}` needs `#include <{header}>`. Some compilers bring that in unasked, so it was \
         added here."
    ));
    Some(())
}
