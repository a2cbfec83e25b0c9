//! x

super::table::doubt_entries! {
    DoesNotBuild => LostPoints,
        "It does not compile",
        "It does not build, so none of its logic was tried.",
        "Read the first error, then mark it reviewed to keep the zero, or mark the source.";
    NeedsNewerTool { seen: String } => LostPoints,
        "It needs a newer compiler",
        format!("It does not build here, and may well build at home. {seen}."),
        "Install the newer version and grade again, or mark the source.";
    CannotBeCalled { blocked: usize, cases: usize } => LostPoints,
        "The class could not be called",
        format!(
            "The code compiles alone, but {blocked} of {cases} cases could not call it. It may be \
             right, with other names or types."
        ),
        "Read the class, and mark the groups that were not run.";
    NeedsPackage { seen: String } => LostPoints,
        "It needs a missing package",
        format!("It {seen}, and may well work at home."),
        remedies::RUN_IT_ELSEWHERE;
    Crashed { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It crashed",
        failed.after("The program crashed"),
        remedies::MARK_THE_SOURCE;
    Slow { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It did not finish",
        failed.after("The program did not finish within its limits"),
        remedies::RUN_IT_LONGER;
    Flooded { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It printed too much",
        failed.after("The program printed more than the limit before it had answered"),
        remedies::READ_OUTPUT;
    WaitedForInput { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It waited for more input",
        failed.after("The program waited for more input"),
        remedies::RUN_IT_BY_HAND;
    Unreadable { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "Its answer could not be read",
        failed.after("No answer could be read"),
        remedies::READ_OUTPUT;
    NotProvenWrong { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "Its answer may have been misread",
        failed.after("An answer was judged wrong without proof")
            + " The grader may have misunderstood the program.",
        remedies::READ_OUTPUT;
    RightAnswerNotCounted { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "A right answer earned nothing",
        failed.after("A right answer earned nothing"),
        remedies::MARK_THE_SOURCE;
    NoSearch => LostPoints,
        "It does not search",
        "It printed a tour, but no search was seen to run, so its answers earn nothing.",
        remedies::MARK_THE_SOURCE;
    LowScore { seen: String } => LostPoints,
        "The score is low",
        seen,
        remedies::MARK_THE_SOURCE;
}
