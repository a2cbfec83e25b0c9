//! Checks which boards have tours, and how many, against published tables. Also checks that the
//! library's answers agree with each other.

use std::fs;

use knights_tour::{Point, Size, circuit_exists, count_circuits, count_tours, tour_exists};

/// Reads a table in `fixtures/data`, and returns each row as a board size and the fields after it.
fn table(name: &str) -> Vec<(Size, Vec<String>)> {
    let text = fs::read_to_string(format!(
        "{}/../../fixtures/data/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap();
    let row = |line: &str| {
        let fields: Vec<_> = line.split('\t').map(str::to_owned).collect();
        (
            Size {
                rows: fields[0].parse().unwrap(),
                cols: fields[1].parse().unwrap(),
            },
            fields[2..].to_vec(),
        )
    };
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .skip(1)
        .map(row)
        .collect()
}

fn turned(size: Size) -> Size {
    Size {
        rows: size.cols,
        cols: size.rows,
    }
}

#[test]
fn existence_matches_the_table_of_starts_either_way_round() {
    let boards = table("starts.tsv");
    assert_eq!(boards.len(), 156);
    for (size, fields) in boards {
        let marks: Vec<_> = fields[0].chars().filter(|&mark| mark != '/').collect();
        assert_eq!(marks.len(), size.area());
        for (start, mark) in size.squares().zip(marks) {
            assert_eq!(
                tour_exists(size, start).is_ok(),
                mark == 'T',
                "{size} from {start}"
            );
            assert_eq!(
                tour_exists(turned(size), Point::new(start.y, start.x)).is_ok(),
                mark == 'T'
            );
        }
    }
}

#[test]
fn counts_match_the_table() {
    let boards = table("counts.tsv");
    assert_eq!(boards.len(), 16);
    for (size, fields) in boards {
        assert_eq!(
            count_tours(size, None, |_, _| ()).unwrap().to_string(),
            fields[0],
            "tours of {size}"
        );
        assert_eq!(
            count_circuits(size, |_, _| ()).unwrap().to_string(),
            fields[1],
            "circuits of {size}"
        );
    }
}

#[test]
fn existence_matches_a_search_of_small_boards() {
    let sizes = (1..=15).flat_map(|rows| (1..=15).map(move |cols| Size { rows, cols }));
    for size in sizes.filter(|size| size.area() <= 30) {
        assert_eq!(
            circuit_exists(size).is_ok(),
            count_circuits(size, |_, _| ()).unwrap() > 0,
            "{size}"
        );
        for start in size.squares() {
            let tours = count_tours(size, Some(start), |_, _| ()).unwrap();
            assert_eq!(
                tour_exists(size, start).is_ok(),
                tours > 0,
                "{size} from {start}"
            );
        }
    }
}

#[test]
fn counting_reports_progress_to_the_end_and_refuses_large_boards() {
    let mut reports = Vec::new();
    let tours = count_tours(
        Size { rows: 5, cols: 5 },
        Some(Point::new(2, 2)),
        |done, all| reports.push((done, all)),
    );
    assert_eq!(tours, Ok(64));
    assert!(reports.len() > 1 && reports.last() == Some(&(reports.len(), reports.len())));
    assert_eq!(
        count_tours(Size { rows: 1, cols: 1 }, None, |_, _| ()),
        Ok(1)
    );
    assert!(count_tours(Size { rows: 8, cols: 8 }, None, |_, _| ()).is_err());
    assert!(
        count_circuits(
            Size {
                rows: usize::MAX,
                cols: 2
            },
            |_, _| ()
        )
        .is_err()
    );
}

#[test]
fn each_refusal_gives_its_own_reason_and_a_start_that_works() {
    for (rows, cols, x, y, reason, has_other_start) in [
        (1, 9, 0, 0, "too narrow", false),
        (9, 2, 0, 0, "2 squares wide", false),
        (3, 3, 0, 0, "centre square", false),
        (4, 4, 0, 0, "six parts", false),
        (7, 7, 1, 0, "corners' colour", true),
        (4, 9, 0, 1, "outer rows", true),
        (9, 4, 1, 0, "outer columns", true),
        (3, 4, 1, 0, "outer columns", true),
        (3, 7, 3, 1, "every possible path", true),
    ] {
        let message = tour_exists(Size { rows, cols }, Point::new(x, y))
            .unwrap_err()
            .to_string();
        assert!(message.contains(reason), "{message}");
        assert_eq!(
            message.ends_with("Try starting at (0, 0)."),
            has_other_start,
            "{message}"
        );
    }
}
