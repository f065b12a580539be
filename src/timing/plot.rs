//! What the plots show: time against n, speed-up against threads, and one sweep against another.

use itertools::Itertools;

use super::compare::{Comparison, Pair};
use super::figure::{Figure, Mark, Panel, Shape};
use super::row::threads;
use super::statistics::Times;
use super::summary::{Point, Series, points};

/// Beyond so many thread counts, an even choice of them gets panels.
const MOST_PANELS: usize = 16;

/// A panel for each thread count, from lines whose marks each come with theirs.
fn by_threads(lines: &[Vec<(u32, Mark)>]) -> Vec<Panel> {
    let counts = lines.iter().flatten().map(|&(count, _)| count).unique().sorted().collect_vec();
    let shown = counts.len().min(MOST_PANELS);
    let panel = |index: usize| {
        let count = counts[index * (counts.len() - 1) / (shown - 1).max(1)];
        let own = |line: &Vec<(u32, Mark)>| {
            line.iter().filter(|mark| mark.0 == count).map(|mark| mark.1).collect()
        };
        Panel { title: threads(count), lines: lines.iter().map(own).collect() }
    };
    (0..shown).map(panel).collect()
}

/// The fastest run, the median and the slowest. For a timeout that is when it was stopped.
fn times(point: &Point) -> Option<[f64; 3]> {
    let Times { least, most } = &point.seconds;
    Some([*most.first()?, point.median()?, *least.last()?])
}

fn shape(point: &Point) -> Shape {
    if point.is_oversubscribed() { Shape::Ring } else { Shape::Dot }
}

pub fn time(all: &[Series]) -> anyhow::Result<String> {
    let marks = |point: &Point| {
        let (x, threads) = (point.n, point.threads);
        let median = times(point).map(|ys| Mark { x, ys, shape: shape(point) });
        let timeout = point.longest_timeout.map(|y| Mark { x, ys: [y; 3], shape: Shape::Triangle });
        median.into_iter().chain(timeout).map(move |mark| (threads, mark))
    };
    let lines = all.iter().map(|series| series.points.iter().flat_map(marks).collect());
    let figure = Figure {
        title: "Median time, with bars from the fastest run to the slowest",
        x_name: "n",
        y_name: "seconds (log scale)",
        is_logarithmic: true,
        labels: all.iter().map(|series| series.label.clone()).collect(),
        panels: by_threads(&lines.collect_vec()),
        guide: None,
    };
    figure.svg()
}

/// Each series at the largest size that has the most thread counts.
pub fn speed_up(all: &[Series]) -> anyhow::Result<String> {
    let mark = |point: &Point| {
        let ([fastest, median, slowest], speed_up) = (times(point)?, point.speed_up?);
        let ys = [slowest, median, fastest].map(|seconds| speed_up * (median / seconds));
        Some(Mark { x: point.threads, ys, shape: shape(point) })
    };
    let line = |series: &Series| {
        let sizes =
            series.sizes().map(|size| (size[0].n, size.iter().filter_map(mark).collect_vec()));
        let (n, marks) = sizes.max_by_key(|(_, marks)| marks.len())?;
        (!marks.is_empty()).then(|| (format!("{}, n={n}", series.label), marks))
    };
    let (labels, lines) =
        all.iter().filter(|series| series.varies_threads()).filter_map(line).unzip();
    let cores = points(all).filter_map(|(_, point)| point.cores).max().unwrap_or(u32::MAX);
    let figure = Figure {
        title: "Speed-up, with bars from the slowest run to the fastest",
        x_name: "threads",
        y_name: "speed-up",
        is_logarithmic: false,
        labels,
        panels: vec![Panel { title: String::new(), lines }],
        guide: Some(("ideal", &|threads| threads.min(cores).into())),
    };
    figure.svg()
}

pub fn ratios(comparison: &Comparison) -> anyhow::Result<String> {
    let mark = |pair: &Pair| {
        let (point, ratio) = (pair.new.point, pair.ratio()?);
        let interval = pair.interval.filter(|interval| interval.high.is_finite());
        let ys = interval.map_or([ratio; 3], |interval| [interval.low, ratio, interval.high]);
        Some((point.threads, Mark { x: point.n, ys, shape: shape(point) }))
    };
    let line = |pairs: &[Pair]| (pairs[0].label(), pairs.iter().filter_map(mark).collect());
    let (labels, lines): (_, Vec<_>) = comparison.sections().map(line).unzip();
    let figure = Figure {
        title: "New time over old, with bars for the intervals",
        x_name: "n",
        y_name: "ratio (above 1 is slower)",
        is_logarithmic: false,
        labels,
        panels: by_threads(&lines),
        guide: Some(("no change", &|_| 1.0)),
    };
    figure.svg()
}
