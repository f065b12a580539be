//! `runs.csv`, which may have been through a spreadsheet.

mod append;
pub mod cell;
mod columns;
mod dialect;
mod read;

pub use append::Appender;
pub use read::Runs;

const NAME: &str = "runs.csv";
