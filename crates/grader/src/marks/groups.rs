//! The points that each group's cases earn.

use super::requirements;
use super::sum::round;
use crate::assignment::{Assignment, Group, GroupKind};
use crate::results::{Bug, CaseResult, Examination, GroupScore};
use crate::text::points;

/// Scores each group, and settles which of its cases count.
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

/// Lessens the penalties until together they take no more than `earned`.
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

/// The points of the groups that have cases, before any penalty. `marked` gives a mark that
/// replaces a group's own.
pub fn earned_by_cases(groups: &[GroupScore], marked: impl Fn(&GroupScore) -> Option<f64>) -> f64 {
    let automatic = groups.iter().filter(|group| !group.manual);
    automatic
        .filter_map(|group| marked(group).or(group.score))
        .filter(|score| *score > 0.0)
        .sum()
}

/// What the grader alone gives the work, out of the points that no person marks.
#[derive(Clone, Copy)]
pub(super) struct AutomaticScore {
    pub earned: f64,
    pub most: f64,
}

impl AutomaticScore {
    /// The sum of the groups that have cases or requirements, penalties included.
    pub fn of(groups: &[GroupScore]) -> Self {
        let automatic = groups.iter().filter(|group| !group.manual);
        Self {
            earned: round(automatic.clone().filter_map(|group| group.score).sum()),
            most: round(automatic.map(|group| round(group.max_score)).sum()),
        }
    }
}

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
                "Each case whose output shows that {cause} still earns {percent}% of its points."
            ));
        }
    }
    notes
}

/// A penalty is for a wrong answer, and a program that never ran gave none.
fn is_excused(group: &Group, case: &CaseResult) -> bool {
    matches!(group.kind, GroupKind::Penalty(_)) && case.finding.verdict.was_not_run()
}

/// Another convention needs no note from here: the examination always names it.
fn turn_into_notes(group: &Group, examination: &mut Examination) {
    let cases = examination
        .cases
        .extract_if(.., |case| case.group == group.name);
    let noted = cases.filter(|case| !case.hidden && case.finding.bug == Some(Bug::AcceptsBadInput));
    let notes = noted.map(|case| {
        format!(
            "This costs nothing, but {} ({}).",
            case.finding.message, case.name
        )
    });
    examination.notes.extend(notes);
}

fn share(part: f64, whole: usize) -> f64 {
    part / whole.max(1) as f64
}
