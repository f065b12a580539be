//! How a count shares its memory out among threads and units.

use crate::error::Error;
use crate::method::color::{Budget, Kernel, MIB, Plan};

/// The program itself, its lists of row sets and the allocator's slack.
const BASE: u64 = 12 * MIB;

/// By default, the batches together get this much, and [`BATCH_BYTES_PER_THREAD`] for each thread.
/// With a thread's own memory that keeps boards up to n=22 within 256 MB plus 48 MB a thread.
const BATCH_BYTES: u64 = 190 * MIB;
const BATCH_BYTES_PER_THREAD: u64 = 32 * MIB;

/// Past this board the amounts above are multiplied by [`LARGE_BOARD_FACTOR`], since a unit has far more to keep.
const LARGEST_LEAN_BOARD: u32 = 22;
const LARGE_BOARD_FACTOR: u64 = 4;

/// From this board up, each busy thread may have a batch of [`LARGEST_BATCH`], as far as there is
/// [ample](super::free_memory::ample) memory. Still larger batches would gain about 5% at n=28.
const SMALLEST_HUNGRY_BOARD: u32 = 25;
const LARGEST_BATCH: u64 = 4096 * MIB;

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
        let spare = allowed.checked_sub(needed).ok_or(Error::OutOfMemory { needed, allowed })?;
        let threads = (1 + spare / bytes).min(threads as u64) as usize;
        let bytes = BASE + threads as u64 * bytes;
        Ok(Self { threads, units_at_once: threads, bytes, more_memory: None })
    }

    /// For a kernel that keeps to a budget. Threads get at most half of what is `allowed`, unless it has no batches.
    pub fn with_budget(
        plan: &Plan,
        kernel: &dyn Kernel,
        (threads, cpus): (usize, usize),
        allowed: u64,
        ample: impl FnOnce() -> u64,
    ) -> Result<(Self, Budget), Error> {
        let least = plan.memory(kernel, None);
        let needed = BASE + least.batch + least.thread;
        let spare = allowed.checked_sub(needed).ok_or(Error::OutOfMemory { needed, allowed })?;
        let busy = threads.min(cpus) as u64;
        let n = plan.size().get();
        let hunger = if n >= SMALLEST_HUNGRY_BOARD { LARGEST_BATCH } else { 0 };

        // The batches together get a usual amount, or one roomy batch if the kernel asks for more.
        let asked_for = kernel.roomy_batch(plan, least.batch);
        let scale = if n > LARGEST_LEAN_BOARD { LARGE_BOARD_FACTOR } else { 1 };
        let usual = scale * (BATCH_BYTES + busy * BATCH_BYTES_PER_THREAD);
        let wanted = usual.max(asked_for.unwrap_or(0));
        // A second batch starts only once the first is roomy: it has what was asked for, or all it can use.
        let offered = Budget { batch: if hunger > 0 { hunger } else { wanted }, ..least };
        let usable = || plan.memory(kernel, Some(offered)).batch.max(1);
        let roomy = asked_for.map_or_else(usable, |bytes| bytes.max(hunger));

        // What one thread takes fixes how many can start. The batches get the rest.
        let for_threads = least.thread + if least.batch == 0 { spare } else { spare / 2 };
        let likely = Budget { batch: roomy.min(least.batch + spare / 2), thread: for_threads };
        let thread = plan.memory(kernel, Some(likely)).thread.clamp(least.thread, for_threads);
        let threads = for_threads.checked_div(thread).unwrap_or(u64::MAX).min(threads as u64);
        let beside_batches = BASE + threads * thread;
        let ample = if hunger > 0 { ample().saturating_sub(beside_batches) } else { 0 };
        let wanted = wanted.max(ample.min(busy * hunger));
        let batches = wanted.min(allowed - beside_batches);
        let at_once = (batches / roomy).clamp(1, threads.min(busy));

        let batch = if hunger > 0 { roomy.min(batches) } else { batches / at_once };
        let budget = Budget { batch, thread: for_threads / threads };
        let bytes =
            beside_batches + at_once.min(plan.units()) * plan.memory(kernel, Some(budget)).batch;
        let gain = kernel.gain_from_memory(batch as f64 / roomy as f64).filter(|_| batch < roomy);
        let more_memory =
            gain.map(|time_saved| MoreMemory { bytes: beside_batches + roomy, time_saved });
        let (threads, units_at_once) = (threads as usize, at_once as usize);
        Ok((Self { threads, units_at_once, bytes, more_memory }, budget))
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::board::{Board, free};
    use crate::method::Method::{self, ColorJoin, ColorSearch, ColorStars};

    fn plan(board: Board, cpus: usize, method: Method) -> impl Fn(u64) -> Result<Allotment, Error> {
        let kernel = method.kernel().unwrap();
        let plan = kernel.plan(board, cpus);
        move |most| Ok(Allotment::with_budget(&plan, &*kernel, (cpus, cpus), most, || most / 2)?.0)
    }

    #[test]
    fn the_default_stays_within_the_documented_limits() {
        for (n, threads, method) in iproduct!(19..=22, [1, 2, 16, 64], [ColorJoin, ColorStars]) {
            let allotment = plan(free(n), threads, method)(u64::MAX).unwrap();
            let most = (256 + 48 * threads as u64) * 1_000_000;
            assert!(allotment.threads == threads && allotment.bytes <= most, "n={n} {allotment:?}");
        }
        for (n, method) in iproduct!(23..=28, [ColorJoin, ColorStars]) {
            let bytes = plan(free(n), 2, method)(u64::MAX).unwrap().bytes;
            let most = if n <= 24 { 1_400_000_000 } else { 10_000_000_000 };
            assert!(bytes <= most, "n={n} {method} {bytes}");
        }
    }

    #[test]
    fn a_large_board_takes_what_is_ample_and_says_what_more_would_buy() {
        let plan = Plan::for_saving(free(28), 0);
        let stars = &*ColorStars.kernel().unwrap();
        let allot = |allowed, ample| {
            Allotment::with_budget(&plan, stars, (2, 2), allowed, || ample).unwrap().0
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
        for (n, method) in iproduct!([0, 2, 14, 22, 27, 32], [ColorSearch, ColorJoin, ColorStars]) {
            let allot = plan(free(n), 8, method);
            let Err(Error::OutOfMemory { needed, .. }) = allot(MIB) else { panic!("n={n} fits") };
            for allowed in [needed, needed + 1, 2 * needed, 9 * needed] {
                assert!(allot(allowed).unwrap().bytes <= allowed, "n={n} in {allowed}");
            }
        }
    }
}
