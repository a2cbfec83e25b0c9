//! Renders one student's [`Feedback`] as text. `grader check` prints the short form, which explains
//! only the first thing to fix. The feedback files of `grader grade` and Gradescope use the long
//! form, which explains every problem. The text has colour codes, but no meaning depends on them,
//! because they are removed for files and pipes.

use super::drawing::draw;
use super::feedback::{Feedback, Problem};
use super::search_text::{all_steps, broken_steps};
use super::text_layout::{
    GOOD, HEADING, hint_line, indent, join, list, tick_or_cross, uncapitalised,
};
use crate::results::{
    Bug, CaseResult, Exchange, Finding, GroupScore, LineComment, RubricMark, Verdict,
};
use crate::text::{self, counted, one_line, points, signed};

/// The most lines of a program's input or output that are quoted with a problem.
const OUTPUT_LINES: usize = 12;

/// How many of the problems the feedback explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only the first problem, for a student who is still working on the code.
    FirstProblem,
    /// Every problem, for the feedback that is returned with the marks.
    AllProblems,
}

pub fn student_text(feedback: &Feedback, detail: Detail) -> String {
    let mut paragraphs = vec![heading(feedback)];
    // If the code did not compile, `grader check` leaves out the scores. Rows of zeros would only
    // push the compiler's error off the screen.
    if feedback.was_run() || detail == Detail::AllProblems {
        paragraphs.extend([
            groups(feedback),
            all_steps(feedback),
            requirements(feedback),
        ]);
    }
    paragraphs.push(list(
        "From the rubric",
        feedback.rubric.iter().map(rubric_mark).collect(),
    ));
    paragraphs.push(list("From your marker", feedback.comments.clone()));
    paragraphs.extend(feedback.line_comments.iter().map(line_comment));
    paragraphs.push(list("Notes", notes(feedback)));
    paragraphs.push(compiler_text(feedback));
    paragraphs.push(bug_locations(feedback));
    let first = feedback.problems.first();
    match detail {
        Detail::AllProblems => {
            paragraphs.push(broken_steps(feedback, "To fix in your search", true));
            for problem in &feedback.problems {
                paragraphs.push(problem_text("To fix", problem));
            }
            let ignored = feedback
                .ignored
                .iter()
                .map(|file| format!("{}: {}", file.path, file.reason));
            paragraphs.push(list("Files left out", ignored.collect()));
        }
        // Show the wrong search step first, because it is the cause. The failed test case only
        // shows the effect.
        Detail::FirstProblem if feedback.leads_with_a_step() => {
            paragraphs.push(broken_steps(feedback, "Fix this first", false));
            paragraphs.extend(first.map(|problem| problem_text("What this causes", problem)));
        }
        Detail::FirstProblem => {
            paragraphs.extend(first.map(|problem| problem_text("Fix this first", problem)));
            paragraphs.push(list("Fix these next", later_problems(feedback)));
        }
    }
    paragraphs.push(score(feedback, detail));
    join(paragraphs)
}

/// Returns the titles of the problems after the first. Returns none if the first problem is in the
/// board class from an earlier assignment, because the broken board may be causing the other
/// problems.
fn later_problems(feedback: &Feedback) -> Vec<String> {
    match &feedback.problems[..] {
        [first, later @ ..] if first.assignment.is_none() => {
            later.iter().map(|problem| problem.title.clone()).collect()
        }
        _ => Vec::new(),
    }
}

/// Returns the text for `grader check --case`: one test case's result, with its input and all of
/// its output.
pub fn case_text(feedback: &Feedback, case: &CaseResult) -> String {
    let mut paragraphs = vec![result_text(case)];
    paragraphs.push(indent(&feedback.compiler_messages, 2));
    if let Some(exchange) = &case.exchange {
        paragraphs.push(exchange_text(exchange, usize::MAX));
    }
    if let Some(problem) = feedback.problems.first() {
        paragraphs.push(hint_line(problem.hint.as_ref()));
    }
    if let Some(convention) = &feedback.convention {
        paragraphs.push(indent(convention, 2));
    }
    join(paragraphs)
}

/// Returns the text that `grader check` prints after it has searched for the line with the bug. The
/// text includes the new score if the score has been adjusted, and is empty if no line was found.
pub fn repair_text(feedback: &Feedback) -> String {
    match feedback.repair {
        Some(_) if feedback.steps.is_empty() => format!("\n{}", bug_locations(feedback)),
        Some(_) => format!(
            "\n{}\n{}",
            bug_locations(feedback),
            score(feedback, Detail::FirstProblem)
        ),
        None => String::new(),
    }
}

pub(super) fn compiler_text(feedback: &Feedback) -> String {
    match feedback.compiler_messages.as_str() {
        "" => String::new(),
        messages => format!(
            "{HEADING}The compiler says{HEADING:#}\n{}",
            indent(messages, 2)
        ),
    }
}

/// Returns the file, line and explanation of each bug that an automatic fix found.
pub(super) fn bug_locations(feedback: &Feedback) -> String {
    let mut text = String::new();
    if feedback.repair.is_some() && !feedback.cases.iter().any(CaseResult::is_failure) {
        text += "You lose no points for this, but one line stops your program from doing what the \
                 handout says.\n";
    }
    for edit in feedback.repair.iter().flat_map(|repair| &repair.edits) {
        text += &format!(
            "{HEADING}Look at {}, line {}{HEADING:#}\n",
            one_line(&edit.file),
            edit.line
        );
        text += &indent(&format!("{} | {}", edit.line, edit.before), 4);
        text += &indent(&edit.problem, 2);
        text += &quote(
            "One way to fix it",
            edit.diff.as_deref().unwrap_or_default(),
            usize::MAX,
        );
    }
    text
}

fn rubric_mark(mark: &RubricMark) -> String {
    let group = mark
        .group
        .as_ref()
        .map_or(String::new(), |title| format!(" in {title}"));
    format!("{} ({}{group})", mark.title, signed(mark.points))
}

fn line_comment(comment: &LineComment) -> String {
    let (file, line) = (one_line(&comment.file), comment.line);
    format!("{HEADING}Your marker's comment on {file}, line {line}{HEADING:#}\n")
        + &indent(&format!("{line} | {}", comment.code), 4)
        + &indent(&comment.text, 2)
}

fn heading(feedback: &Feedback) -> String {
    let who = if feedback.names.is_empty() {
        feedback.id.clone()
    } else {
        feedback.names.join(", ")
    };
    format!(
        "{HEADING}{}{HEADING:#}\n{}\n",
        one_line(&feedback.title),
        one_line(&who)
    )
}

pub(super) fn groups(feedback: &Feedback) -> String {
    if feedback.score.is_none() {
        return String::new();
    }
    let width = feedback
        .groups
        .iter()
        .map(|group| group.title.chars().count())
        .max()
        .unwrap_or(0);
    let mut text = String::new();
    for group in &feedback.groups {
        let (mark, title) = (group_mark(group), one_line(&group.title));
        let (worth, cases) = (group_points(group), group_cases(group));
        text += format!("{mark} {title:width$}  {worth:>11}  {cases}").trim_end();
        text.push('\n');
    }
    text
}

fn group_mark(group: &GroupScore) -> String {
    match group.score {
        Some(score) if score < group.max_score && group.manual => "-".into(),
        Some(score) if score < group.max_score => tick_or_cross(false),
        Some(_) if group.max_score > 0.0 || (group.passed > 0 && group.passed == group.scored) => {
            tick_or_cross(true)
        }
        _ => "-".into(),
    }
}

fn group_points(group: &GroupScore) -> String {
    match group.score {
        None => format!("? / {}", points(group.max_score)),
        Some(score) if group.max_score > 0.0 => {
            format!("{} / {}", points(score), points(group.max_score))
        }
        Some(score) if score < 0.0 => points(score),
        Some(_) => String::new(),
    }
}

fn group_cases(group: &GroupScore) -> String {
    match group {
        GroupScore { manual: true, .. } => "marked by hand".into(),
        GroupScore {
            requirement: true, ..
        } => "checked in the source code".into(),
        GroupScore { hidden: true, .. } => "hidden test cases".into(),
        GroupScore { scored: 0, .. } => "no effect on the score".into(),
        _ => format!(
            "{} of {} passed",
            group.passed,
            counted(group.scored, "test case")
        ),
    }
}

pub(super) fn requirements(feedback: &Feedback) -> String {
    if feedback.requirements.is_empty() {
        return String::new();
    }
    let mut text = format!("{HEADING}Checks of your source code{HEADING:#}\n");
    for result in &feedback.requirements {
        let mark = result.met.map_or("?".into(), tick_or_cross);
        text += &format!(
            "{mark} {}: {}\n",
            one_line(&result.title),
            one_line(&result.seen())
        );
    }
    text
}

fn notes(feedback: &Feedback) -> Vec<String> {
    let mut notes: Vec<String> = feedback
        .convention
        .iter()
        .chain(&feedback.notes)
        .cloned()
        .collect();
    if let Some(case) = feedback.skipped().next() {
        notes.push(format!(
            "{} skipped: {}.",
            counted(feedback.skipped().count(), "test case"),
            case.finding.message
        ));
    }
    notes
}

pub(super) fn problem_text(label: &str, problem: &Problem) -> String {
    let case = &problem.example;
    let title = format!(
        "{HEADING}{label}: {}{HEADING:#}\n",
        uncapitalised(&problem.title)
    );
    let hint = hint_line(problem.hint.as_ref());
    if case.finding.verdict == Verdict::BuildFailed && case.finding.detail.is_none() {
        return format!(
            "{title}{} {}\n{hint}",
            tick_or_cross(false),
            one_line(&case.finding.message)
        );
    }
    let mut text = title + &result_text(case);
    if let Some(exchange) = &case.exchange
        && !is_clear_without_output(&case.finding)
    {
        text += &exchange_text(exchange, OUTPUT_LINES);
    }
    if !problem.also.is_empty() {
        // Do not call wrong outputs "the same problem", because each may be wrong in a different
        // way.
        let beginning = match case.finding.bug {
            Some(Bug::WrongOutput) => "The output is also wrong for",
            _ => "The same problem happens in",
        };
        let count = counted(problem.also.len(), "more test case");
        text += &indent(
            &format!("{beginning} {count}: {}.", text::list(&problem.also)),
            2,
        );
    }
    text + &hint + &indent(&format!("Run it again: {}", problem.command), 2)
}

/// Returns whether a finding can be understood without the program's input and output, because it
/// has a board, a list of calls or a detailed explanation. A comparison with the expected output,
/// or a memory leak, still needs the input.
fn is_clear_without_output(finding: &Finding) -> bool {
    let is_spelled_out = finding.verdict == Verdict::Invalid && finding.detail.is_some();
    finding.drawing.is_some()
        || !finding.calls.is_empty()
        || (is_spelled_out && !matches!(finding.bug, Some(Bug::WrongOutput | Bug::MemoryLeak)))
}

fn result_text(case: &CaseResult) -> String {
    let mark = if case.passed || case.scored {
        tick_or_cross(case.passed)
    } else {
        "-".into()
    };
    marked_finding(&mark, case.title(), &case.finding)
}

/// Returns the text for `grader verify`: the verdict on one output, with a tick or a cross.
pub fn finding_text(label: &str, finding: &Finding) -> String {
    marked_finding(&tick_or_cross(finding.verdict.is_right()), label, finding)
}

fn marked_finding(mark: &str, label: &str, finding: &Finding) -> String {
    let mut text = format!(
        "{mark} {}: {}\n",
        one_line(label),
        one_line(&finding.message)
    );
    if let Some(drawing) = &finding.drawing {
        text += &format!("\n{}\n", indent(&draw(drawing), 6));
    }
    text + &indent(finding.detail.as_deref().unwrap_or_default(), 2)
}

pub(super) fn exchange_text(exchange: &Exchange, most_lines: usize) -> String {
    let (label, output) = match &exchange.conversation {
        Some(conversation) => (
            "Output (the input is shown in «» where your program read it)",
            conversation,
        ),
        None => ("Output", &exchange.output),
    };
    quote("Input", &exchange.input, most_lines)
        + &quote(label, output, most_lines)
        + &quote("Errors", &exchange.errors, most_lines)
}

fn quote(label: &str, text: &str, most_lines: usize) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let left_out = lines.len().saturating_sub(most_lines);
    let mut quoted = match left_out {
        _ if lines.is_empty() => return String::new(),
        0 => format!("  {label}:\n"),
        _ => format!("  {label}, last {most_lines} lines:\n"),
    };
    for line in &lines[left_out..] {
        quoted += &indent(&format!("| {line}"), 4);
    }
    quoted
}

pub(super) fn score(feedback: &Feedback, detail: Detail) -> String {
    let Some(score) = feedback.score else {
        return "No score yet: your work could not be graded automatically. This is not a zero.\n"
            .into();
    };
    let mut text = String::new();
    if !feedback.steps.is_empty() && !feedback.groups.is_empty() {
        let earned: f64 = feedback.groups.iter().filter_map(|group| group.score).sum();
        text += &format!("{:>7}  from the test groups above\n", points(earned));
    }
    for step in &feedback.steps {
        text += &format!("{:>7}  {}\n", signed(step.change), one_line(&step.reason));
    }
    let style = if score >= feedback.max_score {
        GOOD
    } else {
        HEADING
    };
    text += &format!(
        "{style}Score: {} / {}{style:#}\n",
        points(score),
        points(feedback.max_score)
    );
    if feedback.points_not_checked > 0.0 {
        text += &format!(
            "Your instructor also runs hidden test cases, which are worth {} more points.\n",
            points(feedback.points_not_checked)
        );
    }
    if feedback.provisional && detail == Detail::AllProblems {
        text += "This score may change: your instructor will review your work.\n";
    }
    text
}
