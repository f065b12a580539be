//! The list of commands, and the help that introduces them.

mod audit;
mod check;
mod count;
mod estimate;
mod list;
mod manual;
mod measure;
mod merge;
mod push;
mod regress;
mod report;
mod slice;
mod solve;
mod sweep;
mod tree;

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use itertools::Itertools;
use nq_par::MAX_N;

use crate::cli::{Status, signals};

const ABOUT: &str = "Counts the solutions of the n-queens problem";

const EXAMPLES: [(&str, &str); 9] = [
    ("nq-par 16 --threads 8", "first solution and count"),
    ("nq-par list 4", "every solution"),
    ("nq-par 8 --queen b4", "with a queen fixed"),
    ("nq-par solve 1000", "one solution of a large board"),
    ("nq-par check 8 output.txt", "is my solver right?"),
    ("nq-par push", "largest n in five minutes"),
    ("nq-par estimate 24", "time and memory it would take"),
    ("nq-par 24 --checkpoint q24.nq", "a count that can resume"),
    ("nq-par merge shard-*.nq", "add up a cluster's shards"),
];

const EXIT_STATUS: &str = "0 done, 1 failure, 2 bad usage, 3 incomplete, 130 Ctrl-C, 143 SIGTERM";

fn help_template() -> String {
    let examples =
        EXAMPLES.iter().map(|(command, purpose)| format!("  {command:31}{purpose}\n")).join("");
    format!(
        "{{about}}\n\nExamples:\n{examples}\n{{usage-heading}} {{usage}}\n\n{{all-args}}\n\nExit status: {EXIT_STATUS}"
    )
}

#[derive(Parser)]
#[command(name = "nq-par", version, about = ABOUT, long_about = None, help_template = help_template())]
#[command(max_term_width = 100, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    count: count::Args,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show the first solution and count them all (the default)
    Count(count::Args),
    /// Print every solution, in lexicographic order
    List(list::Args),
    /// Print one solution, of a board of any size or of one with constraints
    Solve(solve::Args),
    /// Check the solutions that another solver printed
    Check(check::Args),
    /// Count the nodes of the plain backtracking tree, depth by depth
    Tree(tree::Args),
    /// Count ever larger boards until one no longer fits a time budget
    Push(push::Args),
    /// Predict the time and memory of a count
    Estimate(estimate::Args),
    /// Count the solutions whose queens on even squares stand in given rows
    Slice(slice::Args),
    /// Add up checkpoints, or show what they still lack
    Merge(merge::Args),
    /// Recompute units of checkpoints by another method
    Audit(audit::Args),
    /// Time sizes × threads × methods, into a CSV file and a report
    Sweep(sweep::Args),
    /// Make the table and the plots of a sweep again, or compare two sweeps
    Report(report::Args),
    /// Time this build against another, and fail if it is clearly slower
    Regress(regress::Args),
    /// One run of a sweep. Internal
    #[command(hide = true)]
    Measure(measure::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

pub fn dispatch(command: Command) -> anyhow::Result<Status> {
    signals::survive_file_size_limit()?;
    match command {
        Command::Count(args) => count::run(&args),
        Command::List(args) => list::run(&args),
        Command::Solve(args) => solve::run(&args),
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
        Command::Measure(args) => measure::run(&args),
        Command::Completions { shell } => manual::completions(Cli::command(), shell),
        Command::Man => manual::man_page(Cli::command(), &EXAMPLES, EXIT_STATUS),
    }
}

impl Cli {
    pub fn from_arguments() -> Result<Command, clap::Error> {
        let words = std::env::args_os().collect_vec();
        let cli = Self::try_parse_from(&words).map_err(|error| reword(error, &words))?;
        Ok(cli.command.unwrap_or(Command::Count(cli.count)))
    }
}

/// A count needs no command, so clap takes a command that is misspelt or misplaced for a bad N, and
/// a second N for a command. Its tips would then lead the wrong way.
fn reword(error: clap::Error, words: &[OsString]) -> clap::Error {
    let cli = Cli::command();
    let is_command = |word: &OsString| word == "help" || cli.find_subcommand(word).is_some();
    let Some(first) = words.get(1).filter(|first| error.use_stderr() && !is_command(first)) else {
        return error;
    };
    let stray = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string);
    // Clap reports a stray word even if the N before it is bad too.
    let before_stray = words.iter().take_while(|word| word.to_str() != stray.as_deref());
    let size = Cli::try_parse_from(before_stray).err().as_ref().and_then(bad_size);
    // Otherwise a command's name may be the value of an option, as in `--checkpoint list`.
    let is_out_of_place =
        stray.is_some() || size.is_some() || error.kind() == ErrorKind::UnknownArgument;
    let command = words.iter().skip(1).position(is_command).filter(|_| is_out_of_place);
    let mut names = size.into_iter().chain([first.to_string_lossy().into_owned()]);
    let message = match (command, names.find(|word| word.starts_with(char::is_alphabetic)), stray) {
        (Some(at), ..) => misplaced(words, at + 1),
        (_, Some(word), _) => unknown(&word),
        (.., Some(word)) => {
            format!("unexpected '{word}': a count takes one board size, and a command comes first")
        }
        (None, None, None) => return error,
    };
    Cli::command().error(ErrorKind::InvalidSubcommand, message)
}

/// What was given as N, if that is the error.
fn bad_size(error: &clap::Error) -> Option<String> {
    let value = error.get(ContextKind::InvalidValue)?;
    (error.get(ContextKind::InvalidArg)?.to_string() == "[N]").then(|| value.to_string())
}

fn misplaced(words: &[OsString], at: usize) -> String {
    let (command, mut moved) = (words[at].display(), words.to_vec());
    moved[1..=at].rotate_right(1);
    let tip = match Cli::try_parse_from(&moved) {
        Ok(_) => format!("try 'nq-par {}'", moved[1..].iter().map(|word| word.display()).join(" ")),
        Err(_) => format!("'nq-par {command} --help' says what may follow it"),
    };
    format!("'{command}' is a command, and must come first\n\n  tip: {tip}")
}

fn unknown(word: &str) -> String {
    let cli = Cli::command();
    let commands = cli.get_subcommands().filter(|command| !command.is_hide_set()).collect_vec();
    let names = commands.iter().map(|command| command.get_name()).join(", ");
    // Where no N could be meant, clap finds the similar commands, and puts the likeliest last.
    let bare = clap::Command::new("nq-par").subcommands(commands.into_iter().cloned());
    let error = bare.try_get_matches_from(["nq-par", &word.to_lowercase()]).err();
    let similar = match error.as_ref().and_then(|error| error.get(ContextKind::SuggestedSubcommand))
    {
        Some(ContextValue::Strings(names)) => names.last().cloned(),
        _ => cli.find_subcommand(word.to_lowercase()).map(|command| command.get_name().to_owned()),
    };
    let tip = similar.map_or(String::new(), |name| format!("\n\n  tip: did you mean '{name}'?"));
    format!("'{word}' is neither a board size from 0 to {MAX_N} nor a command ({names}){tip}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_example_parses() {
        for (example, _) in EXAMPLES {
            assert!(Cli::try_parse_from(example.split(' ')).is_ok(), "{example}");
        }
    }
}
