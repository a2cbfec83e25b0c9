//! x

pub const CHOOSE_FILES: &str = "If the wrong files were graded, correct them in an unpacked download \
    and grade again. Otherwise mark it reviewed.";
pub const READ_OUTPUT: &str = "Read what it printed in the failed cases, then mark it reviewed or give \
    those groups a mark.";
pub const READ_SOURCE: &str =
    "Read the source, then mark it reviewed or take points off with extra.";
pub const MARK_THE_SOURCE: &str = "Read the source, then mark it reviewed to keep the score, or give \
    a mark for the whole work.";
pub const RUN_IT_LONGER: &str =
    "Run a case that it did not finish, and see whether it answers in the end.";
pub const RUN_IT_BY_HAND: &str =
    "Run it by hand, answering the questions that it asks, and mark what it does.";
pub const RUN_IT_ELSEWHERE: &str =
    "If the course allows that, run it where it is installed and give an override.";
pub const GIVE_TIME: &str = "Give its handed_in or days_late.";
pub const LOOK_AGAIN: &str = "Look at it again in `grader review`.";
pub const GRADE_AGAIN: &str = "Grade again to learn more.";
