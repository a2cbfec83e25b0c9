//! Every reason for which a person is asked to look at a submission. Each entry of the table gives
//! a doubt's stored fields, its topic, its title, the sentence that says what was seen, and its remedy.

use serde::{Deserialize, Serialize};

use super::doubt_table::doubt_table;
use crate::text::{counted, list};

/// What a doubt is about. The topic decides which evidence or decision makes it unnecessary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Whose work it is, and which attempt counts.
    Attempt,
    /// Which files make up the program. If the chosen files pass everything, nobody is asked.
    Files,
    /// Points that were lost without proof. These are worked out afresh with each score.
    LostPoints,
    /// Anything else that building, running or reading the program showed.
    Program,
    /// When the work was handed in. No mark for the work settles these.
    Lateness,
    /// The markers' own decisions.
    Marking,
}

/// Some failed cases that have the same kind of ending.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedCases {
    pub cases: usize,
    /// Whether no scored case ended in another way.
    #[serde(default)]
    pub every_case: bool,
    /// One of the cases, and what was seen in it.
    #[serde(default)]
    pub example: String,
}

impl FailedCases {
    /// For instance: "The program crashed in 3 cases. For example, 5x5 from (0, 0): ...".
    fn after(&self, beginning: &str) -> String {
        let cases = match self.every_case {
            true => "every case".into(),
            false => counted(self.cases, "case"),
        };
        match self.example.as_str() {
            "" => format!("{beginning} in {cases}."),
            example => {
                let stop = if example.ends_with(['?', '!']) {
                    ""
                } else {
                    "."
                };
                format!("{beginning} in {cases}. For example, {example}{stop}")
            }
        }
    }
}

const CHOOSE_FILES: &str = "If the wrong files were graded, correct them in an unpacked download \
    and grade again. Otherwise mark it reviewed.";
const READ_OUTPUT: &str = "Read what it printed in the failed cases, then mark it reviewed or give \
    those groups a mark.";
const READ_SOURCE: &str = "Read the source, then mark it reviewed or take points off with extra.";
const MARK_THE_SOURCE: &str = "Read the source, then mark it reviewed to keep the score, or give \
    a mark for the whole work.";
const RUN_IT_LONGER: &str =
    "Run a case that it did not finish, and see whether it answers in the end.";
const RUN_IT_BY_HAND: &str =
    "Run it by hand, answering the questions that it asks, and mark what it does.";
const RUN_IT_ELSEWHERE: &str =
    "If the course allows that, run it where it is installed and give an override.";
const GIVE_TIME: &str = "Give its handed_in or days_late.";
const LOOK_AGAIN: &str = "Look at it again in `grader review`.";
const GRADE_AGAIN: &str = "Grade again to learn more.";

doubt_table! {
    NoStudent => Attempt,
        "No student is named",
        "Gradescope names no student for this submission.",
        "Find its owner on the site.";
    FileOnlyInEarlierAttempt { file: String } => Files,
        "A file is only in an earlier attempt",
        format!("The latest attempt was graded, but only an earlier one has {file}."),
        CHOOSE_FILES;
    AttemptsOutOfOrder => Attempt,
        "The latest attempt is not known",
        "The times of the attempts cannot be read, so the one graded may not be the latest.",
        "Check on the site that the latest attempt was graded.";
    OnlyADraft => Attempt,
        "It is only a draft",
        "The course site has it as a draft, never submitted.",
        "Mark it reviewed if drafts count, or give an override.";

    Refused { reason: String } => Program,
        "The files could not be opened",
        format!("Not graded: {reason}."),
        "Repair its files and grade again, or give an override.";
    NoSource => Program,
        "There is no source code",
        "No source code was handed in.",
        "Ask the student for the code, or mark it reviewed to keep the zero.";
    ArchiveLeftOut { problem: String } => Files,
        "An archive was left out",
        format!("An archive was left out, and the other files graded: {problem}."),
        CHOOSE_FILES;
    LinkToNothing { file: String } => Files,
        "A file is only a link",
        format!("{file} is a link to something that was not handed in."),
        CHOOSE_FILES;
    NumberedVersions { file: String, graded: String } => Files,
        "A file has several versions",
        format!("There are different versions of {file}, and {graded} was graded."),
        CHOOSE_FILES;
    VersionInArchive { archive: String } => Files,
        "An archive has another version",
        format!("There are two versions of the code. The one in {archive} was left out."),
        CHOOSE_FILES;
    SamePath { file: String } => Files,
        "Two files have the same name",
        format!("There are two versions of {file}, and one was left out."),
        CHOOSE_FILES;
    FileOutsideFolder { folder: String, file: String } => Files,
        "A file is outside the folder",
        format!("{folder} was graded, but {file} may belong to the answer too."),
        CHOOSE_FILES;
    CodeForAnotherHeader { folder: String, missing: String, file: String } => Files,
        "A file goes with another header",
        format!("{folder} has no {missing}, and {file} goes with another header."),
        CHOOSE_FILES;
    TwoLanguages { graded: String, other: String } => Files,
        "There are two languages",
        format!("There are sources in both {graded} and {other}. Those in {graded} were graded."),
        CHOOSE_FILES;
    TwoPrograms { graded: String, others: Vec<String> } => Files,
        "There are several programs",
        format!("{graded} was graded, but {} may be what the student meant.", list(others)),
        CHOOSE_FILES;
    TwoCopies { used: String, other: String } => Files,
        "A file has a copy",
        format!("{used} was used, but {other} may be what the student meant."),
        CHOOSE_FILES;
    FilesBrokeBuild { files: Vec<String> } => Files,
        "Some files broke the build",
        format!("{} broke the build, and had to be left out.", list(files)),
        CHOOSE_FILES;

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
        RUN_IT_ELSEWHERE;
    Crashed { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It crashed",
        failed.after("The program crashed"),
        MARK_THE_SOURCE;
    Slow { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It did not finish",
        failed.after("The program did not finish within its limits"),
        RUN_IT_LONGER;
    Flooded { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It printed too much",
        failed.after("The program printed more than the limit before it had answered"),
        READ_OUTPUT;
    WaitedForInput { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "It waited for more input",
        failed.after("The program waited for more input"),
        RUN_IT_BY_HAND;
    Unreadable { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "Its answer could not be read",
        failed.after("No answer could be read"),
        READ_OUTPUT;
    NotProvenWrong { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "Its answer may have been misread",
        failed.after("An answer was judged wrong without proof")
            + " The grader may have misunderstood the program.",
        READ_OUTPUT;
    RightAnswerNotCounted { #[serde(flatten)] failed: FailedCases } => LostPoints,
        "A right answer earned nothing",
        failed.after("A right answer earned nothing"),
        MARK_THE_SOURCE;
    NoSearch => LostPoints,
        "It does not search",
        "It printed a tour, but no search was seen to run, so its answers earn nothing.",
        MARK_THE_SOURCE;
    LowScore { seen: String } => LostPoints,
        "The score is low",
        seen,
        MARK_THE_SOURCE;

    NeedsCrate { name: String } => Program,
        "It needs a crate",
        format!("It needs the crate `{name}`, and may well work where that can be fetched."),
        RUN_IT_ELSEWHERE;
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
        RUN_IT_BY_HAND;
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
        READ_SOURCE;
    ClassUnclear { seen: String } => Program,
        "A method could not be judged",
        format!("Nothing was taken off for this, which may be a slip: {seen}."),
        READ_SOURCE;
    RequirementUnmet { title: String, seen: String } => Program,
        "A requirement is not met",
        format!("\"{title}\" is not met: {seen}."),
        READ_SOURCE;
    RequirementUntold { title: String, seen: String } => Program,
        "A requirement could not be checked",
        format!("It is not clear whether \"{title}\" is met: {seen}."),
        READ_SOURCE;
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

    LatestAfterCutOff => Lateness,
        "The latest attempt missed the cut-off",
        "The latest attempt came after the cut-off, but an earlier one came before it.",
        "To grade the earlier attempt, remove the latest from an unpacked download.";
    TimeUnknown => Lateness,
        "The time of handing in is not known",
        "The time of handing in is not known.",
        GIVE_TIME;
    LateByUnknownTime => Lateness,
        "It is late by an unknown time",
        "The course site marks this late without saying by how much.",
        GIVE_TIME;
    OtherTimeZone { zone: String } => Lateness,
        "The time is in another time zone",
        format!("Blackboard gives the time in {zone}, which is not the assignment's time zone."),
        GIVE_TIME;
    RosterTimeUnreadable { time: String, problem: String } => Lateness,
        "The roster's time cannot be read",
        format!("The roster's time `{time}` {problem}."),
        GIVE_TIME;
    RosterHasItOnTime { time: String } => Lateness,
        "The roster has it on time",
        format!("The download has this late, but the roster's `{time}` is on time."),
        GIVE_TIME;
    MarkerHasItOnTime { place: String, time: String } => Lateness,
        "A marker has it on time",
        format!("The download has this late, but {place} has it on time, at {time}."),
        "Correct that, or give days_late or reviewed.";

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
        LOOK_AGAIN;
    MarkersDisagree { first: String, second: String } => Marking,
        "The markers disagree",
        format!("The markers disagree: {first}, but {second}."),
        "Choose the mark in `grader review`, and accept it.";
    ScoreChanged { seen: String } => Marking,
        "The score changed after marking",
        format!("The mark has changed since {seen}."),
        LOOK_AGAIN;
    MarkDoesNotFit { seen: String } => Marking,
        "A mark no longer fits",
        format!("{seen}, which the assignment no longer allows. That mark is left out."),
        LOOK_AGAIN;
    MarkHasNoEffect { place: String, reason: String } => Marking,
        "A mark has no effect",
        format!("The mark from {place} changes nothing, because {reason}."),
        "Remove that mark, raise it, or give a mark for the whole work.";

    /// From the first release's results, which stored only the sentence.
    Unclassified { sentence: String } => Program,
        "An earlier release asked for review",
        sentence,
        GRADE_AGAIN;
    /// A kind that only an earlier release raised. It is written back just as it was `stored`.
    #[serde(skip)]
    Retired { sentence: String, stored: serde_json::Value } => Program,
        "An earlier release asked for review",
        sentence,
        GRADE_AGAIN;
}

/// The kinds that earlier releases raised about lost points, and that this one does not. A marker
/// who settled one of them has already looked at those points.
const RETIRED_KINDS: [&str; 13] = [
    "boards-misshapen",
    "boards-missing",
    "no-answer",
    "no-game-followed",
    "no-main",
    "not-understood",
    "other-program",
    "paused",
    "reads-on-when-stuck",
    "skipped",
    "start-not-shown",
    "two-conventions",
    "unexplained",
];

impl Doubt {
    /// A retired kind. Settling it settles every doubt about lost points.
    pub const ALL_LOST_POINTS: &str = "unexplained";

    /// The doubt's name in `results.json`.
    pub fn kind(&self) -> String {
        self.to_json()["kind"].as_str().unwrap_or_default().into()
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Retired { stored, .. } => stored.clone(),
            _ => serde_json::to_value(self).unwrap_or_default(),
        }
    }

    pub(super) fn is_retired_kind(kind: &str) -> bool {
        RETIRED_KINDS.contains(&kind)
    }

    /// Whether the doubt is only a mark that a person gives to everyone, such as for style.
    pub fn is_routine(&self) -> bool {
        matches!(self, Self::WaitsForMark { .. })
    }

    /// Whether a marker can settle the doubt without giving or choosing a mark.
    pub fn can_be_settled(&self) -> bool {
        !matches!(
            self,
            Self::WaitsForMark { .. } | Self::MarkersDisagree { .. } | Self::ScoreChanged { .. }
        )
    }

    /// What tells this doubt from others of its kind, such as the title of a requirement. A doubt about
    /// lost points has no subject, since the score shows whether those points have changed.
    pub fn subject(&self) -> Option<String> {
        match self {
            Self::RequirementUnmet { title, .. } | Self::RequirementUntold { title, .. } => {
                Some(title.clone())
            }
            _ if self.topic() == Topic::LostPoints => None,
            _ => {
                let json = self.to_json();
                let fields = json.as_object()?.iter().filter(|(name, _)| *name != "kind");
                Some(Vec::from_iter(fields.map(|(_, value)| value.to_string())).join(" "))
            }
        }
    }

    /// Whether a marker who settled a doubt of this kind and subject has settled this one. With no
    /// subject, every doubt of the kind is settled.
    pub fn is_settled_with(&self, kind: &str, subject: Option<&str>) -> bool {
        let is_successor = self.topic() == Topic::LostPoints && Self::is_retired_kind(kind);
        self.can_be_settled()
            && (self.kind() == kind || is_successor)
            && subject.is_none_or(|subject| self.subject().as_deref() == Some(subject))
    }

    /// What was seen, and then the remedy.
    pub fn in_full(&self) -> String {
        format!("{self} {}", self.remedy())
    }
}

/// The doubts as one paragraph.
pub fn sentences(doubts: &[Doubt]) -> String {
    let each: Vec<String> = doubts.iter().map(Doubt::to_string).collect();
    each.join(" ")
}
