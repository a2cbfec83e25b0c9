//! The reasons for review that come from opening, compiling, running or reading a program, apart
//! from those about lost points. The last two entries are never raised: they represent doubts that
//! older releases stored.

super::table::doubt_entries! {
    Refused { reason: String } => Program,
        "The submission could not be opened",
        format!("The submission was not graded: {reason}."),
        "Fix the submission's files and run `grader grade` again, or set a mark by hand in \
         `grader review`.";

    NoSource => Program,
        "There is no source code",
        "No source code was handed in.",
        "Ask the student for the code, or accept the score of zero in `grader review`.";

    NeedsCrate { name: String } => Program,
        "The program needs a Rust crate",
        format!(
            "The program needs the crate `{name}`, which the grader cannot download. It may work \
             on the student's computer."
        ),
        remedies::RUN_IT_ELSEWHERE;

    WorksUnoptimised { regained: usize, still_failed: usize } => Program,
        "The program works better without optimisation",
        format!(
            "When compiled without optimisation, the program passes {} and fails {still_failed}. \
             This usually means undefined behaviour, such as reading a variable that was never \
             set.",
            counted(*regained, "more test case")
        ),
        "Decide whether undefined behaviour should cost the points of those test cases. Then run \
         `grader review` to accept the score or change it.";

    OutOfTime { cases: usize } => Program,
        "The Gradescope autograder ran out of time",
        format!(
            "The Gradescope autograder ran out of time, so {} could not be run in full.",
            counted(*cases, "test case")
        ),
        "Give the autograder more time, or export the submissions from Gradescope and grade them \
         with `grader grade`.";

    NeverRead { seen: String } => Program,
        "The program seems to ignore its input",
        format!("The program may not be using the input of the test cases: it {seen}."),
        remedies::RUN_IT_BY_HAND;

    UnknownDenial { words: String } => Program,
        "The grader had to guess that a message means \"no tour\"",
        format!(
            "The program printed \"{words}\", and the grader assumed that this means that there \
             is no tour."
        ),
        "If the message does mean \"no tour\", accept the score in `grader review`. If not, use \
         that page to take off the points for the test cases that have no tour.";

    OtherDialogue { habit: String } => Program,
        "The program's input format differs from the handout's",
        format!(
            "The program {habit}, unlike the program in the handout. The grader changed the input \
             of each test case to suit it."
        ),
        "Decide whether your course allows a different input format. Then run `grader review` to \
         accept the score or change it.";

    OtherSearch => Program,
        "The program does not follow Warnsdorff's rule",
        "The program's answers are correct, but most of them do not follow Warnsdorff's rule, \
         which the handout requires.",
        remedies::READ_SOURCE;

    ClassUnclear { seen: String } => Program,
        "Part of the student's class could not be checked",
        format!(
            "The student's class may have a bug, but the grader is not sure and took no points \
             off: {seen}."
        ),
        remedies::READ_SOURCE;

    RequirementUnmet { title: String, seen: String } => Program,
        "A requirement is not met",
        format!("The requirement \"{title}\" is not met: {seen}."),
        remedies::READ_SOURCE;

    RequirementUntold { title: String, seen: String } => Program,
        "A requirement could not be checked",
        format!("The grader could not tell whether the requirement \"{title}\" is met: {seen}."),
        remedies::READ_SOURCE;

    LeaksUnchecked { reason: String } => Program,
        "The check for memory leaks did not work",
        format!(
            "The program got the points for freeing its memory, but the grader could not check \
             for leaks: {reason}."
        ),
        "Read the source code to see whether it frees its memory. Then run `grader review` to \
         accept the score or to change the mark for that test group.";

    UncertainRepair { reason: String } => Program,
        "The automatic fix may be wrong",
        format!(
            "The grader found a small change to the code (an automatic fix) that makes the \
             program pass every test case, but {reason}."
        ),
        "Read the automatic fix, and decide whether it corrects a real bug. Then run `grader \
         review` to accept the score or change it.";

    RepairCutShort { cause: String } => Program,
        "The search for an automatic fix stopped early",
        format!(
            "The grader was looking for a small fix to the program, which could have raised the \
             score, but it stopped early: {cause}."
        ),
        "Look in the source code for one small bug that explains the failed test cases. Then run \
         `grader review` to accept the score or change it.";

    GraderError { cause: String } => Program,
        "The grader failed",
        format!(
            "The submission was not graded, because of a problem with the grader or this \
             computer: {cause}"
        ),
        "Fix the problem and run `grader grade` again, or set a mark by hand in `grader review`.";

    /// A doubt from the first release, which stored only the sentence.
    Unclassified { sentence: String } => Program,
        "An older version of the grader asked for review",
        sentence,
        remedies::GRADE_AGAIN;

    /// A kind of doubt that only an older release raised. `stored` is its JSON, which is written
    /// back unchanged.
    #[serde(skip)]
    Retired { sentence: String, stored: serde_json::Value } => Program,
        "An older version of the grader asked for review",
        sentence,
        remedies::GRADE_AGAIN;
}
