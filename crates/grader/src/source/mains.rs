//! Where a program begins.

use std::ops::Range;

use super::family::Family;
use super::file::Source;
use super::java;
use crate::text::pattern;

pattern!(
    C_MAIN =
        r"(?:\b(void|int|auto|signed|int32_t)\s+)?\b(main|_tmain)\s*\(([^(){};]*)\)[^;{}()]*\{"
);
pattern!(RUST_MAIN = r"\bfn\s+(main)\s*\(");
pattern!(ANY_MAIN = r"\bmain\s*\(");

/// The head of a `main` in C or C++.
pub struct CMain {
    pub start: usize,
    pub name: Range<usize>,
    /// The type before the name, if there is one.
    pub returns: Option<String>,
    pub takes_arguments: bool,
}

pub fn has_main(source: &Source, family: Option<Family>) -> bool {
    match family {
        Some(Family::C) => !c_mains(source).is_empty(),
        Some(Family::Rust) => !rust_mains(source).is_empty(),
        Some(Family::Java) => java::main_offset(source).is_some(),
        Some(Family::Python) | None => ANY_MAIN.is_match(source.text()),
    }
}

/// There may be several, of which `#ifdef` keeps one.
pub fn c_mains(source: &Source) -> Vec<CMain> {
    let heads = source.at_top_level(&C_MAIN).into_iter();
    heads
        .map(|head| CMain {
            start: head.get_match().start(),
            name: head.get(2).map_or(0..0, |name| name.range()),
            returns: head.get(1).map(|word| word.as_str().to_owned()),
            takes_arguments: head[3].contains(','),
        })
        .collect()
}

/// The place of the name of each `fn main`.
pub fn rust_mains(source: &Source) -> Vec<Range<usize>> {
    let heads = source.at_top_level(&RUST_MAIN).into_iter();
    heads
        .filter_map(|head| Some(head.get(1)?.range()))
        .collect()
}
