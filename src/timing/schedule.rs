//! Which runs a sweep has still to do, in what order, and about how long they will take.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::ensure;
use itertools::{Itertools, iproduct};
use nq_par::{Cancel, MAX_THREADS, Options, Simd, cpus};

use super::measure::OVERHEAD;
use super::row::{Counter, MOST_REPEATS, Outcome, RunRow, Setting, SweepRun, Variant};
use super::solver::Solver;

/// About as many rows as the largest `runs.csv` that can be read back.
const MOST_RUNS: usize = 500_000;

/// The time to sample one board and method, when telling how long the sweep will be.
const FORECAST_TIME: Duration = Duration::from_millis(500);

/// About how much longer each larger board takes, where no sample could be had.
const GROWTH: f64 = 8.0;

/// The powers of two, the CPUs, and twice the CPUs.
pub fn usual_threads() -> Vec<u32> {
    let cpus = cpus().min(MAX_THREADS / 2) as u32;
    let powers = (0..).map(|power| 1 << power).take_while(|&threads| threads < cpus);
    powers.chain([cpus, 2 * cpus]).collect()
}

/// Every run of a sweep, with each automatic choice made. They come round after round, so that a
/// drift of the machine's speed touches every setting alike.
pub fn all_runs(
    sizes: &[u32],
    variants: &[Variant],
    solvers: &[Solver],
    threads: &[u32],
    simd: Simd,
    repeats: u32,
) -> anyhow::Result<Vec<SweepRun>> {
    let count = sizes.len() * (variants.len() + solvers.len()) * threads.len() * repeats as usize;
    ensure!(count <= MOST_RUNS, "that is {count} runs, and one file holds at most {MOST_RUNS}");
    let asked = threads.iter().map(|&count| if count == 0 { cpus() } else { count as usize });
    let theirs = iproduct!(sizes, solvers, asked.clone());
    let mut round = theirs.map(|(&n, it, threads)| (n, it.setting(threads as u32))).collect_vec();
    for (&n, variant) in iproduct!(sizes, variants) {
        let options = variant.apply(Options::new()).simd(simd);
        // Rows have the threads that ran, so a sweep that resumes must look for those. A count that
        // does not fit at all is still started, and gets a row that says it failed.
        let wanted = asked.clone().max().unwrap_or(1);
        let most = options.clone().threads(wanted).threads_for(n).unwrap_or(wanted);
        for threads in asked.clone().map(|count| count.min(most)) {
            round.push((n, Setting::new(options.clone().threads(threads).setup(n)?)));
        }
    }
    let round = round.into_iter().unique().collect_vec();
    Ok(iproduct!(1..=repeats, round)
        .map(|(repeat, (n, setting))| SweepRun { n, setting, repeat })
        .collect())
}

/// The repeat after the last that the rows have of this board and setting.
pub fn next_run(rows: &[RunRow], n: u32, setting: Setting) -> SweepRun {
    let earlier = rows.iter().filter(|row| row.run.n == n && row.run.setting == setting);
    let last = earlier.map(|row| row.run.repeat).max().unwrap_or(0);
    SweepRun { n, setting, repeat: (last + 1).min(MOST_REPEATS) }
}

/// What the rows so far leave to be done.
pub struct Schedule {
    limit: Duration,
    finished: HashSet<SweepRun>,
    /// The smallest board on which each setting has run out of time.
    timed_out: HashMap<Setting, u32>,
}

impl Schedule {
    pub fn new<'a>(limit: Duration, rows: impl Iterator<Item = &'a RunRow>) -> Self {
        let mut schedule = Self { limit, finished: HashSet::new(), timed_out: HashMap::new() };
        rows.for_each(|row| schedule.note(&row.run, row));
        schedule
    }

    /// Takes in the `row` that a `run` gave.
    pub fn note(&mut self, run: &SweepRun, row: &RunRow) {
        match row.outcome {
            Outcome::Ok => _ = self.finished.insert(run.clone()),
            // A timeout under a shorter limit than today's does not count.
            Outcome::Timeout if row.seconds >= 0.99 * self.limit.as_secs_f64() => {
                let smallest = self.timed_out.entry(run.setting.clone()).or_insert(run.n);
                *smallest = run.n.min(*smallest);
            }
            Outcome::Timeout | Outcome::Wrong | Outcome::Failed => {}
        }
    }

    /// Whether a run has no result yet, and no board of its size or less has timed out.
    pub fn is_due(&self, run: &SweepRun) -> bool {
        !self.finished.contains(run) && self.timed_out.get(&run.setting).is_none_or(|&n| run.n < n)
    }

    /// About the seconds that our own among these runs will take. `None` if it is cancelled.
    pub fn forecast(&self, runs: &[SweepRun], cancel: &Cancel) -> Option<f64> {
        let (limit, cpus) = (self.limit.as_secs_f64(), cpus() as u32);
        let mut core_seconds: HashMap<(Variant, u32), f64> = HashMap::new();
        let mut timed_out: HashMap<&Setting, u32> = HashMap::new();
        let mut total = 0.0;
        for &SweepRun { n, ref setting, .. } in runs {
            let Counter::Ours(variant, simd) = setting.counter else { continue };
            if timed_out.get(&setting).is_some_and(|&size| size <= n) {
                continue;
            }
            let smaller = core_seconds.get(&(variant, n.wrapping_sub(1))).copied();
            let cost = *core_seconds.entry((variant, n)).or_insert_with(|| {
                let options = variant.apply(Options::new()).simd(simd);
                let options = options.cancel(cancel.clone()).time_limit(FORECAST_TIME);
                let sampled = nq_par::estimate(n, &options).map(|estimate| estimate.core_seconds);
                sampled.unwrap_or(smaller.map_or(f64::INFINITY, |smaller| smaller * GROWTH))
            });
            if cancel.is_triggered() {
                return None;
            }
            let seconds = cost / f64::from(setting.threads.min(cpus));
            if seconds > limit {
                timed_out.insert(setting, n);
            }
            total += seconds.min(limit) + OVERHEAD.as_secs_f64();
        }
        Some(total)
    }
}
