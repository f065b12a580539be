//! `nq-par push`: the largest board that this machine counts within a budget.

mod attempt;
mod table;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use nq_par::MAX_N;
use nq_par::check::{Total, TotalPattern};
use serde::Serialize;

use self::attempt::{BoardOutcome, Counted, FORECAST_TIME};
use self::table::PushTable;
use crate::cli::args::{Engine, Style, parse, solver_help, usage};
use crate::cli::exit::{Status, signals};
use crate::cli::files::{open_to_append, save_progress};
use crate::cli::print::{self, CountJson, note, say};
use crate::numbers::rough_time;
use crate::runner::solver::Solver;
use crate::timing::machine::Machine;
use crate::timing::progress::Push;
use crate::timing::row::{Counter, Setting, threads};

#[derive(clap::Args)]
pub struct PushArgs {
    /// The time allowed for each board, such as 300 (seconds), 5m or 1h30m
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse::duration, allow_hyphen_values = true)]
    budget: Duration,
    /// Alone, it makes the budget cover all boards together. With a TEXT such as "kosuu = {}", it
    /// says where your --solver prints its total. Give it twice for both
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = "", value_parser = pattern_or_nothing)]
    total: Vec<Option<TotalPattern>>,
    /// The first board
    #[arg(long, value_name = "N", default_value = "8", value_parser = parse::size, allow_negative_numbers = true)]
    from: u32,
    #[arg(help = solver_help("Run your own program, as in \"./queens {n}\". {n} stands for the size; without it, the size goes to standard input"))]
    #[arg(long, value_name = "[NAME=]COMMAND", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["distinct", "method", "simd", "mirror", "no_mirror", "memory"])]
    solver: Option<Solver>,
    /// Also give the count in which rotations and reflections of a solution count as one
    #[arg(long)]
    distinct: bool,
    /// Add each board's time to runs.csv in this folder, for `nq-par report`
    #[arg(long, value_name = "DIR", conflicts_with = "distinct")]
    out: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    engine: Engine,
}

fn pattern_or_nothing(text: &str) -> Result<Option<TotalPattern>, &'static str> {
    (!text.is_empty()).then(|| text.parse()).transpose()
}

#[derive(Serialize)]
struct PushJson<'a> {
    largest: Option<u32>,
    /// What the board after the largest would take.
    next_seconds: Option<f64>,
    runs: Vec<&'a CountJson>,
}

pub fn run(args: &PushArgs) -> anyhow::Result<Status> {
    let pattern = args.total.iter().flatten().last().cloned();
    if pattern.is_some() && args.solver.is_none() {
        return Err(usage(
            "--total with a text is about the output of a --solver, and there is none",
        ));
    }
    let options = args.engine.options()?.distinct(args.distinct);
    let ours = Setting::new(options.setup(args.from)?);
    let machine =
        Machine::detect(args.solver.iter().map(|solver| solver.name_and_version(&pattern)));
    let (total, mut counts) = (Total::from(pattern), Vec::<Counted>::new());
    let mut file = args.out.as_deref().map(open_to_append).transpose()?;
    let table = PushTable::new(args.distinct, print::terminal_width());
    // Without a reader, the boards are worth counting only if their times are saved.
    let show = |line: &str| match say!("{line}") {
        printed if args.out.is_some() => print::even_if_unread(printed),
        printed => Ok(printed?),
    };
    if args.style.is_text() {
        show(table.header())?;
    }
    let (start, mut next_seconds, mut ending) = (Instant::now(), None, Ok(Status::Done));
    for n in args.from..=MAX_N {
        let (begun, quiet) = (Instant::now(), args.style.quiet);
        let budget_left = || args.budget_left(start, begun);
        let time_left = || signals::time_left().into_iter().fold(budget_left(), Duration::min);
        let attempt = match &args.solver {
            Some(solver) => {
                attempt::theirs(solver, (n, ours.threads), &total, time_left(), &counts, quiet)?
            }
            None => attempt::ours(n, &options, time_left, &counts, quiet)?,
        };
        let mut save = |setting: Setting, measured| {
            file.iter_mut().try_for_each(|file| {
                file.append(machine.row(file.next_run(n, setting.clone()), measured))
            })
        };
        match attempt {
            BoardOutcome::Counted(count) => {
                save(count.setting.clone(), count.measured())?;
                if args.style.is_text() {
                    show(&table.row(&count, counts.last().map(|last| last.elapsed)))?;
                }
                counts.push(*count);
                continue;
            }
            BoardOutcome::TooLong(seconds) => {
                next_seconds = seconds;
                if is_ended_by_the_limit(budget_left(), seconds) {
                    note!("stopped: the time limit leaves no time for n={n}");
                    ending = Ok(Status::Incomplete);
                }
            }
            // A first try that comes to nothing should leave no mark on the report.
            BoardOutcome::Failed(.., error) if counts.is_empty() => return Err(error),
            BoardOutcome::Failed(setting, measured, error) => {
                save(setting, measured)?;
                ending = Err(error);
            }
            BoardOutcome::Stopped(status) => ending = Ok(status),
        }
        break;
    }

    let largest = counts.last().map(|count| count.n);
    if let Some(file) = &mut file {
        file.check()?;
        let first = args.solver.as_ref().map(|solver| solver.setting(ours.threads)).unwrap_or(ours);
        let Setting { counter, threads } = counts.last().map_or(&first, |count| &count.setting);
        let push = Push {
            method: counter.to_string(),
            simd: counter.simd().to_owned(),
            provenance: machine.provenance(counter).expect("it has been detected").as_ref().clone(),
            threads: *threads,
            budget: args.budget(),
            largest,
            complete: matches!(ending, Ok(Status::Done)),
        };
        file.runs.progress.add(counter, push);
        save_progress(&file.runs)?;
    }
    let (status, runs) = (ending?, counts.iter().flat_map(|count| &count.json).collect());
    let answer = PushJson { largest, next_seconds, runs };
    let text = if args.style.json {
        serde_json::to_string(&answer)? + "\n"
    } else if args.style.quiet {
        if largest.is_none() {
            note!("{}", conclusion(args, &answer, status));
        }
        largest.map_or(String::new(), |largest| format!("{largest}\n"))
    } else {
        format!("\n{}{}\n", methods(&counts), conclusion(args, &answer, status))
    };
    print::even_if_unread(print::write(text))?;
    Ok(status)
}

impl PushArgs {
    fn is_one_budget(&self) -> bool {
        self.total.contains(&None)
    }

    /// `5m`, or `5m in total`.
    fn budget(&self) -> String {
        let total = if self.is_one_budget() { " in total" } else { "" };
        format!("{}{total}", humantime::format_duration(self.budget))
    }

    /// The budget left for a board that was `begun` after the `start` of them all. Its forecast
    /// counts against it, except for the shortest one, which would eat up a small budget.
    fn budget_left(&self, start: Instant, begun: Instant) -> Duration {
        let spent = if self.is_one_budget() {
            start.elapsed()
        } else {
            begun.elapsed().saturating_sub(FORECAST_TIME.0)
        };
        self.budget.saturating_sub(spent)
    }
}

/// Whether it was `--time-limit` that ended the push, and not the budget, given what is left of
/// that and the `seconds` that the next board would take.
fn is_ended_by_the_limit(budget_left: Duration, seconds: Option<f64>) -> bool {
    let may_fit = seconds.is_none_or(|seconds| seconds < budget_left.as_secs_f64());
    signals::time_left().is_some_and(|left| left.is_zero() || left < budget_left && may_fit)
}

/// A line for each stretch of boards that one method counted, since `auto` changes it.
fn methods(counts: &[Counted]) -> String {
    let line = |stretch: &[Counted]| {
        let (first, last, setting) =
            (stretch[0].n, stretch[stretch.len() - 1].n, &stretch[0].setting);
        let sizes = if first == last { first.to_string() } else { format!("{first}-{last}") };
        match &setting.counter {
            Counter::Ours(variant, simd) => {
                format!("n={sizes}: {variant}, {simd}, {}\n", threads(setting.threads))
            }
            Counter::Theirs(name) => format!("n={sizes}: {name}\n"),
        }
    };
    counts.chunk_by(|a, b| a.setting == b.setting).map(line).collect()
}

fn conclusion(args: &PushArgs, answer: &PushJson, status: Status) -> String {
    let budget = args.budget();
    let within = match (status, args.engine.limits.time_limit) {
        (Status::Incomplete, Some(limit)) => {
            format!("within {budget} and a limit of {}", humantime::format_duration(limit))
        }
        (Status::Done, _) => format!("within {budget}"),
        _ => "before the interruption".to_owned(),
    };
    let (verdict, next) = match answer.largest {
        Some(largest) => {
            (format!("The largest board counted {within} is n={largest}."), largest + 1)
        }
        None => (format!("No board was counted {within}."), args.from),
    };
    let outlook = answer
        .next_seconds
        .map(|seconds| format!("\nn={next} would take about {}.", rough_time(seconds)));
    verdict + &outlook.unwrap_or_default()
}
