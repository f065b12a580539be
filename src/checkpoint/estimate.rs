//! What a count that is saved would cost, and how to share it out.

use std::time::{Duration, Instant};

use super::Shard;
use super::audit::second_opinion;
use super::ledger::MethodSet;
use super::{Checkpoint, plan_text};
use crate::board::Size;
use crate::error::Error;
use crate::method::Scatter;
use crate::method::color::Plan;
use crate::run::{Estimate, Job, Options, THREADS_ON_ANY_MACHINE, estimate_job};

/// So many units stand for all, when the costs of two kernels are compared.
const COMPARED_UNITS: usize = 1 << 10;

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
    /// About the time on one core that an audit takes for each unit of its sample.
    pub audit_seconds_per_unit: f64,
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
/// Its units are small, so that a crash loses little. That makes it slower than a count in one go.
///
/// # Errors
/// As for [`crate::estimate`] and [`Checkpoint::setup`].
pub fn estimate(n: u32, options: &Options) -> Result<Estimate, Error> {
    sampled(n, options, Instant::now())
}

/// An [`estimate`], with what else it takes to plan a count in shards.
///
/// # Errors
/// As for an estimate.
pub fn attempt(n: u32, options: &Options) -> Result<Attempt, Error> {
    let start = Instant::now();
    let plan = Plan::for_saving(options.board(n)?, 0);
    let audit_ratio = audit_ratio(&plan, options)?;
    let (estimate, units) = (sampled(n, options, start)?, plan.units());
    // A record has 36 bytes beside its five numbers, which grow with the board.
    let file_bytes = plan_text::write(&plan).len() as u64 + units * u64::from(36 + 5 * n / 4);
    let audit_seconds_per_unit = audit_ratio * estimate.core_seconds / units.max(1) as f64;
    Ok(Attempt { estimate, units, file_bytes, audit_seconds_per_unit })
}

fn sampled(n: u32, options: &Options, start: Instant) -> Result<Estimate, Error> {
    let setup = Checkpoint::setup(options)?;
    let job_for = |size: Size| {
        Job::of_plan(Plan::for_saving(options.board(n)?.cropped(size), 0), setup, options)
    };
    estimate_job(n, setup, options, start, job_for)
}

/// The time to audit a unit over the time to count it, by the kernels' cost models.
fn audit_ratio(plan: &Plan, options: &Options) -> Result<f64, Error> {
    let cost = |setup| {
        let work = Job::of_plan(plan.clone(), setup, options)?.work;
        let units = Scatter::new(plan.units()).take(COMPARED_UNITS);
        Ok::<f64, Error>(units.map(|unit| work.cost(unit)).sum())
    };
    let setup = Checkpoint::setup(options)?;
    let auditor = second_opinion(MethodSet::default().with(Some(setup.method)));
    let (count_cost, audit_cost) = (cost(setup)?, cost(options.setup_with(auditor)?)?);
    Ok(if count_cost > 0.0 { audit_cost / count_cost } else { 0.0 })
}
