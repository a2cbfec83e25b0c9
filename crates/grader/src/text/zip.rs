//! Creates zip archives in memory. The grader uses them for a student's hand-in, for an autograder
//! package, and for its stored copies of submissions.

use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::files::SourceFile;

/// Returns the bytes of a zip archive that contains `files`.
pub fn zip(files: &[SourceFile]) -> io::Result<Vec<u8>> {
    zip_with_programs(&[], files)
}

/// Returns the bytes of a zip archive that contains `programs`, marked as executable, and `files`.
pub fn zip_with_programs(programs: &[SourceFile], files: &[SourceFile]) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (files, mode) in [(programs, 0o755), (files, 0o644)] {
        let options = SimpleFileOptions::default()
            .compression_level(Some(1))
            .unix_permissions(mode);
        for file in files {
            archive.start_file(&file.path, options)?;
            archive.write_all(&file.bytes)?;
        }
    }
    Ok(archive.finish()?.into_inner())
}
