//! Long counts: saving and resuming them, sharing them out, merging and auditing.
//!
//! ```
//! use nq_par::Options;
//! use nq_par::checkpoint::{self, Checkpoint, Shard};
//!
//! let folder = tempfile::tempdir()?;
//! let files = [folder.path().join("1.nq"), folder.path().join("2.nq")];
//! for (file, index) in files.iter().zip(1..) {
//!     Checkpoint::new(file).count_shard(12, Shard::new(index, 2)?, &Options::new())?;
//! }
//! let merged = checkpoint::merge(&files, &Options::new())?;
//! assert_eq!(merged.count.map(|count| count.solutions), Some(14_200));
//! assert!(checkpoint::audit(&files, 5, 1, &Options::new())?.wrong.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/checkpoints.md` specifies the file format.

mod audit;
mod estimate;
mod fault;
mod format;
mod journal;
mod ledger;
mod merge;
mod plan_text;
mod reader;
mod resume;
mod shard;

pub use audit::{Audit, WrongUnit, audit};
pub use estimate::estimate;
pub use fault::{Fault, Origin};
pub use merge::{Merged, merge};
pub use resume::{Checkpoint, Resumed, Share};
pub use shard::Shard;
