//! A file that a result is kept in. It is checked before the work, and written after it.

use std::fs::{self, File, OpenOptions};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

const CHECKPOINT: &str = "nq-par checkpoint";

pub struct Destination<'a>(&'a Path);

impl<'a> Destination<'a> {
    /// Refuses a path that cannot be written, or at the cost of a checkpoint or of the `inputs`.
    pub fn new(path: &'a Path, inputs: &[&[PathBuf]]) -> anyhow::Result<Self> {
        let check = || {
            if path.is_file() || path.is_dir() {
                let mut start = vec![];
                File::open(path)?.take(32).read_to_end(&mut start)?;
                // As after `--report *.nq`, where the name was forgotten.
                ensure!(
                    !String::from_utf8_lossy(&start).contains(CHECKPOINT),
                    "it is a checkpoint"
                );
                let is_same = |input: &PathBuf| {
                    input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
                };
                ensure!(!inputs.iter().copied().flatten().any(is_same), "it is also to be read");
                OpenOptions::new().write(true).open(path)?;
            } else if !path.exists() {
                File::create_new(path).context("no file can be created in its folder")?;
                fs::remove_file(path)?;
            }
            Ok(())
        };
        check().with_context(|| format!("cannot write to {}", path.display()))?;
        Ok(Self(path))
    }

    pub fn write(&self, text: &str) -> anyhow::Result<()> {
        fs::write(self.0, text).with_context(|| format!("cannot write to {}", self.0.display()))
    }
}
