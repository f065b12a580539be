//! What can be the matter with a checkpoint file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::Error;
use super::{Format, Shard};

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

    /// A file has to be created in a folder that allows none.
    #[error("no file can be created in the folder {}: it is read-only", folder.display())]
    #[non_exhaustive]
    ReadOnlyFolder {
        /// The folder.
        folder: PathBuf,
    },

    /// Something else changed it during the count.
    #[error("{change} during the count; {}", way_on(*change, rescued.as_deref()))]
    #[non_exhaustive]
    Changed {
        /// What happened to it.
        change: Change,
        /// A copy with all of its records, if it lost its name and one could be made.
        rescued: Option<PathBuf>,
    },

    /// Another process is counting into it.
    #[error("another process is using this checkpoint")]
    Locked,

    /// It is something else.
    #[error("this is not an nq-par checkpoint")]
    NotACheckpoint,

    /// A later release wrote it.
    #[error("{}: upgrade nq-par", novelty(*version, order.as_deref()))]
    #[non_exhaustive]
    NewerFormat {
        /// The version of its format.
        version: u32,
        /// The order of keys that is new, if the version is not.
        order: Option<String>,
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

    /// A record is altered. [`Checkpoint::repair`](crate::checkpoint::Checkpoint::repair) keeps the others.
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

    /// It is for the same size of board, with other squares open.
    #[error("it is for a board with {}: resume it with the constraints that it was begun with",
        if *has_any { "other constraints" } else { "no constraints" })]
    #[non_exhaustive]
    OtherConstraints {
        /// Whether the board of the file has a closed square.
        has_any: bool,
    },

    /// Format 1 was asked for a board with closed squares.
    #[error("format 1 cannot hold constraints")]
    ConstraintsInFormat1,

    /// It is for another shard. A whole count is shard 1/1.
    #[error("it is for shard {found}, not shard {expected}")]
    #[non_exhaustive]
    OtherShard {
        /// The shard of the file.
        found: Shard,
        /// The shard asked for.
        expected: Shard,
    },

    /// A unit that was chosen for an audit has no record in it, nor in the other files.
    #[error("there is no record of unit {unit} in the files given; the plan has {units} units")]
    #[non_exhaustive]
    NoRecord {
        /// The unit.
        unit: u64,
        /// The units of the plan, which count from 0.
        units: u64,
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

fn novelty(version: u32, order: Option<&str>) -> String {
    let known = Format::default().version();
    match order {
        Some(order) => format!("it has a newer format, with the order of keys {order:?}"),
        None => format!("it has the newer format {version}, and this release reads up to {known}"),
    }
}

/// What something else did to the file of a running count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Change {
    /// Nothing has its name any more.
    #[error("it was deleted or moved")]
    Removed,
    /// Another file has its name.
    #[error("it was replaced by another file")]
    Replaced,
    /// It has become shorter.
    #[error("it was cut short")]
    Shortened,
    /// It has become longer, as when a second count runs where locks do not work.
    #[error("another process wrote to it")]
    Extended,
    /// It no longer reads as it was written.
    #[error("it was overwritten")]
    Overwritten,
}

fn way_on(change: Change, rescued: Option<&Path>) -> String {
    match rescued {
        Some(copy) => format!("all of its records are kept in {}", copy.display()),
        None if change == Change::Extended => "this one gives way, and its records are kept".into(),
        None => "the same command redoes what is lost".into(),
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
