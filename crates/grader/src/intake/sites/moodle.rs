//! Moodle's names: `<Full Name>_<participant>_assignsubmission_file`, and then any file's name.

use super::{Holds, Label, TYPED_ANSWER, is_number};
use crate::results::Student;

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
