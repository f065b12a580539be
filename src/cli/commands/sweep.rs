//! `nq-par sweep`: times sizes × methods × thread counts, again and again.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use itertools::Itertools;
use nq_par::check::TotalPattern;
use nq_par::{Cancel, MAX_N, MAX_THREADS, Simd};

use crate::cli::args::{TOTAL_HELP, TUNING, distinct_names, solver_help, usage};
use crate::cli::output::note;
use crate::cli::parse::{self, Values};
use crate::cli::runs::{self, ReportFiles};
use crate::cli::text::{counted, rough_time};
use crate::cli::trial::{self, Demand, Shortfall};
use crate::cli::{Status, signals};
use crate::timing::measure::Machine;
use crate::timing::row::{MOST_REPEATS, Outcome, RunRow, SweepRun, Variant};
use crate::timing::schedule::{Schedule, all_runs, usual_threads};
use crate::timing::solver::{Assignment, Solver};

#[derive(clap::Args)]
pub struct SweepArgs {
    /// Board sizes, such as 14-20 or 8,12,16
    #[arg(long, value_name = "LIST", default_value = "12-23", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse::ranges(text, 0..=MAX_N))]
    sizes: Values<u32>,
    /// Thread counts, such as 1,2,4,8 [default: 1,2,4 and so on up to the number of CPUs, and twice that number]
    #[arg(short, long, value_name = "LIST", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse::ranges(text, 0..=MAX_THREADS as u32))]
    threads: Option<Values<u32>>,
    /// Any of array, bitmask, tightest-line, color-search, color-join, color-stars and auto. To see
    /// what the mirror symmetry saves, add array:mirror or bitmask:no-mirror. Give none to time
    /// only your --solver
    #[arg(long, value_name = "LIST", default_value = "bitmask,color-search,color-join,color-stars", value_parser = variants)]
    methods: Values<Variant>,
    #[arg(help = solver_help("Also time your own program, as in \"mine=./queens {n}\". {n} stands for the size, and {threads} for the thread count. Repeat the option for more programs"))]
    #[arg(long, value_name = "[NAME=]COMMAND", allow_hyphen_values = true)]
    solver: Vec<Solver>,
    #[arg(long, value_name = "TEXT", help = TOTAL_HELP, requires = "solver", allow_hyphen_values = true)]
    total: Option<TotalPattern>,
    /// How often to run each combination, up to 1000. To compare two sweeps, take four or more
    #[arg(long, value_name = "R", default_value = "5", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| parse::number_in(text, 1..=MOST_REPEATS))]
    repeats: u32,
    /// The time allowed for one run. A method that runs out of it skips the larger boards
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = parse::duration, allow_hyphen_values = true)]
    time_limit: Duration,
    /// The folder for runs.csv, the report and the plots
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// The vector instructions to use
    #[arg(long, default_value = "auto", value_parser = parse::one_of(Simd::ALL, Simd::name), help_heading = TUNING)]
    simd: Simd,
}

fn variants(text: &str) -> Result<Values<Variant>, nq_par::Error> {
    let text = parse::plain(text);
    let names = text.split(',').map(str::trim).filter(|&name| name != "none");
    names.map(str::parse).try_collect().map(Values)
}

pub fn run(args: &SweepArgs) -> anyhow::Result<Status> {
    let threads = args.threads.clone().map_or_else(usual_threads, |threads| threads.0);
    distinct_names(&args.solver)?;
    if args.methods.0.is_empty() && args.solver.is_empty() {
        return Err(usage("--methods none leaves nothing to time: add your program with --solver"));
    }
    let all =
        all_runs(&args.sizes.0, &args.methods.0, &args.solver, &threads, args.simd, args.repeats)?;
    let (machine, mut file) = (Machine::detect(&args.solver)?, runs::open_to_append(&args.out)?);
    let report = ReportFiles::beside(&file.runs)?;
    // Until here there was nothing to wind up, so a signal ended the program at once.
    let cancel = signals::cancel()?;
    let path = file.runs.path.display().to_string();
    let (own, foreign): (Vec<&RunRow>, Vec<&RunRow>) = file.runs.rows.iter().partition(|row| {
        machine.provenance(&row.run.setting.counter).is_none_or(|now| row.provenance.may_be(now))
    });
    if !foreign.is_empty() {
        note!(
            "{path} has {} from another CPU, release or build. Those are kept, and reported apart.",
            counted(foreign.len() as u64, "run")
        );
    }

    let mut schedule = Schedule::new(args.time_limit, own.into_iter());
    let to_do = all.iter().filter(|run| schedule.is_due(run)).cloned().collect_vec();
    note!(
        "Up to {} to do, of {}. Results go to {path}",
        counted(to_do.len() as u64, "run"),
        all.len()
    );
    let kept = all.iter().filter(|run| !schedule.is_due(run));
    for name in kept.filter_map(|run| run.setting.counter.solver()).unique() {
        note!(
            "{name} keeps its earlier times, as the files in its command are unchanged. To time it anew, give it another NAME=."
        );
    }
    if let Some(seconds) = schedule.forecast(&to_do, &cancel).filter(|&seconds| seconds > 0.0) {
        let ours = if args.solver.is_empty() { "That" } else { "Our methods" };
        note!("{ours} will take about {}.", rough_time(seconds));
    }

    let mut failures = 0;
    for run in to_do {
        if !schedule.is_due(&run) {
            continue;
        }
        let name = run.setting.counter.solver();
        let row = match args.solver.iter().find(|it| name.is_some_and(|name| **name == it.name)) {
            Some(solver) => measure(solver, &machine, run.clone(), args, &file.runs.rows, &cancel)?,
            None => machine.measure(run.clone(), args.time_limit, &cancel)?,
        };
        let Some(row) = row else { break };
        note!("{}: {} in {:.3} s", row.run, row.outcome, row.seconds);
        failures += u64::from(row.outcome == Outcome::Failed);
        schedule.note(&run, &row);
        file.append(row)?;
    }
    file.check()?;
    if cancel.is_triggered() {
        note!("stopped: {path} has every finished run, and the same command carries on from here");
        return Ok(signals::received().unwrap_or(Status::Incomplete));
    }
    signals::exit_at_once()?;
    report.publish(&file.runs, args.json)?;
    ensure!(failures == 0, "{} failed; the same command tries again", counted(failures, "run"));
    Ok(Status::Done)
}

/// Runs somebody's solver. A wrong answer ends the sweep and gets no row, so that the same command
/// carries on once the solver is mended. `None` if the sweep was cancelled.
fn measure(
    solver: &Solver,
    machine: &Machine,
    run: SweepRun,
    args: &SweepArgs,
    earlier: &[RunRow],
    cancel: &Cancel,
) -> anyhow::Result<Option<RunRow>> {
    let (start, demand) = (Instant::now(), Demand::count(args.total.clone().into()));
    let assignment = Assignment::new(run.n, run.setting.threads, &demand.total);
    let Some(ended) = solver.run(assignment, args.time_limit, || !cancel.is_triggered())? else {
        let timeout = machine.row(run, Outcome::Timeout, None, start.elapsed().as_secs_f64());
        return Ok((!cancel.is_triggered()).then_some(timeout));
    };
    let is_right =
        |row: &RunRow| row.run.setting.counter == run.setting.counter && row.outcome == Outcome::Ok;
    let has_been_right = earlier.iter().any(is_right);
    let (outcome, solutions) = match demand.judge(solver, &ended, has_been_right) {
        Ok(report) => {
            if let Some(remark) = trial::remark(&ended).filter(|_| run.repeat == 1) {
                note!("{} at n={}: {remark}", solver.name, run.n);
            }
            (Outcome::Ok, report.total)
        }
        Err(failure) if matches!(failure.kind, Shortfall::Failed | Shortfall::Crashed) => {
            note!("{}", failure.error(&solver.name, run.n));
            (Outcome::Failed, None)
        }
        Err(failure) => return Err(failure.error(&solver.name, run.n)),
    };
    let row = machine.row(run, outcome, solutions, ended.elapsed.as_secs_f64());
    Ok(Some(RunRow { cpu_seconds: Some(ended.cpu_time.as_secs_f64()), ..row }))
}
