//! Checks properties of the total score, on random results and random decisions by markers.

use std::sync::LazyLock;

use grader::marks::{
    Adjustment, Change, Decision, Ledger, LedgerEntry, MarkTarget, Marking, reason_for_no_effect,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const MORE_GROUPS: &str = r#"[[group]]
name = "second"
points = 40
text.cases = [{ name = "a", output = "1" }, { name = "b", output = "2" }]
[[group]]
name = "goal"
penalty = 30
text.cases = [{ name = "c", output = "3" }]
[repair]
one_edit = 0.75
"#;
static ASSIGNMENT: LazyLock<Assignment> = LazyLock::new(|| quiz(&[MORE_GROUPS, STYLE]).unwrap());
static CLASS: LazyLock<ClassSubmissions> = LazyLock::new(|| class_of(&["ada/a.py"], &ASSIGNMENT));

/// The columns of an adjustments file that give points, and the most that each may have.
const COLUMNS: [(&str, u8); 6] = [
    ("mark:answer", 80),
    ("mark:second", 40),
    ("mark:style", 20),
    ("before_lateness", 140),
    ("extra", 10),
    ("override", 140),
];

/// A value, or none, for each of the columns.
type Row = [Option<u8>; COLUMNS.len()];

fn rows() -> impl Strategy<Value = Row> {
    COLUMNS.map(|(_, most)| proptest::option::weighted(0.3, 0..=most))
}

fn examinations() -> impl Strategy<Value = Examination> {
    (any::<[bool; 4]>(), any::<bool>()).prop_map(|(passes, is_repaired)| {
        let cases = ASSIGNMENT.drawn_cases(0).into_iter().zip(passes);
        let results = cases.map(|(case, passes)| {
            let verdict = if passes {
                Verdict::Correct
            } else {
                Verdict::Invalid
            };
            case.result(Finding::new(verdict, "seen"))
        });
        Examination {
            cases: results.collect(),
            repair: (is_repaired && passes.contains(&false)).then(repair_of_one_edit),
            ..Examination::default()
        }
    })
}

fn decision(column: usize, value: u8) -> Decision {
    let of = match COLUMNS[column].0 {
        "before_lateness" => MarkTarget::Work,
        "extra" => MarkTarget::Extra,
        "override" => MarkTarget::Final,
        group => MarkTarget::Group(group.trim_start_matches("mark:").into()),
    };
    let value = Some(value.into());
    Decision::Mark { of, value }
}

fn from_a_file(row: Row) -> Adjustment {
    let header = COLUMNS.map(|(name, _)| name).join(",");
    let cells = row.map(|cell| cell.map_or(String::new(), |value| value.to_string()));
    let file = (
        "marks.csv".into(),
        format!("id,{header}\nada,{}", cells.join(",")).into_bytes(),
    );
    let adjustments = Adjustments::parse(&[file], &ASSIGNMENT, &CLASS, &Default::default());
    adjustments.unwrap().each.remove(0)
}

fn from_the_page(row: Row) -> Adjustment {
    let changes = row.iter().enumerate().filter_map(|(column, cell)| {
        Some(Change {
            submission: "ada".into(),
            version: "v1".into(),
            decision: decision(column, (*cell)?),
            replaces: Vec::new(),
        })
    });
    let mut ledger = Ledger::default();
    ledger.add(LedgerEntry {
        id: "1".into(),
        at: jiff::Timestamp::UNIX_EPOCH,
        by: "marker".into(),
        changes: changes.collect(),
        undoes: None,
        only: None,
    });
    let mut adjustment = Adjustment::default();
    Marking::new(&ASSIGNMENT, &ledger).adjust("ada", "v1", &mut adjustment);
    adjustment
}

fn graded(examination: &Examination, adjustment: &Adjustment) -> Graded {
    score_in_class(
        &ASSIGNMENT,
        &CLASS.submissions[0],
        examination.clone(),
        adjustment,
    )
}

/// The score when one cell of the row has the given value.
fn score_with(examination: &Examination, mut row: Row, column: usize, cell: Option<u8>) -> f64 {
    row[column] = cell;
    graded(examination, &from_the_page(row)).score.unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_file_and_the_page_give_the_same_marks(examination in examinations(), row in rows()) {
        let [file, page] = [from_a_file(row), from_the_page(row)].map(|adjustment| {
            let graded = graded(&examination, &adjustment);
            (graded.score, kinds_of_doubt(&graded), graded.steps)
        });
        prop_assert_eq!(file, page);
    }

    #[test]
    fn a_higher_mark_never_lowers_a_score(
        examination in examinations(),
        row in rows(),
        column in 0..COLUMNS.len(),
    ) {
        let values = (0..=COLUMNS[column].1).step_by(5);
        let scores = Vec::from_iter(values.map(|value| score_with(&examination, row, column, Some(value))));
        prop_assert!(scores.is_sorted(), "{scores:?}");
    }

    #[test]
    fn a_mark_of_at_least_what_a_group_earned_never_lowers_a_score(
        examination in examinations(),
        row in rows(),
        group in 0..3usize,
        more in 0..80u8,
    ) {
        let (column, most) = COLUMNS[group];
        let unmarked = graded(&examination, &Adjustment::default());
        let earned = unmarked.groups.iter().find(|group| column.ends_with(&group.name)).unwrap();
        let mark = (earned.score.unwrap_or(0.0) as u8 + more).min(most);
        let [without, with] = [None, Some(mark)].map(|cell| score_with(&examination, row, group, cell));
        prop_assert!(with >= without, "{with} < {without}");
    }

    /// A mark that equals the present score is valid and changes nothing. The test therefore asks
    /// whether any value in that column could change the score.
    #[test]
    fn a_mark_is_refused_if_it_cannot_count_and_a_refused_mark_changes_nothing(
        examination in examinations(),
        mut row in rows(),
        column in 0..COLUMNS.len(),
        value in 0..=140u8,
    ) {
        let most = COLUMNS[column].1;
        let value = value.min(most);
        row[column] = Some(value);
        let adjustment = from_the_page(row);
        let result = graded(&examination, &adjustment);
        let refusal = reason_for_no_effect(&ASSIGNMENT, &result, &adjustment, &decision(column, value));
        let [without, least, greatest] =
            [None, Some(0), Some(most)].map(|cell| score_with(&examination, row, column, cell));
        if refusal.is_some() {
            prop_assert_eq!(result.score, Some(without));
        } else {
            prop_assert!(least < greatest, "no value changes the score of {without}");
        }
    }
}
