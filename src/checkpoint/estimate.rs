//! What a count that is saved would cost.

use super::Checkpoint;
use crate::method::color::{Plan, Units};
use crate::run::{Job, estimate_job};
use crate::{Error, Estimate, Options};

/// Like [`crate::estimate`], for a count into a new checkpoint, or for all of its shards together.
///
/// Its units are small, so that a crash loses little. That makes it slower than a count in one go.
///
/// # Errors
/// As for [`crate::estimate`] and [`Checkpoint::setup`].
pub fn estimate(n: u32, options: &Options) -> Result<Estimate, Error> {
    let setup = Checkpoint::setup(options)?;
    let job_for = |size: crate::board::Size| {
        Job::of_units(
            Units::new(Plan::for_saving(options.board(n)?.cropped(size), 0)),
            setup,
            options,
        )
    };
    estimate_job(n, setup, options, job_for)
}
