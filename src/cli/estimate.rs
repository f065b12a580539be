//! `nq-par estimate N`: what a count would cost.

use nq_par::Method;
use nq_par::checkpoint::{self, Checkpoint};
use serde::Serialize;

use super::Status;
use super::args::{Engine, Style};
use super::output::{self, say};
use super::progress::LONG;
use super::question::Question;
use super::result::RunJson;
use super::text::{counted, grouped, memory, rough_time};

#[derive(clap::Args)]
pub struct Args {
    /// Predict a count with --checkpoint, or all of its shards together
    #[arg(long)]
    checkpointed: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    question: Question,
}

#[derive(Serialize)]
struct Json {
    n: u32,
    #[serde(flatten)]
    run: RunJson,
    seconds_low: f64,
    seconds_high: f64,
    core_seconds: f64,
    memory_bytes: u64,
    extrapolated: bool,
    samples: usize,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (n, constraints) = args.question.read()?;
    let options = args.engine.options()?.constraints(constraints);
    if args.style.is_text() {
        let setup = if args.checkpointed { Checkpoint::setup(&options) } else { options.setup(n) };
        say!("Sampling n={n} ({})", setup?)?;
    }
    let predict = if args.checkpointed { checkpoint::estimate } else { nq_par::estimate };
    let estimate = predict(n, &options)?;
    let nq_par::Estimate { seconds, core_seconds, memory_bytes, samples, setup, .. } = estimate;
    let (seconds_low, seconds_high) = estimate.seconds_range.into_inner();

    if args.style.json {
        let (run, extrapolated) =
            (RunJson::new(seconds, setup), estimate.extrapolated_from.is_some());
        output::json(&Json {
            n,
            run,
            seconds_low,
            seconds_high,
            core_seconds,
            memory_bytes,
            extrapolated,
            samples,
        })?;
        return Ok(Status::Done);
    }
    if args.style.quiet {
        say!("{seconds:.3}")?;
        return Ok(Status::Done);
    }
    say!(
        "wall time  {} (between {} and {})",
        rough_time(seconds),
        rough_time(seconds_low),
        rough_time(seconds_high)
    )?;
    let in_seconds = if core_seconds < 100.0 {
        String::new()
    } else {
        format!(" ({} s)", grouped(core_seconds as u128))
    };
    say!("core time  {}{in_seconds}", rough_time(core_seconds))?;
    say!("memory     about {}", memory(memory_bytes))?;
    let samples = counted(samples as u64, "sample");
    match estimate.extrapolated_from {
        Some(smaller) => say!(
            "Extrapolated from {samples} of n={smaller}: this board is too large to sample in the time."
        )?,
        None => say!("From {samples} of real work.")?,
    }
    if !args.checkpointed && setup.method == Method::ColorJoin && seconds > LONG.as_secs_f64() {
        say!("With a checkpoint or in shards it takes longer: --checkpointed predicts that.")?;
    }
    let cpus = num_cpus::get();
    let busy = (core_seconds / seconds).round() as usize;
    if (1..setup.threads.min(cpus)).contains(&busy) {
        say!("There is memory for only {}.", counted(busy as u64, "thread"))?;
    } else if setup.threads > cpus {
        let ideal = rough_time(core_seconds / setup.threads as f64);
        say!(
            "This machine has {}. On {} such cores it would take {ideal} at best.",
            counted(cpus as u64, "CPU"),
            setup.threads
        )?;
    }
    Ok(Status::Done)
}
