//! Works out the points that each test group earns, which is the first stage of scoring. An
//! ordinary group shares its points equally among its scored test cases. A penalty group takes
//! points off for each failure, and a note group only adds notes to the feedback.

use super::requirements;
use super::sum::round;
use crate::assignment::{Assignment, Group, GroupKind};
use crate::results::{Bug, CaseResult, Examination, GroupScore};
use crate::text::points;

/// Returns the score of each group, except the note groups. This also updates `examination`: it
/// marks the test cases that do not count as unscored, and adds notes for the student.
pub(super) fn score_groups(
    assignment: &Assignment,
    examination: &mut Examination,
) -> Vec<GroupScore> {
    let mut scores = Vec::new();
    for group in &assignment.groups {
        if group.kind == GroupKind::Note {
            turn_into_notes(group, examination);
        } else {
            scores.push(score_group(assignment, group, examination));
        }
    }
    let notes = partial_credit_notes(assignment, &examination.cases);
    examination.notes.extend(notes);
    scores
}

fn score_group(
    assignment: &Assignment,
    group: &Group,
    examination: &mut Examination,
) -> GroupScore {
    let (mut all, mut scored, mut passed, mut partial) = (0, 0, 0, 0.0);
    for case in examination
        .cases
        .iter_mut()
        .filter(|case| case.group == group.name)
    {
        case.scored &= !is_excused(group, case);
        all += 1;
        scored += usize::from(case.scored);
        if case.scored && case.passed {
            passed += 1;
        } else if case.scored
            && let Some(bug) = case.finding.seen_bug()
        {
            partial += assignment.partial_credit.get(&bug).unwrap_or(&0.0);
        }
    }
    let score = match group.kind {
        GroupKind::Penalty(penalty) => Some(-penalty * share((scored - passed) as f64, all)),
        GroupKind::Manual => None,
        GroupKind::Requirement { penalty } => {
            Some(requirements::points_for(group, penalty, examination))
        }
        GroupKind::Shared | GroupKind::Note => {
            Some(group.points * share(passed as f64 + partial, scored))
        }
    };
    GroupScore {
        name: group.name.clone(),
        title: group.title.clone(),
        score: score.map(round),
        max_score: group.points,
        passed,
        scored,
        hidden: group.hidden,
        manual: group.kind == GroupKind::Manual,
        requirement: matches!(group.kind, GroupKind::Requirement { .. }),
        hint: group.hint.clone(),
    }
}

/// Reduces the penalties (the negative scores) until together they take off no more than `earned`.
pub fn cap_penalties(groups: &mut [GroupScore], mut earned: f64) {
    for penalty in groups
        .iter_mut()
        .filter_map(|group| group.score.as_mut())
        .filter(|score| **score < 0.0)
    {
        *penalty = round(penalty.max(-earned));
        earned += *penalty;
    }
}

/// Returns the points that the automatically marked groups earn, before any penalty. If `marked`
/// returns a mark for a group, that mark replaces the group's own score.
pub fn earned_by_cases(groups: &[GroupScore], marked: impl Fn(&GroupScore) -> Option<f64>) -> f64 {
    let automatic = groups.iter().filter(|group| !group.manual);
    automatic
        .filter_map(|group| marked(group).or(group.score))
        .filter(|score| *score > 0.0)
        .sum()
}

/// The points that the grader alone gives, out of the `most` that are not marked by hand.
#[derive(Clone, Copy)]
pub(super) struct AutomaticScore {
    pub earned: f64,
    pub most: f64,
}

impl AutomaticScore {
    /// Adds up the groups that are not marked by hand, including their penalties.
    pub fn of(groups: &[GroupScore]) -> Self {
        let automatic = groups.iter().filter(|group| !group.manual);
        Self {
            earned: round(automatic.clone().filter_map(|group| group.score).sum()),
            most: round(automatic.map(|group| round(group.max_score)).sum()),
        }
    }
}

/// Returns a note for each bug that earned partial credit in a visible test case. A saved decision
/// to strike out a note contains the text of the note, so changing the text brings the note back.
fn partial_credit_notes(assignment: &Assignment, cases: &[CaseResult]) -> Vec<String> {
    let failed = cases
        .iter()
        .filter(|case| case.scored && !case.hidden && !case.passed);
    let shown: Vec<Bug> = failed.filter_map(|case| case.finding.seen_bug()).collect();
    let mut notes = Vec::new();
    for (bug, &share) in &assignment.partial_credit {
        if shown.contains(bug) && share > 0.0 {
            let (cause, percent) = (bug.title().to_lowercase(), points(share * 100.0));
            notes.push(format!(
                "A failed test case still earns {percent}% of its points if its problem is that \
                 {cause}."
            ));
        }
    }
    notes
}

/// Whether the test case is in a penalty group and was not run. A penalty is for a wrong answer,
/// and a program that did not run gave no answer.
fn is_excused(group: &Group, case: &CaseResult) -> bool {
    matches!(group.kind, GroupKind::Penalty(_)) && case.finding.verdict.was_not_run()
}

/// Removes a note group's test cases from `examination`, and adds a note for each visible one in
/// which the program accepted invalid input. A different numbering of squares needs no note here,
/// because `examination.convention` reports it.
fn turn_into_notes(group: &Group, examination: &mut Examination) {
    let cases = examination
        .cases
        .extract_if(.., |case| case.group == group.name);
    let noted = cases.filter(|case| !case.hidden && case.finding.bug == Some(Bug::AcceptsBadInput));
    let notes =
        noted.map(|case| format!("You lose no points for this, but {}.", case.finding.message));
    examination.notes.extend(notes);
}

fn share(part: f64, whole: usize) -> f64 {
    part / whole.max(1) as f64
}
