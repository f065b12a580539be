//! `runs.csv`: reading it whole, and adding a row as each run ends.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use encoding_rs::Encoding;
use itertools::Itertools;

use super::cell::DecimalMark;
use super::dialect::{Dialect, Record, decode};
use super::row::{DECIMAL, Row, is_column};
use crate::cli::output::note;

const NAME: &str = "runs.csv";

/// The largest file that is read: some half a million rows.
const MOST_BYTES: u64 = 64 << 20;

pub struct Runs {
    pub path: PathBuf,
    pub rows: Vec<Row>,
    file: File,
    dialect: Dialect,
    mark: DecimalMark,
    /// The bytes to keep: all but a last row that was cut short.
    sound_length: u64,
    /// What must be written before the next row: the header, or a missing line ending.
    lead_in: String,
    lines: usize,
}

impl Runs {
    /// Reads the file in a folder, or the file itself.
    pub fn open(place: &Path) -> anyhow::Result<Self> {
        let path = if place.is_file() { place.to_owned() } else { place.join(NAME) };
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::read(&path, file).with_context(|| path.display().to_string())
    }

    /// Makes sure that the folder and the file can be written, and that no other sweep has them.
    pub fn open_to_append(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join(NAME);
        let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        probe.with_context(|| format!("cannot write to the folder {}", folder.display()))?;
        let file = OpenOptions::new().read(true).append(true).create(true).open(&path);
        let file = file.with_context(|| format!("cannot write to {}", path.display()))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another sweep is writing to {}", path.display());
        }
        let mut runs = Self::read(&path, file).with_context(|| path.display().to_string())?;
        runs.write("").with_context(|| format!("cannot write to {}", path.display()))?;
        Ok(runs)
    }

    fn read(path: &Path, file: File) -> anyhow::Result<Self> {
        let mut bytes = vec![];
        if (&file).take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
            bail!("it is larger than {} MiB", MOST_BYTES >> 20);
        }
        let (text, encoding) = decode(&bytes);
        let (path, dialect) = (path.to_owned(), Dialect::default());
        let header = dialect.line(dialect.columns.clone())?;
        if text.trim().is_empty() || header.starts_with(&text) {
            return Ok(Self {
                path,
                rows: vec![],
                file,
                dialect,
                mark: DecimalMark::Point,
                sound_length: 0,
                lead_in: header,
                lines: 1,
            });
        }

        let (dialect, mut records) = Dialect::detect(&text, encoding)?;
        let (mut sound_length, mut lead_in) = (bytes.len(), "");
        if let Some(torn) = take_torn_row(&mut records, &dialect, &text, &path) {
            let mark = Encoding::for_bom(&bytes).map_or(0, |(_, length)| length);
            sound_length = mark + dialect.encode(&text[..torn.offset]).len();
        } else if !text.ends_with(['\r', '\n']) {
            lead_in = dialect.newline;
        }

        let cell = |record: &'_ Record, column: &str| {
            dialect
                .columns
                .iter()
                .position(|name| name == column)
                .filter(|&index| index < record.cells.len())
        };
        let times = records
            .iter()
            .cartesian_product(DECIMAL)
            .filter_map(|(record, column)| Some(record.cells[cell(record, column)?].as_str()));
        let mark = DecimalMark::of(times, dialect.delimiter);
        let row = |record: &Record| {
            if record.cells.iter().skip(dialect.columns.len()).any(|cell| !cell.is_empty()) {
                bail!("it has more cells than the header, as when a decimal comma is not quoted");
            }
            if record.cells.iter().any(|cell| {
                cell.contains(['\r', '\n'])
                    && cell.bytes().filter(|&byte| byte == dialect.delimiter).count() > 5
            }) {
                bail!("a quotation mark is not closed, and swallows the rows after it");
            }
            Row::parse(
                record.line,
                |column| cell(record, column).map_or("", |index| &record.cells[index]),
                mark,
            )
        };
        let rows = records
            .iter()
            .map(|record| row(record).with_context(|| format!("line {}", record.line)))
            .try_collect()?;
        let (sound_length, lead_in, lines) =
            (sound_length as u64, lead_in.to_owned(), text.lines().count());
        Ok(Self { path, rows, file, dialect, mark, sound_length, lead_in, lines })
    }

    pub fn append(&mut self, row: Row) -> anyhow::Result<()> {
        self.write(
            &self
                .dialect
                .line(self.dialect.columns.iter().map(|column| row.cell(column, self.mark)))?,
        )?;
        self.lines += 1;
        self.rows.push(Row { line: self.lines, ..row });
        Ok(())
    }

    /// Adds text in a single write, so that a kill leaves all of it or none.
    fn write(&mut self, text: &str) -> std::io::Result<()> {
        let bytes = self.dialect.encode(&(std::mem::take(&mut self.lead_in) + text));
        if text.is_empty() {
            self.file.set_len(self.sound_length)?;
        }
        self.file.write_all(&bytes)?;
        self.file.sync_data()
    }
}

/// Takes off a last row that an interrupted write has left without some of our columns.
fn take_torn_row(
    records: &mut Vec<Record>,
    dialect: &Dialect,
    text: &str,
    path: &Path,
) -> Option<Record> {
    let last = records.last()?;
    let (line, rest) = (last.line, &text[last.offset..]);
    if rest.contains(['\r', '\n']) {
        return None;
    }
    let mut lacking = dialect.columns.iter().skip(last.cells.len());
    if lacking.any(|column| is_column(column)) || rest.matches('"').count() % 2 == 1 {
        note!(
            "warning: line {line} of {} was cut short, and is left out: {rest:?}",
            path.display()
        );
        return records.pop();
    }
    if dialect
        .columns
        .get(last.cells.len() - 1)
        .is_some_and(|column| DECIMAL.contains(&column.as_str()))
    {
        note!(
            "warning: line {line} of {} has no line ending: check that its last number is whole",
            path.display()
        );
    }
    None
}
