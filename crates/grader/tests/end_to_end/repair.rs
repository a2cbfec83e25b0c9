//! Tests the search for an automatic fix, what the fix earns, and what students and staff are
//! shown.

#[path = "../support/slips.rs"]
mod slips;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use grader::results::{Doubt, Graded, Results};
use tempfile::TempDir;

use crate::support::{
    assert_contains, copy_folder, grader, have, quick_assignment, repo, run, write,
};

const ASSIGNMENT: &str = r#"
format = 1
name = "sums"
[judge.text]
[[group]]
name = "small"
points = 10
text.cases = [{ name = "three", input = "3", output = "6" }, { name = "four", input = "4", output = "10" }]
[[group]]
name = "secret"
points = 10
hidden = true
text.cases = [{ name = "negative", input = "-9", output = "none" }]
[language.python]
[repair]
one_edit = 0.75
two_edits = 0.5
"#;
const RIGHT: &str = "n = int(input())
total = 0
k = 1
while k <= n:
    total += k
    k += 1
print('none' if n < 0 else total)
";

struct Course(TempDir);

impl Course {
    fn of_sums(toml: &str, programs: &[(&str, &str)]) -> Self {
        let course = Self(TempDir::new().unwrap());
        write(course.at("sums/assignment.toml"), toml);
        for (name, text) in programs {
            write(course.at(&format!("class/{name}/sums.py")), text);
        }
        course
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn grader(&self, words: &str) -> Command {
        let mut command = grader();
        command
            .env_remove("GRADER_NO_REPAIR")
            .current_dir(self.at(""))
            .args(words.split(' '));
        command.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
        command
    }

    fn grade(&self, assignment: &str) -> Vec<Graded> {
        run(&mut self.grader(&format!("grade {assignment} class --seed 7 --out out")))
            .expect_code(0);
        Results::open(&self.at("out")).unwrap().submissions
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.at("out").join(path)).unwrap()
    }
}

fn marks(class: &[Graded]) -> Vec<(&str, f64, Vec<usize>)> {
    let each = class.iter().map(|graded| {
        let edits = graded
            .examination
            .repair
            .iter()
            .flat_map(|repair| &repair.edits);
        (
            &*graded.id,
            graded.score.unwrap(),
            edits.map(|edit| edit.line).collect(),
        )
    });
    each.collect()
}

#[test]
fn a_repair_earns_a_share_and_shows_the_student_only_the_line() {
    if !have("python3") {
        return;
    }
    let (one, hidden) = (
        RIGHT.replace("<= n", "< n"),
        RIGHT.replace("n < 0", "n == 0"),
    );
    let two = one.replace("< n:", "< n");
    let programs = [
        ("hidden", &*hidden),
        ("one", &one),
        ("right", RIGHT),
        ("stub", "input()\nprint(0)"),
        ("two", &two),
    ];
    let course = Course::of_sums(ASSIGNMENT, &programs);
    let class = course.grade("./sums");
    assert_eq!(
        marks(&class),
        [
            ("hidden", 15.0, vec![7]),
            ("one", 15.0, vec![4]),
            ("right", 20.0, vec![]),
            ("stub", 0.0, vec![]),
            ("two", 10.0, vec![4, 4])
        ]
    );
    // Two edits can pass by chance, so only a repair of one edit is final.
    assert_eq!(
        (class[1].needs_review, class[4].needs_review),
        (false, true)
    );
    let told = course.read("feedback/one.txt");
    assert_contains(
        &told,
        "Look at sums.py, line 4\n    4 | while k < n:\n  `k < n` is true only when `k` is smaller than `n`.",
    );
    assert_contains(
        &told,
        "+5  With one small bug fixed, your program would earn 20. You get 75% of that, which is 15",
    );
    assert_contains(&course.read("index.html"), "+ while k &lt;= n:");
    assert!(!told.contains("<=") && !course.read("feedback/one.html").contains("k &lt;="));
    assert!(!course.read("feedback/hidden.txt").contains("line 7"));

    write(
        course.at("sums/assignment.toml"),
        format!("{ASSIGNMENT}show_edit = true"),
    );
    course.grade("./sums");
    assert_contains(&course.read("feedback/one.txt"), "+ while k <= n:");
    write(
        course.at("sums/assignment.toml"),
        format!(
            "{ASSIGNMENT}show_edit = true\n[policy]\ndue = '2999-01-01 12:00'\ntime_zone = 'UTC'"
        ),
    );
    course.grade("./sums");
    assert!(!course.read("feedback/one.txt").contains("<="));
}

#[test]
fn check_gives_its_result_first_and_a_flag_or_a_missing_table_turns_the_search_off() {
    if !have("python3") {
        return;
    }
    let one = RIGHT.replace("<= n", "< n");
    let course = Course::of_sums(ASSIGNMENT, &[("one", &one)]);
    let said = run(&mut course.grader("check ./sums class/one"))
        .expect_code(1)
        .stdout;
    let (first, later) = said.split_once("Look at sums.py, line 4").unwrap();
    assert_contains(first, "Score: 10 / 20");
    assert_contains(later, "Score: 15 / 20");
    let json = run(&mut course.grader("check ./sums class/one --json")).json();
    let edit = &json["submissions"][0]["repair"]["edits"][0];
    assert!(edit["line"] == 4 && edit["diff"].is_null());
    assert_eq!(
        marks(&course.grade("./sums --no-repair")),
        [("one", 10.0, vec![])]
    );
    write(
        course.at("sums/assignment.toml"),
        ASSIGNMENT.split("[repair]").next().unwrap(),
    );
    assert_eq!(marks(&course.grade("./sums")), [("one", 10.0, vec![])]);
}

#[test]
#[ignore = "slow: builds each program several times"]
fn a_slip_is_found_in_each_language_and_under_each_judge() {
    if !["gcc", "g++", "javac", "python3"].into_iter().all(have) {
        return;
    }
    let batch = repo("fixtures/slips/batch-1");
    let all = slips::read(&batch);
    for (assignment, chosen) in [
        (
            "knights-tour",
            &[
                "never clears the square when backing up",
                "lost minus sign repeats one move and drops another",
                "dot on a pointer; does not compile",
                "range leaves out the last move",
                "missing mut; does not compile",
                "square numbered before counting",
                "all rows are one list",
            ][..],
        ),
        ("knights-path", &["move wraps over the right edge"]),
        ("tourboard", &["undo clears the mirrored square"]),
    ] {
        let course = Course(TempDir::new().unwrap());
        let slips = Vec::from_iter(
            chosen
                .iter()
                .map(|what| all.iter().find(|slip| slip.what == *what).unwrap()),
        );
        let lines = (0..)
            .zip(&slips)
            .map(|(number, slip)| slip.write(&batch, &course.at(&format!("class/slip-{number}"))));
        let lines = Vec::from_iter(lines);
        for ((slip, line), graded) in slips.iter().zip(lines).zip(course.grade(assignment)) {
            let is_settled = graded.score >= Some(75.0) && !graded.needs_review;
            assert!(
                slip.is_found(line, &graded) && is_settled,
                "{slip:?} {:?} {:?}",
                graded.examination.repair,
                graded.examination.doubts
            );
        }
    }
}

#[test]
#[ignore = "slow: searches in vain"]
fn a_program_with_no_search_gets_no_repair() {
    if !have("g++") {
        return;
    }
    let course = Course(TempDir::new().unwrap());
    quick_assignment(course.0.path(), &[]);
    for (name, from) in [
        ("starter", "assignments/knights-tour/starter/cpp"),
        ("says-no", "fixtures/class/always-says-no"),
        ("canned", "fixtures/class/canned-board"),
        ("greedy", "fixtures/repair/greedy"),
    ] {
        copy_folder(&repo(from), &course.at("class").join(name));
    }
    for graded in course.grade("./quick-tour") {
        assert!(
            graded.examination.repair.is_none() && graded.score < Some(75.0),
            "{}",
            graded.id
        );
    }
}

#[test]
fn a_sleep_or_a_long_comment_changes_no_repair_and_a_slow_program_goes_to_a_person() {
    if !have("python3") {
        return;
    }
    let one = RIGHT.replace("<= n", "< n");
    let commented = one.clone() + &"# A line of the report, pasted in here.\n".repeat(2000);
    let sleeping = format!("{one}import time\ntime.sleep(1.5)\n")
        .replace("print(", "import time; time.sleep(1); print(");
    let slow = one.replace("k = 1", "for k in range(400000): pass\nk = 1");
    let programs = [
        ("commented", &*commented),
        ("sleeping", &sleeping),
        ("slow", &slow),
    ];
    let course = Course::of_sums(&ASSIGNMENT.replace("two_edits = 0.5", ""), &programs);
    let class = course.grade("./sums");
    assert_eq!(
        marks(&class),
        [
            ("commented", 15.0, vec![4]),
            ("sleeping", 15.0, vec![4]),
            ("slow", 10.0, vec![])
        ]
    );
    let mut doubts = class[2].examination.doubts.iter();
    assert!(
        class[2].needs_review && doubts.any(|doubt| matches!(doubt, Doubt::RepairCutShort { .. }))
    );
}

#[test]
fn a_branch_that_gives_up_on_purpose_is_not_repaired_away() {
    if !have("gcc") {
        return;
    }
    let course = Course(TempDir::new().unwrap());
    let text = fs::read_to_string(repo("fixtures/repair/square-only.c")).unwrap();
    write(course.at("class/square-only/tour.c"), text);
    let graded = course.grade("knights-tour").remove(0);
    assert!(
        graded.examination.repair.is_none() && graded.needs_review,
        "{:?}",
        graded.examination.repair
    );
}

#[test]
fn a_starter_is_not_searched_until_the_student_has_changed_its_code() {
    if !have("python3") {
        return;
    }
    let starter = RIGHT.replace("<= n", "< n");
    let commented = starter.clone() + "# My name\n";
    let changed = starter.replace("total", "sum_so_far");
    let toml = ASSIGNMENT.replace("two_edits = 0.5", "");
    let course = Course::of_sums(&toml, &[("changed", &changed), ("commented", &commented)]);
    write(course.at("sums/starter/python/sums.py"), &starter);
    assert_eq!(
        marks(&course.grade("./sums")),
        [("changed", 15.0, vec![4]), ("commented", 10.0, vec![])]
    );
}

/// A solver that reads the start's row before its column, and counts the legal moves from each
/// square.
const SOLVER_THAT_TAKES_THE_ROW_FIRST: &str = r#"#include <stdio.h>
int board[15][15], rows, cols;
int dr[8] = {1, 2, 2, 1, -1, -2, -2, -1}, dc[8] = {2, 1, -1, -2, -2, -1, 1, 2};
int is_free(int r, int c) { return r >= 0 && r < rows && c >= 0 && c < cols && board[r][c] == 0; }
int ways(int r, int c) {
    int count = 0;
    for (int i = 0; i < 8; i++) count += is_free(r + dr[i], c + dc[i]);
    return count;
}
int solve(int r, int c, int n) {
    if (n == rows * cols) return 1;
    for (int fewest = 0; fewest < 8; fewest++) {
        for (int i = 0; i < 8; i++) {
            int nr = r + dr[i], nc = c + dc[i];
            if (!is_free(nr, nc) || ways(nr, nc) != fewest) continue;
            board[nr][nc] = n + 1;
            if (solve(nr, nc, n + 1)) return 1;
            board[nr][nc] = 0;
        }
    }
    return 0;
}
int main(void) {
    int r, c;
    scanf("%d %d (%d, %d)", &rows, &cols, &r, &c);
    board[r][c] = 1;
    if (!solve(r, c, 1)) return puts("No tour") < 0;
    for (r = 0; r < rows; r++, puts(""))
        for (c = 0; c < cols; c++) printf("%3d", board[r][c]);
}
"#;

#[test]
#[ignore = "slow"]
fn a_repair_is_found_whatever_the_order_of_the_start_and_the_work_in_each_step() {
    if !have("gcc") {
        return;
    }
    let course = Course(TempDir::new().unwrap());
    let broken = SOLVER_THAT_TAKES_THE_ROW_FIRST.replace("n == rows * cols", "n > rows * cols");
    write(course.at("class/student/tour.c"), broken);
    assert_eq!(
        marks(&course.grade("knights-tour")),
        [("student", 75.0, vec![11])]
    );
}
