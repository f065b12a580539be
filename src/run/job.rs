//! Turns a setup into work: the method's units, with the threads and the memory to run them.

use super::memory::{self, Allotment};
use super::{Options, Setup};
use crate::board::Size;
use crate::method::backtrack::{self, Backtrack};
use crate::method::color::{self, ColorSplit, Plan, THIRDS, Units};
use crate::method::symmetric::{Symmetric, Turn};
use crate::method::{Sample, Work};
use crate::simd::Backend;
use crate::{Error, Method};

/// The memory of a thread that backtracks: its stack, and its share of the units.
const BACKTRACKING_BYTES: u64 = 1 << 17;

/// Work that is ready to run.
pub struct Job<W: Work + ?Sized = dyn Sample> {
    pub work: Box<W>,
    pub allotment: Allotment,
    /// The subtotals add up to so many times the number of solutions.
    pub scale: u32,
}

/// The threads worth starting. See [`Options::threads`].
fn useful_threads(setup: Setup) -> usize {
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
            _ => {
                let plan = Plan::for_speed(size, setup.threads.min(num_cpus::get()));
                return Self::of_units(Units::new(plan), setup, options);
            }
        };
        let allotment = for_backtracking(setup, options)?;
        Ok(Self {
            work: Box::new(Backtrack::new(size, kernel, mirror, allotment.threads)),
            allotment,
            scale: 1,
        })
    }

    /// The count of some units, by one of the color methods.
    pub fn of_units(units: Units, setup: Setup, options: &Options) -> Result<Self, Error> {
        let (threads, allowed) = (useful_threads(setup), memory::allowed(options.memory));
        let (allotment, kernel) = if setup.method == Method::ColorSearch {
            (
                Allotment::per_thread(
                    units.search_memory() + BACKTRACKING_BYTES,
                    threads,
                    allowed,
                )?,
                color::Kernel::Search,
            )
        } else {
            let (allotment, budget) =
                Allotment::for_join(&units, threads, num_cpus::get(), allowed)?;
            (allotment, color::Kernel::Join(Backend::new(setup.simd)?, budget))
        };
        Ok(Self { work: Box::new(ColorSplit::new(units, kernel)), allotment, scale: THIRDS })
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
