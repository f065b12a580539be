//! `nq-par merge FILE...`: the total of some checkpoints, or what they still lack.

mod digest;
mod page;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use nq_par::checkpoint::{self, Merged, Support};
use serde_json::json;

use self::digest::Input;
use self::page::Report;
use crate::cli::args::{Limits, Style};
use crate::cli::exit::Status;
use crate::cli::files::{Destination, Findings, unknown_method};
use crate::cli::print::{self, Display, note, print_total, say};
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
    let options = args.limits.options().distinct(args.distinct);
    let inputs = [&args.files[..], &args.audits].concat();
    let report = args.report.as_ref().map(|path| Destination::named(path, &inputs)).transpose()?;
    let inputs = inputs.iter().unique().map(|path| Input::new(path)).collect_vec();
    let files = args.files.iter().unique().map(PathBuf::as_path).collect_vec();
    let read = |path: &PathBuf| Findings::read(path).map(|audit| (path.clone(), audit));
    let audits: Vec<_> = args.audits.iter().unique().map(read).try_collect()?;

    let mut merged = Display::new("distinct", args.style.quiet)
        .during(&options, |options| checkpoint::merge(&files, options))?;
    for (path, audit) in &audits {
        audit.add_to(&mut merged).with_context(|| path.display().to_string())?;
    }
    let support = merged.ledger.support();
    if let Some(report) = report {
        let has_more = |path: &&Path| page::units_in(path) > Some(merged.units_done);
        let content = Report { merged: &merged, support, files: &files, audits: &audits };
        match report.earlier().filter(|_| merged.count.is_none()).filter(has_more) {
            Some(path) => note!("{} is left as it was, since it has more units.", path.display()),
            None => report.write(&content.page(&inputs)?)?,
        }
    }
    print::even_if_unread(print(&merged, support, files.len(), args.style))?;
    Ok(if merged.count.is_some() { Status::Done } else { Status::Incomplete })
}

fn print(merged: &Merged, support: Support, files: usize, style: Style) -> anyhow::Result<()> {
    let is_free = merged.closed_squares.is_empty();
    match merged.count {
        Some(_) if !is_free && style.is_text() => say!("{}", summary::headline(merged))?,
        Some(count) => print_total(merged.n, &count, style)?,
        None => {}
    }
    if style.json {
        return print::json(&json(merged, support));
    } else if style.quiet {
        return Ok(());
    }
    let start = match merged.count {
        Some(_) => counted(merged.units, "unit"),
        None => summary::headline(merged),
    };
    let files = counted(files as u64, "file");
    say!("{start} from {files}, counted in {}", rough_time(merged.time_spent.as_secs_f64()))?;
    summary::unfinished(merged).iter().try_for_each(|line| say!("{line}"))?;
    summary::groups(merged).iter().try_for_each(|group| say!("  {group}"))?;
    if let Some(seconds) = summary::core_seconds(merged) {
        say!("Core time: {}", rough_time(seconds))?;
    }
    if support.confirmed > 0 {
        say!("Confirmed by a second method: {} of the units", grouped(support.confirmed))?;
    }
    unknown_method(support).iter().try_for_each(|line| say!("{line}"))?;
    Ok(summary::verdict(merged).iter().try_for_each(|(_, line)| say!("{line}"))?)
}

fn json(merged: &Merged, support: Support) -> serde_json::Value {
    let Merged { n, count, units, units_done, shards, .. } = *merged;
    let unfinished = merged.unfinished.iter().map(|shard| shard.index()).take(LONGEST_LIST);
    let mut json = json!({
        "constrained": !merged.closed_squares.is_empty(),
        "published": summary::verdict(merged).map(|(word, _)| word),
        "units": units,
        "units_done": units_done,
        "units_confirmed": support.confirmed,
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
    print::joined([print::total_json(n, count.map(|count| count.solutions)), json])
}
