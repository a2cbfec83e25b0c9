//! Tests what adjustments files change, and which files are rejected.

use std::fs;

use grader::marks::template;
use grader::results::Doubt;

use super::*;
use crate::support::{assert_contains, repo};

const THREE: [&str; 3] = ["ada/a.py", "bo/a.py", "cy.rar"];

/// The sample file is frozen, because instructors reuse their files from year to year.
#[test]
fn the_first_format_keeps_its_meaning() {
    let assignment = quiz(&[STYLE, POLICY, "percent_per_day = 10"]).unwrap();
    let sheet = fs::read_to_string(repo("fixtures/tables/adjustments-1.csv")).unwrap();
    let graded = grade(&assignment, &class_of(&THREE, &assignment), &[&sheet]).unwrap();
    let outcomes: Vec<_> = graded.iter().map(outcome).collect();
    assert_eq!(
        outcomes,
        [
            (Some(85.5), false),
            (Some(42.5), false),
            (Some(55.0), false)
        ]
    );
    assert_eq!(graded[0].comments, ["Clear names, and a good test."]);
}

#[test]
fn reviewed_does_not_stand_in_for_a_mark_or_a_score() {
    let assignment = quiz(&[STYLE]).unwrap();
    let mut class = class_of(&THREE, &assignment);
    class
        .submissions
        .iter_mut()
        .for_each(|submission| submission.doubts.push(Doubt::NoSource));
    let outcomes = |sheet| {
        grade(&assignment, &class, &[sheet])
            .unwrap()
            .iter()
            .map(outcome)
            .collect::<Vec<_>>()
    };
    let marked = outcomes("id,mark:style,reviewed\nada,20,yes\nbo,,yes\ncy,20,yes");
    assert_eq!(
        marked,
        [(Some(100.0), false), (Some(80.0), true), (None, true)]
    );
    assert_eq!(outcomes("id,mark:style\nada,0")[0], (Some(80.0), true));
}

#[test]
fn penalties_take_only_what_the_cases_earned() {
    let penalty = |name| {
        format!(
            "[[group]]\nname = \"{name}\"\npenalty = 50\n\
             text.cases = [{{ name = \"{name}\", output = \"2\" }}]\n"
        )
    };
    let assignment = quiz(&[STYLE, &penalty("first"), &penalty("second")]).unwrap();
    let class = class_of(&["ada/a.py"], &assignment);
    for (is_right, sheet, expected) in [
        (false, "id,mark:style\nada,8", [0.0, 8.0, 0.0, 0.0]),
        (true, "id,mark:style\nada,8", [80.0, 8.0, -50.0, -30.0]),
        (
            true,
            "id,mark:style,mark:answer\nada,8,5",
            [80.0, 8.0, -5.0, 0.0],
        ),
    ] {
        let wrong = Finding::new(Verdict::Invalid, "wrong");
        let mut examination = super::with_every_case(&assignment, &wrong);
        examination.cases[0].passed = is_right;
        let marks = Adjustments::parse(
            &[(String::new(), sheet.into())],
            &assignment,
            &class,
            &Default::default(),
        )
        .unwrap();
        let graded = score_in_class(
            &assignment,
            &class.submissions[0],
            examination,
            &marks.each[0],
        );
        assert_eq!(
            graded
                .groups
                .iter()
                .filter_map(|group| group.score)
                .collect::<Vec<_>>(),
            expected
        );
        assert_eq!(graded.score, Some(8.0));
        assert!(
            graded.steps.iter().all(|step| step.change < 0.0),
            "{:?}",
            graded.steps
        );
    }
}

#[test]
fn markers_files_combine_however_they_were_saved() {
    let assignment = quiz(&[STYLE]).unwrap();
    let sheets = [
        "\u{feff}Marks\r\n\r\nID;Mark: Style;Comment;\r\nADA;12,5;One;\r\n",
        "student,mark:style,comment\nada,12.5,Two",
    ];
    let ada = grade(&assignment, &class_of(&THREE, &assignment), &sheets)
        .unwrap()
        .remove(0);
    assert_eq!(
        (ada.score, ada.comments),
        (Some(92.5), vec!["One".into(), "Two".into()])
    );
}

#[test]
fn a_mistake_names_its_line_and_its_cause() {
    let assignment = quiz(&[STYLE, POLICY]).unwrap();
    let class = class_of(
        &[
            "quillada_4101_901_a.py",
            "quillada_4103_902_a.py",
            "fennbo_4102_903_a.py",
        ],
        &assignment,
    );
    let cases: [(&[&str], &str); 12] = [
        (
            &["id,override\nfenbo_4102,1"],
            "0.csv, line 2: no student in the class matches `fenbo_4102`. Did you mean `fennbo_4102`?",
        ),
        (
            &["id,override\nAda Quill,1"],
            "could be quillada_4101 or quillada_4103",
        ),
        (
            &["id,override\n4102,1", "id,override\n\nBo Fenn,2"],
            "1.csv, line 3: override `2` conflicts with 0.csv, line 2",
        ),
        (
            &["id,due,extension_days\n4102,2027-01-24,1"],
            "conflicts with",
        ),
        (&["id,override\n4102,950"], "must be from 0 to 100"),
        (&["id,mark:style\n4102,NaN"], "is not a number"),
        (&["id,override\n4102,12,5"], "more cells than the header"),
        (&["id,override\n,5"], "does not name a student"),
        (&["id,style\n4102,5"], "Did you mean `mark:style`?"),
        (&["id,due\n4102,2/3/2027"], "day or the month first"),
        (&["id,due\n4102,2026-01-24"], "before the usual due time"),
        (&["id,reviewed\n4102,maybe"], "must be yes or no"),
    ];
    for (sheets, cause) in cases {
        assert_contains(&grade(&assignment, &class, sheets).unwrap_err(), cause);
    }
    assert_contains(
        &grade(&quiz(&[]).unwrap(), &class, &["id,days_late\n4102,1"]).unwrap_err(),
        "no [policy]",
    );
}

#[test]
fn the_template_reads_back_and_notices_new_files() {
    let assignment = quiz(&[STYLE]).unwrap();
    let mut class = class_of(&["=Zoë/a.py"], &assignment);
    let blank = template::write(
        &assignment,
        &grade(&assignment, &class, &[]).unwrap(),
        &[template::version(&class.submissions[0])],
    )
    .unwrap();
    let blank = String::from_utf8(blank).unwrap();
    assert_contains(&blank, "\n'=Zoë,");
    let filled = blank.replace(",,,,,\n", ",20,,,,\n");
    assert!(!template::is_filled_in(blank.as_bytes()) && template::is_filled_in(filled.as_bytes()));
    assert_eq!(
        outcome(&grade(&assignment, &class, &[&blank, &filled]).unwrap()[0]),
        (Some(100.0), false)
    );

    class = class_of(&["=Zoë/a.py", "=Zoë/b.py"], &assignment);
    assert_eq!(
        outcome(&grade(&assignment, &class, &[&filled]).unwrap()[0]),
        (Some(100.0), true)
    );
}
