//! What a count that is saved and its audits would cost, and how to share it out.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::audit::second_opinion;
use super::{Checkpoint, Shard, plan_text};
use crate::error::Error;
use crate::method::color::Plan;
use crate::method::{BUNDLED_AT_ONCE, scatter};
use crate::run::{
    Estimate, Job, Options, StopCause, THREADS_ON_ANY_MACHINE, estimate_job, sampled_rate,
    sampling_time,
};

/// The share of an [`attempt`]'s time that goes to sampling the count. Its audits have the rest.
const COUNT_SHARE: f64 = 0.6;

/// The smallest sample of an audit that shows fewer than 1 unit in 20 to be wrong.
pub const GOOD_SAMPLE: u64 = 59;

/// Bundles of so many units cost about as much for each as full ones.
const NEARLY_FULL: usize = 4;

/// The cost models of the two kernels are for large units. On a saved count's small ones the join
/// falls behind its model about so many times as far as the star search does.
const SMALL_UNIT_PENALTY: f64 = 2.0;

/// What a count in shards would take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attempt {
    /// The time and memory of all shards together.
    pub estimate: Estimate,
    /// The units of its plan.
    pub units: u64,
    /// About the size of all of its files together.
    pub file_bytes: u64,
    /// About the time on one core that an audit of [`GOOD_SAMPLE`] random units takes for each of them.
    pub audit_seconds_per_unit: f64,
    /// About the core time of an audit of every unit. That is less for each, since they share work.
    pub full_audit_core_seconds: f64,
    /// Whether those two come from samples. If none ends in time, a cost model stands in.
    pub is_audit_sampled: bool,
}

impl Attempt {
    /// The fewest shards that each end within `job_time`, even if the count takes as long as its
    /// range allows. Each has the threads of the setup, or as many as the memory allows. `None` if
    /// the units or the shards would not suffice.
    pub fn shards(&self, job_time: Duration) -> Option<u32> {
        let Estimate { seconds, ref seconds_range, core_seconds, threads, setup, .. } =
            self.estimate;
        // A node may have more CPUs than this machine, but a lack of memory would hold there too.
        let lacks_memory = threads < setup.threads.min(THREADS_ON_ANY_MACHINE);
        let threads = if lacks_memory { threads } else { setup.threads };
        let margin = if seconds > 0.0 { seconds_range.end() / seconds } else { 1.0 };
        let job_seconds = threads as f64 * job_time.as_secs_f64();
        let shards = (margin * core_seconds / job_seconds).ceil();
        let most = self.units.clamp(1, Shard::MAX_COUNT.into());
        (shards <= most as f64).then_some((shards as u32).max(1))
    }
}

/// Like [`crate::estimate`], for a count into a new checkpoint, or for all of its shards together.
/// It also tells what else it takes to plan a count in shards.
///
/// The units are small, so that a crash loses little. That can make the count a little slower than
/// one in one go.
///
/// # Errors
/// As for [`crate::estimate`] and [`Checkpoint::setup`].
pub fn attempt(n: u32, options: &Options) -> Result<Attempt, Error> {
    let start = Instant::now();
    let (board, setup) = (options.board(n)?, Checkpoint::setup(options)?);
    let job_for = |size| Job::of_plan(Plan::for_saving(board.cropped(size), 0), setup, options);
    let plan = Plan::for_saving(board, 0);
    let count = estimate_job(n, setup, options, (start, COUNT_SHARE), job_for)?;
    let units = plan.units();
    let count_cost = Job::of_plan(plan.clone(), count.setup, options)?.work.total_cost();

    let setup = options.setup_with(second_opinion(&[count.setup.method]))?;
    let audit = Job::of_plan(plan.clone(), setup, options)?;
    // The core time of an audit of every unit, at the rate of these. `None` if no sample ends in time.
    let audit_seconds = |units, time_share| {
        if count_cost <= 0.0 {
            return Ok(Some(0.0));
        }
        // A board that was too large to sample for the count is so for its audit too.
        if count.extrapolated_from.is_some() {
            return Ok(None);
        }
        let limit = sampling_time(n, options).saturating_sub(start.elapsed()).mul_f64(time_share);
        match sampled_rate(&audit, units, (setup, options), limit) {
            Err(Error::Stopped(stop)) if stop.cause == StopCause::TimeLimit => Ok(None),
            rate => rate.map(|rate| Some(rate.mean() * audit.work.total_cost())),
        }
    };
    let first = |most| scatter(units).take(most).collect_vec();
    let (few, all) = (first(GOOD_SAMPLE as usize), first(BUNDLED_AT_ONCE));
    let are_alike = few == all || audit.work.bundles(few.clone()).len() * NEARLY_FULL <= few.len();
    let for_all = audit_seconds(all, if are_alike { 1.0 } else { 0.5 })?;
    let for_few = if are_alike { for_all } else { audit_seconds(few, 1.0)? };
    let by_model = SMALL_UNIT_PENALTY * count.core_seconds / count_cost * audit.work.total_cost();
    Ok(Attempt {
        estimate: count,
        units,
        // A record has 36 bytes beside its five numbers, which grow with the board.
        file_bytes: plan_text::write(&plan).len() as u64 + units * u64::from(36 + 5 * n / 4),
        audit_seconds_per_unit: for_few.unwrap_or(by_model) / units.max(1) as f64,
        full_audit_core_seconds: for_all.unwrap_or(by_model),
        is_audit_sampled: for_few.is_some() && for_all.is_some(),
    })
}
