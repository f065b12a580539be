//! Earlier audits, checked against the records as they are now.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use nq_par::checkpoint::{Merged, Recorded};

use crate::cli::findings::{Findings, RecomputedJson};

pub struct Audits<'a>(pub Vec<(&'a Path, Findings)>);

impl<'a> Audits<'a> {
    pub fn read(paths: &'a [PathBuf]) -> anyhow::Result<Self> {
        let read = |path: &'a PathBuf| Ok((path.as_path(), Findings::read(path)?));
        paths.iter().map(read).collect::<anyhow::Result<_>>().map(Self)
    }

    fn recomputed(&self) -> impl Iterator<Item = (&Path, &RecomputedJson)> {
        self.0.iter().flat_map(|(path, audit)| audit.recomputed.iter().map(|found| (*path, found)))
    }

    pub fn units(&self) -> Vec<u64> {
        self.recomputed().map(|(_, found)| found.unit).collect()
    }

    /// Given the `records` of the [`units`](Self::units), the number that owe their second method
    /// to an audit. Fails if an audit contradicts a record.
    pub fn confirm(&self, merged: &Merged, records: &[Option<Recorded>]) -> anyhow::Result<u64> {
        for (path, audit) in &self.0 {
            ensure!(audit.plan == merged.plan, "{} is the audit of another plan", path.display());
        }
        let mut confirmed = HashSet::<u64>::new();
        for ((path, found), record) in self.recomputed().zip(records) {
            let RecomputedJson { unit, thirds, .. } = found;
            let Some(Recorded { thirds: recorded, methods, .. }) = record else { continue };
            if *thirds != recorded.to_string() {
                bail!(
                    "unit {unit} is recorded as {recorded}, but the audit {} found {}",
                    path.display(),
                    thirds.escape_debug()
                );
            }
            // With records by two methods, a unit owes nothing to an audit.
            let makers = Vec::from_iter(methods.iter().map(|method| method.name()));
            let is_second = makers.len() < 2 && found.is_second_to(&makers);
            confirmed.extend(is_second.then_some(*unit));
        }
        Ok(confirmed.len() as u64)
    }
}
