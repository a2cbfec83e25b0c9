//! Computes the data for `index.html`, the staff's overview of a class. The data has the spread of
//! scores, each test group's pass rate, the most common bugs and a row for each submission. The
//! template reads these structs' fields by name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::report::class_table::{main_problem, waiting_only_for_marks};
use crate::report::feedback::{shown_groups, student_names};
use crate::results::{Bug, Doubt, Graded, IgnoredFile, Results, ScoreStep, Student};

/// The number of 10% bands in the histogram of scores. Full marks have one extra band.
const TENTHS: usize = 10;

#[derive(Serialize)]
pub struct Overview<'a> {
    title: &'a str,
    seed: u64,
    contained: bool,
    origin: String,
    /// The statistics of the scores, or `None` if no submission has a score.
    spread: Option<ScoreSpread>,
    groups: Vec<GroupRate<'a>>,
    /// The bugs found in the class, with the most common first.
    bugs: Vec<BugCount>,
    /// The submissions, with those that need review first.
    rows: Vec<SubmissionRow<'a>>,
    waiting_only_for_marks: usize,
    missing: Vec<&'a str>,
    ignored: &'a [IgnoredFile],
}

#[derive(Serialize)]
struct ScoreSpread {
    mean: f64,
    median: f64,
    max_score: f64,
    /// The number of scores in each band of the histogram.
    bands: [usize; TENTHS + 1],
}

#[derive(Serialize)]
struct GroupRate<'a> {
    title: &'a str,
    hidden: bool,
    manual: bool,
    /// The number of this group's test cases that passed, over the whole class. For a group that is
    /// marked by hand, the number of submissions that have been marked.
    done: usize,
    out_of: usize,
}

#[derive(Serialize)]
struct BugCount {
    name: Bug,
    title: &'static str,
    submissions: usize,
}

/// The summary of one submission, for its table row and the heading of its panel.
#[derive(Serialize)]
pub struct SubmissionRow<'a> {
    /// The submission's index in the results, which the page uses in links.
    place: usize,
    id: &'a str,
    names: Vec<String>,
    score: Option<f64>,
    max_score: f64,
    needs_review: bool,
    /// Whether there is a reason for review other than waiting for marks that are given by hand.
    is_doubtful: bool,
    review: Vec<String>,
    problem: String,
    bugs: BTreeSet<Bug>,
    language: Option<&'a str>,
    handed_in: Option<String>,
    /// The reason for each change to the score, such as a late penalty or a marker's override.
    changes: Vec<&'a str>,
}

impl<'a> Overview<'a> {
    pub fn new(results: &'a Results) -> Self {
        let submissions = results.submissions.iter().enumerate();
        let mut rows: Vec<SubmissionRow<'_>> = submissions
            .map(|(place, graded)| SubmissionRow::new(place, graded))
            .collect();
        rows.sort_by_key(|row| (!row.is_doubtful, !row.needs_review));
        Self {
            title: &results.title,
            seed: results.seed,
            contained: results.contained,
            origin: results.origin.to_string(),
            spread: spread(&results.submissions),
            groups: group_rates(&results.submissions),
            bugs: commonest_bugs(&rows),
            rows,
            waiting_only_for_marks: waiting_only_for_marks(results),
            missing: results.missing.iter().map(Student::label).collect(),
            ignored: &results.ignored,
        }
    }
}

impl<'a> SubmissionRow<'a> {
    pub fn new(place: usize, graded: &'a Graded) -> Self {
        let failed = graded.examination.failures();
        let only_stops_at_zero = |step: &ScoreStep| step.change > 0.0 && graded.score == Some(0.0);
        Self {
            place,
            id: &graded.id,
            names: student_names(graded),
            score: graded.score,
            max_score: graded.max_score,
            needs_review: graded.needs_review,
            is_doubtful: graded.is_doubtful(),
            review: graded
                .examination
                .doubts
                .iter()
                .map(Doubt::in_full)
                .collect(),
            problem: main_problem(graded),
            bugs: failed.filter_map(|case| case.finding.bug).collect(),
            language: graded.examination.language.as_deref(),
            handed_in: graded.time_of_handing_in(),
            changes: graded
                .steps
                .iter()
                .filter(|step| !only_stops_at_zero(step))
                .map(|step| step.reason.as_str())
                .collect(),
        }
    }
}

fn spread(submissions: &[Graded]) -> Option<ScoreSpread> {
    let mut scores: Vec<f64> = submissions
        .iter()
        .filter_map(|graded| graded.score)
        .collect();
    scores.sort_by(f64::total_cmp);
    let last = scores.len().checked_sub(1)?;
    let max_score = submissions[0].max_score;
    let mut bands = [0; TENTHS + 1];
    for score in &scores {
        let band = if *score >= max_score {
            TENTHS
        } else {
            (score * TENTHS as f64 / max_score) as usize
        };
        bands[band] += 1;
    }
    Some(ScoreSpread {
        mean: scores.iter().sum::<f64>() / scores.len() as f64,
        median: f64::midpoint(scores[last / 2], scores[last.div_ceil(2)]),
        max_score,
        bands,
    })
}

/// Returns the class's pass rate for each test group. Submissions that could not be graded are left
/// out, because they say nothing about any group.
fn group_rates(submissions: &[Graded]) -> Vec<GroupRate<'_>> {
    let mut rates: Vec<GroupRate<'_>> = Vec::new();
    for graded in submissions {
        for (at, group) in shown_groups(graded).iter().enumerate() {
            if at == rates.len() {
                rates.push(GroupRate {
                    title: &group.title,
                    hidden: group.hidden,
                    manual: group.manual,
                    done: 0,
                    out_of: 0,
                });
            }
            if group.manual {
                rates[at].done += usize::from(group.score.is_some());
                rates[at].out_of += 1;
            } else if group.requirement {
                rates[at].done += group.passed;
                rates[at].out_of += group.scored;
            } else {
                // Count all of the group's test cases, not only the scored ones. A timeout in a
                // `goal` group costs no points, but that test case has not passed.
                let cases = graded.examination.cases.iter();
                for case in cases.filter(|case| case.group == group.name) {
                    rates[at].done += usize::from(case.passed);
                    rates[at].out_of += 1;
                }
            }
        }
    }
    rates
}

fn commonest_bugs(rows: &[SubmissionRow<'_>]) -> Vec<BugCount> {
    let mut counts: BTreeMap<Bug, usize> = BTreeMap::new();
    for bug in rows.iter().flat_map(|row| &row.bugs) {
        *counts.entry(*bug).or_default() += 1;
    }
    let mut bugs = Vec::new();
    for (name, submissions) in counts {
        bugs.push(BugCount {
            name,
            title: name.title(),
            submissions,
        });
    }
    bugs.sort_by_key(|bug| Reverse(bug.submissions));
    bugs
}
