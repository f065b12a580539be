//! Opening a file so that other writers are kept out, and readers are not.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Fails with [`ErrorKind::WouldBlock`] if there is another writer.
pub fn open(path: &Path, options: OpenOptions) -> io::Result<File> {
    let file = open_to_write(path, options)?;
    if lock(&file) { Ok(file) } else { Err(ErrorKind::WouldBlock.into()) }
}

/// A writer that the lock misses adds its lines after ours, and not over them. NFS cannot promise
/// that, but a line that was written over fails its checksum, and its unit is redone by a repair.
#[cfg(not(windows))]
fn open_to_write(path: &Path, mut options: OpenOptions) -> io::Result<File> {
    options.append(true).open(path)
}

/// A lock on Windows would also keep a merge from reading, and a file that is opened for appending
/// cannot be cut. So the file is opened for writing, and shared only for reading.
#[cfg(windows)]
fn open_to_write(path: &Path, mut options: OpenOptions) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    options.share_mode(FILE_SHARE_READ).open(path).map_err(|error| match error.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => ErrorKind::WouldBlock.into(),
        _ => error,
    })
}

/// Locks a file against other writers. It is false if one of them has it already.
///
/// Some cluster file systems have no locks, and some have only locks that keep readers out too.
/// There the file stays unlocked, so a writer must also watch the length of its file.
fn lock(file: &File) -> bool {
    locks_bar_readers(file) || !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// They do on Windows, and on the SMB shares that Linux mounts: see "CIFS details" in flock(2).
fn locks_bar_readers(file: &File) -> bool {
    #[cfg(target_os = "linux")]
    let is_on_smb = rustix::fs::fstatfs(file).is_ok_and(|system| is_smb(system.f_type as u32));
    #[cfg(not(target_os = "linux"))]
    let (is_on_smb, _) = (false, file);
    cfg!(windows) || is_on_smb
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
    assert!(lock(file.as_file()) && !lock(&file.reopen().unwrap()));
    // CIFS_MAGIC_NUMBER, SMB2_MAGIC_NUMBER and NFS_SUPER_MAGIC, from statfs(2).
    assert_eq!([0xFF53_4D42, 0xFE53_4D42, 0x6969].map(is_smb), [true, true, false]);
}
