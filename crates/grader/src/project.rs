//! Calculates one mark for a project that is handed in as several parts, each of which was graded
//! separately.
//!
//! `definition` reads `project.toml`. `course::across_parts` finds each student's work in the
//! parts' results, and `mark` applies the weights and the free late days. The marks are returned in
//! the form of one assignment's results, so that the usual export code can handle them.

mod definition;
mod feedback_folder;
mod mark;

use std::collections::HashSet;

use crate::course::across_parts::participants;
use crate::course::{CourseSite, Roster};
use crate::report::ProjectFeedback;
use crate::results::{Graded, Results};
use crate::text::{list, one_line};
use mark::MarkCalculator;

pub use definition::Project;

pub struct ProjectMarks {
    pub students: Vec<ProjectFeedback>,
    /// The same marks in the form of one assignment's results, with one submission for each
    /// student.
    pub results: Results,
}

impl Project {
    /// Calculates every student's mark for the project. The `gradebook` helps to match a student
    /// whom the parts identify by different kinds of id.
    pub fn marks(
        &self,
        gradebook: Option<(&Roster, &'static dyn CourseSite)>,
    ) -> anyhow::Result<ProjectMarks> {
        let parts = Vec::from_iter(self.parts.iter().map(|part| &part.results));
        let (calculator, mut ids) = (MarkCalculator::new(self), HashSet::new());
        let (mut students, mut submissions) = (Vec::new(), Vec::new());
        for participant in participants(&parts, gradebook) {
            let Some(latest) = participant.work.iter().flatten().last() else {
                continue;
            };
            let numbered = (2..).map(|number| format!("{}-{number}", latest.id));
            let mut names = [latest.id.clone()].into_iter().chain(numbered);
            let id = names
                .find(|id| ids.insert(id.to_lowercase()))
                .unwrap_or_default();
            let feedback = calculator.mark(id, &participant)?;
            // Record the team so that the export skips this student's feedback. A course site would
            // show it to every member of the team.
            let is_in_a_team = latest.team.is_some() || latest.students.len() > 1;
            submissions.push(Graded {
                id: feedback.id.clone(),
                score: feedback.score,
                max_score: feedback.max_score,
                needs_review: feedback.provisional,
                students: vec![participant.student.clone()],
                team: is_in_a_team.then(|| latest.submission_id().into()),
                ..Graded::default()
            });
            students.push(feedback);
        }
        let last = parts.last().expect("a project has a part");
        let results = Results {
            assignment: self.name.clone(),
            title: self.name.clone(),
            submissions,
            missing: Vec::new(),
            ..(*last).clone()
        };
        Ok(ProjectMarks { students, results })
    }
}

impl ProjectMarks {
    /// Returns a warning for each student who did not hand in every part, and for each reason why a
    /// mark is held back from export.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for one in &self.students {
            let (who, missing) = (one.student.label(), one.missing_parts());
            if !missing.is_empty() && one.score.is_some() {
                warnings.push(format!(
                    "{who} handed in nothing for {}, which counts as 0",
                    list(&missing)
                ));
            }
            warnings.extend(
                one.review_reasons
                    .iter()
                    .map(|reason| format!("{who}: {reason}")),
            );
        }
        warnings.iter().map(|warning| one_line(warning)).collect()
    }
}
