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
    #[cfg(target_os = "linux")]
    if rustix::fs::fstatfs(&file).is_ok_and(|system| is_smb(system.f_type as u32)) {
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

/// Whether statfs(2) gives this number to the first version of SMB, or to the later ones.
#[cfg(target_os = "linux")]
fn is_smb(kind: u32) -> bool {
    matches!(&kind.to_be_bytes(), b"\xffSMB" | b"\xfeSMB")
}

#[cfg(target_os = "linux")]
#[test]
fn a_lock_keeps_out_a_second_writer_except_on_smb() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let _first = open(file.path()).unwrap();
    assert_eq!(open(file.path()).unwrap_err().kind(), ErrorKind::WouldBlock);
    // CIFS_MAGIC_NUMBER, SMB2_MAGIC_NUMBER and NFS_SUPER_MAGIC, from statfs(2).
    assert_eq!([0xFF53_4D42, 0xFE53_4D42, 0x6969].map(is_smb), [true, true, false]);
}
