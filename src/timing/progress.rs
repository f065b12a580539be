//! What the rows of `runs.csv` cannot tell: how far a sweep has come, and what a push found.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::{SeriesName, csv};

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    /// That of the last sweep, unless it came to its end.
    pub unfinished: Option<Unfinished>,
    pub pushes: Vec<Push>,
}

#[derive(Serialize, Deserialize)]
pub struct Unfinished {
    pub done: usize,
    /// This leaves out the runs that a timeout or a wrong answer has made pointless.
    pub planned: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Push {
    /// The solver, or the method that counted the largest board.
    #[serde(flatten)]
    pub name: SeriesName,
    pub threads: u32,
    /// Such as `5m`, or `5m in total`.
    pub budget: String,
    pub largest: Option<u32>,
    /// Whether it went on until a board did not fit the budget.
    pub complete: bool,
}

impl Progress {
    pub fn path(runs: &Path) -> PathBuf {
        OsString::from_iter([runs.as_os_str(), ".progress".as_ref()]).into()
    }

    pub fn beside(runs: &Path) -> anyhow::Result<Self> {
        let path = Self::path(runs);
        csv::refuse_special_file(&path)?;
        let progress = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        let advice = "no run is lost if you delete it";
        progress.with_context(|| format!("cannot read {} ({advice})", path.display()))
    }

    pub fn forget(runs: &Path) -> anyhow::Result<()> {
        let path = Self::path(runs);
        let deleted = if path.exists() { fs::remove_file(&path) } else { Ok(()) };
        deleted.with_context(|| format!("cannot delete {}", path.display()))
    }

    /// Of the pushes with one counter and budget, the one that came furthest is kept.
    pub fn add(&mut self, push: Push) {
        let key = |push: &Push| (push.name.clone(), push.threads, push.budget.clone());
        match self.pushes.iter_mut().find(|old| key(old) == key(&push)) {
            Some(old) if (old.largest, old.complete) > (push.largest, push.complete) => {}
            Some(old) => *old = push,
            None => self.pushes.push(push),
        }
    }
}
