//! Timing counts: sweeps and their CSV file, statistics, reports and plots.
//!
//! This belongs to the program, and uses only the library's public interface. It prints nothing.

pub mod compare;
pub mod csv;
mod figure;
pub mod measure;
pub mod page;
pub mod plot;
pub mod regress;
pub mod report;
pub mod row;
pub mod schedule;
pub mod statistics;
pub mod summary;

use std::path::Path;

use anyhow::{Context, ensure};

/// Opening a FIFO or a device can wait for ever, so every path is checked before it is opened.
fn refuse_special_file(path: &Path) -> anyhow::Result<()> {
    let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    ensure!(!is_special, "{} is not a regular file", path.display());
    Ok(())
}

/// Writes a report or a plot.
pub fn save(path: &Path, content: &str) -> anyhow::Result<()> {
    refuse_special_file(path)?;
    std::fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}
