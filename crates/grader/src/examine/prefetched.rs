//! Runs that are made before the judge asks for them, several at a time.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use crate::judges::Input;
use crate::sandbox::{Limits, Run};

/// A judge gives up soon after this many, so further runs would be made for nothing.
const MOST_ENDLESS_RUNS: usize = 2;
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct PrefetchedRuns {
    made: Vec<(Input, Limits, Run)>,
}

impl PrefetchedRuns {
    /// Makes as many of `runs` as are worth it, in order. One that cannot be made is left for when
    /// it is asked for. `whole_time` is the limit of an ordinary case.
    pub fn make(
        runs: &[(Input, Limits)],
        lanes: usize,
        whole_time: Duration,
        run: impl Fn(&Input, Limits) -> Option<Run> + Sync,
    ) -> Self {
        let work = Mutex::new((runs.iter(), Self::default()));
        let lane = || -> Option<()> {
            loop {
                let (input, limits) = {
                    let (waiting, prefetched) = &mut *work.lock().ok()?;
                    waiting
                        .next()
                        .filter(|_| !prefetched.has_enough(whole_time))?
                };
                let made = (input.clone(), *limits, run(input, *limits)?);
                work.lock().ok()?.1.made.push(made);
            }
        };
        thread::scope(|scope| (0..lanes).for_each(|_| _ = scope.spawn(lane)));
        work.into_inner()
            .map(|(_, prefetched)| prefetched)
            .unwrap_or_default()
    }

    /// Each run is given out once.
    pub fn take(&mut self, input: &Input, limits: Limits) -> Option<Run> {
        let mut all = self.made.iter();
        let place = all.position(|made| (&made.0, made.1) == (input, limits))?;
        Some(self.made.remove(place).2)
    }

    fn has_enough(&self, whole_time: Duration) -> bool {
        let (mut endless, mut bytes) = (0, 0);
        for (_, limits, run) in &self.made {
            endless += usize::from(run.ran_on() && limits.cpu >= whole_time);
            bytes += run.stdout.len() + run.stderr.len();
        }
        endless >= MOST_ENDLESS_RUNS || bytes > MOST_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::Ending;

    fn runs() -> Vec<(Input, Limits)> {
        let inputs = (0..40).map(|number| Input::typed(vec![number.to_string()]));
        inputs.map(|input| (input, Limits::RUN)).collect()
    }

    #[test]
    fn a_run_is_given_once_and_only_for_its_own_input_and_limits() {
        let echo =
            |input: &Input, _| Some(Run::silent(Ending::Exited(input.lines[0].parse().ok()?)));
        let mut prefetched = PrefetchedRuns::make(&runs(), 3, Limits::RUN.cpu, echo);
        for (number, (input, limits)) in (0..40).zip(runs()).rev() {
            assert!(
                prefetched
                    .take(&input, limits.with_time_scaled(2.0))
                    .is_none()
            );
            assert_eq!(
                prefetched.take(&input, limits).unwrap().ending,
                Ending::Exited(number)
            );
            assert!(prefetched.take(&input, limits).is_none());
        }
    }

    #[test]
    fn a_program_that_never_ends_is_not_given_every_case() {
        let endless = |_: &Input, _| Some(Run::silent(Ending::CpuLimit));
        let prefetched = PrefetchedRuns::make(&runs(), 3, Limits::RUN.cpu, endless);
        assert!((2..=4).contains(&prefetched.made.len()));
    }
}
