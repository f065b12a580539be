//! The list of commands, and the help that introduces them.

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use itertools::Itertools;
use nq_par::MAX_N;

use super::{audit, count, estimate, list, merge, push, slice, timing};

const ABOUT: &str = "Counts the solutions of the n-queens problem";

pub const EXAMPLES: [(&str, &str); 6] = [
    ("nq-par 16 --threads 8", "first solution and count"),
    ("nq-par list 4", "every solution"),
    ("nq-par push", "largest n in five minutes"),
    ("nq-par estimate 24", "time and memory it would take"),
    ("nq-par 24 --checkpoint q24.nq", "a count that can resume"),
    ("nq-par merge shard-*.nq", "add up a cluster's shards"),
];

pub const EXIT_STATUS: &str =
    "0 done, 1 failure, 2 bad usage, 3 incomplete, 130 Ctrl-C, 143 SIGTERM";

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
    #[command(flatten)]
    Timing(timing::Command),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

impl Cli {
    pub fn from_arguments() -> Result<Command, clap::Error> {
        if let Some(first) = std::env::args_os().nth(1) {
            refuse_unknown_word(&first.to_string_lossy())?;
        }
        let cli = Self::try_parse().map_err(reword_stray_word)?;
        Ok(cli.command.unwrap_or(Command::Count(cli.count)))
    }
}

/// A first word that is no command would otherwise be reported as a bad N, or not at all.
fn refuse_unknown_word(word: &str) -> Result<(), clap::Error> {
    let mut cli = Cli::command();
    if !word.starts_with(char::is_alphabetic)
        || word == "help"
        || cli.find_subcommand(word).is_some()
    {
        return Ok(());
    }
    let names =
        cli.get_subcommands().filter(|command| !command.is_hide_set()).map(clap::Command::get_name);
    let names = names.collect_vec();
    let similar = names
        .iter()
        .find(|name| strsim::damerau_levenshtein(name, &word.to_lowercase()) <= name.len() / 3);
    let tip = similar.map_or(String::new(), |name| format!("\n\n  tip: did you mean '{name}'?"));
    let message = format!(
        "'{word}' is neither a board size from 0 to {MAX_N} nor a command ({}){tip}",
        names.join(", ")
    );
    Err(cli.error(ErrorKind::InvalidSubcommand, message))
}

/// After the arguments of a count, clap takes any further word for a subcommand that conflicts.
fn reword_stray_word(error: clap::Error) -> clap::Error {
    match (error.kind(), error.get(ContextKind::InvalidSubcommand)) {
        (ErrorKind::ArgumentConflict, Some(word)) => Cli::command().error(
            ErrorKind::UnknownArgument,
            format!("unexpected '{word}': a count takes one board size, and a command comes first"),
        ),
        _ => error,
    }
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
