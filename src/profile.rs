//! Timers inside the join, for `benches/breakdown.rs`. Without the `profile` feature they compile
//! to nothing. This is not part of the stable interface.

#[cfg(feature = "profile")]
pub use recorder::{Job, Log, record};

/// A part of the join's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Listing the placements of a stream.
    ListStream,
    /// Grouping them by pivots.
    GroupStream,
    /// Listing the placements of a table.
    ListTable,
    /// Dropping those that take a pivot.
    Narrow,
    /// Bit-slicing the rest.
    Slice,
    /// Making the lookups.
    Fill,
    /// Testing and counting.
    Meet,
    /// Multiplying the two colors' tallies.
    Weigh,
}

#[cfg(feature = "profile")]
pub(crate) use recorder::{barrier, job, pairs, stage, steps};
#[cfg(not(feature = "profile"))]
pub(crate) use silent::{barrier, job, pairs, stage, steps};

#[cfg(not(feature = "profile"))]
mod silent {
    pub struct Timer;

    impl Drop for Timer {
        fn drop(&mut self) {}
    }

    pub fn stage(_: super::Stage) -> Timer {
        Timer
    }

    pub fn job(_level: u32) -> Timer {
        Timer
    }

    pub fn barrier() {}

    pub fn pairs(_count: impl FnOnce() -> u64) {}

    pub fn steps(_items: usize, _tiles: usize) {}
}

#[cfg(feature = "profile")]
mod recorder {
    use std::cell::RefCell;
    use std::collections::BTreeMap;
    use std::time::Instant;

    use super::Stage;
    use crate::board::Size;
    use crate::method::color::{ColorSplit, Kernel, Plan, Units};
    use crate::method::{Meter, Work};
    use crate::run::Allotment;
    use crate::scatter::Scatter;
    use crate::simd::Backend;
    use crate::{Error, Simd};

    /// What one unit did.
    #[derive(Debug, Default)]
    pub struct Log {
        /// Its layer.
        pub k: u32,
        /// The units of that layer that it stands for.
        pub stands_for: f64,
        /// Its terms that have a weight.
        pub terms: u64,
        /// Its place in the order in which a count takes the units.
        pub turn: Option<usize>,
        /// Its time.
        pub seconds: f64,
        /// What the cost model expected.
        pub predicted_seconds: f64,
        /// Seconds by stage.
        pub stages: BTreeMap<Stage, f64>,
        /// Its jobs, in order.
        pub jobs: Vec<Job>,
        /// Stream placements that met a table.
        pub items: u64,
        /// Tests of one of them against one tile.
        pub steps: u64,
        /// Disjoint pairs found.
        pub pairs: u64,
        barriers: u32,
    }

    /// A piece of a unit that any thread may take.
    #[derive(Clone, Copy, Debug)]
    pub struct Job {
        /// Jobs of one phase can run at once, when all of the earlier phases are done.
        pub phase: (u32, u32),
        /// Its time.
        pub seconds: f64,
    }

    thread_local!(static LOG: RefCell<Log> = RefCell::default());

    /// Runs on one thread up to `most` units of each layer of the count that `threads` would do.
    /// Also returns how many units that count has in progress at once.
    pub fn record(n: u32, threads: usize, most: u64) -> Result<(Vec<Log>, usize), Error> {
        let plan = Plan::for_speed(crate::board::Board::free(Size::new(n)?), threads);
        let units = Units::new(plan.clone());
        let (allotment, budget) = Allotment::for_join(&units, threads, threads, u64::MAX)?;
        let work = ColorSplit::new(units, Kernel::Join(Backend::new(Simd::Auto)?, budget));
        let (pool, meter) = (crate::run::thread_pool(1)?, Meter::default());
        let mut logs = vec![];
        for (units, grid) in plan.layer_units().zip(&plan.grids) {
            let taken = most.min(units.end - units.start);
            let spaced =
                |index| units.end - 1 - (2 * index + 1) * (units.end - units.start) / (2 * taken);
            let layer_cost: f64 = units.clone().map(|unit| work.cost(unit)).sum();
            let stands_for =
                layer_cost / (0..taken).map(|index| work.cost(spaced(index))).sum::<f64>();
            for unit in (0..taken).map(spaced) {
                logs.push(pool.install(|| {
                    let start = Instant::now();
                    work.subtotal(unit, meter.watch(0.0)).map_err(|_| Error::Overflow)?;
                    Ok::<_, Error>(Log {
                        seconds: start.elapsed().as_secs_f64(),
                        predicted_seconds: work.cost(unit),
                        k: grid.k,
                        stands_for,
                        terms: work.terms_in(unit),
                        turn: Scatter::new(work.units()).position(|other| other == unit),
                        ..LOG.take()
                    })
                })?);
            }
        }
        Ok((logs, allotment.units_at_once))
    }

    /// Logs the time until it is dropped.
    pub struct Timer<F: FnMut(&mut Log, f64)>(Instant, F);

    impl<F: FnMut(&mut Log, f64)> Drop for Timer<F> {
        fn drop(&mut self) {
            LOG.with_borrow_mut(|log| self.1(log, self.0.elapsed().as_secs_f64()));
        }
    }

    pub fn stage(stage: Stage) -> Timer<impl FnMut(&mut Log, f64)> {
        Timer(Instant::now(), move |log: &mut Log, seconds| {
            *log.stages.entry(stage).or_default() += seconds
        })
    }

    /// A job that waits for the last barrier, and since then for the jobs of lower levels.
    pub fn job(level: u32) -> Timer<impl FnMut(&mut Log, f64)> {
        Timer(Instant::now(), move |log: &mut Log, seconds| {
            log.jobs.push(Job { phase: (log.barriers, level), seconds })
        })
    }

    pub fn barrier() {
        LOG.with_borrow_mut(|log| log.barriers += 1);
    }

    pub fn steps(items: usize, tiles: usize) {
        LOG.with_borrow_mut(|log| {
            log.items += items as u64;
            log.steps += (items * tiles) as u64;
        });
    }

    pub fn pairs(count: impl FnOnce() -> u64) {
        LOG.with_borrow_mut(|log| log.pairs += count());
    }
}
