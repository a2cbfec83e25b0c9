//! Rosters are read or refused without a panic, and so are assignments.
#![no_main]

use grader::assignment::{Assignment, TOML_NAME};
use grader::course::Roster;
use grader::text::SourceFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Roster::parse(bytes);
    let _ = Assignment::from_files(
        TOML_NAME,
        vec![SourceFile {
            path: TOML_NAME.into(),
            bytes: bytes.into(),
        }],
    );
});
