//! A file that grows by a line for each piece of finished work: a checkpoint, or the CSV file of a
//! sweep. The journal appends to it, notices what others do to it, and replaces it.
//!
//! A lock cannot be relied on. It keeps out neither `rm` nor an editor, and on some cluster file
//! systems not another node either. So the journal knows how long its file must be, and looks.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::{draft_beside, exclusive, folder, free_name, put_in_place};
use crate::error::{Change, Fault};

/// Records are written at once, which is safe from a kill. They are also forced to the disk this
/// often, against a power cut.
const SYNC_EVERY: Duration = Duration::from_secs(1);

pub struct Journal {
    /// As it was given. It must go on naming the file.
    path: PathBuf,
    /// With links resolved, so that replacing the file does not replace a link to it.
    target: PathBuf,
    file: File,
    length: u64,
    unsynced_since: Option<Instant>,
}

impl Journal {
    /// Opens and locks the file, which is created empty if it is missing.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(Fault::NotACheckpoint);
        }
        let file = exclusive::open(path).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => Fault::Locked,
            _ if path.exists() => Fault::Read(error),
            _ => in_folder(path, error, Fault::Read),
        })?;
        let journal = Self {
            path: std::path::absolute(path).map_err(Fault::Read)?,
            target: dunce::canonicalize(path).map_err(Fault::Read)?,
            length: file.metadata().map_err(Fault::Read)?.len(),
            file,
            unsynced_since: None,
        };
        // Another process may have replaced the file between our opening and our locking it.
        journal.is_at_its_path().map_err(Fault::Read)?.then_some(journal).ok_or(Fault::Locked)
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The content, from the start.
    pub fn content(&self) -> Result<&File, Fault> {
        (&self.file).rewind().map(|()| &self.file).map_err(Fault::Read)
    }

    /// Makes the header all that the file holds, and makes the file last.
    pub fn begin(&mut self, header: &str) -> Result<(), Fault> {
        self.cut(0)?;
        self.append(header)?;
        self.sync()?;
        sync_folder(&self.target);
        Ok(())
    }

    /// Drops whatever follows the first `length` bytes, and ends their last line.
    pub fn continue_after(&mut self, length: u64) -> Result<(), Fault> {
        let mut ending = vec![];
        self.file.seek(SeekFrom::Start(length)).map_err(Fault::Read)?;
        (&self.file).take(2).read_to_end(&mut ending).map_err(Fault::Read)?;
        match [&b"\n"[..], b"\r\n"].into_iter().find(|kept| ending.starts_with(kept)) {
            Some(kept) => self.cut(length + kept.len() as u64),
            None => self.cut(length).and_then(|()| self.append("\n")),
        }
    }

    fn cut(&mut self, length: u64) -> Result<(), Fault> {
        self.check_length()?;
        if std::mem::replace(&mut self.length, length) != length {
            self.file.set_len(length).map_err(Fault::Write)?;
        }
        Ok(())
    }

    /// Adds the lines in a single write, so that a kill leaves all of them or none.
    pub fn append(&mut self, lines: &str) -> Result<(), Fault> {
        self.check_length()?;
        self.unsynced_since.get_or_insert_with(Instant::now);
        self.file.seek(SeekFrom::End(0)).map_err(Fault::Write)?;
        if let Err(error) = self.file.write_all(lines.as_bytes()) {
            // Half a record would do no harm, but half a header would.
            let _ = self.file.set_len(self.length);
            return Err(Fault::Write(error));
        }
        self.length += lines.len() as u64;
        Ok(())
    }

    pub fn sync_if_due(&mut self) -> Result<(), Fault> {
        let is_due = self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_EVERY);
        if is_due { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<(), Fault> {
        self.unsynced_since.take().map_or(Ok(()), |_| super::sync(&self.file).map_err(Fault::Write))
    }

    /// Fails unless the path still names our file, with nothing added or taken away. A file that
    /// has lost its name is still open here, so it is copied before it is gone for good.
    pub fn check(&self) -> Result<(), Fault> {
        let change = match self.is_at_its_path() {
            Ok(true) => return self.check_length(),
            Ok(false) => Change::Replaced,
            Err(error) if error.kind() == ErrorKind::NotFound => Change::Removed,
            Err(error) => return Err(Fault::Read(error)),
        };
        Err(Fault::Changed { change, rescued: self.copy("rescued").ok() })
    }

    fn is_at_its_path(&self) -> io::Result<bool> {
        // Opening a pipe that has taken the name could block.
        Ok(self.path.metadata()?.is_file()
            && Handle::from_file(self.file.try_clone()?)? == Handle::from_path(&self.path)?)
    }

    fn check_length(&self) -> Result<(), Fault> {
        let change = match self.file.metadata().map_err(Fault::Read)?.len() {
            length if length < self.length => Change::Shortened,
            length if length > self.length => Change::Extended,
            _ => return Ok(()),
        };
        Err(Fault::Changed { change, rescued: None })
    }

    /// An empty file beside ours, which can [`replace`](Self::replace) it.
    pub fn draft(&self) -> Result<NamedTempFile, Fault> {
        draft_beside(&self.target, self.file.metadata().ok())
            .map_err(|error| in_folder(&self.target, error, Fault::Write))
    }

    /// Gives the file the content of the `draft`, in one step: a failure or a kill leaves it either
    /// as it was or complete. With an `ending`, it is first copied to `FILE.ending`, and the path of
    /// that copy is returned.
    pub fn replace(
        self,
        draft: NamedTempFile,
        ending: Option<&str>,
    ) -> Result<(Self, Option<PathBuf>), Fault> {
        super::sync(draft.as_file()).map_err(Fault::Write)?;
        let copy = ending.map(|ending| self.copy(ending)).transpose()?;
        self.check()?;
        let Self { path, target, file, .. } = self;
        if cfg!(windows) {
            drop(file); // As we have it open, it is shared only for reading, and cannot be replaced.
        }
        put_in_place(draft, &target).map_err(Fault::Write)?;
        sync_folder(&target);
        Ok((Self::open(&path)?, copy))
    }

    /// Copies the file to a [`free_name`].
    fn copy(&self, ending: &str) -> Result<PathBuf, Fault> {
        let draft = self.draft()?;
        io::copy(&mut self.content()?, &mut draft.as_file()).map_err(Fault::Write)?;
        super::sync(draft.as_file()).map_err(Fault::Write)?;
        let free = free_name(&self.target, ending);
        put_in_place(draft, &free).map_err(Fault::Write)?;
        sync_folder(&free);
        Ok(free)
    }
}

/// Makes a new name last through a power cut, on the systems that can sync a folder.
fn sync_folder(path: &Path) {
    let _ = File::open(folder(path)).and_then(|folder| super::sync(&folder));
}

/// The error for a failure to create a file at or beside `path`.
fn in_folder(path: &Path, error: io::Error, otherwise: fn(io::Error) -> Fault) -> Fault {
    match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            Fault::ReadOnlyFolder { folder: folder(path).to_owned() }
        }
        _ => otherwise(error),
    }
}
