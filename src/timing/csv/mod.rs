//! `runs.csv`, which may have been through a spreadsheet.
//!
//! Its records are read one at a time, so that only the text and the rows take memory.

mod append;
pub mod cell;
mod columns;
mod dialect;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, bail, ensure};
use encoding_rs::UTF_8;
use itertools::Itertools;

pub use self::append::Appender;
use self::cell::STRAY_BYTE;
use self::columns::{COLUMNS, DECIMAL};
pub use self::dialect::is_of_a_sweep;
use self::dialect::{CsvRecord, Dialect};
use super::{Outcome, Progress, RunRow};
use crate::numbers::counted;

const NAME: &str = "runs.csv";

/// The largest file that is read: some half a million rows.
const MOST_BYTES: u64 = 64 << 20;

pub struct Runs {
    pub path: PathBuf,
    pub rows: Vec<RunRow>,
    /// It is kept in a file of its own.
    pub progress: Progress,
    /// What the user should know about the file.
    pub warnings: Vec<String>,
    dialect: Dialect,
    /// Whether its last row was cut short.
    is_torn: bool,
}

/// Opening a FIFO or a device can wait for ever, so every path is checked before it is opened.
pub fn refuse_special_file(path: &Path) -> anyhow::Result<()> {
    let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    ensure!(!is_special, "{} is not a regular file", path.display());
    Ok(())
}

fn read_bytes(file: &File) -> anyhow::Result<Vec<u8>> {
    let mut bytes = vec![];
    let length = file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64;
    ensure!(length <= MOST_BYTES, "it is larger than {} MiB", MOST_BYTES >> 20);
    Ok(bytes)
}

/// Whether a file has no more than the start of the header that a sweep writes first.
fn is_unbegun(text: &str) -> bool {
    text.trim().is_empty() || COLUMNS.join(",").starts_with(text)
}

impl Runs {
    /// Reads the file in a folder, or the file itself, which must have runs.
    pub fn open(place: &Path) -> anyhow::Result<Self> {
        let path = if place.exists() && !place.is_dir() { place.into() } else { place.join(NAME) };
        refuse_special_file(&path)?;
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let bytes = read_bytes(&file).with_context(|| path.display().to_string())?;
        let (text, _, is_lossy) = UTF_8.decode(&bytes);
        let runs = (!is_unbegun(&text)).then(|| Self::read(&path, &text, is_lossy)).transpose()?;
        let runs = runs.filter(|runs| !runs.rows.is_empty());
        runs.with_context(|| format!("{} has no runs yet", path.display()))
    }

    /// A text `is_lossy` if the file was not UTF-8, so that some of its characters are stray bytes.
    fn read(path: &Path, text: &str, is_lossy: bool) -> anyhow::Result<Self> {
        let dialect = Dialect::of(text).with_context(|| path.display().to_string())?;
        let progress = Progress::beside(path)?;
        let (mut rows, mut warnings) = (vec![], vec![]);
        let (mut provenances, mut is_torn) = (HashSet::new(), false);
        for record in dialect.records(text) {
            let place = || format!("{}: line {}", path.display(), record.line);
            if dialect.is_torn(&record, text) {
                let rest = &text[dialect.last_line..];
                warnings.push(format!("{} was cut short, and is left out: {rest:?}", place()));
                is_torn = true;
                break;
            }
            let last_column = dialect.columns.get(record.cells.len() - 1);
            let ends_in_a_time = last_column.is_some_and(|name| DECIMAL.contains(&&**name));
            if record.offset >= dialect.last_line && ends_in_a_time {
                warnings.push(place() + " has no line ending: check that its last number is whole");
            }
            let is_garbled = is_lossy && record.typed.as_slice().contains(STRAY_BYTE);
            let cause =
                if is_garbled { " is not UTF-8 (save the file as \"CSV UTF-8\")" } else { "" };
            let mut row = row(&record, &dialect, is_garbled).with_context(|| place() + cause)?;
            row.provenance = Rc::clone(provenances.get(&row.provenance).unwrap_or(&row.provenance));
            provenances.insert(Rc::clone(&row.provenance));
            rows.push(row);
        }
        // As after pasting two files together.
        let finished = rows.iter().filter(|row| row.is(Outcome::Ok));
        let twice = finished.duplicates_by(|&row| (&row.run, &row.provenance)).collect_vec();
        if let [RunRow { run, .. }, ..] = twice[..] {
            let (path, runs) = (path.display(), counted(twice.len() as u64, "run"));
            warnings.push(format!("{path} has {runs} twice, and both count. The first is {run}"));
        }
        Ok(Self { path: path.into(), rows, progress, warnings, dialect, is_torn })
    }
}

fn row(record: &CsvRecord, dialect: &Dialect, is_garbled: bool) -> anyhow::Result<RunRow> {
    if record.cells.iter().skip(dialect.columns.len()).any(|cell| !cell.is_empty()) {
        bail!("it has more cells than the header, as when a decimal comma is not quoted");
    }
    let is_a_row = |line: &str| {
        let mut cells = line.split(char::from(dialect.delimiter)).map(str::trim);
        cells.clone().count() > 6
            && cells.any(|cell| cell.to_lowercase().parse::<Outcome>().is_ok())
    };
    if record.cells.iter().any(|cell| cell.split(['\r', '\n']).skip(1).any(is_a_row)) {
        bail!("a quotation mark is not closed, and swallows the rows after it");
    }
    // With other letters in its name, a solver would be taken for a new one.
    let is_misnamed = is_garbled && dialect.typed_method(record).contains(STRAY_BYTE);
    ensure!(!is_misnamed, "the name in method cannot be read");
    let row = columns::read(record, dialect)?;
    refuse_wrong_count(&row)?;
    Ok(row)
}

/// A wrong count of ours casts doubt on the machine, so no sweep or report goes on past one.
fn refuse_wrong_count(row: &RunRow) -> anyhow::Result<()> {
    let (n, published) = (row.run.n, nq_par::published_count(row.run.n));
    let Some(counted) = row.measured.solutions else { return Ok(()) };
    let cause = match row.measured.outcome {
        Outcome::Wrong => "the run gave a wrong count",
        _ if published.is_none_or(|published| published == counted) => return Ok(()),
        _ => "the count was altered, as by a spreadsheet's rounding",
    };
    let published = published.map(|count| format!(", but the published value is {count}"));
    let published = published.unwrap_or_default();
    bail!("{cause}: n={n} has {counted}{published}; delete the row to have it redone")
}
