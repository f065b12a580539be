//! What can be the matter with a checkpoint file.

use std::io;
use std::path::{Path, PathBuf};

use super::{Error, Shard};

/// Why a checkpoint file cannot be used. Unless writing to it failed, it is left untouched.
#[derive(Debug)]
#[non_exhaustive]
pub enum Fault {
    /// It cannot be opened or read.
    Read(io::Error),

    /// Writing failed, as on a full disk. The records so far are kept.
    Write(io::Error),

    /// A file has to be created in a folder that allows none.
    #[non_exhaustive]
    ReadOnlyFolder {
        /// The folder.
        folder: PathBuf,
    },

    /// Something else changed it during the count.
    #[non_exhaustive]
    Changed {
        /// What happened to it.
        change: Change,
        /// A copy with all of its records, if it lost its name and one could be made.
        rescued: Option<PathBuf>,
    },

    /// Another process is counting into it.
    Locked,

    /// It is something else.
    NotACheckpoint,

    /// A later release wrote it.
    #[non_exhaustive]
    NewerFormat {
        /// The version of its format.
        version: u32,
        /// The order of keys that is new, if the version is not.
        order: Option<String>,
    },

    /// Its header is cut short or altered, so its records cannot be interpreted.
    #[non_exhaustive]
    DamagedHeader {
        /// The line, counted from 1.
        line: u64,
        /// What is wrong there.
        reason: &'static str,
    },

    /// A record is altered. [`Checkpoint::repair`](crate::checkpoint::Checkpoint::repair) keeps the others.
    #[non_exhaustive]
    DamagedRecord {
        /// The line, counted from 1.
        line: u64,
        /// What is wrong there.
        reason: &'static str,
    },

    /// It is for another board.
    #[non_exhaustive]
    OtherBoard {
        /// The board of the file.
        found: u32,
        /// The board asked for.
        expected: u32,
    },

    /// It is for the same size of board, with other squares open.
    #[non_exhaustive]
    OtherConstraints {
        /// Whether the board of the file has a closed square.
        has_any: bool,
    },

    /// Format 1 was asked for a board with closed squares.
    ConstraintsInFormat1,

    /// It is for another shard. A whole count is shard 1/1.
    #[non_exhaustive]
    OtherShard {
        /// The shard of the file.
        found: Shard,
        /// The shard asked for.
        expected: Shard,
    },

    /// A unit that was chosen for an audit has no record in it, nor in the other files.
    #[non_exhaustive]
    NoRecord {
        /// The unit.
        unit: u64,
        /// The units of the plan, which count from 0.
        units: u64,
    },

    /// Its units are not those of another file.
    #[non_exhaustive]
    OtherPlan {
        /// That file.
        other: PathBuf,
    },
}

impl std::error::Error for Fault {}

impl Fault {
    pub(crate) fn at(self, path: &Path) -> Error {
        let fault = match self {
            // A stop, which came while the file was read.
            Self::Read(error) => match error.downcast() {
                Ok(stopped) => return stopped,
                Err(error) => Self::Read(error),
            },
            fault => fault,
        };
        Error::Checkpoint { path: path.to_owned(), fault }
    }
}

/// What something else did to the file of a running count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Nothing has its name any more.
    Removed,
    /// Another file has its name.
    Replaced,
    /// It has become shorter.
    Shortened,
    /// It has become longer, as when a second count runs where locks do not work.
    Extended,
    /// It no longer reads as it was written.
    Overwritten,
}

impl std::error::Error for Change {}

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
