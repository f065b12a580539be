//! The verdict on one text that a solver printed.

use std::io::BufRead;

use anyhow::anyhow;
use nq_par::Options;
use nq_par::check::{CheckError, Checker, Report, Total};
use serde_json::json;

use crate::cli::args::usage;
use crate::cli::exit::Status;
use crate::cli::files::input;
use crate::cli::print::{self, Format, Layout};
use crate::cli::solvers::{Demand, wording};
use crate::numbers::{counted, grouped};

/// The report on a text, which messages call by its `name`.
pub fn read(
    name: &str,
    text: impl BufRead,
    checker: Checker,
    options: &Options,
    total: &Total,
) -> anyhow::Result<Report> {
    checker.read_with(text, options, total).map_err(|error| {
        match (wording::advice(&error), error) {
            (_, CheckError::Count(error)) => error.into(),
            (Some(advice), error) => usage(format!("{name}: {error}.\n{advice}")),
            (None, error) => anyhow!("{name}: {error}"),
        }
    })
}

pub fn show(n: u32, report: &Report, demand: &Demand, is_json: bool) -> anyhow::Result<Status> {
    let failure = failure(report, demand.is_complete);
    if failure.is_none() && !report.passes() {
        return Err(usage(demand.why_unclear(report)));
    }
    let text = if is_json {
        json!({
            "n": n,
            "read": report.read().to_string(),
            "valid": report.valid.to_string(),
            "invalid": report.invalid.to_string(),
            "repeated": report.repeated.to_string(),
            "missing": report.missing.map(|missing| missing.to_string()),
            "skipped_lines": report.skipped_lines.to_string(),
            "reading": if report.read() == 0 { "no solutions" } else { &report.form },
            "total": report.total.map(|total| total.to_string()),
            "stated_total": report.stated.map(|stated| stated.value.to_string()),
            "cause": report.stated.and_then(|stated| stated.cause),
            "count_checked": wording::has_count(report),
            "passed": failure.is_none(),
        })
        .to_string()
    } else {
        let remark =
            input::encoding_remark(report.not_utf8.filter(|_| wording::of_fault(report).is_none()));
        let verdict =
            failure.map_or("Passed.".to_owned(), |failure| format!("Failed: {failure}.{remark}"));
        let is_a_list = demand.is_complete || report.read() > 1 && !report.passes();
        [solutions(report, is_a_list).join("\n"), stated_total(report), verdict].join("\n")
    };
    print::even_if_unread(print::write(text + "\n"))?;
    Ok(if failure.is_some() { Status::Failure } else { Status::Done })
}

fn failure(report: &Report, must_be_complete: bool) -> Option<&'static str> {
    let failures = [
        (report.invalid > 0, "not every solution is valid"),
        (report.repeated > 0, "not every solution is different"),
        (report.stated.is_some_and(|stated| !stated.is_right), "the total is wrong"),
        (report.read() + report.skipped_lines == 0 && !report.passes(), "nothing was printed"),
        (
            must_be_complete && report.missing.is_none(),
            "without the total, the list cannot be shown to be complete",
        ),
        (must_be_complete && report.missing != Some(0), "the list is not complete"),
    ];
    failures.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
}

fn stated_total(report: &Report) -> String {
    let without =
        if report.missing == Some(0) { "The list is complete." } else { "No count was checked." };
    wording::of_total(report).unwrap_or(without.to_owned())
}

/// Whoever prints one solution or a sample does not mean to list the others.
fn solutions(report: &Report, is_a_list: bool) -> Vec<String> {
    if report.read() == 0 {
        return vec!["Read no solutions.".to_owned()];
    }
    let prose = match report.skipped_lines {
        0 => String::new(),
        lines => format!(", and skipped {} of prose", counted(lines, "line")),
    };
    let mut lines =
        vec![format!("Read {} as {}{prose}.", counted(report.read(), "solution"), report.form)];
    let mut section = |title: &str, count: u128, examples: Vec<String>| {
        lines.push(format!("{} {title}", grouped(count)));
        lines.extend(examples.iter().map(|example| format!("  {example}")));
        if !examples.is_empty() && count > examples.len() as u128 {
            lines.push(format!("  and {} more", grouped(count - examples.len() as u128)));
        }
    };
    section("valid", report.valid.into(), vec![]);
    let invalid = report.first_invalid.iter().map(|it| format!("line {}: {}", it.line, it.flaw));
    let squares = if report.invalid > 0 { " (squares are row,column from 0)" } else { "" };
    section(&format!("invalid{squares}"), report.invalid.into(), invalid.collect());
    let repeats = report.first_repeated.iter();
    let repeats = repeats.map(|it| format!("line {}: the same as line {}", it.line, it.first_line));
    section("repeated", report.repeated.into(), repeats.collect());
    let Some((missing, total)) = report.missing.zip(report.total) else {
        lines.push(
            "How many are missing is not known, because the board's total is not.".to_owned(),
        );
        return lines;
    };
    // They are written as the solver would write them.
    let as_read = |solution: &nq_par::Solution| {
        let layout = Layout { format: Format::Array, one_based: report.is_one_based };
        let solution = if report.is_by_row { solution.transposed() } else { solution.clone() };
        layout.text(&solution).trim_end().to_owned()
    };
    let examples = report.first_missing.iter().filter(|_| is_a_list).map(as_read).collect();
    let remark = if is_a_list || missing == 0 { "" } else { ", which is fine without --complete" };
    section(&format!("missing of {}{remark}", grouped(total)), missing, examples);
    lines
}
