//! One row of `runs.csv`: its columns, and how it is read and written.

use std::fmt;

use anyhow::{Context, bail};
use clap::ValueEnum;
use nq_par::{MAX_N, MAX_THREADS, Method, Simd};
use serde::{Deserialize, Serialize};

use super::cell::{self, DecimalMark};

/// The columns that a file must have.
pub const REQUIRED: [&str; 8] =
    ["n", "method", "simd", "threads", "repeat", "status", "solutions", "seconds"];

/// The columns that follow them in a new file.
pub const OPTIONAL: [&str; 5] =
    ["cpu_seconds", "peak_memory_bytes", "version", "cores", "cpu_model"];

/// The columns that hold fractions.
pub const DECIMAL: [&str; 2] = ["seconds", "cpu_seconds"];

/// Whether a column is ours, and not one that a user has added.
pub fn is_column(name: &str) -> bool {
    REQUIRED.contains(&name) || OPTIONAL.contains(&name)
}

/// What is timed at each size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    pub method: Method,
    pub simd: Simd,
    pub threads: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub n: u32,
    pub setting: Setting,
    /// From 1.
    pub repeat: u32,
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, setting: Setting { method, threads, .. }, repeat } = self;
        write!(
            f,
            "repeat {repeat}, n={n}, {method}, {}",
            crate::cli::text::counted((*threads).into(), "thread")
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Outcome {
    Ok,
    Timeout,
    /// The count contradicts the published one.
    Wrong,
    /// The run ended without a result, as when memory runs out.
    Failed,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Timeout => "timeout",
            Self::Wrong => "wrong",
            Self::Failed => "failed",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    /// Its line in the file, counted from 1.
    pub line: usize,
    pub run: Run,
    pub outcome: Outcome,
    pub solutions: Option<u128>,
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_memory: Option<u64>,
    pub version: Option<String>,
    pub cores: Option<u32>,
    pub cpu: Option<String>,
}

impl Row {
    /// Reads a row whose `cell` in each column is given, empty if it has none.
    pub fn parse<'a>(
        line: usize,
        cell: impl Fn(&str) -> &'a str,
        mark: DecimalMark,
    ) -> anyhow::Result<Self> {
        fn within<T>(
            column: &str,
            text: &str,
            parse: impl FnOnce(&str) -> anyhow::Result<T>,
        ) -> anyhow::Result<T> {
            if text.is_empty() {
                bail!("{column} is empty");
            }
            parse(text).with_context(|| format!("{column} is '{}'", text.escape_debug()))
        }
        let whole = |column, least, most| {
            within(column, cell(column), |text| cell::whole(text, least..=most, None))
        };
        let decimal = |column| within(column, cell(column), |text| cell::decimal(text, mark));
        let filled = |column: &'static str| Some(column).filter(|column| !cell(column).is_empty());

        let n = whole("n", 0, MAX_N.into())? as u32;
        let setting = Setting {
            method: within("method", cell("method"), |text| Ok(text.to_lowercase().parse()?))?,
            simd: within("simd", cell("simd"), |text| Ok(text.to_lowercase().parse()?))?,
            threads: whole("threads", 1, MAX_THREADS as u128)? as u32,
        };
        let outcome = within("status", cell("status"), |text| {
            Outcome::from_str(text, true).ok().context("expected ok, timeout, wrong or failed")
        })?;
        let count = |text: &str| cell::whole(text, 0..=u128::MAX, nq_par::published_count(n));
        let seconds = decimal("seconds")?;
        if seconds == 0.0 {
            bail!(
                "seconds is zero, so a spreadsheet has rounded it away; restore it or delete the row"
            );
        }
        let has_count = matches!(outcome, Outcome::Ok | Outcome::Wrong);
        Ok(Self {
            line,
            run: Run { n, setting, repeat: whole("repeat", 1, 1000)? as u32 },
            outcome,
            solutions: has_count
                .then(|| within("solutions", cell("solutions"), count))
                .transpose()?,
            seconds,
            cpu_seconds: filled("cpu_seconds").map(decimal).transpose()?,
            peak_memory: filled("peak_memory_bytes")
                .map(|column| whole(column, 0, u64::MAX.into()))
                .transpose()?
                .map(|bytes| bytes as u64),
            version: filled("version").map(|column| cell::text(cell(column))),
            cores: filled("cores")
                .map(|column| whole(column, 1, 999_999))
                .transpose()?
                .map(|cores| cores as u32),
            cpu: filled("cpu_model").map(|column| cell::text(cell(column))),
        })
    }

    /// Its cell in a column. One that a user has added stays empty.
    pub fn cell(&self, column: &str, mark: DecimalMark) -> String {
        fn shown(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        match column {
            "n" => self.run.n.to_string(),
            "method" => self.run.setting.method.to_string(),
            "simd" => self.run.setting.simd.to_string(),
            "threads" => self.run.setting.threads.to_string(),
            "repeat" => self.run.repeat.to_string(),
            "status" => self.outcome.name().to_owned(),
            "solutions" => shown(self.solutions),
            "seconds" => mark.write(self.seconds),
            "cpu_seconds" => shown(self.cpu_seconds.map(|seconds| mark.write(seconds))),
            "peak_memory_bytes" => shown(self.peak_memory),
            "version" => shown(self.version.as_deref().map(cell::guarded)),
            "cores" => shown(self.cores),
            "cpu_model" => shown(self.cpu.as_deref().map(cell::guarded)),
            _ => String::new(),
        }
    }
}
