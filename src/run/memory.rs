//! How a count shares its memory out among threads and units.

use crate::error::Error;
use crate::method::color::{Budget, Kernel, Plan};

pub(super) const MIB: u64 = 1 << 20;

/// The program itself, its lists of row sets and the allocator's slack.
const BASE: u64 = 12 * MIB;

/// By default, the batches together get this much, and [`BATCH_BYTES_PER_THREAD`] for each thread.
/// With a thread's own memory that keeps boards up to n=22 within 256 MB plus 48 MB a thread.
const BATCH_BYTES: u64 = 190 * MIB;
const BATCH_BYTES_PER_THREAD: u64 = 32 * MIB;

/// A batch is worth this much memory before a second one is started. Threads share a batch almost
/// for free, and halving one costs the join about a tenth of its speed.
const ROOMY_BATCH: u64 = 120 * MIB;

/// Past this board the amounts above are multiplied by [`LARGE_BOARD_FACTOR`]: many of the join's tallies
/// spill there, and the star search has far more to keep.
const LARGEST_LEAN_BOARD: u32 = 22;
const LARGE_BOARD_FACTOR: u64 = 4;

/// From this board up, each busy thread may have a batch of [`LARGEST_BATCH`], as far as there is
/// [ample](super::free_memory::ample) memory. Still larger batches would gain about 5% at n=28.
const SMALLEST_HUNGRY_BOARD: u32 = 25;
const LARGEST_BATCH: u64 = 4096 * MIB;

/// The time of the star search goes with its batch's memory to the power of minus this. It is fitted
/// to samples of n=26 and 28, from 0.5 to 4 GB.
const GAIN_FROM_MEMORY: f64 = 0.1;

/// What more memory would buy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoreMemory {
    /// The budget, for [`Options::memory`](super::Options::memory), past which little is gained.
    pub bytes: u64,
    /// About the share of the time that it would save, from 0 to 1.
    pub time_saved: f64,
}

/// The threads and the memory that a count gets.
#[derive(Clone, Copy, Debug)]
pub struct Allotment {
    pub threads: usize,
    /// Units in progress at once. The other threads help with those.
    pub units_at_once: usize,
    /// The expected peak.
    pub bytes: u64,
    pub more_memory: Option<MoreMemory>,
}

impl Allotment {
    /// For work that needs so many bytes for each thread, and nothing else.
    pub fn per_thread(bytes: u64, threads: usize, allowed: u64) -> Result<Self, Error> {
        let needed = BASE + bytes;
        if needed > allowed {
            return Err(Error::OutOfMemory { needed, allowed });
        }
        let threads = ((allowed - BASE) / bytes).min(threads as u64);
        Ok(Self {
            threads: threads as usize,
            units_at_once: threads as usize,
            bytes: BASE + threads * bytes,
            more_memory: None,
        })
    }

    /// For a kernel that keeps to a budget. Threads get at most half of what is `allowed`, and batches the rest.
    pub fn with_budget(
        plan: &Plan,
        kernel: Kernel,
        (threads, cpus): (usize, usize),
        allowed: u64,
        ample: impl FnOnce() -> u64,
    ) -> Result<(Self, Budget), Error> {
        let least = kernel.memory(plan, None);
        let needed = BASE + least.batch + least.thread;
        if needed > allowed {
            return Err(Error::OutOfMemory { needed, allowed });
        }
        let (spare, busy) = (allowed - needed, threads.min(cpus) as u64);
        let scale = if plan.size().get() > LARGEST_LEAN_BOARD { LARGE_BOARD_FACTOR } else { 1 };
        // On the largest boards a batch of the join should still hold some tens of classes.
        let wanted = (scale * (BATCH_BYTES + busy * BATCH_BYTES_PER_THREAD)).max(8 * least.batch);
        let hunger = if plan.size().get() >= SMALLEST_HUNGRY_BOARD { LARGEST_BATCH } else { 0 };
        let roomy = match kernel {
            Kernel::Search | Kernel::Join => (scale * ROOMY_BATCH).max(8 * least.batch).max(hunger),
            // Cutting a unit costs the star search much more, so a unit gets all that it can use.
            Kernel::Stars => {
                let batch = if hunger > 0 { hunger } else { wanted };
                kernel.memory(plan, Some(Budget { batch, ..least })).batch.max(1)
            }
        };

        // What one thread takes fixes how many can start. The batches get the rest.
        let likely =
            Budget { batch: roomy.min(least.batch + spare / 2), thread: least.thread + spare / 2 };
        let thread = kernel.memory(plan, Some(likely)).thread.clamp(least.thread, likely.thread);
        let threads = likely.thread.checked_div(thread).unwrap_or(u64::MAX).min(threads as u64);
        let beside_batches = BASE + threads * thread;
        let ample = if hunger > 0 { ample().saturating_sub(beside_batches) } else { 0 };
        let wanted = wanted.max(ample.min(busy * hunger));
        let batches = wanted.min(allowed - beside_batches);
        let at_once = (batches / roomy).clamp(1, threads.min(busy));

        let batch = if hunger > 0 { roomy.min(batches) } else { batches / at_once };
        let budget = Budget { batch, thread: likely.thread / threads };
        let bytes =
            beside_batches + at_once.min(plan.units()) * kernel.memory(plan, Some(budget)).batch;
        let more_memory = (kernel == Kernel::Stars && batch < roomy).then(|| MoreMemory {
            bytes: beside_batches + roomy,
            time_saved: 1.0 - (batch as f64 / roomy as f64).powf(GAIN_FROM_MEMORY),
        });
        let (threads, units_at_once) = (threads as usize, at_once as usize);
        Ok((Self { threads, units_at_once, bytes, more_memory }, budget))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Size};

    const FAST: [Kernel; 2] = [Kernel::Join, Kernel::Stars];

    fn plan(n: u32, threads: usize, kernel: Kernel) -> impl Fn(u64) -> Result<Allotment, Error> {
        let plan = Plan::for_speed(Board::free(Size::new(n).unwrap()), threads, kernel);
        move |allowed| {
            Ok(Allotment::with_budget(&plan, kernel, (threads, threads), allowed, || allowed / 2)?
                .0)
        }
    }

    #[test]
    fn a_plan_with_no_units_is_not_short_of_memory() {
        let board = Board::from_fn(Size::new(8).unwrap(), |row, _| row > 0);
        let plan = Plan::for_speed(board, 4, Kernel::Stars);
        let (allotment, _) =
            Allotment::with_budget(&plan, Kernel::Stars, (4, 4), u64::MAX, || 0).unwrap();
        assert_eq!((plan.units(), allotment.threads), (0, 4));
    }

    #[test]
    fn the_default_stays_within_the_documented_limits() {
        for (n, threads, kernel) in itertools::iproduct!(19..=22, [1, 2, 16, 64], FAST) {
            let allotment = plan(n, threads, kernel)(u64::MAX).unwrap();
            assert_eq!(allotment.threads, threads);
            assert!(
                allotment.bytes <= (256 + 48 * threads as u64) * 1_000_000,
                "n={n} {allotment:?}"
            );
        }
        for (n, kernel) in itertools::iproduct!(23..=28, FAST) {
            let bytes = plan(n, 2, kernel)(u64::MAX).unwrap().bytes;
            let most = if n <= 24 { 1_400_000_000 } else { 10_000_000_000 };
            assert!(bytes <= most, "n={n} {kernel:?} {bytes}");
        }
    }

    #[test]
    fn a_large_board_takes_what_is_ample_and_says_what_more_would_buy() {
        let plan = Plan::for_saving(Board::free(Size::new(28).unwrap()), 0);
        let allot = |allowed, ample| {
            Allotment::with_budget(&plan, Kernel::Stars, (2, 2), allowed, || ample).unwrap().0
        };
        let short = allot(u64::MAX, 2048 * MIB);
        assert!((2000 * MIB..=2048 * MIB).contains(&short.bytes), "{short:?}");
        let MoreMemory { bytes, time_saved } = short.more_memory.unwrap();
        assert!((0.01..0.2).contains(&time_saved), "{short:?}");
        let enough = allot(bytes, bytes);
        assert_eq!((enough.bytes, enough.more_memory), (bytes, None));
    }

    #[test]
    fn the_memory_that_a_refusal_names_is_enough() {
        for (n, kernel) in itertools::iproduct!([0, 2, 14, 22, 27, 32], FAST) {
            let allot = plan(n, 8, kernel);
            let Err(Error::OutOfMemory { needed, .. }) = allot(MIB) else { panic!("n={n} fits") };
            for allowed in [needed, needed + 1, 2 * needed, 9 * needed] {
                assert!(allot(allowed).unwrap().bytes <= allowed, "n={n} in {allowed}");
            }
        }
    }
}
