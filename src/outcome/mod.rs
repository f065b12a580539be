//! How a call ends: with an error, or stopped. Beside those stand the plain values that they name.
//!
//! Counting and checkpoints share one [`Error`], so it and all that it holds stand below them both.

mod error;
mod fault;
mod format;
mod messages;
mod setup;
mod shard;
mod stop;

pub use error::Error;
pub use fault::{Change, Fault, Origin};
pub use format::Format;
pub use setup::{MAX_THREADS, Setup};
pub use shard::Shard;
pub use stop::{Progress, Stop, StopCause};
