//! Checks that folders, archives, downloads and rosters are turned into the right submissions. This
//! file holds the helpers that the submodules share.

mod archives;
mod folders;
mod matching;
mod packing;
mod sites;
mod tables;
mod workbooks;

use std::io::{Cursor, Write};
use std::path::Path;

use grader::assignment::Assignment;
use grader::course::{self, ClassSubmissions};
use grader::submission::Submission;
use grader::text::SourceFile;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

const MAIN: &str = "#include \"tourboard.h\"\nint main() {}\n";
const NEW_YORK: &str = "[policy]\ndue = \"2027-01-22 17:00\"\ntime_zone = \"America/New_York\"\n";

/// The built-in assignment, with more TOML at its end.
fn assignment(more: &str) -> Assignment {
    let mut files = Assignment::built_in("knights-tour").unwrap().files;
    let toml = files
        .iter_mut()
        .find(|file| file.path == "assignment.toml")
        .unwrap();
    toml.bytes.extend(format!("\n{more}").bytes());
    Assignment::from_files("assignment.toml", files).unwrap()
}

fn folder<T: AsRef<[u8]>>(files: &[(&str, T)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, contents) in files {
        crate::support::write(folder.path().join(path), contents);
    }
    folder
}

fn zip<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        zip.start_file(*path, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn class(path: &Path) -> ClassSubmissions {
    course::read_class(path, &assignment(""), None, &[]).unwrap()
}

fn one<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Submission {
    course::read_one(folder(files).path(), &assignment("")).unwrap()
}

fn ids(class: &ClassSubmissions) -> Vec<&str> {
    class
        .submissions
        .iter()
        .map(|submission| submission.id.as_str())
        .collect()
}

fn text(submission: &Submission, path: &str) -> String {
    let SourceFile { bytes, .. } = submission
        .files()
        .unwrap()
        .into_iter()
        .find(|file| file.path == path)
        .unwrap();
    String::from_utf8(bytes).unwrap()
}
