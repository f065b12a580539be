//! The one form in which `runs.csv` is written: UTF-8, with commas, decimal points and line feeds.
//! The header is the first line, and our columns come before those that the user has added.

use csv::StringRecord;

use super::cell::guarded;
use super::columns::COLUMNS;
use super::dialect::Dialect;
use crate::timing::row::RunRow;

pub struct PlainForm {
    /// Those of our columns that the file has.
    ours: Vec<&'static str>,
    /// Where the user's columns stand in the file as it was read.
    added: Vec<usize>,
}

impl PlainForm {
    pub fn of(Dialect { columns, .. }: &Dialect) -> Self {
        let ours = COLUMNS.into_iter().filter(|ours| columns.iter().any(|name| name == ours));
        let added = (0..columns.len()).filter(|&place| !COLUMNS.contains(&&*columns[place]));
        Self { ours: ours.collect(), added: added.collect() }
    }

    pub fn header(&self, dialect: &Dialect) -> anyhow::Result<String> {
        self.joined(self.ours.iter().map(ToString::to_string), &dialect.typed)
    }

    /// The line of a row, with the user's cells as they were `typed`.
    pub fn line(&self, row: &RunRow, typed: &StringRecord) -> anyhow::Result<String> {
        self.joined(self.ours.iter().map(|column| cell(row, column).unwrap_or_default()), typed)
    }

    fn joined(
        &self,
        ours: impl Iterator<Item = String>,
        typed: &StringRecord,
    ) -> anyhow::Result<String> {
        let added = self.added.iter().map(|&place| typed.get(place).unwrap_or("").to_owned());
        let mut writer = csv::Writer::from_writer(vec![]);
        writer.write_record(ours.chain(added))?;
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}

fn cell(row: &RunRow, column: &str) -> Option<String> {
    // Six decimals cannot be taken for a group of thousands. A time that has more keeps them.
    let time = |seconds: f64| {
        let short = format!("{seconds:.6}");
        if short.parse() == Ok(seconds) { short } else { seconds.to_string() }
    };
    Some(match column {
        "n" => row.run.n.to_string(),
        "method" => guarded(&row.run.setting.counter.to_string()),
        "simd" => row.run.setting.counter.simd().to_owned(),
        "threads" => row.run.setting.threads.to_string(),
        "repeat" => row.run.repeat.to_string(),
        "status" => row.measured.outcome.to_string(),
        "solutions" => row.measured.solutions?.to_string(),
        "seconds" => time(row.measured.seconds),
        "cpu_seconds" => time(row.measured.cpu_seconds?),
        "peak_memory_bytes" => row.measured.peak_memory?.to_string(),
        "version" => guarded(row.provenance.version.as_ref()?),
        "cores" => row.cores?.to_string(),
        "cpu_model" => guarded(row.provenance.cpu.as_ref()?),
        _ => return None,
    })
}
