//! `nq-par estimate N`: what a count would cost.

use std::time::Duration;

use nq_par::Estimate;
use nq_par::checkpoint::{self, Attempt, Checkpoint};
use serde::Serialize;
use serde_json::json;

use crate::cli::args::{Engine, Question, Style, parse};
use crate::cli::exit::Status;
use crate::cli::files::sample_for;
use crate::cli::print::{self, RunJson, say};
use crate::numbers::{counted, grouped, memory, rough_time};

/// The audit that is costed shows that fewer than one unit in so many is wrong.
const AUDIT_ONE_IN: u32 = 20;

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

/// What a count with checkpoints takes besides time and memory.
#[derive(Serialize)]
struct Sharing {
    units: u64,
    file_bytes: u64,
    shards: Option<u32>,
    audit_units: u64,
    audit_core_seconds: f64,
    full_audit_core_seconds: f64,
    audit_sampled: bool,
}

impl Sharing {
    fn new(attempt: &Attempt, job_time: Option<Duration>) -> Self {
        let audit_units = sample_for(AUDIT_ONE_IN).min(attempt.units);
        Self {
            units: attempt.units,
            file_bytes: attempt.file_bytes,
            shards: job_time.and_then(|time| attempt.shards(time)),
            audit_units,
            audit_core_seconds: audit_units as f64 * attempt.audit_seconds_per_unit,
            full_audit_core_seconds: attempt.full_audit_core_seconds,
            audit_sampled: attempt.is_audit_sampled,
        }
    }
}

pub fn run(args: &EstimateArgs) -> anyhow::Result<Status> {
    let (n, constraints) = args.question.read_within(&args.engine.limits)?;
    let options = args.engine.options()?.constraints(constraints);
    if args.style.is_text() {
        let setup = if args.checkpointed { Checkpoint::setup(&options) } else { options.setup(n) };
        say!("Sampling n={n} ({})", setup?)?;
    }
    let (estimate, sharing) = if args.checkpointed {
        let attempt = checkpoint::attempt(n, &options)?;
        let sharing = Sharing::new(&attempt, args.job_time);
        (attempt.estimate, Some(sharing))
    } else {
        (nq_par::estimate(n, &options)?, None)
    };
    let Estimate { seconds, core_seconds, memory_bytes, samples, mut setup, .. } = estimate;
    setup.threads = estimate.threads;

    if args.style.json {
        let cost = json!({
            "seconds_low": estimate.seconds_range.start(),
            "seconds_high": estimate.seconds_range.end(),
            "core_seconds": core_seconds,
            "memory_bytes": memory_bytes,
            "more_memory": estimate.more_memory.map(|more| {
                json!({ "bytes": more.bytes, "time_saved": more.time_saved })
            }),
            "extrapolated": estimate.extrapolated_from.is_some(),
            "samples": samples,
        });
        let run = json!(RunJson::new(seconds, setup));
        print::json(&print::joined([json!({ "n": n }), run, cost, json!(sharing)]))?;
    } else if args.style.quiet {
        say!("{seconds:.3}")?;
    } else {
        print_cost(&estimate)?;
        sharing.iter().try_for_each(|sharing| print_sharing(sharing, args.job_time, &estimate))?;
        print_remarks(&estimate)?;
    }
    Ok(Status::Done)
}

fn print_cost(estimate: &Estimate) -> anyhow::Result<()> {
    let Estimate { seconds, seconds_range, core_seconds, memory_bytes, .. } = estimate.clone();
    let [likely, low, high] =
        [seconds, *seconds_range.start(), *seconds_range.end()].map(rough_time);
    say!("wall time  {likely} (between {low} and {high})")?;
    // Clusters grant their time in core-hours.
    let hours = (core_seconds / 3600.0).round() as u128;
    let in_hours =
        if hours < 48 { String::new() } else { format!(" ({} core-hours)", grouped(hours)) };
    say!("core time  {}{in_hours}", rough_time(core_seconds))?;
    Ok(say!("memory     about {}", memory(memory_bytes))?)
}

fn print_sharing(
    sharing: &Sharing,
    job_time: Option<Duration>,
    estimate: &Estimate,
) -> anyhow::Result<()> {
    say!("units      {}", grouped(sharing.units))?;
    say!("files      about {} in all", memory(sharing.file_bytes))?;
    if let Some(time) = job_time {
        let threads = counted(estimate.setup.threads as u64, "thread");
        let jobs = format!("jobs of {} on {threads}", rough_time(time.as_secs_f64()));
        match sharing.shards {
            Some(shards) => say!("shards     {} for {jobs}", grouped(shards))?,
            None => {
                say!("shards     too many: {jobs} would need more shards than there are units")?
            }
        }
    }
    if sharing.audit_units < sharing.units {
        let (time, units) =
            (rough_time(sharing.audit_core_seconds), counted(sharing.audit_units, "unit"));
        say!(
            "audit      {time} of core time for {units}, to show that fewer than 1 in {AUDIT_ONE_IN} is wrong"
        )?;
    }
    say!("full audit {} of core time for every unit", rough_time(sharing.full_audit_core_seconds))?;
    if !sharing.audit_sampled {
        say!("No sample of the audit fitted the time, so its cost is from a model, and rough.")?;
    }
    Ok(())
}

fn print_remarks(estimate: &Estimate) -> anyhow::Result<()> {
    let Estimate { core_seconds, threads, setup, .. } = *estimate;
    let samples = counted(estimate.samples as u64, "sample");
    match estimate.extrapolated_from {
        Some(smaller) => say!(
            "Extrapolated from {samples} of n={smaller}: a sample of this board would take too long."
        )?,
        None => say!("From {samples} of real work.")?,
    }
    if let Some(more) = estimate.more_memory.filter(|more| more.time_saved >= WORTH_MORE_MEMORY) {
        say!(
            "With --memory {}M, and that much free, it would take about {:.0}% less time.",
            more.bytes.div_ceil(1_000_000),
            100.0 * more.time_saved
        )?;
    }
    let cpus = nq_par::cpus();
    if threads < setup.threads.min(cpus) {
        say!("There is memory for only {}.", counted(threads as u64, "thread"))?;
    } else if setup.threads > cpus {
        if threads < setup.threads {
            say!("Only {} would be started here.", counted(threads as u64, "thread"))?;
        }
        let (here, ideal) = (counted(cpus as u64, "CPU"), core_seconds / setup.threads as f64);
        say!(
            "This machine has {here}. On {} such cores it would take {} at best.",
            setup.threads,
            rough_time(ideal)
        )?;
    }
    Ok(())
}
