//! Tests the unpacking of valid, damaged and hostile archives.

use flate2::Compression;
use flate2::write::GzEncoder;

use super::*;
use crate::support::assert_contains;

/// Builds a tar header by hand, because the `tar` crate rejects the unsafe paths that these tests
/// need.
fn tar_header(path: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_size(size);
    header.set_cksum();
    header
}

fn tarball<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, contents) in files {
        tar.append(
            &tar_header(path, contents.as_ref().len() as u64),
            contents.as_ref(),
        )
        .unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// A zip of one file, whose directory gives a false size for it.
fn lying_zip(size: u32) -> Vec<u8> {
    let mut bytes = zip(&[("main.cpp", " ".repeat(5000))]);
    let directory = bytes
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[test]
fn nested_archives_and_wrappers_are_unwrapped() {
    let inner = tarball(&[
        ("./code/KnightsTour.cpp", MAIN),
        ("./code/tourboard.h", ""),
        ("./code/._x.cpp", ""),
    ]);
    let from_windows = zip(&[("hw\\KnightsTour.cpp", MAIN), ("hw\\tourboard.h", "")]);
    let files = [
        ("spring/class/ada.zip", zip(&[("final/work.tar.gz", inner)])),
        ("spring/class/bo/KnightsTour.cpp", MAIN.into()),
        (
            "spring/class/bo/board.zip",
            zip(&[("board/tourboard.h", "")]),
        ),
        ("spring/class/cy.ZIP", from_windows),
    ];
    for (name, bytes) in [("class.zip", zip(&files)), ("class.tgz", tarball(&files))] {
        let class = class(&folder(&[(name, bytes)]).path().join(name));
        assert_eq!(ids(&class), ["ada", "bo", "cy"]);
        for submission in &class.submissions {
            assert_eq!(submission.paths(), ["KnightsTour.cpp", "tourboard.h"]);
            assert_eq!(text(submission, "KnightsTour.cpp"), MAIN);
            assert!(submission.doubts.is_empty());
        }
    }
}

#[test]
fn a_bad_archive_affects_only_its_student() {
    let sound = zip(&[("main.cpp", MAIN)]);
    let mut flipped = zip(&[("main.cpp", MAIN.repeat(3))]);
    flipped[45] ^= 0x55;
    let tar = tarball(&[("main.cpp", MAIN.repeat(50))]);
    let names: Vec<String> = (0..10_001).map(|number| format!("{number}/")).collect();
    let mut many = zip::ZipWriter::new(Cursor::new(Vec::new()));
    names.iter().for_each(|name| {
        many.add_directory(name, SimpleFileOptions::default())
            .unwrap()
    });
    let bad = [
        ("cut.zip", sound[..sound.len() / 2].to_vec(), "is damaged"),
        ("cut-tar.tgz", tar[..tar.len() - 6].to_vec(), "is damaged"),
        ("empty.zip", Vec::new(), "is damaged"),
        (
            "flipped.zip",
            flipped,
            "cannot be read (part of it is missing or garbled)",
        ),
        ("rar.rar", b"Rar!".to_vec(), "not a zip"),
        (
            "up.zip",
            zip(&[("main.cpp", MAIN), ("a/../../up.cpp", "")]),
            "outside the submission's folder",
        ),
        (
            "up-tar.tgz",
            tarball(&[("../up.cpp", "")]),
            "outside the submission's folder",
        ),
        (
            "absolute.tgz",
            tarball(&[("/nowhere/up.cpp", "")]),
            "outside the submission's folder",
        ),
        (
            "drive.zip",
            zip(&[("C:\\up.cpp", "")]),
            "outside the submission's folder",
        ),
        ("huge.zip", lying_zip(1 << 30), "more than 250 MB"),
        (
            "huge-tar.tar",
            tar_header("zeros", 1 << 32).as_bytes().to_vec(),
            "more than 250 MB",
        ),
        ("wordy.zip", lying_zip(9 << 20), "more than 8 MB"),
        ("liar.zip", lying_zip(10), "cannot be read"),
        (
            "many.zip",
            many.finish().unwrap().into_inner(),
            "more than 10000 files",
        ),
        (
            "deep.zip",
            (0..4).fold(sound.clone(), |inner, _| zip(&[("in.zip", inner)])),
            "too many",
        ),
    ];
    let mut files: Vec<(&str, &[u8])> = bad
        .iter()
        .map(|(name, bytes, _)| (*name, &bytes[..]))
        .collect();
    files.push(("sound.zip", &sound));
    let class = class(folder(&files).path());
    let of = |name: &str| {
        class
            .submissions
            .iter()
            .find(|submission| name.starts_with(&format!("{}.", submission.id)))
            .unwrap()
    };
    for (name, _, reason) in &bad {
        assert_contains(of(name).refused.as_deref().unwrap_or(name), reason);
        assert!(of(name).paths().is_empty());
    }
    assert_eq!(
        (&of("sound.zip").refused, of("sound.zip").paths()),
        (&None, vec!["main.cpp".into()])
    );
}

#[test]
fn a_path_that_leaves_the_class_zip_is_charged_to_its_own_folder() {
    let files = [
        "ada/main.cpp",
        "ada/../bo/main.cpp",
        "bo/main.cpp",
        "../stray.cpp",
    ]
    .map(|path| (path, path));
    let class = class(
        &folder(&[("class.zip", zip(&files))])
            .path()
            .join("class.zip"),
    );
    assert!(class.submissions[0].refused.is_some());
    assert_eq!(text(&class.submissions[1], "main.cpp"), "bo/main.cpp");
    assert_eq!(class.ignored[0].path, "../stray.cpp");
}

#[test]
fn loose_files_come_before_an_archive_beside_them() {
    let beside = |archive: Vec<u8>| one(&[("main.cpp", MAIN.as_bytes()), ("backup.zip", &archive)]);
    for (archive, doubts) in [
        (zip(&[("x/main.cpp", MAIN)]), 0),
        (zip(&[("main.cpp", "old")]), 1),
        (b"junk".into(), 1),
    ] {
        let submission = beside(archive);
        assert_eq!(submission.paths(), ["main.cpp"]);
        assert_eq!(
            (
                text(&submission, "main.cpp").as_str(),
                submission.doubts.len()
            ),
            (MAIN, doubts)
        );
    }
}

#[test]
fn the_handouts_folder_is_found_in_and_among_archives() {
    let (first, second) = (
        zip(&[("tourboard.h", "part 1")]),
        zip(&[("main.cpp", MAIN), ("tourboard.h", "part 2")]),
    );
    let both = zip(&[
        ("TourBoard_Class/tourboard.h", "part 1"),
        ("Project_1/main.cpp", MAIN),
        ("Project_1/tourboard.h", "part 2"),
    ]);
    for submission in [
        one(&[("TourBoard_Class.zip", first), ("Project_1-2.zip", second)]),
        one(&[("Project_1.zip", both)]),
    ] {
        assert_eq!(submission.paths(), ["main.cpp", "tourboard.h"]);
        assert_eq!(
            (
                text(&submission, "tourboard.h").as_str(),
                submission.doubts.len()
            ),
            ("part 2", 0)
        );
    }
}

#[test]
fn a_damaged_class_archive_is_an_error() {
    let root = folder(&[("class.zip", "PK\x03\x04 and no more")]);
    let error =
        course::read_class(&root.path().join("class.zip"), &assignment(""), None, &[]).unwrap_err();
    assert_contains(
        &error.to_string(),
        "class.zip: the archive is damaged (part of it is missing or garbled)",
    );
}
