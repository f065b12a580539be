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
//! | fix queens or block squares | [`Constraints`], [`grid`], [`solutions_with`], [`solve`] |
//! | count the solutions through each square | [`squares`] |
//! | get one solution of a board of any size | [`construct`] |
//! | check what another solver printed | [`check`] |
//! | count the nodes of the backtracking tree | [`tree`] |
//! | check a piece of a large board | [`count_slice`] |
//! | predict time and memory | [`estimate`] |
//! | save, shard, merge and audit long counts | [`checkpoint`] |
//!
//! The library prints nothing, installs no signal handler, and leaves rayon's global pool alone.
//! With default features off it has no command-line or plotting dependencies.
//!
//! Unoptimized, it is about a hundred times slower. To have it fast in your debug builds and tests,
//! add this to your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package.nq-par]
//! opt-level = 3
//! ```

mod board;
pub mod check;
pub mod checkpoint;
mod error;
mod method;
mod run;
mod simd;
// The program shares these two. They are no part of the interface, and may change at any time.
#[doc(hidden)]
pub mod disk;
#[doc(hidden)]
pub mod text;

pub use board::{Constraints, Construction, MAX_N, Solution, Solutions, Square};
pub use board::{construct, published_count, published_source};
pub use error::Error;
pub use method::Method;
pub use run::{
    Cancel, Check, Count, Estimate, Families, MAX_THREADS, MoreMemory, Options, Progress,
    SavedUnits, Setup, Squares, Stop, StopCause, Tree, count, count_slice, cpu_model, cpus,
    estimate, first_solution, solutions, solutions_with, solve, solve_first, squares,
    squares_in_row, tree,
};
pub use simd::Simd;
#[doc(inline)]
pub use text::grid;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeDoctests;
