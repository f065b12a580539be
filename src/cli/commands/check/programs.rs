//! `check --solver`: whole programs, each on several boards.

use anyhow::Result;
use humantime::format_duration;
use itertools::Itertools;
use nq_par::check::Total;
use serde_json::json;

use super::CheckArgs;
use crate::cli::args::distinct_names;
use crate::cli::exit::{Status, signals};
use crate::cli::print::{self, Display, note, say};
use crate::cli::solvers::{Answer, Shortfall};
use crate::numbers::ranges;
use crate::runner::solver::{Solver, Trial};

impl CheckArgs {
    fn ask(&self, solver: &Solver, n: u32, total: &Total, was_right: bool) -> Answer {
        let (threads, limit) = (nq_par::cpus() as u32, self.time_limit);
        let (checker, is_complete) = (self.checker(n), self.complete);
        let trial = Trial { solver, n, threads, checker, total, is_complete, is_timed: false };
        let mut shown = Display::new(format!("{} at n={n}, time limit", solver.name), false);
        let overdue = "It was still running, or waiting for more input, at the --time-limit";
        let (kind, why) = match trial.run(limit, move || shown.watch(limit)) {
            Ok(Some(run)) => return trial.judge(&run, was_right),
            Ok(None) => (Shortfall::Timeout, format!("{overdue} of {}.", format_duration(limit))),
            Err(error) => (Shortfall::Failed, format!("nq-par {error:#}.")),
        };
        Answer { n, shortfall: Some(kind), why: Some(why), ..Answer::default() }
    }

    fn answers(&self, solver: &Solver, sizes: &[u32], total: &Total) -> Vec<Answer> {
        let mut answers = Vec::<Answer>::new();
        for &n in sizes {
            let was_right = answers.iter().any(|answer| answer.shortfall.is_none());
            answers.push(self.ask(solver, n, total, was_right));
            // It did not start or did not end, and would do no better on a larger board.
            if answers.last().is_some_and(|answer| answer.checksum.is_none()) {
                break;
            }
        }
        // If two boards have their right totals in the same place, that is where the total is.
        let right = answers.iter().filter_map(|answer| answer.report.as_ref());
        let patterns = right.filter_map(|report| report.stated.and(report.pattern.clone()));
        if let (Total::Anywhere, Some((one, other))) = (total, patterns.rev().next_tuple())
            && one == other
        {
            let total = Total::Named(one);
            let is_unclear = |answer: &Answer| answer.shortfall == Some(Shortfall::Unclear);
            for answer in answers.iter_mut().filter(|answer| is_unclear(answer)) {
                let again = self.ask(solver, answer.n, &total, true);
                if !is_unclear(&again) {
                    *answer = again;
                }
            }
        }
        answers
    }
}

pub fn run(args: &CheckArgs, sizes: &[u32], total: &Total) -> Result<Status> {
    distinct_names(&args.solver)?;
    let width = args.solver.iter().map(|solver| solver.name.chars().count()).fold(7, usize::max);
    let row = |name: &str, verdict: &str, size: &str, why: &str| {
        let line = format!("{name:width$}  {verdict:7}  {size:4}  {why}");
        if args.json { Ok(()) } else { print::even_if_unread(say!("{}", line.trim_end())) }
    };
    row("program", "verdict", "at", "why")?;
    let (mut gravest, mut programs) = (None, vec![]);
    for solver in &args.solver {
        let answers = args.answers(solver, sizes, total);
        if let Some(status) = signals::received() {
            note!("stopped: {} was interrupted", solver.name);
            return Ok(status);
        }
        let Answer { n, shortfall, why, .. } = overall(&answers);
        let n = shortfall.and(Some(n));
        let verdict = shortfall.map_or("passed".to_owned(), |kind| kind.to_string());
        let at = n.map_or(String::new(), |n| format!("n={n}"));
        row(&solver.name, &verdict, &at, why.as_deref().unwrap_or(""))?;
        programs.push(json!({
            "name": solver.name,
            "passed": shortfall.is_none(),
            "verdict": verdict,
            "n": n,
            "failed_sizes": sizes_where(&answers, false),
            "why": why,
        }));
        gravest = gravest.max(shortfall);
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
    let chosen = answers.iter().filter(|answer| answer.shortfall.is_none() == is_right);
    chosen.map(|answer| answer.n).collect()
}

/// The first of the gravest answers, with what the other sizes add to its reason.
fn overall(answers: &[Answer]) -> Answer {
    let gravity = |answer: &&Answer| (answer.shortfall, answer.why.is_some());
    let mut gravest = answers.iter().rev().max_by_key(gravity).cloned().unwrap_or_default();
    let (Some(kind), Some(why)) = (gravest.shortfall, &gravest.why) else { return gravest };
    let (right, failed) = (sizes_where(answers, true), sizes_where(answers, false));
    let is_same = answers.len() > 1 && answers.iter().map(|answer| answer.checksum).all_equal();
    let parity = failed.iter().map(|n| n % 2).all_equal_value().ok();
    let parity = parity.filter(|parity| failed.len() > 1 && right.iter().any(|n| n % 2 != *parity));
    gravest.why = Some(match (&right[..], parity) {
        ([only], _) if is_same => {
            (gravest.shortfall, gravest.n) = (Some(Shortfall::Wrong), failed[0]);
            let hint = gravest.hint;
            format!("It prints the same for every n, which is right only for n={only}.{hint}")
        }
        _ if is_same && matches!(kind, Shortfall::Unclear | Shortfall::Wrong) => {
            format!("It prints the same for every n. {why}")
        }
        (_, Some(parity)) => {
            let what = if kind == Shortfall::Wrong { "is wrong" } else { "falls short" };
            format!("It {what} on {} boards only. {why}", ["even", "odd"][parity as usize])
        }
        ([_, ..], _) => format!("It passes only at n={}. {why}", ranges(right.into_iter())),
        _ => return gravest,
    });
    gravest
}
