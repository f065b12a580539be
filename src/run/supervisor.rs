//! Runs units on a pool of threads, while the calling thread watches the clock, reports progress
//! and takes in the subtotals.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{cell::Cell, io};

use itertools::Itertools;
use rayon::{ThreadPool, ThreadPoolBuilder};
use scopeguard::defer_on_unwind;

use super::{Allotment, Job, Options, Pace, Progress, SavedUnits, Setup, Stop, StopCause};
use super::{cpus, exact_quotient};
use crate::error::Error;
use crate::method::{BUNDLED_AT_ONCE, Work, WorkError, WorkResult, lock, scatter};
use crate::method::{Tracker, TrackerState};

/// The time between two looks at the clock and at the switch that cancels.
const POLL: Duration = Duration::from_millis(20);

/// The time between two reports of progress.
const REPORT: Duration = Duration::from_millis(100);

/// A unit that is done.
#[derive(Clone, Copy, Debug)]
pub struct Finished {
    pub unit: u64,
    pub subtotal: u128,
    /// The units of a bundle have equal shares of its time.
    pub took: Duration,
}

/// Where subtotals go. It is called on the supervising thread only: with each unit that is done,
/// and several times a second with `None`.
type Recorder<'a> = &'a mut dyn FnMut(Option<Finished>) -> Result<(), Error>;

/// The units to run, and what progress is measured against.
pub struct Scope<I> {
    pub units: I,
    /// The cost that counts as 100%.
    pub total_cost: f64,
    /// The share of it that is done already.
    pub done: f64,
}

/// The clock and the limits of one call of the library, which may run several jobs.
pub struct Supervisor<'a> {
    pub options: &'a Options,
    pub setup: Setup,
    start: Instant,
    /// The time that earlier runs spent on the same count.
    pub earlier: Duration,
    /// Whether a checkpoint has the finished units.
    pub is_saving: bool,
    pub saved: Cell<Option<SavedUnits>>,
}

fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    let builder = ThreadPoolBuilder::new().thread_name(|index| format!("nq-par-{index}"));
    builder.num_threads(threads).build().map_err(|error| Error::Threads(io::Error::other(error)))
}

impl<'a> Supervisor<'a> {
    pub fn new(options: &'a Options, setup: Setup) -> Self {
        let (start, saved) = (Instant::now(), Cell::new(None));
        Self { options, setup, start, earlier: Duration::ZERO, is_saving: false, saved }
    }

    pub fn elapsed(&self) -> Duration {
        self.earlier.saturating_add(self.start.elapsed())
    }

    /// The job that `make` gives for the setup. From here on the setup has that job's threads.
    pub fn prepare<W: Work + ?Sized>(
        &mut self,
        make: impl FnOnce(Setup) -> Result<Job<W>, Error>,
    ) -> Result<Job<W>, Error> {
        make(self.setup).inspect(|job| self.setup.threads = job.allotment.threads)
    }

    /// The solutions in all of a job's units, starting with `done` of the progress made.
    pub fn solutions<W: Work + ?Sized>(&self, job: &Job<W>, done: f64) -> Result<u128, Error> {
        let total_cost = job.work.total_cost() / (1.0 - done);
        let mut sum = 0;
        let scope = Scope { units: scatter(job.work.units()), total_cost, done };
        self.run(job, scope, &mut |finished| {
            sum += finished.map_or(0, |finished| finished.subtotal);
            Ok(())
        })?;
        exact_quotient(sum, job.scale)
    }

    /// Runs the units. If it is stopped, the units that were finished by then are still recorded.
    pub fn run<W: Work + ?Sized>(
        &self,
        job: &Job<W>,
        scope: Scope<impl Iterator<Item = u64> + Send>,
        record: Recorder,
    ) -> Result<(), Error> {
        self.options.on_start.call(&());
        let (work, Scope { mut units, total_cost, done }) = (&*job.work, scope);
        let cores = job.allotment.threads.min(cpus()) as f64;
        let predicted = job.costs_seconds.then_some(total_cost / cores);
        let bundles = std::iter::repeat_with(|| units.by_ref().take(BUNDLED_AT_ONCE).collect_vec())
            .take_while(|units| !units.is_empty())
            .flat_map(|units| work.bundles(units));
        let subtotals = |bundle: &[u64], tracker: Tracker| {
            work.subtotals(bundle, tracker.part(work.cost_of_all(bundle) / total_cost))
        };
        let pace = Pace { before: done, predicted, ..Pace::default() };
        self.perform(subtotals, job.allotment, bundles, pace, record)
    }

    /// Calls `task` for each bundle, with a tracker on the whole run. The task gives a subtotal for
    /// each unit. The `pace` has what is known of the run before it begins.
    pub(super) fn perform(
        &self,
        task: impl Fn(&[u64], Tracker) -> WorkResult<Vec<u128>> + Sync,
        allotment: Allotment,
        bundles: impl Iterator<Item = Vec<u64>> + Send,
        pace: Pace,
        record: Recorder,
    ) -> Result<(), Error> {
        let (state, bundles, task) = (&TrackerState::default(), &Mutex::new(bundles), &task);
        let begun = Instant::now();
        let progress = || {
            let seconds = begun.elapsed().as_secs_f64();
            Pace { since: state.done(), seconds, ..pace }.progress(self.elapsed())
        };
        let next_bundle = || lock(bundles).next();
        let (sender, results) = mpsc::channel();

        thread_pool(allotment.threads)?.in_place_scope(|pool| {
            // Some threads each see one bundle after another through. The rest, and these once the
            // bundles run out, steal from those in progress. A thread that panics stops the others.
            pool.spawn_broadcast(move |_, thread| {
                defer_on_unwind! { state.stop() }
                let takes_bundles = thread.index() < allotment.units_at_once;
                while takes_bundles && let Some(bundle) = next_bundle() {
                    let (start, tracker) = (Instant::now(), state.tracker(1.0));
                    let outcome = tracker.check().and_then(|()| task(&bundle, tracker));
                    let took = start.elapsed() / bundle.len() as u32;
                    let each = move |(unit, subtotal)| Finished { unit, subtotal, took };
                    let finished = outcome.map(|all| bundle.into_iter().zip_eq(all).map(each));
                    let has_failed = finished.is_err();
                    if sender.send(finished).is_err() || has_failed {
                        break;
                    }
                }
            });

            defer_on_unwind! { state.stop() }
            let (mut cause, mut is_whole, mut reported) = (None, true, begun);
            let mut supervise = || loop {
                cause = cause.or_else(|| self.stop_cause().inspect(|_| state.stop()));
                match results.recv_timeout(POLL) {
                    Ok(Ok(mut finished)) => finished.try_for_each(|unit| record(Some(unit)))?,
                    Ok(Err(WorkError::CalledOff)) => is_whole = false,
                    Ok(Err(WorkError::Overflow)) => return Err(Error::Overflow),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                if reported.elapsed() >= REPORT {
                    reported = Instant::now();
                    record(None)?;
                    self.options.on_progress.call(&progress());
                }
            };
            supervise().inspect_err(|_| state.stop())?;
            // Without a cause, only a panic stops a unit, and the scope passes that on.
            cause.filter(|_| !is_whole).map_or(Ok(()), |cause| Err(self.stop(cause, progress())))
        })
    }

    /// Fails if it is time to stop. For long work outside [`run`](Self::run).
    pub fn check(&self) -> Result<(), Error> {
        let stop = |cause| self.stop(cause, Pace::default().progress(self.elapsed()));
        self.stop_cause().map(stop).map_or(Ok(()), Err)
    }

    fn stop(&self, cause: StopCause, progress: Progress) -> Error {
        let (is_saved, saved) = (self.is_saving, self.saved.get());
        Error::Stopped(Stop { cause, progress, setup: self.setup, is_saved, saved })
    }

    fn stop_cause(&self) -> Option<StopCause> {
        let is_late = self.options.time_limit.is_some_and(|limit| self.start.elapsed() >= limit);
        let cancelled = self.options.cancel.is_triggered().then_some(StopCause::Cancelled);
        cancelled.or(is_late.then_some(StopCause::TimeLimit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Work whose unit 3 fills a counter, while the others run until they are stopped.
    struct Overflowing;

    impl Work for Overflowing {
        fn units(&self) -> u64 {
            4
        }

        fn subtotal(&self, unit: u64, tracker: Tracker) -> WorkResult<u128> {
            if unit == 3 {
                return Err(WorkError::Overflow);
            }
            loop {
                tracker.check()?;
                std::thread::yield_now();
            }
        }
    }

    #[test]
    fn a_full_counter_stops_every_thread_and_fails_the_count() {
        let options = Options::new();
        let allotment = Allotment::per_thread(1, 4, u64::MAX).unwrap();
        let job = Job { work: Box::new(Overflowing), allotment, scale: 1, costs_seconds: false };
        let outcome = Supervisor::new(&options, options.setup(8).unwrap()).solutions(&job, 0.0);
        assert!(matches!(outcome, Err(Error::Overflow)), "{outcome:?}");
    }
}
