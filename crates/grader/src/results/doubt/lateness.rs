//! The reasons for review that are about when the work was handed in. A marker's mark for the whole
//! work does not remove these doubts, because the late penalty is applied after that mark.

super::table::doubt_entries! {
    LatestAfterCutOff => Lateness,
        "The latest attempt missed the cut-off",
        "The student's latest attempt was graded, but it came after the cut-off, when late work \
         stops earning points. An earlier attempt came before the cut-off.",
        "To grade the earlier attempt, unzip the download from the course site, delete the latest \
         attempt, and run `grader grade` on that folder.";

    TimeUnknown => Lateness,
        "The hand-in time is not known",
        "The grader does not know when this work was handed in, so it may be late.",
        remedies::GIVE_TIME;

    LateByUnknownTime => Lateness,
        "The work is late by an unknown amount",
        "The course site says that this work is late, but not how late.",
        remedies::GIVE_TIME;

    OtherTimeZone { zone: String } => Lateness,
        "The hand-in time is in another time zone",
        format!(
            "Blackboard gives the hand-in time in {zone}, which is not the assignment's time \
             zone."
        ),
        remedies::GIVE_TIME;

    RosterTimeUnreadable { time: String, problem: String } => Lateness,
        "The hand-in time in the roster cannot be read",
        format!("In the roster, the hand-in time `{time}` {problem}."),
        remedies::GIVE_TIME;

    RosterHasItOnTime { time: String } => Lateness,
        "The roster and the download disagree about lateness",
        format!(
            "The download from the course site says that this work is late, but the hand-in time \
             in the roster, `{time}`, is on time."
        ),
        remedies::GIVE_TIME;

    MarkerHasItOnTime { place: String, time: String } => Lateness,
        "A marker and the download disagree about lateness",
        format!(
            "The download from the course site says that this work is late, but {place} gives the \
             hand-in time as {time}, which is on time."
        ),
        "If the marker's time is wrong, correct the `handed_in` column of that row. If it is \
         right, write yes in the row's `reviewed` column. Then run `grader grade` again.";
}
