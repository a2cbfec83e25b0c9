//! Builds a [`Feedback`], which has everything that one student may be told about their work. The
//! text, HTML and Gradescope reports are all rendered from it. Hidden test cases, messages for
//! staff and other students' results are left out here, so that no report can reveal them. Failed
//! test cases are grouped by bug into [`Problem`]s, in the order in which to fix them.

use serde::Serialize;

use super::text_layout::uncapitalised;
use crate::results::{
    Bug, CaseResult, Graded, GroupScore, IgnoredFile, Results, ScoreStep, Verdict,
};
use crate::results::{EarlierPart, Repair, SearchReport};
use crate::results::{LineComment, RequirementResult, RubricMark};
use crate::text::shell_word;

/// The suggested file name for the page that replays a student's search.
pub const REPLAY_FILE: &str = "search.html";

#[derive(Clone, Debug, Serialize)]
pub struct Feedback {
    /// The assignment's title.
    pub title: String,
    pub id: String,
    pub names: Vec<String>,
    pub score: Option<f64>,
    pub max_score: f64,
    /// The points of the hidden test groups that the student's copy of the assignment leaves out.
    /// Only `grader check` sets this.
    pub points_not_checked: f64,
    /// Whether the work still needs review, so that the score may change.
    pub provisional: bool,
    /// The score for each test group. Empty if the work could not be graded.
    pub groups: Vec<GroupScore>,
    pub steps: Vec<ScoreStep>,
    pub requirements: Vec<RequirementResult>,
    pub comments: Vec<String>,
    pub rubric: Vec<RubricMark>,
    /// The marker's comments on lines of code, sorted by file and line.
    pub line_comments: Vec<LineComment>,
    pub convention: Option<String>,
    pub notes: Vec<String>,
    pub compiler_messages: String,
    pub repair: Option<Repair>,
    pub search: Option<SearchReport>,
    /// What the student should do to see a replay of their search, usually a `grader check`
    /// command.
    pub replay_command: String,
    /// One entry for each bug, in the order in which to fix them.
    pub problems: Vec<Problem>,
    /// The results of the public test cases.
    pub cases: Vec<CaseResult>,
    pub ignored: Vec<IgnoredFile>,
}

/// One bug in a student's program, with one failed test case as an example.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub title: String,
    pub example: CaseResult,
    /// The titles of the other test cases that fail because of this bug.
    pub also: Vec<String>,
    pub hint: Option<String>,
    /// The name of the earlier assignment that the example comes from, or `None` if the example is
    /// from this assignment.
    pub assignment: Option<String>,
    /// The argument for `--case` that selects the example.
    pub case: String,
    /// The `grader check` command that runs the example again.
    pub command: String,
}

impl Feedback {
    /// Returns false if the code did not compile, so that no test case was run.
    pub fn was_run(&self) -> bool {
        let mut verdicts = self.cases.iter().map(|case| case.finding.verdict);
        self.cases.is_empty() || verdicts.any(|verdict| verdict != Verdict::BuildFailed)
    }

    pub(super) fn with_every_finding(results: &Results, graded: &Graded) -> Self {
        let examination = &graded.examination;
        let cases: Vec<CaseResult> = examination
            .cases
            .iter()
            .filter(|case| !case.hidden)
            .map(for_the_student)
            .collect();
        let mut line_comments = graded.line_comments.clone();
        line_comments.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Self {
            title: results.title.clone(),
            id: graded.id.clone(),
            names: student_names(graded),
            score: graded.score,
            max_score: graded.max_score,
            points_not_checked: 0.0,
            provisional: graded.needs_review,
            groups: shown_groups(graded)
                .iter()
                // After the review is finished, hide a group that has no mark. That happens when
                // the marker gave one mark for the whole work.
                .filter(|group| group.score.is_some() || graded.needs_review)
                .map(only_the_score_if_hidden)
                .collect(),
            steps: graded.steps.clone(),
            requirements: examination
                .requirements
                .iter()
                .map(|result| RequirementResult {
                    unsure: None,
                    ..result.clone()
                })
                .collect(),
            comments: graded.comments.clone(),
            rubric: graded.rubric.clone(),
            line_comments,
            convention: examination.convention.clone(),
            notes: examination.notes.clone(),
            compiler_messages: examination.compiler_messages.clone(),
            repair: shown_repair(results, graded),
            search: shown_search(graded),
            replay_command: format!(
                "grader check {} --replay {REPLAY_FILE}",
                shell_word(&results.check_as)
            ),
            problems: earlier_problem(graded, &cases)
                .into_iter()
                .chain(problems(results, graded, &cases))
                .collect(),
            cases,
            ignored: graded.ignored.clone(),
        }
    }

    /// Returns whether the feedback should list the steps of the student's search. It should if a
    /// step is wrong or a public test case failed.
    pub fn explains_the_search(&self) -> bool {
        self.has_a_broken_step() || self.cases.iter().any(CaseResult::is_failure)
    }

    /// Returns whether the first thing to fix is a wrong step of the search. A bug in the board
    /// class from an earlier assignment takes priority over a wrong step.
    pub fn leads_with_a_step(&self) -> bool {
        let first = self.problems.first();
        self.has_a_broken_step() && first.is_none_or(|problem| problem.assignment.is_none())
    }

    fn has_a_broken_step(&self) -> bool {
        self.search
            .as_ref()
            .is_some_and(|search| search.faults().next().is_some())
    }

    /// Returns the public test cases that were skipped.
    pub fn skipped(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases
            .iter()
            .filter(|case| case.finding.verdict == Verdict::Skipped)
    }
}

/// Returns the names of a submission's authors, where those are known.
pub(super) fn student_names(graded: &Graded) -> Vec<String> {
    let students = graded.students.iter();
    students
        .filter_map(|student| student.name.clone())
        .collect()
}

/// Returns the group scores to display, or none if the work could not be graded automatically. The
/// groups of such work mean nothing, even after a marker has given it a total score.
pub(super) fn shown_groups(graded: &Graded) -> &[GroupScore] {
    let was_graded = graded
        .groups
        .iter()
        .all(|group| group.manual || group.score.is_some());
    if was_graded { &graded.groups } else { &[] }
}

/// Returns the automatic fix that the student may see, or `None` if there is no fix or it must stay
/// secret. A bug that only hidden test cases expose would reveal what they test. A fix of two bugs
/// is shown only if no hidden test case failed, because it is not known which bug the public test
/// cases expose.
fn shown_repair(results: &Results, graded: &Graded) -> Option<Repair> {
    let (repair, examination) = (graded.examination.repair.as_ref()?, &graded.examination);
    let is_public = match repair.edits.len() {
        // No scored test case failed, so this fix only explains a note that costs no points.
        1 if examination.failures().next().is_none() => true,
        1 => examination.failures().any(|case| !case.hidden),
        _ => !examination.failures().any(|case| case.hidden),
    };
    is_public.then(|| {
        if results.shows_edits {
            repair.clone()
        } else {
            repair.without_diffs()
        }
    })
}

/// Returns the report on the student's search, unless only hidden test cases failed. A wrong step
/// that affects only hidden test cases would reveal what they test.
fn shown_search(graded: &Graded) -> Option<SearchReport> {
    let mut failures = graded.examination.failures().peekable();
    let is_public = failures.peek().is_none() || failures.any(|case| !case.hidden);
    graded.examination.search.clone().filter(|_| is_public)
}

fn only_the_score_if_hidden(group: &GroupScore) -> GroupScore {
    if group.hidden {
        GroupScore {
            passed: 0,
            scored: 0,
            hint: None,
            ..group.clone()
        }
    } else {
        group.clone()
    }
}

/// Returns a copy of a test case's result without the checker's message for staff. Input that was
/// sent to the grader's test code is also removed: it means nothing to the student, who is shown
/// the function calls instead.
fn for_the_student(case: &CaseResult) -> CaseResult {
    let mut case = case.clone();
    case.finding.for_staff = None;
    if let Some(exchange) = &mut case.exchange
        && exchange.for_harness
    {
        exchange.input.clear();
    }
    case
}

/// Returns the bug in the board class that the student reused from an earlier assignment, or `None`
/// if there is no such bug or no public test case failed. This problem is listed first, because no
/// code that uses a broken board can work.
fn earlier_problem(graded: &Graded, cases: &[CaseResult]) -> Option<Problem> {
    let EarlierPart {
        assignment,
        files,
        case,
        hint,
    } = graded.examination.earlier_part.as_ref()?;
    cases.iter().find(|case| case.is_failure())?;
    let title = case.finding.bug?.title();
    Some(Problem {
        title: format!("In {files}, {}", uncapitalised(title)),
        example: for_the_student(case),
        also: Vec::new(),
        hint: hint.clone(),
        assignment: Some(assignment.clone()),
        case: case.name.clone(),
        command: format!(
            "grader check {assignment} --case {}",
            shell_word(&case.name)
        ),
    })
}

fn problems(results: &Results, graded: &Graded, cases: &[CaseResult]) -> Vec<Problem> {
    let mut failures: Vec<(Bug, &CaseResult)> = cases
        .iter()
        .filter(|case| !case.passed)
        .filter_map(|case| Some((case.finding.bug?, case)))
        .collect();
    // Put test cases that cost points first. Within those, prefer test cases whose own output shows
    // the bug, because the first test case of each bug becomes its example.
    failures.sort_by_key(|(bug, case)| {
        (
            !case.scored,
            case.finding.seen_bug().is_none(),
            bug.is_symptom(),
        )
    });
    let mut problems: Vec<Problem> = Vec::new();
    for (bug, case) in failures {
        match problems
            .iter_mut()
            .find(|problem| problem.example.finding.bug == Some(bug))
        {
            Some(problem) => problem.also.push(case.title().to_owned()),
            None => problems.push(problem(results, graded, bug, case)),
        }
    }
    problems
}

fn problem(results: &Results, graded: &Graded, bug: Bug, case: &CaseResult) -> Problem {
    let group = graded.groups.iter().find(|group| group.name == case.group);
    let is_explained = shown_search(graded).is_some_and(|search| search.faults().next().is_some());
    // Use `GROUP/NAME` if another public group has a test case of the same name. Two folders of
    // test cases often use the same file names.
    let mut all = graded.examination.cases.iter();
    let name = match all
        .any(|other| !other.hidden && other.name == case.name && other.group != case.group)
    {
        true => format!("{}/{}", case.group, case.name),
        false => case.name.clone(),
    };
    let group_hint = group.and_then(|group| group.hint.as_ref());
    Problem {
        title: bug.title().to_owned(),
        example: case.clone(),
        also: Vec::new(),
        // Leave out the general hint if a wrong search step explains the wrong answer. That step
        // has its own hint, which is based on what the program did and is not a guess.
        hint: (results.hints.get(&bug).or(group_hint).cloned())
            .filter(|_| !(is_explained && case.finding.verdict.is_answer())),
        assignment: None,
        command: format!(
            "grader check {} --case {}",
            shell_word(&results.check_as),
            shell_word(&name)
        ),
        case: name,
    }
}
