//! Applies the late penalty to one submission's score. The penalty depends on the assignment's
//! `[policy]`, any extension, and the hand-in time. A marker's count of days late is used instead
//! of the hand-in time if there is one. Each change is recorded as a step that shows the student
//! the arithmetic.

use jiff::Timestamp;

use super::adjustment::Adjustment;
use super::sum::Sum;
use crate::assignment::policy::{Lateness, Penalty, Policy, UnknownTimeRule};
use crate::results::{Doubt, HandedIn};
use crate::submission::Submission;
use crate::text::{counted, points};

/// Adds the steps for any extension and late penalty to `sum`. Returns a doubt if a person must
/// decide whether the work was late. `usual` is the policy before any extension.
pub fn charge(
    usual: &Policy,
    submission: &Submission,
    adjustment: &Adjustment,
    sum: &mut Sum,
) -> Option<Doubt> {
    let in_download = submission.handed_in;
    let markers = adjustment.due.as_ref().map(|due| due.value);
    let extended = markers
        .or(submission.extension)
        .map(|due| usual.extended_to(due));
    if let Some(policy) = &extended {
        sum.step(
            format!(
                "Your due time was extended to {}",
                policy.show_clock(policy.due)
            ),
            0.0,
        );
    }
    let policy = extended.as_ref().unwrap_or(usual);
    if let Some(days) = &adjustment.days_late {
        let before_the_extension = submission.extension.unwrap_or(usual.due);
        let extension = policy.due.duration_since(before_the_extension);
        let extra_days = match adjustment.count_allows_for_extension() {
            true => 0,
            false => u32::try_from(extension.as_hours() / 24).unwrap_or(0),
        };
        charge_markers_count(policy, days.value, extra_days, sum);
        return None;
    }
    let (rule, fact, doubt) = match adjustment.handed_in(in_download) {
        HandedIn::OnTime => return None,
        HandedIn::At(instant) => {
            charge_instant(policy, instant, sum);
            // Ask for review if a marker's hand-in time makes late work on time. Otherwise a
            // mistyped year could remove the penalty without anyone noticing.
            let arrival = adjustment.arrival.as_ref()?;
            let is_waived =
                is_late(policy, in_download) && usual.lateness(instant) == Lateness::OnTime;
            return is_waived.then(|| Doubt::MarkerHasItOnTime {
                place: arrival.place.clone(),
                time: policy.show(instant),
            });
        }
        HandedIn::Late => (
            policy.when_marked_late,
            "The course site says that your work is late, but not how late",
            Doubt::LateByUnknownTime,
        ),
        HandedIn::Unknown | HandedIn::Local(_) => (
            policy.when_unknown,
            "The grader does not know when your work was handed in",
            Doubt::TimeUnknown,
        ),
    };
    match rule {
        UnknownTimeRule::OnTime => sum.step(format!("{fact}. Your work counts as on time"), 0.0),
        // With an extension, the work may have been on time, so the next arm asks for review
        // instead.
        UnknownTimeRule::OneDay if extended.is_none() => charge_days(
            policy,
            1,
            &format!("{fact}. Your work counts as 1 day late"),
            sum,
        ),
        UnknownTimeRule::OneDay | UnknownTimeRule::Review => {
            sum.step(format!("{fact}. No points were taken off"), 0.0);
            return Some(doubt);
        }
    }
    None
}

fn is_late(policy: &Policy, handed_in: HandedIn) -> bool {
    match handed_in {
        HandedIn::At(instant) => matches!(
            policy.lateness(instant),
            Lateness::Days(_) | Lateness::PastCutOff
        ),
        other => other == HandedIn::Late,
    }
}

/// Applies the penalty for a marker's count of `days` late. `extra_days` is the number of whole
/// days of extension that must still be subtracted from the count.
fn charge_markers_count(policy: &Policy, days: u32, extra_days: u32, sum: &mut Sum) {
    if days == 0 {
        return sum.step("A marker counted your work as on time", 0.0);
    }
    let mut why = format!(
        "A marker counted your work as {} late",
        counted(days as usize, "day")
    );
    if extra_days >= days {
        return sum.step(why + ", which your extension covers", 0.0);
    }
    if extra_days > 0 {
        why += &format!(", of which your extension covers {extra_days}");
    }
    charge_days(policy, days - extra_days, &why, sum);
}

fn charge_instant(policy: &Policy, instant: Timestamp, sum: &mut Sum) {
    let when = format!("Handed in {}", policy.show(instant));
    let due = policy.show_clock(policy.due);
    match policy.lateness(instant) {
        Lateness::OnTime => {}
        Lateness::WithinGrace => {
            sum.step(format!("{when}, within the grace period after {due}"), 0.0)
        }
        Lateness::Days(days) => {
            let why = format!(
                "{when} and due {due}, so {} late",
                counted(days as usize, "day")
            );
            charge_days(policy, days, &why, sum);
        }
        Lateness::PastCutOff => {
            let cut_off = policy.show_clock(policy.cut_off.unwrap_or(policy.due));
            sum.step(
                format!("{when}, but work handed in after {cut_off} earns no points"),
                -sum.total,
            );
        }
    }
}

fn charge_days(policy: &Policy, days: u32, why: &str, sum: &mut Sum) {
    let (each_day, rate) = match policy.per_day {
        Penalty::Points(each) => (each, format!("{} points", points(each))),
        Penalty::Percent(percent) => (
            sum.total * percent / 100.0,
            format!("{}% of {}", points(percent), points(sum.total)),
        ),
    };
    // Do not spend free late days if they would save no points. The student keeps them for a later
    // part of the project.
    let free = match each_day > 0.0 && sum.total > 0.0 {
        true => days.min(sum.free_late_days),
        false => 0,
    };
    sum.free_late_days -= free;
    let less = match free {
        0 => String::new(),
        _ => format!(", minus {}", counted(free as usize, "free late day")),
    };
    let days = days - free;
    sum.step(
        format!("{why}{less}: {days} × {rate}"),
        -each_day * f64::from(days),
    );
    sum.not_below_zero();
}
