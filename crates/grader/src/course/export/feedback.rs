//! Builds the zip that an instructor uploads to Canvas or Moodle to return each student's feedback.
//! The site uses the name of each file in the zip to decide which student receives it, so the names
//! are built from those in the download.

use std::fs;
use std::path::Path;

use super::request::{Export, ExportRequest};
use crate::results::{Graded, Results, Student};
use crate::text::{SourceFile, counted, zip};

/// Packs the feedback files from `folder`, which is the `feedback` folder that `grade` wrote. Fails
/// if the site cannot return feedback for these results.
pub fn feedback_zip(
    results: &Results,
    folder: &Path,
    request: ExportRequest<'_>,
) -> Result<Export, String> {
    let Some(extension) = request.site.quirks().feedback_extension else {
        return Err(format!(
            "{} works only with Canvas and Moodle. For this site, give the students the \
             feedback files in {} yourself",
            request.controls.feedback,
            folder.display()
        ));
    };
    let site = request.site.site();
    if results.origin != site {
        return Err(format!(
            "{site} can return feedback only if the graded submissions were downloaded from \
             {site}. Leave out {}, and give the students the feedback files in {} yourself",
            request.controls.feedback,
            folder.display()
        ));
    }
    let (mut files, mut warnings) = (Vec::new(), Vec::new());
    for graded in &results.submissions {
        match return_as(graded, request) {
            Ok((name, student)) => {
                let bytes = read(&folder.join(format!("{}.{extension}", graded.id)))?;
                let mut file = SourceFile::new(format!("feedback.{extension}"), bytes);
                if student.return_zipped && request.site.quirks().renames_feedback {
                    file = SourceFile::new("feedback.zip", pack(&[file])?);
                }
                files.push(SourceFile::new(format!("{name}{}", file.path), file.bytes));
            }
            Err(reason) => warnings.push(format!("no feedback for {}: {reason}", graded.id)),
        }
    }
    Ok(Export {
        bytes: pack(&files)?,
        summary: format!(
            "Packed the feedback for {}.",
            counted(files.len(), "submission")
        ),
        warnings,
    })
}

/// Returns the prefix that the site expects on the name of a submission's feedback file, and the
/// student who will receive the file. An error says why the feedback cannot be returned.
fn return_as<'a>(
    graded: &'a Graded,
    request: ExportRequest<'_>,
) -> Result<(&'a str, &'a Student), &'static str> {
    request.releasable_score(graded)?;
    if graded.team.is_some() {
        return Err(
            "the course site would show this student's own feedback to their whole team, so \
             give it to the student yourself",
        );
    }
    let name = graded
        .students
        .iter()
        .find_map(|student| Some((student.return_as.as_deref()?, student)));
    name.ok_or(
        "the download has no uploaded file from this student, so the course site has nowhere to \
         attach the feedback",
    )
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|cause| {
        format!(
            "cannot read {}: {cause}. Run `grader grade` again",
            path.display()
        )
    })
}

fn pack(files: &[SourceFile]) -> Result<Vec<u8>, String> {
    zip(files).map_err(|cause| format!("cannot make the zip of feedback: {cause}"))
}
