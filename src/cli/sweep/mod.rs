//! `nq-par sweep`: times sizes × methods × thread counts, again and again.

mod cell;
mod dialect;
pub mod measure;
mod plot;
pub mod report;
mod row;
mod runs;
mod summary;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use itertools::{Itertools, iproduct};
use nq_par::{MAX_N, MAX_THREADS, Method, Options, Simd};

use self::measure::Machine;
use self::row::{Outcome, Row, Run, Setting};
use self::runs::Runs;
use super::args::TUNING;
use super::output::note;
use super::parse::{self, List};
use super::text::{counted, rough_time};
use super::{Status, signals};

/// The time to sample one board and method, when telling how long the sweep will be.
const FORECAST_TIME: Duration = Duration::from_millis(500);

/// About how much longer each larger board takes, where no sample could be had.
const GROWTH: f64 = 8.0;

#[derive(clap::Args)]
pub struct Args {
    /// Board sizes: 14-20 or 8,12,16
    #[arg(long, value_name = "LIST", default_value = "12-23", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse::ranges(text, 0..=MAX_N))]
    sizes: List<u32>,
    /// Thread counts: 1,2,4,8 [default: powers of two, the CPUs, and twice the CPUs]
    #[arg(short, long, value_name = "LIST", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse::ranges(text, 0..=MAX_THREADS as u32))]
    threads: Option<List<u32>>,
    /// Methods, out of array, bitmask, color-search, color-join and auto
    #[arg(long, value_name = "LIST", default_value = "bitmask,color-search,color-join", value_parser = parse::methods)]
    methods: List<Method>,
    /// Runs of each combination, up to 1000
    #[arg(long, value_name = "R", default_value = "3", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::number_in(text, 1..=1000u32))]
    repeats: u32,
    /// The time for one run. After a timeout, that setting skips the larger boards
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = parse::duration, allow_hyphen_values = true)]
    time_limit: Duration,
    /// The folder for runs.csv, the report and the plots
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// The vector instructions to use
    #[arg(long, default_value = "auto", value_parser = parse::one_of(Simd::ALL, Simd::name), help_heading = TUNING)]
    simd: Simd,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (cancel, machine, round) = (signals::cancel()?, Machine::detect()?, args.round()?);
    let mut runs = Runs::open_to_append(&args.out)?;
    report::refuse_wrong_counts(&runs)?;
    if let Some(other) =
        runs.rows.iter().find(|row| row.cpu.as_ref().is_some_and(|cpu| *cpu != machine.cpu))
    {
        note!(
            "warning: line {} of {} is from another CPU; the medians will mix them",
            other.line,
            runs.path.display()
        );
    }
    // Round after round, so that a drift of the machine's speed touches every setting alike.
    let all = || iproduct!(1..=args.repeats, &round).map(|(repeat, &run)| Run { repeat, ..run });
    let to_do = all().filter(|run| args.is_due(run, &runs.rows)).collect_vec();
    note!(
        "Up to {} to do, of {}. Results go to {}",
        counted(to_do.len() as u64, "run"),
        all().count(),
        runs.path.display()
    );
    if !to_do.is_empty() {
        note!(
            "That will take about {}.",
            rough_time(args.forecast(&to_do, &Options::new().cancel(cancel.clone())))
        );
    }

    let mut failures = 0;
    for run in to_do {
        if !args.is_due(&run, &runs.rows) {
            continue;
        }
        let Some(row) = machine.measure(run, args.time_limit, &cancel)? else {
            note!("stopped: the same command carries on from here");
            return Ok(signals::received().unwrap_or(Status::Incomplete));
        };
        note!("{run}: {} in {:.3} s", row.outcome.name(), row.seconds);
        failures += u64::from(row.outcome == Outcome::Failed);
        runs.append(row).with_context(|| format!("cannot write to {}", runs.path.display()))?;
        report::refuse_wrong_counts(&runs)?;
    }
    report::write(&args.out, &runs)?;
    if failures > 0 {
        bail!("{} failed; the same command tries again", counted(failures, "run"));
    }
    Ok(Status::Done)
}

impl Args {
    /// The runs of one repeat, with every automatic choice made.
    fn round(&self) -> Result<Vec<Run>, nq_par::Error> {
        let cpus = num_cpus::get().min(MAX_THREADS / 2) as u32;
        let usual = (0..)
            .map(|power| 1 << power)
            .take_while(|&threads| threads < cpus)
            .chain([cpus, 2 * cpus]);
        let threads = self.threads.clone().map_or_else(|| usual.collect(), |threads| threads.0);
        let run = |(&n, &method, &threads): (&u32, &Method, &u32)| {
            let setup =
                Options::new().method(method).simd(self.simd).threads(threads as usize).setup(n)?;
            let setting =
                Setting { method: setup.method, simd: setup.simd, threads: setup.threads as u32 };
            Ok(Run { n, setting, repeat: 0 })
        };
        iproduct!(&self.sizes.0, &self.methods.0, &threads)
            .map(run)
            .process_results(|runs| runs.unique().collect())
    }

    /// Whether a run has no result yet, and no board of its size or less has timed out. A timeout
    /// under a shorter limit than today's does not count.
    fn is_due(&self, run: &Run, rows: &[Row]) -> bool {
        !rows.iter().filter(|row| row.run.setting == run.setting).any(|row| match row.outcome {
            Outcome::Ok => row.run == *run,
            Outcome::Timeout => {
                row.run.n <= run.n && row.seconds >= 0.99 * self.time_limit.as_secs_f64()
            }
            Outcome::Wrong | Outcome::Failed => false,
        })
    }

    /// About the seconds that these runs will take.
    fn forecast(&self, runs: &[Run], options: &Options) -> f64 {
        let (limit, cpus) = (self.time_limit.as_secs_f64(), num_cpus::get() as u32);
        let mut core_seconds: HashMap<(Method, u32), f64> = HashMap::new();
        let mut timed_out: HashMap<Setting, u32> = HashMap::new();
        let mut total = 0.0;
        for &Run { n, setting, .. } in runs {
            if timed_out.get(&setting).is_some_and(|&size| size <= n) {
                continue;
            }
            let smaller = core_seconds.get(&(setting.method, n.wrapping_sub(1))).copied();
            let cost = *core_seconds.entry((setting.method, n)).or_insert_with(|| {
                let options = options
                    .clone()
                    .method(setting.method)
                    .simd(setting.simd)
                    .time_limit(FORECAST_TIME);
                let sampled = nq_par::estimate(n, &options).map(|estimate| estimate.core_seconds);
                sampled.unwrap_or(smaller.map_or(f64::INFINITY, |smaller| smaller * GROWTH))
            });
            let seconds = cost / f64::from(setting.threads.min(cpus));
            if seconds > limit {
                timed_out.insert(setting, n);
            }
            total += seconds.min(limit) + measure::OVERHEAD.as_secs_f64();
        }
        total
    }
}
