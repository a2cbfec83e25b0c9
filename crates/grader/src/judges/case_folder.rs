//! Reads a folder of test cases for the `text` judge.
//!
//! Each `NAME.in` is a test case's input, and `NAME.ans` is its expected output. The files under
//! `NAME.files/` are copied to the program's working folder for that test case. Any other file in
//! the folder is ignored.

use std::collections::BTreeMap;

use crate::text::{SourceFile, path, pattern};

// Matches `NAME.in`, `NAME.ans` and `NAME.files/...`. It also accepts `1.in.txt`, because Notepad
// adds `.txt` to the name that is typed.
pattern!(CASE_FILE = r"(?i)^([^./][^/]*)\.(?:(in|ans)(?:\.txt)?|files/(.+))$");
pattern!(DIGITS = r"[0-9]+");

/// The size limit for each file of a test case. Inputs and answers are kept in memory, and by
/// default a program may not print more than this anyway.
const MOST_MEGABYTES: usize = 8;

pub struct FolderCase {
    pub name: String,
    pub input: String,
    pub answer: Option<String>,
    pub answer_file: AnswerFile,
    pub files: Vec<SourceFile>,
}

/// The location of the `.ans` file that stores a test case's expected output.
#[derive(Clone, Debug)]
pub struct AnswerFile {
    /// The file's path, relative to the assignment's folder.
    pub path: String,
    pub exists: bool,
}

/// The `.in` file, the `.ans` file and the other files that share one test case's name. Any of them
/// may be missing.
#[derive(Default)]
struct FilesOfOneCase<'a> {
    input: Option<(String, &'a SourceFile)>,
    answer: Option<&'a SourceFile>,
    files: Vec<SourceFile>,
    /// The path of any one of these files, to name in an error message.
    path: &'a str,
}

/// Whether the file at `path` belongs to a test case in `folder`. Both paths are relative to the
/// assignment's folder.
pub fn is_case_file(folder: &str, path: &str) -> bool {
    path::under(folder, path).is_some_and(|name| CASE_FILE.is_match(name))
}

/// Returns the test cases in `folder`, sorted by name with `2` before `10`. The error is a message
/// for the instructor.
pub fn read(folder: &str, files: &[SourceFile]) -> Result<Vec<FolderCase>, String> {
    let mut by_name: BTreeMap<(String, String), FilesOfOneCase> = BTreeMap::new();
    for file in files {
        let Some(parts) = path::under(folder, &file.path).and_then(|name| CASE_FILE.captures(name))
        else {
            continue;
        };
        if file.bytes.len() > MOST_MEGABYTES << 20 {
            return Err(format!(
                "{} is larger than {MOST_MEGABYTES} MB, which is the limit for a test case's file",
                file.path
            ));
        }
        let name = parts[1].to_lowercase();
        let padded = DIGITS.replace_all(&name, |digits: &regex::Captures| {
            format!("{:0>20}", &digits[0])
        });
        let found = by_name.entry((padded.into_owned(), name)).or_default();
        found.path = &file.path;
        let same_again = match parts.get(2) {
            Some(ending) if ending.as_str().eq_ignore_ascii_case("in") => {
                let earlier = found.input.replace((parts[1].to_owned(), file));
                earlier.map(|(_, earlier)| earlier)
            }
            Some(_) => found.answer.replace(file),
            None => {
                found.files.push(SourceFile::new(&parts[3], &*file.bytes));
                None
            }
        };
        if let Some(earlier) = same_again {
            return Err(format!(
                "{} and {} are for the same test case; remove one of the two files",
                earlier.path, file.path
            ));
        }
    }
    if by_name.is_empty() {
        return Err(format!(
            "there is no file named like `1.in` in the folder `{folder}`. \
             Check the folder's name, including its capital letters"
        ));
    }
    by_name
        .into_values()
        .map(FilesOfOneCase::into_case)
        .collect()
}

impl FilesOfOneCase<'_> {
    fn into_case(self) -> Result<FolderCase, String> {
        let (name, input) = self.input.ok_or_else(|| {
            format!(
                "{} has no `.in` file of the same name. Add one, even if it is empty",
                self.path
            )
        })?;
        let answer_file = AnswerFile {
            path: match self.answer {
                Some(answer) => answer.path.clone(),
                None => format!("{}{name}.ans", path::folder(&input.path)),
            },
            exists: self.answer.is_some(),
        };
        Ok(FolderCase {
            name,
            input: input.text(),
            answer: self.answer.map(SourceFile::text),
            answer_file,
            files: self.files,
        })
    }
}
