//! What one run of somebody's solver shows. Every command that runs one judges it here.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use nq_par::check::{Report, Total};

use super::wording;
use crate::cli::args::usage;
use crate::cli::exit::signals;
use crate::cli::files::input;
use crate::cli::print::Display;
use crate::runner::child::Ended;
use crate::runner::solver::{Printed, Solver};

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

pub struct Failure {
    pub kind: Shortfall,
    /// Whole sentences, with the hint last.
    pub why: String,
    /// How it may have missed the size. It is empty unless that can be the cause.
    pub hint: &'static str,
}

impl Failure {
    /// The reason, with the solver and the board.
    pub fn told(&self, name: &str, n: u32) -> String {
        let what = match self.kind {
            Shortfall::Unclear => "gets no verdict".to_owned(),
            Shortfall::Wrong => "is wrong".to_owned(),
            kind => kind.to_string(),
        };
        format!("{name} {what} at n={n}. {}", self.why)
    }
}

/// What is asked of a solver's output.
pub struct Demand {
    pub total: Total,
    /// Whether the command has `--no-total` to offer, and whether it was given `--complete`.
    pub offers_no_total: bool,
    pub is_complete: bool,
}

/// Windows has no signals, and reports a crash as a status such as 0xC0000005.
fn is_crash(status: ExitStatus) -> bool {
    status.code().is_none_or(|code| cfg!(windows) && code as u32 >> 28 == 0xC)
}

impl Demand {
    /// That of a timed run: the right count.
    pub fn count(total: Total) -> Self {
        Self { total, offers_no_total: false, is_complete: false }
    }

    fn of_output<'a>(&self, output: &'a Printed) -> Result<&'a Report, (Shortfall, String)> {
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
            None if report.passes() && is_counted => Ok(report),
            None => Err((Shortfall::Unclear, wording::of_doubt(report, self))),
        }
    }

    /// The report on a run that is right. A program is judged by its output, whatever its status, unless
    /// it crashed. `has_been_right` tells of the sizes before.
    pub fn judge<'a>(
        &self,
        solver: &Solver,
        run: &'a Ended<Printed>,
        has_been_right: bool,
    ) -> Result<&'a Report, Failure> {
        let (status, report) = (run.status, run.output.report.as_ref().ok());
        let said =
            run.last_error().map_or(String::new(), |line| format!(", after it said: {line}"));
        let ending = format!("It ended with {status}{}.", said.trim_end_matches('.'));
        let has_valid = report.is_some_and(|report| report.valid > 0);
        let stated = report.and_then(|report| Some(report.stated?.value));
        let has_right_total = report.and_then(|report| report.doubt?.right_line).is_some();
        let (kind, why) = match self.of_output(&run.output) {
            _ if is_crash(status) => (Shortfall::Crashed, ending),
            // Silence is right where there is no solution, but not from a program that failed.
            Ok(report) if status.success() || has_valid || stated.is_some() => return Ok(report),
            Err(failure) if status.success() => failure,
            Err((Shortfall::Wrong, why)) => (Shortfall::Wrong, format!("{why} {ending}")),
            Err((_, why)) if has_right_total => (Shortfall::Unclear, why),
            Err((_, why)) if has_valid => (Shortfall::Failed, format!("{ending} {why}")),
            _ => (Shortfall::Failed, ending),
        };
        let shows_size = has_been_right || has_valid || has_right_total || stated > Some(1);
        let hint = if run.output.left_size_unread {
            "It did not read the size from standard input. If it takes the size as an argument, add {n} to its command."
        } else if shows_size || !solver.has("{n}") || why.contains(input::USE_UTF8) {
            return Err(Failure { kind, why, hint: "" });
        } else {
            "It got the size as an argument. If it reads the size from standard input, leave {n} out of its command."
        };
        Err(Failure { kind, why: format!("{why} {hint}"), hint })
    }
}

/// What to say of a right answer that a status other than 0 followed.
pub fn remark(run: &Ended<Printed>) -> Option<String> {
    (!run.status.success())
        .then(|| format!("The answer is right, but it ended with {}.", run.status))
}

/// Shows how much of its `time` a run has used, and tells whether to wait on for it.
pub fn watch(
    label: String,
    time: Duration,
    is_hidden: bool,
) -> std::io::Result<impl FnMut() -> bool> {
    let (start, cancel) = (Instant::now(), signals::cancel()?);
    let mut shown = (!is_hidden).then(|| Display::new(label, false).start());
    Ok(move || {
        let elapsed = start.elapsed();
        if let Some(shown) = &mut shown {
            shown.show(elapsed.div_duration_f64(time), elapsed, time.checked_sub(elapsed));
        }
        !cancel.is_triggered()
    })
}
