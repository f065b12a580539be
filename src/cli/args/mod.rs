//! What the user types. This file has the options that most commands share.

mod board;
mod checkpoint;
mod misuse;
pub mod parse;

use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use nq_par::{Method, Options, Simd};

pub use self::board::{ConstraintArgs, Question};
pub use self::checkpoint::{CheckpointArgs, FileArgs};
pub use self::misuse::{has_single_quotes, reword};
pub use self::parse::Values;
use crate::cli::exit::signals;
use crate::runner::solver::Solver;

pub const TUNING: &str = "Tuning";

pub const TOTAL_HELP: &str =
    "The text around the solver's total, with {} in its place, as in \"kosuu = {}\"";

/// Bad usage that clap cannot see by itself.
pub fn usage(message: impl std::fmt::Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, format!("{message}\n")).into()
}

/// Clap would print `{n}` as a line break, so this puts an empty style within it.
pub fn solver_help(text: &str) -> String {
    text.replace("{n}", "{n\x1b[0m}")
}

pub fn distinct_names(solvers: &[Solver]) -> anyhow::Result<()> {
    let twice = solvers.iter().map(|solver| &solver.name).duplicates().next();
    twice.map_or(Ok(()), |name| {
        Err(usage(format!("two solvers are called {name}; begin each with its own NAME=")))
    })
}

/// What a run may take.
#[derive(Args)]
pub struct Limits {
    /// Threads to use; 0 means every CPU
    #[arg(short, long, value_name = "T", default_value = "0", value_parser = parse::number(0, nq_par::MAX_THREADS), allow_negative_numbers = true)]
    threads: usize,
    /// Give up after this long, such as 300 (seconds), 5m or 1h30m
    #[arg(long, value_name = "TIME", value_parser = parse::duration, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,
    /// Stay within this much memory, such as 500M or 2GiB
    #[arg(long, value_name = "SIZE", value_parser = parse::bytes, allow_hyphen_values = true, help_heading = TUNING)]
    memory: Option<u64>,
}

impl Limits {
    /// Starts the time limit. A command that can be held up before it asks for its options calls this.
    pub fn start(&self) {
        self.time_limit.into_iter().for_each(signals::limit_time);
    }

    /// Options with what is left of the time, which also stop on Ctrl-C and SIGTERM.
    pub fn options(&self) -> Options {
        let options = Options::new().threads(self.threads).cancel(signals::cancel());
        self.start();
        let options = signals::time_left().into_iter().fold(options, Options::time_limit);
        self.memory.into_iter().fold(options, Options::memory)
    }
}

/// How to count.
#[derive(Args)]
pub struct Engine {
    /// How to count; auto takes the fastest for the board
    #[arg(long, default_value = "auto", value_parser = parse::one_of(Method::ALL.to_vec(), Method::name))]
    method: Method,
    #[command(flatten)]
    pub limits: Limits,
    /// The vector instructions to use
    #[arg(long, default_value = "auto", value_parser = parse::one_of(Simd::ALL.to_vec(), Simd::name), help_heading = TUNING)]
    simd: Simd,
    /// Count by bitmask without using the mirror symmetry, to see how much that saves
    #[arg(long, help_heading = TUNING)]
    no_mirror: bool,
    /// Let --method array use the mirror symmetry, which halves its work
    #[arg(long, conflicts_with = "no_mirror", help_heading = TUNING)]
    mirror: bool,
}

impl Engine {
    pub fn options(&self) -> Options {
        let options = self.limits.options().method(self.method).simd(self.simd);
        if self.mirror || self.no_mirror { options.mirror(self.mirror) } else { options }
    }
}

/// How to print a result.
#[derive(Args, Clone, Copy)]
pub struct Style {
    /// Print only the result, without progress or remarks
    #[arg(short, long)]
    pub quiet: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Style {
    pub fn is_text(self) -> bool {
        !self.quiet && !self.json
    }
}
