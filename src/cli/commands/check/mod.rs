//! `nq-par check`: the verdict on what another solver printed, or on whole programs.

mod programs;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use nq_par::check::{Checker, MAX_N, Total, TotalPattern};

use crate::cli::args::{ConstraintArgs, TOTAL_HELP, Values, parse, solver_help, usage};
use crate::cli::exit::Status;
use crate::runner::solver::Solver;

const PROGRAMS: &str = "Whole programs";
const READING: &str = "Reading";

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The size of the board, up to 10,000,000
    // A path to clap, because with --board the first argument may be the file.
    #[arg(value_name = "N", required_unless_present_any = ["board", "solver"], allow_negative_numbers = true)]
    n: Option<PathBuf>,
    /// What the solver printed; standard input if left out
    file: Option<PathBuf>,
    #[arg(long, value_name = "TEXT", help = TOTAL_HELP, allow_hyphen_values = true)]
    total: Option<TotalPattern>,
    /// Judge only the solutions, which may then be a sample
    #[arg(long, conflicts_with = "total")]
    no_total: bool,
    /// Also fail if a solution is missing
    #[arg(long)]
    complete: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[arg(help = solver_help("Run this program on several boards, as in \"./queens {n}\". {n} stands for the size; without it, the size goes to standard input. Repeat the option for more programs"))]
    #[arg(long, value_name = "[NAME=]COMMAND", allow_hyphen_values = true, help_heading = PROGRAMS)]
    #[arg(conflicts_with_all = ["file", "ConstraintArgs"])]
    solver: Vec<Solver>,
    /// The boards for each program, such as 4-9 or 8,12
    #[arg(long, value_name = "LIST", default_value = "4-10", conflicts_with = "n", allow_hyphen_values = true, help_heading = PROGRAMS)]
    #[arg(requires = "solver", value_parser = |text: &str| parse::ranges(text, nq_par::MAX_N))]
    sizes: Values<u32>,
    /// The time allowed for one run. A program that runs out of it skips the larger boards
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse::duration, allow_hyphen_values = true)]
    #[arg(requires = "solver", help_heading = PROGRAMS)]
    time_limit: Duration,
    /// Arrays count from 0
    #[arg(long, conflicts_with = "one_based", help_heading = READING)]
    zero_based: bool,
    /// Arrays count from 1
    #[arg(long, help_heading = READING)]
    one_based: bool,
    /// An array gives the row of each column's queen
    #[arg(long, conflicts_with = "by_row", help_heading = READING)]
    by_column: bool,
    /// An array gives the column of each row's queen
    #[arg(long, help_heading = READING)]
    by_row: bool,
    #[command(flatten)]
    flags: ConstraintArgs,
}

impl CheckArgs {
    fn size_and_file(&self) -> anyhow::Result<(Option<u32>, PathBuf)> {
        let file = self.file.clone().unwrap_or("-".into());
        let Some(first) = &self.n else { return Ok((None, file)) };
        let may_be_file = self.flags.board.is_some() && self.file.is_none();
        match parse::large_size(&first.to_string_lossy(), MAX_N) {
            Ok(n) => Ok((Some(n), file)),
            Err(_) if may_be_file => Ok((None, first.clone())),
            Err(error) => Err(usage(format!("invalid value '{}' for N: {error}", first.display()))),
        }
    }

    fn checker(&self, n: u32) -> Checker {
        let base = (self.zero_based || self.one_based).then_some(self.one_based);
        let order = (self.by_column || self.by_row).then_some(self.by_row);
        let checker = base.into_iter().fold(Checker::new(n), Checker::one_based);
        order.into_iter().fold(checker, Checker::by_row).patient(self.complete)
    }
}

pub fn run(args: &CheckArgs) -> anyhow::Result<Status> {
    let (n, file) = args.size_and_file()?;
    let unnamed = if args.no_total { Total::Absent } else { Total::Anywhere };
    let total = args.total.clone().map_or(unnamed, Total::Named);
    if args.solver.is_empty() {
        text::run(args, n, &file, &total)
    } else {
        programs::run(args, n.as_ref().map_or(&args.sizes.0, std::slice::from_ref), &total)
    }
}
