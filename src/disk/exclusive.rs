//! Opening a file so that other writers are kept out, and readers are not. The file is created if it
//! is missing, and another writer gives [`ErrorKind::WouldBlock`].

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Some cluster file systems have no locks, and some have only locks that keep readers out too.
/// There the file stays unlocked, so a writer must also watch the length of its file.
///
/// A writer that the lock misses adds its lines after ours, and not over them. NFS cannot promise
/// that, but a line that was written over fails its checksum, and its unit is redone by a repair.
#[cfg(not(windows))]
pub fn open(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).append(true).create(true).open(path)?;
    // Locks keep readers out on the SMB shares that Linux mounts: see "CIFS details" in flock(2).
    // The numbers are `CIFS_MAGIC_NUMBER` and `SMB2_MAGIC_NUMBER`, from statfs(2).
    #[cfg(target_os = "linux")]
    if let Ok(0xFF53_4D42 | 0xFE53_4D42) = rustix::fs::fstatfs(&file).map(|fs| fs.f_type as u32) {
        return Ok(file);
    }
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    if is_taken { Err(ErrorKind::WouldBlock.into()) } else { Ok(file) }
}

/// A lock on Windows would also keep a merge from reading, and a file that is opened for appending
/// cannot be cut. So the file is opened for writing, and shared only for reading.
#[cfg(windows)]
pub fn open(path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false).share_mode(FILE_SHARE_READ);
    options.open(path).map_err(|error| match error.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => ErrorKind::WouldBlock.into(),
        _ => error,
    })
}
