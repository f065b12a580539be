//! `nq-par solve N`: one solution, of a board of any size or of one with constraints.

use std::io::{self, BufWriter, Write};

use nq_par::MAX_N;

use crate::cli::args::{Limits, usage};
use crate::cli::layout::{Format, Layout, no_solution};
use crate::cli::output::{self, OutputError, note};
use crate::cli::progress::Display;
use crate::cli::question::ConstraintArgs;
use crate::cli::{Status, parse, signals};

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
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    flags: ConstraintArgs,
}

pub fn run(args: &SolveArgs) -> anyhow::Result<Status> {
    args.limits.start()?;
    let ((n, constraints), layout) = (args.flags.read(args.n, LARGEST)?, args.layout);
    let is_constrained = !constraints.is_empty();
    if is_constrained && n > MAX_N {
        return Err(usage(format!("n={n} is too large for constraints: the most is {MAX_N}")));
    }
    if layout.format == Format::Grid && n > LARGEST_GRID {
        return Err(usage(format!("n={n} is too large for a grid: the most is {LARGEST_GRID}")));
    }
    let solution = if is_constrained {
        let options = args.limits.options()?.constraints(constraints);
        Display::new(format!("n={n}"), false)
            .during(&options, |options| nq_par::solve(n, options))?
    } else if let Some(x) = nq_par::construct(n).filter(|_| n > LARGEST_DRAWN) {
        signals::exit_at_once()?;
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        layout.write_undrawn(&mut out, x).and_then(|()| out.flush()).map_err(OutputError)?;
        return Ok(Status::Done);
    } else {
        nq_par::construct(n).map(|x| x.to_solution())
    };
    match solution {
        Some(solution) if n > LARGEST_DRAWN => {
            let x = solution.rows().iter().copied();
            layout.write_undrawn(&mut io::stdout(), x).map_err(OutputError)?;
        }
        Some(solution) => output::write(layout.text(&solution))?,
        None if layout.format == Format::Board => output::write(no_solution(n, is_constrained))?,
        // What a program reads stays free of prose.
        None => note!("{}", no_solution(n, is_constrained).trim_end()),
    }
    Ok(Status::Done)
}
