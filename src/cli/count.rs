//! `nq-par N`: the first solution and the count, in one go or through a checkpoint.

use std::path::PathBuf;
use std::time::Duration;

use nq_par::checkpoint::{Checkpoint, Resumed, Shard, Share};
use nq_par::{Check, Count, Error, Options, Setup, first_solution};
use serde::Serialize;

use super::args::{Board, Engine, Style, TUNING};
use super::output::{self, note, say};
use super::progress::Display;
use super::text::{counted, grouped, rough_time};
use super::{Status, list, parse};

const LONG_COUNTS: &str = "Long counts";

const CHECKPOINT_ADVICE: &str = "note: expected to take over ten minutes; with --checkpoint FILE and a color method it could resume";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    style: Style,
    /// Also count the solutions that differ under rotation and reflection
    #[arg(long, conflicts_with = "shard")]
    distinct: bool,
    /// Save progress to this file, and resume from it
    #[arg(long, value_name = "FILE", help_heading = LONG_COUNTS)]
    checkpoint: Option<PathBuf>,
    /// Do only share I of K; `nq-par merge` adds the shares up
    #[arg(long, value_name = "I/K", value_parser = parse::shard, requires = "checkpoint", help_heading = LONG_COUNTS)]
    shard: Option<Shard>,
    /// Keep the sound records of a damaged checkpoint, and redo the rest
    #[arg(long, requires = "checkpoint", help_heading = LONG_COUNTS)]
    repair: bool,
    #[command(flatten)]
    engine: Engine,
    /// Give a new checkpoint at least CELLS × CELLS to a layer, for more and smaller units
    #[arg(long, value_name = "CELLS", value_parser = parse::positive, requires = "checkpoint", help_heading = TUNING)]
    grid: Option<u32>,
}

impl Args {
    fn checkpoint(&self) -> Option<Checkpoint> {
        let checkpoint = Checkpoint::new(self.checkpoint.as_ref()?)
            .grid(self.grid.unwrap_or(0) as usize)
            .repair(self.repair);
        let grid = if self.grid.is_some() { " The file keeps its own grid." } else { "" };
        let announce = move |Resumed { units, elapsed, damaged_copy, .. }: &Resumed| {
            if let Some(copy) = damaged_copy {
                note!("Repaired. The file as it was is kept as {}.", copy.display());
            }
            let (units, time) = (counted(*units, "unit"), rough_time(elapsed.as_secs_f64()));
            note!("Resuming with {units} saved. Times include the {time} spent so far.{grid}");
        };
        Some(if self.style.quiet { checkpoint } else { checkpoint.on_resume(announce) })
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (n, style) = (args.board.n(), args.style);
    let options = args.engine.options()?.distinct(args.distinct);
    let checkpoint = args.checkpoint();
    // Bad options are refused before anything is printed.
    if checkpoint.is_some() { Checkpoint::setup(&options) } else { options.setup(n) }?;

    if let (Some(checkpoint), Some(shard)) = (&checkpoint, args.shard) {
        return run_shard(n, checkpoint, shard, &options, style);
    }
    if style.is_text() {
        say!("{}", first_solution(n)?.as_ref().map_or_else(|| list::no_solution(n), list::board))?;
    }
    let advice_if_long = checkpoint.is_none().then_some(CHECKPOINT_ADVICE);
    let display = Display { advice_if_long, ..Display::new(format!("n={n}"), style.quiet) };
    let outcome = display.during(&options, |options| match &checkpoint {
        Some(checkpoint) => checkpoint.count(n, options),
        None => nq_par::count(n, options),
    });
    if style.json {
        Json::of(n, &outcome)?.iter().try_for_each(output::json)?;
    }
    let count = outcome?;
    print_total(n, &count, style)?;
    if style.is_text() {
        say!("{}", timing(count.elapsed, count.setup))?;
    }
    Ok(Status::Done)
}

/// Prints Q(n) and the distinct solutions, unless the style is JSON.
pub fn print_total(n: u32, count: &Count, style: Style) -> anyhow::Result<()> {
    if let Check::Disputes(published) = count.check {
        note!(
            "warning: counted {} for n={n}, but the one published count is {published}",
            count.solutions
        );
    }
    if style.is_text() {
        say!("Q({n}) = {}", grouped(count.solutions))?;
        if let Some(distinct) = count.distinct {
            say!("{} distinct under rotation and reflection", grouped(distinct))?;
        }
    } else if !style.json {
        say!("{}", count.distinct.unwrap_or(count.solutions))?;
    }
    Ok(())
}

pub fn timing(elapsed: Duration, setup: Setup) -> String {
    format!("{:.3} s ({setup})", elapsed.as_secs_f64())
}

fn run_shard(
    n: u32,
    checkpoint: &Checkpoint,
    shard: Shard,
    options: &Options,
    style: Style,
) -> anyhow::Result<Status> {
    let display = Display::new(format!("n={n} shard {shard}"), style.quiet);
    let outcome = display.during(options, |options| checkpoint.count_shard(n, shard, options));
    if style.json
        && let Some(run) = RunJson::of(&outcome, |share| (share.elapsed, share.setup))
    {
        let thirds = outcome.as_ref().ok().map(|share| share.thirds.to_string());
        let count = Json::unfinished(n, run)?;
        output::json(&ShardJson {
            count,
            shard: shard.to_string(),
            shard_complete: thirds.is_some(),
            subtotal_thirds: thirds,
        })?;
    }
    let Share { thirds, units, elapsed, setup, .. } = outcome?;
    if style.is_text() {
        say!(
            "Shard {shard} of n={n} is done: {}, subtotal {} thirds",
            counted(units, "unit"),
            grouped(thirds)
        )?;
        say!("{}", timing(elapsed, setup))?;
    } else if !style.json {
        say!("{thirds}/3")?;
    }
    Ok(Status::Done)
}

/// A count as JSON. Counts are strings, because JSON readers round integers above 2⁵³.
#[derive(Serialize)]
pub struct Json {
    n: u32,
    solutions: Option<String>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
    first: Option<Vec<u32>>,
    #[serde(flatten)]
    run: RunJson,
}

impl Json {
    /// `None` for an error other than a stop.
    pub fn of(n: u32, outcome: &Result<Count, Error>) -> Result<Option<Self>, Error> {
        let Some(run) = RunJson::of(outcome, |count| (count.elapsed, count.setup)) else {
            return Ok(None);
        };
        let count = outcome.as_ref().ok();
        Ok(Some(Self {
            solutions: count.map(|count| count.solutions.to_string()),
            complete: count.is_some(),
            distinct: count.and_then(|count| Some(count.distinct?.to_string())),
            ..Self::unfinished(n, run)?
        }))
    }

    fn unfinished(n: u32, run: RunJson) -> Result<Self, Error> {
        let first = first_solution(n)?.map(|solution| solution.rows().to_vec());
        Ok(Self { n, solutions: None, complete: false, distinct: None, first, run })
    }
}

#[derive(Serialize)]
struct ShardJson {
    #[serde(flatten)]
    count: Json,
    shard: String,
    shard_complete: bool,
    subtotal_thirds: Option<String>,
}

/// How something was counted, and for how long.
#[derive(Serialize)]
pub struct RunJson {
    method: &'static str,
    simd: &'static str,
    threads: usize,
    seconds: f64,
}

impl RunJson {
    pub fn new(seconds: f64, setup: Setup) -> Self {
        Self {
            method: setup.method.name(),
            simd: setup.simd.name(),
            threads: setup.threads,
            seconds,
        }
    }

    /// `None` for an error other than a stop.
    pub fn of<T>(
        outcome: &Result<T, Error>,
        timing: impl Fn(&T) -> (Duration, Setup),
    ) -> Option<Self> {
        let (elapsed, setup) = match outcome {
            Ok(result) => timing(result),
            Err(Error::Stopped(stop)) => (stop.progress.elapsed, stop.setup),
            Err(_) => return None,
        };
        Some(Self::new(elapsed.as_micros() as f64 / 1e6, setup))
    }
}
