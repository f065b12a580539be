//! `nq-par list N`: every solution, as it is found.

use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use itertools::Itertools;
use nq_par::Solution;

use super::args::Board;
use super::output::OutputError;
use super::{Status, parse, signals};

/// Solutions that come faster than this are written in batches.
const FLUSH_EVERY: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: Board,
    /// How to print a solution
    #[arg(long, value_enum, default_value_t = Format::Board)]
    format: Format,
    /// Stop after K solutions
    #[arg(long, value_name = "K", value_parser = parse::any_count, allow_negative_numbers = true)]
    limit: Option<u64>,
    /// List only the smallest solution of each family under rotation and reflection
    #[arg(long)]
    distinct: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Board,
    Array,
    Json,
}

/// A solution's drawing and its array.
pub fn board(solution: &Solution) -> String {
    let drawing = if solution.rows().is_empty() { String::new() } else { solution.drawing() };
    format!("{drawing}x = {solution}\n")
}

pub fn no_solution(n: u32) -> String {
    format!("There is no solution for n={n}.\n")
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    signals::exit_at_once()?;
    let mut solutions = nq_par::solutions(args.board.n())?.peekable();
    if solutions.peek().is_none() && args.format == Format::Board {
        super::output::write(no_solution(args.board.n()))?;
    }
    let solutions = solutions.filter(|solution| !args.distinct || solution.is_smallest_of_family());
    let limit = args.limit.and_then(|limit| usize::try_from(limit).ok());
    print(solutions.take(limit.unwrap_or(usize::MAX)), args.format).map_err(OutputError)?;
    Ok(Status::Done)
}

fn print(solutions: impl Iterator<Item = Solution>, format: Format) -> io::Result<()> {
    let (mut out, mut flushed) = (BufWriter::new(io::stdout().lock()), Instant::now());
    for (index, solution) in solutions.enumerate() {
        match format {
            Format::Board => {
                write!(out, "{}{}", if index == 0 { "" } else { "\n" }, board(&solution))?
            }
            Format::Array => writeln!(out, "{solution}")?,
            Format::Json => writeln!(out, "[{}]", solution.rows().iter().format(","))?,
        }
        if index == 0 || flushed.elapsed() >= FLUSH_EVERY {
            out.flush()?;
            flushed = Instant::now();
        }
    }
    out.flush()
}
