//! Tests `grader hand-in`, and the zip that it makes.

use std::fs::{self, File};
use std::path::Path;

use tempfile::TempDir;
use zip::ZipArchive;

use crate::support::{Outcome, assert_contains, copy_folder, grader, have, repo, run, write};

fn grader_in(folder: &Path, words: &str) -> Outcome {
    run(grader().current_dir(folder).args(words.split(' ')))
}

fn names_in(zip: &Path) -> Vec<String> {
    let archive = ZipArchive::new(File::open(zip).unwrap()).unwrap();
    archive
        .file_names()
        .map(|name| name.unwrap().into())
        .collect()
}

#[test]
fn the_zip_holds_the_handouts_folder_and_no_binaries() {
    if !have("g++") {
        return;
    }
    let home = TempDir::new().unwrap();
    grader_in(home.path(), "init knights-tour work --lang cpp").expect_code(0);
    let work = home.path().join("work");
    copy_folder(&repo("fixtures/solutions/knights-tour/cpp"), &work);
    write(work.join("KnightsTour"), b"\x7fELF\0\0\0");
    let said = grader_in(&work, "hand-in").expect_code(0).stdout;
    assert_contains(&said, "Score: 100 / 100");
    assert_contains(&said, "Left out KnightsTour: a binary file");
    assert_eq!(
        names_in(&home.path().join("Project_1.zip")),
        ["KnightsTour.cpp", "point.h", "tourboard.cpp", "tourboard.h"]
            .map(|name| format!("Project_1/{name}"))
    );
}

#[test]
fn failing_work_is_zipped_too_and_lateness_is_told() {
    if !have("python3") {
        return;
    }
    let home = TempDir::new().unwrap();
    write(home.path().join("work/double.py"), "print(5)\n");
    for (year, standing) in [
        (2999, "Your work is due"),
        (2001, "days late, unless you have an extension"),
    ] {
        let assignment = format!(
            "format = 1\nname = 'double'\n[judge.text]\n[language.python]\n\
             [policy]\ndue = '{year}-01-22 17:00'\ntime_zone = 'UTC'\npoints_per_day = 10\n\
             [[group]]\nname = 'all'\npoints = 10\n\
             text.cases = [{{ name = 'two', input = '2', output = '4' }}]"
        );
        write(home.path().join("double.toml"), assignment);
        let said = grader_in(home.path(), "hand-in double.toml work -o mine.zip").expect_code(1);
        for wanted in ["Score: 0 / 10", standing, &format!("22 Jan {year} 17:00")] {
            assert_contains(&said.stdout, wanted);
        }
        assert_eq!(names_in(&home.path().join("mine.zip")), ["double.py"]);
    }
    grader_in(home.path(), "hand-in double.toml work -o work/double.py").expect_code(2);
    assert_eq!(
        fs::read(home.path().join("work/double.py")).unwrap(),
        b"print(5)\n"
    );
}
