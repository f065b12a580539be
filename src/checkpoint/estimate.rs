//! What a count that is saved would cost, and how to share it out.

use std::time::{Duration, Instant};

use super::audit_cost::audit_cost;
use super::{Checkpoint, Shard, plan_text};
use crate::board::Size;
use crate::error::Error;
use crate::method::color::Plan;
use crate::run::{Estimate, Job, Options, THREADS_ON_ANY_MACHINE, estimate_job, sampling_time};

/// The share of an [`attempt`]'s time that goes to sampling the count. Its audits have the rest.
const COUNT_SHARE: f64 = 0.6;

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
    /// About the time on one core that an audit of 59 random units takes for each of them.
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
        let threads = if threads < setup.threads.min(THREADS_ON_ANY_MACHINE) {
            threads
        } else {
            setup.threads
        };
        let margin = if seconds > 0.0 { seconds_range.end() / seconds } else { 1.0 };
        let job_seconds = threads as f64 * job_time.as_secs_f64();
        let shards = (margin * core_seconds / job_seconds).ceil();
        let most = self.units.clamp(1, Shard::MAX_COUNT.into());
        (shards <= most as f64).then_some((shards as u32).max(1))
    }
}

/// Like [`crate::estimate`], for a count into a new checkpoint, or for all of its shards together.
///
/// Its units are small, so that a crash loses little. That can make it a little slower than a count
/// in one go.
///
/// # Errors
/// As for [`crate::estimate`] and [`Checkpoint::setup`].
pub fn estimate(n: u32, options: &Options) -> Result<Estimate, Error> {
    sampled(n, options, (Instant::now(), 1.0))
}

/// An [`estimate`], with what else it takes to plan a count in shards.
///
/// # Errors
/// As for an estimate.
pub fn attempt(n: u32, options: &Options) -> Result<Attempt, Error> {
    let start = Instant::now();
    let plan = Plan::for_saving(options.board(n)?, 0);
    let (estimate, units) = (sampled(n, options, (start, COUNT_SHARE))?, plan.units());
    // A record has 36 bytes beside its five numbers, which grow with the board.
    let file_bytes = plan_text::write(&plan).len() as u64 + units * u64::from(36 + 5 * n / 4);
    let audits = audit_cost(&plan, &estimate, options, start + sampling_time(n, options))?;
    Ok(Attempt {
        estimate,
        units,
        file_bytes,
        audit_seconds_per_unit: audits.seconds_per_unit,
        full_audit_core_seconds: audits.seconds_for_all,
        is_audit_sampled: audits.is_sampled,
    })
}

fn sampled(n: u32, options: &Options, time: (Instant, f64)) -> Result<Estimate, Error> {
    let setup = Checkpoint::setup(options)?;
    let job_for = |size: Size| {
        Job::of_plan(Plan::for_saving(options.board(n)?.cropped(size), 0), setup, options)
    };
    estimate_job(n, setup, options, time, job_for)
}
