//! The reasons for review that are about lost points, mostly points whose cause the grader could
//! not prove. Only `marks/finality.rs` raises these doubts, and it works them out again each time
//! that a submission is scored.

super::table::doubt_entries! {
    DoesNotBuild => LostPoints,
        "The program does not compile",
        "The program does not compile, so no test case could be run.",
        "Read the compiler's first error and the source code. Then run `grader review` to accept \
         the score or to set a mark by hand.";

    NeedsNewerTool { seen: String } => LostPoints,
        "The program needs a newer compiler",
        format!(
            "The program does not compile on this computer, but may compile on the student's. \
             {seen}."
        ),
        "Install the newer version of the language and run `grader grade` again, or set a mark by \
         hand in `grader review`.";

    CannotBeCalled { blocked: usize, cases: usize } => LostPoints,
        "The tests could not call the student's code",
        format!(
            "The student's code compiles, but {blocked} of {cases} test cases could not \
             call it. Perhaps the code is correct, and only its names or types differ from the \
             handout's."
        ),
        "Read the student's code. Then run `grader review`, and set a mark for each test group \
         that could not be run.";

    NeedsPackage { seen: String } => LostPoints,
        "The program needs something that is not installed",
        format!("The program {seen}. It may work on the student's computer."),
        remedies::RUN_IT_ELSEWHERE;

    Crashed { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "The program crashed",
        failed.after("The program crashed"),
        remedies::READ_SOURCE;

    Slow { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "The program did not finish",
        failed.after("The program did not finish within its limits on time, memory or files"),
        remedies::RUN_IT_LONGER;

    Flooded { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "The program printed too much",
        failed.after(
            "The program reached the output limit, and was stopped before it printed its answer,"
        ),
        remedies::READ_OUTPUT;

    WaitedForInput { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "The program waited for more input",
        failed.after("The program waited for more input"),
        remedies::RUN_IT_BY_HAND;

    Unreadable { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "The program's answer could not be read",
        failed.after("The grader could not find an answer in the program's output"),
        remedies::READ_OUTPUT;

    NotProvenWrong { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "The program's answer may have been misread",
        failed.after("The program's answer looked wrong")
            + " The grader is not certain that it understood the program correctly.",
        remedies::READ_OUTPUT;

    RightAnswerNotCounted { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "A correct answer earned no points",
        failed.after("The program's answer was correct but earned no points")
            + " The other test cases suggest that it was correct only by chance.",
        remedies::READ_SOURCE;

    NoSearch => LostPoints,
        "The program does not search for a tour",
        "The program printed a tour, but the grader did not see it search for one, so its answers \
         earn no points.",
        remedies::READ_SOURCE;

    LowScore { seen: String } => LostPoints,
        "The score is low",
        seen,
        remedies::READ_SOURCE;
}
