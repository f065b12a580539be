//! Runs units on a pool of threads, while the calling thread watches the clock, reports progress
//! and takes in the subtotals.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::progress::Pace;
use super::{Job, Options, Setup, Stop, StopCause};
use crate::Error;
use crate::method::{Halt, Meter, Work};
use crate::scatter::Scatter;

/// The time between two looks at the clock and at the switch that cancels.
const POLL: Duration = Duration::from_millis(20);

/// The time between two reports of progress.
const REPORT: Duration = Duration::from_millis(100);

/// A unit that is done.
#[derive(Clone, Copy, Debug)]
pub struct Finished {
    pub unit: u64,
    pub subtotal: u128,
    pub took: Duration,
}

/// Where subtotals go. It is called on the supervising thread only.
pub trait Recorder {
    /// `elapsed` is the time of the whole count so far.
    fn record(&mut self, finished: Finished, elapsed: Duration) -> Result<(), Error>;

    /// Called several times a second.
    fn tick(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

impl<F: FnMut(Finished)> Recorder for F {
    fn record(&mut self, finished: Finished, _: Duration) -> Result<(), Error> {
        self(finished);
        Ok(())
    }
}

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
    options: &'a Options,
    pub setup: Setup,
    start: Instant,
    /// The time that earlier runs spent on the same count.
    pub earlier: Duration,
}

/// Stops the other threads if the one that holds it panics.
struct StopOnPanic<'a>(&'a Meter);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}

pub fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    let builder = ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(|index| format!("nq-par-{index}"));
    builder.build().map_err(|error| Error::Threads(std::io::Error::other(error)))
}

impl<'a> Supervisor<'a> {
    pub fn new(options: &'a Options, setup: Setup) -> Self {
        Self { options, setup, start: Instant::now(), earlier: Duration::ZERO }
    }

    pub fn options(&self) -> &'a Options {
        self.options
    }

    pub fn elapsed(&self) -> Duration {
        self.earlier.saturating_add(self.start.elapsed())
    }

    /// The sum of all of a job's subtotals, starting with `done` of the progress made.
    pub fn sum<W: Work + ?Sized>(&self, job: &Job<W>, done: f64) -> Result<u128, Error> {
        let total_cost = job.work.total_cost() / (1.0 - done);
        let mut sum = 0;
        let scope = Scope { units: Scatter::new(job.work.units()), total_cost, done };
        self.run(job, scope, &mut |finished: Finished| sum += finished.subtotal)?;
        Ok(sum)
    }

    /// Runs the units. If it is stopped, the units that were finished by then are still recorded.
    pub fn run<W: Work + ?Sized>(
        &self,
        job: &Job<W>,
        scope: Scope<impl Iterator<Item = u64> + Send>,
        recorder: &mut impl Recorder,
    ) -> Result<(), Error> {
        self.options.on_start.iter().for_each(|callback| callback());
        let Scope { units, total_cost, done } = scope;
        let (meter, units, begun) = (&Meter::default(), &Mutex::new(units), Instant::now());
        let cores = job.allotment.threads.min(num_cpus::get()) as f64;
        let predicted = job.work.costs_seconds().then_some(total_cost / cores);
        let progress = || {
            let pace = Pace {
                before: done,
                since: meter.done(),
                seconds: begun.elapsed().as_secs_f64(),
                predicted,
            };
            pace.progress(self.elapsed())
        };
        let next_unit = || units.lock().unwrap_or_else(PoisonError::into_inner).next();
        let (sender, results) = mpsc::channel();

        thread_pool(job.allotment.threads)?.in_place_scope(|pool| {
            // Some threads each see one unit after another through. The rest, and these once the
            // units run out, steal from the units in progress.
            pool.spawn_broadcast(move |_, thread| {
                let _guard = StopOnPanic(meter);
                while let Some(unit) =
                    (thread.index() < job.allotment.units_at_once).then(next_unit).flatten()
                {
                    let (start, watch) =
                        (Instant::now(), meter.watch(job.work.cost(unit) / total_cost));
                    let subtotal = watch.check().and_then(|()| job.work.subtotal(unit, watch));
                    let result =
                        subtotal.map(|subtotal| Finished { unit, subtotal, took: start.elapsed() });
                    if sender.send(result).is_err() || result.is_err() {
                        break;
                    }
                }
            });

            let _guard = StopOnPanic(meter);
            let (mut cause, mut is_whole, mut reported) = (None, true, begun);
            let mut supervise = || loop {
                if cause.is_none() {
                    cause = self.stop_cause().inspect(|_| meter.stop());
                }
                match results.recv_timeout(POLL) {
                    Ok(Ok(finished)) => recorder.record(finished, self.elapsed())?,
                    Ok(Err(Halt::Stopped)) => is_whole = false,
                    Ok(Err(Halt::Overflow)) => return Err(Error::Overflow),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                if reported.elapsed() >= REPORT {
                    reported = Instant::now();
                    recorder.tick()?;
                    self.options.on_progress.iter().for_each(|callback| callback(&progress()));
                }
            };
            supervise().inspect_err(|_| meter.stop())?;
            // Without a cause, only a panic stops a unit, and the scope passes that on.
            match cause.filter(|_| !is_whole) {
                Some(cause) => {
                    Err(Error::Stopped(Stop { cause, progress: progress(), setup: self.setup }))
                }
                None => Ok(()),
            }
        })
    }

    /// Fails if it is time to stop. For long work outside [`run`](Self::run).
    pub fn check(&self) -> Result<(), Error> {
        let stop = |cause| Stop {
            cause,
            progress: Pace::default().progress(self.elapsed()),
            setup: self.setup,
        };
        self.stop_cause().map_or(Ok(()), |cause| Err(Error::Stopped(stop(cause))))
    }

    fn stop_cause(&self) -> Option<StopCause> {
        let is_late = self.options.time_limit.is_some_and(|limit| self.start.elapsed() >= limit);
        let cancelled = self.options.cancel.is_triggered().then_some(StopCause::Cancelled);
        cancelled.or(is_late.then_some(StopCause::TimeLimit))
    }
}

#[cfg(test)]
mod tests {
    use super::super::memory::Allotment;
    use super::*;
    use crate::method::Watch;

    /// Work whose unit 3 fills a counter, while the others run until they are stopped.
    struct Overflowing;

    impl Work for Overflowing {
        fn units(&self) -> u64 {
            4
        }

        fn subtotal(&self, unit: u64, watch: Watch) -> Result<u128, Halt> {
            loop {
                if unit == 3 {
                    return Err(Halt::Overflow);
                }
                watch.check()?;
                std::thread::yield_now();
            }
        }
    }

    #[test]
    fn a_full_counter_stops_every_thread_and_fails_the_count() {
        let options = Options::new();
        let allotment = Allotment::per_thread(1, 4, u64::MAX).unwrap();
        let job = Job { work: Box::new(Overflowing), allotment, scale: 1 };
        let outcome = Supervisor::new(&options, options.setup(8).unwrap()).sum(&job, 0.0);
        assert!(matches!(outcome, Err(Error::Overflow)), "{outcome:?}");
    }
}
