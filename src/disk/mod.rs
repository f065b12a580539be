//! Writing files so that neither a kill, a full disk nor a second writer loses anything, in ways
//! that also suit network shares.

mod exclusive;
mod journal;

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

pub use journal::Journal;
#[cfg(unix)]
use rustix::io::Errno;
use tempfile::NamedTempFile;

/// The folder that a file is in.
pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether both paths lead to one regular file. A pipe is not opened, since that could wait forever.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// The first free name of `FILE.ending`, `FILE.ending-2` and so on.
pub fn free_name(file: &Path, ending: &str) -> PathBuf {
    let mut names = (1..).map(|copy: u64| {
        let mut name = file.as_os_str().to_owned();
        name.push(if copy == 1 { format!(".{ending}") } else { format!(".{ending}-{copy}") });
        PathBuf::from(name)
    });
    names.find(|path| !path.exists()).expect("the names never end")
}

/// An empty file beside `path`, to take its place once it is complete. It gets the owner and the
/// permissions of the `old` file. Until then it has no lasting name, so a failure leaves nothing.
pub fn draft_beside(path: &Path, old: Option<Metadata>) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .prefix(".nq-par-")
        .make_in(folder(path), |path| File::create_new(path))?;
    if let Some(old) = old {
        // Only some users may give a file away, and some shares have no permissions to set.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = (fchown(&draft, None, Some(old.gid())), fchown(&draft, Some(old.uid()), None));
        }
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(draft)
}

/// Gives a draft its lasting name. On Windows `TempPath::persist` would fail while a reader has
/// the old file open.
pub fn put_in_place(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let mut draft = draft.into_temp_path();
    std::fs::rename(&draft, path).inspect(|()| draft.disable_cleanup(true))
}

/// Makes what was written last through a power cut, as far as the file system can.
pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS that is `F_FULLFSYNC`, which most SMB shares refuse, though they take an `fsync`.
    #[cfg(unix)]
    if is_unsupported(&synced) {
        let synced = rustix::fs::fsync(file).map_err(Into::into);
        return if is_unsupported(&synced) { Ok(()) } else { synced };
    }
    synced
}

/// Whether a call failed only because the file system does not have it.
#[cfg(unix)]
fn is_unsupported(outcome: &io::Result<()>) -> bool {
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY, Errno::NOSYS];
    let code = outcome.as_ref().err().and_then(Errno::from_io_error);
    code.is_some_and(|code| refusals.contains(&code))
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_without_sync_is_no_failure_but_a_full_or_broken_one_is() {
    // Linux refuses to sync a device, as a share may refuse to sync a file.
    let device = File::open("/dev/null").unwrap();
    assert!(device.sync_all().is_err() && sync(&device).is_ok());
    let is_passed_over = |code: Errno| is_unsupported(&Err(code.into()));
    assert_eq!([Errno::NOTSUP, Errno::IO, Errno::NOSPC].map(is_passed_over), [true, false, false]);
}
