//! `nq-par list N`: every solution, as it is found.

use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use nq_par::{Options, Solution};

use crate::cli::args::{Question, parse};
use crate::cli::exit::Status;
use crate::cli::print::{self, Format, Layout, OutputError, no_solution};

/// Solutions that come faster than this are written in batches.
const FLUSH_EVERY: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    layout: Layout,
    /// Print one JSON object that holds them all
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Stop after K solutions
    #[arg(long, value_name = "K", value_parser = parse::number(0, usize::MAX), allow_negative_numbers = true)]
    limit: Option<usize>,
    /// Leave out solutions that are rotations or reflections of an earlier one
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: &ListArgs) -> anyhow::Result<Status> {
    let (n, constraints) = args.question.read()?;
    // What a count refuses, a list refuses.
    Options::new().constraints(constraints.clone()).distinct(args.distinct).setup(n)?;
    let mut solutions = nq_par::solutions_with(n, &constraints)?.peekable();
    if solutions.peek().is_none() && args.layout.format == Format::Board {
        print::write(no_solution(n, !constraints.is_empty()))?;
    }
    let solutions = solutions.filter(|solution| !args.distinct || solution.is_smallest_of_family());
    print(n, solutions.take(args.limit.unwrap_or(usize::MAX)), args).map_err(OutputError)?;
    Ok(Status::Done)
}

fn print(n: u32, solutions: impl Iterator<Item = Solution>, args: &ListArgs) -> io::Result<()> {
    let (mut out, mut flushed) = (BufWriter::new(io::stdout().lock()), Instant::now());
    // A solution that takes several lines is set off by a blank one.
    let gap = if matches!(args.layout.format, Format::Board | Format::Grid) { "\n" } else { "" };
    if args.json {
        write!(out, r#"{{"n":{n},"solutions":["#)?;
    }
    for (index, solution) in solutions.enumerate() {
        if args.json {
            writeln!(out, "{}", if index > 0 { "," } else { "" })?;
            args.layout.write_array(&mut out, solution.rows().iter().copied())?;
        } else {
            out.write_all(if index > 0 { gap } else { "" }.as_bytes())?;
            args.layout.write(&mut out, &solution)?;
        }
        if index == 0 || flushed.elapsed() >= FLUSH_EVERY {
            out.flush()?;
            flushed = Instant::now();
        }
    }
    if args.json {
        writeln!(out, "\n]}}")?;
    }
    out.flush()
}
