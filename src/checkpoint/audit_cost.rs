//! What the audits of a count would cost.

use std::time::Instant;

use itertools::Itertools;

use super::audit::second_opinion;
use super::evidence::MethodSet;
use crate::error::Error;
use crate::method::color::Plan;
use crate::method::{BUNDLED_AT_ONCE, Scatter};
use crate::run::{Estimate, Job, Options, StopCause, sampled_rate};

/// The units of a sample that shows fewer than 1 unit in 20 to be wrong.
const SAMPLE: usize = 59;

/// Bundles of so many units cost about as much for each as full ones.
const NEARLY_FULL: usize = 4;

/// The cost models of the two kernels are for large units. On a saved count's small ones the join
/// falls behind its model about so many times as far as the star search does.
const SMALL_UNIT_PENALTY: f64 = 2.0;

/// Core times.
pub struct AuditCost {
    /// For each unit of a [`SAMPLE`].
    pub seconds_per_unit: f64,
    pub seconds_for_all: f64,
    /// If not, a cost model stands in for samples that did not end in time.
    pub is_sampled: bool,
}

/// Samples the audits of a plan, whose `count` has been estimated, until the time is at its `end`.
pub fn audit_cost(
    plan: &Plan,
    count: &Estimate,
    options: &Options,
    end: Instant,
) -> Result<AuditCost, Error> {
    let auditor = second_opinion(MethodSet::default().with(Some(count.setup.method)));
    let setup = options.setup_with(auditor)?;
    let job = Job::of_plan(plan.clone(), setup, options)?;
    let count_cost = Job::of_plan(plan.clone(), count.setup, options)?.work.total_cost();
    if count_cost <= 0.0 {
        return Ok(AuditCost { seconds_per_unit: 0.0, seconds_for_all: 0.0, is_sampled: true });
    }

    let rate = |units, time_share| {
        let limit = end.saturating_duration_since(Instant::now()).mul_f64(time_share);
        // A board that was too large to sample for the count is so for its audit too.
        let rate = count
            .extrapolated_from
            .is_none()
            .then(|| sampled_rate(&job, units, (setup, options), limit));
        match rate.transpose() {
            Err(Error::Stopped(stop)) if stop.cause == StopCause::TimeLimit => Ok(None),
            rate => rate,
        }
    };
    let scattered = |units| Scatter::new(plan.units()).take(units).collect_vec();
    let (few, all) = (scattered(SAMPLE), scattered(BUNDLED_AT_ONCE));
    let are_alike = few == all || job.work.bundles(few.clone()).len() * NEARLY_FULL <= few.len();
    let for_all = rate(all, if are_alike { 1.0 } else { 0.5 })?;
    let for_few = if are_alike { for_all } else { rate(few, 1.0)? };

    let by_model = SMALL_UNIT_PENALTY * count.core_seconds / count_cost;
    let seconds = |rate: Option<f64>| rate.unwrap_or(by_model) * job.work.total_cost();
    Ok(AuditCost {
        seconds_per_unit: seconds(for_few) / plan.units() as f64,
        seconds_for_all: seconds(for_all),
        is_sampled: for_few.is_some() && for_all.is_some(),
    })
}
