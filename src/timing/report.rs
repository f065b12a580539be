//! The report of one sweep, as a page and as JSON.

use std::collections::BTreeSet;
use std::fmt::Display;

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::csv::cell;
use super::{Page, Point, Push, RunRow, Series, Summary, Unfinished};
use crate::numbers::{counted, fixed, grouped, memory, percent};

/// The series beyond so many are left out of the table that sets them side by side.
const MOST_COLUMNS: usize = 100;

#[rustfmt::skip]
const HEADER: [&str; 10] =
    ["n", "threads", "runs", "median s", "CPU s", "spread", "speed-up", "efficiency", "memory", "growth"];

/// Each sentence of the legend, with the test of whether a point needs it.
type Explanation = (fn((&Series, &Point)) -> bool, &'static str);

#[rustfmt::skip]
const LEGEND: [Explanation; 6] = [
    (|(_, point)| point.cpu_seconds.is_some(), "CPU s is the median time that all threads together spent on a core."),
    (|(_, point)| point.spread.is_some(), "Spread is the slowest run minus the fastest, divided by the median."),
    (|(series, _)| series.varies_threads(), "Speed-up compares a row with the same board on the fewest threads, which are taken as 100% efficient."),
    (|(_, point)| point.growth.is_some(), "Growth is how many times as long each further queen takes."),
    (|(_, point)| point.is_oversubscribed(), "A star marks more threads than cores."),
    (|(_, point)| point.timeouts > 0, "A run that timed out counts as the slowest."),
];

pub fn write(page: &mut Page, summary: &Summary) {
    page.heading(1, "nq-par timing");
    pushes(page, summary);
    caveats(page, "", summary);
    side_by_side(page, &summary.series);
    page.paragraph(&machines(&summary.runs.rows));
    let legend = LEGEND.iter().filter(|(needs, _)| summary.points().any(needs));
    page.paragraph(&legend.map(|(_, sentence)| sentence).join(" "));
    for series in &summary.series {
        page.heading(2, &series.label);
        let varies_threads = series.varies_threads();
        page.table(&HEADER, series.points.iter().map(|point| cells(point, varies_threads)));
        if let Some((n, fraction)) = series.serial_fraction() {
            let share = 100.0 * fraction;
            page.paragraph(&format!("Serial fraction at n={n}, by Amdahl's law: {share:.1}%."));
        }
    }
}

/// The largest board of each push, unless its row has been deleted since.
fn pushes(page: &mut Page, summary: &Summary) {
    let row = |push: &Push| {
        let mut own = summary.points().filter(|(Series { name, .. }, point)| {
            (&name.method, &name.simd) == (&push.name.method, &push.name.simd)
                && name.provenance.may_be(&push.name.provenance)
                && point.threads == push.threads
        });
        let (name, [largest, solutions, seconds]) = match push.largest {
            None => (&push.name.method, ["none", "", ""].map(String::from)),
            Some(n) => {
                let (series, point) = own.find(|(_, point)| point.n == n)?;
                (&series.label, [n.to_string(), count_cell(point), median_cell(point)])
            }
        };
        let [name, budget] = [name, &push.budget].map(|text| page.cell(&cell::text(text)));
        let largest = largest + if push.complete { "" } else { ", then stopped" };
        Some([name, budget, largest, solutions, seconds, push.threads.to_string()])
    };
    let rows = summary.runs.progress.pushes.iter().filter_map(row).collect_vec();
    page.table(&["solver", "budget", "largest n", "solutions", "seconds", "threads"], rows);
}

/// What the reader must know before trusting the figures. Each paragraph gets this `start`.
pub fn caveats(page: &mut Page, start: &str, summary: &Summary) {
    let mut say = |text: String| page.paragraph(&format!("{start}{text}"));
    if let Some(Unfinished { done, planned }) = summary.runs.progress.unfinished {
        say(format!("The last sweep is unfinished, at {done} of {planned} runs."));
    }
    let wrong = summary.points().filter(|(_, point)| point.wrong > 0);
    for (Series { label, .. }, point) in wrong.unique_by(|(series, _)| &series.label) {
        say(format!("{label} gave a wrong answer at n={}, so do not trust its times.", point.n));
    }
    let shares = summary.points().filter_map(|(_, point)| point.short_share());
    if let Some(least) = shares.reduce(f64::min) {
        say(format!(
            "The runs marked with ! did not get their cores: they had as little as {} of the CPU time \
             that their threads could use. If the machine was busy, their figures say little about the \
             code. If it was quiet, the program was waiting or left threads idle.",
            percent(Some(least))
        ));
    }
}

/// A column for each series, on its fewest threads, and a row for each size.
fn side_by_side(page: &mut Page, all: &[Series]) {
    let columns =
        all.iter().map(|series| series.points.iter().min_set_by_key(|point| point.threads));
    let columns = columns.take(MOST_COLUMNS).collect_vec();
    let row = |n: u32| {
        let points = columns.iter().map(|column| column.iter().copied().find(|point| point.n == n));
        let medians = points.clone().filter_map(|point| point?.seconds).collect_vec();
        let slowest = medians.iter().copied().reduce(f64::max).filter(|_| medians.len() > 1);
        let cell = |point: &Point| {
            let factor = slowest.zip(point.seconds).map(|(slowest, median)| slowest / median);
            let bracket = |factor: f64| format!(" ({factor:.0$}x)", usize::from(factor < 99.95));
            median_cell(point) + &factor.map(bracket).unwrap_or_default()
        };
        let solutions = points.clone().flatten().map(count_cell).max().unwrap_or_default();
        let times = points.map(|point| point.map(cell).unwrap_or_default());
        chain!([n.to_string()], times, [solutions]).collect_vec()
    };
    let fewest = columns.iter().map(|column| column[0].threads);
    let common = fewest.clone().all_equal_value().ok();
    let title = |(series, count): (&Series, u32)| match common {
        Some(_) => page.cell(&series.label),
        None => page.cell(&format!("{}, {}", series.label, counted(count, "thread"))),
    };
    let titles = all.iter().zip(fewest).map(title).collect_vec();
    let header = chain!(["n"], titles.iter().map(String::as_str), ["solutions"]).collect_vec();
    let sizes = columns.iter().flatten().map(|point| point.n).sorted().dedup();
    let on = common.map_or(String::new(), |count| format!(" on {}", counted(count, "thread")));
    let brackets = " In brackets is how many times as fast as the slowest in the row.";
    page.paragraph(&format!("Median seconds{on}.{}", if all.len() > 1 { brackets } else { "" }));
    page.table(&header, sizes.map(row));
}

/// `CPU: …. Cores: …. Version: ….`, as far as they are known.
pub fn machines(rows: &[RunRow]) -> String {
    fn listed<T: Ord + Display>(name: &str, values: impl Iterator<Item = T>) -> Option<String> {
        let values = BTreeSet::from_iter(values);
        (!values.is_empty()).then(|| format!("{name}: {}.", values.iter().format(", ")))
    }
    let ours = rows.iter().filter(|row| row.counter().solver().is_none());
    let cpus = listed("CPU", rows.iter().filter_map(|row| row.provenance.cpu.as_ref()));
    let cores = listed("Cores", rows.iter().filter_map(|row| row.cores));
    let versions = listed("Version", ours.filter_map(|row| row.provenance.version.as_ref()));
    chain!(cpus, cores, versions).join(" ")
}

/// The median, or the reason why there is none.
pub fn median_cell(point: &Point) -> String {
    match point.seconds {
        None if point.wrong > 0 => "wrong".to_owned(),
        None => (if point.timeouts > 0 { "timeout" } else { "failed" }).to_owned(),
        median => fixed(median, 4) + point.short_share().map_or("", |_| "!"),
    }
}

fn count_cell(point: &Point) -> String {
    point.solutions.map(grouped).unwrap_or_default()
}

fn cells(point: &Point, varies_threads: bool) -> [String; 10] {
    let unfinished =
        [(point.timeouts, "timeout"), (point.failures, "failed"), (point.wrong, "wrong")];
    let unfinished = unfinished.iter().filter(|(count, _)| *count > 0);
    let others = unfinished.map(|(count, name)| format!(" + {count} {name}")).join("");
    [
        point.n.to_string(),
        format!("{}{}", point.threads, if point.is_oversubscribed() { "*" } else { "" }),
        format!("{}{others}", point.runs),
        median_cell(point),
        fixed(point.cpu_seconds, 4),
        percent(point.spread),
        fixed(point.speed_up.filter(|_| varies_threads), 2),
        percent(point.efficiency.filter(|_| varies_threads)),
        point.peak_memory_bytes.map(memory).unwrap_or_default(),
        point.growth.map_or(String::new(), |growth| format!("{growth:.1}x")),
    ]
}

pub fn json(summary: &Summary) -> Value {
    let series = |series: &Series| {
        let mut json = json!(series.name);
        json["serial_fraction"] = series.serial_fraction().map(|(_, fraction)| fraction).into();
        json["points"] = json!(series.points);
        json
    };
    let mut json = json!(summary.runs.progress);
    json["series"] = summary.series.iter().map(series).collect();
    json
}
