//! x

super::table::doubt_entries! {
    FileOnlyInEarlierAttempt { file: String } => Files,
        "A file is only in an earlier attempt",
        format!("The latest attempt was graded, but only an earlier one has {file}."),
        remedies::CHOOSE_FILES;
    ArchiveLeftOut { problem: String } => Files,
        "An archive was left out",
        format!("An archive was left out, and the other files graded: {problem}."),
        remedies::CHOOSE_FILES;
    LinkToNothing { file: String } => Files,
        "A file is only a link",
        format!("{file} is a link to something that was not handed in."),
        remedies::CHOOSE_FILES;
    NumberedVersions { file: String, graded: String } => Files,
        "A file has several versions",
        format!("There are different versions of {file}, and {graded} was graded."),
        remedies::CHOOSE_FILES;
    VersionInArchive { archive: String } => Files,
        "An archive has another version",
        format!("There are two versions of the code. The one in {archive} was left out."),
        remedies::CHOOSE_FILES;
    SamePath { file: String } => Files,
        "Two files have the same name",
        format!("There are two versions of {file}, and one was left out."),
        remedies::CHOOSE_FILES;
    FileOutsideFolder { folder: String, file: String } => Files,
        "A file is outside the folder",
        format!("{folder} was graded, but {file} may belong to the answer too."),
        remedies::CHOOSE_FILES;
    CodeForAnotherHeader { folder: String, missing: String, file: String } => Files,
        "A file goes with another header",
        format!("{folder} has no {missing}, and {file} goes with another header."),
        remedies::CHOOSE_FILES;
    TwoLanguages { graded: String, other: String } => Files,
        "There are two languages",
        format!("There are sources in both {graded} and {other}. Those in {graded} were graded."),
        remedies::CHOOSE_FILES;
    TwoPrograms { graded: String, others: Vec<String> } => Files,
        "There are several programs",
        format!("{graded} was graded, but {} may be what the student meant.", list(others)),
        remedies::CHOOSE_FILES;
    TwoCopies { used: String, other: String } => Files,
        "A file has a copy",
        format!("{used} was used, but {other} may be what the student meant."),
        remedies::CHOOSE_FILES;
    FilesBrokeBuild { files: Vec<String> } => Files,
        "Some files broke the build",
        format!("{} broke the build, and had to be left out.", list(files)),
        remedies::CHOOSE_FILES;
}
