//! The zips that commands write.

use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::text::SourceFile;

pub fn zip(programs: &[SourceFile], data: &[SourceFile]) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (files, mode) in [(programs, 0o755), (data, 0o644)] {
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
