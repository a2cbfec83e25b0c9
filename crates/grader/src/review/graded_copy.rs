//! Grades a copy of a student's code that a marker has edited on the marking page. The copy runs in
//! the sandbox, on the same test cases as the rest of the class. The student's own files are never
//! changed, and the result is not saved until the marker takes its mark.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::form::PostedForm;
use super::highlight;
use super::request_guard::random_hex;
use crate::assignment::Assignment;
use crate::examine::{Examiner, KeptOutput};
use crate::grading_run::{GradingSnapshot, recorded_inputs};
use crate::marks::{EditedFile, score};
use crate::pipeline::Pipeline;
use crate::results::{Doubt, Graded};
use crate::sandbox::Sandbox;
use crate::submission::Submission;
use crate::text::{SourceFile, printable, with_plain_line_ends};

pub struct GradedCopy {
    pub id: String,
    /// The files that the marker changed.
    pub files: Vec<EditedFile>,
    pub graded: Graded,
    /// The copy's score, not counting the groups that are marked by hand.
    pub score: f64,
}

impl GradedCopy {
    /// Returns the reasons why the copy would need review if the student had handed it in.
    pub fn doubts(&self) -> Vec<Doubt> {
        self.graded
            .examination
            .non_routine_doubts()
            .cloned()
            .collect()
    }
}

/// Returns the files that a marker can edit: the source files that the page can show in full.
pub fn editable(files: &[SourceFile], assignment: &Assignment) -> Vec<EditedFile> {
    let code = files
        .iter()
        .filter(|file| assignment.language_of(&file.path).is_some());
    let whole = code.filter(|file| highlight::shown(file).len() >= file.text().len());
    whole
        .map(|file| EditedFile {
            path: file.path.clone(),
            text: printable(&file.text()),
        })
        .collect()
}

/// Grades the edited copy of the submission at `index`. The form must have one `text` value for
/// each [`editable`] file, in the same order.
pub fn run(
    snapshot: &GradingSnapshot,
    out: &Path,
    index: usize,
    form: &PostedForm,
) -> anyhow::Result<GradedCopy> {
    let (assignment, mut files) = (
        &snapshot.assignment,
        snapshot.files(&snapshot.record.works[index].submission.id)?,
    );
    let texts = form
        .all("text")
        .iter()
        .map(|text| with_plain_line_ends(text));
    let pairs = editable(&files, assignment)
        .into_iter()
        .zip(texts)
        .filter(|(old, new)| old.text != *new);
    let edited = Vec::from_iter(pairs.map(|(old, text)| EditedFile { text, ..old }));
    ensure!(
        !edited.is_empty(),
        "The copy is the same as the student's code. Edit the copy first"
    );
    for file in &mut files {
        if let Some(new) = edited.iter().find(|new| new.path == file.path) {
            file.bytes = new.text.clone().into();
        }
    }
    let sandbox = Sandbox::contained().map_err(|cause| {
        anyhow!(
            "An edited copy must run in the sandbox, which does not work on this computer: {cause}"
        )
    })?;
    let sandbox = sandbox.keeping_private([recorded_inputs(out)?, vec![out.into()]].concat());
    let cases = assignment.drawn_cases(snapshot.record.results.seed);
    let copy = Submission::of_files(files, assignment).context("cannot store the edited copy")?;
    let examiner = Examiner::new(assignment, &sandbox, &cases, KeptOutput::Excerpts);
    let examination = Pipeline::new(&examiner).run(&copy, &())?;
    if let Some(cause) = examination.error {
        bail!("The copy could not be graded: {cause}");
    }
    let graded = score(assignment, &copy, examination);
    Ok(GradedCopy {
        id: random_hex(8)?,
        files: edited,
        score: graded.score.unwrap_or_default(),
        graded,
    })
}
