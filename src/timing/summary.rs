//! A sweep summed up: a series for each solver, method, back end and provenance, with a point for each size
//! and thread count.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::row::{Counter, Outcome, Provenance, RunRow};
use super::statistics::{self, FEWEST_TIMES_FOR_A_FIT, Times, median, sorted};

/// A report shows four decimals. No growth is told from a time that it shows as zero.
const LEAST_SHOWN_SECONDS: f64 = 0.000_05;

/// Runs did not get their cores if they had less than this share of them.
const FAIR_CPU_SHARE: f64 = 0.8;

/// The CPU time of a shorter run says little: Windows counts it in steps of 16 ms.
const LEAST_SECONDS_FOR_A_SHARE: f64 = 0.1;

pub struct Series {
    pub counter: Counter,
    pub provenance: Rc<Provenance>,
    /// It names the CPU and the release where the sweep has several.
    pub label: String,
    /// By size, then threads.
    pub points: Vec<Point>,
}

pub struct Point {
    pub n: u32,
    pub threads: u32,
    /// The times of the runs that finished or timed out.
    pub seconds: Times,
    pub timeouts: u32,
    pub longest_timeout: Option<f64>,
    pub failures: u32,
    pub wrong: u32,
    pub solutions: Option<u128>,
    /// The median, of the runs that finished.
    pub cpu_seconds: Option<f64>,
    /// The same as a share of what their threads could have had.
    pub cpu_share: Option<f64>,
    pub peak_memory: Option<u64>,
    /// The fewest that the machine of any run had.
    pub cores: Option<u32>,
    /// Against the fewest threads that finished this size, which count as fully efficient.
    pub speed_up: Option<f64>,
    /// The factor for each further queen, from the next smaller size with these threads.
    pub growth: Option<f64>,
}

impl Point {
    fn of(rows: &[&RunRow]) -> Self {
        let (n, threads) = (rows[0].run.n, rows[0].run.setting.threads);
        let with = |outcome| rows.iter().filter(move |row| row.measured.outcome == outcome);
        // A run that timed out is done again once the limit is raised, and then only that counts.
        let timed = with(Outcome::Ok).chain(with(Outcome::Timeout));
        let longest = timed.map(|row| (row.run.repeat, row.measured.seconds)).into_grouping_map();
        let longest = longest.max_by(|_, a, b| a.total_cmp(b));
        let finished = with(Outcome::Ok).map(|row| row.measured.seconds).collect_vec();
        let timeouts =
            with(Outcome::Timeout).filter(|row| row.measured.seconds == longest[&row.run.repeat]);
        let timeouts = timeouts.map(|row| row.measured.seconds).collect_vec();
        let cores = rows.iter().filter_map(|row| row.cores).min();
        let usable = f64::from(cores.unwrap_or(threads).min(threads));
        let cpu = with(Outcome::Ok)
            .filter_map(|row| Some((row.measured.cpu_seconds?, row.measured.seconds)));
        Self {
            n,
            threads,
            seconds: Times::new(&finished, &timeouts),
            timeouts: timeouts.len() as u32,
            longest_timeout: timeouts.iter().copied().reduce(f64::max),
            failures: with(Outcome::Failed).count() as u32,
            wrong: with(Outcome::Wrong).count() as u32,
            solutions: with(Outcome::Ok).find_map(|row| row.measured.solutions),
            cpu_seconds: median(&sorted(cpu.clone().map(|(cpu, _)| cpu))),
            cpu_share: median(&sorted(cpu.map(|(cpu, wall)| cpu / (wall * usable)))),
            peak_memory: rows.iter().filter_map(|row| row.measured.peak_memory).max(),
            cores,
            speed_up: None,
            growth: None,
        }
    }

    /// The runs that ended with a count.
    pub fn finished(&self) -> u32 {
        self.seconds.most.len() as u32 - self.timeouts
    }

    /// `None` also if a run was wrong, since the time of a wrong answer means nothing.
    pub fn median(&self) -> Option<f64> {
        self.seconds.median().filter(|_| self.wrong == 0)
    }

    pub fn is_oversubscribed(&self) -> bool {
        self.cores.is_some_and(|cores| self.threads > cores)
    }

    /// The share of their cores that the runs got, if that is clearly too little.
    pub fn short_share(&self) -> Option<f64> {
        self.median().filter(|&seconds| seconds >= LEAST_SECONDS_FOR_A_SHARE)?;
        self.cpu_share.filter(|&share| share < FAIR_CPU_SHARE)
    }

    /// The slowest run minus the fastest, as a share of the median. A timeout leaves it unknown.
    pub fn spread(&self) -> Option<f64> {
        let [fastest, .., slowest] = self.seconds.most[..] else { return None };
        Some((slowest - fastest) / self.median()?).filter(|spread| spread.is_finite())
    }

    pub fn efficiency(&self) -> Option<f64> {
        Some(self.speed_up? / f64::from(self.threads))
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
            let times = own_cores.filter_map(|point| Some((point.threads, point.median()?)));
            (size[0].n, times.collect_vec())
        });
        let (n, times) = sizes.rfind(|(_, times)| times.len() >= FEWEST_TIMES_FOR_A_FIT)?;
        Some((n, statistics::serial_fraction(&times)?))
    }
}

/// Every point, with the series that it is in.
pub fn points(all: &[Series]) -> impl Iterator<Item = (&Series, &Point)> + Clone {
    all.iter().flat_map(|series| series.points.iter().map(move |point| (series, point)))
}

/// The series, in the order of the methods.
pub fn summarize(rows: &[RunRow]) -> Vec<Series> {
    let several_cpus = !rows.iter().map(|row| &row.provenance.cpu).all_equal();
    let ours = rows.iter().filter(|row| row.run.setting.counter.solver().is_none());
    let several_versions = !ours.map(|row| &row.provenance.version).all_equal();
    // Solvers and their builds come first, in the order in which they were first timed.
    let build_of = |row: &RunRow| {
        Some((row.run.setting.counter.solver()?.clone(), row.provenance.version.clone()))
    };
    let builds = rows.iter().filter_map(build_of).unique().collect_vec();
    let places: HashMap<_, _> = builds.iter().zip(0..).collect();
    let series_of = |row: &RunRow| {
        let (counter, place) = (&row.run.setting.counter, build_of(row).map(|it| places[&it]));
        (place.unwrap_or(usize::MAX), counter.order(), counter.simd(), Rc::clone(&row.provenance))
    };
    let point_of = |row: &RunRow| (row.run.n, row.run.setting.threads);
    let rows =
        rows.iter().sorted_unstable_by_key(|row| (series_of(row), point_of(row))).collect_vec();
    let series = |rows: &[&RunRow]| {
        let (counter, provenance) =
            (rows[0].run.setting.counter.clone(), Rc::clone(&rows[0].provenance));
        let cpu =
            several_cpus.then(|| provenance.cpu.as_deref().unwrap_or("unknown CPU").to_owned());
        let version = match build_of(rows[0]) {
            None => several_versions
                .then(|| format!("version {}", provenance.version.as_deref().unwrap_or("unknown"))),
            Some(build) => {
                let own = builds.iter().filter(|it| it.0 == build.0).collect_vec();
                own.iter()
                    .position(|it| **it == build)
                    .filter(|_| own.len() > 1)
                    .map(|at| format!("build {}", at + 1))
            }
        };
        let simd = counter.solver().is_none().then(|| counter.simd().to_owned());
        let details = [simd, cpu, version].into_iter().flatten().join(", ");
        let mut points =
            rows.chunk_by(|a, b| point_of(a) == point_of(b)).map(Point::of).collect_vec();
        relate(&mut points);
        let label =
            if details.is_empty() { counter.to_string() } else { format!("{counter} ({details})") };
        Series { counter, provenance, label, points }
    };
    rows.chunk_by(|a, b| series_of(a) == series_of(b)).map(series).collect()
}

/// Fills in what depends on a point's neighbors: its speed-up and its growth.
fn relate(points: &mut [Point]) {
    let mut smaller: HashMap<u32, (u32, f64)> = HashMap::new();
    for size in points.chunk_by_mut(|a, b| a.n == b.n) {
        let one_thread =
            size.iter().find_map(|point| Some(point.median()? * f64::from(point.threads)));
        for point in size {
            let Some(median) = point.median() else { continue };
            point.speed_up = one_thread.map(|time| time / median).filter(|ratio| ratio.is_finite());
            point.growth = smaller
                .insert(point.threads, (point.n, median))
                .filter(|&(_, before)| before.min(median) >= LEAST_SHOWN_SECONDS)
                .map(|(n, before)| (median / before).powf(1.0 / f64::from(point.n - n)));
        }
    }
}
