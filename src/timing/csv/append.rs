//! Adding a row to `runs.csv` as each run ends.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Context;
use encoding_rs::UTF_8;
use nq_par::disk::{Journal, JournalError};

use super::cell::{DecimalMark, STRAY_BYTE};
use super::columns::COLUMNS;
use super::plain::PlainForm;
use super::read::{self, Runs, SavedForm};
use super::{NAME, refuse_special_file};
use crate::timing::progress::Progress;
use crate::timing::row::{MOST_REPEATS, RunRow, Setting, SweepRun};

pub struct Appender {
    pub runs: Runs,
    journal: Journal,
    form: PlainForm,
    /// The lines in the file.
    lines: u32,
}

impl Appender {
    /// Reads the file in a folder, and leaves it ready for a row: in the plain form, and with a line
    /// ending after its last whole row.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        probe.with_context(|| format!("cannot write to the folder {}", folder.display()))?;
        let path = folder.join(NAME);
        refuse_special_file(&path)?;
        let name = path.display().to_string();
        let mut journal = Journal::open(&path).context(name.clone())?;
        let mut bytes = read::bytes(journal.content()?).context(name.clone())?;
        let (text, _, is_lossy) = UTF_8.decode(&bytes);
        let mut text = text.into_owned();
        if read::is_unbegun(&text) {
            // What an earlier file of runs has left beside it does not hold for a new one.
            Progress::beside(&path).and_then(|_| Progress::forget(&path))?;
            text = COLUMNS.join(",") + "\n";
            journal.begin(&text).context(name.clone())?;
            bytes = text.clone().into();
        }

        let (mut runs, SavedForm { dialect, mark, mut is_torn }) =
            Runs::read(&path, &text, is_lossy)?;
        let form = PlainForm::of(&dialect);
        let mut plain = form.header(&dialect)?;
        if !bytes.starts_with(plain.as_bytes()) || mark == DecimalMark::Comma {
            for (row, record) in runs.rows.iter().zip(dialect.records(&text)) {
                plain += &form.line(row, &record.typed)?;
            }
            runs.rows = Runs::read(&path, &plain, false)?.0.rows;
            let loss = if is_lossy && plain.contains(STRAY_BYTE) {
                ", without the letters that were not UTF-8"
            } else {
                ""
            };
            (bytes, is_torn) = (plain.into(), false);
            let write =
                |_: &_, out: &mut dyn Write| out.write_all(&bytes).map_err(JournalError::Write);
            let original;
            (journal, original) = journal.replace(Some("original"), write).context(name.clone())?;
            runs.warnings.extend(original.map(|original| {
                format!(
                    "{name} was rewritten as plain CSV{loss}; the original is {}",
                    original.display()
                )
            }));
        }

        let is_ending = |byte: &u8| b"\r\n".contains(byte);
        let last_line = bytes.iter().rposition(is_ending).filter(|_| is_torn);
        let whole = &bytes[..last_line.unwrap_or(bytes.len())];
        let length = whole.iter().rposition(|byte| !is_ending(byte)).map_or(0, |last| last + 1);
        journal.continue_after(length as u64).context(name)?;
        let lines = bytes[..length].split(|&byte| byte == b'\n').count() as u32;
        Ok(Self { runs, journal, form, lines })
    }

    /// Saves a row, and then fails if its count is wrong.
    pub fn append(&mut self, mut row: RunRow) -> anyhow::Result<()> {
        // What is kept must be what is read back, or a later report would differ from the sweep's.
        // New rows have six decimals, and a zero would be refused.
        let rounded = |seconds: f64| (seconds * 1e6).round() / 1e6;
        row.measured.seconds = rounded(row.measured.seconds).max(1e-6);
        row.measured.cpu_seconds = row.measured.cpu_seconds.map(rounded);
        self.lines += 1;
        row.line = self.lines;
        let line = self.form.line(&row, &csv::StringRecord::new())?;
        let name = self.runs.path.display().to_string();
        self.journal.append(&line).and_then(|()| self.journal.sync()).context(name.clone())?;
        self.check()?;
        read::refuse_wrong_count(&row).with_context(|| format!("{name}: line {}", row.line))?;
        self.runs.rows.push(row);
        Ok(())
    }

    /// The repeat after the last that the file has of this board and setting.
    pub fn next_run(&self, n: u32, setting: Setting) -> SweepRun {
        let earlier =
            self.runs.rows.iter().filter(|row| row.run.n == n && row.run.setting == setting);
        let last = earlier.map(|row| row.run.repeat).max().unwrap_or(0);
        SweepRun { n, setting, repeat: (last + 1).min(MOST_REPEATS) }
    }

    /// Fails unless the path still names our file, with no more and no less than we know of.
    pub fn check(&self) -> anyhow::Result<()> {
        self.journal.check().with_context(|| self.runs.path.display().to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::machine::Machine;
    use crate::timing::row::{Measured, Outcome};

    #[test]
    fn a_time_is_kept_as_it_reads_back() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = Appender::open(folder.path()).unwrap();
        for nanoseconds in [4_149_900, 1] {
            let run = file.next_run(8, Setting::new(nq_par::Options::new().setup(8).unwrap()));
            let measured =
                Measured::new(Outcome::Failed, std::time::Duration::from_nanos(nanoseconds));
            file.append(Machine::detect([]).row(run, measured)).unwrap();
        }
        for runs in [&file.runs, &Runs::open(folder.path()).unwrap()] {
            assert_eq!([0, 1].map(|row| runs.rows[row].measured.seconds), [0.004_15, 1e-6]);
        }
    }
}
