//! Counts the solutions of the n-queens problem: exactly, in parallel and very fast.
//!
//! ```
//! use nq_par::{Method, Options};
//!
//! let count = nq_par::count(12, &Options::new())?;
//! assert_eq!(count.solutions, 14_200);
//!
//! let options = Options::new().method(Method::ColorJoin).threads(2).distinct(true);
//! assert_eq!(nq_par::count(8, &options)?.distinct, Some(12));
//!
//! for solution in nq_par::solutions(4)? {
//!     println!("{}x = {solution}", solution.drawing());
//! }
//! # Ok::<(), nq_par::Error>(())
//! ```
//!
//! | to | call |
//! |---|---|
//! | count all solutions, or the distinct ones | [`count`] |
//! | follow or stop a count | [`Options::on_progress`], [`Cancel`] |
//! | get the solutions themselves | [`solutions`], [`first_solution`] |
//! | check a piece of a large board | [`count_slice`] |
//! | predict time and memory | [`estimate`] |
//! | save, shard, merge and audit long counts | [`checkpoint`] |
//!
//! The library prints nothing, installs no signal handler, and leaves rayon's global pool alone.
//! With default features off it has no command-line or plotting dependencies.

mod board;
pub mod checkpoint;
mod error;
mod method;
mod names;
mod run;
mod scatter;
mod simd;
#[cfg(test)]
mod testing;

pub use board::{Check, MAX_N, Solution, Solutions, first_solution, published_count, solutions};
pub use error::Error;
pub use method::Method;
pub use run::{
    Cancel, Count, Estimate, MAX_THREADS, Options, Progress, Setup, Stop, StopCause, count,
    count_slice, cpu_model, estimate,
};
pub use simd::Simd;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeDoctests;
