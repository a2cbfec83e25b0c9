//! Parses the date in a text, after `clock` has removed the time of day. The month may be a number
//! or an English name, and the weekday may be in one of several languages. A date such as
//! `03/04/2027` is rejected, because either the day or the month could come first.

use jiff::ToSpan;
use jiff::civil::{Date, date};

pub const UNREADABLE: &str =
    "is not a date that the grader can read; write it in the form 2027-01-22 17:00";

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The names of the weekdays in several languages, with one line for each day, starting with
/// Monday.
const WEEKDAYS: &str = include_str!("weekdays.txt");

/// Words in a date that are skipped, such as "nd" and "of" in "22nd of January".
const JOINERS: [&str; 18] = [
    "t", "at", "on", "of", "the", "st", "nd", "rd", "th", "um", "à", "de", "年", "月", "日", "년",
    "월", "일",
];

/// A date that was parsed from text.
pub struct ParsedDate {
    pub date: Date,
    /// Whether the year was not written in full, as in `22/01/27`.
    pub is_year_implied: bool,
}

/// Parses a date that has no time of day. An error is the end of a sentence that begins with the
/// text, such as "is a date that does not exist".
pub fn parse(text: &str) -> Result<ParsedDate, String> {
    let lower = text.to_lowercase();
    let mut words: Vec<&str> = lower.split(|c: char| !c.is_alphabetic()).collect();
    words.retain(|word| !word.is_empty() && !JOINERS.contains(word));
    // Take the last word that looks like a month, because a weekday in another language may also
    // look like one: "mar" is short for the French "mardi".
    let month = words.iter().rposition(|word| month_named(word).is_some());
    let month = month.and_then(|at| month_named(words.remove(at)));
    let [year, month, day] = year_month_day(text, month)?;
    let is_year_implied = year < 100;
    let year = if is_year_implied { year + 2000 } else { year };
    if !(2000..3000).contains(&year) {
        return Err(UNREADABLE.into());
    }
    let [month, day] = [month, day].map(|number| i8::try_from(number).unwrap_or(0));
    let date = Date::new(year, month, day).map_err(|_| "is a date that does not exist")?;
    match words.iter().find(|word| !names_the_weekday(word, date)) {
        Some(word) => Err(format!(
            "contains `{word}`, which is neither a month nor that date's weekday; write it in the \
             form 2027-01-22 17:00"
        )),
        None => Ok(ParsedDate {
            date,
            is_year_implied,
        }),
    }
}

/// Converts Excel's count of days to a date, or returns `None` if the date is not in this century.
/// Excel shows this count in a date cell that has lost its format.
pub fn from_excel(days: i32) -> Option<Date> {
    const THIS_CENTURY: std::ops::Range<i32> = 36_526..73_051;
    THIS_CENTURY
        .contains(&days)
        .then(|| date(1899, 12, 30) + days.days())
}

/// Returns the number, from 1, of the month that `word` names or abbreviates.
fn month_named(word: &str) -> Option<i16> {
    let mut months = (1..).zip(MONTHS);
    let (number, _) = months.find(|(_, month)| word.len() >= 3 && month.starts_with(word))?;
    Some(number)
}

fn names_the_weekday(word: &str, date: Date) -> bool {
    let names = WEEKDAYS
        .lines()
        .nth(date.weekday().to_monday_zero_offset() as usize);
    let mut names = names.unwrap_or_default().split(' ');
    word.len() >= 2 && names.any(|name| name.starts_with(word))
}

/// Reads the numbers in `text` as a year, a month and a day, working out their order from their
/// values. `named_month` is the month if it was written as a word.
fn year_month_day(text: &str, named_month: Option<i16>) -> Result<[i16; 3], &'static str> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    let numbers = runs.filter(|digits| !digits.is_empty()).map(str::parse);
    let numbers: Vec<i16> = numbers.collect::<Result<_, _>>().map_err(|_| UNREADABLE)?;
    Ok(match (named_month, &numbers[..]) {
        (Some(month), &[year, day]) if year > 31 => [year, month, day],
        (Some(month), &[day, year]) => [year, month, day],
        (None, &[year, month, day]) if year > 31 => [year, month, day],
        (None, &[day, month, year]) if day > 12 || day == month || text.contains('.') => {
            [year, month, day]
        }
        (None, &[month, day, year]) if day > 12 => [year, month, day],
        (None, &[_, _, _]) => {
            return Err(
                "could have the day or the month first; write the year first, as in 2027-01-22. \
                 Excel changes such dates when it saves a CSV file, so save the file as .xlsx, or \
                 format the column as text",
            );
        }
        _ => return Err(UNREADABLE),
    })
}
