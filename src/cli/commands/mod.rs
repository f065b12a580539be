//! The list of commands, and the help that introduces them.

mod audit;
mod check;
mod count;
mod estimate;
mod list;
mod manual;
mod merge;
mod push;
mod regress;
mod report;
mod slice;
mod solve;
mod squares;
mod sweep;
mod tree;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use crate::cli::args::reword;
use crate::cli::exit::{Status, signals};

const EXAMPLES: [(&str, &str); 10] = [
    ("nq-par 16 --threads 8", "first solution and count"),
    ("nq-par list 4", "every solution"),
    ("nq-par 8 --queen b4", "with a queen fixed"),
    ("nq-par squares 12", "where the queens stand"),
    ("nq-par solve 1000", "one solution of a large board"),
    ("nq-par check 8 output.txt", "is my solver right?"),
    ("nq-par push", "largest n in five minutes"),
    ("nq-par estimate 24", "time and memory it would take"),
    ("nq-par 24 --checkpoint q24.nq", "a count that can resume"),
    ("nq-par merge shard-*.nq", "add up a cluster's shards"),
];

const EXIT_STATUS: &str = "0 done, 1 failure, 2 bad usage, 3 incomplete, 130 Ctrl-C, 143 SIGTERM";

fn help_template() -> String {
    let examples = EXAMPLES.map(|(command, purpose)| format!("  {command:31}{purpose}\n")).concat();
    let usage = "{usage-heading} {usage}\n\n{all-args}\n\n";
    format!("{{about}}\n\nExamples:\n{examples}\n{usage}Exit status: {EXIT_STATUS}{{after-help}}")
}

/// Counts the solutions of the n-queens problem
#[derive(Parser)]
#[command(name = "nq-par", version, help_template = help_template())]
#[command(max_term_width = 100, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    count: count::CountArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Show the first solution and count them all (the default)
    Count(count::CountArgs),
    /// Print every solution, in lexicographic order
    List(list::ListArgs),
    /// Print one solution, of a board of any size or of one with constraints
    Solve(solve::SolveArgs),
    /// Count the solutions with a queen on each square, as a heat map
    Squares(squares::SquaresArgs),
    /// Check what another solver printed, or test whole programs
    Check(check::CheckArgs),
    /// Count the nodes that plain backtracking visits, depth by depth
    Tree(tree::TreeArgs),
    /// Count ever larger boards until one no longer fits a time budget
    Push(push::PushArgs),
    /// Predict the time and memory of a count
    Estimate(estimate::EstimateArgs),
    /// Count one piece of a large board, to compare with another program
    Slice(slice::SliceArgs),
    /// Add up the checkpoints of a long count, or show what they still lack
    Merge(merge::MergeArgs),
    /// Check a long count, by counting parts of it again with another method
    Audit(audit::AuditArgs),
    /// Time many sizes, thread counts and methods, and write a report with plots
    Sweep(sweep::SweepArgs),
    /// Write the report of a sweep again, or compare two sweeps
    Report(report::ReportArgs),
    /// Time a new build or solver against an old one, and fail if it is clearly slower
    Regress(regress::RegressArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

pub fn run(words: &[OsString]) -> anyhow::Result<Status> {
    let cli = Cli::try_parse_from(words).map_err(|error| reword::<Cli>(error, words))?;
    signals::install()?;
    match cli.command.unwrap_or(Command::Count(cli.count)) {
        Command::Count(args) => count::run(&args),
        Command::List(args) => list::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Squares(args) => squares::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Tree(args) => tree::run(&args),
        Command::Push(args) => push::run(&args),
        Command::Estimate(args) => estimate::run(&args),
        Command::Slice(args) => slice::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Regress(args) => regress::run(&args),
        Command::Completions { shell } => manual::completions(Cli::command(), shell),
        Command::Man => manual::man_page(Cli::command(), &EXAMPLES, EXIT_STATUS),
    }
}

#[test]
fn the_arguments_are_consistent_and_every_example_parses() {
    Cli::command().debug_assert();
    for (example, _) in EXAMPLES {
        assert!(Cli::try_parse_from(example.split(' ')).is_ok(), "{example}");
    }
}
