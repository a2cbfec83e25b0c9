//! Reads the sheets of an Excel workbook (`.xlsx`) as rows of text. Each cell is converted to the
//! text that it would have in a CSV file, so that the rest of the code can treat both formats
//! alike. Memory use is limited, because a small workbook can unpack to a huge size.

use std::io::{self, Cursor, Read};
use std::iter;

use calamine::{
    DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError,
};

use super::row::{self, InputRow};
use crate::text::pattern;

// Matches the parts of a number format that are not format codes: a locale or a colour in brackets,
// and literal text.
pattern!(NOT_A_CODE = r#"\[[^\]]{3,}\]|"[^"]*"|\\."#);

const UNPACKED_MEGABYTES: u64 = 200;
/// The largest number of columns that Excel allows.
const MOST_COLUMNS: usize = 16_384;
const NOT_A_WORKBOOK: &str =
    "this file is neither a text table nor a valid .xlsx workbook. Save it as CSV";

pub struct Worksheet {
    pub name: String,
    pub rows: Vec<InputRow>,
    /// The row number of the first formula that was saved without its value, if there is one.
    pub uncalculated_line: Option<usize>,
}

type Workbook<'b> = Xlsx<Cursor<&'b [u8]>>;

/// Reads every visible worksheet in the workbook.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Worksheet>, String> {
    check_size(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|_| NOT_A_WORKBOOK)?;
    let mut listed = book.sheets_metadata().to_vec();
    listed.retain(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let (mut sheets, mut room) = (Vec::new(), (UNPACKED_MEGABYTES << 20) as usize);
    for sheet in listed {
        let name = sheet.name;
        let mut rows = rows(&mut book, &name, &mut room)?;
        let merges = book.merge_cells_by_sheet_name(&name);
        for merge in merges.map_err(|cause| damaged(&name, cause))? {
            fill_down(&mut rows, merge, &mut room)?;
        }
        let uncalculated_line = uncalculated_line(&mut book, &name);
        sheets.push(Worksheet {
            uncalculated_line: uncalculated_line.map_err(|cause| damaged(&name, cause))?,
            rows,
            name,
        });
    }
    Ok(sheets)
}

fn damaged(sheet: &str, cause: XlsxError) -> String {
    format!("the sheet `{sheet}` cannot be read: {cause}")
}

fn too_large() -> String {
    format!(
        "this spreadsheet is too large: it has more than {UNPACKED_MEGABYTES} MB of data. Save \
         only the sheet that you need, as CSV"
    )
}

/// Fails if the workbook unpacks to more than the size limit. The workbook is a zip, whose stated
/// sizes may be false, so every part is really unpacked and measured.
fn check_size(bytes: &[u8]) -> Result<(), String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| NOT_A_WORKBOOK)?;
    let mut room = UNPACKED_MEGABYTES << 20;
    for index in 0..zip.len() {
        let part = zip.by_index(index).map_err(|_| NOT_A_WORKBOOK)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink());
        room = room
            .checked_sub(size.map_err(|_| NOT_A_WORKBOOK)?)
            .ok_or_else(too_large)?;
    }
    Ok(())
}

/// Reads the non-blank rows of one sheet. `room` is the number of bytes of memory that may still be
/// used, and is reduced as cells are read. The limit is needed because many cells may share one
/// long text, or be far apart.
fn rows(book: &mut Workbook, name: &str, room: &mut usize) -> Result<Vec<InputRow>, String> {
    let damaged = |cause| damaged(name, cause);
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut rows: Vec<InputRow> = Vec::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let format = reader
            .styles()
            .get(style)
            .and_then(|style| style.number_format.as_ref());
        let text = text_of(
            cell.get_value(),
            format.map_or("", |format| &format.format_code),
        );
        let (line, column) = cell.get_position();
        let (line, column) = (line as usize + 1, (column as usize).min(MOST_COLUMNS));
        if text.is_empty() {
            continue;
        }
        let row = rows.pop_if(|row| row.line == line);
        let mut cells = row.map(|row| row.cells).unwrap_or_default();
        let gap = column.saturating_sub(cells.len());
        let size = text.len() + (gap + 1) * size_of::<String>();
        *room = room.checked_sub(size).ok_or_else(too_large)?;
        cells.extend(iter::repeat_n(String::new(), gap).chain([text]));
        rows.push(InputRow { line, cells });
    }
    row::collect(rows.into_iter().map(Ok))
}

/// Copies the value of a merged range into each of its rows. Excel stores the value only in the top
/// cell, but shows it beside every row.
fn fill_down(rows: &mut [InputRow], merge: Dimensions, room: &mut usize) -> Result<(), String> {
    let (top, bottom) = (merge.start.0 as usize + 1, merge.end.0 as usize + 1);
    let column = merge.start.1 as usize;
    let from_the_top = rows.partition_point(|row| row.line < top);
    let Some((first, below)) = rows[from_the_top..].split_first_mut() else {
        return Ok(());
    };
    let Some(text) = first.cells.get(column).filter(|_| first.line == top) else {
        return Ok(());
    };
    for row in below.iter_mut().take_while(|row| row.line <= bottom) {
        let width = row.cells.len().max(column + 1);
        let size = text.len() + (width - row.cells.len() + 1) * size_of::<String>();
        *room = room.checked_sub(size).ok_or_else(too_large)?;
        row.cells.resize(width, String::new());
        row.cells[column].clone_from(text);
    }
    Ok(())
}

/// Returns the row number of the first formula that has no saved value, or `None` if all have one.
/// A workbook that a script wrote may have such formulas, and they would otherwise be read as blank
/// cells.
fn uncalculated_line(book: &mut Workbook, name: &str) -> Result<Option<usize>, XlsxError> {
    let mut reader = book.worksheet_cells_reader(name)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            return Ok(Some(cell.pos.0 as usize + 1));
        }
    }
    Ok(None)
}

fn text_of(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Int(number) => number.to_string(),
        // Excel stores 85% as 0.85. Keep the percent sign, so that the value is not read as a mark
        // of 0.85.
        DataRef::Float(number) if format.contains('%') => format!("{}%", number * 100.0),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(moment) => date_and_time(moment, format),
        DataRef::Error(error) => error.to_string(),
    }
}

/// Formats a date cell as `2027-01-22` or `2027-01-22 17:00:00`. Excel stores a plain date as
/// midnight, so midnight is written out only if the cell's format shows hours.
fn date_and_time(moment: &ExcelDateTime, format: &str) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    if (hour, minute, second) == (0, 0, 0)
        && !NOT_A_CODE.replace_all(format, "").contains(['h', 'H'])
    {
        date
    } else {
        format!("{date} {hour:02}:{minute:02}:{second:02}")
    }
}
