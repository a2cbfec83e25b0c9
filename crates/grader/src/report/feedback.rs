//! All that one student may be told. Hidden cases, staff's notes and other students never get in.

use serde::Serialize;

use super::text_layout::uncapitalised;
use crate::results::{Bug, CaseResult, Graded, GroupScore, Ignored, Results, ScoreStep, Verdict};
use crate::results::{EarlierPart, Repair, SearchReport};
use crate::results::{LineComment, RequirementResult, RubricMark};
use crate::text::shell_word;

/// The name that is suggested for the replay of a search.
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
    /// Whether a person is still to look at the work.
    pub provisional: bool,
    /// Empty if the work could not be graded.
    pub groups: Vec<GroupScore>,
    pub steps: Vec<ScoreStep>,
    pub requirements: Vec<RequirementResult>,
    pub comments: Vec<String>,
    pub rubric: Vec<RubricMark>,
    /// In the order of the source.
    pub line_comments: Vec<LineComment>,
    pub convention: Option<String>,
    pub notes: Vec<String>,
    pub compiler_messages: String,
    pub repair: Option<Repair>,
    pub search: Option<SearchReport>,
    /// Writes the replay of the search.
    pub replay_command: String,
    /// Each bug once, in the order in which to fix them.
    pub problems: Vec<Problem>,
    /// The public cases.
    pub cases: Vec<CaseResult>,
    pub ignored: Vec<Ignored>,
}

/// One bug, shown by one of the cases that it fails.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub title: String,
    pub example: CaseResult,
    /// The names of the other cases that it fails.
    pub also: Vec<String>,
    pub hint: Option<String>,
    /// The earlier assignment that the example is from, if it is not from this one.
    pub assignment: Option<String>,
    /// What `--case` takes for the example.
    pub case: String,
    /// Repeats the example.
    pub command: String,
}

impl Feedback {
    /// Otherwise the code did not build.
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
                // Once a mark for the whole work is settled, no group is still waiting for its own.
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

    /// Whether the student needs to hear how their search went.
    pub fn explains_the_search(&self) -> bool {
        self.has_a_broken_step() || self.cases.iter().any(CaseResult::is_failure)
    }

    /// Whether the first thing to fix is a step of the search. A broken board class comes before that.
    pub fn leads_with_a_step(&self) -> bool {
        let first = self.problems.first();
        self.has_a_broken_step() && first.is_none_or(|problem| problem.assignment.is_none())
    }

    fn has_a_broken_step(&self) -> bool {
        self.search
            .as_ref()
            .is_some_and(|search| search.faults().next().is_some())
    }

    /// The public cases that were not run.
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

/// The groups say nothing about work that could not be graded, even once a marker has given it a
/// score.
pub(super) fn shown_groups(graded: &Graded) -> &[GroupScore] {
    let was_graded = graded
        .groups
        .iter()
        .all(|group| group.manual || group.score.is_some());
    if was_graded { &graded.groups } else { &[] }
}

/// A slip that only hidden cases show would tell what they try. With two, it is not known which of
/// them the public cases show.
fn shown_repair(results: &Results, graded: &Graded) -> Option<Repair> {
    let (repair, examination) = (graded.examination.repair.as_ref()?, &graded.examination);
    let is_public = match repair.edits.len() {
        // It is the line behind a note.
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

/// A broken step that only hidden cases suffer from would tell what they try.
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

/// Removes the checker's message for staff. It also removes what was typed into a harness, which means
/// nothing to a student, who is shown the calls.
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

/// Nothing that is built on a broken board can work, so it comes first.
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
    // What costs points comes first, and the best example of a bug is a case that shows it.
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
    // Two folders of cases often use the same names.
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
        // The broken step has a hint of its own, which is not a guess.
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
