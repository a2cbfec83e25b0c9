//! x

super::table::doubt_entries! {
    WaitsForMark { group: String } => Marking,
        "It waits for a mark",
        format!("\"{group}\" waits for a person's mark."),
        "Give it in that group's mark column.";
    HeldByMarker { place: String } => Marking,
        "A marker held it back",
        format!("{place} says that this has not been reviewed."),
        "Change that cell to yes, or clear it.";
    FilesChanged { place: String } => Marking,
        "The files changed after an adjustment",
        format!("The files have changed since {place} was written."),
        "Check that row, and then clear its version, or add a note if it has none.";
    MarkedOtherFiles { marker: String } => Marking,
        "The files changed after marking",
        format!("The files have changed since {marker} marked them. Those marks still apply."),
        remedies::LOOK_AGAIN;
    MarkersDisagree { first: String, second: String } => Marking,
        "The markers disagree",
        format!("The markers disagree: {first}, but {second}."),
        "Choose the mark in `grader review`, and accept it.";
    ScoreChanged { seen: String } => Marking,
        "The score changed after marking",
        format!("The mark has changed since {seen}."),
        remedies::LOOK_AGAIN;
    MarkDoesNotFit { seen: String } => Marking,
        "A mark no longer fits",
        format!("{seen}, which the assignment no longer allows. That mark is left out."),
        remedies::LOOK_AGAIN;
    MarkHasNoEffect { place: String, reason: String } => Marking,
        "A mark has no effect",
        format!("The mark from {place} changes nothing, because {reason}."),
        "Remove that mark, raise it, or give a mark for the whole work.";
}
