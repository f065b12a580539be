//! `nq-par regress OLD`: times this build against another. `scripts/regress.sh` builds the two.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::cli::output::{self, note};
use crate::cli::runs::render;
use crate::cli::{Status, parse, signals};
use crate::timing::regress::{self, Builds, COUNTS, Verdict};
use crate::timing::save;

#[derive(clap::Args)]
pub struct Args {
    /// The program to compare with, of any release
    old: PathBuf,
    /// The program to judge [default: this one]
    new: Option<PathBuf>,
    /// A slowdown fails if its whole interval is above this
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = parse::percent, allow_negative_numbers = true)]
    threshold: f64,
    /// Print the timing, but let only a wrong count fail
    #[arg(long)]
    report_only: bool,
    /// The arguments of a count to time in place of the usual six; may be repeated
    #[arg(long = "count", value_name = "ARGUMENTS", default_values = COUNTS, hide_default_value = true)]
    counts: Vec<String>,
    /// About the time for all counts. Each gets eight pairs at least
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

pub fn run(args: &Args) -> anyhow::Result<Status> {
    signals::exit_at_once()?;
    // A file that cannot be written fails now, and no earlier table outlives a failure.
    args.out.iter().try_for_each(|out| save(out, ""))?;
    let new = args.new.clone().map_or_else(std::env::current_exe, Ok)?;
    let threshold = args.threshold;
    let timings =
        Builds { old: &args.old, new: &new, threshold }.time_all(&args.counts, args.budget)?;

    let base = args.label.clone().unwrap_or(args.old.display().to_string());
    let table = render(None, |page| regress::write(page, &base, threshold, &timings));
    let json = serde_json::json!({ "base": base, "threshold": threshold, "counts": timings });
    output::even_if_unread(output::write(if args.json {
        format!("{json}\n")
    } else {
        table.clone()
    }))?;
    if let Some(out) = &args.out {
        save(out, &table)?;
        note!("Saved in {}", out.display());
    }
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let summary = OpenOptions::new().append(true).create(true).open(&path);
        let written = summary.and_then(|mut summary| writeln!(summary, "{table}"));
        written
            .with_context(|| format!("cannot write to GITHUB_STEP_SUMMARY, {}", path.display()))?;
    }

    let slower = timings.iter().filter(|timing| timing.verdict == Verdict::Slower).count();
    ensure!(
        slower == 0 || args.report_only,
        "{slower} of {} counts are clearly more than {threshold}% slower",
        timings.len()
    );
    Ok(Status::Done)
}
