//! What the rows of `runs.csv` cannot tell: how far a sweep has come, and what a push found.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::csv::refuse_special_file;
use super::row::Provenance;

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    /// That of the last sweep, unless it came to its end.
    pub unfinished: Option<Unfinished>,
    pub pushes: Vec<Push>,
}

#[derive(Serialize, Deserialize)]
pub struct Unfinished {
    /// The runs that are done or skipped.
    pub done: usize,
    pub planned: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Push {
    /// The solver, or the method that counted the largest board.
    pub method: String,
    #[serde(flatten)]
    pub provenance: Provenance,
    pub threads: u32,
    /// Such as `5m`, or `5m in total`.
    pub budget: String,
    pub largest: Option<u32>,
    /// Whether it went on until a board did not fit the budget.
    pub complete: bool,
}

impl Progress {
    pub fn path(runs: &Path) -> PathBuf {
        let mut path = runs.as_os_str().to_owned();
        path.push(".progress");
        path.into()
    }

    pub fn beside(runs: &Path) -> anyhow::Result<Self> {
        let path = Self::path(runs);
        refuse_special_file(&path)?;
        let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(&path)?)?);
        let progress = if path.exists() { read() } else { Ok(Self::default()) };
        progress.with_context(|| {
            format!("cannot read {} (no run is lost if you delete it)", path.display())
        })
    }

    pub fn forget(runs: &Path) -> anyhow::Result<()> {
        let path = Self::path(runs);
        let deleted = if path.exists() { std::fs::remove_file(&path) } else { Ok(()) };
        deleted.with_context(|| format!("cannot delete {}", path.display()))
    }

    /// A push takes the place of an earlier one of the same kind, unless it has less to say.
    pub fn add(&mut self, push: Push) {
        let kind = |push: &Push| (push.method.clone(), push.threads, push.budget.clone());
        let is_alike =
            |old: &&mut Push| kind(old) == kind(&push) && old.provenance == push.provenance;
        match self.pushes.iter_mut().find(is_alike) {
            Some(old) if push.complete || push.largest > old.largest => *old = push,
            Some(_) => {}
            None => self.pushes.push(push),
        }
    }
}
