//! The reasons for review that are about whose work a submission is, and which attempt counts. The
//! code in `course` raises these doubts while it reads a course site's download.

super::table::doubt_entries! {
    NoStudent => Attempt,
        "The submission's student is not known",
        "Gradescope does not name a student for this submission.",
        "Look on Gradescope to find out whose submission this is.";

    AttemptsOutOfOrder => Attempt,
        "The wrong attempt may have been graded",
        "The student handed in more than once, and the times cannot be read. So the attempt that \
         was graded may not be the latest.",
        "Check on the course site that the graded files are the student's latest attempt.";

    OnlyADraft => Attempt,
        "The submission is only a draft",
        "The course site lists this work as a draft that the student never submitted.",
        "Run `grader review`. Accept the score if drafts count in your course, or set a different \
         final score.";
}
