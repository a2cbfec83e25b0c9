//! Moodle. Its downloads name folders `<Full Name>_<participant>_assignsubmission_file`, and its
//! grades go back in a worksheet for one assignment.

use std::collections::BTreeMap;

use crate::assignment::Policy;
use crate::course::label::{Holds, Label, TYPED_ANSWER, is_number, label_each};
use crate::course::people::Columns;
use crate::course::site::{CourseSite, DownloadIds, NewGradebook, OutOf, Quirks, or_blank};
use crate::course::table::{Row, Table, heading, text_cells};
use crate::results::{Site, Student};
use crate::submission::node::{Folder, Node};

pub struct Moodle;

impl CourseSite for Moodle {
    fn site(&self) -> Site {
        Site::Moodle
    }

    fn quirks(&self) -> Quirks {
        Quirks {
            download_ids: DownloadIds::InGradebook,
            feedback_extension: Some("html"),
            has_worksheets: true,
            skips_grades_above_maximum: true,
            ..Quirks::default()
        }
    }

    fn wrote(&self, name: &str, _: &Node) -> bool {
        label(name).is_some()
    }

    fn labels(&self, top: &Folder, _: Option<&Policy>) -> BTreeMap<String, Label> {
        label_each(top, label)
    }

    fn title<'t>(&self, table: &'t Table, column: usize) -> Option<&'t str> {
        Some(table.heading_of(column)).filter(|cell| heading(cell) == "grade")
    }

    fn out_of<'t>(&self, table: &'t Table, column: usize, row: &'t Row) -> OutOf<'t> {
        if table.column(&["scale"]).is_some() {
            return OutOf::NotPoints;
        }
        // In every language, the maximum follows the grade.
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
        let participant = format!("Participant {}", student.site_id.as_ref()?);
        let mut row = text_cells(&[&participant, or_blank(&student.name), "", out_of]);
        // Moodle's own way to write "never", which is no formula.
        row.push("-".into());
        Some(row)
    }

    /// In every language, the participant comes first.
    fn people(&self, table: &Table) -> Columns {
        let mut people = Columns::of(table);
        people.site_id.get_or_insert(0);
        people
    }

    fn rows_of_team(&self, table: &Table, team: &Student) -> Vec<usize> {
        let (group, name) = (table.column(&["group"]), heading(team.label()));
        let rows = 0..table.rows.len();
        rows.filter(|&at| {
            table.rows[at]
                .get(group)
                .is_some_and(|cell| heading(cell) == name)
        })
        .collect()
    }

    fn lock(&self, table: &Table, row: &Row) -> Option<&'static str> {
        let can_be_changed = row.get(table.column(&["gradecanbechanged"]))?;
        (heading(can_be_changed) == "no")
            .then_some("Moodle says that their grade cannot be changed")
    }
}

pub fn label(name: &str) -> Option<Label> {
    let (id, rest) = name.split_once("_assignsubmission_")?;
    let (person, participant) = id
        .rsplit_once('_')
        .filter(|(_, participant)| is_number(participant))?;
    let holds = match rest.split_once('_').unwrap_or((rest, "")) {
        ("file", "") => Holds::Files,
        ("file", file) => Holds::File(file.into()),
        _ => Holds::Record(TYPED_ANSWER),
    };
    let folder = if holds == Holds::Files {
        name.into()
    } else {
        format!("{id}_assignsubmission_file_")
    };
    let student = Student {
        name: Some(person.into()),
        site_id: Some(participant.into()),
        return_as: Some(if holds == Holds::Files {
            folder + "/"
        } else {
            folder
        }),
        ..Student::default()
    };
    Some(Label {
        id: id.into(),
        student,
        holds,
        ..Label::default()
    })
}
