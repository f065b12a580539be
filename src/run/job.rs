//! Turns a setup into work: the method's units, with the threads and the memory to run them.

use super::memory::Allotment;
use super::{Options, Setup};
use crate::board::Size;
use crate::method::backtrack::{self, Backtrack};
use crate::method::symmetric::{Symmetric, Turn};
use crate::method::{Sample, Work};
use crate::simd::Backend;
use crate::{Error, Method};

/// The memory of a thread that backtracks: its stack, and its share of the units.
pub(super) const BACKTRACKING_BYTES: u64 = 1 << 17;

/// Work that is ready to run.
pub struct Job<W: Work + ?Sized = dyn Sample> {
    pub work: Box<W>,
    pub allotment: Allotment,
    /// The subtotals add up to so many times the number of solutions.
    pub scale: u32,
}

/// The threads worth starting. See [`Options::threads`].
pub(super) fn useful_threads(setup: Setup) -> usize {
    setup.threads.min((4 * num_cpus::get()).max(64))
}

fn for_backtracking(setup: Setup, options: &Options) -> Result<Allotment, Error> {
    Allotment::per_thread(
        BACKTRACKING_BYTES,
        useful_threads(setup),
        options.memory.unwrap_or(u64::MAX),
    )
}

impl Job {
    /// The count of a whole board.
    pub fn whole(size: Size, setup: Setup, options: &Options) -> Result<Self, Error> {
        let (kernel, mirror) = match setup.method {
            Method::Array => (backtrack::Kernel::Array, false),
            Method::Bitmask => {
                (backtrack::Kernel::Bitmask(Backend::new(setup.simd)?), !options.no_mirror)
            }
            _ => return Self::by_color(options.board(size.get())?, setup, options),
        };
        let allotment = for_backtracking(setup, options)?;
        Ok(Self {
            work: Box::new(Backtrack::new(size, kernel, mirror, allotment.threads)),
            allotment,
            scale: 1,
        })
    }
}

impl Job<Symmetric> {
    /// The count of the solutions that a turn leaves unchanged.
    pub fn symmetric(
        size: Size,
        turn: Turn,
        setup: Setup,
        options: &Options,
    ) -> Result<Self, Error> {
        Ok(Self {
            work: Box::new(Symmetric::new(size, turn)),
            allotment: for_backtracking(setup, options)?,
            scale: 1,
        })
    }
}
