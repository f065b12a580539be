//! Printing that never panics: results to standard output, and status to standard error.

mod count;
mod progress;
mod solution;

use std::io::{self, Write};

use serde_json::Value;

pub use self::count::{
    count_json, outcome, print_total, resuming, run_json, timing, total_json, total_line,
};
pub use self::progress::Display;
pub use self::solution::{Format, Layout, no_solution};

/// Standard output would not take the result.
#[derive(Debug, thiserror::Error)]
#[error("cannot write to standard output")]
pub struct OutputError(#[from] pub io::Error);

impl OutputError {
    /// Whether the reader has had enough, as `head` does. That is no failure.
    pub fn is_reader_gone(&self) -> bool {
        self.0.kind() == io::ErrorKind::BrokenPipe
    }
}

pub fn write(bytes: impl AsRef<[u8]>) -> Result<(), OutputError> {
    write_to(io::stdout().lock(), bytes.as_ref())
}

/// Prints text that has colors. They are left out in a file or a pipe, and under `NO_COLOR`.
pub fn colored(text: &str) -> Result<(), OutputError> {
    write_to(anstream::stdout().lock(), text.as_bytes())
}

fn write_to(mut stdout: impl Write, bytes: &[u8]) -> Result<(), OutputError> {
    Ok(stdout.write_all(bytes).and_then(|()| stdout.flush())?)
}

/// `None` unless standard output is a terminal.
pub fn terminal_width() -> Option<u16> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0)
}

/// Passes over a reader that has gone, for a command whose work or status matters without one.
pub fn even_if_unread(printed: Result<(), impl Into<anyhow::Error>>) -> anyhow::Result<()> {
    match printed.map_err(Into::into) {
        Err(error) if error.downcast_ref().is_some_and(OutputError::is_reader_gone) => Ok(()),
        printed => printed,
    }
}

pub fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(write(serde_json::to_string(value)? + "\n")?)
}

/// One JSON object with the fields of all of these.
pub fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    objects.into_iter().filter_map(|object| object.as_object().cloned()).flatten().collect()
}

/// Prints a line of the result.
macro_rules! say {
    ($($format:tt)*) => {
        $crate::cli::print::write(format!($($format)*) + "\n")
    };
}

/// Prints a line of status. If that fails there is nowhere left to say so.
macro_rules! note {
    ($($format:tt)*) => {{
        let line = format!($($format)*) + "\n";
        let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    }};
}

pub(super) use {note, say};
