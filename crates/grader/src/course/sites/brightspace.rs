//! Reads Brightspace's downloads and gradebooks. A download names each file or folder
//! `<number>-<number> - <Full Name> - Jan 22, 2027 458 PM`. The student's id is whichever of the
//! two numbers varies more across the download. A gradebook's column of grades is headed `<title>
//! Points Grade`.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use crate::assignment::Policy;
use crate::course::clock;
use crate::course::label::{AttemptTime, Label, LabelContents, handed_in_at, is_number};
use crate::course::site::{CourseSite, DownloadIds, NewGradebook, OutOf, SiteQuirks, or_blank};
use crate::course::table::{InputRow, InputTable, labelled, text_cells};
use crate::results::{CoursePlatform, Student};
use crate::submission::node::{TreeFolder, TreeNode};

const POINTS_GRADE: &str = " Points Grade";

pub struct Brightspace;

impl CourseSite for Brightspace {
    fn site(&self) -> CoursePlatform {
        CoursePlatform::Brightspace
    }

    fn quirks(&self) -> SiteQuirks {
        SiteQuirks {
            download_ids: DownloadIds::DownloadOnly,
            ..SiteQuirks::default()
        }
    }

    fn recognises_name(&self, name: &str, _: &TreeNode) -> bool {
        parse(name).is_some()
    }

    fn labels(&self, top: &TreeFolder, policy: Option<&Policy>) -> BTreeMap<String, Label> {
        let names: BTreeMap<&String, BrightspaceName<'_>> = top
            .keys()
            .filter_map(|written| Some((written, parse(written)?)))
            .collect();
        let [first, second] =
            [0, 1].map(|at| BTreeSet::from_iter(names.values().map(|name| name.numbers[at])).len());
        let students_number = usize::from(second > first);
        let labels = names
            .into_iter()
            .map(|(written, name)| (written.clone(), name.label(students_number, policy)));
        labels.collect()
    }

    fn title<'t>(&self, table: &'t InputTable, column: usize) -> Option<&'t str> {
        let cell = table.heading_of(column);
        let end = cell
            .to_ascii_lowercase()
            .rfind(&POINTS_GRADE.to_ascii_lowercase())?;
        Some(&cell[..end])
    }

    fn out_of<'t>(&self, table: &'t InputTable, column: usize, _: &'t InputRow) -> OutOf<'t> {
        OutOf::Points(labelled(table.heading_of(column), "maxpoints"))
    }

    fn new_gradebook(&self, title: &str, _: &str) -> Result<NewGradebook, String> {
        let ending = if title.contains(POINTS_GRADE) {
            ""
        } else {
            POINTS_GRADE
        };
        let title = format!("{title}{ending}");
        Ok(NewGradebook {
            header: text_cells(&["OrgDefinedId", "Username", &title, "End-of-Line Indicator"]),
            column: 2,
            rows: Vec::new(),
        })
    }

    fn new_row(&self, student: &Student, _: &str) -> Option<Vec<String>> {
        student.student_id.as_ref().or(student.username.as_ref())?;
        Some(text_cells(&[
            or_blank(&student.student_id),
            or_blank(&student.username),
            "",
            "#",
        ]))
    }
}

/// The parts of a file's or folder's name in a Brightspace download.
#[derive(Debug, PartialEq)]
pub struct BrightspaceName<'a> {
    /// The student's id and the assignment's id, in either order.
    pub numbers: [&'a str; 2],
    pub person: String,
    /// The institution's id for the student, which some courses put before the name.
    pub student_id: Option<&'a str>,
    /// The part of the file or folder name that names the student, such as `Ada Quill`. The
    /// submission's id starts with this text.
    known_as: String,
    pub attempt: AttemptTime,
    pub holds: LabelContents,
}

impl BrightspaceName<'_> {
    /// Converts the name to a label. `students_number` is the index of the student's id in
    /// `numbers`.
    fn label(self, students_number: usize, policy: Option<&Policy>) -> Label {
        let number = self.numbers[students_number];
        Label {
            id: format!("{}_{number}", self.known_as),
            student: Student {
                name: Some(self.person),
                site_id: Some(number.into()),
                student_id: self.student_id.map(String::from),
                ..Student::default()
            },
            handed_in: handed_in_at(self.attempt.clock, policy),
            attempt: self.attempt,
            holds: self.holds,
            doubt: None,
        }
    }
}

/// Splits a name into its parts, or returns `None` if it is not in Brightspace's format.
pub fn parse(name: &str) -> Option<BrightspaceName<'_>> {
    let fields: Vec<&str> = name.split(" - ").collect();
    let (first, second) = fields[0]
        .split_once('-')
        .filter(|(a, b)| is_number(a) && is_number(b))?;
    let at = (1..fields.len())
        .find(|&at| has_year(fields[at]) && (at > 1 || fields[at].contains("- ")))?;
    // Some names have no space before the hyphen, as in `Ada Quill- Jan 22, 2027 458 PM`.
    let joined = fields[at].rsplit_once("- ");
    let written = joined.map_or(fields[at], |(_, time)| time);
    let mut person = Vec::from_iter(
        fields[1..at]
            .iter()
            .copied()
            .chain(joined.map(|(name, _)| name)),
    );
    let known_as = person[..(at - 1).max(1)].join(" - ");
    let has_id = person.len() > 1
        && !person[0].contains(' ')
        && person[0].contains(|c: char| c.is_ascii_digit());
    let student_id = has_id.then(|| person.remove(0));
    let file = fields[at + 1..].join(" - ");
    Some(BrightspaceName {
        numbers: [first, second],
        person: person.join(" - "),
        student_id,
        known_as,
        attempt: AttemptTime {
            clock: time(written),
            written: written.into(),
        },
        holds: if file.is_empty() {
            LabelContents::Files
        } else {
            LabelContents::File(file)
        },
    })
}

fn has_year(field: &str) -> bool {
    field
        .split([' ', ','])
        .any(|word| word.len() == 4 && word.starts_with("20") && is_number(word))
}

/// Parses a time such as `Jan 22, 2027 458 PM`, or returns `None` if it cannot be read. The colon
/// is put back first: Brightspace drops it because a file's name cannot contain one.
fn time(written: &str) -> Option<DateTime> {
    let end = written.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (hours, minutes) = written.split_at_checked(end.checked_sub(2)?)?;
    let hours = hours.trim_end_matches(['_', ':', '.', '-']);
    let moment = clock::parse(&format!("{hours}:{minutes}")).ok()?;
    // Brightspace writes no time zone, so a parsed "zone" is really a word that was not understood.
    moment.clock().filter(|_| moment.zone.is_none())
}
