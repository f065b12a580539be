//! What the plots show: time against n, speed-up against threads, and one sweep against another.

use itertools::{Itertools, chain};

use super::compare::Pair;
use super::figure::{Mark, Shape};
use super::{Comparison, Figure, Point, Series, Summary};

/// The mark of a point at its size. Its values are bounded, so that no file can overflow an axis.
fn mark(point: &Point, ys: [f64; 3]) -> Mark {
    let shape = if point.is_oversubscribed() { Shape::Ring } else { Shape::Dot };
    Mark { panel: Some(point.threads), x: point.n, ys: ys.map(|y| y.clamp(1e-6, 1e12)), shape }
}

/// The fastest run, the median and the slowest. For a timeout that is when it was stopped.
fn times(point: &Point) -> Option<[f64; 3]> {
    Some([*point.times.most.first()?, point.seconds?, *point.times.least.last()?])
}

pub fn time(summary: &Summary) -> Figure {
    let marks = |point: &Point| {
        let timeout = |seconds| Mark { shape: Shape::Triangle, ..mark(point, [seconds; 3]) };
        chain(times(point).map(|ys| mark(point, ys)), point.longest_timeout.map(timeout))
    };
    let line =
        |series: &Series| (series.label.clone(), series.points.iter().flat_map(marks).collect());
    Figure {
        title: "Median time, with bars from the fastest run to the slowest",
        x_name: "n",
        y_name: "seconds (log scale)",
        is_logarithmic: true,
        lines: summary.series.iter().map(line).collect(),
        guide: None,
    }
}

/// Each series at the largest size that has the most thread counts.
pub fn speed_up(summary: &Summary) -> Figure {
    let mark = |point: &Point| {
        let ([fastest, median, slowest], speed_up) = (times(point)?, point.speed_up?);
        let ys = [slowest, median, fastest].map(|seconds| speed_up * (median / seconds));
        Some(Mark { panel: None, x: point.threads, ..mark(point, ys) })
    };
    let line = |series: &Series| {
        let size = series.sizes().max_by_key(|size| size.iter().filter_map(mark).count())?;
        let marks = size.iter().filter_map(mark).collect_vec();
        (!marks.is_empty()).then(|| (format!("{}, n={}", series.label, size[0].n), marks))
    };
    let varied = summary.series.iter().filter(|series| series.varies_threads());
    let cores = summary.points().filter_map(|(_, point)| point.cores).max().unwrap_or(u32::MAX);
    Figure {
        title: "Speed-up, with bars from the slowest run to the fastest",
        x_name: "threads",
        y_name: "speed-up",
        is_logarithmic: false,
        lines: varied.filter_map(line).collect(),
        guide: Some(("ideal", Box::new(move |threads| threads.min(cores).into()))),
    }
}

pub fn ratios(comparison: &Comparison) -> Figure {
    let mark = |pair: &Pair| {
        let ratio = pair.ratio()?;
        let interval = pair.interval.filter(|interval| interval.high.is_finite());
        let ys = interval.map_or([ratio; 3], |interval| [interval.low, ratio, interval.high]);
        Some(mark(pair.new.point, ys))
    };
    let line = |pairs: &[Pair]| (pairs[0].label(), pairs.iter().filter_map(mark).collect());
    Figure {
        title: "New time over old, with bars for the intervals",
        x_name: "n",
        y_name: "ratio (above 1 is slower)",
        is_logarithmic: false,
        lines: comparison.sections().map(line).collect(),
        guide: Some(("no change", Box::new(|_| 1.0))),
    }
}
