//! The report of one sweep, as a page and as JSON.

use std::collections::HashSet;

use bytesize::ByteSize;
use itertools::{Itertools, chain};

use super::csv::Runs;
use super::page::{Page, fixed, percent};
use super::row::{Outcome, RunRow, threads};
use super::summary::{Point, Series};

const LEGEND: &str = "In the tables below, spread is the slowest run minus the fastest, divided by \
the median. Speed-up compares a row with the same board on the fewest threads, which are taken as \
100% efficient. Growth is how many times as long each further queen takes. Memory is measured only \
for the methods of nq-par. A star marks more threads than cores, and a run that timed out counts as \
the slowest.";

/// The series beyond so many are left out of the table that sets them side by side.
const MOST_COLUMNS: usize = 100;

const HEADER: [&str; 9] =
    ["n", "threads", "runs", "median s", "spread", "speed-up", "efficiency", "memory", "growth"];

pub fn write(page: &mut Page, rows: &[RunRow], all: &[Series]) {
    page.heading(1, "nq-par sweep");
    side_by_side(page, all);
    page.paragraph(&machines(rows));
    page.paragraph(LEGEND);
    for series in all {
        page.heading(2, &series.label);
        page.table(HEADER, series.points.iter().map(cells));
        if let Some((n, fraction)) = series.serial_fraction() {
            let share = 100.0 * fraction;
            page.paragraph(&format!("Serial fraction at n={n}, by Amdahl's law: {share:.1}%."));
        }
    }
}

/// A column for each series, on its fewest threads, and a row for each size.
fn side_by_side(page: &mut Page, all: &[Series]) {
    let all = &all[..all.len().min(MOST_COLUMNS)];
    let fewest =
        all.iter().filter_map(|it| it.points.iter().map(|point| point.threads).min()).collect_vec();
    let row = |n: u32| {
        let points = all.iter().zip(&fewest).map(|(series, &threads)| {
            series.points.iter().find(|point| (point.n, point.threads) == (n, threads))
        });
        let slowest = points.clone().filter_map(|point| point?.median()).fold(0.0, f64::max);
        let cell = |point: &Point| match point.median().map(|median| slowest / median) {
            Some(factor) => format!(
                "{} ({}x)",
                median_cell(point),
                fixed(Some(factor), usize::from(factor < 99.95))
            ),
            None => median_cell(point),
        };
        chain([n.to_string()], points.map(|point| point.map(cell).unwrap_or_default()))
            .collect_vec()
    };
    let common = fewest.iter().all_equal_value().ok();
    let title = |(series, &count): (&Series, &u32)| {
        page.cell(
            &common
                .map_or(format!("{}, {}", series.label, threads(count)), |_| series.label.clone()),
        )
    };
    let header = chain(["n".to_owned()], all.iter().zip(&fewest).map(title)).collect_vec();
    let sizes = all.iter().flat_map(|series| &series.points).map(|point| point.n).sorted().dedup();
    let on = common.map_or(String::new(), |&count| format!(" on {}", threads(count)));
    page.paragraph(&format!(
        "Median seconds{on}. In brackets is how many times as fast as the slowest in the row."
    ));
    page.table(header, sizes.map(row));
}

/// `CPU: …. Cores: …. Version: ….`
pub fn machines(rows: &[RunRow]) -> String {
    fn listed<T: Ord + std::hash::Hash + Clone + ToString>(
        values: impl Iterator<Item = T>,
    ) -> String {
        let values = values.unique().sorted().map(|value| value.to_string()).join(", ");
        if values.is_empty() { "unknown".to_owned() } else { values }
    }
    let ours = rows.iter().filter(|row| row.run.setting.counter.solver().is_none());
    format!(
        "CPU: {}. Cores: {}. Version: {}.",
        listed(rows.iter().filter_map(|row| row.provenance.cpu.as_ref())),
        listed(rows.iter().filter_map(|row| row.cores)),
        listed(ours.filter_map(|row| row.provenance.version.as_ref()))
    )
}

/// A warning if a run is in the file more than once, as after pasting two files together.
pub fn repeated_runs(runs: &Runs) -> Option<String> {
    let mut seen = HashSet::new();
    let finished = runs.rows.iter().filter(|row| row.outcome == Outcome::Ok);
    let mut repeated = finished.filter(|row| !seen.insert((&row.run, &row.provenance)));
    let RunRow { line, run, .. } = repeated.next()?;
    let more = Some(repeated.count()).filter(|&more| more > 0);
    Some(format!(
        "{}: line {line} has a run that an earlier line has too, and both count: {run}{}",
        runs.path.display(),
        more.map_or(String::new(), |more| format!("; later lines have {more} more"))
    ))
}

/// The median, or the reason why there is none.
pub fn median_cell(point: &Point) -> String {
    match point.median() {
        None => (if point.timeouts > 0 { "timeout" } else { "failed" }).to_owned(),
        median => fixed(median, 4),
    }
}

fn cells(point: &Point) -> [String; 9] {
    let unfinished = [(point.timeouts, "timeout"), (point.failures, "failed")];
    let unfinished = unfinished.iter().filter(|(count, _)| *count > 0);
    let others = unfinished.map(|(count, name)| format!(" + {count} {name}")).join("");
    [
        point.n.to_string(),
        format!("{}{}", point.threads, if point.is_oversubscribed { "*" } else { "" }),
        format!("{}{others}", point.finished()),
        median_cell(point),
        percent(point.spread()),
        fixed(point.speed_up, 2),
        percent(point.efficiency()),
        point
            .peak_memory
            .map_or(String::new(), |bytes| ByteSize(bytes).display().iec().to_string()),
        point.growth.map_or(String::new(), |growth| format!("{growth:.1}x")),
    ]
}

/// What tells a series from the others, in JSON.
pub fn series_json(series: &Series) -> serde_json::Value {
    serde_json::json!({
        "method": series.counter.to_string(),
        "simd": series.counter.simd(),
        "cpu_model": series.provenance.cpu,
        "version": series.provenance.version,
    })
}

pub fn json(all: &[Series]) -> serde_json::Value {
    let point = |point: &Point| {
        serde_json::json!({
            "n": point.n,
            "threads": point.threads,
            "runs": point.finished(),
            "timeouts": point.timeouts,
            "failures": point.failures,
            "seconds": point.median(),
            "spread": point.spread(),
            "speed_up": point.speed_up,
            "efficiency": point.efficiency(),
            "growth": point.growth,
            "peak_memory_bytes": point.peak_memory,
        })
    };
    let series = |series| {
        let mut json = series_json(series);
        json["serial_fraction"] = series.serial_fraction().map(|(_, fraction)| fraction).into();
        json["points"] = series.points.iter().map(point).collect();
        json
    };
    serde_json::json!({ "series": all.iter().map(series).collect_vec() })
}
