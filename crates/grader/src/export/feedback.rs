//! The zip with which Canvas or Moodle hands each student their feedback.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Export, Request, Site};
use crate::results::Results;
use crate::text::counted;

/// Packs the files in `folder`, which is the `feedback` that `grade` wrote.
pub fn feedback_zip(
    results: &Results,
    folder: &Path,
    request: Request<'_>,
) -> Result<Export, String> {
    let extension = match request.site {
        // Canvas may show the file under the name of the student's own, where only plain text is readable.
        Site::Canvas => "txt",
        Site::Moodle => "html",
        _ => {
            return Err(format!(
                "--feedback is for Canvas and Moodle. Hand out the files in {}",
                folder.display()
            ));
        }
    };
    let site = request.site;
    if results.origin != site {
        return Err(format!(
            "{site} returns feedback by the names in its own download, and these results are not of one"
        ));
    }
    let (mut files, mut warnings) = (Vec::new(), Vec::new());
    for graded in &results.submissions {
        let name = graded
            .students
            .iter()
            .find_map(|student| student.return_as.as_ref());
        match request
            .release(graded)
            .and_then(|_| name.ok_or("the site has no file of theirs to answer"))
        {
            Ok(name) => {
                let path = folder.join(format!("{}.{extension}", graded.id));
                let unreadable = |cause| {
                    format!(
                        "cannot read {}: {cause}. Run `grader grade` again",
                        path.display()
                    )
                };
                files.push((
                    format!("{name}feedback.{extension}"),
                    fs::read(&path).map_err(unreadable)?,
                ));
            }
            Err(reason) => warnings.push(format!("no feedback for {}: {reason}", graded.id)),
        }
    }
    let bytes =
        pack(&files).map_err(|cause| format!("cannot make the zip of feedback: {cause}"))?;
    Ok(Export {
        bytes,
        summary: format!(
            "Packed the feedback for {}.",
            counted(files.len(), "submission")
        ),
        warnings,
    })
}

fn pack(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
