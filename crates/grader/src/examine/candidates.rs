//! Chooses among a submission's programs by trying them.
//!
//! A submission may have several files with a `main`, or sources in several languages. The likeliest
//! program is examined first. If it passes everything it is the answer, and otherwise the others are
//! examined too and the best is kept.

use super::examiner::Examiner;
use crate::build::Sources;
use crate::judges::Listener;
use crate::results::{Doubt, Examination, Finding, Topic, Verdict};
use crate::submission::Submission;
use crate::text::list;

/// The examination of the program that was chosen.
pub struct ChosenProgram {
    pub examination: Examination,
    /// Its place among [`Submission::programs`].
    pub program: usize,
}

pub fn examine_submission(
    examiner: &Examiner,
    submission: &Submission,
    listener: Option<Listener>,
) -> ChosenProgram {
    let examination = match &submission.refused {
        Some(reason) => examiner.without_a_run(Finding::new(Verdict::Skipped, reason)),
        None => {
            match examiner.catch_grader_failure(|| Ok(submission.programs(examiner.assignment)?)) {
                Ok(Ok(programs)) => return best_of(examiner, &programs, listener),
                Ok(Err(reason)) => Examination {
                    language: (submission.language.as_ref())
                        .map(|key| examiner.assignment.languages[key].name.clone()),
                    ..examiner.finish_examination(|| Ok(examiner.failed_to_compile(&reason)))
                },
                Err(failure) => *failure,
            }
        }
    };
    ChosenProgram {
        examination,
        program: 0,
    }
}

fn best_of(examiner: &Examiner, programs: &[Sources], listener: Option<Listener>) -> ChosenProgram {
    // A failure of a program that may not be chosen is not worth telling.
    let listener = listener.filter(|_| programs.len() == 1);
    let mut best = ChosenProgram {
        examination: examiner.examine_in_full(&programs[0], listener),
        program: 0,
    };
    let mut unrepeatable = best.examination.unrepeatable;
    for (program, sources) in programs.iter().enumerate().skip(1) {
        if flaws(&best.examination) == Flaws::NONE {
            break;
        }
        let examination = examiner.examine_in_full(sources, None);
        unrepeatable |= examination.unrepeatable;
        // A failure of the machine must not hand the mark to a program that is merely less bad.
        let may_replace = best.examination.error.is_none() || flaws(&examination) == Flaws::NONE;
        if may_replace && flaws(&examination) < flaws(&best.examination) {
            best = ChosenProgram {
                examination,
                program,
            };
        }
    }
    best.examination.unrepeatable = unrepeatable;
    record_the_choice(examiner, programs, &mut best);
    best
}

/// What is wrong with a program. Less is better, and the earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    has_no_score: bool,
    failed_cases: usize,
    /// They count only in a program that passes every case.
    other_flaws: usize,
}

impl Flaws {
    const NONE: Self = Self {
        has_no_score: false,
        failed_cases: 0,
        other_flaws: 0,
    };
}

fn flaws(examination: &Examination) -> Flaws {
    let failed_cases = examination.failures().count();
    let doubts = examination.doubts.iter();
    let doubts = doubts.filter(|doubt| doubt.topic() == Topic::Program);
    let requirements = examination.requirements.iter();
    let unmet = requirements.filter(|result| result.met != Some(true) || result.unsure.is_some());
    Flaws {
        has_no_score: examination.error.is_some(),
        failed_cases,
        other_flaws: match failed_cases {
            0 => doubts.count() + unmet.count(),
            _ => 0,
        },
    }
}

/// Tells the student which program was graded. The doubts are dropped if it earns full marks.
fn record_the_choice(examiner: &Examiner, programs: &[Sources], best: &mut ChosenProgram) {
    let (graded, examination) = (&programs[best.program], &mut best.examination);
    let name_of = |sources: &Sources| {
        examiner.assignment.languages[&sources.language]
            .name
            .clone()
    };
    let in_its_language = programs
        .iter()
        .filter(|other| other.language == graded.language);
    let mut others = Vec::from_iter(in_its_language.take(1).flat_map(Sources::mains).cloned());
    others.retain(|main| *main != graded.main);
    if !others.is_empty() {
        let note = format!(
            "{} was graded, and not {}. Hand in one program only.",
            graded.main,
            list(&others)
        );
        examination.notes.insert(0, note);
        examination.doubts.push(Doubt::TwoPrograms {
            graded: graded.main.clone(),
            others,
        });
    }
    if let Some(other) = programs
        .iter()
        .find(|other| other.language != graded.language)
    {
        let (graded, other) = (name_of(graded), name_of(other));
        let note = format!("Your {graded} program was graded, and not your {other} code.");
        examination.notes.insert(0, note);
        examination
            .doubts
            .push(Doubt::TwoLanguages { graded, other });
    }
}
