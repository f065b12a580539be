//! Running a count: options, threads and memory, progress, cancellation and estimates.

mod auto;
mod callback;
mod control_groups;
mod count;
mod cpu;
mod estimate;
mod free_memory;
mod job;
mod memory;
mod options;
mod progress;
mod question;
mod rate;
mod setup;
mod solve;
mod squares;
mod stop;
mod supervisor;
mod tree;

pub(crate) use auto::{expected_seconds, setup_for_plan};
pub(crate) use callback::Callback;
pub(crate) use count::exact_quotient;
pub use count::{Check, Count, Families, count, count_slice};
pub use cpu::{cpu_model, cpus};
pub use estimate::{Estimate, estimate};
pub(crate) use estimate::{estimate_job, sampled_rate, sampling_time};
pub(crate) use job::{Job, THREADS_ON_ANY_MACHINE};
pub use memory::MoreMemory;
pub use options::Options;
pub use progress::Progress;
pub use setup::{MAX_THREADS, Setup};
pub use solve::{first_solution, solutions, solutions_with, solve, solve_first};
pub use squares::{Squares, squares, squares_in_row};
pub(crate) use stop::StopCheck;
pub use stop::{Cancel, SavedUnits, Stop, StopCause};
pub(crate) use supervisor::{Finished, Scope, Supervisor};
pub use tree::{Tree, tree};

use self::{memory::Allotment, progress::Pace, rate::Rate};
