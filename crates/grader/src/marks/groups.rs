//! The points that each group's cases earn.

use super::sum::round;
use crate::assignment::{Assignment, Group, GroupKind};
use crate::results::{Bug, CaseResult, Examination, GroupScore, Verdict};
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
            continue;
        }
        let mut cases: Vec<&mut CaseResult> = examination
            .cases
            .iter_mut()
            .filter(|case| case.group == group.name)
            .collect();
        cases
            .iter_mut()
            .for_each(|case| case.scored &= counts(group, case));
        let scored = cases.iter().filter(|case| case.scored).count();
        let passed = cases
            .iter()
            .filter(|case| case.scored && case.passed)
            .count();
        let failed = cases.iter().filter(|case| case.scored && !case.passed);
        let partial: f64 = failed
            .filter_map(|case| assignment.partial_credit.get(&case.finding.bug?))
            .sum();
        let score = match group.kind {
            GroupKind::Penalty(penalty) => {
                Some(-penalty * share((scored - passed) as f64, cases.len()))
            }
            GroupKind::Manual => None,
            GroupKind::Shared | GroupKind::Note => {
                Some(group.points * share(passed as f64 + partial, scored))
            }
        };
        scores.push(GroupScore {
            name: group.name.clone(),
            title: group.title.clone(),
            score: score.map(round),
            max_score: group.points,
            passed,
            scored,
            hidden: group.hidden,
            manual: group.kind == GroupKind::Manual,
            hint: group.hint.clone(),
        });
    }
    let notes = partial_credit_notes(assignment, &examination.cases);
    examination.notes.extend(notes);
    scores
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

/// The points of the groups that have cases, before any penalty. `marked` gives a mark that replaces a group's own.
pub fn earned_by_cases(groups: &[GroupScore], marked: impl Fn(&GroupScore) -> Option<f64>) -> f64 {
    let automatic = groups.iter().filter(|group| !group.manual);
    automatic
        .filter_map(|group| marked(group).or(group.score))
        .filter(|score| *score > 0.0)
        .sum()
}

fn partial_credit_notes(assignment: &Assignment, cases: &[CaseResult]) -> Vec<String> {
    let shows = |bug: Bug| {
        cases.iter().any(|case| {
            case.scored && !case.hidden && !case.passed && case.finding.bug == Some(bug)
        })
    };
    let given = assignment
        .partial_credit
        .iter()
        .filter(|(bug, share)| shows(**bug) && **share > 0.0);
    let note = |(bug, share): (&Bug, &f64)| {
        format!(
            "Each case that fails because {} still earns {}% of its points.",
            bug.title().to_lowercase(),
            points(share * 100.0)
        )
    };
    given.map(note).collect()
}

fn counts(group: &Group, case: &CaseResult) -> bool {
    match group.kind {
        // A penalty is for a wrong answer, and a program that never ran gave none.
        GroupKind::Penalty(penalty) => {
            penalty > 0.0
                && !matches!(
                    case.finding.verdict,
                    Verdict::BuildFailed | Verdict::Skipped | Verdict::GraderError
                )
        }
        _ => group.points > 0.0,
    }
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
