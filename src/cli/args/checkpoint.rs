//! The options of a count or an audit that is saved to a checkpoint.

use std::path::PathBuf;

use nq_par::checkpoint::{Checkpoint, Shard};

use super::{Style, TUNING, parse};
use crate::cli::print;

const LONG_COUNTS: &str = "Long counts";

/// Whether the help that is asked for leaves out the rare options. Clap's own `hide_short_help`
/// would spread `--help` over three lines for each option.
fn is_brief() -> bool {
    std::env::args_os().len() == 1 || std::env::args_os().any(|word| word == "-h")
}

/// The file that a count or an audit is saved to.
#[derive(clap::Args)]
#[command(after_help = is_brief().then_some("For the rare options too, see --help"))]
pub struct FileArgs {
    /// Save progress to this file, and resume from it
    #[arg(long = "checkpoint", id = "checkpoint", value_name = "FILE", help_heading = LONG_COUNTS)]
    pub path: Option<PathBuf>,
    /// Do only part I of K, such as 3/40; `nq-par merge` adds the parts up
    #[arg(long, value_name = "I/K", value_parser = |text: &str| parse::plain(text).parse::<Shard>(), requires = "checkpoint", help_heading = LONG_COUNTS)]
    pub shard: Option<Shard>,
    /// Keep what is intact in a damaged checkpoint, and count the rest again
    #[arg(long, requires = "checkpoint", help_heading = LONG_COUNTS, hide = is_brief())]
    repair: bool,
    /// Count these units of work again, such as 7,12, after an audit found them wrong
    #[arg(long, value_name = "U", value_parser = parse::number(0, u64::MAX), value_delimiter = ',', allow_negative_numbers = true, requires = "checkpoint", help_heading = LONG_COUNTS, hide = is_brief())]
    redo: Vec<u64>,
}

/// The same for a count, which also has a say in its plan.
#[derive(clap::Args)]
pub struct CheckpointArgs {
    #[command(flatten)]
    pub file: FileArgs,
    /// Cut a new checkpoint into more and smaller units of work, so that more shards can share
    /// it. Try 10 or 30: the units grow in number with the square of CELLS
    #[arg(long, value_name = "CELLS", value_parser = parse::number(1, 1_000_000_000u32), requires = "checkpoint", help_heading = TUNING, hide = is_brief())]
    grid: Option<u32>,
    /// Cut the count into the same units as this other checkpoint, so that the two can be merged
    #[arg(long, value_name = "FILE", requires = "checkpoint", conflicts_with = "grid", help_heading = LONG_COUNTS, hide = is_brief())]
    plan_from: Option<PathBuf>,
}

impl CheckpointArgs {
    pub fn checkpoint(&self, style: Style) -> Option<Checkpoint> {
        let checkpoint = self.file.checkpoint(style, self.grid)?;
        Some(self.plan_from.iter().fold(checkpoint, Checkpoint::plan_from))
    }
}

impl FileArgs {
    pub fn checkpoint(&self, style: Style, grid: Option<u32>) -> Option<Checkpoint> {
        let checkpoint = Checkpoint::new(self.path.as_ref()?).grid(grid.unwrap_or(0) as usize);
        let checkpoint = checkpoint.repair(self.repair).redo(self.redo.clone());
        let announce = print::resuming(!self.redo.is_empty(), grid.is_some());
        Some(if style.quiet { checkpoint } else { checkpoint.on_resume(announce) })
    }
}
