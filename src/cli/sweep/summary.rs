//! The statistics of a sweep: one point for each method, size and thread count.

use itertools::Itertools;
use nq_par::Method;

use super::row::{Outcome, Row, Setting};

pub struct Point {
    pub n: u32,
    pub setting: Setting,
    /// The times of the runs that finished, in order. Empty if none did.
    pub seconds: Vec<f64>,
    pub timeouts: usize,
    pub failures: usize,
    pub peak_memory: Option<u64>,
    /// Whether it has more threads than its machine had cores.
    pub is_oversubscribed: bool,
    /// Against the fewest threads that finished this size, which count as fully efficient.
    pub speed_up: Option<f64>,
}

impl Point {
    pub fn median(&self) -> Option<f64> {
        let upper = self.seconds.get(self.seconds.len() / 2)?;
        Some(upper.midpoint(self.seconds[(self.seconds.len() - 1) / 2]))
    }

    /// The slowest run minus the fastest, as a share of the median.
    pub fn spread(&self) -> Option<f64> {
        let [fastest, .., slowest] = self.seconds[..] else { return None };
        Some((slowest - fastest) / self.median()?).filter(|spread| spread.is_finite())
    }

    /// Points of one series differ only in size and threads.
    pub fn is_in_series_with(&self, other: &Self) -> bool {
        (self.setting.method, self.setting.simd) == (other.setting.method, other.setting.simd)
    }

    pub fn series(&self) -> String {
        format!("{} ({})", self.setting.method, self.setting.simd)
    }
}

/// The points, by series, then size, then threads.
pub fn points(rows: &[Row]) -> Vec<Point> {
    let order = |point: &Point| {
        let Setting { method, simd, threads } = point.setting;
        (Method::ALL.iter().position(|&other| other == method), simd.name(), point.n, threads)
    };
    let groups = rows.iter().into_group_map_by(|row| (row.run.n, row.run.setting));
    let points = groups.into_iter().map(|((n, setting), rows)| {
        let with = |outcome| rows.iter().filter(move |row| row.outcome == outcome);
        Point {
            n,
            setting,
            seconds: with(Outcome::Ok).map(|row| row.seconds).sorted_by(f64::total_cmp).collect(),
            timeouts: with(Outcome::Timeout).count(),
            failures: with(Outcome::Failed).count(),
            peak_memory: rows.iter().filter_map(|row| row.peak_memory).max(),
            is_oversubscribed: rows
                .iter()
                .filter_map(|row| row.cores)
                .any(|cores| setting.threads > cores),
            speed_up: None,
        }
    });
    let mut points = points.sorted_by_key(order).collect_vec();
    for size in points.chunk_by_mut(|a, b| a.is_in_series_with(b) && a.n == b.n) {
        let one_thread =
            size.iter().find_map(|point| Some(point.median()? * f64::from(point.setting.threads)));
        for point in size {
            let ratio =
                one_thread.zip(point.median()).map(|(one_thread, median)| one_thread / median);
            point.speed_up = ratio.filter(|ratio| ratio.is_finite());
        }
    }
    points
}
