//! Tests `.xlsx` workbooks in the forms that spreadsheet programs and scripts write.

use grader::course::table::InputTable;
use grader::text::{SourceFile, zip};

use crate::support::assert_contains;

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// Reads a sheet with the columns `id` and `value`. Each of `values` is the XML that follows the
/// name of one cell in the second column. Style 1 is a date in a Chinese locale.
fn read(values: &[&str], merges: &str) -> Result<Vec<String>, String> {
    let heading = r#"t="inlineStr"><is><t>value</t></is>"#;
    let mut rows = String::new();
    for (value, line) in [heading].iter().chain(values).zip(1..) {
        let id = if line == 1 { "id" } else { "student" };
        rows += &format!(
            r#"<row r="{line}"><c r="A{line}" t="inlineStr"><is><t>{id}</t></is></c><c r="B{line}" {value}</c></row>"#
        );
    }
    let relationship = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let sheet = r#"<sheet name="Marks" sheetId="1" r:id="r1"/>"#;
    let parts = [
        (
            "_rels/.rels",
            relationship("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            relationship("worksheet", "worksheets/1.xml"),
        ),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{RELATIONSHIPS}"><sheets>{sheet}</sheets></workbook>"#),
        ),
        (
            "xl/styles.xml",
            concat!(
                "<styleSheet><numFmts>",
                r#"<numFmt numFmtId="164" formatCode="[$-zh-CN]yyyy/m/d"/></numFmts>"#,
                r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>"#,
            )
            .into(),
        ),
        (
            "xl/worksheets/1.xml",
            format!("<worksheet><sheetData>{rows}</sheetData>{merges}</worksheet>"),
        ),
    ];
    let bytes = zip(&parts.map(|(path, xml)| SourceFile::new(path, xml))).unwrap();
    let table = InputTable::parse(&bytes, |heading| heading == "id", "")?;
    let values = table.rows.iter().map(|row| row.get(Some(1)));
    Ok(values.map(|value| value.unwrap_or("").into()).collect())
}

#[test]
fn a_merged_cell_holds_for_each_of_its_rows() {
    let merges = r#"<mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#;
    assert_eq!(
        read(&["><v>2</v>", ">", ">"], merges).unwrap(),
        ["2", "2", ""]
    );
}

#[test]
fn a_formula_needs_its_value_even_if_that_is_an_empty_text() {
    let calculated = ["><f>1+2</f><v>3</v>", r#"t="str"><f>""</f><v></v>"#];
    assert_eq!(read(&calculated, "").unwrap(), ["3", ""]);
    for uncalculated in ["><f>1+2</f>", "><f>1+2</f><v></v>", "><f>1+2</f><v/>"] {
        let error = read(&["><v>1</v>", uncalculated], "").unwrap_err();
        assert_contains(&error, "line 3: a formula was saved without its value");
    }
}

#[test]
fn a_letter_in_a_dates_locale_is_not_an_hour() {
    assert_eq!(
        read(&[r#"s="1"><v>46421</v>"#], "").unwrap(),
        ["2027-02-03"]
    );
}
