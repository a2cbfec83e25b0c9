//! Checks tours by the rules of chess alone, sharing no code with the solver.

/// Panics unless `path`, as (x, y) pairs, visits every square once by knight's moves.
pub fn assert_tour(rows: usize, cols: usize, path: &[(i32, i32)]) {
    let case = || format!("{rows}x{cols} from {:?}", path.first());
    assert_eq!(path.len(), rows * cols, "{}", case());
    let mut seen = vec![false; rows * cols];
    for &(x, y) in path {
        assert!(
            (0..cols as i32).contains(&x) && (0..rows as i32).contains(&y),
            "{} leaves the board",
            case()
        );
        assert!(
            !seen[y as usize * cols + x as usize],
            "{} repeats ({x}, {y})",
            case()
        );
        seen[y as usize * cols + x as usize] = true;
    }
    for pair in path.windows(2) {
        assert!(
            is_knights_move(pair[0], pair[1]),
            "{} jumps {pair:?}",
            case()
        );
    }
}

pub fn is_knights_move(from: (i32, i32), to: (i32, i32)) -> bool {
    (from.0 - to.0).abs() * (from.1 - to.1).abs() == 2
}

/// Takes the rows of a printed board from the top down, and returns its squares in the order of
/// their move numbers.
pub fn path_of(rows: &[Vec<u32>]) -> Vec<(i32, i32)> {
    let mut path = vec![(-1, -1); rows.iter().map(Vec::len).sum()];
    for (y, row) in (0..).zip(rows.iter().rev()) {
        for (x, &number) in (0..).zip(row) {
            path[number as usize - 1] = (x, y);
        }
    }
    path
}
