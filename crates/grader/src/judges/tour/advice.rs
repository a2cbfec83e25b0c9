//! Advice for an instructor whose model answer does not match the `[judge.tour]` table. The model
//! answer is assumed to be correct, so each difference is reported as a key of the table to change.
//! `grader assignment validate` shows this advice.

use super::habits::SolverHabits;
use super::reply::Reply;
use super::settings::{Prints, RequiredSearch, Start, TourJudge};
use super::trials::CaseRun;
use super::warnsdorff;
use crate::judges::judgement::JudgedCase;
use crate::results::{Bug, CaseResult, Verdict};
use crate::transcript;

/// Returns the changes to `assignment.toml` that would make it match this program.
pub fn for_a_model(
    habits: &SolverHabits,
    trials: &[CaseRun],
    judged: &[JudgedCase],
) -> Vec<String> {
    let mut advice = from_habits(habits);
    let results = trials
        .iter()
        .zip(judged)
        .filter(|(_, case)| case.result.is_failure());
    let mut failures = results.filter_map(|(trial, case)| Some((trial.reply()?, &case.result)));
    advice.extend(
        failures.find_map(|(reply, result)| from_failure(&habits.plan.judge, reply, result)),
    );
    advice
}

fn from_habits(habits: &SolverHabits) -> Vec<String> {
    let (own, handouts) = (habits.convention, habits.plan.conventions[0]);
    let (base, corner) = (
        u8::from(own.counts_from_one),
        if own.row_zero_on_top { "top" } else { "bottom" },
    );
    let advice = [
        (
            !habits.plan.dialogues.contains(&habits.dialogue),
            format!(
                "the program does not read its input as `inputs` says. Try {}",
                habits.dialogue.as_keys()
            ),
        ),
        (
            own.columns_first,
            "the program reads the numbers of rows and columns in the opposite order. Swap {rows} \
             and {cols} in `inputs`"
                .into(),
        ),
        (
            own.y_first,
            "the program reads the row and column of the start in the opposite order. Swap them \
             in `inputs`"
                .into(),
        ),
        (
            own.counts_from_one != handouts.counts_from_one,
            format!("the program numbers rows and columns from {base}. Set `counts_from = {base}`"),
        ),
        (
            own.row_zero_on_top != handouts.row_zero_on_top,
            format!(
                "the program prints the first row at the {corner}. Set `origin = \
                 \"{corner}-left\"`"
            ),
        ),
    ];
    let advice = advice.into_iter().filter(|(applies, _)| *applies);
    advice.map(|(_, text)| text).collect()
}

/// Suggests the key to change, judging by one failed test case. Returns `None` if no key explains
/// it.
fn from_failure(judge: &TourJudge, reply: &Reply, result: &CaseResult) -> Option<String> {
    let board = reply.board();
    let follows_the_rule = board
        .is_some_and(|board| warnsdorff::first_violation(board.visits(), board.size()).is_none());
    let advice = match result.finding.bug? {
        Bug::FixedSize => {
            let size = board?.size();
            return Some(format!(
                "the program prints a {size} board. If the handout always uses that size, set \
                 `board = \"{size}\"` and give no size in `inputs`"
            ));
        }
        _ if judge.prints == Prints::Count && reply.has_sound_board() => {
            "the program prints boards, not a count. Set `prints = \"tour\"` or `prints = \
             \"every-tour\"`"
        }
        _ if judge.prints != Prints::Count && board.is_none() && prints_a_count(result) => {
            r#"the program prints the number of tours. Set `prints = "count"`"#
        }
        Bug::MissedTours if reply.tour_summary.different == 1 => {
            r#"the program prints only one tour. Set `prints = "tour"`"#
        }
        Bug::MissedTours | Bug::WrongCount if matches!(judge.start, Start::Fixed(_)) => {
            "the program finds a different number of tours. If tours from every square should \
             count, remove `start`; if only circuits should, set `circuit = true`"
        }
        Bug::MissedTours | Bug::WrongCount if !judge.circuit => {
            "the program finds a different number of tours. If only circuits should count, set \
             `circuit = true`; if the handout always uses one starting square, set `start`"
        }
        Bug::NotACircuit => "the program's tours are not circuits. Remove `circuit`",
        Bug::GivesUp | Bug::UnfinishedBoard
            if follows_the_rule && judge.search != RequiredSearch::Warnsdorff =>
        {
            "the program follows Warnsdorff's rule and never backtracks. Set `search = \
             \"warnsdorff\"`"
        }
        Bug::GivesUp if board.is_none() => {
            r#"the program never backtracks. Set `search = "warnsdorff"`"#
        }
        Bug::GivesUp | Bug::UnfinishedBoard | Bug::BreaksTheRule => {
            r#"the program stops when the knight is stuck. Set `prints = "walk"`"#
        }
        Bug::IgnoresStart => {
            "the program always begins on the same square. Remove the start from `inputs`, and \
             perhaps set `start`"
        }
        Bug::WrongStart if judge.start != Start::Given => {
            "the program begins on a different square than expected. Correct `start`, or remove it"
        }
        Bug::WrongStart => {
            "the program begins on a different square than expected. Check `counts_from`, \
             `origin` and the order in `inputs`"
        }
        Bug::TooSlow if judge.circuit => {
            "the program runs out of time while searching for a circuit. List only `cases` that \
             it finishes, or use a [group.goal]"
        }
        Bug::TooSlow if judge.never_backtracks() => {
            "the program runs out of time. If it backtracks, remove `search` and use smaller boards"
        }
        Bug::TooSlow => {
            "the program runs out of time. Use smaller `boards`, or raise `cpu_seconds` in \
             [limits.run]"
        }
        Bug::TooMuchOutput => {
            "the program prints more than is allowed. Raise `output_mb` in [limits.run]"
        }
        _ if result.finding.verdict == Verdict::WaitingForInput => {
            "the program waits for more input. Put everything that it reads in `inputs`"
        }
        _ if !result.finding.verdict.is_answer() => {
            "the program prints no answer. Check that `inputs` and `arguments` match what it reads"
        }
        _ => return None,
    };
    Some(advice.into())
}

fn prints_a_count(result: &CaseResult) -> bool {
    let output = result
        .exchange
        .as_ref()
        .map_or("", |exchange| &exchange.output);
    let counts = transcript::read_counts(
        output.as_bytes(),
        tourboard::Size { rows: 8, cols: 8 },
        false,
    );
    counts.are_named && counts.values != [0]
}
