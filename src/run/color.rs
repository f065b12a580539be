//! Turns a plan into a job for one of the color methods.

use super::Setup;
use super::job::{BACKTRACKING_BYTES, useful_threads};
use super::memory::Allotment;
use super::options::color_kernel;
use super::{Job, Options, cpus, free_memory};
use crate::board::Board;
use crate::error::Error;
use crate::method::color::{Budget, ColorSplit, Kernel, Plan, THIRDS};

impl Job {
    /// The count of a whole board in one go, by one of the color methods.
    pub fn by_color(board: Board, setup: Setup, options: &Options) -> Result<Self, Error> {
        let plan = Plan::for_speed(
            board,
            setup.threads.min(cpus()),
            color_kernel(setup.method, "a count by color")?,
        );
        Self::of_plan(plan, setup, options)
    }

    /// The count of a plan's units, by one of the color methods.
    pub fn of_plan(plan: Plan, setup: Setup, options: &Options) -> Result<Self, Error> {
        let (threads, allowed) = (useful_threads(setup), free_memory::allowed(options.memory));
        let kernel = color_kernel(setup.method, "a count by color")?;
        let (allotment, budget) = match kernel {
            Kernel::Search => {
                let bytes = kernel.memory(&plan, None).thread + BACKTRACKING_BYTES;
                (Allotment::per_thread(bytes, threads, allowed)?, Budget::default())
            }
            Kernel::Join | Kernel::Stars => {
                let ample = || free_memory::ample(options.memory, threads);
                Allotment::with_budget(&plan, kernel, (threads, cpus()), allowed, ample)?
            }
        };
        let work = ColorSplit::new(plan, kernel, options.backend()?, budget);
        Ok(Self { work: Box::new(work), allotment, scale: THIRDS })
    }
}
