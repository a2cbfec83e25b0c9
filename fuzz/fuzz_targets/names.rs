//! The names, receipts and times in course sites' downloads are read without a panic.
#![no_main]

use grader::course::clock;
use grader::course::sites::{blackboard, brightspace, canvas, gradescope, moodle};

libfuzzer_sys::fuzz_target!(|text: &str| {
    canvas::label(text);
    moodle::label(text);
    brightspace::parse(text);
    blackboard::parse(text);
    blackboard::Receipt::parse(text);
    let _ = gradescope::parse(text);
    let _ = clock::parse(text);
});
