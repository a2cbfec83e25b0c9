//! The reasons for review that are about which files make up the student's program. The grader
//! raises these doubts when a file is missing, unusable or suspect, or when it has to choose
//! between files. If the chosen files earn full marks, `marks/finality.rs` drops the doubts,
//! because no other choice could earn more.

super::table::doubt_entries! {
    FileOnlyInEarlierAttempt { file: String } => Files,
        "A file is only in an earlier attempt",
        format!(
            "The student's latest attempt was graded, but {file} is only in an earlier attempt."
        ),
        remedies::CHOOSE_FILES;

    ArchiveLeftOut { problem: String } => Files,
        "An archive could not be opened",
        format!(
            "An archive in the submission could not be opened, so only the other files were \
             graded: {problem}."
        ),
        remedies::CHOOSE_FILES;

    LinkToNothing { file: String } => Files,
        "A file is only a link",
        format!("{file} is only a link to a file that was not handed in."),
        remedies::CHOOSE_FILES;

    NumberedVersions { file: String, graded: String } => Files,
        "A file has several versions",
        format!(
            "The submission has several different versions of {file}. Only {graded} was graded."
        ),
        remedies::CHOOSE_FILES;

    VersionInArchive { archive: String } => Files,
        "An archive has another version of the code",
        format!(
            "The submission has two versions of the code. The version in {archive} was not \
             graded."
        ),
        remedies::CHOOSE_FILES;

    SamePath { file: String } => Files,
        "Two files have the same name",
        format!("The submission has two different files called {file}, and only one was graded."),
        remedies::CHOOSE_FILES;

    FileOutsideFolder { folder: String, file: String } => Files,
        "A file is outside the graded folder",
        format!(
            "The folder {folder} was graded, but {file} is outside that folder and may be part of \
             the student's answer."
        ),
        remedies::CHOOSE_FILES;

    CodeForAnotherHeader { folder: String, missing: String, file: String } => Files,
        "A source file belongs to another header file",
        format!(
            "The graded folder, {folder}, has no {missing}. The file {file} was not used, because \
             it belongs to a different header file."
        ),
        remedies::CHOOSE_FILES;

    TwoLanguages { graded: String, other: String } => Files,
        "The submission uses two languages",
        format!(
            "The submission has source files in both {graded} and {other}. Only the {graded} \
             files were graded."
        ),
        remedies::CHOOSE_FILES;

    TwoPrograms { graded: String, others: Vec<String> } => Files,
        "The submission has several programs",
        format!(
            "The submission has several programs. {graded} was graded, but the student may have \
             meant {}.",
            list(others)
        ),
        remedies::CHOOSE_FILES;

    TwoCopies { used: String, other: String } => Files,
        "A file has two copies",
        format!(
            "The submission has two copies of a file. {used} was graded, but the student may have \
             meant {other}."
        ),
        remedies::CHOOSE_FILES;

    FilesBrokeBuild { files: Vec<String> } => Files,
        "Some files had to be left out",
        format!("The program compiled only after the grader left out {}.", list(files)),
        remedies::CHOOSE_FILES;
}
