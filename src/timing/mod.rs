//! Timing counts: sweeps and their CSV file, statistics, reports and plots.
//!
//! This belongs to the program, and uses only the library's public interface. It prints nothing.

pub mod compare;
pub mod csv;
mod figure;
pub mod machine;
pub mod ours;
pub mod page;
pub mod plot;
pub mod progress;
pub mod regress;
pub mod report;
pub mod row;
pub mod schedule;
pub mod statistics;
pub mod summary;
