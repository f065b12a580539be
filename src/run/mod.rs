//! Running a count: options, threads and memory, progress, cancellation and estimates.

mod auto;
mod callback;
mod color;
mod control_groups;
mod count;
mod cpu;
mod estimate;
mod free_memory;
mod job;
mod memory;
mod options;
mod progress;
mod rates;
mod setup;
mod solve;
mod stop;
mod supervisor;
mod tree;

pub(crate) use auto::cheapest;
pub(crate) use callback::Callback;
pub(crate) use count::exact_quotient;
pub use count::{Count, Families, count, count_slice};
pub use cpu::{cpu_model, cpus};
pub use estimate::{Estimate, estimate};
pub(crate) use estimate::{estimate_job, sampled_rate, sampling_time};
pub(crate) use job::{Job, THREADS_ON_ANY_MACHINE};
pub use memory::MoreMemory;
pub use options::Options;
pub use progress::Progress;
pub use setup::{MAX_THREADS, Setup};
pub use solve::{solve, solve_first};
pub(crate) use stop::StopCheck;
pub use stop::{Cancel, Stop, StopCause};
pub(crate) use supervisor::{Finished, Recorder, Scope, Supervisor};
pub use tree::{Tree, tree};
