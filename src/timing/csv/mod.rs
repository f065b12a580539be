//! `runs.csv`, which may have been through a spreadsheet.

mod append;
pub mod cell;
mod columns;
mod dialect;
mod read;

use std::path::Path;

use anyhow::ensure;
pub use append::Appender;
pub use dialect::is_of_a_sweep;
pub use read::Runs;

const NAME: &str = "runs.csv";

/// Opening a FIFO or a device can wait for ever, so every path is checked before it is opened.
pub fn refuse_special_file(path: &Path) -> anyhow::Result<()> {
    let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    ensure!(!is_special, "{} is not a regular file", path.display());
    Ok(())
}
