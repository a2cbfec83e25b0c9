//! Reads a roster: the list of a course's students, from a plain table or any course site's
//! gradebook. `grader grade` matches each submission's *authors* (the students or team named in the
//! download) to the roster. This fills in their names, ids, sections and hand-in times, and shows
//! who handed in nothing.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::class::ClassSubmissions;
use super::listing::{RowMatch, StudentRows};
use super::matching::name_words;
use super::people::{REQUIRED_HEADINGS, StudentColumns, identifies};
use super::site::CourseSite;
use super::table::{self, InputRow, InputTable};
use super::{clock, sites};
use crate::assignment::Policy;
use crate::assignment::policy::Lateness;
use crate::results::{Doubt, HandedIn, Student};
use crate::submission::{InputError, Submission};
use crate::text::{list, lowercase_alphanumerics};

/// A table of a course's students, which may also say when each student handed in.
#[derive(Clone, Debug)]
pub struct Roster {
    path: PathBuf,
    table: InputTable,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let roster = Self::parse(&table::read(path)?);
        Ok(Self {
            path: path.into(),
            ..roster.map_err(|problem| InputError::unusable(path, problem))?
        })
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let table = InputTable::parse(bytes, identifies, REQUIRED_HEADINGS)?;
        let columns = StudentColumns::of(&table);
        if table.rows.iter().all(|row| columns.student(row).is_none()) {
            return Err("the roster has no students below its row of headings".into());
        }
        Ok(Self {
            path: PathBuf::new(),
            table,
        })
    }

    pub fn students(&self) -> Vec<Student> {
        let (listing, _) = self.listing(&StudentColumns::of(&self.table), None);
        Vec::from_iter(listing.students.into_iter().map(|(_, student)| student))
    }

    /// Returns the roster's students for each author: one for a student, several for a team, and
    /// none for an author who is not found. `site` is the course site whose rules are used to read
    /// the roster.
    pub fn students_for(
        &self,
        authors: &[&Student],
        site: Option<&'static dyn CourseSite>,
    ) -> Vec<Vec<Student>> {
        let (listing, _) = self.listing(&self.columns_for(authors, site), site);
        let found = listing.find(authors);
        let by_row = HashMap::<usize, Student>::from_iter(listing.students);
        let rows = found.into_iter().map(|found| match found {
            RowMatch::Alone(row) => vec![row],
            RowMatch::Team(rows) => rows,
            RowMatch::Nobody | RowMatch::Ambiguous => Vec::new(),
        });
        rows.map(|rows| {
            rows.iter()
                .filter_map(|row| by_row.get(row).cloned())
                .collect()
        })
        .collect()
    }

    /// Returns a text of everything that grading could use from the roster, under any site's rules.
    /// Grades are left out, so a gradebook that has only gained new grades gives the same text.
    ///
    /// A digest of this text is stored in `inputs.json`, so its format must not change. That
    /// includes the `Debug` output of [`Student`].
    pub fn grading_facts(&self) -> String {
        let (table, mut facts) = (&self.table, BTreeSet::new());
        for site in sites::all() {
            let columns = site.people(table);
            for row in &table.rows {
                if let Some(student) = columns.student(row) {
                    let (time, status) = (columns.time(row), site.status(table, row));
                    let fact = (student, time, status.extension, status.is_draft);
                    facts.insert(format!("{fact:?}"));
                }
            }
            for (team, rows) in site.teams(table) {
                let members = rows.iter().map(|&row| columns.student(&table.rows[row]));
                facts.extend(members.map(|member| format!("{team} {member:?}")));
            }
        }
        Vec::from_iter(facts).join("\n")
    }

    /// Returns the roster's students without duplicates. Also returns the first two rows, if any,
    /// that give different hand-in times for the same student.
    fn listing(
        &self,
        columns: &StudentColumns,
        site: Option<&'static dyn CourseSite>,
    ) -> (StudentRows<'_>, Option<[&InputRow; 2]>) {
        let mut listing = StudentRows::new(&self.table, columns, site);
        let (mut unique, mut places, mut clash) = (Vec::new(), HashMap::new(), None);
        for (at, student) in std::mem::take(&mut listing.students) {
            // A student in two sections is listed twice, so merge equal rows that have an id. Two
            // rows with only a name may be two different people.
            let place = match places.entry(student.clone()) {
                Entry::Occupied(earlier) if student.has_id() => *earlier.get(),
                entry => {
                    entry.insert_entry(unique.len());
                    unique.push((at, student));
                    continue;
                }
            };
            let rows = [unique[place].0, at].map(|at| &self.table.rows[at]);
            match rows.map(|row| columns.time(row)) {
                [Some(first), Some(second)] if !clock::are_alike(first, second) => {
                    clash = clash.or(Some(rows))
                }
                [None, _] => unique[place].0 = at,
                _ => {}
            }
        }
        listing.students = unique;
        (listing, clash)
    }

    /// Chooses the columns that identify students. The site's own choice of columns is used if it
    /// matches more authors than the default choice does.
    fn columns_for(
        &self,
        authors: &[&Student],
        site: Option<&'static dyn CourseSite>,
    ) -> StudentColumns {
        let layouts = site.map(|site| site.people(&self.table)).into_iter();
        let best = layouts
            .chain([StudentColumns::of(&self.table)])
            .max_by_key(|columns| {
                let found = self.listing(columns, site).0.find(authors);
                found
                    .iter()
                    .filter(|found| matches!(found, RowMatch::Alone(_)))
                    .count()
            });
        best.expect("the default columns are always tried")
    }

    /// Adds the roster's details to each submission's students, and lists the students who handed
    /// in nothing. Fails if the assignment has a deadline and the roster gives one student two
    /// different hand-in times.
    pub(super) fn match_submissions(
        &self,
        class: &mut ClassSubmissions,
        policy: Option<&Policy>,
    ) -> Result<(), InputError> {
        let site = sites::of(class.origin);
        let authors = Vec::from_iter(class.submissions.iter().flat_map(|each| &each.students));
        let columns = self.columns_for(&authors, site);
        let (listing, clash) = self.listing(&columns, site);
        if let (Some([first, second]), Some(_)) = (clash, policy) {
            let problem = format!(
                "lines {} and {} give different hand-in times for the same student. Keep only \
                 the line for the attempt that you want to grade",
                first.line, second.line
            );
            return Err(InputError::unusable(&self.path, problem));
        }
        let found = listing.find(&authors);
        let mut matcher = RosterMatcher {
            table: &self.table,
            columns: &columns,
            site,
            policy,
            absent: listing.students.into_iter().collect(),
            renamed: Vec::new(),
            warnings: Vec::new(),
        };
        let mut found = found.into_iter();
        for submission in &mut class.submissions {
            matcher.match_authors(submission, &mut found);
        }
        let encoding = self.table.warning();
        class
            .warnings
            .extend(encoding.map(|text| format!("{}: {text}", self.path.display())));
        class.warnings.extend(matcher.team_warning());
        class.warnings.extend(matcher.warnings);
        class.missing = matcher.absent.into_values().collect();
        Ok(())
    }
}

/// The state that is kept while a class's submissions are matched to the roster.
struct RosterMatcher<'a> {
    table: &'a InputTable,
    columns: &'a StudentColumns,
    site: Option<&'static dyn CourseSite>,
    policy: Option<&'a Policy>,
    /// The students who have not been matched to a submission yet, keyed by row index.
    absent: BTreeMap<usize, Student>,
    /// The names of the authors who were matched to a row with a completely different name.
    renamed: Vec<String>,
    warnings: Vec<String>,
}

impl RosterMatcher<'_> {
    /// Replaces the submission's authors with the matching students from the roster, and warns
    /// about any author with no match. Consumes one item of `found` for each author.
    fn match_authors(
        &mut self,
        submission: &mut Submission,
        found: &mut impl Iterator<Item = RowMatch>,
    ) {
        let authors = std::mem::take(&mut submission.students);
        for (author, found) in authors.into_iter().zip(found) {
            let problem = match found {
                RowMatch::Alone(row) => {
                    self.add(row, author, submission);
                    continue;
                }
                RowMatch::Team(rows) => {
                    for row in rows {
                        let member = Student {
                            return_as: author.return_as.clone(),
                            ..Student::default()
                        };
                        self.add(row, member, submission);
                    }
                    continue;
                }
                RowMatch::Nobody => "is not on the roster",
                RowMatch::Ambiguous => {
                    "was not matched to the roster, because more than one student on the roster \
                     or in the download fits equally well"
                }
            };
            self.warnings
                .push(format!("{} ({}) {problem}", author.label(), submission.id));
            submission.students.push(author);
        }
    }

    /// Adds the student in row `at` to the submission. Also copies the row's section, hand-in time,
    /// extension and draft status.
    fn add(&mut self, at: usize, author: Student, submission: &mut Submission) {
        let row = &self.table.rows[at];
        let absent = self.absent.remove(&at);
        let Some(listed) = absent.or_else(|| self.columns.student(row)) else {
            return;
        };
        if let (Some(own), Some(other)) = (&author.name, &listed.name)
            && !name_words(other)
                .iter()
                .any(|word| lowercase_alphanumerics(own).contains(word))
        {
            self.renamed.push(own.clone());
        }
        if submission.section.is_none() {
            submission.section = row.get(self.columns.section).map(String::from);
        }
        let time = self.columns.time(row);
        let is_timed = matches!(submission.handed_in, HandedIn::At(_))
            && submission
                .students
                .iter()
                .all(|other| other.listed_time.is_none());
        if let (Some(time), Some(policy), false) = (time, self.policy, is_timed) {
            take_time(submission, time, policy);
        }
        let status = self
            .site
            .map(|site| site.status(self.table, row))
            .unwrap_or_default();
        if let (Some(time), Some(policy)) = (status.extension, self.policy) {
            let due = instant(submission, time, policy).map(|due| policy.zone.to_datetime(due));
            submission.extension = submission
                .extension
                .max(due.filter(|&due| due > policy.due));
        }
        if status.is_draft && !submission.doubts.contains(&Doubt::OnlyADraft) {
            submission.doubts.push(Doubt::OnlyADraft);
        }
        submission.students.push(Student {
            // Prefer the roster's name, because a download may have only a form such as `quillada`.
            name: listed.name.or(author.name),
            site_id: author.site_id.or(listed.site_id),
            student_id: author.student_id.or(listed.student_id),
            username: author.username.or(listed.username),
            email: author.email.or(listed.email),
            listed_time: time.filter(|_| !is_timed).map(str::to_owned),
            ..author
        });
    }

    /// Returns a warning if some submissions seem to be from teams whose other members the site
    /// does not name.
    fn team_warning(&self) -> Option<String> {
        let site = self
            .site
            .filter(|site| site.quirks().names_teams_by_a_member)?;
        (!self.renamed.is_empty() && !self.absent.is_empty()).then(|| {
            format!(
                "the names {} in the download differ from the roster's names for the same ids, \
                 so these may be teams. {} names only one member of a team, so the other \
                 members are listed as having handed in nothing. Check the teams before you \
                 give anyone a zero",
                list(&self.renamed),
                site.site()
            )
        })
    }
}

/// Sets the submission's hand-in time from the roster's `time`. For a team, the latest of the
/// members' times is used.
fn take_time(submission: &mut Submission, time: &str, policy: &Policy) {
    let Some(instant) = instant(submission, time, policy) else {
        return;
    };
    submission.handed_in = match submission.handed_in {
        HandedIn::At(other) => HandedIn::At(instant.max(other)),
        HandedIn::Late if policy.lateness(instant) == Lateness::OnTime => {
            submission
                .doubts
                .push(Doubt::RosterHasItOnTime { time: time.into() });
            HandedIn::At(instant)
        }
        _ => HandedIn::At(instant),
    };
}

/// Parses a time from the roster. If the time cannot be read, adds a reason for review to the
/// submission and returns `None`.
fn instant(submission: &mut Submission, time: &str, policy: &Policy) -> Option<jiff::Timestamp> {
    let read = clock::parse(time).and_then(|written| written.instant(None, policy));
    let doubt = |problem| Doubt::RosterTimeUnreadable {
        time: time.into(),
        problem,
    };
    read.map_err(|problem| submission.doubts.push(doubt(problem)))
        .ok()
}
