//! Finds the source code of an assignment's checker. A *checker* is a program, written by the
//! instructor, that decides whether a student's output is correct. `parse` calls this module to
//! collect the checker's files and to work out their language.

use super::languages;
use super::named_files::CheckerLocation;
use crate::build::Language;
use crate::judges::CheckerSettings;
use crate::source::is_header;
use crate::text::{SourceFile, path};

/// The source code of the instructor's checker. A checker may be written in any built-in language,
/// even a language that the assignment does not accept from students.
#[derive(Clone, Debug)]
pub struct CheckerSource {
    pub settings: CheckerSettings,
    /// The key of the checker's language, such as `python`.
    pub key: String,
    pub language: Language,
    /// The checker's files, with paths relative to the checker's folder.
    pub files: Vec<SourceFile>,
}

impl CheckerSource {
    /// Finds the checker among the assignment's `files`. Returns a message for the instructor if
    /// the checker is missing, or if its files do not match exactly one built-in language.
    pub fn find(settings: CheckerSettings, files: &[SourceFile]) -> Result<Self, String> {
        let typed = settings.path.as_str();
        let is_one_file = files.iter().any(|file| file.path == typed);
        let location = CheckerLocation {
            path: typed.into(),
            is_one_file,
        };
        let own = (files.iter())
            .filter(|file| location.contains(&file.path))
            .filter_map(|file| {
                Some(SourceFile::new(
                    path::under(location.folder(), &file.path)?,
                    &*file.bytes,
                ))
            });
        let files = Vec::from_iter(own);
        if files.is_empty() {
            return Err(format!(
                "there is no checker at `{typed}`. Give the checker's path relative to this \
                 file's folder, in the same letter case. The checker must not be among the model \
                 answers"
            ));
        }
        let mut mains = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
        mains.retain(|&main| !is_header(main) && (!is_one_file || main == path::name(typed)));
        let mut fitting = (languages::built_in().iter())
            .filter(|(_, language)| mains.iter().any(|main| language.owns(main)));
        let (Some((key, language)), None) = (fitting.next(), fitting.next()) else {
            return Err(format!(
                "the language of `{typed}` is not clear. Name the checker's main source file, \
                 which must be in C, C++, Java, Python or Rust"
            ));
        };
        let language = Language {
            hand_in: Vec::from_iter(is_one_file.then(|| path::name(typed).to_owned())),
            has_built_in_lookup: true,
            ..language.clone()
        };
        Ok(Self {
            key: key.clone(),
            settings,
            language,
            files,
        })
    }
}
