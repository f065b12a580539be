//! `nq-par merge FILE...`: the total of some checkpoints, or what they still lack.

use std::path::PathBuf;

use nq_par::checkpoint::{self, Merged};
use serde::Serialize;

use super::Status;
use super::args::{Limits, Style};
use super::output::{self, say};
use super::progress::Display;
use super::result::print_total;
use super::text::{counted, grouped, ranges, rough_time};

#[derive(clap::Args)]
pub struct Args {
    /// The checkpoints, finished or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also count the solutions that differ under rotation and reflection
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Serialize)]
struct Json {
    n: u32,
    solutions: Option<String>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
    units: u64,
    units_done: u64,
    shards: Option<u32>,
    unfinished_shards: Option<Vec<u32>>,
    seconds: f64,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let options = args.limits.options()?.distinct(args.distinct);
    let merged = Display::new("distinct", args.style.quiet)
        .during(&options, |options| checkpoint::merge(&args.files, options))?;
    let Merged { n, count, units, units_done, shards, time_spent, .. } = merged;
    let unfinished: Vec<u32> = merged.unfinished.iter().map(|shard| shard.index()).collect();

    count.iter().try_for_each(|count| print_total(n, count, args.style))?;
    if args.style.json {
        output::json(&Json {
            n,
            solutions: count.map(|count| count.solutions.to_string()),
            complete: count.is_some(),
            distinct: count.and_then(|count| Some(count.distinct?.to_string())),
            units,
            units_done,
            shards,
            unfinished_shards: shards.map(|_| unfinished),
            seconds: time_spent.as_secs_f64(),
        })?;
    } else if args.style.is_text() {
        let source = format!(
            "{}, counted in {}",
            counted(args.files.len() as u64, "file"),
            rough_time(time_spent.as_secs_f64())
        );
        if count.is_some() {
            say!("{} from {source}", counted(units, "unit"))?;
        } else {
            let percent = (1000 * units_done / units) as f64 / 10.0;
            say!(
                "n={n} is incomplete: {} of {} ({percent:.1}%) from {source}",
                grouped(units_done),
                counted(units, "unit")
            )?;
            if let Some(shards) = shards.filter(|&shards| shards > 1) {
                say!("Unfinished shards, of {shards}: {}", ranges(unfinished.into_iter()))?;
            }
        }
    }
    Ok(if count.is_some() { Status::Done } else { Status::Incomplete })
}
