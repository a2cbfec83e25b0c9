//! x

super::table::doubt_entries! {
    LatestAfterCutOff => Lateness,
        "The latest attempt missed the cut-off",
        "The latest attempt came after the cut-off, but an earlier one came before it.",
        "To grade the earlier attempt, remove the latest from an unpacked download.";
    TimeUnknown => Lateness,
        "The time of handing in is not known",
        "The time of handing in is not known.",
        remedies::GIVE_TIME;
    LateByUnknownTime => Lateness,
        "It is late by an unknown time",
        "The course site marks this late without saying by how much.",
        remedies::GIVE_TIME;
    OtherTimeZone { zone: String } => Lateness,
        "The time is in another time zone",
        format!("Blackboard gives the time in {zone}, which is not the assignment's time zone."),
        remedies::GIVE_TIME;
    RosterTimeUnreadable { time: String, problem: String } => Lateness,
        "The roster's time cannot be read",
        format!("The roster's time `{time}` {problem}."),
        remedies::GIVE_TIME;
    RosterHasItOnTime { time: String } => Lateness,
        "The roster has it on time",
        format!("The download has this late, but the roster's `{time}` is on time."),
        remedies::GIVE_TIME;
    MarkerHasItOnTime { place: String, time: String } => Lateness,
        "A marker has it on time",
        format!("The download has this late, but {place} has it on time, at {time}."),
        "Correct that, or give days_late or reviewed.";
}
