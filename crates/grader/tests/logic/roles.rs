//! The `roles` judge, with a script in place of the harness and of a class whose `isFree` may slip.

use grader::assignment::Assignment;
use grader::judges::{Input, Scripted};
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
    TourBoard(int rows, int cols) { m_rows = rows; }
    bool isFree(int row, int col) const { return answer; }
};";

#[derive(Clone, Default)]
struct Board {
    rows: i32,
    cols: i32,
    squares: Vec<[i32; 3]>,
}

/// What `isFree` answers, or else how it ends the run.
type IsFree = fn(&Board, i32, i32) -> Result<bool, Ending>;

fn is_free(board: &Board, row: i32, col: i32) -> Result<bool, Ending> {
    let is_visited = board.squares.iter().any(|square| square[..2] == [row, col]);
    Ok((0..board.rows).contains(&row) && (0..board.cols).contains(&col) && !is_visited)
}

fn set_up(numbers: &[i32]) -> Board {
    let mut board = Board::default();
    for call in numbers.chunks(7) {
        match call[0] {
            0 => (board.rows, board.cols) = (call[1].min(15), call[2].min(15)),
            -4 => board.squares.push([call[1], call[2], call[3]]),
            _ => {}
        }
    }
    board
}

/// As the harness does, it loses what it has printed if it dies before it is told to flush.
fn harness(input: &Input, is_free: IsFree) -> Run {
    let (trials, mut board, mut output) = (input.files[0].text(), Board::default(), String::new());
    for line in trials.lines().skip(1) {
        let numbers: Vec<i32> = line[2..]
            .split(' ')
            .map(|word| word.parse().unwrap())
            .collect();
        let answer = match numbers[0] {
            _ if line.starts_with('B') => {
                board = set_up(&numbers[1..]);
                continue;
            }
            -1 => format!(
                "| {}",
                Vec::from_iter(board.squares.iter().flatten().map(i32::to_string)).join(" ")
            ),
            -2 => "15 15 1 1 1 1 1 |".into(),
            1 => match is_free(&board, numbers[1], numbers[2]) {
                Ok(truth) => format!("{} |", u8::from(truth)),
                Err(ending) => {
                    return printing(
                        if trials.starts_with('1') {
                            output
                        } else {
                            String::new()
                        },
                        ending,
                    );
                }
            },
            _ => "|".into(),
        };
        output += &format!(
            "Debug: @@ noise\n@@r {} {} | {answer}\n",
            board.rows, board.cols
        );
    }
    printing(output, Ending::Exited(0))
}

/// With the number of runs.
fn grade(mut script: impl FnMut(&Input) -> Run) -> (Graded, usize) {
    let assignment = Assignment::built_in("tourboard-open").unwrap();
    let source = Source::new("tourboard.h", HEADER);
    let mut program = Scripted::new(|input: &Input, _| script(input));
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
    assert!(runs < 10, "{runs}");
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
        assert!(runs < 20, "{runs}");
    }
}

#[test]
fn a_harness_that_never_answers_goes_to_a_person() {
    for ending in [
        Ending::Exited(0),
        Ending::CpuLimit,
        killed("a signal", true),
    ] {
        let (graded, runs) = grade(|_| printing("@@r x | y\n@@", ending.clone()));
        assert!(graded.needs_review && graded.score < Some(50.0) && runs < 50);
    }
}
