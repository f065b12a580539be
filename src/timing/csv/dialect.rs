//! How a CSV file is laid out: where its header is, its delimiter, its columns and its decimal mark.

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::cell::{decimal_mark, plain};
use super::columns::{COLUMNS, DECIMAL, REQUIRED};
use crate::timing::row::{EXTERNAL, Outcome, Variant};

const DELIMITERS: [u8; 4] = *b",;\t|";

/// The header may come after so many lines of titles and notes.
const MOST_TITLE_LINES: usize = 50;

pub struct Dialect {
    pub delimiter: u8,
    /// The name of each column, as this program spells it.
    pub columns: Vec<String>,
    pub header: CsvRecord,
    pub mark: Option<char>,
    /// Where the text after the last line ending starts.
    pub last_line: usize,
}

/// A row of cells, and where it starts in the text.
pub struct CsvRecord {
    pub line: u32,
    pub offset: usize,
    /// The cells as plain text, and as they were typed.
    pub cells: Vec<String>,
    pub typed: csv::StringRecord,
}

impl CsvRecord {
    fn names(&self) -> impl Iterator<Item = String> {
        self.cells.iter().map(|cell| cell.to_lowercase().replace([' ', '-'], "_"))
    }

    fn missing_columns(&self) -> Vec<&'static str> {
        REQUIRED.iter().copied().filter(|&name| !self.names().contains(name)).collect()
    }

    fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_run(&self) -> bool {
        self.filled_cells() >= REQUIRED.len() - 1
            && self.cells.iter().any(|cell| cell == EXTERNAL || cell.parse::<Variant>().is_ok())
    }
}

fn records(text: &str, start: usize, delimiter: u8) -> impl Iterator<Item = CsvRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let (mut line, mut counted) = (1, 0);
    // Reading text from memory, with rows of any length, cannot fail.
    builder.from_reader(&text.as_bytes()[start..]).into_records().flatten().map(move |record| {
        let from = start + record.position().map_or(0, |position| position.byte() as usize);
        let offset = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[std::mem::replace(&mut counted, offset)..offset];
        line += (passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count()) as u32;
        CsvRecord { line, offset, cells: record.iter().map(plain).collect(), typed: record }
    })
}

/// Each of the first lines, cut at each of the delimiters.
fn possible_headers(text: &str) -> impl Iterator<Item = (CsvRecord, u8)> {
    let line_starts = text.match_indices(['\r', '\n']).map(|(end, _)| end + 1);
    let starts = std::iter::once(0).chain(line_starts).take(2 * MOST_TITLE_LINES);
    starts
        .cartesian_product(DELIMITERS)
        .filter_map(|(start, delimiter)| Some((records(text, start, delimiter).next()?, delimiter)))
}

/// Whether a file that begins so holds the runs of a sweep, even if it would not read as it is.
pub fn is_of_a_sweep(beginning: &str) -> bool {
    possible_headers(beginning).any(|(line, _)| {
        let has_status = line.names().any(|name| name.parse::<Outcome>().is_ok());
        line.missing_columns().len() < REQUIRED.len() / 2 || line.is_run() && has_status
    })
}

impl Dialect {
    /// The header is the line that, cut at one of the delimiters, names the most of our columns.
    pub fn of(text: &str) -> anyhow::Result<Self> {
        let (header, delimiter) = possible_headers(text)
            .min_by_key(|(header, _)| header.missing_columns().len())
            .filter(|(header, _)| header.missing_columns().len() < REQUIRED.len() - 1)
            .with_context(|| format!("found no header with the columns {}", REQUIRED.join(", ")))?;
        let (line, missing) = (header.line, header.missing_columns());
        ensure!(missing.is_empty(), "line {line}: the header lacks {}", missing.join(", "));
        if let Some(twice) = header.names().duplicates().find(|name| COLUMNS.contains(&&**name)) {
            bail!("line {line}: the header has {twice} twice");
        }
        // As when a sort has moved the header down.
        if let Some(run) = records(&text[..header.offset], 0, delimiter).find(CsvRecord::is_run) {
            let above = run.line;
            bail!("line {above}: this run stands above the header on line {line}; move it below");
        }
        let last_line = text.rfind(['\r', '\n']).map_or(0, |end| end + 1);
        let columns = header.names().collect();
        let this = Self { delimiter, columns, header, mark: None, last_line };
        let whole = this.records(text).filter(|record| !this.is_torn(record, text));
        let times = whole.flat_map(|record| DECIMAL.map(|name| this.cell(&record, name).into()));
        Ok(Self { mark: decimal_mark(times, delimiter), ..this })
    }

    /// An interrupted write leaves a last line that lacks some of our columns, or a quote.
    /// One with words in place of n is the user's, and must not be cut off.
    pub fn is_torn(&self, record: &CsvRecord, text: &str) -> bool {
        let mut lacking = self.columns.iter().skip(record.cells.len());
        record.offset >= self.last_line
            && self.cell(record, "n").bytes().all(|byte| byte.is_ascii_digit())
            && (lacking.any(|column| COLUMNS.contains(&&**column))
                || text[self.last_line..].matches('"').count() % 2 == 1)
    }

    /// The records that are neither blank nor headers.
    pub fn records(&self, text: &str) -> impl Iterator<Item = CsvRecord> {
        records(text, self.header.offset, self.delimiter).filter(|record| {
            record.filled_cells() > 0 && !record.names().eq(self.columns.iter().map(String::as_str))
        })
    }

    /// Empty if the file or the record lacks that column.
    pub fn cell<'a>(&self, record: &'a CsvRecord, column: &str) -> &'a str {
        let place = self.columns.iter().position(|name| name == column);
        place.and_then(|place| record.cells.get(place)).map_or("", String::as_str)
    }

    pub fn typed_method<'a>(&self, record: &'a CsvRecord) -> &'a str {
        let place = self.columns.iter().position(|name| name == "method");
        place.and_then(|place| record.typed.get(place)).unwrap_or("")
    }
}
