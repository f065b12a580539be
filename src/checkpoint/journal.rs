//! A checkpoint file that is locked for writing: replacing it whole, and appending to it.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::Fault;
use super::reader::Reader;

/// Records are written at once, which is safe from a kill. They are also forced to the disk this
/// often, against a power cut.
const SYNC_EVERY: Duration = Duration::from_secs(1);

pub struct Journal {
    /// With links resolved, so that replacing the file does not replace a link to it.
    path: PathBuf,
    file: File,
    unsynced_since: Option<Instant>,
}

fn lock(file: &File) -> Result<(), Fault> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Fault::Locked),
        // Some cluster file systems have no locks. That is no reason to refuse the count.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

impl Journal {
    /// Opens and locks the file, which is created empty if it is missing.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(Fault::Read)?;
        if !file.metadata().map_err(Fault::Read)?.is_file() {
            return Err(Fault::NotACheckpoint);
        }
        lock(&file)?;
        // Another process may have replaced the file between our opening and our locking it.
        let is_current = || Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?);
        if !is_current().map_err(Fault::Read)? {
            return Err(Fault::Locked);
        }
        Ok(Self { path: path.canonicalize().map_err(Fault::Read)?, file, unsynced_since: None })
    }

    /// Reads from the start. `None` for an empty file.
    pub fn reader(&self) -> Result<Option<Reader<&File>>, Fault> {
        (&self.file).rewind().map_err(Fault::Read)?;
        Reader::new(&self.file)
    }

    /// Atomically gives the file the content that `write` makes. The lock is never let go.
    pub fn replace(
        &mut self,
        write: impl FnOnce(&Self, &mut dyn Write) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let draft =
            tempfile::NamedTempFile::with_prefix_in(".nq-par-", folder).map_err(Fault::Write)?;
        lock(draft.as_file())?;
        let mut writer = BufWriter::new(draft.as_file());
        write(self, &mut writer)?;
        writer.flush().map_err(Fault::Write)?;
        drop(writer);
        let install = || {
            draft.as_file().set_permissions(self.file.metadata()?.permissions())?;
            draft.as_file().sync_all()?;
            let file = draft.persist(&self.path)?;
            // Not every system can sync a folder. The rename is atomic all the same.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
            Ok(file)
        };
        self.file = install().map_err(Fault::Write)?;
        Ok(())
    }

    /// Copies the file to the first free name of `FILE.damaged`, `FILE.damaged-2` and so on.
    pub fn back_up(&self) -> Result<PathBuf, Fault> {
        let name = |copy| if copy == 1 { "damaged".to_owned() } else { format!("damaged-{copy}") };
        let mut names = (1..).map(|copy: u64| self.path.with_added_extension(name(copy)));
        let free = names.find(|path| !path.exists()).expect("the names never end");
        std::fs::copy(&self.path, &free).map_err(Fault::Write)?;
        Ok(free)
    }

    /// Drops whatever follows the first `length` bytes, and ends their last line.
    pub fn continue_after(&mut self, length: u64) -> Result<(), Fault> {
        let mut tidy = || {
            let mut ending = vec![];
            self.file.seek(SeekFrom::Start(length))?;
            io::copy(&mut io::Read::take(&self.file, 2), &mut ending)?;
            let kept = [&b"\n"[..], b"\r\n"]
                .into_iter()
                .find(|kept| ending.starts_with(kept))
                .unwrap_or_default();
            self.file.set_len(length + kept.len() as u64)?;
            self.file.seek(SeekFrom::End(0))?;
            if kept.is_empty() { self.file.write_all(b"\n") } else { Ok(()) }
        };
        tidy().map_err(Fault::Write)
    }

    pub fn append(&mut self, line: &str) -> Result<(), Fault> {
        self.unsynced_since.get_or_insert_with(Instant::now);
        self.file.write_all(line.as_bytes()).map_err(Fault::Write)
    }

    pub fn sync_if_due(&mut self) -> Result<(), Fault> {
        let is_due = self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_EVERY);
        if is_due { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<(), Fault> {
        self.unsynced_since.take().map_or(Ok(()), |_| self.file.sync_data()).map_err(Fault::Write)
    }
}
