//! Predicts a count's time by running random parts of it.
//!
//! Units are drawn in proportion to their expected cost, and each sample is scaled up by that
//! share. So a poor cost model widens the range, but does not bias the estimate.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Allotment, MoreMemory, Pace, Rate};
use super::{Job, Options, Setup, StopCause, Supervisor, cpus, question};
use crate::board::{MAX_N, Size};
use crate::error::Error;
use crate::method::{BUNDLED_AT_ONCE, GOLDEN, Method, Probe, Tracker, WorkError, lock};

/// Sampling ends once the margin of error is this small a share of the mean.
const PRECISE: f64 = 0.04;

/// Fewer samples say too little about their own spread.
const FEWEST_SAMPLES: usize = 24;

/// The error that no sample shows: the machine's noise, and threads idling at the end.
const UNSEEN_ERROR: f64 = 0.15;

/// The error of a cost model, for each queen that a board has more than the sampled one.
const ERROR_PER_QUEEN: f64 = 0.25;

/// What a count would take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The wall time on this machine when it is idle. Threads beyond its CPUs gain nothing.
    pub seconds: f64,
    /// The wall times that would be no surprise.
    pub seconds_range: RangeInclusive<f64>,
    /// The CPU time of all threads together.
    pub core_seconds: f64,
    /// The threads that would be started: those of the setup, or as many as the machine allows.
    pub threads: usize,
    /// The peak memory.
    pub memory_bytes: u64,
    /// What more memory would buy, if the count is short of it.
    pub more_memory: Option<MoreMemory>,
    /// The board that was sampled, if this one was too large to be, and a model bridged the gap.
    pub extrapolated_from: Option<u32>,
    /// The number of samples that ran to their end.
    pub samples: usize,
    /// How the count would run. Its threads are those that were asked for.
    pub setup: Setup,
}

/// Predicts the time and memory of a [`count`](crate::count), from a sample of its real work.
///
/// Its time limit is 12 seconds up to n=22 and 50 seconds beyond, or that of the options if that is
/// shorter. As with any limit, winding up may take two seconds more.
///
/// ```
/// let estimate = nq_par::estimate(14, &nq_par::Options::new())?;
/// assert!(estimate.seconds_range.contains(&estimate.seconds));
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// As for a count. It is [`Error::Stopped`] by the time limit only if no sample had ended.
pub fn estimate(n: u32, options: &Options) -> Result<Estimate, Error> {
    let setup = options.setup(n)?;
    let board = options.board(n)?;
    estimate_job(n, setup, options, (Instant::now(), 1.0), |size| {
        Job::whole(board.cropped(size), setup, options)
    })
}

/// The time that an estimate may take.
pub fn sampling_time(n: u32, options: &Options) -> Duration {
    let longest = Duration::from_secs(if n <= 22 { 12 } else { 50 });
    options.time_limit.map_or(longest, |limit| limit.min(longest))
}

/// The estimate for a count that does `job_for` its board. From `start`, it has a `share` of the
/// [`sampling_time`].
pub fn estimate_job(
    n: u32,
    setup: Setup,
    options: &Options,
    (start, share): (Instant, f64),
    job_for: impl Fn(Size) -> Result<Job, Error>,
) -> Result<Estimate, Error> {
    let (job, limit) = (job_for(question::size(n)?)?, sampling_time(n, options));
    let largest = largest_sampled(setup.method, limit);
    let smaller = (largest < n).then(|| job_for(question::size(largest)?)).transpose()?;
    // A smaller board that has no work says nothing of this one.
    let smaller = smaller.filter(|job| job.work.total_cost() > 0.0);
    let sampled = if smaller.is_some() { largest } else { n };
    let left = limit.mul_f64(share).saturating_sub(start.elapsed());
    let drawn = smaller.as_ref().unwrap_or(&job);
    // So many units, evenly spaced, stand for all.
    let (all, count) = (drawn.work.units(), drawn.work.units().min(BUNDLED_AT_ONCE as u64));
    let units = (0..count).map(|index| index * all / count).collect();
    let rate = sampled_rate(drawn, units, (setup, options), left)?;

    // The costs of no units add up to -0.0, which would be printed with its sign.
    let core_seconds = (rate.mean() * job.work.total_cost()).abs();
    let seconds = core_seconds / job.allotment.threads.min(cpus()) as f64;
    let doubt = (1.0 + rate.margin().hypot(UNSEEN_ERROR))
        * (1.0 + ERROR_PER_QUEEN).powi((n - sampled) as i32);
    Ok(Estimate {
        seconds,
        seconds_range: seconds / doubt..=seconds * doubt,
        core_seconds,
        threads: job.allotment.threads,
        memory_bytes: job.allotment.bytes,
        more_memory: job.allotment.more_memory,
        extrapolated_from: (sampled < n).then_some(sampled),
        samples: rate.finished,
        setup,
    })
}

/// On larger boards than this, a single sample would take too much of the time `limit`. The steps
/// lie just below whole seconds, since a moment of the limit may have passed already.
fn largest_sampled(method: Method, limit: Duration) -> u32 {
    let Some(kernel) = method.kernel() else { return MAX_N };
    match limit.as_secs_f64() {
        ..2.9 => 20,
        ..19.9 => 22,
        _ => kernel.largest_sampled(),
    }
}

/// The rate of a job, by samples of some units that end within the time `limit`.
pub fn sampled_rate(
    job: &Job,
    units: Vec<u64>,
    (setup, options): (Setup, &Options),
    limit: Duration,
) -> Result<Rate, Error> {
    let (start, limited) = (Instant::now(), options.clone().time_limit(limit));
    let supervisor = Supervisor::new(&limited, setup);
    let (work, total_cost) = (&*job.work, job.work.total_cost());
    // In this order the draws spread evenly over cheap and dear bundles.
    let bundles = work.bundles(units).into_iter().sorted().collect_vec();
    let (mut ends, mut all) = (vec![], 0.0);
    for bundle in &bundles {
        all += work.cost_of_all(bundle);
        ends.push(all);
    }
    // Closed squares can leave a plan whose units all cost nothing.
    let draws = if all > 0.0 { u64::MAX } else { 0 };
    // As many threads as samples, so that none is helped and each measures one core.
    let threads = job.allotment.units_at_once.min(cpus());
    let allotment = Allotment { threads, units_at_once: threads, ..job.allotment };

    // Samples in flight get time to end, so that few are cut off.
    let (rate, cut_off) = (Mutex::new(Rate::default()), Mutex::new(vec![]));
    let draws = (0..draws).take_while(|&draw| {
        let (rate, spent) = (lock(&rate), start.elapsed());
        let outlasts_the_count = spent.as_secs_f64() > 4.0 * rate.mean() * total_cost;
        let is_settled = outlasts_the_count || rate.margin() < PRECISE;
        let is_enough = rate.finished >= FEWEST_SAMPLES && is_settled;
        draw == 0 || !is_enough && spent < limit * 3 / 4
    });
    let sample = |draw: &[u64], tracker: Tracker| {
        let point = (0.5 + draw[0] as f64 * GOLDEN).fract() * all;
        let bundle = &bundles[ends.partition_point(|&end| end < point)];
        let (random, begun) = (fastrand::Rng::with_seed(draw[0]), Instant::now());
        match work.sample(bundle, &mut Probe { random, tracker: tracker.part(0.0) }) {
            Err(WorkError::CalledOff) => lock(&cut_off).push(begun.elapsed()),
            seconds => lock(&rate).add(seconds? / work.cost_of_all(bundle), begun.elapsed()),
        }
        Ok(vec![0])
    };
    let draws = draws.map(|draw| vec![draw]);
    let outcome = supervisor.perform(sample, allotment, draws, Pace::default(), &mut |_| Ok(()));
    let (mut rate, cut_off) = (std::mem::take(&mut *lock(&rate)), lock(&cut_off).clone());
    match outcome.and_then(|()| if cut_off.is_empty() { Ok(()) } else { supervisor.check() }) {
        Err(Error::Stopped(stop)) if stop.cause == StopCause::TimeLimit && rate.finished > 0 => {}
        outcome => outcome?,
    }
    cut_off.into_iter().for_each(|took| rate.add_cut_off(took));
    Ok(rate)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::{Work, WorkResult};

    /// Work whose samples take no time, and claim 3 s for each unit of cost in its last third and
    /// 1 s elsewhere. Unit u costs u.
    struct Known;

    impl Work for Known {
        fn units(&self) -> u64 {
            300
        }

        fn cost(&self, unit: u64) -> f64 {
            unit as f64
        }

        fn subtotal(&self, _: u64, _: Tracker) -> WorkResult<u128> {
            unreachable!("an estimate only samples")
        }

        fn sample(&self, bundle: &[u64], _: &mut Probe) -> WorkResult<f64> {
            Ok(bundle[0] as f64 * if bundle[0] < 200 { 1.0 } else { 3.0 })
        }
    }

    #[test]
    fn a_limit_of_which_a_moment_has_passed_samples_the_same_board() {
        let limits = [2.5, 2.999, 3.0, 19.999, 20.0].map(Duration::from_secs_f64);
        let sampled = limits.map(|limit| largest_sampled(Method::ColorStars, limit));
        assert_eq!(sampled, [20, 22, 22, 28, 28]);
    }

    #[test]
    fn an_estimate_finds_a_known_time_within_a_narrow_range() {
        let options = Options::new().threads(1);
        let setup = options.setup(8).unwrap();
        let job = |_| Job::backtracking(setup, &options, |_| Box::new(Known) as Box<dyn Work>);
        let estimate = estimate_job(8, setup, &options, (Instant::now(), 1.0), job).unwrap();
        let truth = f64::from((0..200).sum::<u32>() + 3 * (200..300).sum::<u32>());
        assert!((estimate.seconds / truth - 1.0).abs() < 0.02, "{estimate:?}");
        assert!((1.15..1.16).contains(&(estimate.seconds_range.end() / estimate.seconds)));
    }
}
