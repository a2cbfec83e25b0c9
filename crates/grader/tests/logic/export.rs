//! Tests `grader export`, from each course site's download to its gradebook.

use grader::course::people;

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::process::Command;

use grader::assignment::Assignment;
use grader::course::table::InputTable;
use grader::course::{self, Roster};
use grader::marks::score;
use grader::results::{Examination, Graded, Results};
use tempfile::TempDir;

use crate::support::{Outcome, assert_contains, repo, run, write};

/// A folder as `grade` leaves it, in which the submissions scored 92.5, 60, 0 and 0 out of 100.
struct OutFolder(TempDir);

impl OutFolder {
    fn new(download: &str, roster: Option<&str>, edit: impl Fn(&mut [Graded])) -> Self {
        let assignment = Assignment::built_in("knights-tour").unwrap();
        let roster = roster.map(|name| Roster::read(&table(name)).unwrap());
        let class = course::read_class(
            &repo("fixtures/downloads").join(download),
            &assignment,
            roster.as_ref(),
            &[],
        )
        .unwrap();
        let mut results = Results {
            origin: class.origin,
            ..assignment.blank_results(String::new(), true)
        };
        let folder = TempDir::new().unwrap();
        for (submission, points) in class.submissions.iter().zip([92.5, 60.0, 0.0, 0.0]) {
            let graded = score(&assignment, submission, Examination::default());
            results.submissions.push(Graded {
                score: Some(points),
                max_score: 100.0,
                ..graded
            });
            for extension in ["txt", "html"] {
                write(
                    folder
                        .path()
                        .join(format!("feedback/{}.{extension}", submission.id)),
                    &submission.id,
                );
            }
        }
        edit(&mut results.submissions);
        write(
            folder.path().join("results.json"),
            serde_json::to_vec(&results).unwrap(),
        );
        Self(folder)
    }

    fn of(download: &str) -> Self {
        Self::new(download, None, |_| {})
    }

    fn command(&self, site: &str) -> Command {
        let mut command = crate::support::grader();
        command
            .current_dir(&self.0)
            .args(["export", ".", "--to", site]);
        command
    }

    fn export(&self, site: &str, gradebook: &str, flags: &[&str]) -> Outcome {
        write(self.0.path().join("own.csv"), gradebook);
        run(self
            .command(site)
            .args(["--gradebook", "own.csv"])
            .args(flags))
    }

    /// Runs an export into a sample gradebook. Returns the cells that changed, and what the command
    /// printed.
    fn changes(&self, site: &str, name: &str, flags: &[&str]) -> (Vec<String>, String) {
        let output = self
            .command(site)
            .arg("--gradebook")
            .arg(table(name))
            .args(flags)
            .output()
            .unwrap();
        let (before, after) = (fs::read(table(name)).unwrap(), output.stdout.clone());
        let said = Outcome::from(output).expect_code(0).stderr;
        assert_eq!(before[..3], after[..3], "the encoding is kept");
        let [before, after] =
            [before, after].map(|bytes| InputTable::parse(&bytes, people::identifies, "").unwrap());
        assert_eq!(
            (&before.header.cells, before.rows.len()),
            (&after.header.cells, after.rows.len())
        );
        let mut changes = Vec::new();
        for (old, new) in before.rows.iter().zip(&after.rows) {
            assert_eq!(old.cells.len(), new.cells.len());
            let changed = (0..old.cells.len()).filter(|&at| old.cells[at] != new.cells[at]);
            changes.extend(changed.map(|at| format!("{} {at} {}", new.cells[1], new.cells[at])));
        }
        (changes, said)
    }
}

fn table(name: &str) -> PathBuf {
    repo("fixtures/tables").join(name)
}

#[test]
fn one_column_is_filled_in_and_scaled() {
    for (site, name, expected) in [
        (
            "canvas",
            "canvas.csv",
            &["4101 6 30", "4102 6 46.25", "4103 6 0"][..],
        ),
        (
            "moodle",
            "moodle.csv",
            &["Ada Quill 4 46.25", "Bo Fenn 4 30"],
        ),
        ("blackboard", "blackboard.xls", &["Ada 5 46.25", "Bo 5 30"]),
        (
            "brightspace",
            "brightspace.csv",
            &["#aquill 5 46.25", "#b_fenn 5 30"],
        ),
    ] {
        let (changes, said) = OutFolder::of(site).changes(site, name, &[]);
        assert_eq!(changes, expected);
        assert_contains(&said, "replaces 12");
        assert_contains(&said, "out of 50");
    }
}

#[test]
fn nothing_is_written_for_the_unreviewed_the_ungraded_or_the_excused() {
    let graded = OutFolder::new("canvas", None, |graded| graded[0].score = None);
    let (changes, said) = graded.changes("canvas", "canvas.csv", &[]);
    assert_eq!(changes, ["4101 6 30", "4103 6 0"]);
    assert_contains(&said, "no grade for fennbo_4102: the work has no score");
    assert_contains(
        &said,
        "no grade for 例示花子_4104: the work still needs review",
    );
    assert_eq!(
        graded
            .changes("canvas", "canvas.csv", &["--include-unreviewed"])
            .0,
        ["4101 6 30", "4103 6 0", "4104 6 0"]
    );

    let (changes, said) =
        OutFolder::of("canvas").changes("canvas", "canvas.csv", &["--column", "tour board"]);
    assert_eq!(changes, ["4101 5 6", "4103 5 0"]);
    assert_contains(
        &said,
        "fennbo_4102: the gradebook shows this student as excused",
    );
}

#[test]
fn a_team_shares_its_grade_and_strangers_are_listed() {
    let (changes, said) = OutFolder::of("gradescope").changes("canvas", "canvas.csv", &[]);
    assert_eq!(changes, ["4101 6 46.25", "4102 6 30"]);
    assert_contains(&said, "no grade for Cy Marsh");

    let team = OutFolder::new("moodle", None, |graded| {
        graded[0].students[0].name = Some("Team A".into())
    });
    let sheet = "Identifier,Group,Grade\nParticipant 1,Team A,\nParticipant 2,Team A,\nParticipant 7301,Team B,\n";
    let expected = sheet.replace("Team A,", "Team A,92.5");
    assert_eq!(
        team.export("moodle", sheet, &[]).expect_code(0).stdout,
        expected
    );
}

#[test]
fn namesakes_and_another_sites_ids_are_not_guessed_at() {
    let sheet = "Student,ID,Section,Knight's Tour (1)\n\
                 Ada Quill,1,A,\nAda Quill,2,A,\nBo Fenn,3,A,\nCy Marsh,7301,A,\n";
    let outcome = OutFolder::of("moodle")
        .export("canvas", sheet, &[])
        .expect_code(0);
    assert_eq!(outcome.stdout, sheet.replace("3,A,", "3,A,60"));
    assert_contains(
        &outcome.stderr,
        "Ada Quill_7301: two submissions or two students have this name",
    );
}

#[test]
fn a_translated_worksheet_keeps_its_separator_and_decimal_mark() {
    let sheet =
        "ID;Vollständiger Name;Bewertung;Bestwertung\r\nTeilnehmer/in7301;Ada Quill;;10,00\r\n";
    let outcome = OutFolder::of("moodle")
        .export("moodle", sheet, &["--column", "Bewertung"])
        .expect_code(0);
    assert_eq!(outcome.stdout, sheet.replace(";;", ";9,25;"));
}

#[test]
fn the_points_possible_are_found_in_a_reworked_gradebook_or_missed_aloud() {
    let graded = OutFolder::of("canvas");
    let moved = "Lab (1),ID,Student,Section\n10,,Points Possible,\n,4102.0,Bo Fenn,A\n-----\n";
    let outcome = graded.export("canvas", moved, &[]).expect_code(0);
    assert!(
        outcome.stdout.ends_with("\n9.25,4102.0,Bo Fenn,A\n"),
        "{outcome:?}"
    );
    let spaced = "Name,Lab Points Grade <Numeric Max Points: 10>\nBo Fenn,\n";
    assert_contains(
        &graded.export("brightspace", spaced, &[]).stdout,
        "Bo Fenn,9.25",
    );
    let bare = graded.export("brightspace", "Name,Lab Points Grade\nBo Fenn,\n", &[]);
    assert_contains(
        &bare.stderr,
        "check that the column on the course site is out of 100",
    );
    let blank = "Identifier,Grade,Maximum Grade\nParticipant 7301,,\n";
    OutFolder::of("moodle")
        .export("moodle", blank, &[])
        .expect_code(2);
}

#[test]
fn a_doubtful_column_is_refused() {
    let graded = OutFolder::of("canvas");
    let sheet = |columns: &str, cells: &str| {
        format!("Student,ID,Section,{columns}\nBo Fenn,4102,A,{cells}\n")
    };
    let cases: [(String, &[&str], &str); 10] = [
        (
            sheet("Knight's Tour Part 1 (1),Project 2 (2)", "7,"),
            &[],
            "Part 1 (1)\n  Project 2 (2)",
        ),
        (
            sheet("Knight's Tour Part 1 (1)", "B+"),
            &[],
            "Choose one of these with --column",
        ),
        (
            sheet("Knight's Tour (1),Knights tour (2)", ","),
            &[],
            "Choose one of these with --column",
        ),
        (
            sheet("Quiz (1)", "7"),
            &[],
            "Choose one of these with --column",
        ),
        (
            sheet("Knight's Tour 1 (1),Knight's Tour 2 (2)", ","),
            &[],
            "Knight's Tour 2 (2)",
        ),
        (
            sheet("Lab 12 (1)", ""),
            &["--column", "Lab 1"],
            "must match exactly one",
        ),
        (
            sheet("Lab (1)", ""),
            &["--column", "ID"],
            "must match exactly one",
        ),
        (
            sheet("Lab (1)", "\nPoints Possible,,,0"),
            &[],
            "every grade zero",
        ),
        (
            sheet("Lab (1)", ""),
            &["-o", "own.csv"],
            "cannot be overwritten",
        ),
        (
            sheet("Lab (1)", "").replace("4102", "9"),
            &[],
            "no grade to export",
        ),
    ];
    for (sheet, flags, cause) in cases {
        let outcome = graded.export("canvas", &sheet, flags).expect_code(2);
        assert_contains(&outcome.stderr, cause);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn a_column_named_much_like_the_assignment_is_taken_while_it_is_empty() {
    let sheet = "Student,ID,Section,Quiz (1),Lab 2: Knight's Tour (2)\nPoints Possible,,,10,100\nBo Fenn,4102,A,7,\n";
    let outcome = OutFolder::of("canvas")
        .export("canvas", sheet, &[])
        .expect_code(0);
    assert_eq!(outcome.stdout, sheet.replace(",7,", ",7,92.5"));
}

#[test]
fn a_new_gradebook_has_rows_only_for_those_with_a_grade() {
    let new =
        |graded: &OutFolder, site: &str, flags: &[&str]| run(graded.command(site).args(flags));
    let canvas = OutFolder::new("canvas", None, |graded| {
        graded[1].students[0].name = Some("=1+1".into())
    });
    assert_eq!(
        new(&canvas, "canvas", &["--column", "Tour"]).stdout,
        "Student,ID,SIS User ID,SIS Login ID,Section,Tour\n    Points Possible,,,,,100\n\
         fennbo,4102,,,,92.5\n'=1+1,4101,,,,60\nquillada,4103,,,,0\n"
    );
    assert_contains(
        &new(&OutFolder::of("moodle"), "moodle", &[]).stdout,
        "\nParticipant 7301,Ada Quill,92.5,100,-\n",
    );
    let brightspace = OutFolder::new("brightspace", Some("roster.csv"), |_| {});
    assert_eq!(
        new(&brightspace, "brightspace", &["--column", "Tour"]).stdout,
        "OrgDefinedId,Username,Tour Points Grade,End-of-Line Indicator\nS001,aquill,92.5,#\n002,b_fenn,60,#\n"
    );
    for site in ["brightspace", "blackboard"] {
        assert_contains(
            &new(&OutFolder::of(site), site, &[]).expect_code(2).stderr,
            "--gradebook",
        );
    }
}

#[test]
fn feedback_goes_back_under_the_downloads_names() {
    let packed = |site: &str| {
        let graded = OutFolder::of(site);
        run(graded.command(site).args(["--feedback", "back.zip"])).expect_code(0);
        let mut zip =
            zip::ZipArchive::new(fs::File::open(graded.0.path().join("back.zip")).unwrap())
                .unwrap();
        let entries = 0..zip.len();
        let entry = |at| {
            let mut file = zip.by_index(at).unwrap();
            let mut line = format!("{}: ", file.name().unwrap());
            file.read_to_string(&mut line).unwrap();
            line
        };
        entries.map(entry).collect::<Vec<_>>()
    };
    let canvas = [
        "fennbo_4102_90024_feedback.txt: fennbo_4102",
        "quillada_4101_90012_feedback.txt: quillada_4101",
        "quillada_4103_90032_feedback.txt: quillada_4103",
    ];
    assert_eq!(packed("canvas"), canvas);
    assert_eq!(
        packed("moodle")[1],
        "Bo Fenn_7302_assignsubmission_file/feedback.html: Bo Fenn_7302"
    );
}

#[test]
fn results_from_a_newer_grader_are_refused() {
    let graded = OutFolder::of("canvas");
    write(graded.0.path().join("results.json"), r#"{"format": 2}"#);
    assert_contains(
        &run(&mut graded.command("canvas")).expect_code(2).stderr,
        "newer version of the grader",
    );
}
