//! Reads all the files given to `--adjustments`, and builds one `Adjustment` for each submission.
//! `grader grade` calls this before it runs any program, so that a mistake in a file is reported at
//! once. Each row is matched to a student, and checked against the version of the student's files.

use crate::submission::Submission;
use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::adjustment::Adjustment;
use super::adjustments_file::AdjustmentsFile;
use super::student_finder::{ClassMember, StudentFinder};
use super::template;
use crate::assignment::Assignment;
use crate::course::ClassSubmissions;
use crate::course::table::InputRow;

/// The largest number of mistakes to list. A longer list would hide the first mistake.
const MISTAKES_SHOWN: usize = 10;

/// For the rows that have no `version` cell: a map from a hash of the row to the version that the
/// student's files had when the row was first used.
pub type Versions = BTreeMap<String, String>;

/// The adjustments for individual members of one team, keyed by each member's index in the
/// submission's `students`.
pub type MemberAdjustments = BTreeMap<usize, Adjustment>;

/// The adjustments for a class.
#[derive(Debug)]
pub struct Adjustments {
    /// One adjustment for each submission, in the order of the class's submissions.
    pub each: Vec<Adjustment>,
    /// The adjustments for individual team members, in the same order as `each`.
    pub of_members: Vec<MemberAdjustments>,
    pub warnings: Vec<String>,
    pub versions: Versions,
}

impl Adjustments {
    /// Parses the adjustments files, each given as its name and its bytes. `earlier` records which
    /// version of a student's files each row was first used for, so that a row can be reviewed
    /// again after the student hands in new files. The error message has one line for each mistake.
    pub fn parse(
        files: &[(String, Vec<u8>)],
        assignment: &Assignment,
        class: &ClassSubmissions,
        earlier: &Versions,
    ) -> Result<Self, String> {
        let mut adjustments = Self {
            each: vec![Adjustment::default(); class.submissions.len()],
            of_members: vec![MemberAdjustments::new(); class.submissions.len()],
            warnings: Vec::new(),
            versions: Versions::new(),
        };
        let finder = StudentFinder::new(class, MISTAKES_SHOWN);
        let mut mistakes = Vec::new();
        for (name, bytes) in files {
            match AdjustmentsFile::parse(bytes, assignment) {
                Ok(file) => mistakes.extend(adjustments.add(name, &file, &finder, earlier)),
                Err(problem) => mistakes.push(format!("{name}: {problem}")),
            }
        }
        if mistakes.len() > MISTAKES_SHOWN {
            let more = mistakes.drain(MISTAKES_SHOWN..).count();
            mistakes.push(format!("and {more} more"));
        }
        if mistakes.is_empty() {
            Ok(adjustments)
        } else {
            Err(mistakes.join("\n"))
        }
    }

    /// Applies every row of one file, and returns a message for each row that has a mistake.
    fn add(
        &mut self,
        name: &str,
        file: &AdjustmentsFile<'_>,
        finder: &StudentFinder<'_>,
        earlier: &Versions,
    ) -> Vec<String> {
        self.warnings
            .extend(file.warning().map(|text| format!("{name}: {text}")));
        let mut mistakes = Vec::new();
        for row in file.rows() {
            let place = format!("{name}, line {}", row.line);
            let added = person(file, row, finder).and_then(|person| match person {
                ClassMember::Author(at) => {
                    let submission = &finder.class.submissions[at];
                    let is_outdated = file.judges_the_work(row)
                        && self.is_outdated(file, row, submission, earlier);
                    let adjustment = match finder.member(file.who(row)?, at) {
                        Some(member) => self.of_members[at].entry(member).or_default(),
                        None => &mut self.each[at],
                    };
                    adjustment
                        .outdated
                        .extend(is_outdated.then(|| place.clone()));
                    file.apply(row, &place, adjustment)
                }
                ClassMember::Missing(_) => {
                    let who = file.who(row)?;
                    self.warnings.push(format!(
                        "{place}: {who} has handed in nothing, so this row changes nothing"
                    ));
                    file.apply(row, &place, &mut Adjustment::default())
                }
            });
            mistakes.extend(added.err().map(|problem| format!("{place}: {problem}")));
        }
        mistakes
    }

    /// Whether the student's files have changed since the row was written. For a row with no
    /// `version` cell, this also records in `versions` which files the row was first used for.
    fn is_outdated(
        &mut self,
        file: &AdjustmentsFile<'_>,
        row: &InputRow,
        submission: &Submission,
        earlier: &Versions,
    ) -> bool {
        let now = template::version(submission);
        if let Some(written) = file.version(row) {
            return !written.eq_ignore_ascii_case(&now);
        }
        let key = hex::encode(&Sha256::digest(file.canonical_text(row))[..16]);
        let first = earlier.get(&key).unwrap_or(&now);
        self.versions.insert(key, first.clone());
        *first != now
    }
}

/// Returns the person that a row is about. Fails if the row names nobody in the class, names two
/// different people, or contains another student's row because a quotation mark is not closed.
fn person(
    file: &AdjustmentsFile<'_>,
    row: &InputRow,
    finder: &StudentFinder<'_>,
) -> Result<ClassMember, String> {
    let who = file.who(row)?;
    let person = finder.find(who)?;
    for name in file.other_names(row) {
        let fits = finder.people_matching(name);
        if let Some(&other) = fits.first().filter(|_| !fits.contains(&person)) {
            return Err(format!(
                "this row names two different students: `{who}` is {}, but `{name}` is {}. Was \
                 one column sorted without the others?",
                finder.label(person),
                finder.label(other)
            ));
        }
    }
    match file
        .rows_inside(row)
        .find(|start| !finder.people_matching(start).is_empty())
    {
        Some(other) => Err(format!(
            "the row for `{other}` is inside one of this row's cells. Add the missing closing \
             quotation mark"
        )),
        None => Ok(person),
    }
}
