//! Checks handouts that ask for every tour, or for the number of tours.

use super::*;

#[test]
fn every_tour_is_read_in_any_layout() {
    let pairs = |_, tour: &[Point]| {
        tour.iter()
            .map(|at| format!("({}, {}) ", at.y, at.x))
            .collect::<String>()
            + "\n"
    };
    let flat = |size, tour: &[Point]| board(size, tour).replace('\n', "") + "\n";
    let titled = |size, tour: &[Point]| format!("Tour 7:\n{}\n", board(size, tour));
    let both = move |size, tour: &[Point]| board(size, tour) + "Path: " + &pairs(size, tour);
    let touching = |size, tour: &[Point]| {
        board(size, tour)
            .replace("  ", "_")
            .replace(' ', "")
            .replace('_', " ")
            + "\n"
    };
    let layouts: [&Layout; 6] = [&board, &pairs, &flat, &titled, &both, &touching];
    for layout in layouts {
        assert_right(&mark(&example("all-tours"), |numbers| {
            let (size, tours) = every_tour(numbers);
            let heading = format!("From ({}, {}):\n", numbers[1], numbers[2]);
            tours
                .iter()
                .fold(heading, |text, tour| text + &layout(size, tour))
        }));
    }
}

#[test]
fn no_tour_may_be_missing_repeated_or_invalid() {
    type Fault = fn(&mut Vec<Vec<Point>>);
    let faults: [(Fault, Bug, &str); 4] = [
        (
            |tours| drop(tours.pop()),
            Bug::MissedTours,
            "prints only 303 of the 304 tours",
        ),
        (
            |tours| tours[1] = tours[0].clone(),
            Bug::RepeatedTour,
            "more than once",
        ),
        (
            |tours| tours[9].swap(3, 4),
            Bug::NotAKnightsMove,
            "move 3 → 4",
        ),
        (
            |tours| tours[9].reverse(),
            Bug::WrongStart,
            "not on (row 0, column 0)",
        ),
    ];
    for (fault, bug, message) in faults {
        let graded = mark(&example("all-tours"), |numbers| {
            let (size, mut tours) = every_tour(numbers);
            if !tours.is_empty() {
                fault(&mut tours);
            }
            tours.iter().map(|tour| board(size, tour) + "\n").collect()
        });
        assert_wrong(&graded, bug, message);
    }
    assert_eq!(
        mark(&example("all-tours"), |_| String::new()).score,
        Some(0.0)
    );
}

#[test]
fn a_count_is_the_total_and_not_a_log() {
    let counting = |times: usize| {
        mark(&example("count-tours"), |numbers| {
            let count = every_tour(numbers).1.len();
            let log: String = (1..=count)
                .map(|tour| format!("Tour {tour} found\n"))
                .collect();
            format!("{log}There are {} tours.\n", count * times)
        })
    };
    assert_right(&counting(1));
    assert_wrong(
        &counting(2),
        Bug::WrongCount,
        "counts 608, but the 5x5 board has 304 tours",
    );
    assert_eq!(
        [2, 0].map(|times| counting(times).score),
        [Some(20.0), Some(0.0)]
    );
}

#[test]
fn a_count_shows_from_where_a_program_counts() {
    let graded = mark(&example("count-tours"), |numbers| {
        format!(
            "{}\n",
            every_tour(&[numbers[0], numbers[1] - 1, numbers[2] - 1])
                .1
                .len()
        )
    });
    assert_right(&graded);
    assert_contains(&graded.examination.advice[0], "`counts_from = 1`");
}

#[test]
fn two_totals_go_to_a_person() {
    let graded = mark(&example("count-tours"), |numbers| {
        let count = every_tour(numbers).1.len();
        format!("Found {count} tours.\nTotal: {}\n", 2 * count)
    });
    assert!(graded.needs_review && graded.score < Some(100.0));
}
