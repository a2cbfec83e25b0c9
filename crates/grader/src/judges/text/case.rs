//! The test cases of the `text` judge. A `[group.text]` table either lists its cases or names a
//! folder of `.in` and `.ans` files, or does both. This module turns them all into [`TextCase`]s.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::judges::case_folder::{self, AnswerFile, FolderCase};
use crate::judges::cases::{Case, Pool};
use crate::judges::checker::CheckerRequest;
use crate::judges::ending::failure;
use crate::judges::runner::{Input, Runner};
use crate::sandbox::{Limits, SandboxError};
use crate::text::{SourceFile, decode_output, path, with_plain_line_ends};

/// A test case's input and expected output. The texts may be large, so clones share them.
#[derive(Clone, Debug)]
pub struct TextCase {
    pub(super) input: Arc<str>,
    /// The expected output. If the assignment has a checker, the checker gets this text as its
    /// answer file, and the text may be empty.
    pub(super) output: Arc<str>,
    /// Texts that the output must not contain, such as the opposite answer.
    pub(super) without: Vec<String>,
    /// The files that are put in the program's working folder.
    pub(super) files: Arc<[SourceFile]>,
    pub answer_file: Option<AnswerFile>,
}

/// The `[group.text]` table as the instructor wrote it, before validation.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextGroupTable {
    #[serde(default)]
    cases: Vec<InlineCase>,
    folder: Option<String>,
    draw: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InlineCase {
    name: String,
    #[serde(default)]
    input: String,
    output: Option<String>,
    #[serde(default)]
    without: Vec<String>,
    /// The contents of each data file, keyed by the file's name.
    #[serde(default)]
    files: BTreeMap<String, String>,
}

impl TextGroupTable {
    /// Returns the listed test cases, followed by those in `folder`. `files` are all the files of
    /// the assignment. The error is a message for the instructor.
    pub fn into_pool(
        self,
        files: &[SourceFile],
        has_checker: bool,
    ) -> Result<Pool<TextCase>, String> {
        let listed = self.cases.into_iter();
        let listed = listed.map(|case| case.checked(has_checker));
        let mut cases: Vec<Case<TextCase>> = listed.collect::<Result<_, _>>()?;
        if let Some(folder) = &self.folder {
            let folder = path::relative(folder)
                .ok_or("`folder` must be inside the assignment's folder, such as \"cases\"")?;
            cases.extend(
                case_folder::read(&folder, files)?
                    .into_iter()
                    .map(from_folder_case),
            );
        }
        Ok(Pool {
            cases,
            draw: self.draw,
        })
    }
}

impl InlineCase {
    fn checked(self, has_checker: bool) -> Result<Case<TextCase>, String> {
        let name = self.name;
        if self.output.is_none() && !has_checker {
            return Err(format!(
                "the test case `{name}` needs an `output` key with the expected output"
            ));
        }
        let mut files = Vec::new();
        for (typed, text) in self.files {
            let path =
                (path::relative(&typed).filter(|path| !path.is_empty())).ok_or_else(|| {
                    format!("in the test case `{name}`, `{typed}` is not a valid file name")
                })?;
            files.push(SourceFile::new(path, text));
        }
        let case = TextCase {
            input: self.input.into(),
            output: self.output.unwrap_or_default().into(),
            without: self.without,
            files: files.into(),
            answer_file: None,
        };
        Ok(Case::new(name, case))
    }
}

fn from_folder_case(found: FolderCase) -> Case<TextCase> {
    let case = TextCase {
        input: found.input.into(),
        output: found.answer.unwrap_or_default().into(),
        without: Vec::new(),
        files: found.files.into(),
        answer_file: Some(found.answer_file),
    };
    Case::new(found.name, case)
}

impl TextCase {
    pub(super) fn input(&self, limits: Limits) -> Input {
        Input {
            files: self.files.to_vec(),
            ..Input::ending(self.input.lines().map(String::from).collect(), limits)
        }
    }

    pub(super) fn checker_request<'a>(&'a self, output: &'a [u8]) -> CheckerRequest<'a> {
        CheckerRequest {
            input: &self.input,
            answer: &self.output,
            files: &self.files,
            output,
        }
    }

    /// Runs the model answer on this test case. The inner result is its output, or a message that
    /// says how it crashed or was stopped.
    pub fn output_of(
        &self,
        model: &mut dyn Runner,
    ) -> Result<Result<String, String>, SandboxError> {
        let limits = model.conditions().limits;
        let run = model.run(&self.input(limits), limits)?;
        Ok(match failure(&run, &limits) {
            Some(finding) => Err(finding.message),
            None => Ok(with_plain_line_ends(&decode_output(&run.stdout))),
        })
    }
}
