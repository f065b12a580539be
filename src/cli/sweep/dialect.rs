//! How a CSV file is spelled: its encoding, delimiter, line ending and columns. New rows follow
//! the file, whatever saved it last.

use anyhow::{Context, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use itertools::Itertools;

use super::row::{OPTIONAL, REQUIRED, is_column};
use crate::cli::parse::plain;

const DELIMITERS: [u8; 4] = *b",;\t|";

/// The header may come after so many lines of titles and notes.
const MOST_TITLE_LINES: usize = 50;

pub struct Dialect {
    encoding: &'static Encoding,
    pub delimiter: u8,
    pub newline: &'static str,
    /// The name of each column, as this program spells it.
    pub columns: Vec<String>,
}

impl Default for Dialect {
    fn default() -> Self {
        let columns = REQUIRED.iter().chain(&OPTIONAL).map(ToString::to_string).collect();
        Self { encoding: UTF_8, delimiter: b',', newline: "\n", columns }
    }
}

/// A row of cells, and where it starts in the text.
pub struct Record {
    pub line: usize,
    pub offset: usize,
    pub cells: Vec<String>,
}

/// The text of a file, in the encoding that its byte-order mark names, or that fits.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let is_utf8 = str::from_utf8(bytes).map_or_else(|error| error.error_len().is_none(), |_| true);
    let (text, encoding, _) = if is_utf8 { UTF_8 } else { WINDOWS_1252 }.decode(bytes);
    (text.into_owned(), encoding)
}

fn column_name(cell: &str) -> String {
    cell.to_lowercase().replace([' ', '-'], "_")
}

fn records(text: &str, start: usize, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(&text.as_bytes()[start..]);
    let (mut line, mut counted) = (1, 0);
    // Reading text from memory, with rows of any length, cannot fail.
    reader.into_records().flatten().map(move |record| {
        let from = start + record.position().map_or(0, |position| position.byte() as usize);
        let offset = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[std::mem::replace(&mut counted, offset)..offset];
        line += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        let clean = |cell| plain(cell).trim_matches(['\u{feff}', '\u{200b}']).to_owned();
        Record { line, offset, cells: record.iter().map(clean).collect() }
    })
}

impl Dialect {
    /// Finds the header, and returns the records after it that are neither blank nor headers.
    pub fn detect(text: &str, encoding: &'static Encoding) -> anyhow::Result<(Self, Vec<Record>)> {
        let line_starts = text
            .split_inclusive(['\r', '\n'])
            .scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())));
        let headers = line_starts
            .take(2 * MOST_TITLE_LINES)
            .cartesian_product(DELIMITERS)
            .filter_map(|(start, delimiter)| {
                let header = records(text, start, delimiter).next()?;
                let columns = header.cells.iter().map(|cell| column_name(cell)).collect_vec();
                let missing = REQUIRED
                    .into_iter()
                    .filter(|name| !columns.iter().any(|column| column == name))
                    .collect_vec();
                Some((missing, header, columns, delimiter))
            });
        let best = headers
            .min_by_key(|(missing, ..)| missing.len())
            .filter(|(missing, ..)| missing.len() < REQUIRED.len() - 1);
        let (missing, header, columns, delimiter) = best
            .with_context(|| format!("found no header with the columns {}", REQUIRED.join(", ")))?;
        if !missing.is_empty() {
            bail!("line {}: the header lacks {}", header.line, missing.join(", "));
        }
        if let Some(twice) = columns.iter().duplicates().find(|name| is_column(name)) {
            bail!("line {}: the header has {twice} twice", header.line);
        }
        if let Some(above) =
            records(&text[..header.offset], 0, delimiter).find(|record| is_run(&record.cells))
        {
            bail!(
                "line {}: this run stands above the header on line {}; move it below",
                above.line,
                header.line
            );
        }

        let is_header = |cells: &[String]| {
            cells.iter().map(|cell| column_name(cell)).eq(columns.iter().cloned())
        };
        let rows = records(text, header.offset, delimiter);
        let rows = rows
            .filter(|row| row.cells.iter().any(|cell| !cell.is_empty()) && !is_header(&row.cells))
            .collect();
        let newline =
            ["\r\n", "\n", "\r"].into_iter().find(|newline| text.contains(newline)).unwrap_or("\n");
        Ok((Self { encoding, delimiter, newline, columns }, rows))
    }

    /// A row with its line ending.
    pub fn line(&self, cells: impl IntoIterator<Item = String>) -> anyhow::Result<String> {
        let mut writer = csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(vec![]);
        writer.write_record(cells)?;
        Ok(String::from_utf8(writer.into_inner()?)?.trim_end_matches('\n').to_owned()
            + self.newline)
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        // `encoding_rs` reads UTF-16 but does not write it.
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            encoding => encoding.encode(text).0.into_owned(),
        }
    }
}

/// Whether these are the cells of a run, as when a sort has moved the header down.
fn is_run(cells: &[String]) -> bool {
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    filled >= REQUIRED.len() - 1 && cells.iter().any(|cell| cell.parse::<nq_par::Method>().is_ok())
}
