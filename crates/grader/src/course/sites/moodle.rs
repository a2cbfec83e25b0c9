//! Reads Moodle's downloads and gradebooks. A download names each folder `<Full
//! Name>_<participant>_assignsubmission_file`, where `participant` is the student's number in this
//! one assignment. Grades are imported from a *grading worksheet*, which is a gradebook for a
//! single assignment.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::assignment::Policy;
use crate::course::label::{Label, LabelContents, TYPED_ANSWER, is_number, label_each};
use crate::course::matching::name_words;
use crate::course::people::StudentColumns;
use crate::course::site::{
    CourseSite, DownloadIds, NewGradebook, OutOf, SiteQuirks, SubmissionStatus, or_blank,
};
use crate::course::table::{InputRow, InputTable, heading, text_cells};
use crate::results::{CoursePlatform, Student};
use crate::submission::node::{TreeFolder, TreeNode};

/// Words for "team" in several languages. If a folder's name contains one, its number may be a
/// team's number and not a participant's.
const TEAM_WORDS: [&str; 6] = ["team", "group", "gruppe", "groupe", "grupo", "equipo"];

pub struct Moodle;

impl CourseSite for Moodle {
    fn site(&self) -> CoursePlatform {
        CoursePlatform::Moodle
    }

    fn quirks(&self) -> SiteQuirks {
        SiteQuirks {
            download_ids: DownloadIds::InGradebook,
            feedback_extension: Some("html"),
            has_worksheets: true,
            skips_grades_above_maximum: true,
            new_gradebook_advice: Some(
                "Moodle will skip every student who already has a grade, unless you tick the \
                 box on its import form that allows updating records modified more recently. If \
                 students worked in teams, export the grading worksheet from Moodle and give it \
                 to the grader as the gradebook, because the download does not have the ids of a \
                 team's members",
            ),
            ..SiteQuirks::default()
        }
    }

    fn recognises_name(&self, name: &str, _: &TreeNode) -> bool {
        label(name).is_some()
    }

    fn labels(&self, top: &TreeFolder, _: Option<&Policy>) -> BTreeMap<String, Label> {
        label_each(top, label)
    }

    fn title<'t>(&self, table: &'t InputTable, column: usize) -> Option<&'t str> {
        Some(table.heading_of(column)).filter(|cell| heading(cell) == "grade")
    }

    fn out_of<'t>(&self, table: &'t InputTable, column: usize, row: &'t InputRow) -> OutOf<'t> {
        if table.column(&["scale"]).is_some() {
            return OutOf::NotPoints;
        }
        // The headings may be translated, but in every language the maximum is in the column after
        // the grade.
        let is_translated = self.title(table, column).is_none();
        let maximum = table
            .column(&["maximumgrade"])
            .or(is_translated.then_some(column + 1));
        OutOf::Points(maximum.map(|at| row.get(Some(at)).unwrap_or_default()))
    }

    fn new_gradebook(&self, _: &str, _: &str) -> Result<NewGradebook, String> {
        let header = [
            "Identifier",
            "Full name",
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
        ];
        Ok(NewGradebook {
            header: text_cells(&header),
            column: 2,
            rows: Vec::new(),
        })
    }

    fn new_row(&self, student: &Student, out_of: &str) -> Option<Vec<String>> {
        let words = name_words(student.label());
        if student.return_as.is_some() && words.iter().any(|word| TEAM_WORDS.contains(&&**word)) {
            return None;
        }
        let participant = format!("Participant {}", student.site_id.as_ref()?);
        let mut row = text_cells(&[&participant, or_blank(&student.name), "", out_of]);
        // Moodle writes `-` for "never modified". Add it directly, because `text_cells` would
        // escape it as if it were a formula.
        row.push("-".into());
        Some(row)
    }

    /// Falls back on the first column for the participant's id, because it is there in every
    /// language.
    fn people(&self, table: &InputTable) -> StudentColumns {
        StudentColumns::of(table).or_site_id_in(0)
    }

    fn teams(&self, table: &InputTable) -> HashMap<String, Vec<usize>> {
        let (group, mut teams) = (table.column(&["group"]), HashMap::<_, Vec<_>>::new());
        for (at, row) in table.rows.iter().enumerate() {
            if let Some(name) = row.get(group) {
                teams.entry(heading(name)).or_default().push(at);
            }
        }
        teams
    }

    /// Checks that the row also contains the name from the author's folder. Moodle numbers teams
    /// and participants separately, so a team's number may equal an unrelated participant's.
    fn confirms(&self, row: &InputRow, author: &Student) -> bool {
        let own: HashSet<String> = name_words(author.label()).into_iter().collect();
        let cells = row
            .cells
            .iter()
            .map(|cell| HashSet::from_iter(name_words(cell)));
        let mut cells = cells.filter(|words| !words.is_empty());
        cells.any(|words| words.is_subset(&own) || own.is_subset(&words))
    }

    fn status<'t>(&self, table: &'t InputTable, row: &'t InputRow) -> SubmissionStatus<'t> {
        let cell = row.get(table.column(&["status"])).unwrap_or_default();
        let extension = cell.split_once("Extension granted until:");
        SubmissionStatus {
            extension: extension.and_then(|(_, rest)| rest.trim().split(" - ").next()),
            is_draft: cell.starts_with("Draft"),
        }
    }

    fn lock_reason(&self, table: &InputTable, row: &InputRow) -> Option<&'static str> {
        let can_be_changed = row.get(table.column(&["gradecanbechanged"]))?;
        (heading(can_be_changed) == "no")
            .then_some("Moodle says that this student's grade cannot be changed")
    }
}

/// Parses a file's or folder's name, or returns `None` if it is not in Moodle's format.
pub fn label(name: &str) -> Option<Label> {
    let (id, rest) = name.split_once("_assignsubmission_")?;
    let (person, participant) = id
        .rsplit_once('_')
        .filter(|(_, participant)| is_number(participant))?;
    let holds = match rest.split_once('_').unwrap_or((rest, "")) {
        ("file", "") => LabelContents::Files,
        ("file", file) => LabelContents::File(file.into()),
        _ => LabelContents::Record(TYPED_ANSWER),
    };
    let return_as = if holds == LabelContents::Files {
        format!("{name}/")
    } else {
        format!("{id}_assignsubmission_file_")
    };
    let student = Student {
        name: Some(person.into()),
        site_id: Some(participant.into()),
        return_as: Some(return_as),
        ..Student::default()
    };
    Some(Label {
        id: id.into(),
        student,
        holds,
        ..Label::default()
    })
}
