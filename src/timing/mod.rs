//! Timing counts: sweeps and their CSV file, statistics, reports and plots.
//!
//! This belongs to the program, and uses only the library's public interface. It prints nothing.

mod compare;
pub mod csv;
mod figure;
pub mod ours;
pub mod page;
pub mod plot;
mod progress;
pub mod report;
pub mod row;
mod schedule;
mod statistics;
mod summary;

pub use self::compare::Comparison;
pub use self::csv::{Appender, Runs};
pub use self::figure::Figure;
pub use self::page::Page;
pub use self::progress::{Progress, Push, Unfinished};
pub use self::row::{Counter, Measured, Outcome, Provenance, RunRow, Setting, SweepRun};
pub use self::schedule::Schedule;
pub use self::statistics::{FEWEST_PAIRS, Interval, Times, Verdict, median, sorted};
pub use self::summary::{Point, Series, SeriesName, Summary};
