//! Lists the columns that an adjustments file may have, and recognises their headings. Headings are
//! matched loosely, so `Days late` means `days_late`. For an unknown heading, this file suggests
//! the heading that the marker probably meant.

use super::decision::MarkTarget;
use crate::assignment::Assignment;
use crate::course::table::heading;
use crate::text::closest;

/// The headings of the columns that can identify the student, in order of preference.
pub const STUDENT_HEADINGS: [&str; 6] =
    ["id", "submission", "student", "username", "email", "name"];

#[derive(Clone)]
pub enum Column {
    Due,
    ExtensionDays,
    HandedIn,
    DaysLate,
    Mark(MarkTarget),
    Comment,
    Reviewed,
    /// A column that changes no mark, such as a name or a note for staff.
    Other,
}

const COLUMNS: [(&str, Column); 14] = [
    ("due", Column::Due),
    ("extension_days", Column::ExtensionDays),
    ("handed_in", Column::HandedIn),
    ("days_late", Column::DaysLate),
    ("before_lateness", Column::Mark(MarkTarget::Work)),
    ("extra", Column::Mark(MarkTarget::Extra)),
    ("override", Column::Mark(MarkTarget::Final)),
    ("comment", Column::Comment),
    ("reviewed", Column::Reviewed),
    ("note", Column::Other),
    ("marker", Column::Other),
    ("why", Column::Other),
    ("score_so_far", Column::Other),
    ("version", Column::Other),
];

/// Returns the heading of the column for a group's mark, such as `mark:style`.
pub(super) fn mark_heading(group: &str) -> String {
    format!("mark:{group}")
}

/// All the headings that an adjustments file may use for one assignment.
pub struct Headings(Vec<ColumnHeading>);

struct ColumnHeading {
    name: String,
    /// `name` after [`heading`] has normalised it for loose matching.
    normalised: String,
    column: Column,
}

impl Headings {
    pub fn of(assignment: &Assignment) -> Self {
        let mut known = Vec::from(COLUMNS.map(|(name, column)| (name.to_owned(), column)));
        known.extend(STUDENT_HEADINGS.map(|name| (name.to_owned(), Column::Other)));
        for group in assignment.groups.iter().filter(|group| group.points > 0.0) {
            known.push((
                mark_heading(&group.name),
                Column::Mark(MarkTarget::Group(group.name.clone())),
            ));
        }
        let headings = known.into_iter().map(|(name, column)| ColumnHeading {
            normalised: heading(&name),
            name,
            column,
        });
        Self(headings.collect())
    }

    /// Whether a known column has this heading, which [`heading`] must already have normalised.
    pub fn has(&self, normalised: &str) -> bool {
        self.0.iter().any(|known| known.normalised == normalised)
    }

    /// Returns the column that a heading names, or `None` if the heading is unknown. If two groups'
    /// names differ only in punctuation, the heading must match exactly.
    pub fn column(&self, cell: &str) -> Option<Column> {
        let (normalised, exactly) = (heading(cell), cell.replace(' ', ""));
        let mut alike =
            Vec::from_iter(self.0.iter().filter(|known| known.normalised == normalised));
        if alike.len() > 1 {
            alike.retain(|known| known.name == exactly);
        }
        alike.first().map(|known| known.column.clone())
    }

    /// Returns the error message for an unknown heading, with a suggestion if a known heading is
    /// close.
    pub fn unknown_heading_message(&self, cell: &str) -> String {
        let names: Vec<&str> = self.0.iter().map(|known| known.name.as_str()).collect();
        let meant = match self.column(&format!("mark:{cell}")) {
            _ if cell.is_empty() => {
                return "a column has values but no heading. Add a heading, such as `note`".into();
            }
            _ if ["score", "grade", "mark", "points"].contains(&&*heading(cell)) => {
                Some("override".into())
            }
            Some(Column::Mark(MarkTarget::Group(group))) => Some(mark_heading(&group)),
            _ => closest(cell, names.iter().copied()).map(str::to_owned),
        };
        let advice = match meant {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => format!(
                "For your own notes, use the heading `note`. The allowed headings are {}",
                names.join(", ")
            ),
        };
        format!("`{cell}` is not a known column heading. {advice}")
    }
}
