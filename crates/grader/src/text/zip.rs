//! Writes a zip archive in memory.

use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::files::SourceFile;

/// An archive of ordinary files.
pub fn zip(files: &[SourceFile]) -> io::Result<Vec<u8>> {
    zip_with_programs(&[], files)
}

/// An archive in which `programs` are marked as executable.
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
