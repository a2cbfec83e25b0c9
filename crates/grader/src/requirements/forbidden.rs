//! Checks that a program does not call or import anything that the handout forbids, such as
//! `std::thread`. The check searches the syntax tree, so a name in a comment or a string does not
//! count.

use super::code::Code;
use super::outcome::CheckOutcome;
use crate::source::{Mention, Node, Receiver, words};

const IMPORTS: [&str; 5] = [
    "preproc_include",
    "use_declaration",
    "import_declaration",
    "import_statement",
    "import_from_statement",
];

pub fn check(code: &Code, names: &[String]) -> CheckOutcome {
    let mut uses = names.iter().filter_map(|name| first_use(code, name));
    uses.next()
        .unwrap_or_else(|| CheckOutcome::met("nothing forbidden is called or imported"))
}

fn first_use(code: &Code, name: &str) -> Option<CheckOutcome> {
    let path: Vec<&str> = words(name).collect();
    for file in &code.files {
        if let Some(import) = file
            .root()
            .find(&IMPORTS)
            .find(|import| imports(*import, &path))
        {
            return Some(
                CheckOutcome::unmet(format!("`{name}` is not allowed, but is imported here"))
                    .at(file, import.line()),
            );
        }
    }
    code.items.iter().find_map(|item| {
        let call = item
            .mentions
            .iter()
            .find(|mention| calls(code, mention, &path))?;
        Some(
            CheckOutcome::unmet(format!("`{name}` is not allowed, but is called here"))
                .at(item.definition.source, call.node.line()),
        )
    })
}

/// Whether the import statement names `path`. Other words may come between the parts of the path,
/// because `use std::{fs, thread}` imports `std::thread`. An include in quotation marks is ignored,
/// because it names the student's own header.
fn imports(import: Node, path: &[&str]) -> bool {
    let names = import
        .all()
        .filter(|node| node.is_name() || node.is(&["system_lib_string"]));
    let mut parts = names.flat_map(|name| words(name.text()));
    path.iter().all(|wanted| parts.any(|part| part == *wanted))
}

/// Whether `mention` is a call of the forbidden function `path`. A function that the student wrote
/// is allowed, even if it has the same name.
fn calls(code: &Code, mention: &Mention, path: &[&str]) -> bool {
    let Some((&name, scopes)) = path.split_last() else {
        return false;
    };
    let is_meant = match (mention.receiver, scopes.last()) {
        (Receiver::Scope(scope) | Receiver::Object(scope), Some(wanted)) => {
            words(scope).last() == Some(wanted)
        }
        (Receiver::Scope("std"), None) => true,
        _ => !code.index.defines(name),
    };
    mention.is_call && mention.name == name && is_meant
}
