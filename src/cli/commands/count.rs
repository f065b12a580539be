//! `nq-par N`: the first solution and the count, in one go or through a checkpoint.

use std::sync::{Arc, Once};

use anyhow::Result;
use nq_par::checkpoint::{Shard, Share};
use nq_par::{Error, Options, Solution};

use crate::cli::args::{CheckpointArgs, Engine, Question, Style};
use crate::cli::exit::{Status, signals};
use crate::cli::print::{self, Display, Format, Layout, OutputError, note, say};
use crate::numbers::{counted, grouped};

const CHECKPOINT_ADVICE: &str = "note: this should take over ten minutes. With --checkpoint FILE and the default method, it could be stopped and resumed";

#[derive(clap::Args)]
pub struct CountArgs {
    #[command(flatten)]
    style: Style,
    /// Also give the count in which rotations and reflections of a solution count as one
    #[arg(long, conflicts_with = "shard")]
    distinct: bool,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    saved: CheckpointArgs,
}

pub fn run(args: &CountArgs) -> Result<Status> {
    let ((n, constraints), style) = (args.question.read_within(&args.engine.limits)?, args.style);
    let is_free = constraints.is_empty();
    let options = args.engine.options().distinct(args.distinct).constraints(constraints);
    let checkpoint = args.saved.checkpoint(style);
    if let Some((checkpoint, shard)) = checkpoint.as_ref().zip(args.saved.file.shard) {
        let outcome = Display::new(format!("n={n} shard {shard}"), style.quiet)
            .during(&options, |options| checkpoint.count_shard(n, shard, options));
        return print_share(n, shard, outcome, is_free, style).map(|()| Status::Done);
    }

    // The first solution of a free board is found at once, and is drawn as soon as nothing can
    // refuse the count. With constraints it may be as hard to find as the count, so it waits.
    let mut first = if is_free { nq_par::first_solution(n)? } else { None };
    let (mut counting, drawn) = (options.clone(), Arc::new(Once::new()));
    if is_free && style.is_text() {
        let (first, drawn, is_saved) = (first.clone(), Arc::clone(&drawn), checkpoint.is_some());
        let draw_once = move || drawn.call_once(|| draw_or_exit(n, first.as_ref(), is_saved));
        counting = counting.on_start(draw_once);
    }
    let mut display = Display::new(format!("n={n}"), style.quiet);
    display.advice_if_long = checkpoint.is_none().then_some(CHECKPOINT_ADVICE);
    let outcome = display.during(&counting, |options| match &checkpoint {
        Some(checkpoint) => checkpoint.count(n, options),
        None => nq_par::count(n, options),
    });
    let (mut search, is_bare) = (Ok(()), style.quiet && !style.json);
    if !is_free && !is_bare && outcome.as_ref().is_ok_and(|count| count.solutions > 0) {
        // It gets what is left of the time. If that runs out, the count is still printed.
        let options = signals::time_left().into_iter().fold(options, Options::time_limit);
        search = nq_par::solve_first(n, &options).map(|found| first = found);
    }
    if style.json {
        let json = print::count_json(n, outcome.as_ref().ok(), first.as_ref());
        print::outcome(json, outcome.as_ref().map(|count| (count.elapsed, count.setup)))?;
    }
    let count = outcome?;
    if style.is_text() && search.is_ok() && !drawn.is_completed() {
        draw(n, first.as_ref(), !is_free)?;
    }
    print::print_total(n, &count, style)?;
    if style.is_text() {
        say!("{}", print::timing(count.elapsed, count.setup))?;
    }
    match search {
        Err(Error::Stopped(stop)) => {
            note!("stopped: the count is complete, but the search for its first solution is not");
            Ok(Status::of_stop(&stop))
        }
        search => Ok(search.map(|()| Status::Done)?),
    }
}

fn print_share(
    n: u32,
    shard: Shard,
    outcome: Result<Share, Error>,
    is_free: bool,
    style: Style,
) -> Result<()> {
    if style.json {
        let first = nq_par::first_solution(n)?.filter(|_| is_free);
        let mut json = print::count_json(n, None, first.as_ref());
        json["shard"] = shard.to_string().into();
        json["shard_complete"] = outcome.is_ok().into();
        json["subtotal_thirds"] =
            outcome.as_ref().map(|share| share.thirds.to_string()).ok().into();
        print::outcome(json, outcome.as_ref().map(|share| (share.elapsed, share.setup)))?;
    }
    let Share { thirds, units, elapsed, setup, .. } = outcome?;
    if style.is_text() {
        let (units, thirds) = (counted(units, "unit"), grouped(thirds));
        say!("Shard {shard} of n={n} is done: {units}, subtotal {thirds} thirds of a solution")?;
        say!("{}", print::timing(elapsed, setup))?;
    } else if !style.json {
        say!("{thirds}/3")?;
    }
    Ok(())
}

fn draw(n: u32, first: Option<&Solution>, is_constrained: bool) -> Result<(), OutputError> {
    let drawing = first.map(|first| Layout { format: Format::Board, one_based: false }.text(first));
    say!("{}", drawing.unwrap_or_else(|| print::no_solution(n, is_constrained)))
}

/// If the drawing cannot be printed, the result would have nowhere to go either, and the program
/// ends. Only a count that `is_saved` is worth finishing after its reader has gone.
fn draw_or_exit(n: u32, first: Option<&Solution>, is_saved: bool) {
    let is_fatal = |error: &OutputError| !(is_saved && error.is_reader_gone());
    if let Some(error) = draw(n, first, false).err().filter(is_fatal) {
        signals::exit(Status::report(&error.into()))
    }
}
