//! The verdict on one text that a solver printed.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, anyhow};
use nq_par::check::{CheckError, Invalid, MAX_N, Repeat, Report, Total};
use nq_par::{Options, Solution};
use serde_json::json;

use super::CheckArgs;
use crate::cli::args::usage;
use crate::cli::exit::Status;
use crate::cli::files::input;
use crate::cli::print::{self, Format, Layout, note};
use crate::cli::solvers::wording;
use crate::numbers::{counted, grouped};

pub fn run(args: &CheckArgs, n: Option<u32>, file: &Path, place: &Total) -> Result<Status> {
    if input::is_stdin(file) && args.flags.board.as_deref().is_some_and(input::is_stdin) {
        return Err(usage("the board and the solutions cannot both come from standard input"));
    }
    let (n, constraints) = args.flags.read(n, MAX_N)?;
    if input::is_stdin(file) && io::stdin().is_terminal() {
        note!("Reading solutions from the terminal. End them with Ctrl-D, or Ctrl-Z on Windows.");
    }
    let (name, options) = (input::name(file), Options::new().constraints(constraints));
    let report = args.checker(n).read_with(input::open(file)?, &options, place);
    let report = report.map_err(|error| match (wording::advice(&error), error) {
        (_, CheckError::Count(error)) => error.into(),
        (Some(advice), error) => usage(format!("{name}: {error}.\n{advice}")),
        (None, error) => anyhow!("{name}: {error}"),
    })?;
    show(args, n, &report, place)
}

fn show(args: &CheckArgs, n: u32, report: &Report, place: &Total) -> Result<Status> {
    let failure = failure(report, args.complete);
    if failure.is_none() && !report.passes() {
        return Err(usage(wording::of_doubt(report, place, true)));
    }
    let text = if args.json {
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
            "count_checked": report.has_count(),
            "passed": failure.is_none(),
        })
        .to_string()
    } else {
        let is_a_list = args.complete || report.read() > 1 && !report.passes();
        let no_total =
            if report.has_count() { "The list is complete." } else { "No count was checked." };
        let total = wording::of_total(report).unwrap_or(no_total.to_owned());
        let verdict = failure.as_deref().unwrap_or("Passed.");
        format!("{}\n{total}\n{verdict}", solutions(report, is_a_list).join("\n"))
    };
    print::even_if_unread(print::write(text + "\n"))?;
    Ok(if failure.is_some() { Status::Failure } else { Status::Done })
}

fn failure(report: &Report, must_be_complete: bool) -> Option<String> {
    let is_empty = report.read() + report.skipped_lines == 0;
    let reason = match wording::of_fault(report) {
        Some((fault, _)) => return Some(format!("Failed: {fault}.")),
        None if is_empty && !report.passes() => "nothing was printed",
        None if !must_be_complete || report.missing == Some(0) => return None,
        None if report.missing.is_some() => "the list is not complete",
        None => "without the total, the list cannot be shown to be complete",
    };
    Some(format!("Failed: {reason}.{}", input::encoding_remark(report.not_utf8)))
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
    let invalid = |Invalid { line, flaw, .. }: &Invalid| format!("line {line}: {flaw}");
    let squares = if report.invalid > 0 { " (squares are row,column from 0)" } else { "" };
    let examples = report.first_invalid.iter().map(invalid).collect();
    section(&format!("invalid{squares}"), report.invalid.into(), examples);
    let repeat = |at: &Repeat| format!("line {}: the same as line {}", at.line, at.first_line);
    section("repeated", report.repeated.into(), report.first_repeated.iter().map(repeat).collect());
    let Some((missing, total)) = report.missing.zip(report.total) else {
        lines.push("How many are missing is not known, because the board's total is not.".into());
        return lines;
    };
    // They are written as the solver would write them.
    let as_read = |solution: &Solution| {
        let layout = Layout { format: Format::Array, one_based: report.is_one_based };
        let solution = if report.is_by_row { solution.transposed() } else { solution.clone() };
        layout.text(&solution).trim_end().to_owned()
    };
    let examples = report.first_missing.iter().filter(|_| is_a_list).map(as_read).collect();
    let remark = if is_a_list || missing == 0 { "" } else { ", which is fine without --complete" };
    section(&format!("missing of {}{remark}", grouped(total)), missing, examples);
    lines
}
