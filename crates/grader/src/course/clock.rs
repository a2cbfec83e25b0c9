//! Dates and times as people, spreadsheets and course sites write them.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use crate::assignment::Policy;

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

/// As much of a moment as was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    pub date: Date,
    pub time: Option<Time>,
    /// An abbreviation such as `EST`, or an offset such as `-05:00`.
    pub zone: Option<String>,
}

impl Moment {
    pub fn clock(&self) -> Option<DateTime> {
        self.time.map(|time| DateTime::from_parts(self.date, time))
    }

    /// The instant, if the text alone fixes it.
    pub fn exact(&self) -> Option<Timestamp> {
        offset(self.zone.as_ref()?)?
            .to_timestamp(self.clock()?)
            .ok()
    }

    /// The instant, by the course's clocks unless another zone is written. A bare date means
    /// `time`.
    pub fn instant(&self, time: Option<Time>, policy: &Policy) -> Result<Timestamp, String> {
        let clock = DateTime::from_parts(
            self.date,
            self.time
                .or(time)
                .ok_or("has no time of day; add one, such as 17:00")?,
        );
        let Some(zone) = &self.zone else {
            return Ok(policy.instant(clock));
        };
        in_named_zone(clock, zone, policy).ok_or_else(|| {
            format!(
                "is in {zone}, not the assignment's zone that day; write an offset such as -05:00"
            )
        })
    }
}

/// When clocks in a zone showed `clock`. An abbreviation means something only if it is the course's
/// own.
pub(super) fn in_named_zone(clock: DateTime, zone: &str, policy: &Policy) -> Option<Timestamp> {
    let both = policy.zone.to_ambiguous_timestamp(clock);
    let mut instants = [both.earlier(), both.later()].into_iter().flatten();
    let own = instants.find(|instant| {
        policy
            .zone
            .to_offset_info(*instant)
            .abbreviation()
            .eq_ignore_ascii_case(zone)
    });
    own.or_else(|| offset(zone)?.to_timestamp(clock).ok())
}

fn offset(zone: &str) -> Option<Offset> {
    let zone = zone.to_uppercase();
    let signed = ["UTC", "GMT", "Z"]
        .iter()
        .find_map(|name| zone.strip_prefix(name))
        .unwrap_or(&zone);
    if signed.is_empty() {
        return Some(Offset::UTC);
    }
    let digits = signed.strip_prefix(['+', '-'])?.replace(':', "");
    let number = i32::from(digits.parse::<u16>().ok()?);
    let minutes = if digits.len() <= 2 {
        number * 60
    } else {
        number / 100 * 60 + number % 100
    };
    Offset::from_seconds(minutes * if signed.starts_with('-') { -60 } else { 60 }).ok()
}

/// Reads a date, perhaps with a time and a zone. An error ends a sentence that begins with the
/// text.
pub fn parse(text: &str) -> Result<Moment, String> {
    const UNREADABLE: &str = "is not a date that can be read; write it as 2027-01-22 17:00";
    let (date, time, zone) = match text.split_once(':') {
        None => (text, None, None),
        Some((before, after)) => {
            let date = before.trim_end_matches(|c: char| c.is_ascii_digit());
            let (time, zone) = time_and_zone(&before[date.len()..], after).ok_or(UNREADABLE)?;
            (date, Some(time), zone)
        }
    };
    let [year, month, day] = year_month_day(date)?
        .filter(|[year, ..]| (2000..3000).contains(year))
        .ok_or(UNREADABLE)?;
    let [month, day] = [month, day].map(|number| i8::try_from(number).unwrap_or(0));
    let date = Date::new(year, month, day).map_err(|_| "is not a day of the calendar")?;
    Ok(Moment { date, time, zone })
}

fn time_and_zone(hours: &str, after: &str) -> Option<(Time, Option<String>)> {
    let (numbers, words) = after.split_at(
        after
            .find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.')
            .unwrap_or(after.len()),
    );
    let (minutes, seconds) = numbers.split_once(':').unwrap_or((numbers, "0"));
    let words = words.to_uppercase().replace('.', "").replace("O'CLOCK", "");
    let (words, mut hour) = (words.trim(), hours.parse::<i8>().ok()?);
    let half = ["AM", "PM"]
        .into_iter()
        .find(|half| words.split_whitespace().next() == Some(half));
    if let Some(half) = half {
        hour = Some(hour).filter(|hour| (1..=12).contains(hour))? % 12
            + if half == "PM" { 12 } else { 0 };
    }
    let zone = words[half.map_or(0, str::len)..].trim();
    let time = Time::new(
        hour,
        minutes.parse().ok()?,
        seconds.split('.').next()?.parse().ok()?,
        0,
    )
    .ok()?;
    Some((time, Some(zone.to_owned()).filter(|zone| !zone.is_empty())))
}

fn year_month_day(text: &str) -> Result<Option<[i16; 3]>, String> {
    let numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty());
    let numbers: Vec<i16> = numbers.map(|digits| digits.parse().unwrap_or(0)).collect();
    let lower = text.to_lowercase();
    // The last such word, since a weekday in another language may begin like a month.
    let mut words = lower
        .rsplit(|c: char| !c.is_alphabetic())
        .filter(|word| word.len() >= 3);
    let month = words.find_map(|word| (1..).zip(MONTHS).find(|(_, month)| month.starts_with(word)));
    Ok(match (month, &numbers[..]) {
        (Some((month, _)), &[year, day] | &[day, year]) if year > 31 => Some([year, month, day]),
        (None, &[year, month, day]) if year > 31 => Some([year, month, day]),
        (None, &[day, month, year]) if day > 12 || day == month || text.contains('.') => {
            Some([year, month, day])
        }
        (None, &[month, day, year]) if day > 12 => Some([year, month, day]),
        (None, &[_, _, year]) if year > 31 => {
            return Err(
                "could have the day or the month first; write the year first, as in 2027-01-22"
                    .into(),
            );
        }
        _ => None,
    })
}
