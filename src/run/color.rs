//! Turns the units of a plan into a job for one of the color methods.

use super::job::{BACKTRACKING_BYTES, useful_threads};
use super::memory::Allotment;
use super::{Job, Options, Setup, free_memory};
use crate::board::Board;
use crate::method::color::{ColorSplit, Kernel, Plan, THIRDS, Units};
use crate::simd::Backend;
use crate::{Error, Method};

impl Job {
    /// The count of a whole board in one go, by one of the color methods.
    pub fn by_color(board: Board, setup: Setup, options: &Options) -> Result<Self, Error> {
        let plan = Plan::for_speed(board, setup.threads.min(num_cpus::get()));
        Self::of_units(Units::new(plan), setup, options)
    }

    /// The count of some units, by one of the color methods.
    pub fn of_units(units: Units, setup: Setup, options: &Options) -> Result<Self, Error> {
        let (threads, allowed) = (useful_threads(setup), free_memory::allowed(options.memory));
        let (allotment, kernel) = if setup.method == Method::ColorSearch {
            let bytes = units.search_memory() + BACKTRACKING_BYTES;
            (Allotment::per_thread(bytes, threads, allowed)?, Kernel::Search)
        } else {
            let (allotment, budget) =
                Allotment::for_join(&units, threads, num_cpus::get(), allowed)?;
            (allotment, Kernel::Join(Backend::new(setup.simd)?, budget))
        };
        Ok(Self { work: Box::new(ColorSplit::new(units, kernel)), allotment, scale: THIRDS })
    }
}
