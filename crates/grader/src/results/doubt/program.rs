//! x

super::table::doubt_entries! {
    Refused { reason: String } => Program,
        "The files could not be opened",
        format!("Not graded: {reason}."),
        "Repair its files and grade again, or give an override.";
    NoSource => Program,
        "There is no source code",
        "No source code was handed in.",
        "Ask the student for the code, or mark it reviewed to keep the zero.";
    NeedsCrate { name: String } => Program,
        "It needs a crate",
        format!("It needs the crate `{name}`, and may well work where that can be fetched."),
        remedies::RUN_IT_ELSEWHERE;
    WorksUnoptimised { regained: usize, still_failed: usize } => Program,
        "It works only without optimisation",
        format!(
            "When built without optimisation it passes {} more, and fails {still_failed}.",
            counted(*regained, "case")
        ),
        "Decide whether undefined behaviour should cost those cases.";
    OutOfTime { cases: usize } => Program,
        "The autograder ran out of time",
        format!("The autograder's time ran out, so {} had no fair run.", counted(*cases, "case")),
        "Allow more minutes, or grade the export with `grader grade`.";
    NeverRead { seen: String } => Program,
        "It ignores its input",
        format!("It may never have seen the cases: it {seen}."),
        remedies::RUN_IT_BY_HAND;
    UnknownDenial { words: String } => Program,
        "Its words for no tour are unusual",
        format!("\"{words}\" was taken to mean that there is no tour. Check that it does."),
        "If it means that, mark it reviewed. If not, give 0 for the cases with no tour.";
    OtherDialogue { habit: String } => Program,
        "It asks for different input",
        format!("It {habit}, unlike the handout's program. The cases were typed to suit it."),
        "Mark it reviewed if the course allows that, or take points off with extra.";
    OtherSearch => Program,
        "It uses a different search",
        "Its answers are right, but most do not follow Warnsdorff's rule, which the handout demands.",
        remedies::READ_SOURCE;
    ClassUnclear { seen: String } => Program,
        "A method could not be judged",
        format!("Nothing was taken off for this, which may be a slip: {seen}."),
        remedies::READ_SOURCE;
    RequirementUnmet { title: String, seen: String } => Program,
        "A requirement is not met",
        format!("\"{title}\" is not met: {seen}."),
        remedies::READ_SOURCE;
    RequirementUntold { title: String, seen: String } => Program,
        "A requirement could not be checked",
        format!("It is not clear whether \"{title}\" is met: {seen}."),
        remedies::READ_SOURCE;
    LeaksUnchecked { reason: String } => Program,
        "Leaks could not be checked",
        format!("The program was given the points for freeing its memory without proof: {reason}."),
        "Read the source, then mark it reviewed or give that group a mark.";
    UncertainRepair { reason: String } => Program,
        "The repair may be wrong",
        format!("A repair makes it pass every case, but {reason}."),
        "Read the repair, then mark it reviewed or give a mark for the whole work.";
    RepairCutShort { cause: String } => Program,
        "The search for a repair was stopped",
        format!("The search for a slip, which might have raised the mark, was cut short: {cause}."),
        "Look in the source for one small slip, and give an override if there is one.";
    GraderError { cause: String } => Program,
        "The grader failed",
        format!("Not graded, through no fault of the student's: {cause}"),
        "Mend the cause and grade again, or give an override.";
    /// From the first release's results, which stored only the sentence.
    Unclassified { sentence: String } => Program,
        "An earlier release asked for review",
        sentence,
        remedies::GRADE_AGAIN;
    /// A kind that only an earlier release raised. It is written back just as it was `stored`.
    #[serde(skip)]
    Retired { sentence: String, stored: serde_json::Value } => Program,
        "An earlier release asked for review",
        sentence,
        remedies::GRADE_AGAIN;
}
