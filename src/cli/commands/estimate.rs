//! `nq-par estimate N`: what a count would cost.

use std::time::Duration;

use nq_par::Estimate;
use nq_par::checkpoint::{self, Attempt, Checkpoint, GOOD_SAMPLE};
use serde_json::json;

use crate::cli::args::{Engine, Question, Style, parse};
use crate::cli::exit::Status;
use crate::cli::print::{self, say};
use crate::numbers::{counted, grouped, memory, rough_time};

/// More memory is suggested if it saves this share of the time.
const WORTH_MORE_MEMORY: f64 = 0.02;

#[derive(clap::Args)]
pub struct EstimateArgs {
    /// Predict a count that is saved with --checkpoint, and the cost of auditing it
    #[arg(long)]
    checkpointed: bool,
    /// Say how many shards are needed if each job may run this long, such as 12h or 2-12:00:00, on --threads threads
    #[arg(long, value_name = "TIME", value_parser = parse::job_time, allow_hyphen_values = true, requires = "checkpointed")]
    job_time: Option<Duration>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: &EstimateArgs) -> anyhow::Result<Status> {
    let (n, constraints) = args.question.read_within(&args.engine.limits)?;
    let options = args.engine.options().constraints(constraints);
    if args.style.is_text() {
        let setup = if args.checkpointed { Checkpoint::setup(&options) } else { options.setup(n) };
        say!("Sampling n={n} ({})", setup?)?;
    }
    let attempt = args.checkpointed.then(|| checkpoint::attempt(n, &options)).transpose()?;
    let estimate = match &attempt {
        Some(attempt) => attempt.estimate.clone(),
        None => nq_par::estimate(n, &options)?,
    };
    if args.style.json {
        let Estimate { seconds, mut setup, .. } = estimate;
        setup.threads = estimate.threads;
        let cost = json!({
            "seconds_low": estimate.seconds_range.start(),
            "seconds_high": estimate.seconds_range.end(),
            "core_seconds": estimate.core_seconds,
            "memory_bytes": estimate.memory_bytes,
            "more_memory": estimate.more_memory.map(|more| {
                json!({ "bytes": more.bytes, "time_saved": more.time_saved })
            }),
            "extrapolated": estimate.extrapolated_from.is_some(),
            "samples": estimate.samples,
        });
        let sharing = attempt.map(|attempt| {
            let sample = GOOD_SAMPLE.min(attempt.units);
            json!({
                "units": attempt.units,
                "file_bytes": attempt.file_bytes,
                "shards": args.job_time.and_then(|time| attempt.shards(time)),
                "audit_units": sample,
                "audit_core_seconds": sample as f64 * attempt.audit_seconds_per_unit,
                "full_audit_core_seconds": attempt.full_audit_core_seconds,
                "audit_sampled": attempt.is_audit_sampled,
            })
        });
        let run = print::run_json(seconds, setup);
        print::json(&print::joined([json!({ "n": n }), run, cost, json!(sharing)]))?;
    } else if args.style.quiet {
        say!("{:.3}", estimate.seconds)?;
    } else {
        print_cost(&estimate)?;
        attempt.iter().try_for_each(|attempt| print_sharing(attempt, args.job_time))?;
        print_remarks(&estimate)?;
    }
    Ok(Status::Done)
}

fn print_cost(estimate: &Estimate) -> anyhow::Result<()> {
    let Estimate { seconds, seconds_range: ref range, core_seconds, memory_bytes, .. } = *estimate;
    let [likely, low, high] = [seconds, *range.start(), *range.end()].map(rough_time);
    say!("wall time  {likely} (between {low} and {high})")?;
    // Clusters grant their time in core-hours.
    let hours = (core_seconds / 3600.0).round() as u128;
    let in_hours = (hours >= 48).then(|| format!(" ({} core-hours)", grouped(hours)));
    say!("core time  {}{}", rough_time(core_seconds), in_hours.unwrap_or_default())?;
    Ok(say!("memory     about {}", memory(memory_bytes))?)
}

fn print_sharing(attempt: &Attempt, job_time: Option<Duration>) -> anyhow::Result<()> {
    say!("units      {}", grouped(attempt.units))?;
    say!("files      about {} in all", memory(attempt.file_bytes))?;
    if let Some(time) = job_time {
        let threads = counted(attempt.estimate.setup.threads as u64, "thread");
        let jobs = format!("jobs of {} on {threads}", rough_time(time.as_secs_f64()));
        let shards = match attempt.shards(time) {
            Some(shards) => format!("{} for {jobs}", grouped(shards)),
            None => format!("too many: {jobs} would need more shards than there are units"),
        };
        say!("shards     {shards}")?;
    }
    if GOOD_SAMPLE < attempt.units {
        let time = rough_time(GOOD_SAMPLE as f64 * attempt.audit_seconds_per_unit);
        let purpose = "to show that fewer than 1 in 20 is wrong";
        say!("audit      {time} of core time for {GOOD_SAMPLE} units, {purpose}")?;
    }
    say!("full audit {} of core time for every unit", rough_time(attempt.full_audit_core_seconds))?;
    if !attempt.is_audit_sampled {
        say!("No sample of the audit fitted the time, so its cost is from a model, and rough.")?;
    }
    Ok(())
}

fn print_remarks(estimate: &Estimate) -> anyhow::Result<()> {
    let Estimate { core_seconds, threads, setup, .. } = *estimate;
    let samples = counted(estimate.samples as u64, "sample");
    let reason = "a sample of this board would take too long";
    match estimate.extrapolated_from {
        Some(smaller) => say!("Extrapolated from {samples} of n={smaller}: {reason}.")?,
        None => say!("From {samples} of real work.")?,
    }
    if let Some(more) = estimate.more_memory.filter(|more| more.time_saved >= WORTH_MORE_MEMORY) {
        let (megabytes, percent) = (more.bytes.div_ceil(1_000_000), 100.0 * more.time_saved);
        let gain = format!("it would take about {percent:.0}% less time");
        say!("With --memory {megabytes}M, and that much free, {gain}.")?;
    }
    let cpus = nq_par::cpus();
    if threads < setup.threads.min(cpus) {
        say!("There is memory for only {}.", counted(threads as u64, "thread"))?;
    } else if setup.threads > cpus {
        if threads < setup.threads {
            say!("Only {} would be started here.", counted(threads as u64, "thread"))?;
        }
        let (here, cores) = (counted(cpus as u64, "CPU"), setup.threads);
        let ideal = rough_time(core_seconds / cores as f64);
        say!("This machine has {here}. On {cores} such cores it would take {ideal} at best.")?;
    }
    Ok(())
}
