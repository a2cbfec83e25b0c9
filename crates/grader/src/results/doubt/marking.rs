//! The reasons for review that are about the markers' own decisions: a mark is missing, is out of
//! date, or conflicts with another mark. The code in `marks` raises these doubts while it works out
//! a score.

super::table::doubt_entries! {
    WaitsForMark { group: String } => Marking,
        "A mark must be given by hand",
        format!("\"{group}\" is marked by hand, and has no mark yet."),
        "Enter the mark in `grader review`, or in the column for that mark in a copy of \
         review-template.csv.";

    HeldByMarker { place: String } => Marking,
        "A marker has held the score back",
        format!("A marker wrote no in the `reviewed` column ({place}), so the score is not final."),
        "When the score is ready, change that `reviewed` cell to yes or clear it, and run `grader \
         grade` again.";

    FilesChanged { place: String } => Marking,
        "The student's files changed after an adjustment",
        format!("The student's files have changed since a marker wrote the adjustment in {place}."),
        "Check that the adjustment still suits the new files. Then clear the `version` cell of \
         its row (if the row has no version, write something new in a `note` column), and run \
         `grader grade` again.";

    MarkedOtherFiles { marker: String } => Marking,
        "The student's files changed after marking",
        format!(
            "The student's files have changed since {marker} marked them. The score still uses \
             the marks for the old files, which may no longer be right."
        ),
        remedies::LOOK_AGAIN;

    MarkersDisagree { first: String, second: String } => Marking,
        "The markers disagree",
        format!("The markers disagree: {first}, but {second}."),
        "Open the submission in `grader review`, set the mark that should count, and accept it.";

    ScoreChanged { seen: String } => Marking,
        "The score changed after marking",
        format!("The score has changed since {seen}."),
        remedies::LOOK_AGAIN;

    MarkDoesNotFit { seen: String } => Marking,
        "The assignment no longer allows a mark",
        format!(
            "{seen}, but the assignment has changed and no longer allows that mark. The score \
             does not include it."
        ),
        remedies::LOOK_AGAIN;

    MarkHasNoEffect { place: String, reason: String } => Marking,
        "A marker's mark has no effect",
        format!("The mark from {place} does not change the score, because {reason}."),
        "Remove that mark, raise it, or set a mark for the whole work in `grader review`.";
}
