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
    /// Whole sentences.
    pub why: String,
    /// How it may have missed the size, if that can be the cause.
    pub hint: Option<&'static str>,
}

impl Failure {
    pub fn explanation(&self) -> String {
        self.why.clone() + &self.hint.map_or(String::new(), |hint| format!(" {hint}"))
    }

    /// The same, with the solver and the board.
    pub fn told(&self, name: &str, n: u32) -> String {
        let what = match self.kind {
            Shortfall::Unclear => "gets no verdict".to_owned(),
            Shortfall::Wrong => "is wrong".to_owned(),
            kind => kind.to_string(),
        };
        format!("{name} {what} at n={n}. {}", self.explanation())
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

    pub fn why_unclear(&self, report: &Report) -> String {
        wording::of_doubt(report, matches!(self.total, Total::Named(_)), self.offers_no_total)
            + &input::encoding_remark(report.not_utf8)
    }

    fn of_report(&self, report: &Report) -> Option<(Shortfall, String)> {
        let is_counted = wording::has_count(report) || matches!(self.total, Total::Absent);
        match wording::of_fault(report) {
            Some(fault) => Some((Shortfall::Wrong, fault)),
            None if self.is_complete && report.missing != Some(0) => {
                let remark = input::encoding_remark(report.not_utf8);
                Some((Shortfall::Wrong, format!("The list is not complete.{remark}")))
            }
            None if report.passes() && is_counted => None,
            None => Some((Shortfall::Unclear, self.why_unclear(report))),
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
        let Ended { status, output: Printed { report, left_size_unread, .. }, .. } = run;
        let said =
            run.last_error().map_or(String::new(), |line| format!(", after it said: {line}"));
        let ending = format!("It ended with {status}{}.", said.trim_end_matches('.'));
        let of_output = match report {
            Ok(report) => self.of_report(report).map_or(Ok(report), Err),
            Err(error) => {
                let advice = wording::advice(error).unwrap_or_default();
                Err((
                    Shortfall::Unclear,
                    format!("In its output, {error}. {advice}").trim_end().to_owned(),
                ))
            }
        };
        let has_right_total =
            |report: &Report| report.doubt.is_some_and(|doubt| doubt.right_line.is_some());
        let (kind, why) = match of_output {
            _ if is_crash(*status) => (Shortfall::Crashed, ending),
            // Silence is right where there is no solution, but not from a program that failed.
            Ok(report) if !status.success() && report.read() == 0 && report.stated.is_none() => {
                (Shortfall::Failed, ending)
            }
            Ok(report) => return Ok(report),
            Err(failure) if status.success() => failure,
            Err((Shortfall::Wrong, why)) => (Shortfall::Wrong, format!("{why} {ending}")),
            Err((_, why)) if report.as_ref().is_ok_and(has_right_total) => {
                (Shortfall::Unclear, why)
            }
            Err((_, why)) if report.as_ref().is_ok_and(|report| report.valid > 0) => {
                (Shortfall::Failed, format!("{ending} {why}"))
            }
            Err(_) => (Shortfall::Failed, ending),
        };
        let shows_size = |report: &Report| {
            report.valid > 0
                || report.stated.is_some_and(|total| total.value > 1)
                || has_right_total(report)
        };
        let hint = match () {
            _ if *left_size_unread => Some(
                "It did not read the size from standard input. If it takes the size as an argument, add {n} to its command.",
            ),
            _ if report.as_ref().is_ok_and(shows_size) || why.contains(input::USE_UTF8) => None,
            _ if solver.has("{n}") && !has_been_right => Some(
                "It got the size as an argument. If it reads the size from standard input, leave {n} out of its command.",
            ),
            _ => None,
        };
        Err(Failure { kind, why, hint })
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
