//! Reads Blackboard's downloads and gradebooks. A download names each file
//! `<title>_<username>_attempt_<time>_<file>`. Each attempt also has a *receipt*: a text file with
//! the student's full name and the original names of the files. A gradebook's column of grades is
//! headed `<title> [...] |<id>`.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;

use crate::assignment::Policy;
use crate::course::clock;
use crate::course::label::{AttemptTime, Label, LabelContents, handed_in_at, is_number};
use crate::course::site::{CourseSite, NewGradebook, OutOf, SiteQuirks};
use crate::course::table::{InputRow, InputTable, labelled, text_cells};
use crate::results::{CoursePlatform, Doubt, HandedIn, Student};
use crate::submission::node::{TreeFolder, TreeNode};
use crate::text::decode;

const TIME_LENGTH: usize = "2027-01-22-16-58-07".len();
const LONGEST_RECEIPT: u64 = 1 << 20;

/// The endings of the bracketed part of a heading which show that the column is not graded in
/// points.
const NOT_POINTS: [&str; 4] = ["Letter]", "Percentage]", "Text]", "Incomplete]"];

pub struct Blackboard;

impl CourseSite for Blackboard {
    fn site(&self) -> CoursePlatform {
        CoursePlatform::Blackboard
    }

    fn quirks(&self) -> SiteQuirks {
        SiteQuirks {
            wants_own_dialect: true,
            ..SiteQuirks::default()
        }
    }

    fn recognises_name(&self, name: &str, _: &TreeNode) -> bool {
        parse(name).is_some()
    }

    fn labels(&self, top: &TreeFolder, policy: Option<&Policy>) -> BTreeMap<String, Label> {
        labels(top, policy)
    }

    fn title<'t>(&self, table: &'t InputTable, column: usize) -> Option<&'t str> {
        let (title, id) = table.heading_of(column).rsplit_once('|')?;
        is_number(id.trim()).then(|| title.rsplit_once('[').map_or(title, |(title, _)| title))
    }

    fn out_of<'t>(&self, table: &'t InputTable, column: usize, _: &'t InputRow) -> OutOf<'t> {
        let cell = table.heading_of(column);
        if NOT_POINTS.iter().any(|kind| cell.contains(kind)) {
            return OutOf::NotPoints;
        }
        // In every language, the maximum points come after the colon inside the brackets, as in
        // `[Total Pts: 100 Score]`.
        let bracket = cell.rsplit_once('[').map_or("", |(_, inside)| inside);
        OutOf::Points(labelled(bracket, ""))
    }

    fn new_gradebook(&self, title: &str, _: &str) -> Result<NewGradebook, String> {
        if !title.contains('|') {
            return Err(
                "Blackboard needs the id of the grade column, which only its own gradebook \
                 contains"
                    .into(),
            );
        }
        Ok(NewGradebook {
            header: text_cells(&["Username", title]),
            column: 1,
            rows: Vec::new(),
        })
    }

    fn new_row(&self, student: &Student, _: &str) -> Option<Vec<String>> {
        Some(text_cells(&[student.username.as_ref()?, ""]))
    }
}

/// The parts of a file's name in a Blackboard download.
#[derive(Debug, PartialEq)]
pub struct BlackboardName<'a> {
    /// The assignment's title and the username, joined by `_`. They are not split here, because
    /// either may contain underscores.
    pub owner: &'a str,
    pub clock: DateTime,
    /// The name of the student's file, or `None` if this is the attempt's receipt.
    pub file: Option<&'a str>,
}

/// Splits a file's name into its parts, or returns `None` if it is not in Blackboard's format.
pub fn parse(name: &str) -> Option<BlackboardName<'_>> {
    name.match_indices("_attempt_").find_map(|(at, marker)| {
        let (time, rest) = name[at + marker.len()..].split_at_checked(TIME_LENGTH)?;
        let clock = DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?;
        let file = if rest == ".txt" {
            None
        } else {
            Some(rest.strip_prefix('_').filter(|file| !file.is_empty())?)
        };
        Some(BlackboardName {
            owner: &name[..at],
            clock,
            file,
        })
    })
}

/// The details in the text file that Blackboard writes for each attempt.
#[derive(Debug, Default, PartialEq)]
pub struct Receipt {
    /// The student's full name and username.
    pub person: Option<(String, String)>,
    /// The time zone of the hand-in time, such as `EST`.
    pub zone: Option<String>,
    /// Maps each file's name in the download to the name that the student gave it.
    pub originals: BTreeMap<String, String>,
}

impl Receipt {
    /// Parses a receipt. Only the first lines and the last "Files:" section are read, because the
    /// text between them was typed by the student.
    pub fn parse(text: &str) -> Self {
        fn value(line: &str) -> Option<&str> {
            Some(line.split_once(':')?.1.trim())
        }
        let lines: Vec<&str> = text.trim().lines().collect();
        let person = lines
            .first()
            .and_then(|line| value(line)?.strip_suffix(')')?.rsplit_once('('));
        let submitted = lines
            .iter()
            .take(4)
            .find_map(|line| line.strip_prefix("Date Submitted:"));
        let files = lines
            .iter()
            .rposition(|line| line.trim_end() == "Files:")
            .map_or(&[][..], |at| &lines[at..]);
        let originals = files.windows(2).filter_map(|pair| {
            let original = pair[0].trim().strip_prefix("Original filename:")?.trim();
            let original = original
                .rsplit(['/', '\\'])
                .next()
                .filter(|name| !name.is_empty())?;
            Some((value(pair[1])?.to_owned(), original.to_owned()))
        });
        Self {
            person: person.map(|(name, username)| (name.trim().into(), username.into())),
            zone: submitted.and_then(|time| clock::parse(time).ok()?.zone),
            originals: originals.collect(),
        }
    }
}

fn labels(top: &TreeFolder, policy: Option<&Policy>) -> BTreeMap<String, Label> {
    let names: Vec<(&String, BlackboardName<'_>)> = top
        .keys()
        .filter_map(|written| Some((written, parse(written)?)))
        .collect();
    let mut receipts = BTreeMap::new();
    for (written, name) in names.iter().filter(|(_, name)| name.file.is_none()) {
        if let TreeNode::File(file) = &top[*written]
            && let Some(bytes) = file.read_within(LONGEST_RECEIPT)
        {
            let mut receipt = Receipt::parse(&decode(&bytes));
            receipt
                .person
                .take_if(|(_, username)| !name.owner.ends_with(&format!("_{username}")));
            receipts.insert((name.owner, name.clock), receipt);
        }
    }
    let from_receipt = receipts
        .iter()
        .find_map(|((owner, _), receipt)| owner.strip_suffix(&receipt.person.as_ref()?.1));
    let title = from_receipt
        .unwrap_or_else(|| shared_title(names.iter().map(|(_, name)| name.owner).collect()));
    let no_receipt = Receipt::default();
    let labelled = names.iter().map(|(written, name)| {
        let receipt = receipts.get(&(name.owner, name.clock));
        let label = label(written, name, title, receipt.unwrap_or(&no_receipt), policy);
        ((*written).clone(), label)
    });
    labelled.collect()
}

/// Returns the assignment's title, guessed as the longest prefix that ends in `_` and that all the
/// `owners` share.
fn shared_title(owners: BTreeSet<&str>) -> &str {
    let first = owners.first().copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts
        .find(|start| owners.iter().all(|owner| owner.starts_with(start)))
        .unwrap_or_default()
}

fn label(
    written: &str,
    name: &BlackboardName<'_>,
    title: &str,
    receipt: &Receipt,
    policy: Option<&Policy>,
) -> Label {
    let (full_name, username) = receipt.person.clone().unzip();
    let username =
        username.unwrap_or_else(|| name.owner.strip_prefix(title).unwrap_or(name.owner).into());
    let original = receipt.originals.get(written);
    let holds = match name.file {
        Some(file) => LabelContents::File(original.map_or(file, String::as_str).into()),
        None => LabelContents::Record("Blackboard's receipt"),
    };
    let (handed_in, doubt) = match (policy, &receipt.zone) {
        (Some(policy), Some(zone)) => match clock::in_named_zone(name.clock, zone, policy) {
            Some(instant) => (HandedIn::At(instant), None),
            None => {
                let doubt = Doubt::OtherTimeZone { zone: zone.clone() };
                (HandedIn::Local(name.clock), Some(doubt))
            }
        },
        _ => (handed_in_at(Some(name.clock), policy), None),
    };
    Label {
        id: username.clone(),
        student: Student {
            name: full_name,
            username: Some(username),
            ..Student::default()
        },
        attempt: AttemptTime {
            clock: Some(name.clock),
            written: name.clock.strftime("%Y-%m-%d %H:%M:%S").to_string(),
        },
        handed_in,
        holds,
        doubt,
    }
}
