//! Tests how `assignment.toml` is read, and how a seed chooses the test cases.

use std::collections::HashSet;

use grader::assignment::Assignment;
use grader::judges::Case;
use grader::judges::tour::TourTask;
use grader::text::SourceFile;

use crate::support::{assert_contains, edited, grader, run, write};

fn built_in() -> Assignment {
    Assignment::built_in("knights-tour").unwrap()
}

fn source() -> String {
    String::from_utf8(built_in().file("assignment.toml").unwrap().bytes.clone()).unwrap()
}

fn load(bytes: impl Into<Vec<u8>>) -> Result<Assignment, String> {
    let mut files = built_in().files;
    files.retain(|file| file.path != "assignment.toml");
    files.push(SourceFile {
        path: "assignment.toml".into(),
        bytes: bytes.into(),
    });
    Assignment::from_files("assignment.toml", files).map_err(|error| error.to_string())
}

fn names(cases: &[Case]) -> String {
    cases
        .iter()
        .map(|case| case.name.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_seed_gives_the_same_cases_in_every_release() {
    assert_eq!(
        names(&built_in().drawn_cases(7)),
        "5x5@0,0 5x5@4,0 5x5@4,2 5x5@3,3 5x5@4,4 4x5@2,3 5x4@0,0 4x6@5,0 6x4@0,5 3x4@0,1 4x3@0,3 \
         3x8@3,0 3x7@0,0 7x3@2,0 3x8@2,2 8x3@0,3 4x4@0,0 2x15@14,1 5x5@1,0 1x5@2,0 4x1@0,3 \
         3x4@2,2 5x4@1,4 3x7@1,0 8x8@3,3 8x8@3,4 convention 2x16@0,0 3x4@7,7"
    );
}

#[test]
fn every_draw_is_fair_varied_and_covered_by_check() {
    // The handout's search takes under two million calls on these, in any order of moves.
    let fair = [
        (1, 4),
        (1, 5),
        (2, 15),
        (3, 4),
        (3, 7),
        (3, 8),
        (4, 4),
        (4, 5),
        (4, 6),
        (5, 5),
    ];
    let assignment = built_in();
    let all = format!("{:?}", assignment.all_cases());
    let mut draws = HashSet::new();
    for seed in 0..50 {
        let cases = assignment.drawn_cases(seed);
        assert!(cases.iter().all(|case| all.contains(&format!("{case:?}"))));
        assert_contains(&names(&cases), "3x8@3,0");
        let puzzles: Vec<_> = (cases.iter())
            .filter_map(|case| {
                if let Some(&TourTask::Solve(puzzle)) = case.task.get() {
                    Some(puzzle)
                } else {
                    None
                }
            })
            .collect();
        let sides = || {
            puzzles
                .iter()
                .map(|puzzle| (puzzle.size.rows, puzzle.size.cols))
        };
        assert!(sides().all(|(rows, cols)| fair.contains(&(rows.min(cols), rows.max(cols)))));
        assert!(sides().any(|(rows, cols)| rows < cols) && sides().any(|(rows, cols)| rows > cols));
        assert!(
            puzzles
                .iter()
                .any(|puzzle| puzzle.size.area() == 21 && !puzzle.is_solvable(false))
        );
        draws.insert(names(&cases));
    }
    assert_eq!(draws.len(), 50);
}

#[test]
fn it_reads_the_same_however_an_editor_saved_it() {
    let windows = source().replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [windows.into_bytes(), marked.into_bytes(), little, big] {
        let saved = load(bytes).unwrap();
        assert_eq!(
            format!("{:?}", saved.groups),
            format!("{:?}", built_in().groups)
        );
        assert_eq!(saved.hints, built_in().hints);
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_with_what_to_do() {
    for (old, new, advice) in [
        ("points = 30", "piont = 30", "did you mean `points`?"),
        ("points = 30", "points = \"30\"", "without quotes"),
        ("points = 30", "points = -1", "expected points from 0"),
        ("points = 30", "points = nan", "expected points from 0"),
        (
            "starts = \"without-tour\"",
            "starts = \"without_tour\"",
            "did you mean `without-tour`?",
        ),
        (
            "edge-wrap = \"",
            "edgewrap = \"",
            "did you mean `edge-wrap`?",
        ),
        ("cpu_seconds = 10", "cpu_seconds = 0", "above 0"),
        ("[judge.tour]", "[judge.tours]", "did you mean `tour`?"),
        ("[\"3x8@3,0\"]", "[\"3x8\"]", "SIZE@X,Y"),
        ("[group.goal]", "[group.gaol]", "did you mean `goal`?"),
        (
            "[group.goal]",
            "[group.game]",
            "for this judge, expected one of `tours`",
        ),
        ("format = 1", "format = 2", "newer grader"),
    ] {
        let text = source().replacen(old, new, 1);
        let line = text[..text.find(new).unwrap()].matches('\n').count() + 1;
        let error = load(text).unwrap_err();
        assert_contains(&error, &format!("assignment.toml:{line}:"));
        assert_contains(&error, advice);
    }
}

#[test]
fn a_group_that_cannot_work_is_refused() {
    for (old, new, advice) in [
        ("3x8@3,0", "3x8@0,3", "is off the board"),
        (
            "boards = [\"5x5\"]",
            "boards = [\"4x4\"]",
            "the 4x4 board has no starting square of the kind",
        ),
        (
            "boards = [\"5x5\"]",
            "boards = [\"16x16\"]",
            "longer than `max_side`",
        ),
        ("boards = [\"5x5\"]", "boards = [\"5x5\", \"5\"]", "twice"),
        (
            "name = \"oblong\"",
            "name = \"tours\"",
            "also named `tours`",
        ),
        ("penalty = 10", "points = 10", "must have `penalty`"),
        ("[group.convention]", "", "exactly one of"),
    ] {
        assert_contains(&load(source().replacen(old, new, 1)).unwrap_err(), advice);
    }
}

#[test]
fn a_name_that_could_mean_two_things_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("knights-tour/assignment.toml"), source());
    let grade = |name| {
        run(grader()
            .current_dir(folder.path())
            .args(["grade", name, "."]))
        .expect_code(2)
        .stderr
    };
    assert_contains(&grade("knights-tour"), "Write `./knights-tour`");
    assert_contains(&grade("knight-tour"), "Did you mean `knights-tour`?");
}

fn with_c_table(keys: &str) -> Result<Assignment, String> {
    edited(
        "knights-tour",
        &[("[language.c]", &format!("[language.c]\n{keys}"))],
    )
}

#[test]
fn a_language_table_says_only_what_differs() {
    let assignment = with_c_table("standards = ['c99']\ndebug = []\ninstall.haiku = 1");
    assert_contains(&assignment.unwrap_err(), "haiku");
    let assignment =
        with_c_table("standards = ['c99']\ndebug = []\ninstall.macos = 'ask'").unwrap();
    let c = &assignment.languages["c"];
    assert_eq!((&c.standards[..], &*c.name), (&["c99".to_owned()][..], "C"));
    assert!(c.debug.is_empty() && c.build.is_some());
    let install = format!("{:?}", c.install);
    assert!(
        install.contains("\"ask\"") && install.contains("winget"),
        "{install}"
    );
}

#[test]
fn a_complete_language_table_gets_no_defaults() {
    let assignment =
        with_c_table("name = 'C'\nextensions = ['c']\ntool = ['tcc']\nrun = 'tcc -run {main}'");
    let c = &assignment.unwrap().languages["c"];
    assert!(c.build.is_none() && c.debug.is_empty() && c.family.is_none());
}

#[test]
fn a_language_that_is_not_built_in_is_told_which_are() {
    let mistake = edited(
        "knights-tour",
        &[("[language.python]", "[language.Python3]")],
    );
    assert_contains(
        &mistake.unwrap_err(),
        "`java`, `python` and `rust`. For any other",
    );
}

#[test]
fn a_rubric_item_that_cannot_work_is_refused_and_students_get_no_rubric() {
    let style = "[[group]]\nname = \"style\"\npoints = 10\nmanual = {}\n";
    let with_item = |keys: &str| {
        load(format!(
            "{}{style}[[rubric]]\ntitle = \"Untidy\"\n{keys}",
            source()
        ))
    };
    for (keys, advice) in [
        ("points = 2\ngroup = \"style\"", "from -10 to 0"),
        (
            "points = -2\ngroup = \"tours\"",
            "no group with [group.manual]",
        ),
        ("points = nan", "from -110 to 110"),
        ("pionts = -2", "did you mean `points`?"),
        (
            "points = -2\n[[rubric]]\ntitle = \"Untidy\"\npoints = -1",
            "the same title",
        ),
    ] {
        assert_contains(&with_item(keys).unwrap_err(), advice);
    }
    let assignment = with_item("points = -2\ngroup = \"style\"").unwrap();
    assert_eq!(assignment.rubric.len(), 1);
    assert_eq!(assignment.for_students().unwrap().rubric, []);
}
