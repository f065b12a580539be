//! The columns of `runs.csv`, and how a row is read from their cells and written to them.

use std::fmt::Display;
use std::rc::Rc;

use anyhow::{Context, ensure};
use itertools::Itertools;
use nq_par::{MAX_N, MAX_THREADS, Method, Simd};
use strum::VariantNames;

use super::{CsvRecord, Dialect, STRAY_BYTE, cell};
use crate::timing::row::{EXTERNAL, MOST_REPEATS};
use crate::timing::{Counter, Measured, Outcome, Provenance, RunRow, Setting, SweepRun};

/// In the order of a new file.
#[rustfmt::skip]
pub const COLUMNS: [&str; 13] = [
    "n", "method", "simd", "threads", "repeat", "status", "solutions", "seconds",
    "cpu_seconds", "peak_memory_bytes", "version", "cores", "cpu_model",
];

/// The columns that a file must have.
pub const REQUIRED: &[&str] = COLUMNS.split_at(8).0;

/// The columns that hold fractions.
pub const DECIMAL: [&str; 2] = ["seconds", "cpu_seconds"];

/// The library's own message would repeat the text, control characters and all.
fn one_of<T>(found: Option<T>, names: impl IntoIterator<Item: Display>) -> anyhow::Result<T> {
    found.with_context(|| format!("expected one of {}", names.into_iter().join(", ")))
}

/// The name of a solver is taken as it was typed.
pub fn read(record: &CsvRecord, dialect: &Dialect) -> anyhow::Result<RunRow> {
    let cell = |column: &str| dialect.cell(record, column);
    let fault = |column| match cell(column) {
        "" => format!("{column} is empty"),
        text => format!("{column} is '{}'", text.chars().take(80).join("").escape_debug()),
    };
    let whole =
        |column, range, hint| cell::whole(cell(column), range, hint).with_context(|| fault(column));
    let small =
        |column, least, most: u32| anyhow::Ok(whole(column, least..=most.into(), None)? as u32);
    let decimal = |column| cell::decimal(cell(column), dialect.mark).with_context(|| fault(column));
    let word = |column| cell(column).to_lowercase();
    let filled = |column: &'static str| Some(column).filter(|column| !cell(column).is_empty());
    let text =
        |column| filled(column).map(|column| cell::text(&cell(column).replace(STRAY_BYTE, "")));

    let n = small("n", 0, MAX_N)?;
    let counter = if word("simd") == EXTERNAL {
        ensure!(filled("method").is_some(), fault("method"));
        Counter::Theirs(cell::text(dialect.typed_method(record)).into())
    } else {
        Counter::Ours(
            one_of(word("method").parse().ok(), Method::ALL).with_context(|| fault("method"))?,
            one_of(word("simd").parse().ok(), Simd::ALL).with_context(|| fault("simd"))?,
        )
    };
    let setting = Setting { counter, threads: small("threads", 1, MAX_THREADS as u32)? };
    let outcome =
        one_of(word("status").parse().ok(), Outcome::VARIANTS).with_context(|| fault("status"))?;
    let seconds = decimal("seconds")?;
    let zero = "seconds is zero, so a spreadsheet has rounded it away";
    ensure!(seconds > 0.0, "{zero}; restore it or delete the row");
    // A solver can be wrong without a wrong total.
    let is_ours = setting.counter.solver().is_none();
    let solutions = (outcome == Outcome::Ok || outcome == Outcome::Wrong && is_ours)
        .then(|| whole("solutions", 0..=u128::MAX, nq_par::published_count(n)));
    let bytes = filled("peak_memory_bytes").map(|column| whole(column, 0..=u64::MAX.into(), None));
    Ok(RunRow {
        run: SweepRun { n, setting, repeat: small("repeat", 1, MOST_REPEATS)? },
        measured: Measured {
            outcome,
            solutions: solutions.transpose()?,
            seconds,
            cpu_seconds: filled("cpu_seconds").map(decimal).transpose()?,
            peak_memory: bytes.transpose()?.map(|bytes| bytes as u64),
        },
        cores: filled("cores").map(|column| small(column, 1, 999_999)).transpose()?,
        provenance: Rc::new(Provenance { cpu: text("cpu_model"), version: text("version") }),
    })
}

/// The cell of a row in one of our columns, or `None` if it is empty.
pub fn write(row: &RunRow, column: &str) -> Option<String> {
    // Six decimals cannot be taken for a group of thousands. A time that has more keeps them.
    let time = |seconds: f64| {
        let short = format!("{seconds:.6}");
        if short.parse() == Ok(seconds) { short } else { seconds.to_string() }
    };
    Some(match column {
        "n" => row.run.n.to_string(),
        "method" => cell::guarded(&row.counter().to_string()),
        "simd" => row.counter().simd().to_owned(),
        "threads" => row.run.setting.threads.to_string(),
        "repeat" => row.run.repeat.to_string(),
        "status" => row.measured.outcome.to_string(),
        "solutions" => row.measured.solutions?.to_string(),
        "seconds" => time(row.measured.seconds),
        "cpu_seconds" => time(row.measured.cpu_seconds?),
        "peak_memory_bytes" => row.measured.peak_memory?.to_string(),
        "version" => cell::guarded(row.provenance.version.as_ref()?),
        "cores" => row.cores?.to_string(),
        "cpu_model" => cell::guarded(row.provenance.cpu.as_ref()?),
        _ => return None,
    })
}
