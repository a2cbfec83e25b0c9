//! Calculates one student's mark for a project.
//!
//! Each part adds its weight multiplied by its score as a fraction of its maximum. A part that was
//! not handed in adds nothing. Free late days are spent on the parts in the order of their
//! deadlines, and a part that uses some is scored again with a smaller late penalty.

use anyhow::Context;

use super::definition::{Project, ProjectPart};
use crate::course::across_parts::Participant;
use crate::marks::{Marking, round};
use crate::report::{Feedback, PartFeedback, ProjectFeedback};
use crate::results::Graded;
use crate::text::{counted, joined, points};

pub struct MarkCalculator<'a> {
    project: &'a Project,
    /// The index and the marking decisions of each part, sorted by deadline. This is empty if the
    /// project has no free late days.
    by_deadline: Vec<(usize, Marking<'a>)>,
}

impl<'a> MarkCalculator<'a> {
    pub fn new(project: &'a Project) -> Self {
        let parts = project.parts.iter().enumerate();
        let mut by_deadline = Vec::from_iter(parts.filter_map(|(place, part)| {
            let (snapshot, journal) = part.snapshot.as_ref()?;
            Some((place, Marking::new(&snapshot.assignment, &journal.ledger)))
        }));
        by_deadline.sort_by_key(|(place, _)| project.parts[*place].due());
        Self {
            project,
            by_deadline,
        }
    }

    /// Calculates the student's mark, and returns it with the feedback that explains it.
    pub fn mark(&self, id: String, participant: &Participant) -> anyhow::Result<ProjectFeedback> {
        let mut work = Vec::from_iter(participant.work.iter().map(|graded| graded.cloned()));
        let free_late_days = self.spend_free_late_days(&mut work)?;
        let (mut parts, mut held_back) = (
            Vec::new(),
            Vec::from_iter(participant.match_problem.clone()),
        );
        for (part, graded) in self.project.parts.iter().zip(&work) {
            if graded
                .as_ref()
                .is_some_and(|graded| graded.needs_review || graded.score.is_none())
            {
                held_back.push(format!(
                    "the work for the part in {} needs review",
                    part.folder.display()
                ));
            }
            parts.push(weighted(part, graded.as_ref()));
        }
        // Add up the unrounded shares, so that three full thirds make exactly 100.
        let score: Option<f64> = parts.iter().map(|part| part.earned).sum();
        Ok(ProjectFeedback {
            title: self.project.name.clone(),
            id,
            student: participant.student.clone(),
            score: score
                .map(round)
                .filter(|_| participant.match_problem.is_none()),
            max_score: Project::MAX_SCORE,
            provisional: !held_back.is_empty(),
            review_reasons: held_back,
            free_late_days,
            parts,
        })
    }

    /// Spends the student's free late days, which reduces the late penalties in `work`. Returns a
    /// sentence for the student about how the days were used, or `None` if the project has no free
    /// late days.
    fn spend_free_late_days(&self, work: &mut [Option<Graded>]) -> anyhow::Result<Option<String>> {
        let budget = self.project.free_late_days;
        let (mut left, mut spent) = (budget, Vec::new());
        for (place, marking) in &self.by_deadline {
            let (part, Some(graded)) = (&self.project.parts[*place], &mut work[*place]) else {
                continue;
            };
            let mut works = part
                .snapshot
                .iter()
                .flat_map(|(snapshot, _)| &snapshot.record.works);
            let examined = works.find(|work| work.submission.id == graded.submission_id());
            let examined = examined.with_context(|| {
                format!(
                    "the results in {} are incomplete. Run `grader grade` for that part again",
                    part.folder.display()
                )
            })?;
            // Take only the new score and its explanation. Whether the part needs review was
            // decided without the free days.
            let again = examined.with_free_late_days(marking, &graded.id, left);
            if again.free_late_days_spent > 0 {
                left -= again.free_late_days_spent;
                spent.push(format!(
                    "{} on {}",
                    again.free_late_days_spent, part.results.title
                ));
                (graded.score, graded.steps) = (again.score, again.steps);
            }
        }
        Ok((budget > 0).then(|| {
            format!(
                "You had {} for this project. You used {}, which leaves {left}.",
                counted(budget as usize, "free late day"),
                joined(&spent).unwrap_or("none".into())
            )
        }))
    }
}

/// Returns the points that a part adds to the project's mark, or `None` if the work has no score. A
/// part that was not handed in adds 0.
fn share(part: &ProjectPart, graded: Option<&Graded>) -> Option<f64> {
    match graded {
        Some(graded) if graded.max_score > 0.0 => {
            Some(part.weight * graded.score? / graded.max_score)
        }
        _ => Some(0.0),
    }
}

/// Returns a part's share of the mark, with the calculation written out for the student.
fn weighted(part: &ProjectPart, graded: Option<&Graded>) -> PartFeedback {
    let weight = points(part.weight);
    PartFeedback {
        title: part.results.title.clone(),
        weight: part.weight,
        earned: share(part, graded),
        arithmetic: match graded.map(|graded| (graded.score, graded.max_score)) {
            Some((Some(score), most)) => format!("{} / {} × {weight}", points(score), points(most)),
            Some((None, _)) => format!("not graded yet, and worth up to {weight}"),
            None => format!("nothing was handed in, so it counts as 0 of {weight}"),
        },
        feedback: graded.map(|graded| Feedback::new(&part.results, graded)),
    }
}
