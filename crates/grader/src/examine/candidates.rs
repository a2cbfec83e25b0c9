//! Chooses which of a submission's programs to grade, by examining them.
//!
//! A submission may have several files with a `main`, or sources in several languages. The most
//! likely program is examined first, and is chosen if nothing is wrong with it. Otherwise the other
//! programs are examined too, and the best is chosen.

use super::examiner::Examiner;
use crate::build::Sources;
use crate::judges::CaseListener;
use crate::results::{Doubt, DoubtTopic, Examination, Finding, Verdict};
use crate::submission::Submission;
use crate::text::list;

/// The examination of the program that was chosen.
pub struct ChosenProgram {
    pub examination: Examination,
    /// The program's index in [`Submission::programs`].
    pub program: usize,
}

/// Examines a submission's programs and returns the best one. If the submission was rejected or has
/// no usable program, every test case gets a finding that says why.
pub fn examine_submission(
    examiner: &Examiner,
    submission: &Submission,
    listener: Option<CaseListener>,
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

fn best_of(
    examiner: &Examiner,
    programs: &[Sources],
    listener: Option<CaseListener>,
) -> ChosenProgram {
    // Report progress only if there is one program. Otherwise the student could be shown failures
    // of a program that is not chosen.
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
        // If the grader or the machine failed on the best program so far, only a flawless program
        // may replace it. A failure of ours must not cause a worse program to be graded.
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

/// A summary of what is wrong with a program, for comparing programs. A smaller value is better,
/// and the fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    has_no_score: bool,
    failed_cases: usize,
    /// The number of reasons for review and of unmet or unclear requirements. It is 0 unless the
    /// program passes every test case.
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
    let doubts = doubts.filter(|doubt| doubt.topic() == DoubtTopic::Program);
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

/// If there was more than one program, adds a note that tells the student which was graded, and a
/// reason for review. That reason is dropped later if the program earns full marks.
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
            "The grader used {} as your program, and did not use {}. Hand in only one program.",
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
        let note = format!("Your {graded} program was graded. Your {other} code was not used.");
        examination.notes.insert(0, note);
        examination
            .doubts
            .push(Doubt::TwoLanguages { graded, other });
    }
}
