//! Tests the `roles` judge. A script imitates the harness, and a class whose `isFree` method may
//! have a bug.

use grader::assignment::Assignment;
use grader::judges::{Input, ScriptedRunner};
use grader::results::Graded;
use grader::sandbox::{Ending, Run};
use grader::source::Source;
use grader::source::class::{ClassOutline, find_class};

use crate::scripts::{failed_groups, finding, graded, killed, printing};
use crate::support::assert_contains;

const HEADER: &str = "
const int MOVES[8][2] = {{2, 1}, {1, 2}, {-1, 2}, {-2, 1}, {-2, -1}, {-1, -2}, {1, -2}, {2, -1}};
class TourBoard {
    int m_rows, m_cols, m_board[15][15];
public:
    TourBoard(int rows, int cols) { m_rows = rows; m_cols = cols; }
    bool isFree(int row, int col) const { return row < m_rows && m_board[row][col] == 0; }
    void mark(int row, int col, int number) { m_board[row][col] = number; }
};";

#[derive(Clone, Default)]
struct Board {
    rows: i32,
    cols: i32,
    squares: Vec<[i32; 3]>,
}

/// An imitation of `isFree`. It returns the method's result, or the way in which the method ends
/// the run.
type IsFree = fn(&Board, i32, i32) -> Result<bool, Ending>;

fn is_free(board: &Board, row: i32, col: i32) -> Result<bool, Ending> {
    let is_visited = board.squares.iter().any(|square| square[..2] == [row, col]);
    Ok((0..board.rows).contains(&row) && (0..board.cols).contains(&col) && !is_visited)
}

/// Writes the harness's answers to one script of calls. An error means that the whole harness ended
/// in that way.
fn answer(script: &str, is_free: IsFree, output: &mut String) -> Result<(), Ending> {
    let numbers = Vec::from_iter(script.split(' ').map(|word| word.parse::<i32>().unwrap()));
    let mut board = Board::default();
    for call in numbers[1..].chunks(7) {
        *output += &format!("@@call {}\nDebug: @@ noise\n", call[0]);
        let answer = match call[0] {
            0 => {
                (board.rows, board.cols) = (call[1].min(15), call[2].min(15));
                "|".into()
            }
            1 => format!("{} |", u8::from(is_free(&board, call[1], call[2])?)),
            -2 => "15 15 1 1 1 1 1 |".into(),
            -4 | 2 => {
                board.squares.push([call[1], call[2], call[3]]);
                format!("| {} {} {}", call[1], call[2], call[3])
            }
            _ => "|".into(),
        };
        *output += &format!("@@answer r {} {} | {answer}\n", board.rows, board.cols);
    }
    *output += "@@call end\n";
    Ok(())
}

fn harness(input: &Input, is_free: IsFree) -> Run {
    let (scripts, mut output) = (input.files[0].text(), String::new());
    let ending = scripts
        .lines()
        .try_for_each(|script| answer(script, is_free, &mut output));
    printing(output, ending.err().unwrap_or(Ending::Exited(0)))
}

/// Grades the imitated class, and returns its result and the number of runs.
fn grade(mut script: impl FnMut(&Input) -> Run) -> (Graded, usize) {
    let assignment = Assignment::built_in("tourboard-open").unwrap();
    let source = Source::new("tourboard.h", HEADER);
    let mut program = ScriptedRunner::new(|input: &Input, _| script(input));
    program.conditions.class = Some(ClassOutline::of(
        find_class(&source, "TourBoard").unwrap(),
        &[&source],
    ));
    (
        graded(&assignment, &assignment.all_cases(), &mut program),
        program.inputs.len(),
    )
}

#[test]
fn a_right_class_takes_a_few_runs() {
    let (graded, runs) = grade(|input| harness(input, is_free));
    assert_eq!((graded.score, graded.needs_review), (Some(100.0), false));
    assert!(runs < 20, "{runs}");
}

#[test]
fn a_death_of_the_harness_is_put_down_to_the_call_that_caused_it() {
    let crashes: IsFree = |board, row, col| match (row, col) {
        (4, 2) => Err(killed("a signal", false)),
        _ => is_free(board, row, col),
    };
    let spins: IsFree = |board, row, col| match (row, col) {
        (3, 1) => Err(Ending::CpuLimit),
        _ => is_free(board, row, col),
    };
    for (is_free, words) in [
        (crashes, "`board.isFree(4, 2)` uses an index outside"),
        (spins, "`board.isFree(3, 1)` never finishes"),
    ] {
        let (graded, runs) = grade(|input| harness(input, is_free));
        assert_eq!(
            failed_groups(&graded),
            ["methods"],
            "{:?}",
            graded.examination.doubts
        );
        assert_contains(&finding(&graded, "squares").message, words);
        assert!(runs < 80, "{runs}");
    }
}

#[test]
fn a_harness_that_never_answers_goes_to_a_person() {
    for ending in [
        Ending::Exited(0),
        Ending::CpuLimit,
        killed("a signal", true),
    ] {
        let (graded, runs) = grade(|_| printing("@@call 0\n@@answer x | y\n@@", ending.clone()));
        assert!(graded.needs_review && graded.score < Some(50.0) && runs < 50);
    }
}
