//! Finds the reasons why a marker should review a class, when using the class in trial searches for
//! a tour did not show whether it is correct. An untested method costs no marks, and needs review
//! only if it could be a wrong attempt at something that a search needs. The student is not told,
//! because these reasons are guesses.

use super::assessment::{Assessment, Assessments, SearchRole};
use super::driver::{Driver, TestedClass};
use super::harness::{HarnessCall, HarnessClient};
use super::names::{self, FREE_WORDS, FULL_WORDS, LEGAL_WORDS, VISITED_WORDS};
use super::searches::SHORT;
use super::settings::ClassTopic;
use super::signature::{is_about_rows, slots};
use crate::sandbox::SandboxError;
use crate::source::class::{CallForm, Method};

/// Returns the reasons to review the class, each as a clause with no full stop. The `unwritten`
/// methods are skipped, because they have already lost marks.
pub fn find(subject: &TestedClass, assessments: &Assessments, unwritten: &[usize]) -> Vec<String> {
    let class = subject.class;
    let mut reasons = Vec::new();
    for (index, method) in class.methods.iter().enumerate() {
        let is_settled = unwritten.contains(&index)
            || subject.sizing.role_of(index).is_some()
            || method.called == CallForm::Constructor;
        let seen = match assessments.methods.get(&index) {
            _ if is_settled => None,
            Some(assessment) => name_mismatch(subject, method, assessment, assessments),
            None if assessments.explained.contains(&index) && !names::says(method, &FULL_WORDS) => {
                None
            }
            None => possible_purpose(subject, method, assessments)
                .map(|job| format!("could not be tested, and may be meant to {job}")),
        };
        reasons.extend(seen.map(|seen| format!("`{}` {seen}", method.declaration)));
    }
    let is_usable = |index: &usize| class.methods[*index].is_public;
    let mut tested = assessments
        .methods
        .iter()
        .filter(|(_, one)| one.role != SearchRole::Print);
    if tested.next().is_none() || !subject.callable.iter().any(is_usable) {
        reasons = vec!["the class has no public method that a search for a tour could use".into()];
    } else if reasons.is_empty()
        && unwritten.is_empty()
        && !assessments.has_topic(ClassTopic::Marking)
    {
        reasons.push("no method was found that marks a square as visited".into());
    }
    if class.untried > 0 {
        reasons.push(format!(
            "the class has too many methods, so {} of them were not tested",
            class.untried
        ));
    }
    reasons
}

/// Returns the job in a search that an untested method might be meant for, such as "mark a square",
/// or `None` if the method needs no review.
fn possible_purpose(
    subject: &TestedClass,
    method: &Method,
    assessments: &Assessments,
) -> Option<&'static str> {
    let class = subject.class;
    let lacks = |topic: ClassTopic| !assessments.has_topic(topic);
    let is_helper = assessments
        .right()
        .any(|(caller, _)| class.methods[caller].calls(method));
    let uses_members =
        class.uses_board(method) || class.uses_size(method) || class.uses_other_data(method);
    // Skip a method with a loop. If it writes to `m_board`, it probably clears the whole board or
    // runs a search of its own.
    let changes_a_square = !method.has_loop()
        && (class.stores_in_board(method)
            || (method.returns_nothing
                && class.uses_board(method)
                && slots(method) > 0
                && !method.is_const));
    let has_test_word = [&LEGAL_WORDS[..], &FREE_WORDS, &VISITED_WORDS]
        .iter()
        .any(|words| names::says(method, words));
    let takes_a_square = !method.parameters.is_empty() && !method.has_loop();
    Some(match method.returns_bool && uses_members {
        _ if is_helper => return None,
        _ if changes_a_square && lacks(ClassTopic::Marking) => "mark a square as visited",
        _ if changes_a_square && lacks(ClassTopic::Undoing) => "undo a move",
        true if takes_a_square && (has_test_word || lacks(ClassTopic::Squares)) => {
            "check whether a square is free"
        }
        true if method.parameters.is_empty()
            && lacks(ClassTopic::Progress)
            && (class.uses_other_data(method) || names::says(method, &FULL_WORDS)) =>
        {
            "tell when the board is full"
        }
        _ => return None,
    })
}

/// Returns a reason for review if a method does one job correctly, but may have been meant for
/// another. For example, `isFree` may return true for visited squares. Returns `None` if nothing
/// suggests a mismatch.
fn name_mismatch(
    subject: &TestedClass,
    method: &Method,
    assessment: &Assessment,
    assessments: &Assessments,
) -> Option<String> {
    let says = |words: &[&str]| names::says(method, words);
    let roles = assessments.right().map(|(_, role)| role);
    let count = |wanted: &[SearchRole]| roles.clone().filter(|role| wanted.contains(role)).count();
    let is_reversed = match assessment.says_true {
        true => says(&VISITED_WORDS),
        false => says(&FREE_WORDS) || says(&LEGAL_WORDS),
    };
    let is_suspect = match assessment.role {
        _ if assessment.failure.is_some() => false,
        SearchRole::Legal | SearchRole::Free if is_reversed && method.returns_bool => true,
        // A method that checks only the edges is enough if something else checks for visited
        // squares: another test, or a marking method that can reject a move.
        SearchRole::OnBoard => {
            let can_refuse = assessments.right().any(|(marker, role)| {
                role == SearchRole::Mark && !subject.class.methods[marker].returns_nothing
            });
            let is_whole_by_name = says(&LEGAL_WORDS) || says(&FREE_WORDS);
            let is_only_test =
                count(&[SearchRole::Free, SearchRole::Legal, SearchRole::Number]) == 0;
            let has_wrong_test = assessments
                .methods
                .values()
                .any(|one| one.role.topic() == ClassTopic::Squares && one.failure.is_some());
            (is_only_test && (is_whole_by_name || !(can_refuse || has_wrong_test)))
                || (is_whole_by_name
                    && (count(&[SearchRole::OnBoard]) > 1 || subject.class.uses_board(method)))
        }
        SearchRole::Free => {
            says(&LEGAL_WORDS)
                && (count(&[SearchRole::Free]) > 1 || count(&[SearchRole::OnBoard]) == 0)
        }
        SearchRole::Full => !assessment.says_true && says(&FULL_WORDS),
        // An undo method with the bug `m_board[y][x] = 1;` behaves like a method that marks the
        // starting square.
        SearchRole::Start => {
            !assessments.has_topic(ClassTopic::Undoing) && assessments.has_right(SearchRole::Mark)
        }
        _ => false,
    };
    let job = assessment.role.description();
    let answer = if is_reversed || assessment.role == SearchRole::Full {
        ", but its answer is the opposite of what its name suggests"
    } else {
        " and does nothing else, but the student may have meant it to do more or something \
         different"
    };
    is_suspect.then(|| format!("{job}{answer}"))
}

/// Returns a reason for review for each getter that returns the wrong side, such as a `getCols`
/// that returns the number of rows. A search that checks the edges itself depends on these getters.
pub fn swapped_getters(
    harness: &mut HarnessClient,
    subject: &TestedClass,
) -> Result<Vec<String>, SandboxError> {
    let mut getters = subject.callable.to_vec();
    getters.retain(|&index| {
        let method = &subject.class.methods[index];
        method.parameters.is_empty()
            && !method.returns_nothing
            && !method.has_loop()
            && is_about_rows(&method.name).is_some()
    });
    let setup = subject
        .trial(Driver::BY_GRADER, &SHORT, &[], |_| None)
        .lines;
    let scripts = getters.iter().map(|&index| {
        setup
            .iter()
            .map(|line| line.call)
            .chain([HarnessCall::new(index, &[])])
            .collect()
    });
    let answers = harness.run(&Vec::from_iter(scripts))?;
    let swapped = getters.iter().zip(answers).filter_map(|(&index, seen)| {
        let method = &subject.class.methods[index];
        let (side, count, other) = match is_about_rows(&method.name)? {
            true => ("columns", SHORT.size.cols, &subject.class.cols),
            false => ("rows", SHORT.size.rows, &subject.class.rows),
        };
        let is_swapped =
            seen.last()?.answer() == Some(count as i64) && method.mentions(other.as_ref()?);
        is_swapped.then(|| {
            format!(
                "`{}` returns the number of {side}, which is not what its name suggests",
                method.declaration
            )
        })
    });
    Ok(swapped.collect())
}
