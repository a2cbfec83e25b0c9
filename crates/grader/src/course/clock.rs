//! Parses dates and times in the many forms that people, spreadsheets and course sites write.
//! Examples are `2027-01-22 17:00`, `Jan 22, 2027 4:58 PM EST` and Excel's day count `46409.7`. In
//! this module a *clock* is a date and time with no time zone, and an *instant* is an exact point
//! in time.

mod date;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::assignment::Policy;
use date::UNREADABLE;

/// The words for "AM" and "PM" in several languages. Some languages write them before the time.
const MORNING: [&str; 4] = ["AM", "上午", "午前", "오전"];
const AFTERNOON: [&str; 4] = ["PM", "下午", "午後", "오후"];

/// Well-known time zone abbreviations. [`may_name_a_numbered_zone`] rejects them, because they are
/// known to mean other zones.
const WELL_KNOWN_ZONES: [&str; 16] = [
    "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT", "BST", "CET", "CEST", "EET", "IST",
    "JST", "AEST", "AEDT",
];

/// The furthest that a date may be from the due time if its year was not written in full. A date
/// that is further away was probably misread.
const NEARBY: SignedDuration = SignedDuration::from_hours(24 * 180);

/// A date that was parsed from text, with its time of day and time zone if the text had them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParsedTime {
    pub date: Date,
    pub time: Option<Time>,
    /// The time zone as written: an abbreviation such as `EST`, or an offset such as `-05:00`.
    pub zone: Option<String>,
    /// Whether the year was not written in full, as in `22/01/27`. Such a date may have been
    /// misread.
    is_year_implied: bool,
}

impl ParsedTime {
    /// Returns the date and time without a zone, or `None` if the text had no time of day.
    pub fn clock(&self) -> Option<DateTime> {
        self.time.map(|time| DateTime::from_parts(self.date, time))
    }

    /// Returns the instant, or `None` unless the text had both a time of day and an offset from
    /// UTC.
    pub fn exact(&self) -> Option<Timestamp> {
        offset(self.zone.as_ref()?)?
            .to_timestamp(self.clock()?)
            .ok()
    }

    /// Returns the instant, using the assignment's time zone unless the text named another. `time`
    /// is the time of day to use if the text had only a date. An error is the end of a sentence
    /// that begins with the text, such as "has no time of day".
    pub fn instant(&self, time: Option<Time>, policy: &Policy) -> Result<Timestamp, String> {
        let clock = DateTime::from_parts(
            self.date,
            self.time
                .or(time)
                .ok_or("has no time of day; add one, such as 17:00")?,
        );
        if self.is_year_implied && clock.duration_since(policy.due).abs() > NEARBY {
            return Err(format!(
                "was read as {}, which is far from the due date; write it in the form 2027-01-22 \
                 17:00",
                self.date
            ));
        }
        let Some(zone) = &self.zone else {
            return Ok(policy.instant(clock));
        };
        in_named_zone(clock, zone, policy).ok_or_else(|| {
            format!(
                "ends in {zone}, which is not the assignment's time zone on that day; write a \
                 24-hour time, and write a different time zone as an offset, such as -05:00"
            )
        })
    }
}

/// Returns the instant at which the clocks in `zone` showed `clock`, or `None` if the zone is
/// unknown. `zone` may be UTC, an offset, or the abbreviation of the assignment's own zone.
pub(super) fn in_named_zone(clock: DateTime, zone: &str, policy: &Policy) -> Option<Timestamp> {
    let both = policy.zone.to_ambiguous_timestamp(clock);
    let mut instants = [both.earlier(), both.later()].into_iter().flatten();
    let own = instants.find(|instant| {
        let own = policy.zone.to_offset_info(*instant);
        own.abbreviation().eq_ignore_ascii_case(zone)
            || (own.abbreviation().starts_with(['+', '-']) && may_name_a_numbered_zone(zone))
    });
    own.or_else(|| offset(zone)?.to_timestamp(clock).ok())
}

/// Returns whether `name` could be an abbreviation for a zone that the time zone database knows
/// only by its offset. For example, Java prints `SGT` where the database has only `+08`.
fn may_name_a_numbered_zone(name: &str) -> bool {
    (3..=4).contains(&name.len())
        && name.ends_with('T')
        && name.bytes().all(|byte| byte.is_ascii_uppercase())
        && offset(name).is_none()
        && !WELL_KNOWN_ZONES.contains(&name)
}

/// Parses an offset such as `-05:00`, `GMT+8` or `Z`. Returns `None` for any other text.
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

/// Parses a date, with an optional time of day and time zone. A word in the date that is not
/// understood is an error. An error is the end of a sentence that begins with the text, such as "is
/// not a day of the calendar".
pub fn parse(text: &str) -> Result<ParsedTime, String> {
    if let Some(moment) = from_excel(text) {
        return Ok(moment);
    }
    let text = text.to_uppercase();
    let (mut day, mut time, mut zone) = (&text[..], None, None);
    if let Some((before, after)) = text.split_once(':') {
        day = before.trim_end_matches(|c: char| c.is_ascii_digit());
        let (hours, mut half) = (&before[day.len()..], None);
        if let Some((rest, found)) =
            halves().find_map(|(name, half)| Some((day.trim_end().strip_suffix(name)?, half)))
        {
            (day, half) = (rest, Some(found));
        }
        let (clock, name) = time_and_zone(hours, after, half).ok_or(UNREADABLE)?;
        (time, zone) = (Some(clock), name);
    }
    let parsed = date::parse(day)?;
    Ok(ParsedTime {
        date: parsed.date,
        time,
        zone,
        is_year_implied: parsed.is_year_implied,
    })
}

/// Returns whether two texts give the same date, time and zone. Seconds are ignored, because a
/// spreadsheet drops them.
pub fn are_alike(first: &str, second: &str) -> bool {
    let [one, other] = [first, second].map(|text| {
        let parsed = parse(text).ok()?;
        let minute = parsed.time.map(|time| (time.hour(), time.minute()));
        Some((parsed.date, minute, parsed.zone))
    });
    first == second || (one.is_some() && one == other)
}

/// Returns each word for "AM" or "PM", with the hour at which that half of the day starts.
fn halves() -> impl Iterator<Item = (&'static str, i8)> {
    let morning = MORNING.into_iter().map(|name| (name, 0));
    morning.chain(AFTERNOON.map(|name| (name, 12)))
}

/// Parses Excel's count of days, whose fraction is the time of day. Returns `None` if the text is
/// not such a number.
fn from_excel(text: &str) -> Option<ParsedTime> {
    let days: f64 = text.trim().replace(',', ".").parse().ok()?;
    let seconds = (days.fract() * 86_400.0).round().min(86_399.0) as i64;
    Some(ParsedTime {
        date: date::from_excel(days as i32)?,
        time: (seconds > 0).then(|| Time::midnight() + SignedDuration::from_secs(seconds)),
        zone: None,
        is_year_implied: true,
    })
}

/// Parses the time of day, and returns any remaining words as the time zone. `hours` is the text
/// before the first colon, and `after` is the text after it. `half` is 0 or 12 if a word for "AM"
/// or "PM" came before the hours. Returns `None` if the time is not valid.
fn time_and_zone(hours: &str, after: &str, mut half: Option<i8>) -> Option<(Time, Option<String>)> {
    let end = after.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.');
    let (numbers, words) = after.split_at(end.unwrap_or(after.len()));
    let (minutes, seconds) = numbers.split_once(':').unwrap_or((numbers, "0"));
    let words = words.replace('.', "").replace("O'CLOCK", "");
    let mut words: Vec<&str> = words.split_whitespace().collect();
    if let Some((_, found)) = halves().find(|(name, _)| words.first() == Some(name)) {
        words.remove(0);
        if half.replace(found).is_some() {
            return None;
        }
    }
    let hour = match (hours.parse().ok()?, half) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + half,
        _ => return None,
    };
    let seconds = seconds.split('.').next()?.parse().ok()?;
    let time = Time::new(hour, minutes.parse().ok()?, seconds, 0).ok()?;
    Some((time, (!words.is_empty()).then(|| words.join(" "))))
}
