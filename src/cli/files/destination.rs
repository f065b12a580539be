//! The one way in which a result gets into a file.
//!
//! A [`Destination`] is checked before the work starts, and again before it is written, since a
//! night may lie between the two. The text is written beside the file and then takes its name, so
//! that a full disk or a kill leaves the earlier file whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use nq_par::{checkpoint, disk};
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::cli::print::{self, note};
use crate::timing::{csv, ours};

/// So much of a file is read to tell whether it is a checkpoint or the CSV file of a sweep.
const BEGINNING: u64 = 1 << 16;

/// No report or plot is larger.
const LARGEST_RESULT: u64 = 1 << 28;

/// Linux follows no longer chain of links.
const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Named,
    /// A page or a plot whose name the program chose. It replaces only an earlier one of ours.
    Chosen,
    /// Like a named file, but the text is added to what it holds.
    Log,
}

pub struct Destination {
    path: PathBuf,
    inputs: Vec<PathBuf>,
    kind: Kind,
}

impl Destination {
    /// A file that the user named. It is replaced, unless it is one of the command's `inputs`, a
    /// checkpoint or the CSV file of a sweep. It may also be a pipe or a device.
    pub fn named(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        Self::new(path, inputs, Kind::Named)
    }

    /// Fails now, before any work is done, if the file cannot or must not be written.
    pub fn new(path: &Path, inputs: &[PathBuf], kind: Kind) -> anyhow::Result<Self> {
        let this = Self { path: path.to_owned(), inputs: inputs.to_vec(), kind };
        let check = || match this.target()? {
            Target::File(path) => draft_for(&path).map(drop),
            Target::Stream | Target::Stdout | Target::Stderr => Ok(()),
        };
        check().with_context(|| this.failure()).map(|()| this)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, text: &str) -> anyhow::Result<()> {
        let text = if self.kind == Kind::Chosen { &ours::marked(text) } else { text };
        let write = || match self.target()? {
            Target::File(path) => self.replace(&path, text),
            Target::Stream => {
                let mut stream = File::options().append(true).create(true).open(&self.path)?;
                Ok(stream.write_all(text.as_bytes())?)
            }
            Target::Stdout => print::even_if_unread(print::write(text)),
            Target::Stderr => Ok(io::stderr().write_all(text.as_bytes())?),
        };
        write().with_context(|| self.failure())
    }

    /// The file that would be replaced, unless there is nothing in it. Work that did not finish must
    /// look at it first.
    pub fn earlier(&self) -> Option<&Path> {
        let is_replaced = matches!(Target::of(&self.path), Ok(Target::File(_)));
        (is_replaced && self.path.metadata().is_ok_and(|file| file.len() > 0)).then_some(&self.path)
    }

    /// Deletes what would be replaced, for a result that there no longer is.
    pub fn delete(&self) -> anyhow::Result<()> {
        let delete = || match self.target()? {
            Target::File(path) if path.exists() && !self.set_aside(&path)? => {
                Ok(fs::remove_file(path)?)
            }
            _ => anyhow::Ok(()),
        };
        delete().with_context(|| format!("cannot delete {}", self.path.display()))
    }

    fn replace(&self, path: &Path, text: &str) -> anyhow::Result<()> {
        let draft = draft_for(path)?;
        draft.as_file().write_all(text.as_bytes())?;
        disk::sync(draft.as_file())?;
        self.set_aside(path)?;
        #[cfg(unix)]
        let names = path.metadata().map_or(1, |old| std::os::unix::fs::MetadataExt::nlink(&old));
        #[cfg(not(unix))]
        let names = 1;
        if names > 1 {
            drop(draft);
        } else {
            match disk::put_in_place(draft, path) {
                Err(error) if error.kind() == ErrorKind::ResourceBusy => {}
                outcome => return Ok(outcome?),
            }
        }
        // A new file would part from its hard links, and cannot take the place of one that is mounted
        // into a container. These are written over, now that the draft has shown that there is room.
        let mut file = File::options().write(true).open(path)?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)?;
        Ok(disk::sync(&file)?)
    }

    /// Renames a page or a plot that has no checksum, since it may hold notes. Tells whether it did.
    fn set_aside(&self, path: &Path) -> io::Result<bool> {
        let is_old = self.kind == Kind::Chosen && path.exists() && ours::is_old(&self.text(path)?);
        if is_old {
            let kept = disk::free_name(path, "original");
            fs::rename(path, &kept)?;
            note!("{} was made by an old release, and is now {}", path.display(), kept.display());
        }
        Ok(is_old)
    }

    /// As much of a file as it takes to tell what it is.
    fn text(&self, path: &Path) -> io::Result<String> {
        let length = if self.kind == Kind::Chosen { LARGEST_RESULT } else { BEGINNING };
        let mut bytes = vec![];
        File::open(path)?.take(length).read_to_end(&mut bytes)?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn failure(&self) -> String {
        format!("cannot write to {}", self.path.display())
    }

    /// Where the text would go, provided that nothing is lost by it.
    fn target(&self) -> anyhow::Result<Target> {
        ensure!(!self.path.is_dir(), "it is a folder");
        let target = Target::of(&self.path)?;
        match (&target, self.kind) {
            (Target::File(path), _) if path.exists() => self.refuse_a_loss(path)?,
            (Target::Stream, Kind::Chosen) => bail!("it is not a regular file"),
            // A descriptor may stand for any file, though not every system lets it be read.
            (Target::Stream, _) if self.path.is_file() && File::open(&self.path).is_ok() => {
                self.refuse_a_loss(&self.path)?;
            }
            _ => {}
        }
        let is_log = self.kind == Kind::Log && matches!(target, Target::File(_));
        Ok(if is_log { Target::Stream } else { target })
    }

    fn refuse_a_loss(&self, path: &Path) -> anyhow::Result<()> {
        let is_same = |input: &PathBuf| disk::is_same_file(input, path);
        let is_input = self.inputs.iter().chain(&std::env::current_exe().ok()).any(is_same);
        let (text, is_chosen) = (self.text(path)?, self.kind == Kind::Chosen);
        let loss = if text.lines().any(checkpoint::is_first_line) {
            "it is a checkpoint"
        } else if is_input {
            "it is an input of this command"
        } else if is_chosen && !text.is_empty() && !ours::is_ours(&text) {
            "it was not made by nq-par, or has been edited since"
        } else if !is_chosen && csv::is_of_a_sweep(&text) {
            "it holds the runs of a sweep"
        } else {
            return Ok(());
        };
        ensure!(is_chosen, "{loss}. Give another name for the result");
        bail!("{loss}. Rename or move it, and run the command again")
    }
}

/// What a path leads to.
enum Target {
    /// A regular file, which need not exist yet. Its path is no link, so replacing it keeps the links.
    File(PathBuf),
    /// What is added to: a log, a pipe, a device, or a descriptor such as `/dev/fd/3`.
    Stream,
    /// These may go to a regular file too, where the text belongs among the rest of the output.
    Stdout,
    Stderr,
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if path.exists() && !path.is_file() {
            return Ok(if path == Path::new("/dev/stdout") { Self::Stdout } else { Self::Stream });
        }
        match Handle::from_path(path).ok() {
            file @ Some(_) if file == Handle::stdout().ok() => return Ok(Self::Stdout),
            file @ Some(_) if file == Handle::stderr().ok() => return Ok(Self::Stderr),
            _ => {}
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
                return Ok(Self::Stream);
            }
            let Ok(link) = fs::read_link(&path) else { return Ok(Self::File(path)) };
            path = disk::folder(&path).join(link);
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }
}

/// An empty file beside `path`, with its permissions. It fails where writing to `path` would.
fn draft_for(path: &Path) -> anyhow::Result<NamedTempFile> {
    let old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?.metadata()?),
    };
    ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "that is a folder's name");
    disk::draft_beside(path, old).context("no file can be created in its folder")
}
