//! Runs a program's test cases on background threads, several at a time, before the judge asks for
//! them. The judge gets each run as soon as it finishes, so it can report a failure while later
//! test cases are still running.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::judges::Input;
use crate::sandbox::{Limits, Run};

/// Prefetching stops after this many runs hit their time or output limit. The judge gives up soon
/// after that, so further runs would be wasted.
const MOST_ENDLESS_RUNS: usize = 2;
/// Prefetching stops once the runs have printed this many bytes in total.
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct PrefetchedRuns {
    expected: Vec<(Input, Limits, Receiver<Run>)>,
    queue: Arc<Mutex<RunQueue>>,
    workers: Vec<JoinHandle<Option<()>>>,
}

/// The runs that have not been started, and totals for the finished runs that decide when to stop
/// prefetching.
#[derive(Default)]
struct RunQueue {
    waiting: VecDeque<(Input, Limits, Sender<Run>)>,
    endless_runs: usize,
    bytes: usize,
}

impl PrefetchedRuns {
    /// Starts making the `runs` in order, on `lanes` threads. `whole_time` is the time limit of an
    /// ordinary test case: a run with a shorter limit never counts as endless. A run that fails to
    /// start or is dropped from the queue is left for the caller to make.
    pub fn start(
        runs: &[(Input, Limits)],
        lanes: usize,
        whole_time: Duration,
        run: impl Fn(&Input, Limits) -> Option<Run> + Clone + Send + 'static,
    ) -> Self {
        let (mut expected, mut queue) = (Vec::new(), RunQueue::default());
        for (input, limits) in runs {
            let (sender, receiver) = mpsc::channel();
            queue.waiting.push_back((input.clone(), *limits, sender));
            expected.push((input.clone(), *limits, receiver));
        }
        let queue = Arc::new(Mutex::new(queue));
        let workers = (0..lanes).map(|_| {
            let (queue, run) = (Arc::clone(&queue), run.clone());
            thread::spawn(move || work_through(&queue, whole_time, run))
        });
        Self {
            workers: workers.collect(),
            expected,
            queue,
        }
    }

    /// Waits for the run with this input and these limits, and returns it. Returns `None` if that
    /// run was not prefetched, or has already been taken.
    pub fn take(&mut self, input: &Input, limits: Limits) -> Option<Run> {
        let mut all = self.expected.iter();
        let place = all.position(|run| (&run.0, run.1) == (input, limits))?;
        self.expected.remove(place).2.recv().ok()
    }
}

/// The loop of one worker thread, which makes runs until the queue is empty.
fn work_through(
    queue: &Mutex<RunQueue>,
    whole_time: Duration,
    run: impl Fn(&Input, Limits) -> Option<Run>,
) -> Option<()> {
    loop {
        let (input, limits, sender) = queue.lock().ok()?.waiting.pop_front()?;
        // Treat a panic as a run that could not be made. The thread must carry on, or the judge
        // would wait for ever for the queued runs.
        let Ok(Some(made)) = catch_unwind(AssertUnwindSafe(|| run(&input, limits))) else {
            continue;
        };
        let mut queue = queue.lock().ok()?;
        queue.endless_runs += usize::from(made.ran_on() && limits.cpu >= whole_time);
        queue.bytes += made.stdout.len() + made.stderr.len();
        if queue.endless_runs >= MOST_ENDLESS_RUNS || queue.bytes > MOST_BYTES {
            queue.waiting.clear();
        }
        // Ignore a failure to send, which means that the judge no longer wants the run.
        let _ = sender.send(made);
    }
}

impl Drop for PrefetchedRuns {
    /// Cancels the queued runs and waits for those in progress, because the program's files are
    /// deleted afterwards.
    fn drop(&mut self) {
        if let Ok(mut queue) = self.queue.lock() {
            queue.waiting.clear();
        }
        for worker in self.workers.drain(..) {
            let _ = worker.join();
        }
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
        let mut prefetched = PrefetchedRuns::start(&runs(), 3, Limits::RUN.cpu, echo);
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
        let mut prefetched = PrefetchedRuns::start(&runs(), 3, Limits::RUN.cpu, endless);
        let made = runs()
            .into_iter()
            .filter_map(|(input, limits)| prefetched.take(&input, limits));
        assert!((2..=4).contains(&made.count()));
    }

    #[test]
    fn an_early_run_is_given_while_a_later_one_is_still_running() {
        let later_run_may_end = Arc::new(std::sync::Barrier::new(2));
        let barrier = Arc::clone(&later_run_may_end);
        let run = move |input: &Input, _| {
            if input.lines[0] == "1" {
                barrier.wait();
            }
            Some(Run::silent(Ending::Exited(0)))
        };
        let runs = runs();
        let mut prefetched = PrefetchedRuns::start(&runs, 2, Limits::RUN.cpu, run);
        assert!(prefetched.take(&runs[2].0, Limits::RUN).is_some());
        later_run_may_end.wait();
    }
}
