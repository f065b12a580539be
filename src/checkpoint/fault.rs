//! What can be the matter with a checkpoint file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::Shard;
use super::format::VERSION;
use crate::Error;

/// Why a checkpoint file cannot be used. Unless writing to it failed, it is left untouched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It cannot be opened or read.
    #[error("cannot open or read it: {0}")]
    Read(io::Error),

    /// Writing failed, as on a full disk. The records so far are kept.
    #[error("cannot write to it: {0}; the records so far are kept, and the same command resumes")]
    Write(io::Error),

    /// Another process is counting into it.
    #[error("another process is using this checkpoint")]
    Locked,

    /// It is something else.
    #[error("this is not an nq-par checkpoint")]
    NotACheckpoint,

    /// A later release wrote it.
    #[error(
        "it has format {version}, and this release reads up to format {VERSION}: upgrade nq-par"
    )]
    #[non_exhaustive]
    NewerFormat {
        /// The version of its format.
        version: u32,
    },

    /// Its header is cut short or altered, so its records cannot be interpreted.
    #[error("line {line}: the header is damaged: {reason}")]
    #[non_exhaustive]
    DamagedHeader {
        /// The line, counted from 1.
        line: u64,
        /// What is wrong there.
        reason: &'static str,
    },

    /// A record is altered. [`Checkpoint::repair`](super::Checkpoint::repair) keeps the others.
    #[error("line {line} is damaged: {reason}")]
    #[non_exhaustive]
    DamagedRecord {
        /// The line, counted from 1.
        line: u64,
        /// What is wrong there.
        reason: &'static str,
    },

    /// It is for another board.
    #[error("it is for n={found}, not n={expected}")]
    #[non_exhaustive]
    OtherBoard {
        /// The board of the file.
        found: u32,
        /// The board asked for.
        expected: u32,
    },

    /// It is for another shard. A whole count is shard 1/1.
    #[error("it is for shard {found}, not shard {expected}")]
    #[non_exhaustive]
    OtherShard {
        /// The shard of the file.
        found: Shard,
        /// The shard asked for.
        expected: Shard,
    },

    /// Its units are not those of another file.
    #[error("its plan differs from that of {}, so their units do not add up", other.display())]
    #[non_exhaustive]
    OtherPlan {
        /// That file.
        other: PathBuf,
    },
}

impl Fault {
    pub(super) fn at(self, path: &Path) -> Error {
        Error::Checkpoint { path: path.to_owned(), fault: self }
    }
}

/// A recorded subtotal, and where it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: u64,
    /// The subtotal, in thirds of a solution.
    pub thirds: u128,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} line {} has {}", self.path.display(), self.line, self.thirds)
    }
}
