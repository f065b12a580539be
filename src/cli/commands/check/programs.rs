//! `check --solver`: whole programs, each on several boards.

use anyhow::Result;
use humantime::format_duration;
use itertools::Itertools;
use nq_par::check::{Total, TotalPattern};
use serde_json::json;

use super::CheckArgs;
use crate::cli::args::distinct_names;
use crate::cli::exit::{Status, signals};
use crate::cli::print::{self, note, say};
use crate::cli::solvers::{Demand, Failure, Shortfall, remark, watch};
use crate::numbers::ranges;
use crate::runner::solver::{Assignment, Solver};

const OVERDUE: &str = "It was still running, or waiting for more input, at the --time-limit of";
const SAME: &str = "It prints the same for every n";

/// How a program did on one board.
struct Answer {
    n: u32,
    /// If it is right, the text around its total.
    outcome: Result<Option<TotalPattern>, Failure>,
    /// What to say of its status, if it is right on every board.
    remark: Option<String>,
    /// That of its output, if it started and ended.
    checksum: Option<u32>,
}

impl Answer {
    fn shortfall(&self) -> Option<Shortfall> {
        self.outcome.as_ref().err().map(|failure| failure.kind)
    }
}

impl CheckArgs {
    fn ask(&self, solver: &Solver, n: u32, demand: &Demand, was_right: bool) -> Result<Answer> {
        let assignment = Assignment::new(n, nq_par::cpus() as u32, &demand.total);
        let assignment = Assignment { checker: self.checker(n), keeps_errors: true, ..assignment };
        let (label, limit) = (format!("{} at n={n}, time limit", solver.name), self.time_limit);
        let (kind, why) = match solver.run(assignment, limit, watch(label, limit, false)?) {
            Ok(Some(run)) => {
                let report = demand.judge(solver, &run, was_right);
                let outcome = report.map(|report| report.stated.and(report.pattern.clone()));
                let checksum = Some(run.output.checksum);
                return Ok(Answer { n, outcome, remark: remark(&run), checksum });
            }
            Ok(None) => (Shortfall::Timeout, format!("{OVERDUE} {}.", format_duration(limit))),
            Err(error) => (Shortfall::Failed, format!("nq-par {error:#}.")),
        };
        let failure = Failure { kind, why, hint: "" };
        Ok(Answer { n, outcome: Err(failure), remark: None, checksum: None })
    }

    fn answers(&self, solver: &Solver, sizes: &[u32], demand: &Demand) -> Result<Vec<Answer>> {
        let mut answers = Vec::<Answer>::new();
        for &n in sizes {
            let was_right = answers.iter().any(|answer| answer.outcome.is_ok());
            answers.push(self.ask(solver, n, demand, was_right)?);
            // It did not start or did not end, and would do no better on a larger board.
            if answers.last().is_some_and(|answer| answer.checksum.is_none()) {
                break;
            }
        }
        // If two boards have their right totals in the same place, that is where the total is.
        let patterns = answers.iter().filter_map(|answer| answer.outcome.as_ref().ok()?.clone());
        if let (Total::Anywhere, Some((one, other))) = (&demand.total, patterns.rev().next_tuple())
            && one == other
        {
            let demand = Demand { total: Total::Named(one), ..*demand };
            let is_unclear = |answer: &Answer| answer.shortfall() == Some(Shortfall::Unclear);
            for answer in answers.iter_mut().filter(|answer| is_unclear(answer)) {
                let again = self.ask(solver, answer.n, &demand, true)?;
                if !is_unclear(&again) {
                    *answer = again;
                }
            }
        }
        Ok(answers)
    }
}

pub fn run(args: &CheckArgs, sizes: &[u32], demand: &Demand) -> Result<Status> {
    distinct_names(&args.solver)?;
    let width = args.solver.iter().map(|solver| solver.name.chars().count()).fold(7, usize::max);
    let row = |name: &str, verdict: &str, size: &str, why: &str| {
        let line = format!("{name:width$}  {verdict:7}  {size:4}  {why}");
        if args.json { Ok(()) } else { print::even_if_unread(say!("{}", line.trim_end())) }
    };
    row("program", "verdict", "at", "why")?;
    let (mut gravest, mut programs) = (None, vec![]);
    for solver in &args.solver {
        let answers = args.answers(solver, sizes, demand)?;
        if let Some(status) = signals::received() {
            note!("stopped: {} was interrupted", solver.name);
            return Ok(status);
        }
        let (kind, n, why) = match gravest_failure(&answers) {
            Some((kind, n, why)) => (Some(kind), Some(n), Some(why)),
            None => (None, None, answers.iter().find_map(|answer| answer.remark.clone())),
        };
        let verdict = kind.map_or("passed".to_owned(), |kind| kind.to_string());
        let at = n.map_or(String::new(), |n| format!("n={n}"));
        row(&solver.name, &verdict, &at, why.as_deref().unwrap_or(""))?;
        programs.push(json!({
            "name": solver.name,
            "passed": kind.is_none(),
            "verdict": verdict,
            "n": n,
            "failed_sizes": sizes_where(&answers, false),
            "why": why,
        }));
        gravest = gravest.max(kind);
    }
    let passed = programs.iter().filter(|program| program["passed"] == true).count();
    let summary = if args.json {
        json!({ "passed": gravest.is_none(), "sizes": sizes, "programs": programs }).to_string()
    } else {
        format!("\n{passed} of {} passed at n={}.", programs.len(), ranges(sizes.iter().copied()))
    };
    print::even_if_unread(say!("{summary}"))?;
    Ok(match gravest {
        None => Status::Done,
        Some(Shortfall::Timeout) => Status::Incomplete,
        Some(Shortfall::Unclear) => Status::Usage,
        Some(_) => Status::Failure,
    })
}

fn sizes_where(answers: &[Answer], is_right: bool) -> Vec<u32> {
    let chosen = answers.iter().filter(|answer| answer.outcome.is_ok() == is_right);
    chosen.map(|answer| answer.n).collect()
}

/// The gravest shortfall, the first size that has it, and the reason with what the other sizes add.
fn gravest_failure(answers: &[Answer]) -> Option<(Shortfall, u32, String)> {
    let gravest = answers.iter().rev().max_by_key(|answer| answer.shortfall())?;
    let Failure { kind, why, hint } = gravest.outcome.as_ref().err()?;
    let (right, failed) = (sizes_where(answers, true), sizes_where(answers, false));
    let is_same = answers.len() > 1 && answers.iter().map(|answer| answer.checksum).all_equal();
    let parity = failed.iter().map(|n| n % 2).all_equal_value().ok();
    let parity = parity.filter(|parity| failed.len() > 1 && right.iter().any(|n| n % 2 != *parity));
    let why = match (&right[..], parity) {
        ([only], _) if is_same => {
            let why = format!("{SAME}, which is right only for n={only}. {hint}");
            return Some((Shortfall::Wrong, failed[0], why.trim_end().to_owned()));
        }
        _ if is_same && matches!(kind, Shortfall::Unclear | Shortfall::Wrong) => {
            format!("{SAME}. {why}")
        }
        (_, Some(parity)) => {
            let what = if *kind == Shortfall::Wrong { "is wrong" } else { "falls short" };
            format!("It {what} on {} boards only. {why}", ["even", "odd"][parity as usize])
        }
        ([_, ..], _) => format!("It passes only at n={}. {why}", ranges(right.into_iter())),
        _ => why.clone(),
    };
    Some((*kind, gravest.n, why))
}
