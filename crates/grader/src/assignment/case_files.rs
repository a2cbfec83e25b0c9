//! Reads the `input_file` and `output_file` keys of `assignment.toml`. They name the files that a
//! student's program reads and writes, such as `data.txt`. They are allowed in the `[judge.KIND]`
//! table of any judge that runs a whole program.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::mistake::TomlMistake;
use crate::judges::CaseFiles;
use crate::text::path;

/// Removes `input_file` and `output_file` from `[judge.KIND]` and returns their values, so that no
/// judge has to parse these keys.
pub fn take_from(document: &mut DeTable<'_>) -> Result<CaseFiles, TomlMistake> {
    let mut files = CaseFiles::default();
    if let Some(DeValue::Table(judges)) = document.get_mut("judge").map(Spanned::get_mut) {
        for (_, judge) in judges.iter_mut() {
            if let DeValue::Table(keys) = judge.get_mut() {
                files.input = keys.remove("input_file").map(file_name).transpose()?;
                files.output = keys.remove("output_file").map(file_name).transpose()?;
            }
        }
    }
    Ok(files)
}

fn file_name(value: Spanned<DeValue<'_>>) -> Result<String, TomlMistake> {
    let span = value.span();
    let typed = String::deserialize(ValueDeserializer::from(value))?;
    let name = path::relative(&typed).filter(|name| !name.is_empty() && !name.contains('/'));
    name.ok_or_else(|| {
        TomlMistake::new(
            span,
            "give a file name without a folder, such as \"data.txt\"",
        )
    })
}
