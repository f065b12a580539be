//! Opening a file so that other writers are kept out, and readers are not.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Fails with [`ErrorKind::WouldBlock`] if there is another writer.
#[cfg(not(windows))]
pub fn open(path: &Path, mut options: OpenOptions) -> io::Result<File> {
    // A writer that the lock misses then adds its lines after ours, and never over them.
    let file = options.append(true).open(path)?;
    match file.try_lock() {
        Err(std::fs::TryLockError::WouldBlock) => Err(ErrorKind::WouldBlock.into()),
        // Some cluster file systems have no locks. That is no reason to refuse the count.
        Ok(()) | Err(std::fs::TryLockError::Error(_)) => Ok(file),
    }
}

/// Fails with [`ErrorKind::WouldBlock`] if there is another writer.
///
/// A lock on Windows would also keep a merge from reading, and a file that is opened for appending
/// cannot be cut. So the file is opened for writing, and shared only for reading.
#[cfg(windows)]
pub fn open(path: &Path, mut options: OpenOptions) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    options.share_mode(FILE_SHARE_READ).open(path).map_err(|error| match error.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => ErrorKind::WouldBlock.into(),
        _ => error,
    })
}
