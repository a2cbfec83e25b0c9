//! The remedies that several doubts share. A remedy tells the instructor what to do to finish the
//! review. It is shown after the doubt's sentence, in `index.html` and `review-template.csv`.

pub const CHOOSE_FILES: &str = "If the correct files were graded, accept the score in `grader \
    review`. If not, unzip the download from the course site, correct this student's files, and \
    run `grader grade` on that folder.";
pub const READ_OUTPUT: &str = "Read what the program printed in the failed test cases. Then run \
    `grader review` to accept the score or change it.";
pub const READ_SOURCE: &str = "Read the student's source code. Then run `grader review` to \
    accept the score or change it.";
pub const RUN_IT_LONGER: &str = "Run the program yourself on a test case that it did not finish, \
    and see whether it answers in the end. Then run `grader review` to accept the score or change \
    it.";
pub const RUN_IT_BY_HAND: &str = "Run the program yourself, and type the input that it asks for. \
    Then run `grader review` to accept the score or change it.";
pub const RUN_IT_ELSEWHERE: &str = "If your course allows what the program needs, run the \
    program on a computer where that is installed. Then set its mark in `grader review`.";
pub const GIVE_TIME: &str = "Find out when the work was handed in. Then enter the number of days \
    late (0 if it was on time) in `grader review`, and accept the score.";
pub const LOOK_AGAIN: &str = "Open the submission in `grader review`, check its marks, and \
    accept the score.";
pub const GRADE_AGAIN: &str = "Run `grader grade` again to get an up-to-date reason for review.";
