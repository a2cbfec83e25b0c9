//! Tests rosters and times in the many forms in which people save them.

use crate::support::repo;
use grader::course::table::{self, InputTable};
use grader::course::{Roster, clock};

use super::*;
use crate::support::assert_contains;

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let plain = "Name,Username\n\"Wren, Zoë\",zwren\nBo Fenn,b_fenn\n";
    let expected = Roster::parse(plain.as_bytes()).unwrap().students();
    assert_eq!(
        expected
            .iter()
            .map(|student| student.label())
            .collect::<Vec<_>>(),
        ["Wren, Zoë", "Bo Fenn"]
    );
    let tabs = "\u{feff}Name\tUsername\r\nWren, Zoë\tzwren\r\nBo Fenn\tb_fenn";
    let saved: [Vec<u8>; 6] = [
        "\u{feff}sep=;\nNAME; user name ;\nWren, Zoë;zwren;\n;;\nBo Fenn ;b_fenn;\n".into(),
        format!("Class list,\nStudent,Spring\n\n{plain}\n\n").into(),
        format!("{plain}{plain}").into(),
        plain.replace('\n', "\r").into(),
        b"Name,Username\n\"Wren, Zo\xeb\",zwren\nBo Fenn,b_fenn".into(),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for bytes in saved {
        assert_eq!(
            Roster::parse(&bytes).unwrap().students(),
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    assert_eq!(
        Roster::parse(b"Name\nQuill, Ada\n").unwrap().students()[0].label(),
        "Quill, Ada"
    );
}

#[test]
fn a_row_that_sums_up_a_roster_is_nobody() {
    let roster =
        "Name,ID,Username\nAda Mean,1,\nMean,2,mean2\nTotal,2,\nTOTAL: 2,,\n,,Class average\n";
    let students = Roster::parse(roster.as_bytes()).unwrap().students();
    assert_eq!(
        students
            .iter()
            .map(|student| student.label())
            .collect::<Vec<_>>(),
        ["Ada Mean", "Mean"]
    );
}

#[test]
fn a_rosters_time_does_not_silently_overrule_the_sites_late() {
    let root = folder(&[
        ("quillada_LATE_4101_901_a.cpp", MAIN),
        ("fennbo_LATE_4102_902_a.cpp", MAIN),
    ]);
    let roster =
        Roster::parse(b"Canvas ID,handed_in\n4101,2026-01-23 09:00\n4102,2027-01-23 09:00\n")
            .unwrap();
    let class = course::read_class(root.path(), &assignment(NEW_YORK), Some(&roster), &[]).unwrap();
    assert!(class.submissions[0].doubts.is_empty());
    assert_contains(
        &class.submissions[1].doubts[0].to_string(),
        "`2026-01-23 09:00`, is on time",
    );
}

#[test]
fn a_roster_that_cannot_be_read_names_the_cause() {
    for (text, cause) in [
        ("", "the file is empty"),
        ("ada,1\nbo,2\n", "no header row"),
        ("Name,ID\n", "no students"),
        ("PK\x03\x04", "Save it as CSV"),
        (
            "Name,ID\r\n\r\nQuill, Ada,1\r\n",
            "line 3: the row has more cells",
        ),
        ("Name,ID\nAda,1\n\"Bo,2\nCy,3\n", "line 3: a quotation mark"),
        (
            "ID,Name\n1,\"Ada\n2,Bo \"B\" Fenn\n",
            "line 2: a quotation mark is opened here",
        ),
        (
            "ID,Name\n1,Ada\nID,Name,Email\n2,Bo,b@example.edu\n",
            "line 3: this is a second row of headings",
        ),
        ("N\0a\0m\0e\0\n\0", "Save it as CSV UTF-8"),
        (
            &format!("ID\n{}", "1\n".repeat(200_000)),
            "limits are 200000 rows",
        ),
    ] {
        assert_contains(&Roster::parse(text.as_bytes()).unwrap_err(), cause);
    }
}

#[test]
fn a_folder_may_be_named_for_anything_on_the_roster() {
    let roster = "First name,Surname,ID,Email\nAda,Quill,007,aq@example.edu\nBo,Fenn,8,bf@example.edu\n\
                  Zoë,Wren,9,zw@example.edu\nCy,Marsh,10,cm@example.edu\nCy,Marsh,11,cm2@example.edu\n";
    let root = folder(
        &["7/a.cpp", "BF/a.cpp", "wren_zoe/a.cpp", "cy marsh/a.cpp"].map(|path| (path, MAIN)),
    );
    let class = course::read_class(
        root.path(),
        &assignment(""),
        Some(&Roster::parse(roster.as_bytes()).unwrap()),
        &[],
    )
    .unwrap();
    let found: Vec<_> = class
        .submissions
        .iter()
        .map(|submission| submission.students[0].student_id.as_deref())
        .collect();
    assert_eq!(found, [Some("007"), Some("8"), None, Some("9")]);
    assert_contains(&class.warnings[0], "cy marsh");
}

#[test]
fn times_are_read_as_written_or_refused() {
    for text in [
        "2027-01-22 17:05",
        "2027-01-22T17:05:00",
        "2027/1/22 5:05 pm",
        "1/22/2027 5:05:00PM",
        "22/01/2027 17:05",
        "22.1.2027 17:05",
        "Friday, 22 January 2027 17:05:00 o'clock GMT",
        "Jan 22nd, 2027 at 5:05\u{202f}p.m.",
        "2027/1/22 下午5:05",
        "2027年1月22日 (金) 午後5:05",
        "2027. 1. 22. 오후 5:05",
        "2027-01-22 PM 5:05",
        "Freitag, 22. Januar 2027, 17:05",
        "1/22/27 17:05",
        "22-Jan-27 17:05",
        "46409.711805556",
    ] {
        assert_eq!(
            clock::parse(text).unwrap().clock(),
            Some("2027-01-22T17:05".parse().unwrap()),
            "{text}"
        );
    }
    assert_eq!(
        clock::parse("2027-01-22 12:05 AM +0530").unwrap().exact(),
        Some("2027-01-21T18:35Z".parse().unwrap())
    );
    assert_contains(
        &clock::parse("1/2/2027 17:00").unwrap_err(),
        "day or the month first",
    );
    for text in [
        "2027-02-30",
        "2027-01-22 midnight",
        "2027-01-22 evening 5:05",
        "Monday 22 January 2027 17:05",
        "2027-01-22 AM 5:05 PM",
        "1/2/27",
        "2027-01-22 25:00",
        "2027-01-22 13:00 PM",
        "2027-01-22 5pm",
        "soon",
    ] {
        assert!(clock::parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_workbooks_cells_read_as_they_look() {
    let bytes = table::read(&repo("fixtures/tables/marks.xlsx")).unwrap();
    let table = InputTable::parse(&bytes, |heading| heading == "id", "").unwrap();
    let rows = Vec::from_iter(table.rows.iter().map(|row| (row.line, row.cells.join("|"))));
    let wanted = [
        (4, "ada|2027-02-03 18:30:00|12.5|Très bien|true"),
        (5, "bo|2027-02-03|7"),
        (6, "cy|2027-02-03 00:00:00|85%"),
    ];
    assert_eq!(rows, wanted.map(|(line, cells)| (line, cells.to_owned())));
}

#[test]
fn a_file_over_its_limit_is_refused_unread() {
    let root = folder(&[("big", "")]);
    let path = root.path().join("big");
    std::fs::File::create(&path)
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    assert_contains(
        &Roster::read(&path).unwrap_err().to_string(),
        "limit of 20 MB",
    );
    assert_contains(
        &Assignment::open(&path).unwrap_err().to_string(),
        "limit of 4 MB",
    );
}
