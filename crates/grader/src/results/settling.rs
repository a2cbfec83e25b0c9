//! What a person can do to settle each doubt.

use super::doubt::Doubt;

const CHOOSE_FILES: &str = "If the wrong files were graded, correct them in an unpacked download \
    and grade again. Otherwise mark it reviewed.";
const READ_OUTPUT: &str = "Read what it printed in the failed cases, then mark it reviewed or give \
    those groups a mark.";
const GIVE_TIME: &str = "Give its handed_in or days_late.";

impl Doubt {
    /// In a sentence or two.
    pub fn what_settles_it(&self) -> &'static str {
        match self {
            Self::NoStudent => "Find its owner on the site.",
            Self::AttemptsOutOfOrder => "Check on the site that the latest attempt was graded.",
            Self::LatestAfterCutOff => {
                "To grade the earlier attempt, remove the latest from an unpacked download."
            }
            Self::OnlyADraft => "Mark it reviewed if drafts count, or give an override.",
            Self::OutOfTime { .. } => {
                "Allow more minutes, or grade the export with `grader grade`."
            }
            Self::Refused { .. } => "Repair its files and grade again, or give an override.",
            Self::NoSource => "Ask the student for the code, or mark it reviewed to keep the zero.",
            Self::FileOnlyInEarlierAttempt { .. }
            | Self::ArchiveLeftOut { .. }
            | Self::LinkToNothing { .. }
            | Self::NumberedVersions { .. }
            | Self::VersionInArchive { .. }
            | Self::SamePath { .. }
            | Self::FileOutsideFolder { .. }
            | Self::CodeForAnotherHeader { .. }
            | Self::TwoLanguages { .. }
            | Self::TwoPrograms { .. }
            | Self::OtherProgram { .. }
            | Self::TwoCopies { .. }
            | Self::NoMain
            | Self::FilesBrokeBuild { .. } => CHOOSE_FILES,
            Self::DoesNotBuild => {
                "Read the first error, then mark it reviewed to keep the zero, or mark the source."
            }
            Self::NeedsCrate { .. } | Self::NeedsPackage { .. } => {
                "If the course allows that, run it where it is installed and give an override."
            }
            Self::WorksUnoptimised { .. } => {
                "Decide whether undefined behaviour should cost those cases."
            }
            Self::Slow { .. } | Self::Skipped { .. } | Self::Paused => {
                "Run a case that it did not finish, and see whether it answers in the end."
            }
            Self::Unexplained { .. } | Self::RepairCutShort { .. } => {
                "Look in the source for one small slip, and give an override if there is one."
            }
            Self::NeverRead { .. } | Self::NoAnswer | Self::NoGameFollowed => {
                "Run it by hand, answering the questions that it asks, and mark what it does."
            }
            Self::TwoConventions { .. } => "See in the source how it reads the size and the start.",
            Self::UnknownDenial { .. } => {
                "If it means that, mark it reviewed. If not, give 0 for the cases with no tour."
            }
            Self::OtherDialogue { .. } => {
                "Mark it reviewed if the course allows that, or take points off with extra."
            }
            Self::CannotBeCalled { .. } => "Read the class, and mark the groups that were not run.",
            Self::ClassUnclear { .. }
            | Self::OtherSearch
            | Self::RequirementUnmet { .. }
            | Self::RequirementUntold { .. } => {
                "Read the source, then mark it reviewed or take points off with extra."
            }
            Self::Unreadable { .. }
            | Self::WaitedForInput { .. }
            | Self::Flooded { .. }
            | Self::BoardsMisshapen
            | Self::NotUnderstood { .. }
            | Self::StartNotShown
            | Self::BoardsMissing
            | Self::ReadsOnWhenStuck => READ_OUTPUT,
            Self::TimeUnknown
            | Self::LateByUnknownTime
            | Self::OtherTimeZone { .. }
            | Self::RosterTimeUnreadable { .. }
            | Self::RosterHasItOnTime { .. } => GIVE_TIME,
            Self::MarkerHasItOnTime { .. } => "Correct that, or give days_late or reviewed.",
            Self::WaitsForMark { .. } => "Give it in that group's mark column.",
            Self::FilesChanged { .. } => {
                "Check that row, and then clear its version, or add a note if it has none."
            }
            Self::MarkedOtherFiles { .. } | Self::MarkDoesNotFit { .. } => {
                "Look at it again in `grader review`."
            }
            Self::MarkersDisagree { .. } => "Choose one in `grader review`.",
            Self::GraderError { .. } => "Mend the cause and grade again, or give an override.",
            Self::Unclassified { .. } => "Grade again to learn more.",
        }
    }

    /// What was seen, and then what would settle it, unless the first says both.
    pub fn in_full(&self) -> String {
        let (seen, settles) = (self.to_string(), self.what_settles_it());
        if seen.ends_with(settles) {
            seen
        } else {
            format!("{seen} {settles}")
        }
    }
}
