//! Checks that deadlines and adjustments change marks as the manual says. This file holds the
//! helpers that the submodules share.

mod adjustments;
mod deadlines;
mod finality;
mod mistakes;
mod regrades;
mod total_score;

use grader::assignment::{Assignment, LoadError};
use grader::course::{self, ClassSubmissions};
use grader::marks::{Adjustments, score_in_class};
use grader::results::{Doubt, Examination, Finding, Graded, Repair, RepairEdit, Verdict};
use grader::text::SourceFile;
use tempfile::TempDir;

/// A small assignment whose test cases are worth 80 points.
const QUIZ: &str = r#"format = 1
name = "quiz"
[judge.text]
[language.python]
name = "Python"
extensions = ["py"]
family = "python"
tool = ["python3", "python"]
home = "-c 'import sys; print(sys.base_prefix)'"
build = "{tool} -I -S -m py_compile {sources}"
run = "{tool} -B -S {main}"
self_test = "import sys"
[[group]]
name = "answer"
points = 80
[group.text]
cases = [{ name = "corner", output = "2" }]
"#;
const STYLE: &str = "[[group]]\nname = \"style\"\npoints = 20\n[group.manual]\n";
const POLICY: &str = "[policy]\ndue = \"2027-01-22 17:00\"\ntime_zone = \"America/New_York\"\n";
const RIGHT: &str = "print(2)\n";

fn quiz(more: &[&str]) -> Result<Assignment, LoadError> {
    let toml = SourceFile {
        path: "assignment.toml".into(),
        bytes: format!("{QUIZ}{}", more.concat()).into(),
    };
    Assignment::from_files("assignment.toml", vec![toml])
}

fn class_of(paths: &[&str], assignment: &Assignment) -> ClassSubmissions {
    let root = TempDir::new().unwrap();
    paths
        .iter()
        .for_each(|path| crate::support::write(root.path().join(path), RIGHT));
    course::read_class(root.path(), assignment, None, &[]).unwrap()
}

/// Scores a class in which every case passed, with markers' files named `0.csv` and so on.
fn grade(
    assignment: &Assignment,
    class: &ClassSubmissions,
    files: &[&str],
) -> Result<Vec<Graded>, String> {
    let files: Vec<_> = files
        .iter()
        .enumerate()
        .map(|(at, text)| (format!("{at}.csv"), text.as_bytes().to_vec()))
        .collect();
    let adjustments = Adjustments::parse(&files, assignment, class, &Default::default())?;
    let passed = with_every_case(assignment, &Finding::new(Verdict::Correct, "right"));
    let pairs = class.submissions.iter().zip(&adjustments.each);
    let graded: Vec<Graded> = pairs
        .map(|(submission, adjustment)| {
            score_in_class(assignment, submission, passed.clone(), adjustment)
        })
        .collect();
    for one in &graded {
        let shown = one
            .groups
            .iter()
            .filter_map(|group| group.score)
            .chain(one.steps.iter().map(|step| step.change));
        assert!(
            (shown.sum::<f64>() - one.score.unwrap_or(0.0)).abs() < 1e-9,
            "the steps do not add up: {one:#?}"
        );
    }
    Ok(graded)
}

fn outcome(graded: &Graded) -> (Option<f64>, bool) {
    (graded.score, graded.needs_review)
}

fn kinds_of_doubt(graded: &Graded) -> Vec<String> {
    graded.examination.doubts.iter().map(Doubt::kind).collect()
}

fn repair_of_one_edit() -> Repair {
    let edit = RepairEdit {
        file: "a.py".into(),
        line: 1,
        before: String::new(),
        problem: String::new(),
        diff: None,
    };
    Repair { edits: vec![edit] }
}

fn with_every_case(assignment: &Assignment, finding: &Finding) -> Examination {
    let cases = assignment
        .drawn_cases(0)
        .into_iter()
        .map(|case| case.result(finding.clone()));
    Examination {
        cases: cases.collect(),
        ..Examination::default()
    }
}
