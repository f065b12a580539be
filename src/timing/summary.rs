//! A sweep summed up: a series for each solver, method, back end and provenance, with a point for each size
//! and thread count.

use std::collections::{HashMap, HashSet};

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize, Serializer};

use super::statistics::{FEWEST_TIMES_FOR_A_FIT, serial_fraction};
use super::{Counter, Outcome, Provenance, RunRow, Runs, Times, median, sorted};

/// A report shows four decimals. No growth is told from a time that it shows as zero.
const LEAST_SHOWN_SECONDS: f64 = 0.000_05;

/// Runs did not get their cores if they had less than this share of them.
const FAIR_CPU_SHARE: f64 = 0.8;

/// The CPU time of a shorter run says little: Windows counts it in steps of 16 ms.
const LEAST_SECONDS_FOR_A_SHARE: f64 = 0.1;

pub struct Summary<'a> {
    pub runs: &'a Runs,
    pub series: Vec<Series>,
}

pub struct Series {
    pub counter: Counter,
    pub name: SeriesName,
    /// It names the CPU and the release where the sweep has several.
    pub label: String,
    /// By size, then threads.
    pub points: Vec<Point>,
}

/// What tells a series from the others, as JSON has it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SeriesName {
    pub method: String,
    pub simd: String,
    #[serde(flatten)]
    pub provenance: Provenance,
}

impl SeriesName {
    pub fn new(counter: &Counter, provenance: &Provenance) -> Self {
        let (method, simd) = (counter.to_string(), counter.simd().to_owned());
        Self { method, simd, provenance: provenance.clone() }
    }
}

#[derive(Default, Serialize)]
pub struct Point {
    pub n: u32,
    pub threads: u32,
    /// Those that ended with a count.
    pub runs: usize,
    pub timeouts: usize,
    pub failures: usize,
    pub wrong: usize,
    #[serde(serialize_with = "as_digits")]
    pub solutions: Option<u128>,
    /// The median. `None` also if a run was wrong, since the time of a wrong answer means nothing.
    pub seconds: Option<f64>,
    /// The median, of the runs that finished.
    pub cpu_seconds: Option<f64>,
    /// The same as a share of what their threads could have had.
    pub cpu_share: Option<f64>,
    /// The slowest run minus the fastest, as a share of the median. A timeout leaves it unknown.
    pub spread: Option<f64>,
    /// Against the fewest threads that finished this size, which count as fully efficient.
    pub speed_up: Option<f64>,
    pub efficiency: Option<f64>,
    /// The factor for each further queen, from the next smaller size with these threads.
    pub growth: Option<f64>,
    pub peak_memory_bytes: Option<u64>,
    /// Those of the runs that finished or timed out.
    #[serde(skip)]
    pub times: Times,
    #[serde(skip)]
    pub longest_timeout: Option<f64>,
    /// The fewest that the machine of any run had.
    #[serde(skip)]
    pub cores: Option<u32>,
}

fn as_digits<S: Serializer>(count: &Option<u128>, serializer: S) -> Result<S::Ok, S::Error> {
    count.map(|count| count.to_string()).serialize(serializer)
}

impl Point {
    fn of(rows: &[&RunRow]) -> Self {
        let (n, threads) = (rows[0].run.n, rows[0].run.setting.threads);
        let with = |outcome| rows.iter().filter(move |row| row.is(outcome));
        let time = |row: &&RunRow| row.measured.seconds;
        // A run that timed out is done again once the limit is raised, and then only that counts.
        let finished: HashSet<_> = with(Outcome::Ok).map(|row| row.run.repeat).collect();
        let open = with(Outcome::Timeout).filter(|row| !finished.contains(&row.run.repeat));
        let longest = open.map(|row| (row.run.repeat, time(row))).into_grouping_map();
        let timeouts = sorted(longest.max_by(|_, a, b| a.total_cmp(b)).into_values());
        let times = Times::new(&sorted(with(Outcome::Ok).map(time)), &timeouts);
        let wrong = with(Outcome::Wrong).count();
        let seconds = times.median().filter(|_| wrong == 0);
        let cores = rows.iter().filter_map(|row| row.cores).min();
        let usable = f64::from(cores.unwrap_or(threads).min(threads));
        let cpu = with(Outcome::Ok).filter_map(|row| Some((row.measured.cpu_seconds?, time(row))));
        Self {
            n,
            threads,
            runs: with(Outcome::Ok).count(),
            timeouts: timeouts.len(),
            failures: with(Outcome::Failed).count(),
            wrong,
            solutions: with(Outcome::Ok).find_map(|row| row.measured.solutions),
            seconds,
            cpu_seconds: median(&sorted(cpu.clone().map(|(cpu, _)| cpu))),
            cpu_share: median(&sorted(cpu.map(|(cpu, wall)| cpu / (wall * usable)))),
            spread: seconds.and(times.spread()),
            peak_memory_bytes: rows.iter().filter_map(|row| row.measured.peak_memory).max(),
            times,
            longest_timeout: timeouts.last().copied(),
            cores,
            ..Self::default()
        }
    }

    pub fn is_oversubscribed(&self) -> bool {
        self.cores.is_some_and(|cores| self.threads > cores)
    }

    /// The share of their cores that the runs got, if that is clearly too little.
    pub fn short_share(&self) -> Option<f64> {
        self.seconds.filter(|&seconds| seconds >= LEAST_SECONDS_FOR_A_SHARE)?;
        self.cpu_share.filter(|&share| share < FAIR_CPU_SHARE)
    }
}

impl Series {
    /// Whether it has more than one thread count, so that there is a speed-up to show.
    pub fn varies_threads(&self) -> bool {
        !self.points.iter().map(|point| point.threads).all_equal()
    }

    /// The points of each size in turn.
    pub fn sizes(&self) -> impl DoubleEndedIterator<Item = &[Point]> {
        self.points.chunk_by(|a, b| a.n == b.n)
    }

    /// The largest size with three thread counts, and its serial fraction if its times support
    /// one. Threads beyond the cores would pass for serial work, so they are left out.
    pub fn serial_fraction(&self) -> Option<(u32, f64)> {
        let mut sizes = self.sizes().map(|size| {
            let own_cores = size.iter().filter(|point| !point.is_oversubscribed());
            let times = own_cores.filter_map(|point| Some((point.threads, point.seconds?)));
            (size[0].n, times.collect_vec())
        });
        let (n, times) = sizes.rfind(|(_, times)| times.len() >= FEWEST_TIMES_FOR_A_FIT)?;
        Some((n, serial_fraction(&times)?))
    }
}

impl<'a> Summary<'a> {
    pub fn of(runs: &'a Runs) -> Self {
        let rows = &runs.rows;
        let several_cpus = !rows.iter().map(|row| &row.provenance.cpu).all_equal();
        let ours = rows.iter().filter(|row| row.counter().solver().is_none());
        let several_versions = !ours.map(|row| &row.provenance.version).all_equal();
        let build_of = |row: &'a RunRow| Some((row.counter().solver()?, &row.provenance.version));
        let builds = rows.iter().filter_map(build_of).unique();
        let versions = builds.clone().into_group_map();
        let label = |row: &RunRow| {
            let (counter, Provenance { cpu, version }) = (row.counter(), &*row.provenance);
            let cpu = several_cpus.then(|| cpu.as_deref().unwrap_or("unknown CPU"));
            let details = if let Some(name) = counter.solver() {
                let number = 1 + versions[name].iter().take_while(|&&own| own != version).count();
                let build = (versions[name].len() > 1).then(|| format!("build {number}"));
                chain(cpu, build.as_deref()).join(", ")
            } else {
                let version = format!("version {}", version.as_deref().unwrap_or("unknown"));
                chain!([counter.simd()], cpu, several_versions.then_some(&*version)).join(", ")
            };
            if details.is_empty() { counter.to_string() } else { format!("{counter} ({details})") }
        };
        // Solvers and their builds come first, in the order in which they were first timed.
        let places: HashMap<_, _> = builds.zip(0..).collect();
        let series_of = |row: &'a RunRow| {
            let place = build_of(row).map_or(usize::MAX, |build| places[&build]);
            (place, row.counter().order(), row.counter().simd(), &row.provenance)
        };
        let point_of = |row: &RunRow| (row.run.n, row.run.setting.threads);
        let series = |rows: &[&RunRow]| {
            let points = rows.chunk_by(|a, b| point_of(a) == point_of(b)).map(Point::of);
            let name = SeriesName::new(rows[0].counter(), &rows[0].provenance);
            let (counter, label) = (rows[0].counter().clone(), label(rows[0]));
            Series { counter, name, label, points: related(points.collect()) }
        };
        let rows = rows.iter().sorted_unstable_by_key(|row| (series_of(row), point_of(row)));
        let series = rows.as_slice().chunk_by(|a, b| series_of(a) == series_of(b)).map(series);
        Self { runs, series: series.collect() }
    }

    /// Every point, with the series that it is in.
    pub fn points(&self) -> impl Iterator<Item = (&Series, &Point)> {
        self.series.iter().flat_map(|series| series.points.iter().map(move |point| (series, point)))
    }
}

/// Fills in what depends on a point's neighbors: its speed-up, efficiency and growth.
fn related(mut points: Vec<Point>) -> Vec<Point> {
    let mut smaller: HashMap<u32, (u32, f64)> = HashMap::new();
    for size in points.chunk_by_mut(|a, b| a.n == b.n) {
        // The seconds that one thread would take.
        let alone = size.iter().find_map(|point| Some(point.seconds? * f64::from(point.threads)));
        for point in size {
            let Some(median) = point.seconds else { continue };
            point.speed_up = alone.map(|time| time / median).filter(|ratio| ratio.is_finite());
            point.efficiency = point.speed_up.map(|ratio| ratio / f64::from(point.threads));
            point.growth = smaller
                .insert(point.threads, (point.n, median))
                .filter(|&(_, before)| before.min(median) >= LEAST_SHOWN_SECONDS)
                .map(|(n, before)| (median / before).powf(1.0 / f64::from(point.n - n)));
        }
    }
    points
}
