//! Reads Canvas's downloads and gradebooks. A download names each file
//! `<name>[_LATE]_<user>_<attachment>_<file>`, where `user` and `attachment` are numeric ids. A
//! gradebook's column of grades is headed `<title> (<id>)`, and its maximum is in a row labelled
//! "Points Possible".

use std::collections::BTreeMap;

use crate::assignment::Policy;
use crate::course::label::{Label, LabelContents, TYPED_ANSWER, is_number, label_each};
use crate::course::site::{CourseSite, DownloadIds, NewGradebook, OutOf, SiteQuirks, or_blank};
use crate::course::table::{self, InputRow, InputTable, heading, text_cells};
use crate::results::{CoursePlatform, HandedIn, Student};
use crate::submission::node::{TreeFolder, TreeNode};

const POINTS_POSSIBLE: &str = "Points Possible";

pub struct Canvas;

impl CourseSite for Canvas {
    fn site(&self) -> CoursePlatform {
        CoursePlatform::Canvas
    }

    fn quirks(&self) -> SiteQuirks {
        SiteQuirks {
            numbers_uploads: true,
            names_teams_by_a_member: true,
            download_ids: DownloadIds::InGradebook,
            renames_feedback: true,
            feedback_extension: Some("txt"),
            ..SiteQuirks::default()
        }
    }

    fn recognises_name(&self, name: &str, node: &TreeNode) -> bool {
        !matches!(node, TreeNode::Folder(_)) && label(name).is_some()
    }

    fn labels(&self, top: &TreeFolder, _: Option<&Policy>) -> BTreeMap<String, Label> {
        label_each(top, label)
    }

    fn title<'t>(&self, table: &'t InputTable, column: usize) -> Option<&'t str> {
        let cell = table.heading_of(column);
        match cell
            .strip_suffix(')')
            .and_then(|open| open.rsplit_once('('))
        {
            Some((title, id)) if is_number(id.trim()) => Some(title),
            _ => table::number(points_possible(table, column)?)
                .is_ok()
                .then_some(cell),
        }
    }

    fn out_of<'t>(&self, table: &'t InputTable, column: usize, _: &'t InputRow) -> OutOf<'t> {
        OutOf::Points(points_possible(table, column))
    }

    fn new_gradebook(&self, title: &str, out_of: &str) -> Result<NewGradebook, String> {
        Ok(NewGradebook {
            header: text_cells(&[
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                title,
            ]),
            column: 5,
            rows: vec![text_cells(&[
                &format!("    {POINTS_POSSIBLE}"),
                "",
                "",
                "",
                "",
                out_of,
            ])],
        })
    }

    fn new_row(&self, student: &Student, _: &str) -> Option<Vec<String>> {
        let [site_id, student_id, username] =
            [&student.site_id, &student.student_id, &student.username].map(or_blank);
        if site_id.is_empty() && student_id.is_empty() && username.is_empty() {
            return None;
        }
        Some(text_cells(&[
            or_blank(&student.name),
            site_id,
            student_id,
            username,
            "",
            "",
        ]))
    }
}

fn points_possible(table: &InputTable, column: usize) -> Option<&str> {
    table
        .row_labelled(&heading(POINTS_POSSIBLE))?
        .get(Some(column))
}

/// Parses a file's name, or returns `None` if it is not in Canvas's format.
pub fn label(name: &str) -> Option<Label> {
    let fields: Vec<&str> = name.split('_').collect();
    anonymous(&fields).or_else(|| named(&fields))
}

fn is_late_marker(field: &str) -> bool {
    field.eq_ignore_ascii_case("late")
}

fn is_id(field: &str) -> bool {
    is_number(field) && !field.starts_with('0')
}

/// Parses the fields of a name that follow the student's id. Returns what the file contains and the
/// attachment's id, if it has one. Returns `None` if the fields are not in Canvas's format.
fn contents<'a>(fields: &[&'a str]) -> Option<(LabelContents, Option<&'a str>)> {
    match fields {
        ["text.html" | "link.html"] => Some((LabelContents::Record(TYPED_ANSWER), None)),
        [attachment, file @ ..] if is_id(attachment) && !file.concat().is_empty() => {
            Some((LabelContents::File(file.join("_")), Some(attachment)))
        }
        _ => None,
    }
}

fn handed_in(is_late: bool) -> HandedIn {
    if is_late {
        HandedIn::Late
    } else {
        HandedIn::OnTime
    }
}

/// Parses a name from an anonymously graded assignment: `[LATE_]anon_<code>_<attachment>_<file>`.
fn anonymous(fields: &[&str]) -> Option<Label> {
    let is_late = is_late_marker(fields.first()?);
    let ["anon", code, rest @ ..] = &fields[usize::from(is_late)..] else {
        return None;
    };
    let (holds, attachment) = contents(rest)?;
    let return_as = attachment.map(|attachment| format!("anon_{code}_{attachment}_"));
    let id = format!("anon_{code}");
    let student = Student {
        name: Some(id.clone()),
        return_as,
        ..Student::default()
    };
    Some(Label {
        id,
        student,
        handed_in: handed_in(is_late),
        holds,
        ..Label::default()
    })
}

/// Returns the index of the field that is the student's id, or `None` if no field can be. A
/// student's name may end in a number, and a file's name may start with one. So a number after
/// `LATE` is preferred, and then a number with at least three digits.
fn place_of_user(fields: &[&str]) -> Option<usize> {
    let mut places =
        (1..fields.len()).filter(|&at| is_id(fields[at]) && contents(&fields[at + 1..]).is_some());
    let first = places.clone().next()?;
    if is_late_marker(fields[first - 1]) {
        return Some(first);
    }
    Some(places.find(|&at| fields[at].len() >= 3).unwrap_or(first))
}

/// Parses a name that starts with the student's name, which Canvas writes in lower case with no
/// spaces.
fn named(fields: &[&str]) -> Option<Label> {
    let at = place_of_user(fields)?;
    let is_late = at > 1 && is_late_marker(fields[at - 1]);
    let name_fields = &fields[..at - usize::from(is_late)];
    let (name, user) = (name_fields.join("_"), fields[at]);
    if name.chars().any(|c| c.is_ascii_uppercase() || c == ' ') {
        return None;
    }
    let (holds, attachment) = contents(&fields[at + 1..])?;
    // Drop any numbers from the student's name, because Canvas reads the first two numbers in a
    // feedback file's name as the ids.
    let words: Vec<&str> = name_fields
        .iter()
        .copied()
        .filter(|field| !is_number(field))
        .collect();
    let student = match name.strip_suffix("_question") {
        // In a quiz's download, `user` is the question's number, and the student's id is joined to
        // their name, as in `quillada4021_question`.
        Some(owner) if owner.ends_with(|c: char| c.is_ascii_digit()) => {
            Student::named(owner.trim_end_matches(|c: char| c.is_ascii_digit()))
        }
        _ => Student {
            name: Some(name.clone()).filter(|name| !name.is_empty()),
            site_id: Some(user.into()),
            return_as: attachment.map(|id| format!("{}_{user}_{id}_", words.join("_"))),
            ..Student::default()
        },
    };
    Some(Label {
        id: format!("{name}_{user}"),
        student,
        handed_in: handed_in(is_late),
        holds,
        ..Label::default()
    })
}
