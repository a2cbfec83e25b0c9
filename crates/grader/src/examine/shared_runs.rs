//! Runs several test cases of a Java program in one JVM, to save start-up time, and splits the
//! output into one run for each test case.
//!
//! A result is used only if the program read exactly that test case's lines, printed no error and
//! returned from `main`. After any other result, the program gets a new JVM for each run, so a
//! failure always looks as it would on the student's computer. The Java side is in `build/java.rs`.

use std::time::Duration;

use super::case_files::is_too_long_to_type;
use crate::build::CASE_ENDED;
use crate::judges::Input;
use crate::sandbox::{AfterInput, Ending, Limits, Run, SandboxError};

/// The most test cases in one JVM. It is kept small because the student sees a failure only after
/// that JVM has ended.
const MOST_CASES: usize = 40;
/// The processor time limit of a shared JVM. This much time is wasted if one of its test cases
/// never ends.
const MOST_TIME: Duration = Duration::from_secs(2);

pub struct SharedRuns {
    expected: Vec<(Input, Limits)>,
    made: Vec<((Input, Limits), Run)>,
    /// Whether a shared JVM may still be used for this program.
    pub is_in_use: bool,
}

impl SharedRuns {
    pub fn new(is_in_use: bool) -> Self {
        Self {
            expected: Vec::new(),
            made: Vec::new(),
            is_in_use,
        }
    }

    /// Notes the runs that the judge will ask for, keeping only those that can share a JVM.
    pub fn expect(&mut self, runs: &[(Input, Limits)]) {
        self.expected = runs.into();
        self.expected.retain(|(input, _)| {
            input.args.is_empty() && input.files.is_empty() && !is_too_long_to_type(input)
        });
    }

    /// Returns the result of running the student's Java program on `input`, or `None` if that test
    /// case needs a JVM of its own.
    ///
    /// If the test case has not run yet, this calls `start` to run it and the following test cases
    /// in one JVM. `start` receives the input lines of all those test cases, and a command-line
    /// argument for each test case that says how many of the lines belong to it.
    pub fn take(
        &mut self,
        input: &Input,
        limits: Limits,
        start: impl FnOnce(&Input, Limits) -> Result<Run, SandboxError>,
    ) -> Result<Option<Run>, SandboxError> {
        let is_wanted = |run: &(Input, Limits)| (&run.0, run.1) == (input, limits);
        if let Some(first) = self.expected.iter().position(is_wanted)
            && self.is_in_use
            && limits.cpu >= MOST_TIME
        {
            let alike = self.expected[first..]
                .iter()
                .take_while(|run| run.1 == limits);
            let count = alike.take(MOST_CASES).count();
            let cases = Vec::from_iter(self.expected.drain(first..first + count));
            let inputs = || cases.iter().map(|(input, _)| input);
            let all = Input {
                args: inputs()
                    .map(|input| input.lines.len().to_string())
                    .collect(),
                lines: inputs().flat_map(|input| input.lines.clone()).collect(),
                after: AfterInput::Stop,
                files: Vec::new(),
            };
            let whole = start(
                &all,
                Limits {
                    cpu: MOST_TIME,
                    wall: limits.wall.min(2 * MOST_TIME),
                    ..limits
                },
            )?;
            let runs = split(&whole, inputs().map(|input| input.lines.len()));
            // Keep sharing if the JVM only ran out of time, after finishing a useful number of test
            // cases.
            let is_only_slow = whole.ending == Ending::CpuLimit && runs.len() > MOST_CASES / 4;
            self.is_in_use = runs.len() == count || is_only_slow;
            self.expected
                .splice(first..first, cases[runs.len()..].iter().skip(1).cloned());
            self.made.extend(cases.into_iter().zip(runs));
        }
        let place = self.made.iter().position(|(asked, _)| is_wanted(asked));
        Ok(place.map(|place| self.made.remove(place).1))
    }
}

/// Splits a shared JVM's run into one run for each test case that finished. `lines` has the number
/// of input lines of each test case.
fn split(whole: &Run, lines: impl Iterator<Item = usize>) -> Vec<Run> {
    let (mut runs, mut start, mut lines_read) = (Vec::new(), 0, 0);
    for lines in lines {
        let rest = &whole.stdout[start..];
        let Some(length) = rest
            .windows(CASE_ENDED.len())
            .position(|bytes| bytes == CASE_ENDED)
        else {
            break;
        };
        let asked_at = whole.asked_at.as_ref().map(|offsets| {
            let own = offsets.iter().skip(lines_read).take(lines);
            own.map(|offset| offset.saturating_sub(start).min(length))
                .collect()
        });
        runs.push(Run {
            stdout: rest[..length].into(),
            asked_at,
            ..Run::silent(Ending::Exited(0))
        });
        (start, lines_read) = (start + length + CASE_ENDED.len(), lines_read + lines);
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_case_that_ended_gets_its_own_output_and_the_rest_are_left_to_run_alone() {
        let inputs = ["1", "2", "3"].map(|line| (Input::typed(vec![line.into()]), Limits::RUN));
        let mut shared = SharedRuns::new(true);
        shared.expect(&inputs);
        let printed = [b"? one", CASE_ENDED, b"?? two", CASE_ENDED, b"? thr"].concat();
        let whole = Run {
            stdout: printed,
            asked_at: Some(vec![2, 8 + CASE_ENDED.len(), 13 + 2 * CASE_ENDED.len()]),
            ..Run::silent(Ending::Exited(1))
        };
        let mut starts = 0;
        let runs = inputs.map(|(input, limits)| {
            let start = |all: &Input, _| {
                starts += 1;
                assert_eq!(all.lines, ["1", "2", "3"]);
                Ok(whole.clone())
            };
            let run = shared.take(&input, limits, start).unwrap()?;
            Some((String::from_utf8(run.stdout).unwrap(), run.asked_at?))
        });
        assert_eq!(
            runs,
            [
                Some(("? one".into(), vec![2])),
                Some(("?? two".into(), vec![3])),
                None
            ]
        );
        assert_eq!(starts, 1);
    }
}
