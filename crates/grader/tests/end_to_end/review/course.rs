//! Provides a small graded class for the tests of the marking page.

use std::ops::Deref;

use grader::results::{Graded, Results};

use super::served::Served;
use crate::directory::Directory;
use crate::support::{Outcome, assert_contains, have, write};

const ASSIGNMENT: &str = r#"
format = 1
name = "double"
[judge.text]
[policy]
due = "2027-01-22 17:00"
time_zone = "UTC"
points_per_day = 10
[review]
ask_below = 0
[[group]]
name = "small"
points = 60
text.cases = [{ name = "two", input = "2", output = "4" }]
[[group]]
name = "secret"
points = 30
hidden = true
text.cases = [{ name = "big", input = "4321", output = "8642" }]
[[group]]
name = "style"
points = 10
manual = {}
[language.python]
"#;
pub const RIGHT: &str = "n = int(input())\nprint(2 * n)\n";
pub const MARKUP: &str = "</textarea></code><img src=x onerror=window.owned=1>";
const ROSTER: &str = "Student,ID,SIS Login ID,Section,handed_in
broken,1,broken,Lab 1,2027-01-22 12:00
late,2,late,Lab 2,2027-01-23 12:00
markup,3,markup,Lab 1,2027-01-22 12:00
right,4,right,Lab 2,2027-01-22 12:00
";

/// The fields of the form that gives a mark for style.
pub fn style(points: &str) -> [(&str, &str); 2] {
    [("of", "group style"), ("points", points)]
}

pub struct Course(Directory);

impl Deref for Course {
    type Target = Directory;

    fn deref(&self) -> &Directory {
        &self.0
    }
}

impl Course {
    pub fn graded() -> Option<Self> {
        let course = have("python3").then(|| Self(Directory::with(&[])))?;
        write(course.at("double/assignment.toml"), ASSIGNMENT);
        write(course.at("roster.csv"), ROSTER);
        let broken = RIGHT.replace("n)", "n");
        let markup = format!("# {MARKUP}\nprint(input(), {MARKUP:?})\n");
        for (name, text) in [
            ("broken", &*broken),
            ("late", RIGHT),
            ("markup", &markup),
            ("right", RIGHT),
        ] {
            write(course.at(&format!("class/{name}/double.py")), text);
        }
        course.grade("--roster roster.csv");
        Some(course)
    }

    /// Changes the assignment, and grades the class again.
    #[track_caller]
    pub fn regrade_with(&self, old: &str, new: &str) {
        let toml = self.read("double/assignment.toml");
        assert_contains(&toml, old);
        write(self.at("double/assignment.toml"), toml.replace(old, new));
        self.grade("");
    }

    #[track_caller]
    pub fn grade(&self, flags: &str) -> Outcome {
        self.run(&format!("grade ./double class --out out {flags}"))
            .expect_code(0)
    }

    pub fn serve(&self, marker: &str) -> Served {
        Served::start(&self.at("out"), marker)
    }

    /// Returns one submission's result as `export` would read it, without grading again.
    #[track_caller]
    pub fn exported(&self, id: &str) -> Graded {
        self.run("export out --to canvas --include-unreviewed")
            .expect_code(0);
        let mut all = Results::open(&self.at("out"))
            .unwrap()
            .submissions
            .into_iter();
        all.find(|graded| graded.id == id).unwrap()
    }

    #[track_caller]
    pub fn assert_mark(&self, id: &str, score: f64, doubts: &[&str]) {
        let graded = self.exported(id);
        let kinds = Vec::from_iter(graded.examination.doubts.iter().map(|doubt| doubt.kind()));
        assert_eq!(
            (graded.score, kinds),
            (
                Some(score),
                Vec::from_iter(doubts.iter().map(|kind| kind.to_string()))
            )
        );
    }
}
