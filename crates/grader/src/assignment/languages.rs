//! The built-in language settings, which are in `languages.toml`. They say how to compile and run
//! C, C++, Java, Python and Rust. An assignment can write an empty table such as `[language.cpp]`,
//! and `parse` calls this module to fill in the missing keys.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::mistake::TomlMistake;
use crate::build::{Language, Template};
use crate::text::list;

const BUILT_IN: &str = include_str!("languages.toml");

/// The keys that every language needs. A table that has all of them is complete, and gets no
/// defaults. That is how an assignment can leave out a default key such as `debug`.
const ESSENTIAL: [&str; 4] = ["name", "extensions", "tool", "run"];

/// Fills in the missing keys of each incomplete `[language.KEY]` table from the built-in language
/// with that key. Fails if the key is not a built-in language and the table has none of the
/// essential keys.
pub fn fill_in(document: &mut DeTable<'_>) -> Result<(), TomlMistake> {
    let Some(DeValue::Table(tables)) = document.get_mut("language").map(Spanned::get_mut) else {
        return Ok(());
    };
    let built_in = DeTable::parse(BUILT_IN)?.into_inner();
    for (key, table) in tables.iter_mut() {
        let DeValue::Table(table) = table.get_mut() else {
            continue;
        };
        let given = ESSENTIAL.into_iter().filter(|key| table.contains_key(*key));
        match (given.count(), built_in.get(key)) {
            (count, Some(defaults)) if count < ESSENTIAL.len() => {
                add_missing(table, defaults.get_ref())
            }
            (0, None) => return Err(TomlMistake::new(key.span(), unknown(&built_in))),
            _ => {}
        }
    }
    Ok(())
}

/// Returns the built-in languages by their keys, such as `cpp`.
pub fn built_in() -> &'static BTreeMap<String, Language> {
    static LANGUAGES: LazyLock<BTreeMap<String, Language>> =
        LazyLock::new(|| toml::from_str(BUILT_IN).expect("the built-in languages are valid"));
    &LANGUAGES
}

/// Returns whether the language finds its compiler or interpreter with only a built-in language's
/// `tool`, `home` and `tool_variable` values. If not, the lookup runs commands that the assignment
/// chose, and they must not be trusted.
pub fn has_built_in_lookup(language: &Language) -> bool {
    built_in().values().any(|built_in| {
        let is_known = |tool| built_in.tool.contains(tool);
        language.tool.iter().all(is_known)
            && language.home.as_ref().map(Template::words)
                == built_in.home.as_ref().map(Template::words)
            && (language.tool_variable.is_none()
                || language.tool_variable == built_in.tool_variable)
    })
}

fn unknown(built_in: &DeTable<'_>) -> String {
    let known: Vec<String> = built_in.keys().map(|key| format!("`{key}`")).collect();
    format!(
        "the built-in languages are {}. For any other language, \
         give its `name`, `extensions`, `tool` and `run`",
        list(&known)
    )
}

fn add_missing<'a>(table: &mut DeTable<'a>, defaults: &DeValue<'a>) {
    for (key, default) in defaults.as_table().into_iter().flatten() {
        match table.get_mut(key).map(Spanned::get_mut) {
            Some(DeValue::Table(inner)) => add_missing(inner, default.get_ref()),
            Some(_) => {}
            None => drop(table.insert(key.clone(), default.clone())),
        }
    }
}
