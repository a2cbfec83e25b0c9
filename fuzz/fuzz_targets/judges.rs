//! Checks that each judge gives every test case a valid result, whatever a program prints and
//! however it ends.
#![no_main]

#[path = "../../crates/grader/tests/logic/any_program.rs"]
mod any_program;

use any_program::{CALLS, GAME, TOUR};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((judge, script)) = bytes.split_first() {
        [&TOUR, &GAME, &CALLS][usize::from(judge % 3)].judge_bytes(script);
    }
});
