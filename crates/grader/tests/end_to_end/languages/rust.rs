//! Tests Rust that is handed in as one file, as modules and as Cargo projects.

use super::{assert_mentions, build, output, reason};
use crate::support::assert_contains;

const PACKAGE: &str = "[package]\nname = \"tour\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

#[test]
fn modules_build_in_the_edition_that_they_need() {
    let main =
        "mod board;\nfn main() { if let Some(n) = board::answer() && n > 0 { print!(\"{n}\") } }";
    let board = "pub fn answer() -> Option<u8> { Some(42) }\nfn main() {}";
    let build = build(&[("my tour.rs", main), ("Board.rs", board)]);
    assert_eq!((&*output(&build, &[]), build.doubts.len()), ("42", 0));
}

#[test]
fn a_failed_build_shows_only_its_first_error() {
    let build = build(&[(
        "main.rs",
        "fn main() {\n    let n: u8 = \"five\";\n    let m: u8 = \"six\";\n}\n",
    )]);
    assert_eq!(reason(&build), "main.rs, line 2: mismatched types");
    assert!(
        build.messages.contains("\"five\"") && !build.messages.contains("six"),
        "{}",
        build.messages
    );
}

#[test]
fn a_workspace_builds_offline_whatever_it_asks_of_cargo() {
    let solver = format!(
        "{PACKAGE}[dependencies]\nboard = {{ path = \"../board\" }}\nrand.workspace = true\n\
         [dev-dependencies]\nproptest = \"1\"\n"
    );
    let build = build(&[
        (
            "Cargo.toml",
            "\u{feff}[workspace]\r\nmembers = [\"board\", \"tour\"]\r\n[workspace.dependencies]\r\nrand = \"0.9\"\r\n",
        ),
        ("Cargo.lock", "version = 99"),
        ("rust-toolchain.toml", "[toolchain]\nchannel = \"nightly\""),
        (".cargo/config.toml", "[build]\nrustc-wrapper = \"false\""),
        ("board/Cargo.toml", &PACKAGE.replace("tour", "board")),
        ("board/src/lib.rs", "pub const ANSWER: u8 = 42;"),
        ("board/examples/demo.rs", "fn main() {}"),
        ("tour/Cargo.toml", &solver),
        (
            "tour/src/main.rs",
            "fn main() { print!(\"{}\", board::ANSWER) }",
        ),
    ]);
    assert_eq!((&*output(&build, &[]), build.doubts.len()), ("42", 0));
}

#[test]
fn a_crate_that_cannot_be_fetched_goes_to_review() {
    let manifest = format!("{PACKAGE}[dependencies]\ntext-io = \"0.1\"\n");
    let build = build(&[
        ("Cargo.toml", &manifest),
        ("src/main.rs", "use text_io::read;\nfn main() {}"),
    ]);
    assert_contains(reason(&build), "the crate `text-io` is not available");
    assert_mentions(&build.doubts, &["`text-io`"]);
}

#[test]
fn a_project_that_lost_its_folders_still_builds() {
    let build = build(&[
        ("Cargo.toml", PACKAGE),
        ("main.rs", "fn main() { print!(\"42\") }"),
    ]);
    assert_eq!(output(&build, &[]), "42");
}
