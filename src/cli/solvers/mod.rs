//! What one run of somebody's solver shows. Every command that runs one judges it here.

mod stopwatch;
pub mod wording;

use anyhow::anyhow;
use nq_par::check::{Report, Total};

pub use self::stopwatch::{Contender, Timed};
use crate::cli::args::usage;
use crate::cli::files::input;
use crate::runner::child::Ended;
use crate::runner::solver::{Printed, Trial};
use crate::timing::csv::cell;

/// How a run can fall short, from the least grave to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Shortfall {
    /// It ran out of time.
    Timeout,
    /// Its output is not surely wrong, but does not show the right count either.
    Unclear,
    /// It ended with a status other than 0 and no answer, or could not be started.
    Failed,
    Crashed,
    Wrong,
}

impl Shortfall {
    /// The error that ends a command. Where there is no verdict, its status is that of bad usage.
    pub fn error(self, message: String) -> anyhow::Error {
        if self == Self::Unclear { usage(message) } else { anyhow!(message) }
    }
}

/// How a solver did on one board.
#[derive(Clone, Default)]
pub struct Answer {
    pub n: u32,
    pub shortfall: Option<Shortfall>,
    /// Whole sentences on what went wrong, or on what was odd about a run that is right.
    pub why: Option<String>,
    /// The end of `why` that says how it may have missed the size, if that can be the cause.
    pub hint: &'static str,
    /// The report on its output, if that is right.
    pub report: Option<Report>,
    /// That of its output, if it started and ended.
    pub checksum: Option<u32>,
}

/// The status of a run, and the last line of its standard error that is not indented. In a traceback
/// of Python or Java, that names the error.
fn ending(run: &Ended<Printed>) -> String {
    let last = run.errors.lines().rfind(|line| line.starts_with(|c: char| !c.is_whitespace()));
    let last = last.map(|line| cell::text(&line.chars().take(200).collect::<String>()));
    let said = last.map_or(String::new(), |line| format!(", after it said: {line}"));
    format!("It ended with {}{}.", run.status, said.trim_end_matches('.'))
}

impl Trial<'_> {
    fn of_output(&self, output: &Printed) -> Result<(), (Shortfall, String)> {
        let report = output.report.as_ref().map_err(|error| {
            let why = format!("In its output, {error}. {}", wording::advice(error).unwrap_or(""));
            (Shortfall::Unclear, why.trim_end().to_owned())
        })?;
        let is_counted = report.has_count() || matches!(self.total, Total::Absent);
        match wording::of_fault(report) {
            Some((_, fault)) => Err((Shortfall::Wrong, fault)),
            None if self.is_complete && report.missing != Some(0) => {
                let remark = input::encoding_remark(report.not_utf8);
                Err((Shortfall::Wrong, format!("The list is not complete.{remark}")))
            }
            None if report.passes() && is_counted => Ok(()),
            None => {
                Err((Shortfall::Unclear, wording::of_doubt(report, self.total, !self.is_timed)))
            }
        }
    }

    /// A program is judged by its output, whatever its status, unless it crashed. That it `was_right`
    /// on another board shows that it gets the size.
    pub fn judge(&self, run: &Ended<Printed>, was_right: bool) -> Answer {
        let answer = Answer { n: self.n, checksum: Some(run.output.checksum), ..Answer::default() };
        let (status, report) = (run.status, run.output.report.as_ref().ok());
        // Windows has no signals, and reports a crash as a status such as 0xC0000005.
        let is_crash = status.code().is_none_or(|code| cfg!(windows) && code as u32 >> 28 == 0xC);
        let has_valid = report.is_some_and(|report| report.valid > 0);
        let stated = report.and_then(|report| Some(report.stated?.value));
        let has_right_total = report.and_then(|report| report.doubt?.right_line).is_some();
        let (kind, why) = match self.of_output(&run.output) {
            _ if is_crash => (Shortfall::Crashed, ending(run)),
            Ok(()) if status.success() => return Answer { report: report.cloned(), ..answer },
            // Silence is right where there is no solution, but not from a program that failed.
            Ok(()) if has_valid || stated.is_some() => {
                let why = Some(format!("The answer is right, but it ended with {status}."));
                return Answer { why, report: report.cloned(), ..answer };
            }
            Err(failure) if status.success() => failure,
            Err((Shortfall::Wrong, why)) => (Shortfall::Wrong, format!("{why} {}", ending(run))),
            Err((_, why)) if has_right_total => (Shortfall::Unclear, why),
            Err((_, why)) if has_valid => (Shortfall::Failed, format!("{} {why}", ending(run))),
            _ => (Shortfall::Failed, ending(run)),
        };
        let shows_size = was_right || has_valid || has_right_total || stated > Some(1);
        let hint = if run.output.left_size_unread {
            " It did not read the size from standard input. If it takes the size as an argument, add {n} to its command."
        } else if shows_size || !self.solver.has("{n}") || why.contains(input::USE_UTF8) {
            ""
        } else {
            " It got the size as an argument. If it reads the size from standard input, leave {n} out of its command."
        };
        Answer { shortfall: Some(kind), why: Some(why + hint), hint, ..answer }
    }
}
