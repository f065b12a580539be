//! What can be the matter with a checkpoint file. The CSV file of a sweep is a journal too, so the
//! messages up to that of `Locked` must suit both.

use std::io;
use std::path::{Path, PathBuf};

use crate::checkpoint::{Shard, VERSION};
use crate::error::Error;

/// Why a checkpoint file cannot be used. Unless writing to it failed, it is left untouched.
/// Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's comment and message say what its fields are")]
pub enum Fault {
    /// It cannot be opened or read.
    #[error("cannot open or read it: {0}")]
    Read(io::Error),

    /// Writing failed, as on a full disk.
    #[error("cannot write to it: {0}; the records so far are kept")]
    Write(io::Error),

    /// A file has to be created in a folder that allows none.
    #[error("no file can be created in the folder {}: it is read-only", folder.display())]
    #[non_exhaustive]
    ReadOnlyFolder { folder: PathBuf },

    /// Something else changed it during the count. If it lost its name, `rescued` is a copy of it.
    #[error("{change} while it was in use; {}", match (rescued, change) {
        (Some(copy), _) => format!("all of its records are kept in {}", copy.display()),
        (None, Change::Extended) => "run the same command again once that process has ended".into(),
        (None, _) => "run the same command again to redo what was lost".into(),
    })]
    #[non_exhaustive]
    Changed { change: Change, rescued: Option<PathBuf> },

    /// Another process is counting into it.
    #[error("another process is writing to it")]
    Locked,

    /// It is something else.
    #[error("this is not an nq-par checkpoint")]
    NotACheckpoint,

    /// A later release wrote it, with a new `version` of the format or a new `order` of keys.
    #[error("it has {}: upgrade nq-par", match order {
        Some(order) => format!("a newer format, with the order of keys {order:?}"),
        None => format!("the newer format {version}, and this release reads up to {VERSION}"),
    })]
    #[non_exhaustive]
    NewerFormat { version: u32, order: Option<String> },

    /// Its header is cut short or altered, so its records cannot be interpreted.
    #[error("line {line}: the header is damaged: {reason}")]
    #[non_exhaustive]
    DamagedHeader { line: u64, reason: &'static str },

    /// A record is altered. A [repair](crate::checkpoint::Checkpoint::repair) keeps the others.
    #[error("line {line} is damaged: {reason}")]
    #[non_exhaustive]
    DamagedRecord { line: u64, reason: &'static str },

    /// It is for another size of board.
    #[error("it is for n={found}, not n={expected}")]
    #[non_exhaustive]
    OtherBoard { found: u32, expected: u32 },

    /// It is for a board with other squares closed. `has_any` tells whether that board has any.
    #[error("it is for a board with {}", match has_any {
        true => "other constraints: give the same ones as when it was begun",
        false => "no constraints: leave them out, or name a new file",
    })]
    #[non_exhaustive]
    OtherConstraints { has_any: bool },

    /// It is for another shard. A whole count is shard 1/1.
    #[error("it is for shard {found}, not shard {expected}")]
    #[non_exhaustive]
    OtherShard { found: Shard, expected: Shard },

    /// A unit that was chosen for an audit has no record in it, nor in the other files.
    #[error("there is no record of unit {unit} in the files given; the plan has {units} units")]
    #[non_exhaustive]
    NoRecord { unit: u64, units: u64 },

    /// A unit that is to be redone is not one of its shard.
    #[error("unit {unit} is not among the units of its shard, which is {shard}")]
    #[non_exhaustive]
    OtherUnit { unit: u64, shard: Shard },

    /// An audit is to be saved to it, but it is also the only file to be audited.
    #[error("this is the file that is being audited: save the audit to another one")]
    AuditOfItself,

    /// An audit is to be saved to it, but it has a record of a `unit` that is not this audit's.
    #[error(
        "this is a count's own file, or that of another audit, as its record of unit {unit} shows: \
         save the audit to a new file"
    )]
    #[non_exhaustive]
    NotThisAudit { unit: u64 },

    /// Its units are not those of the `other` file.
    #[error("its plan differs from that of {}: the two cut the count into different units, so they cannot be added up", other.display())]
    #[non_exhaustive]
    OtherPlan { other: PathBuf },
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

impl Fault {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error::Checkpoint { path: path.to_owned(), fault: self }
    }
}

/// Names the file that a failure concerns.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, Error>;
}

impl<T> InFile<T> for Result<T, Fault> {
    fn in_file(self, path: &Path) -> Result<T, Error> {
        self.map_err(|fault| fault.at(path))
    }
}
