//! `nq-par merge FILE...`: the total of some checkpoints, or what they still lack.

mod audits;
mod page;
mod summary;

use std::path::PathBuf;

use itertools::Itertools;
use nq_par::checkpoint::{self, Merged};
use serde_json::json;

use self::audits::Audits;
use crate::cli::Status;
use crate::cli::args::{Limits, Style};
use crate::cli::output::{self, say};
use crate::cli::progress::Display;
use crate::cli::result::print_total;
use crate::cli::save::Destination;
use crate::numbers::{counted, grouped, rough_time};

/// The most shards, or ranges of them, in a list. It is also the most jobs that Slurm holds by
/// default.
const LONGEST_LIST: usize = 10_000;

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The checkpoints, finished or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also give the count in which rotations and reflections of a solution count as one
    #[arg(long)]
    distinct: bool,
    /// Write a Markdown page for a referee: the total, who counted what, and what was checked
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Files written by audit --out. They are compared with the checkpoints, and go into the report
    #[arg(long = "audit", value_name = "FILE", num_args = 1..)]
    audits: Vec<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &MergeArgs) -> anyhow::Result<Status> {
    let options = args.limits.options()?.distinct(args.distinct);
    let inputs = [&args.files[..], &args.audits].concat();
    let report =
        args.report.as_deref().map(|path| Destination::named(path, &inputs)).transpose()?;
    let audits = Audits::read(&args.audits)?;
    let (merged, records) = Display::new("distinct", args.style.quiet)
        .during(&options, |options| {
            checkpoint::merge_showing(&args.files, &audits.units(), options)
        })?;
    let confirmed = merged.units_confirmed + audits.confirm(&merged, &records)?;

    if let Some(report) = report {
        report.write(&page::page(args, &merged, &audits, confirmed)?)?;
    }
    output::even_if_unread(print(args, &merged, confirmed))?;
    Ok(if merged.count.is_some() { Status::Done } else { Status::Incomplete })
}

fn print(args: &MergeArgs, merged: &Merged, confirmed: u64) -> anyhow::Result<()> {
    let (style, is_free) = (args.style, merged.closed_squares.is_empty());
    match merged.count {
        Some(_) if !is_free && style.is_text() => say!("{}", summary::headline(merged))?,
        Some(count) => print_total(merged.n, &count, style)?,
        None => {}
    }
    if style.json {
        output::json(&json(merged, confirmed))?;
    }
    if !style.is_text() {
        return Ok(());
    }
    let start = match merged.count {
        Some(_) => counted(merged.units, "unit"),
        None => summary::headline(merged),
    };
    let files = counted(args.files.iter().unique().count() as u64, "file");
    say!("{start} from {files}, counted in {}", rough_time(merged.time_spent.as_secs_f64()))?;
    summary::unfinished(merged).iter().try_for_each(|line| say!("{line}"))?;
    summary::groups(merged).iter().try_for_each(|group| say!("  {group}"))?;
    if let Some(seconds) = summary::core_seconds(merged) {
        say!("Core time: {}", rough_time(seconds))?;
    }
    if confirmed > 0 {
        say!("Confirmed by a second method: {} of the units", grouped(confirmed))?;
    }
    Ok(summary::verdict(merged).iter().try_for_each(|(_, line)| say!("{line}"))?)
}

fn json(merged: &Merged, units_confirmed: u64) -> serde_json::Value {
    let Merged { n, count, units, units_done, shards, .. } = *merged;
    let unfinished = merged.unfinished.iter().map(|shard| shard.index()).take(LONGEST_LIST);
    let mut json = json!({
        "n": n,
        "solutions": count.map(|count| count.solutions.to_string()),
        "complete": count.is_some(),
        "constrained": !merged.closed_squares.is_empty(),
        "published": summary::verdict(merged).map(|(word, _)| word),
        "units": units,
        "units_done": units_done,
        "units_confirmed": units_confirmed,
        "shards": shards,
        "unfinished_shards": shards.map(|_| unfinished.collect_vec()),
        "unfinished_count": shards.map(|_| merged.unfinished.len()),
        "seconds": merged.time_spent.as_secs_f64(),
        "core_seconds": summary::core_seconds(merged),
        "computed_by": summary::groups(merged),
    });
    if let Some(distinct) = count.and_then(|count| count.distinct) {
        json["distinct"] = distinct.to_string().into();
    }
    json
}
