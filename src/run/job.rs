//! Turns a setup into work: the method's units, with the threads and the memory to run them.

use super::Setup;
use super::memory::Allotment;
use super::{Options, cpus, free_memory};
use crate::board::Board;
use crate::error::Error;
use crate::method::backtrack::{Backtrack, SubtreeKernel, Tightest};
use crate::method::{Method, Sample, Work};

/// The memory of a thread that backtracks: its stack, and its share of the units.
pub(super) const BACKTRACKING_BYTES: u64 = 1 << 17;

/// So many threads are started if they are asked for, however few the CPUs are.
pub const THREADS_ON_ANY_MACHINE: usize = 64;

/// Work that is ready to run.
pub struct Job<W: Work + ?Sized = dyn Sample> {
    pub work: Box<W>,
    pub allotment: Allotment,
    /// The subtotals add up to so many times the number of solutions.
    pub scale: u32,
}

/// The threads worth starting. See [`Options::threads`].
pub(super) fn useful_threads(setup: Setup) -> usize {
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
        Ok(Self { work: work(allotment.threads), allotment, scale: 1 })
    }
}

impl Job {
    /// The count of a whole board.
    pub fn whole(board: Board, setup: Setup, options: &Options) -> Result<Self, Error> {
        let by_columns = |kernel| {
            Self::backtracking(setup, options, |threads| {
                Box::new(Backtrack::new(board, kernel, setup.mirror == Some(true), threads))
            })
        };
        match setup.method {
            Method::Auto => Self::whole(board, options.setup_for(&board)?, options),
            Method::Array => by_columns(SubtreeKernel::Array),
            Method::Bitmask => by_columns(SubtreeKernel::Bitmask(options.backend()?)),
            Method::TightestLine => Self::backtracking(setup, options, |threads| {
                Box::new(Tightest::new(board, threads))
            }),
            Method::ColorSearch | Method::ColorJoin | Method::ColorStars => {
                Self::by_color(board, setup, options)
            }
        }
    }
}
