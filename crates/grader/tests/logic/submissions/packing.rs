//! Tests archives that were made by other operating systems and archiving programs.

use std::fs;

use super::*;
use crate::support::{assert_contains, repo};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repo("fixtures/downloads").join(name)).unwrap()
}

#[test]
fn seven_zip_and_deflate64_are_opened() {
    for name in ["work.7z", "deflate64.zip"] {
        assert_contains(&text(&one(&[(name, fixture(name))]), "main.py"), "print(");
    }
}

#[test]
fn an_archive_that_cannot_be_opened_is_named_for_what_it_is() {
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzipped.write_all(MAIN.as_bytes()).unwrap();
    for (name, bytes, words) in [
        ("a.rar", &b"Rar!\x1a\x07\x01\0"[..], "is a RAR archive"),
        ("a.tar.xz", b"\xfd7zXZ\0\0", "is an xz archive"),
        ("a.tar.bz2", b"BZh91AY", "is a bzip2 archive"),
        (
            "a.c.gz",
            &gzipped.finish().unwrap(),
            "is a single compressed file",
        ),
        ("a.7z", &fixture("work.7z")[..60], "is damaged"),
    ] {
        assert_contains(&one(&[(name, bytes)]).refused.unwrap(), words);
    }
}

#[test]
fn a_zips_names_are_read_in_their_own_code_page() {
    let japanese = class(&repo("fixtures/downloads/shift-jis-names.zip"));
    assert_eq!(ids(&japanese), ["例示 花子", "山田 能子"]);
    let mut bytes = zip(&[("M#ller/a.cpp", MAIN), ("Ren$e/a.cpp", MAIN)]);
    for at in 0..bytes.len() - 5 {
        match &bytes[at..at + 5] {
            b"M#lle" => bytes[at + 1] = 0x81,
            b"Ren$e" => bytes[at + 3] = 0x82,
            _ => {}
        }
    }
    let root = folder(&[("class.zip", bytes)]);
    assert_eq!(
        ids(&class(&root.path().join("class.zip"))),
        ["Müller", "Renée"]
    );
}

#[test]
fn ignored_files_do_not_count_against_an_archive() {
    let names = Vec::from_iter((0..10_001).map(|number| format!(".venv/{number}")));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for name in names.iter().map(String::as_str).chain(["main.py"]) {
        zip.start_file(name, stored).unwrap();
    }
    let submission = one(&[("project.zip", zip.finish().unwrap().into_inner())]);
    assert_eq!(submission.paths(), ["main.py"]);
}

#[test]
fn a_text_file_that_canvas_numbered_gets_its_name_back() {
    assert_eq!(
        one(&[("KnightsTour.cpp-1.txt", MAIN)]).paths(),
        ["KnightsTour.cpp"]
    );
}
