//! `nq-par N`: the first solution and the count, in one go or through a checkpoint.

use std::sync::{Arc, Once};
use std::time::Instant;

use nq_par::checkpoint::Checkpoint;
use nq_par::{Options, Solution};

use crate::cli::Status;
use crate::cli::args::{Engine, Style};
use crate::cli::layout::{Layout, no_solution};
use crate::cli::output::{self, OutputError, say};
use crate::cli::progress::Display;
use crate::cli::question::Question;
use crate::cli::result::{Json, print_total, timing};
use crate::cli::saved::{Saved, run_shard};

const CHECKPOINT_ADVICE: &str = "note: expected to take over ten minutes; with --checkpoint FILE and a color method it could resume";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    style: Style,
    /// Also count the solutions that differ under rotation and reflection
    #[arg(long, conflicts_with = "shard")]
    distinct: bool,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    saved: Saved,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let ((n, constraints), style) = (args.question.read()?, args.style);
    let is_free = constraints.is_empty();
    let options = args.engine.options()?.distinct(args.distinct).constraints(constraints);
    let checkpoint = args.saved.checkpoint(style);
    if let (Some(checkpoint), Some(shard)) = (&checkpoint, args.saved.shard) {
        Checkpoint::setup(&options)?;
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
        counting = drawing_at_start(counting, n, first.clone(), Arc::clone(&drawn));
    }
    let advice_if_long = checkpoint.is_none().then_some(CHECKPOINT_ADVICE);
    let display = Display { advice_if_long, ..Display::new(format!("n={n}"), style.quiet) };
    let start = Instant::now();
    let outcome = display.during(&counting, |options| match &checkpoint {
        Some(checkpoint) => checkpoint.count(n, options),
        None => nq_par::count(n, options),
    });
    let mut is_first_known = true;
    if !is_free
        && (style.json || !style.quiet)
        && outcome.as_ref().is_ok_and(|count| count.solutions > 0)
    {
        // It gets what is left of the time, and a stop here must not cost the count.
        let left = args.engine.limits.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
        let found = nq_par::solve_first(n, &left.into_iter().fold(options, Options::time_limit));
        (is_first_known, first) = (found.is_ok(), found.unwrap_or_default());
    }
    if style.json {
        Json::with_first(n, &outcome, first.as_ref()).iter().try_for_each(output::json)?;
    }
    let count = outcome?;
    if style.is_text() && is_first_known && !drawn.is_completed() {
        draw(n, first.as_ref(), !is_free)?;
    }
    print_total(n, &count, style)?;
    if style.is_text() {
        say!("{}", timing(count.elapsed, count.setup))?;
    }
    Ok(Status::Done)
}

fn draw(n: u32, first: Option<&Solution>, is_constrained: bool) -> Result<(), OutputError> {
    say!(
        "{}",
        first.map_or_else(|| no_solution(n, is_constrained), |first| Layout::DRAWN.text(first))
    )
}

fn drawing_at_start(options: Options, n: u32, first: Option<Solution>, once: Arc<Once>) -> Options {
    options.on_start(move || {
        once.call_once(|| {
            // Nothing has been counted yet, and its result would have nowhere to go.
            if let Err(error) = draw(n, first.as_ref(), false) {
                std::process::exit(Status::report(&error.into()) as i32);
            }
        });
    })
}
