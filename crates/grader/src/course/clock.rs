//! Dates and times as people, spreadsheets and course sites write them.

mod date;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::assignment::Policy;
use date::UNREADABLE;

/// The halves of the day, which some languages write before the time.
const MORNING: [&str; 4] = ["AM", "上午", "午前", "오전"];
const AFTERNOON: [&str; 4] = ["PM", "下午", "午後", "오후"];

/// Abbreviations that are too well known to stand for a zone which has only a number.
const WELL_KNOWN_ZONES: [&str; 16] = [
    "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT", "BST", "CET", "CEST", "EET", "IST",
    "JST", "AEST", "AEDT",
];

/// How far from the due time a date may be, if its year was not written out.
const NEARBY: SignedDuration = SignedDuration::from_hours(24 * 180);

/// As much of a moment as was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParsedTime {
    pub date: Date,
    pub time: Option<Time>,
    /// An abbreviation such as `EST`, or an offset such as `-05:00`.
    pub zone: Option<String>,
    /// x
    is_year_implied: bool,
}

impl ParsedTime {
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
        if self.is_year_implied && clock.duration_since(policy.due).abs() > NEARBY {
            return Err(format!(
                "reads as {}, far from the due date; write it as 2027-01-22 17:00",
                self.date
            ));
        }
        let Some(zone) = &self.zone else {
            return Ok(policy.instant(clock));
        };
        in_named_zone(clock, zone, policy).ok_or_else(|| {
            format!(
                "ends in {zone}, which is not the assignment's zone that day; write a 24-hour \
                 time, and any other zone as an offset such as -05:00"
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
        let own = policy.zone.to_offset_info(*instant);
        own.abbreviation().eq_ignore_ascii_case(zone)
            || (own.abbreviation().starts_with(['+', '-']) && may_name_a_numbered_zone(zone))
    });
    own.or_else(|| offset(zone)?.to_timestamp(clock).ok())
}

/// Java prints `SGT` where the time zone database has only `+08`.
fn may_name_a_numbered_zone(name: &str) -> bool {
    (3..=4).contains(&name.len())
        && name.ends_with('T')
        && name.bytes().all(|byte| byte.is_ascii_uppercase())
        && offset(name).is_none()
        && !WELL_KNOWN_ZONES.contains(&name)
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

/// Reads a date, perhaps with a time and a zone. Every word must be understood. An error ends a
/// sentence that begins with the text.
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
    Ok(ParsedTime {
        time,
        zone,
        ..date::parse(day)?
    })
}

/// Whether two texts are the same moment, to the minute, since a spreadsheet drops the seconds.
pub fn are_alike(first: &str, second: &str) -> bool {
    let [one, other] = [first, second].map(|text| {
        let parsed = parse(text).ok()?;
        let minute = parsed.time.map(|time| (time.hour(), time.minute()));
        Some((parsed.date, minute, parsed.zone))
    });
    first == second || (one.is_some() && one == other)
}

/// Each name for a half of the day, and the hour at which that begins.
fn halves() -> impl Iterator<Item = (&'static str, i8)> {
    let morning = MORNING.into_iter().map(|name| (name, 0));
    morning.chain(AFTERNOON.map(|name| (name, 12)))
}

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

/// `half` is the half of the day, if that came before the hours.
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
