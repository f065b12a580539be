//! Adding a row to `runs.csv` as each run ends.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::rc::Rc;

use anyhow::Context;
use csv::StringRecord;
use encoding_rs::UTF_8;
use itertools::Itertools;
use nq_par::disk::Journal;

use super::{COLUMNS, Dialect, NAME, Runs, STRAY_BYTE, cell, columns};
use crate::timing::row::MOST_REPEATS;
use crate::timing::{Counter, Measured, Progress, Provenance, RunRow, Setting, SweepRun};

pub struct Appender {
    pub runs: Runs,
    journal: Journal,
    /// That of the new runs of our methods, and of each solver by its name.
    ours: Rc<Provenance>,
    solvers: HashMap<String, Rc<Provenance>>,
}

impl Appender {
    /// Reads the file in a folder, and leaves it ready for a row: in the plain form, and with a line
    /// ending after its last whole row. It takes the name and the version of each solver to be timed.
    pub fn open(folder: &Path, solvers: Vec<(String, String)>) -> anyhow::Result<Self> {
        let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        probe.with_context(|| format!("cannot write to the folder {}", folder.display()))?;
        let path = folder.join(NAME);
        super::refuse_special_file(&path)?;
        let name = path.display().to_string();
        let mut journal = Journal::open(&path).context(name.clone())?;
        let mut bytes = super::read_bytes(journal.content()?).context(name.clone())?;
        let (text, _, is_lossy) = UTF_8.decode(&bytes);
        let mut text = text.into_owned();
        if super::is_unbegun(&text) {
            // What an earlier file of runs has left beside it does not hold for a new one.
            Progress::beside(&path).and_then(|_| Progress::forget(&path))?;
            text = COLUMNS.join(",") + "\n";
            journal.begin(&text).context(name.clone())?;
            bytes = text.clone().into();
        }

        let mut runs = Runs::read(&path, &text, is_lossy)?;
        let mut plain = line(&runs.dialect, None, &runs.dialect.header.typed)?;
        if !bytes.starts_with(plain.as_bytes()) || runs.dialect.mark == Some(',') {
            for (row, record) in runs.rows.iter().zip(runs.dialect.records(&text)) {
                plain += &line(&runs.dialect, Some(row), &record.typed)?;
            }
            runs = Runs { warnings: runs.warnings, ..Runs::read(&path, &plain, false)? };
            let has_loss = is_lossy && plain.contains(STRAY_BYTE);
            let loss = if has_loss { ", without the letters that were not UTF-8" } else { "" };
            bytes = plain.into();
            let draft = journal.draft().context(name.clone())?;
            draft.as_file().write_all(&bytes).context(format!("{name}: cannot write to it"))?;
            let original;
            (journal, original) = journal.replace(draft, Some("original")).context(name.clone())?;
            let warning = format!("{name} was rewritten as plain CSV{loss}; the original is");
            runs.warnings.extend(original.map(|copy| format!("{warning} {}", copy.display())));
        }

        let is_ending = |byte: &u8| b"\r\n".contains(byte);
        let last_line = bytes.iter().rposition(is_ending).filter(|_| runs.is_torn);
        let whole = &bytes[..last_line.unwrap_or(bytes.len())];
        let length = whole.iter().rposition(|byte| !is_ending(byte)).map_or(0, |last| last + 1);
        journal.continue_after(length as u64).context(name)?;

        let cpu = Some(cell::text(&nq_par::cpu_model()));
        let of = |version| Rc::new(Provenance { cpu: cpu.clone(), version: Some(version) });
        let solvers = solvers.into_iter().map(|(name, version)| (name, of(version))).collect();
        Ok(Self { runs, journal, ours: of(env!("CARGO_PKG_VERSION").to_owned()), solvers })
    }

    /// That of its new runs. `None` for a solver that is not being timed.
    pub fn provenance(&self, counter: &Counter) -> Option<&Rc<Provenance>> {
        counter.solver().map_or(Some(&self.ours), |name| self.solvers.get(name))
    }

    /// Saves a run, and then fails if its count is wrong.
    pub fn append(&mut self, run: SweepRun, measured: Measured) -> anyhow::Result<()> {
        let provenance = Rc::clone(self.provenance(&run.setting.counter).unwrap_or(&self.ours));
        let cores = Some(nq_par::cpus() as u32);
        let row = RunRow { run, measured, cores, provenance };
        let line = line(&self.runs.dialect, Some(&row), &StringRecord::new())?;
        let name = self.runs.path.display().to_string();
        self.journal.append(&line).and_then(|()| self.journal.sync()).context(name.clone())?;
        self.check()?;
        super::refuse_wrong_count(&row).with_context(|| format!("{name}: its last line"))?;
        self.runs.rows.push(row);
        Ok(())
    }

    /// The repeat after the last that the file has of this board and setting.
    pub fn next_run(&self, n: u32, setting: Setting) -> SweepRun {
        let runs = self.runs.rows.iter().map(|row| &row.run);
        let earlier = runs.filter(|run| run.n == n && run.setting == setting);
        let last = earlier.map(|run| run.repeat).max().unwrap_or(0);
        SweepRun { n, setting, repeat: (last + 1).min(MOST_REPEATS) }
    }

    /// Fails unless the path still names our file, with no more and no less than we know of.
    pub fn check(&self) -> anyhow::Result<()> {
        self.journal.check().with_context(|| self.runs.path.display().to_string())
    }
}

/// A row, or else the header, in the one form that is written: with commas and a line feed, and with
/// our cells before those that the user has added, which stay as they were `typed`.
fn line(dialect: &Dialect, row: Option<&RunRow>, typed: &StringRecord) -> anyhow::Result<String> {
    let ours = COLUMNS.into_iter().filter(|ours| dialect.columns.iter().any(|name| name == ours));
    let ours = ours.map(|name| row.map_or(Some(name.into()), |row| columns::write(row, name)));
    let added = dialect.columns.iter().positions(|name| !COLUMNS.contains(&&**name));
    let added = added.map(|place| typed.get(place).map(str::to_owned));
    let mut writer = csv::Writer::from_writer(vec![]);
    writer.write_record(ours.chain(added).map(Option::unwrap_or_default))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}
