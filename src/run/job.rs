//! Turns a setup into work: the method's units, with the threads and the memory to run them.

use super::{Allotment, Options, Setup, cpus, free_memory};
use crate::board::Board;
use crate::error::Error;
use crate::method::backtrack::{Backtrack, Tightest};
use crate::method::color::{ColorSplit, Means, Plan, THIRDS};
use crate::method::{Method, Work};

/// The memory of a thread that backtracks: its stack, and its share of the units.
const BACKTRACKING_BYTES: u64 = 1 << 17;

/// So many threads are started if they are asked for, however few the CPUs are.
pub const THREADS_ON_ANY_MACHINE: usize = 64;

/// Work that is ready to run.
pub struct Job<W: Work + ?Sized = dyn Work> {
    pub work: Box<W>,
    pub allotment: Allotment,
    /// The subtotals add up to so many times the number of solutions.
    pub scale: u32,
    /// Whether a cost is about the unit's seconds on one core.
    pub costs_seconds: bool,
}

/// The threads worth starting. See [`Options::threads`].
fn useful_threads(setup: Setup) -> usize {
    setup.threads.min((4 * cpus()).max(THREADS_ON_ANY_MACHINE)).min(free_memory::most_threads())
}

impl<W: Work + ?Sized> Job<W> {
    /// Work that needs next to no memory. `work` is given the number of threads.
    pub fn backtracking(
        setup: Setup,
        options: &Options,
        work: impl FnOnce(usize) -> Box<W>,
    ) -> Result<Self, Error> {
        let allowed = options.memory.unwrap_or(u64::MAX);
        let allotment = Allotment::per_thread(BACKTRACKING_BYTES, useful_threads(setup), allowed)?;
        Ok(Self { work: work(allotment.threads), allotment, scale: 1, costs_seconds: false })
    }
}

impl Job {
    /// The count of a whole board.
    pub fn whole(board: Board, setup: Setup, options: &Options) -> Result<Self, Error> {
        if let Some(kernel) = setup.method.kernel() {
            return Self::of_plan(kernel.plan(board, setup.threads.min(cpus())), setup, options);
        }
        let (backend, mirror) = (options.backend()?, setup.mirror == Some(true));
        Self::backtracking(setup, options, |threads| match setup.method {
            Method::TightestLine => Box::new(Tightest::new(board, threads)),
            Method::Array => Box::new(Backtrack::new(board, None, mirror, threads)),
            _ => Box::new(Backtrack::new(board, Some(backend), mirror, threads)),
        })
    }

    /// The count of a plan's units, by one of the color methods.
    pub fn of_plan(plan: Plan, setup: Setup, options: &Options) -> Result<Self, Error> {
        let (threads, allowed) = (useful_threads(setup), free_memory::allowed(options.memory));
        let kernel = setup.method.kernel().expect("only a color method is given a plan");
        let ample = || free_memory::ample(options.memory, threads);
        let (allotment, budget) =
            Allotment::with_budget(&plan, &*kernel, (threads, cpus()), allowed, ample)?;
        let work = ColorSplit::new(plan, kernel, Means { backend: options.backend()?, budget });
        Ok(Self { work: Box::new(work), allotment, scale: THIRDS, costs_seconds: true })
    }
}
