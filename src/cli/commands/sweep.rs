//! `nq-par sweep`: times sizes × methods × thread counts, again and again.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use itertools::{Itertools, iproduct};
use nq_par::check::TotalPattern;
use nq_par::{MAX_N, MAX_THREADS, Simd, cpus};

use crate::cli::args::{TOTAL_HELP, TUNING, Values, distinct_names, parse, solver_help, usage};
use crate::cli::exit::{Status, signals};
use crate::cli::files::{self, ReportFiles, open_to_append};
use crate::cli::print::{Display, note};
use crate::cli::solvers::{Contender, Shortfall, Timed};
use crate::numbers::counted;
use crate::runner::solver::Solver;
use crate::timing::row::{MOST_REPEATS, Variant};
use crate::timing::{Appender, Counter, Outcome, RunRow, Schedule, Setting, SweepRun, Unfinished};

/// About as many rows as the largest `runs.csv` that can be read back.
const MOST_RUNS: usize = 500_000;

#[derive(clap::Args)]
pub struct SweepArgs {
    /// Board sizes, such as 14-20 or 8,12,16
    #[arg(long, value_name = "LIST", default_value = "12-23", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse::ranges(text, MAX_N))]
    sizes: Values<u32>,
    /// Thread counts, such as 1,2,4,8 [default: 1,2,4 and so on up to the number of CPUs, and twice that number]
    #[arg(short, long, value_name = "LIST", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse::ranges(text, MAX_THREADS as u32))]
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
    #[arg(long, value_name = "R", default_value = "5", value_parser = parse::number(1, MOST_REPEATS), allow_negative_numbers = true)]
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
    #[arg(long, default_value = "auto", value_parser = parse::one_of(Simd::ALL.to_vec(), Simd::name), help_heading = TUNING)]
    simd: Simd,
}

fn variants(text: &str) -> Result<Values<Variant>, nq_par::Error> {
    let text = parse::plain(text);
    let names = text.split(',').map(str::trim).filter(|&name| name != "none");
    names.map(str::parse).try_collect().map(Values)
}

pub fn run(args: &SweepArgs) -> anyhow::Result<Status> {
    let round = args.round()?;
    // It is looked up once: after a rebuild, Linux names the running file as a deleted one.
    let program = std::env::current_exe().context("cannot find this program's own file")?;
    let mut file = open_to_append(&args.out, &args.solver, args.total.as_ref())?;
    let report = ReportFiles::beside(&file.runs)?;
    // Until here there was nothing to wind up, so a signal ended the program at once.
    let cancel = signals::cancel();
    let own = own_rows(&file);
    let mut schedule = Schedule::new(round, args.repeats, args.time_limit.as_secs_f64(), &own);
    let (path, to_do) = (file.runs.path.display().to_string(), schedule.runs_left() as u64);
    note!("Up to {} to do, of {}. Results go to {path}", counted(to_do, "run"), schedule.planned());
    let mut faults = earlier_faults(args, &own);
    schedule.forecast(&cancel);
    if let Some(time) = schedule.time_left().filter(|_| !cancel.is_triggered()) {
        note!("That will take {time}.");
    }

    let is_logged = !io::stderr().is_terminal();
    save_progress(&mut file, &schedule);
    while let (left, Some(mut run)) = (schedule.time_left(), schedule.take_next()) {
        let left = left.map_or(String::new(), |time| format!(", {time} left"));
        let place = format!("run {} of {}{left}", schedule.done, schedule.planned());
        let (of, time) =
            schedule.time_of(&run).map_or((", time limit", args.time_limit), |time| ("", time));
        let mut shown = Display::new(format!("{place}; n={}{of}", run.n), is_logged);
        let is_right = |row: &RunRow| *row.counter() == run.setting.counter && row.is(Outcome::Ok);
        let has_been_right = file.runs.rows.iter().any(is_right);
        let contender = args.contender(&program, &run);
        let timed = contender.time(args.time_limit, has_been_right, move || shown.watch(time))?;
        let Timed { measured, threads, shortfall, remark } = match timed {
            // The signal may have reached the run too, as it does under Slurm.
            Some(timed) if timed.shortfall.is_none() => timed,
            _ if cancel.is_triggered() => break,
            timed => timed.unwrap_or(Timed::timeout(args.time_limit)),
        };
        if let Some(remark) = remark.filter(|_| shortfall.is_some() || run.repeat == 1) {
            note!("{remark}");
        }
        if shortfall == Some(Shortfall::Unclear) {
            schedule.give_up(&run.setting.counter);
        }
        faults.extend(shortfall.map(|kind| (kind, run.setting.counter.to_string())));
        run.setting.threads = threads.unwrap_or(run.setting.threads);
        schedule.note(&run, measured);
        note!("{place}: {run}: {} in {:.3} s", measured.outcome, measured.seconds);
        file.append(run, measured)?;
        save_progress(&mut file, &schedule);
    }
    file.check()?;
    if cancel.is_triggered() {
        note!("stopped: {path} has every finished run, and the same command carries on from here");
        return Ok(signals::received().unwrap_or(Status::Incomplete));
    }
    signals::exit_at_once();
    report.publish(&file.runs, args.json)?;
    ending(&faults)
}

impl SweepArgs {
    /// What is timed in each repeat, with every automatic choice made.
    fn round(&self) -> anyhow::Result<Vec<(u32, Setting)>> {
        let (sizes, methods) = (&self.sizes.0, &self.methods.0);
        distinct_names(&self.solver)?;
        let misuse = "--methods none leaves nothing to time: add your program with --solver";
        ensure!(!methods.is_empty() || !self.solver.is_empty(), usage(misuse));
        let threads = self.threads.clone().map_or_else(usual_threads, |threads| threads.0);
        let or_all = |count| if count == 0 { cpus() as u32 } else { count };
        let threads = threads.into_iter().map(or_all).collect_vec();
        let counters = methods.len() + self.solver.len();
        let runs = sizes.len() * counters * threads.len() * self.repeats as usize;
        ensure!(runs <= MOST_RUNS, usage(format!("{runs} runs are over the limit of {MOST_RUNS}")));
        let theirs = iproduct!(sizes, &self.solver, &threads);
        let mut round = theirs.map(|(&n, solver, &count)| (n, solver.setting(count))).collect_vec();
        let wanted = threads.iter().max().map_or(1, |&most| most as usize);
        for (&n, variant) in iproduct!(sizes, methods) {
            let options = |threads| variant.options(self.simd).threads(threads);
            // Rows have the threads that ran, so a sweep that resumes must look for those. A count
            // that does not fit at all is still started, and gets a row that says it failed.
            let most = options(wanted).threads_for(n).unwrap_or(wanted);
            for &count in &threads {
                round.push((n, Setting::new(options(most.min(count as usize)).setup(n)?)));
            }
        }
        Ok(round)
    }

    fn contender<'a>(&'a self, program: &'a Path, run: &SweepRun) -> Contender<'a> {
        let SweepRun { n, setting: Setting { ref counter, threads }, .. } = *run;
        if let Counter::Ours(variant, simd) = counter {
            let count = format!("{n} {} --simd {simd} --threads {threads}", variant.arguments());
            return Contender::Build(program, count);
        }
        let solver = self.solver.iter().find(|solver| counter.solver() == Some(&solver.name));
        let solver = solver.expect("it is in the round");
        Contender::Solver { solver, n, threads, total: self.total.as_ref() }
    }
}

/// The powers of two, the CPUs, and twice the CPUs.
fn usual_threads() -> Vec<u32> {
    let cpus = cpus().min(MAX_THREADS / 2) as u32;
    let powers = (0..).map(|power| 1 << power).take_while(|&threads| threads < cpus);
    powers.chain([cpus, 2 * cpus]).collect()
}

/// The rows that need not be timed again on this machine.
fn own_rows(file: &Appender) -> Vec<&RunRow> {
    let is_own =
        |row: &&RunRow| file.provenance(row.counter()).is_none_or(|now| row.provenance.may_be(now));
    let (own, others): (Vec<_>, _) = file.runs.rows.iter().partition(is_own);
    if !others.is_empty() {
        let (path, runs) = (file.runs.path.display(), counted(others.len() as u64, "run"));
        let fate = "Those are kept, and reported apart";
        note!("{path} has {runs} from another CPU, release or build. {fate}.");
    }
    own
}

/// Says which solvers keep their earlier runs, and gives those that were wrong in one.
fn earlier_faults(args: &SweepArgs, own: &[&RunRow]) -> Vec<(Shortfall, String)> {
    let why = "as the files in its command are unchanged. To time it anew, give it another NAME=";
    let mut faults = vec![];
    for Solver { name, .. } in &args.solver {
        let mut rows = own.iter().filter(|row| row.counter().solver() == Some(name));
        if let Some(row) = rows.clone().find(|row| row.is(Outcome::Wrong)) {
            note!("{name} was wrong at n={}, and is left out, {why}.", row.run.n);
            faults.push((Shortfall::Wrong, name.clone()));
        } else if rows.any(|row| !row.is(Outcome::Failed)) {
            note!("{name} keeps its earlier times, {why}.");
        }
    }
    faults
}

/// The night's work goes on even if this cannot be saved.
fn save_progress(file: &mut Appender, schedule: &Schedule) {
    let (done, planned) = (schedule.done, schedule.planned());
    file.runs.progress.unfinished = (done < planned).then_some(Unfinished { done, planned });
    files::save_progress(&file.runs).unwrap_or_else(|error| note!("warning: {error:#}"));
}

/// Names who fell short, and ends with the status of the gravest fault.
fn ending(faults: &[(Shortfall, String)]) -> anyhow::Result<Status> {
    let Some(gravest) = faults.iter().map(|&(kind, _)| kind).max() else { return Ok(Status::Done) };
    let told = |(kind, name): &(Shortfall, String)| match kind {
        Shortfall::Wrong => format!("{name} is wrong"),
        Shortfall::Unclear => format!("{name} got no verdict"),
        _ => format!("{name} failed, and the same command tries it again"),
    };
    Err(gravest.error(faults.iter().map(told).unique().join("; ")))
}
