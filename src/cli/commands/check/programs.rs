//! `check --solver`: whole programs, each on several boards.

use std::time::Duration;

use itertools::Itertools;
use nq_par::check::{Checker, Total, TotalPattern};
use serde_json::json;

use crate::cli::exit::{Status, signals};
use crate::cli::print::{self, note, say};
use crate::cli::solvers::{Demand, Failure, Shortfall, remark, watch};
use crate::numbers::ranges;
use crate::runner::solver::{Assignment, Solver};

/// The same boards and rules for every program.
pub struct Exam<'a> {
    pub sizes: &'a [u32],
    pub checker: &'a dyn Fn(u32) -> Checker,
    pub demand: Demand,
    pub limit: Duration,
}

/// How a program did on one board.
struct Answer {
    n: u32,
    /// If it is right: the text around its total, and a remark on its status.
    outcome: Result<(Option<TotalPattern>, Option<String>), Failure>,
    /// That of its output.
    checksum: Option<u32>,
}

/// How it did on all of them.
struct Grade {
    /// The gravest shortfall, and the first size that has it.
    failure: Option<(Shortfall, u32)>,
    failed_sizes: Vec<u32>,
    why: Option<String>,
}

impl Exam<'_> {
    fn ask(
        &self,
        solver: &Solver,
        n: u32,
        demand: &Demand,
        has_been_right: bool,
    ) -> anyhow::Result<Answer> {
        let assignment = Assignment {
            checker: (self.checker)(n),
            keeps_errors: true,
            ..Assignment::new(n, nq_par::cpus() as u32, &demand.total)
        };
        let keep_waiting =
            watch(format!("{} at n={n}, time limit", solver.name), self.limit, false)?;
        let (kind, why) = match solver.run(assignment, self.limit, keep_waiting) {
            Ok(Some(run)) => {
                let outcome = demand.judge(solver, &run, has_been_right);
                let outcome =
                    outcome.map(|report| (report.stated.and(report.pattern.clone()), remark(&run)));
                return Ok(Answer { n, outcome, checksum: Some(run.output.checksum) });
            }
            Ok(None) => {
                let limit = humantime::format_duration(self.limit);
                (
                    Shortfall::Timeout,
                    format!(
                        "It was still running, or waiting for more input, at the --time-limit of {limit}."
                    ),
                )
            }
            Err(error) => (Shortfall::Failed, format!("nq-par {error:#}.")),
        };
        Ok(Answer { n, outcome: Err(Failure { kind, why, hint: None }), checksum: None })
    }

    fn answers(&self, solver: &Solver) -> anyhow::Result<Vec<Answer>> {
        let mut answers = Vec::<Answer>::new();
        for &n in self.sizes {
            let has_been_right = answers.iter().any(|answer| answer.outcome.is_ok());
            answers.push(self.ask(solver, n, &self.demand, has_been_right)?);
            // It did not start or did not end, and would do no better on a larger board.
            if answers.last().is_some_and(|answer| answer.checksum.is_none()) {
                break;
            }
        }
        // If two boards have their right totals in the same place, that is where the total is.
        let patterns = answers
            .iter()
            .filter_map(|answer| answer.outcome.as_ref().ok()?.0.clone())
            .collect_vec();
        if let (Total::Anywhere, [.., one, other]) = (&self.demand.total, &patterns[..])
            && one == other
        {
            let demand = Demand { total: Total::Named(one.clone()), ..self.demand };
            for answer in
                answers.iter_mut().filter(|answer| answer.shortfall() == Some(Shortfall::Unclear))
            {
                let again = self.ask(solver, answer.n, &demand, true)?;
                if again.shortfall() != Some(Shortfall::Unclear) {
                    *answer = again;
                }
            }
        }
        Ok(answers)
    }

    pub fn run(&self, solvers: &[Solver], is_json: bool) -> anyhow::Result<Status> {
        let width = solvers.iter().map(|solver| solver.name.chars().count()).fold(7, usize::max);
        let row = |name: &str, verdict: &str, size: &str, why: &str| {
            let line = format!("{name:width$}  {verdict:7}  {size:4}  {why}");
            if is_json { Ok(()) } else { print::even_if_unread(say!("{}", line.trim_end())) }
        };
        row("program", "verdict", "at", "why")?;
        let (mut gravest, mut programs) = (None, vec![]);
        for solver in solvers {
            let Grade { failure, failed_sizes, why } = Grade::of(&self.answers(solver)?);
            if let Some(status) = signals::received() {
                note!("stopped: {} was interrupted", solver.name);
                return Ok(status);
            }
            let (kind, n) = failure.unzip();
            let verdict = kind.map_or("passed".to_owned(), |kind| kind.to_string());
            row(
                &solver.name,
                &verdict,
                &n.map_or(String::new(), |n| format!("n={n}")),
                why.as_deref().unwrap_or(""),
            )?;
            programs.push(json!({
                "name": solver.name,
                "passed": kind.is_none(),
                "verdict": verdict,
                "n": n,
                "failed_sizes": failed_sizes,
                "why": why,
            }));
            gravest = gravest.max(kind);
        }
        let passed = programs.iter().filter(|program| program["passed"] == true).count();
        print::even_if_unread(match is_json {
            true => say!(
                "{}",
                json!({ "passed": gravest.is_none(), "sizes": self.sizes, "programs": programs })
            ),
            false => say!(
                "\n{passed} of {} passed at n={}.",
                solvers.len(),
                ranges(self.sizes.iter().copied())
            ),
        })?;
        Ok(match gravest {
            None => Status::Done,
            Some(Shortfall::Timeout) => Status::Incomplete,
            Some(Shortfall::Unclear) => Status::Usage,
            Some(_) => Status::Failure,
        })
    }
}

impl Answer {
    fn shortfall(&self) -> Option<Shortfall> {
        self.outcome.as_ref().err().map(|failure| failure.kind)
    }
}

impl Grade {
    fn of(answers: &[Answer]) -> Self {
        let sizes = |is_right| {
            answers
                .iter()
                .filter(|answer| answer.outcome.is_ok() == is_right)
                .map(|answer| answer.n)
                .collect_vec()
        };
        let (right, failed) = (sizes(true), sizes(false));
        let failures =
            answers.iter().filter_map(|answer| Some((answer.n, answer.outcome.as_ref().err()?)));
        let Some((mut n, failure)) = failures.rev().max_by_key(|(_, failure)| failure.kind) else {
            let why = answers.iter().find_map(|answer| answer.outcome.as_ref().ok()?.1.clone());
            return Self { failure: None, failed_sizes: failed, why };
        };
        let (mut kind, mut why) = (failure.kind, failure.explanation());
        let is_same = answers.len() > 1 && answers.iter().map(|answer| answer.checksum).all_equal();
        let parity = failed.iter().map(|n| n % 2).all_equal_value().ok();
        let parity =
            parity.filter(|parity| failed.len() > 1 && right.iter().any(|n| n % 2 != *parity));
        match (&right[..], parity) {
            (&[only], _) if is_same => {
                (kind, n) = (Shortfall::Wrong, failed[0]);
                why = format!(
                    "It prints the same for every n, which is right only for n={only}. {}",
                    failure.hint.unwrap_or_default()
                );
            }
            _ if is_same && matches!(kind, Shortfall::Unclear | Shortfall::Wrong) => {
                why = format!("It prints the same for every n. {why}")
            }
            (_, Some(parity)) => {
                let what = if kind == Shortfall::Wrong { "is wrong" } else { "falls short" };
                why =
                    format!("It {what} on {} boards only. {why}", ["even", "odd"][parity as usize]);
            }
            ([_, ..], _) => {
                why = format!("It passes only at n={}. {why}", ranges(right.iter().copied()))
            }
            _ => {}
        }
        Self {
            failure: Some((kind, n)),
            failed_sizes: failed,
            why: Some(why.trim_end().to_owned()),
        }
    }
}
