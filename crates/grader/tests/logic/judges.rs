//! Runs every judge on programs that print nonsense, and on correct programs whose output has been
//! damaged at random.

use grader::judges::Input;
use grader::judges::ScriptedRunner;
use grader::results::CaseResult;
use grader::sandbox::Ending;
use grader::sandbox::Run;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::any_program::{CALLS, Exam, GAME, NEXT_RUN, TOUR, ending_of};
use crate::scripts::{graded, printing};
use crate::{calls, players, solvers};

/// Pieces of nonsense output, separated by `|`.
const FRAGMENTS: &str = "0|1|2|7|15|64|-1|2147483647|-2147483648|99999999999| | |  |\n|\n|\n|(|)|, |, \
    | -> |.|K|e4|é|\x1b[2J|Rows (max 15): |Start: |No tour.\n|Tour found.\n|Stuck!\n|Illegal move\n\
    |1 4 7 10\n8 11 2 5\n3 6 9 12\n|0 0 0 0 0 0 0 0\n|(0, 0) -> (2, 1)\n\
    |\n@@call |\n@@answer |new(3, 4)|print(0, 0)|true|none|accepted|refused";

fn text() -> impl Strategy<Value = String> {
    let fragments: Vec<&str> = FRAGMENTS.split('|').collect();
    vec(select(fragments), 0..30).prop_map(|parts| parts.concat())
}

fn script() -> impl Strategy<Value = Vec<u8>> {
    let run = ([0..NEXT_RUN, 0..NEXT_RUN], text());
    let run = run.prop_map(|(head, text)| [&head[..], text.as_bytes()].concat());
    vec(run, 1..4).prop_map(|runs| runs.join(&NEXT_RUN))
}

/// A random change to a program's output. The first few runs are left unchanged, so that the
/// judge's trial runs can succeed.
#[derive(Debug)]
struct Damage {
    spared_runs: usize,
    at: Index,
    removed: usize,
    inserted: String,
    ending: Option<u8>,
}

impl Damage {
    fn to(&self, program: impl Fn(&Input) -> Run) -> impl FnMut(&Input) -> Run {
        let mut runs = 0;
        move |input| {
            let mut run = program(input);
            runs += 1;
            if runs > self.spared_runs {
                let start = self.at.index(run.stdout.len() + 1);
                let end = run.stdout.len().min(start + self.removed);
                run.stdout.splice(start..end, self.inserted.bytes());
                for read in run.asked_at.iter_mut().flatten() {
                    *read = run.stdout.len().min(*read);
                }
                run.ending = self.ending.map_or(run.ending, ending_of);
            }
            run
        }
    }
}

prop_compose! {
    fn damage()(
        spared_runs in 0..6_usize,
        at: Index,
        removed in select(&[0, 1, 3, 20, 1 << 20][..]),
        inserted in text(),
        ending: Option<u8>,
    ) -> Damage {
        Damage { spared_runs, at, removed, inserted, ending }
    }
}

fn fails_some(results: &[CaseResult]) -> bool {
    results.iter().any(|result| result.scored && !result.passed)
}

proptest! {
    // Each case is a whole submission, so there are few. PROPTEST_CASES scales them.
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases / 40,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nonsense_is_no_solver(script in script()) {
        prop_assert!(fails_some(&TOUR.judge_bytes(&script)));
    }

    #[test]
    fn nonsense_meets_no_other_handout(script in script()) {
        for name in ["all-tours", "count-tours", "until-stuck", "chessboard"] {
            prop_assert!(fails_some(&Exam::of(name).judge_bytes(&script)), "{name}");
        }
    }

    #[test]
    fn nonsense_is_no_game(script in script()) {
        prop_assert!(fails_some(&GAME.judge_bytes(&script)));
    }

    #[test]
    fn nonsense_is_no_board_class(script in script()) {
        prop_assert!(fails_some(&CALLS.judge_bytes(&script)));
    }

    #[test]
    fn a_damaged_solver_is_judged_soundly(
        habits in select(&["finnish", "list silent", "checks-nothing counts", "from-zero"][..]),
        damage in damage(),
    ) {
        TOUR.judge(damage.to(|input| solvers::solve(habits, input)));
    }

    #[test]
    fn a_damaged_game_is_judged_soundly(
        habits in select(&players::HABITS[..]),
        watched: bool,
        damage in damage(),
    ) {
        GAME.judge(damage.to(|input| players::play(habits, None, &input.lines, watched)));
    }

    #[test]
    fn a_damaged_board_class_is_judged_soundly(damage in damage()) {
        CALLS.judge(damage.to(|input| calls::harness(&[], None, input)));
    }
}

#[test]
fn printing_every_answer_does_not_pass_unasked() {
    let path = crate::support::repo("fixtures/assignments/leap-year");
    let careful = grader::assignment::Assignment::open(&path).unwrap();
    let mut files = careful.files.clone();
    for file in &mut files {
        file.bytes = file
            .text()
            .replace("without = [\"", "without = [\"never ")
            .into();
    }
    let careless = grader::assignment::Assignment::from_files("", files).unwrap();
    let all =
        "2023 is a common year. 2024 is a leap year. 1900 is a common year. 2400 is a leap year.";
    let mut program = ScriptedRunner::new(|_: &Input, _| printing(all, Ending::Exited(0)));
    let [caught, doubted] = [careful, careless]
        .map(|assignment| graded(&assignment, &assignment.all_cases(), &mut program));
    assert_eq!(caught.score, Some(0.0));
    assert_eq!((doubted.score, doubted.is_doubtful()), (Some(8.0), true));
}
