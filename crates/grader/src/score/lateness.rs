//! What lateness costs one submission, with the arithmetic spelled out.

use jiff::Timestamp;

use super::Sum;
use super::adjustment::Adjustment;
use crate::assignment::Policy;
use crate::assignment::policy::{Lateness, Penalty, Rule};
use crate::results::HandedIn;
use crate::text::{counted, points};

/// Adds the steps for lateness, and returns a reason for review if a person must decide.
pub(super) fn charge(
    usual: &Policy,
    in_download: HandedIn,
    adjustment: &Adjustment,
    sum: &mut Sum,
) -> Option<String> {
    let extended = adjustment
        .due
        .as_ref()
        .map(|due| usual.extended_to(due.value));
    if let Some(policy) = &extended {
        sum.step(
            format!(
                "Your due time was extended to {}",
                policy.show(policy.instant(policy.due))
            ),
            0.0,
        );
    }
    let policy = extended.as_ref().unwrap_or(usual);
    match (
        adjustment.days_late.as_ref().map(|days| days.value),
        adjustment.handed_in(in_download),
    ) {
        (Some(0), _) => sum.step("A marker counted this as on time", 0.0),
        (Some(days), _) => {
            charge_days(
                policy,
                days,
                &format!(
                    "A marker counted this as {} late",
                    counted(days as usize, "day")
                ),
                sum,
            );
        }
        (_, HandedIn::At(instant)) => {
            charge_instant(policy, instant, sum);
            // A mistyped year would otherwise waive the penalty unseen.
            let is_waived =
                is_late(policy, in_download) && usual.lateness(instant) == Lateness::OnTime;
            return adjustment
                .arrival
                .as_ref()
                .filter(|_| is_waived)
                .map(|arrival| {
                    format!(
                        "The download has this late, but {} has it on time, at {}. \
                     Correct that, or give days_late or reviewed.",
                        arrival.place,
                        policy.show(instant)
                    )
                });
        }
        (_, HandedIn::OnTime) => {}
        (_, HandedIn::Late) => {
            let fact = "The course site marks this late without saying by how much";
            return apply_rule(
                policy,
                policy.when_marked_late,
                fact,
                extended.is_some(),
                sum,
            );
        }
        (_, HandedIn::Unknown | HandedIn::Local(_)) => {
            let fact = "The time of handing in is not known";
            return apply_rule(policy, policy.when_unknown, fact, extended.is_some(), sum);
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

fn charge_instant(policy: &Policy, instant: Timestamp, sum: &mut Sum) {
    let when = format!("Handed in {}", policy.show(instant));
    let due = policy.show(policy.instant(policy.due));
    match policy.lateness(instant) {
        Lateness::OnTime => {}
        Lateness::WithinGrace => {
            sum.step(format!("{when}, within the grace period after {due}"), 0.0)
        }
        Lateness::Days(days) => {
            charge_days(
                policy,
                days,
                &format!(
                    "{when} and due {due}, so {} late",
                    counted(days as usize, "day")
                ),
                sum,
            );
        }
        Lateness::PastCutOff => {
            let cut_off = policy.show(policy.instant(policy.cut_off.unwrap_or(policy.due)));
            sum.step(
                format!("{when}, after the cut-off of {cut_off}"),
                -sum.total,
            );
        }
    }
}

fn apply_rule(
    policy: &Policy,
    rule: Rule,
    fact: &str,
    has_extension: bool,
    sum: &mut Sum,
) -> Option<String> {
    match rule {
        Rule::OnTime => sum.step(format!("{fact}, so it counts as on time"), 0.0),
        // The work may well have come within an extension.
        Rule::OneDay if !has_extension => charge_days(
            policy,
            1,
            &format!("{fact}, so it counts as 1 day late"),
            sum,
        ),
        Rule::OneDay | Rule::Review => {
            sum.step(format!("{fact}, and nothing was taken off"), 0.0);
            return Some(format!("{fact}. Give its handed_in or days_late."));
        }
    }
    None
}

fn charge_days(policy: &Policy, days: u32, why: &str, sum: &mut Sum) {
    let (each_day, rate) = match policy.per_day {
        Penalty::Points(each) => (each, format!("{} points", points(each))),
        Penalty::Percent(percent) => (
            sum.total * percent / 100.0,
            format!("{}% of {}", points(percent), points(sum.total)),
        ),
    };
    sum.step(
        format!("{why}: {days} × {rate}"),
        -each_day * f64::from(days),
    );
    sum.not_below_zero();
}
