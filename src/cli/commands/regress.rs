//! `nq-par regress OLD`: times this build against another. `scripts/regress.sh` builds the two.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::ensure;
use itertools::Itertools;
use nq_par::Cancel;

use crate::cli::output::{self, note};
use crate::cli::progress::Display;
use crate::cli::runs::render;
use crate::cli::save::Destination;
use crate::cli::{Status, parse, signals};
use crate::timing::program;
use crate::timing::regress::{self, Builds, COUNTS, Timing, Verdict};

#[derive(clap::Args)]
pub struct RegressArgs {
    /// The program to compare with, of any release
    old: PathBuf,
    /// The program to judge [default: this one]
    new: Option<PathBuf>,
    /// Fail if the new program is slower by more than this, even after allowing for noise
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = parse::percent, allow_negative_numbers = true)]
    threshold: f64,
    /// Print the timing, but do not fail because of a slowdown
    #[arg(long)]
    report_only: bool,
    /// Time this count instead of the usual six, such as "18 --threads 1". Repeat the option for more
    #[arg(long = "count", value_name = "ARGUMENTS", default_values = COUNTS, allow_hyphen_values = true, hide_default_value = true)]
    counts: Vec<String>,
    /// Roughly how long to measure in all. Each program runs each count at least eight times
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = parse::duration, allow_hyphen_values = true)]
    budget: Duration,
    /// What to call the old program [default: its path]
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// Also save the table here, as Markdown
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &RegressArgs) -> anyhow::Result<Status> {
    let new = args.new.clone().map_or_else(env::current_exe, Ok)?;
    let (threshold, inputs) = (args.threshold, inputs(args, &new));
    let out = args.out.as_deref().map(|path| Destination::named(path, &inputs)).transpose()?;
    let summary = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let summary = summary.map(|path| Destination::log(path.as_ref(), &inputs)).transpose()?;

    let cancel = signals::cancel()?;
    let timings = time_all(args, &Builds { old: &args.old, new: &new, threshold }, &cancel);
    if let Some(status) = signals::received() {
        note!("stopped: interrupted before all counts were timed");
        return Ok(status);
    }
    let mut timings = timings?;
    if timings.iter().all(|timing| timing.verdict == Verdict::Skipped)
        && let Some(refusal) = timings.pop().and_then(|timing| timing.refusal)
    {
        return Err(refusal
            .context("nothing was compared, since the old program can run none of the counts"));
    }

    let base = args.label.clone().unwrap_or(args.old.display().to_string());
    let table = render(None, |page| regress::write(page, &base, threshold, &timings));
    let json = serde_json::json!({ "base": base, "threshold": threshold, "counts": timings });
    output::even_if_unread(output::write(if args.json {
        format!("{json}\n")
    } else {
        table.clone()
    }))?;
    if let Some(out) = out {
        out.write(&table)?;
        note!("Saved in {}", out.path().display());
    }
    summary.iter().try_for_each(|summary| summary.write(&format!("{table}\n")))?;

    let slower = timings.iter().filter(|timing| timing.verdict == Verdict::Slower).count();
    ensure!(
        slower == 0 || args.report_only,
        "{slower} of {} counts are clearly more than {threshold}% slower",
        timings.len()
    );
    Ok(Status::Done)
}

/// Every file that the timing may read: the two programs, wherever the system finds them, and
/// whatever a count names, such as its board.
fn inputs(args: &RegressArgs, new: &Path) -> Vec<PathBuf> {
    let programs = [&args.old, new].into_iter().flat_map(program::file);
    let words = args.counts.iter().flat_map(|count| count.split([' ', '=']));
    programs.chain(words.map_into()).collect()
}

/// Times each count, with an equal share of what is left of the budget.
fn time_all(args: &RegressArgs, builds: &Builds, cancel: &Cancel) -> anyhow::Result<Vec<Timing>> {
    let (start, all) = (Instant::now(), args.counts.len());
    let time = |(index, count): (usize, &String)| {
        let label = format!("count {} of {all}", index + 1);
        note!("Timing {label}: {count}");
        let (mut shown, begun) = (Display::new(label, false).start(), Instant::now());
        let budget = args.budget.saturating_sub(start.elapsed()) / (all - index) as u32;
        builds.time(count, budget, |done| {
            let left = begun.elapsed().as_secs_f64() * (1.0 - done) / done;
            shown.show(done, begun.elapsed(), Duration::try_from_secs_f64(left).ok());
            !cancel.is_triggered()
        })
    };
    args.counts.iter().enumerate().map(time).collect()
}
