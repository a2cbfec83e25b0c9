//! Every reason for which a person is asked to look at a submission.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::{counted, list};

/// A reason for review. Its `kind` and its fields are stored, and `Display` gives its sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Doubt {
    // Whose work it is, and which attempt.
    NoStudent,
    FileOnlyInEarlierAttempt {
        file: String,
    },
    AttemptsOutOfOrder,
    LatestAfterCutOff,
    OnlyADraft,

    // Which files make up the program.
    Refused {
        reason: String,
    },
    NoSource,
    ArchiveLeftOut {
        problem: String,
    },
    LinkToNothing {
        file: String,
    },
    NumberedVersions {
        file: String,
        graded: String,
    },
    VersionInArchive {
        archive: String,
    },
    SamePath {
        file: String,
    },
    FileOutsideFolder {
        folder: String,
        file: String,
    },
    CodeForAnotherHeader {
        folder: String,
        missing: String,
        file: String,
    },
    TwoLanguages {
        graded: String,
        other: String,
    },
    TwoPrograms {
        graded: String,
        others: Vec<String>,
    },
    OtherProgram {
        graded: String,
        others: Vec<String>,
    },
    TwoCopies {
        used: String,
        other: String,
    },
    NoMain,

    // The build.
    DoesNotBuild,
    NeedsCrate {
        name: String,
    },
    FilesBrokeBuild {
        files: Vec<String>,
    },
    WorksUnoptimised {
        regained: usize,
        still_failed: usize,
    },

    // The runs, under any judge.
    NoAnswer,
    Unreadable {
        cases: usize,
    },
    WaitedForInput {
        cases: usize,
    },
    Flooded {
        cases: usize,
    },
    Slow {
        cases: usize,
    },
    Skipped {
        cases: usize,
    },
    Paused,
    OutOfTime {
        cases: usize,
    },
    NeedsPackage {
        seen: String,
    },
    Unexplained {
        seen: String,
    },

    // One judge's own.
    NeverRead {
        seen: String,
    },
    TwoConventions {
        used: String,
        other: String,
    },
    BoardsMisshapen,
    NotUnderstood {
        cases: usize,
    },
    UnknownDenial {
        words: String,
    },
    OtherDialogue {
        habit: String,
    },
    OtherSearch,
    CannotBeCalled {
        blocked: usize,
        cases: usize,
    },
    ClassUnclear {
        seen: String,
    },
    StartNotShown,
    BoardsMissing,
    ReadsOnWhenStuck,
    NoGameFollowed,

    // The source.
    RequirementUnmet {
        title: String,
        seen: String,
    },
    RequirementUntold {
        title: String,
        seen: String,
    },

    RepairCutShort {
        cause: String,
    },

    // Lateness.
    TimeUnknown,
    LateByUnknownTime,
    OtherTimeZone {
        zone: String,
    },
    RosterTimeUnreadable {
        time: String,
        problem: String,
    },
    RosterHasItOnTime {
        time: String,
    },
    MarkerHasItOnTime {
        place: String,
        time: String,
    },

    // Marking.
    WaitsForMark {
        group: String,
    },
    FilesChanged {
        place: String,
    },
    MarkedOtherFiles {
        marker: String,
    },
    MarkersDisagree {
        first: String,
        second: String,
    },
    MarkDoesNotFit {
        seen: String,
    },
    GraderError {
        cause: String,
    },
    /// From results that were stored before doubts had kinds.
    Unclassified {
        sentence: String,
    },
}

impl Doubt {
    /// Whether it is only a mark that a person gives to everyone.
    pub fn is_routine(&self) -> bool {
        matches!(self, Self::WaitsForMark { .. })
    }

    /// Its name in `results.json`.
    pub fn kind(&self) -> String {
        let stored = serde_json::to_value(self).unwrap_or_default();
        stored["kind"].as_str().unwrap_or_default().into()
    }

    /// Whether a marker's word is enough, with no mark given or chosen.
    pub fn can_be_settled(&self) -> bool {
        !matches!(
            self,
            Self::WaitsForMark { .. } | Self::MarkersDisagree { .. }
        )
    }

    /// Whether it is about when the work came, which no mark for the work settles.
    pub fn is_about_lateness(&self) -> bool {
        matches!(
            self,
            Self::LatestAfterCutOff
                | Self::OtherTimeZone { .. }
                | Self::RosterTimeUnreadable { .. }
                | Self::RosterHasItOnTime { .. }
        )
    }

    /// Whether it is worth a person's time, for work that keeps this share of its points, and
    /// `earned` so many before any penalty.
    pub fn matters_at(&self, share: f64, earned: f64) -> bool {
        match self {
            Self::Unexplained { .. } => share < 0.5,
            Self::OtherProgram { .. } => share < 1.0,
            Self::RequirementUnmet { .. } => earned > 0.0,
            _ => true,
        }
    }
}

/// The doubts as one paragraph.
pub fn sentences(doubts: &[Doubt]) -> String {
    let each: Vec<String> = doubts.iter().map(Doubt::to_string).collect();
    each.join(" ")
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoStudent => f.write_str("Gradescope names no student for this submission."),
            Self::FileOnlyInEarlierAttempt { file } => write!(
                f,
                "The latest attempt was graded, but only an earlier one has {file}."
            ),
            Self::AttemptsOutOfOrder => f.write_str(
                "The times of the attempts cannot be read, so the one graded may not be the \
                 latest.",
            ),
            Self::LatestAfterCutOff => f.write_str(
                "The latest attempt came after the cut-off, but an earlier one came before it.",
            ),
            Self::OnlyADraft => f.write_str("The course site has it as a draft, never submitted."),
            Self::OutOfTime { cases } => write!(
                f,
                "The autograder's time ran out, so {} had no fair run.",
                counted(*cases, "case")
            ),
            Self::Refused { reason } => write!(f, "Not graded: {reason}."),
            Self::NoSource => f.write_str("No source code was handed in."),
            Self::ArchiveLeftOut { problem } => write!(
                f,
                "An archive was left out, and the other files graded: {problem}."
            ),
            Self::LinkToNothing { file } => {
                write!(f, "{file} is a link to something that was not handed in.")
            }
            Self::NumberedVersions { file, graded } => write!(
                f,
                "There are different versions of {file}, and {graded} was graded."
            ),
            Self::VersionInArchive { archive } => write!(
                f,
                "There are two versions of the code. The one in {archive} was left out."
            ),
            Self::SamePath { file } => {
                write!(f, "There are two versions of {file}, and one was left out.")
            }
            Self::FileOutsideFolder { folder, file } => write!(
                f,
                "{folder} was graded, but {file} may belong to the answer too."
            ),
            Self::CodeForAnotherHeader {
                folder,
                missing,
                file,
            } => write!(
                f,
                "{folder} has no {missing}, and {file} goes with another header."
            ),
            Self::TwoLanguages { graded, other } => write!(
                f,
                "There are sources in both {graded} and {other}. Those in {graded} were graded."
            ),
            Self::TwoPrograms { graded, others } => write!(
                f,
                "{graded} was graded, but {} may be what the student meant.",
                list(others)
            ),
            Self::OtherProgram { graded, others } => write!(
                f,
                "{graded} was graded and lost marks, and there is another program in {}.",
                list(others)
            ),
            Self::TwoCopies { used, other } => write!(
                f,
                "{used} was used, but {other} may be what the student meant."
            ),
            Self::NoMain => f.write_str("No Java file has a `main` method."),
            Self::DoesNotBuild => f.write_str("It does not build, so none of its logic was tried."),
            Self::NeedsCrate { name } => write!(
                f,
                "It needs the crate `{name}`, and may well work where that can be fetched."
            ),
            Self::FilesBrokeBuild { files } => write!(
                f,
                "{} broke the build, and had to be left out.",
                list(files)
            ),
            Self::WorksUnoptimised {
                regained,
                still_failed,
            } => write!(
                f,
                "When built without optimisation it passes {} more, and fails {still_failed}.",
                counted(*regained, "case")
            ),
            Self::NoAnswer => f.write_str(
                "No case got an answer: it may show a menu, read its input in another way, or \
                 never end.",
            ),
            Self::Unreadable { cases } => {
                write!(f, "No answer could be read in {}.", counted(*cases, "case"))
            }
            Self::WaitedForInput { cases } => write!(
                f,
                "It waited for more input in {}.",
                counted(*cases, "case")
            ),
            Self::Flooded { cases } => write!(
                f,
                "It printed more than the limit before it had answered in {}.",
                counted(*cases, "case")
            ),
            Self::Slow { cases } => write!(
                f,
                "It may be right but slow: time ran out in {}.",
                counted(*cases, "case")
            ),
            Self::Skipped { cases } => write!(f, "The grader skipped {}.", counted(*cases, "case")),
            Self::Paused => f.write_str(
                "It was stopped while asleep or waiting, so a long pause may have cost it marks.",
            ),
            Self::NeedsPackage { seen } => write!(f, "It {seen}, and may well work at home."),
            Self::Unexplained { seen } => write!(
                f,
                "It scores low, and its output does not show why. Most often: {seen}."
            ),
            Self::NeverRead { seen } => write!(f, "It may never have seen the cases: it {seen}."),
            Self::TwoConventions { used, other } => write!(
                f,
                "Its answers fit two ways of reading its input, which give different marks. It \
                 passes more if it {used} than if it {other}."
            ),
            Self::BoardsMisshapen => f.write_str(
                "None of its boards came out whole and the right size: its layout may have been \
                 misread.",
            ),
            Self::NotUnderstood { cases } => write!(
                f,
                "It prints real tours, but in {} a board that makes no sense, and may have been \
                 misread.",
                counted(*cases, "case")
            ),
            Self::UnknownDenial { words } => write!(
                f,
                "\"{words}\" was taken to mean that there is no tour. Check that it does."
            ),
            Self::OtherDialogue { habit } => write!(
                f,
                "It {habit}, unlike the handout's program. The cases were typed to suit it."
            ),
            Self::OtherSearch => f.write_str("Its answers are right, but most do not follow Warnsdorff's rule, which the handout \
                 demands."),
Self::CannotBeCalled { blocked, cases } => write!(
                f,
                "The code compiles alone, but {blocked} of {cases} cases could not call it. It \
                 may be right, with other names or types."
            ),
            Self::ClassUnclear { seen } => write!(
                f,
                "Nothing was taken off for this, which may be a slip: {seen}."
            ),
            Self::StartNotShown => f.write_str(
                "Its first board does not show the start as the handout counts squares, or is in \
                 a layout that was misread.",
            ),
            Self::BoardsMissing => f.write_str(
                "It plays by the rules, but not every board could be found: it may redraw them \
                 in place.",
            ),
            Self::ReadsOnWhenStuck => f.write_str(
                "It reads more input after the knight is stuck, and it is not clear whether that \
                 is a move.",
            ),
            Self::NoGameFollowed => f.write_str(
                "No game could be followed to its end: it may read its moves in another way.",
            ),
            Self::RequirementUnmet { title, seen } => write!(f, "\"{title}\" is not met: {seen}."),
            Self::RequirementUntold { title, seen } => {
                write!(f, "It is not clear whether \"{title}\" is met: {seen}.")
            }
            Self::RepairCutShort { cause } => write!(
                f,
                "The search for a slip, which might have raised the mark, was cut short: {cause}."
            ),
            Self::TimeUnknown => {
                f.write_str("The time of handing in is not known. Give its handed_in or days_late.")
            }
            Self::LateByUnknownTime => f.write_str(
                "The course site marks this late without saying by how much. Give its handed_in \
                 or days_late.",
            ),
            Self::OtherTimeZone { zone } => write!(
                f,
                "Blackboard gives the time in {zone}, which is not the assignment's time zone."
            ),
            Self::RosterTimeUnreadable { time, problem } => {
                write!(f, "The roster's time `{time}` {problem}.")
            }
            Self::RosterHasItOnTime { time } => write!(
                f,
                "The download has this late, but the roster's `{time}` is on time."
            ),
            Self::MarkerHasItOnTime { place, time } => write!(
                f,
                "The download has this late, but {place} has it on time, at {time}. Correct \
                 that, or give days_late or reviewed."
            ),
            Self::WaitsForMark { group } => write!(f, "\"{group}\" waits for a person's mark."),
            Self::FilesChanged { place } => write!(
                f,
                "The files have changed since {place} was written. Check that row, and then \
                 clear its version, or add a note if it has none."
            ),
            Self::MarkedOtherFiles { marker } => write!(f, "The files have changed since {marker} marked them. Those marks still apply."),
Self::MarkersDisagree { first, second } => write!(f, "{first}, and without seeing that, {second}. The second counts for now."),
Self::MarkDoesNotFit { seen } => write!(f, "{seen}, which the assignment no longer allows. That mark is left out."),
Self::GraderError { cause } => {
                write!(f, "Not graded, through no fault of the student's: {cause}")
            }
            Self::Unclassified { sentence } => f.write_str(sentence),
        }
    }
}
