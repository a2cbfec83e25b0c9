//! x

super::table::doubt_entries! {
    NoStudent => Attempt,
        "No student is named",
        "Gradescope names no student for this submission.",
        "Find its owner on the site.";
    AttemptsOutOfOrder => Attempt,
        "The latest attempt is not known",
        "The times of the attempts cannot be read, so the one graded may not be the latest.",
        "Check on the site that the latest attempt was graded.";
    OnlyADraft => Attempt,
        "It is only a draft",
        "The course site has it as a draft, never submitted.",
        "Mark it reviewed if drafts count, or give an override.";
}
