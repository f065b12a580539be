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
mod combined;
mod estimate;
mod evidence;
mod header;
mod lines;
mod merge;
mod plan_text;
mod reader;
mod record;
mod resume;
mod runs;
mod saved;
mod shard;
mod writer;

pub use audit::{Audit, Recomputed, Selection, WrongUnit, audit};
pub use estimate::{Attempt, GOOD_SAMPLE, attempt};
pub use evidence::{Ledger, Support};
pub(crate) use header::VERSION;
#[doc(hidden)]
pub use header::is_first_line;
pub use merge::{Merged, merge};
pub use reader::Origin;
pub use record::Note;
pub use resume::{Checkpoint, Resumed, Share};
pub use runs::Run;
pub use shard::Shard;

use self::combined::Combined;
use self::header::Header;
use self::reader::Reader;
use self::record::{Entry, Record};
use self::saved::Saved;
pub use crate::error::{Change, Fault};
