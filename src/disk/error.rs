//! What can go wrong with a [`Journal`](super::Journal).

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("cannot open or read it: {0}")]
    Read(io::Error),
    #[error("cannot write to it: {0}")]
    Write(io::Error),
    #[error("no file can be created in the folder {}: it is read-only", .0.display())]
    ReadOnlyFolder(PathBuf),
    #[error("{change} while it was in use; {}", change.way_on(rescued.as_deref()))]
    Changed { change: Change, rescued: Option<PathBuf> },
    #[error("another process is writing to it")]
    Locked,
    #[error("it is not a regular file")]
    NotAFile,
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

impl Change {
    /// What the user can do about it.
    pub(crate) fn way_on(self, rescued: Option<&Path>) -> String {
        match rescued {
            Some(copy) => format!("all of its records are kept in {}", copy.display()),
            None if self == Self::Extended => {
                "run the same command again once that process has ended".into()
            }
            None => "run the same command again to redo what was lost".into(),
        }
    }
}
