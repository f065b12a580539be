//! `nq-par N`: the first solution and the count, in one go or through a checkpoint.

use nq_par::checkpoint::Checkpoint;
use nq_par::first_solution;

use super::args::{Board, Engine, Style};
use super::output::{self, say};
use super::progress::Display;
use super::result::{Json, print_total, timing};
use super::saved::{Saved, run_shard};
use super::{Status, list};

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
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    saved: Saved,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (n, style) = (args.board.n(), args.style);
    let options = args.engine.options()?.distinct(args.distinct);
    let checkpoint = args.saved.checkpoint(style);
    // Bad options are refused before anything is printed.
    if checkpoint.is_some() { Checkpoint::setup(&options) } else { options.setup(n) }?;

    if let (Some(checkpoint), Some(shard)) = (&checkpoint, args.saved.shard) {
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
