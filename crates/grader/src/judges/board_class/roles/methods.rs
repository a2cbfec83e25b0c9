//! Finds out what each method of the student's class is for (its role), and records which methods
//! are correct. The class's convention (how it numbers and stores its squares) is not known in
//! advance. So this module uses the class for a few short knight's tour searches under each
//! possible convention, and keeps the results of the convention that fits best.

use super::assessment::{Assessments, SearchRole};
use super::convention::ClassConvention;
use super::driver::{Driver, TestedClass};
use super::harness::HarnessClient;
use super::outcome::{Outcomes, wrong};
use super::settings::ClassTopic;
use super::{
    code, failure_message, marking, printing, progress, review_reasons, square_tests, undoing,
};
use crate::results::Bug;
use crate::sandbox::SandboxError;
use crate::source::class::{CallForm, ClassOutline};

/// The largest number of correct marking methods that are tested further. Each may have its own
/// undo method and move count, but a class needs only one or two.
const MOST_DRIVERS: usize = 3;

/// Works out how the student's class numbers and stores its squares (its convention), such as
/// `m_board[y][x]` counted from 0. Returns `subject` with the convention that fits best, and what
/// testing each method showed under that convention. `is_zeroed` says whether all the squares of a
/// new board are 0 under a given convention.
pub fn search<'a>(
    harness: &mut HarnessClient,
    subject: TestedClass<'a>,
    is_zeroed: impl Fn(ClassConvention) -> bool,
) -> Result<(TestedClass<'a>, Assessments), SandboxError> {
    let unwritten = unwritten(subject.class);
    let mut tried = Vec::new();
    // First try the conventions under which some method marks the starting square correctly,
    // because they are the most likely.
    for wants_a_start in [true, false] {
        for (rank, convention) in ClassConvention::all().enumerate() {
            let subject = TestedClass {
                convention,
                ..subject
            };
            if marking::marks_the_start(harness, &subject)? != wants_a_start
                || (convention.is_rare() && !wants_a_start)
            {
                continue;
            }
            let assessments = assess(harness, &subject)?;
            let faults = assessments.faults(subject.class, &unwritten).len()
                + usize::from(!is_zeroed(convention));
            if faults == 0 && review_reasons::find(&subject, &assessments, &unwritten).is_empty() {
                return Ok((subject, assessments));
            }
            let untested = subject.class.methods.len() - assessments.methods.len();
            tried.push(((faults + untested, rank), subject, assessments));
        }
    }
    let best = tried.into_iter().min_by_key(|(badness, ..)| *badness);
    let (_, subject, assessments) = best.expect("the usual conventions are always tried");
    Ok((subject, assessments))
}

fn assess(harness: &mut HarnessClient, subject: &TestedClass) -> Result<Assessments, SandboxError> {
    let mut assessments = Assessments::default();
    let mut drivers = marking::check(harness, subject, &mut assessments)?.into_iter();
    let first = drivers.next().unwrap_or(Driver::BY_GRADER);
    assess_with(harness, subject, first, &mut assessments)?;
    // A class may have two sets of methods, such as `move` and `undo` as well as `set` and `clear`.
    // So if the first set has a correct method for a topic, a wrong method for that topic is tried
    // again with the next set.
    for driver in drivers.take(MOST_DRIVERS - 1) {
        let mut other = assessments.clone();
        other.methods.retain(|_, one| {
            let mut right = assessments.right();
            one.failure.is_none()
                || one.role.topic() == ClassTopic::Marking
                || !right.any(|(_, role)| role.topic() == one.role.topic())
        });
        assess_with(harness, subject, driver, &mut other)?;
        other.methods.retain(|_, one| one.failure.is_none());
        assessments.methods.append(&mut other.methods);
    }
    Ok(assessments)
}

fn assess_with(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    mut driver: Driver,
    assessments: &mut Assessments,
) -> Result<(), SandboxError> {
    undoing::check(harness, subject, &mut driver, assessments)?;
    square_tests::check(harness, subject, driver, assessments)?;
    progress::check(harness, subject, driver, assessments)?;
    printing::check(harness, subject, driver, assessments)
}

/// Returns the indexes of the methods that have no body, or only a placeholder body.
fn unwritten(class: &ClassOutline) -> Vec<usize> {
    let is_unwritten = |&index: &usize| {
        let method = &class.methods[index];
        method.called != CallForm::Assigned && method.is_unwritten()
    };
    (0..class.methods.len()).filter(is_unwritten).collect()
}

/// Whether the class is only an outline: it has several unwritten methods, and no method was found
/// to be either correct or wrong.
pub fn is_only_stubs(class: &ClassOutline, assessments: &Assessments) -> bool {
    unwritten(class).len() > 1
        && assessments.right().next().is_none()
        && assessments.faults(class, &unwritten(class)).is_empty()
}

pub fn record(
    harness: &mut HarnessClient,
    subject: &TestedClass,
    assessments: &Assessments,
    outcomes: &mut Outcomes,
) -> Result<(), SandboxError> {
    let (class, unwritten) = (subject.class, unwritten(subject.class));
    check_bodies(class, &unwritten, outcomes);
    for (method, role) in assessments.right() {
        outcomes.right(
            role.topic(),
            format!("`{}` {}", class.methods[method].name, role.description()),
        );
    }
    for (method, role, failure) in assessments.faults(class, &unwritten) {
        let fault = failure_message::fault(harness, subject, method, role, failure)?;
        outcomes.faults.push(fault);
    }
    let mut reasons = review_reasons::find(subject, assessments, &unwritten);
    reasons.extend(review_reasons::swapped_getters(harness, subject)?);
    if harness.has_given_up() {
        reasons.push("several calls never finished, so the rest were not tried".into());
    }
    reasons
        .into_iter()
        .for_each(|seen| outcomes.unsure(ClassTopic::Bodies, seen));
    for (index, method) in class.methods.iter().enumerate() {
        let role = assessments
            .methods
            .get(&index)
            .map(|one| one.role.description());
        let role = subject.sizing.role_of(index).or(role);
        if role.is_some()
            || (method.is_public
                && !matches!(method.called, CallForm::Constructor | CallForm::Destructor))
        {
            outcomes.roles.push(method.with_role(role));
        }
    }
    if subject.convention.x_is_row
        && outcomes.faults.is_empty()
        && assessments.has_right(SearchRole::Mark)
    {
        outcomes.notes.push(
            "In your class, `x` is the row and `y` is the column. You lose no marks for this, but \
             in the handout `x` is the column and `y` is the row."
                .into(),
        );
    }
    Ok(())
}

fn check_bodies(class: &ClassOutline, unwritten: &[usize], outcomes: &mut Outcomes) {
    for method in unwritten.iter().map(|&index| &class.methods[index]) {
        let fault = if method.body.is_some() {
            "does nothing yet"
        } else {
            "is declared, but never defined"
        };
        let finding =
            wrong(format!("`{}` {fault}", method.declaration)).with_detail(code::place_of(method));
        // The purpose of an unwritten method is unknown, so the failure is left unproven. A marker
        // decides how much is missing.
        outcomes.add_fault(ClassTopic::Bodies, finding);
    }
    if let Some(defined) = &class.defined_in_header {
        let message = format!(
            "the header {}, line {}, defines `{}`, so in part 2 it would be defined twice and \
             your program would not link",
            defined.file, defined.line, defined.name
        );
        outcomes.wrong(
            ClassTopic::Bodies,
            wrong(message).with_bug(Bug::DefinedTwice),
        );
    }
    if class.has_no_public_members {
        outcomes.wrong(
            ClassTopic::Bodies,
            wrong(
                "nothing in your class is public, so your program in part 2 could not use the \
                 class: add `public:`",
            ),
        );
    } else if [ClassTopic::Size, ClassTopic::Zeros, ClassTopic::Limit]
        .into_iter()
        .all(|topic| outcomes.has_failed(topic))
    {
        outcomes.wrong(
            ClassTopic::Bodies,
            wrong("no constructor or method sets up a new board correctly yet"),
        );
    }
    outcomes.right(
        ClassTopic::Bodies,
        "every method that you declare is also defined",
    );
}
