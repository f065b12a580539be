//! `nq-par solve N`: one solution, of a board of any size or of one with constraints.

use std::io::{self, BufWriter, Write};

use anyhow::ensure;
use nq_par::{Error, MAX_N};
use serde_json::json;

use crate::cli::args::{ConstraintArgs, Limits, parse, usage};
use crate::cli::exit::Status;
use crate::cli::print::{self, Display, Format, Layout, OutputError, no_solution, note};

const LARGEST: u32 = 100_000_000;

/// The largest drawing that fits a screen of 100 columns.
const LARGEST_DRAWN: u32 = 24;

/// The grid of this board takes 100 MB.
const LARGEST_GRID: u32 = 10_000;

#[derive(clap::Args)]
pub struct SolveArgs {
    /// The size of the board: up to 100,000,000, or to 32 with constraints
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::large_size(text, LARGEST))]
    n: Option<u32>,
    #[command(flatten)]
    layout: Layout,
    /// Print one JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    flags: ConstraintArgs,
}

pub fn run(args: &SolveArgs) -> anyhow::Result<Status> {
    args.limits.start();
    let ((n, constraints), layout) = (args.flags.read(args.n, LARGEST)?, args.layout);
    let is_constrained = !constraints.is_empty();
    let too_large =
        |what, most| usage(format!("n={n} is too large for {what}: the limit is {most}"));
    ensure!(!is_constrained || n <= MAX_N, too_large("constraints", MAX_N));
    ensure!(layout.format != Format::Grid || n <= LARGEST_GRID, too_large("a grid", LARGEST_GRID));
    let unsolved = |is_complete: bool| json!({ "n": n, "solution": null, "complete": is_complete });
    let solution = if is_constrained {
        let options = args.limits.options().constraints(constraints);
        let outcome = Display::new(format!("n={n}"), false)
            .during(&options, |options| nq_par::solve(n, options));
        if args.json && matches!(outcome, Err(Error::Stopped(_))) {
            print::even_if_unread(print::json(&unsolved(false)))?;
        }
        outcome?
    } else if let Some(x) = nq_par::construct(n).filter(|_| n > LARGEST_DRAWN) {
        print_undrawn(x, args).map_err(OutputError)?;
        return Ok(Status::Done);
    } else {
        nq_par::construct(n).map(|x| x.to_solution())
    };
    match solution {
        Some(solution) if n > LARGEST_DRAWN || args.json => {
            print_undrawn(solution.rows().iter().copied(), args).map_err(OutputError)?;
        }
        Some(solution) => print::write(layout.text(&solution))?,
        None if args.json => print::json(&unsolved(true))?,
        None if layout.format == Format::Board => print::write(no_solution(n, is_constrained))?,
        // What a program reads stays free of prose.
        None => note!("{}", no_solution(n, is_constrained).trim_end()),
    }
    Ok(Status::Done)
}

fn print_undrawn(
    x: impl ExactSizeIterator<Item = u32> + Clone,
    args: &SolveArgs,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if args.json {
        write!(out, r#"{{"n":{},"solution":"#, x.len())?;
        args.layout.write_array(&mut out, x)?;
        writeln!(out, r#","complete":true}}"#)?;
    } else {
        args.layout.write_undrawn(&mut out, x)?;
    }
    out.flush()
}
