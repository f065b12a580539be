//! `nq-par report DIR`: a sweep's table as Markdown, and its two plots.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use itertools::Itertools;

use super::plot;
use super::row::{Outcome, Row};
use super::runs::Runs;
use super::summary::{Point, points};
use crate::cli::Status;
use crate::cli::output::{self, note};
use crate::cli::text::memory;

const LEGEND: &str = "\
Spread is the slowest run minus the fastest, over the median. Speed-up is against one thread; where
that was not run, the fewest threads count as fully efficient. A * marks more threads than cores.";

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a sweep, or its runs.csv
    #[arg(value_name = "DIR", default_value = "results")]
    place: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let runs = Runs::open(&args.place)?;
    refuse_wrong_counts(&runs)?;
    write(runs.path.parent().unwrap_or(&args.place), &runs)?;
    Ok(Status::Done)
}

/// The time of a wrong count means nothing, so no sweep or report goes on past one.
pub fn refuse_wrong_counts(runs: &Runs) -> anyhow::Result<()> {
    for Row { line, run, outcome, solutions, .. } in &runs.rows {
        let (Some(counted), published) = (*solutions, nq_par::published_count(run.n)) else {
            continue;
        };
        if *outcome == Outcome::Wrong || published.is_some_and(|published| published != counted) {
            let cause = if *outcome == Outcome::Wrong {
                "the run gave a wrong count"
            } else {
                "the count was altered, as by a spreadsheet's rounding"
            };
            let published = published
                .map_or(String::new(), |count| format!(", but the published value is {count}"));
            bail!(
                "{}: line {line}: {cause}: n={} has {counted}{published}; delete the row to have it redone",
                runs.path.display(),
                run.n
            );
        }
    }
    Ok(())
}

/// Saves the report and the plots in the folder, and prints the report.
pub fn write(folder: &Path, runs: &Runs) -> anyhow::Result<()> {
    if runs.rows.is_empty() {
        bail!("{} has no runs yet", runs.path.display());
    }
    let finished = runs.rows.iter().filter(|row| row.outcome == Outcome::Ok);
    for Row { line, run, .. } in finished.duplicates_by(|row| row.run) {
        note!("warning: line {line} has a run that an earlier line has too, and both count: {run}");
    }
    let points = points(&runs.rows);
    let table = markdown(&runs.rows, &points)?;
    let page = format!(
        "{table}\n![Time against n](time.svg)\n\n![Speed-up against threads](speedup.svg)\n"
    );
    for (name, content) in [
        ("report.md", page),
        ("time.svg", plot::time(&points)?),
        ("speedup.svg", plot::speed_up(&points)?),
    ] {
        let path = folder.join(name);
        std::fs::write(&path, content)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    output::write(table)?;
    note!("\nSaved {}, with time.svg and speedup.svg", folder.join("report.md").display());
    Ok(())
}

fn markdown(rows: &[Row], points: &[Point]) -> Result<String, std::fmt::Error> {
    let listed = |value: fn(&Row) -> Option<String>| {
        let values =
            rows.iter().filter_map(value).sorted().dedup().map(|value| escaped(&value)).join(", ");
        if values.is_empty() { "unknown".to_owned() } else { values }
    };
    let (cpu, version) = (listed(|row| row.cpu.clone()), listed(|row| row.version.clone()));
    let cores = listed(|row| row.cores.map(|cores| cores.to_string()));
    let mut text =
        format!("# nq-par sweep\n\nCPU: {cpu}. Cores: {cores}. Version: {version}.\n\n{LEGEND}\n");

    for series in points.chunk_by(Point::is_in_series_with) {
        writeln!(text, "\n## {}\n", series[0].series())?;
        writeln!(
            text,
            "|  n | threads | runs |  median s | spread | speed-up | efficiency |    memory |"
        )?;
        writeln!(
            text,
            "|---:|--------:|-----:|----------:|-------:|---------:|-----------:|----------:|"
        )?;
        for point in series {
            let percent = |share: Option<f64>| {
                share.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share))
            };
            let unfinished = [(point.timeouts, "timeout"), (point.failures, "failed")];
            let unfinished = unfinished.iter().filter(|(count, _)| *count > 0);
            let (runs, median) = match point.median() {
                Some(median) => {
                    let others =
                        unfinished.map(|(count, name)| format!(" + {count} {name}")).join("");
                    (format!("{}{others}", point.seconds.len()), format!("{median:.4}"))
                }
                None => ("0".to_owned(), unfinished.map(|(_, name)| name).join(", ")),
            };
            writeln!(
                text,
                "| {:2} | {:>7} | {runs:>4} | {median:>9} | {:>6} | {:>8} | {:>10} | {:>9} |",
                point.n,
                format!(
                    "{}{}",
                    point.setting.threads,
                    if point.is_oversubscribed { "*" } else { "" }
                ),
                percent(point.spread()),
                point.speed_up.map_or(String::new(), |speed_up| format!("{speed_up:.2}")),
                percent(point.speed_up.map(|speed_up| speed_up / f64::from(point.setting.threads))),
                point.peak_memory.map_or(String::new(), memory),
            )?;
        }
    }
    Ok(text)
}

/// Text that Markdown shows as it is.
fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
