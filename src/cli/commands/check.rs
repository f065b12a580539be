//! `nq-par check N [FILE]`: the verdict on what another solver printed.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use nq_par::Options;
use nq_par::check::{Checker, MAX_N, Report};
use serde_json::json;

use crate::cli::args::usage;
use crate::cli::layout::{Format, Layout};
use crate::cli::output::{self, note};
use crate::cli::question::ConstraintArgs;
use crate::cli::text::{counted, grouped};
use crate::cli::{Status, input, parse, signals, verdict};

const READING: &str = "Reading";

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The size of the board, up to 10,000,000
    // A path to clap, because with --board the first argument may be the file.
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    n: Option<PathBuf>,
    /// What the solver printed; standard input if left out
    file: Option<PathBuf>,
    /// Also fail if a solution is missing
    #[arg(long)]
    complete: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Arrays count from 0
    #[arg(long, conflicts_with = "one_based", help_heading = READING)]
    zero_based: bool,
    /// Arrays count from 1
    #[arg(long, help_heading = READING)]
    one_based: bool,
    /// An array gives the row of each column's queen
    #[arg(long, conflicts_with = "by_row", help_heading = READING)]
    by_column: bool,
    /// An array gives the column of each row's queen
    #[arg(long, help_heading = READING)]
    by_row: bool,
    #[command(flatten)]
    flags: ConstraintArgs,
}

impl CheckArgs {
    fn size_and_file(&self) -> anyhow::Result<(Option<u32>, PathBuf)> {
        let file = self.file.clone().unwrap_or("-".into());
        let Some(first) = &self.n else { return Ok((None, file)) };
        match parse::large_size(&first.to_string_lossy(), MAX_N) {
            Ok(n) => Ok((Some(n), file)),
            Err(_) if self.flags.board.is_some() && self.file.is_none() => {
                Ok((None, first.clone()))
            }
            Err(error) => Err(usage(format!("invalid value '{}' for N: {error}", first.display()))),
        }
    }

    fn checker(&self, n: u32) -> Checker {
        let base = (self.zero_based || self.one_based).then_some(self.one_based);
        let order = (self.by_column || self.by_row).then_some(self.by_row);
        let checker = base.into_iter().fold(Checker::new(n), Checker::one_based);
        order.into_iter().fold(checker, Checker::by_row).patient(self.complete)
    }
}

pub fn run(args: &CheckArgs) -> anyhow::Result<Status> {
    signals::exit_at_once()?;
    let (n, file) = args.size_and_file()?;
    if input::is_stdin(&file) && args.flags.board.as_deref().is_some_and(input::is_stdin) {
        return Err(usage("the board and the solutions cannot both come from standard input"));
    }
    let (n, constraints) = args.flags.read(n, MAX_N)?;
    if input::is_stdin(&file) && io::stdin().is_terminal() {
        note!("Reading solutions from the terminal. End them with Ctrl-D, or Ctrl-Z on Windows.");
    }
    let outcome =
        args.checker(n).read(input::open(&file)?, &Options::new().constraints(constraints));
    let report = outcome.map_err(|error| verdict::of_error(&input::name(&file), error))?;

    let failure = failure(&report, args.complete);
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
            "passed": failure.is_none(),
        })
        .to_string()
    } else {
        let verdict = failure.map_or("Passed.".to_owned(), |failure| format!("Failed: {failure}."));
        [solutions(&report, args.complete).join("\n"), stated_total(&report), verdict].join("\n")
    };
    output::even_if_unread(output::write(text + "\n"))?;
    Ok(if failure.is_some() { Status::Failure } else { Status::Done })
}

fn failure(report: &Report, must_be_complete: bool) -> Option<&'static str> {
    let failures = [
        (report.invalid > 0, "not every solution is valid"),
        (report.repeated > 0, "not every solution is different"),
        (report.stated.is_some_and(|stated| !stated.is_right), "the total is wrong"),
        (
            report.read() == 0 && report.stated.is_none() && report.total != Some(0),
            "nothing was printed",
        ),
        (
            must_be_complete && report.missing.is_none(),
            "without the total, the list cannot be shown to be complete",
        ),
        (must_be_complete && report.missing != Some(0), "the list is not complete"),
    ];
    failures.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
}

fn stated_total(report: &Report) -> String {
    match (report.stated, report.total) {
        (Some(stated), Some(total)) => {
            format!("Line {} {}.", stated.line, verdict::of_total(stated, total))
        }
        _ => "No total was judged.".to_owned(),
    }
}

fn solutions(report: &Report, must_be_complete: bool) -> Vec<String> {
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
    // Whoever prints one solution does not mean to list the others.
    let is_a_list = must_be_complete || report.read() > 1;
    let examples = report.first_missing.iter().filter(|_| is_a_list).map(as_read).collect();
    let remark = if is_a_list || missing == 0 { "" } else { ", which is fine without --complete" };
    section(&format!("missing of {}{remark}", grouped(total)), missing, examples);
    lines
}
