//! `nq-par N`: the first solution and the count, in one go or through a checkpoint.

use std::sync::{Arc, Once};

use nq_par::checkpoint::{Checkpoint, Shard, Share};
use nq_par::{Error, Options, Solution};
use serde_json::json;

use crate::cli::args::{CheckpointArgs, Engine, Question, Style};
use crate::cli::exit::{Status, signals};
use crate::cli::print::{
    self, CountJson, Display, Layout, OutputError, RunJson, miscount_json, no_solution, note,
    print_total, say, timing,
};
use crate::numbers::{counted, grouped};

const CHECKPOINT_ADVICE: &str = "note: this should take over ten minutes. With --checkpoint FILE and the default method, it could be stopped and resumed";

#[derive(clap::Args)]
pub struct CountArgs {
    #[command(flatten)]
    style: Style,
    /// Also give the count in which rotations and reflections of a solution count as one
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    saved: CheckpointArgs,
}

pub fn run(args: &CountArgs) -> anyhow::Result<Status> {
    let ((n, constraints), style) = (args.question.read_within(&args.engine.limits)?, args.style);
    let is_free = constraints.is_empty();
    let options = args.engine.options()?.distinct(args.distinct).constraints(constraints);
    let checkpoint = args.saved.checkpoint(style);
    if let (Some(checkpoint), Some(shard)) = (&checkpoint, args.saved.file.shard) {
        return run_shard(n, checkpoint, shard, &options, style, is_free);
    }

    // The first solution of a free board is found at once, and is drawn as soon as nothing can
    // refuse the count. With constraints it may be as hard to find as the count, so it waits.
    let (mut first, drawn) = (None, Arc::new(Once::new()));
    let mut counting = options.clone();
    if is_free {
        first = nq_par::first_solution(n)?;
    }
    if is_free && style.is_text() {
        let (first, drawn, is_saved) = (first.clone(), Arc::clone(&drawn), checkpoint.is_some());
        counting = counting
            .on_start(move || drawn.call_once(|| draw_or_exit(n, first.as_ref(), is_saved)));
    }
    let advice_if_long = checkpoint.is_none().then_some(CHECKPOINT_ADVICE);
    let display = Display { advice_if_long, ..Display::new(format!("n={n}"), style.quiet) };
    let outcome = display.during(&counting, |options| match &checkpoint {
        Some(checkpoint) => checkpoint.count(n, options),
        None => nq_par::count(n, options),
    });
    let mut search = Ok(());
    if !is_free
        && (style.json || !style.quiet)
        && outcome.as_ref().is_ok_and(|count| count.solutions > 0)
    {
        // It gets what is left of the time. If that runs out, the count is still printed.
        let options = signals::time_left().into_iter().fold(options, Options::time_limit);
        search = nq_par::solve_first(n, &options).map(|found| first = found);
    }
    if style.json {
        if let Some(json) = CountJson::with_first(n, &outcome, first.as_ref()) {
            print::even_if_unread(print::json(&json.with_peak_memory()))?;
        } else if let Some(json) = miscount_json(n, &outcome) {
            print::even_if_unread(print::json(&json))?;
        }
    }
    let count = outcome?;
    if style.is_text() && search.is_ok() && !drawn.is_completed() {
        draw(n, first.as_ref(), !is_free)?;
    }
    print_total(n, &count, style)?;
    if style.is_text() {
        say!("{}", timing(count.elapsed, count.setup))?;
    }
    match search {
        Err(Error::Stopped(stop)) => {
            note!("stopped: the count is complete, but the search for its first solution is not");
            Ok(Status::of_stop(&stop))
        }
        search => Ok(search.map(|()| Status::Done)?),
    }
}

fn run_shard(
    n: u32,
    checkpoint: &Checkpoint,
    shard: Shard,
    options: &Options,
    style: Style,
    is_free: bool,
) -> anyhow::Result<Status> {
    let display = Display::new(format!("n={n} shard {shard}"), style.quiet);
    let outcome = display.during(options, |options| checkpoint.count_shard(n, shard, options));
    if style.json
        && let Some(run) = RunJson::of(&outcome, |share| (share.elapsed, share.setup))
    {
        let thirds = outcome.as_ref().ok().map(|share| share.thirds.to_string());
        let first = nq_par::first_solution(n)?.filter(|_| is_free);
        let count = json!(CountJson::unfinished(n, run, first.as_ref()));
        let shard = json!({
            "shard": shard.to_string(),
            "shard_complete": thirds.is_some(),
            "subtotal_thirds": thirds,
        });
        print::even_if_unread(print::json(&print::joined([count, shard])))?;
    }
    let Share { thirds, units, elapsed, setup, .. } = outcome?;
    if style.is_text() {
        say!(
            "Shard {shard} of n={n} is done: {}, subtotal {} thirds of a solution",
            counted(units, "unit"),
            grouped(thirds)
        )?;
        say!("{}", timing(elapsed, setup))?;
    } else if !style.json {
        say!("{thirds}/3")?;
    }
    Ok(Status::Done)
}

fn draw(n: u32, first: Option<&Solution>, is_constrained: bool) -> Result<(), OutputError> {
    say!(
        "{}",
        first.map_or_else(|| no_solution(n, is_constrained), |first| Layout::DRAWN.text(first))
    )
}

/// If the drawing cannot be printed, the result would have nowhere to go either, and the program
/// ends. Only a count that `is_saved` is worth finishing after its reader has gone.
fn draw_or_exit(n: u32, first: Option<&Solution>, is_saved: bool) {
    match draw(n, first, false) {
        Err(error) if !(is_saved && error.is_reader_gone()) => {
            signals::exit(Status::report(&error.into()))
        }
        _ => {}
    }
}
