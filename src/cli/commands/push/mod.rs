//! `nq-par push`: the largest board that this machine counts within a budget.

mod attempt;
mod table;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use nq_par::MAX_N;
use nq_par::check::TotalPattern;
use serde_json::json;

use self::attempt::{Attempt, BoardOutcome, Counted};
use crate::cli::args::{Engine, Style, parse, solver_help, usage};
use crate::cli::exit::Status;
use crate::cli::files::{open_to_append, save_progress};
use crate::cli::print::{self, note, say};
use crate::numbers::{counted, ranges, rough_time};
use crate::runner::solver::Solver;
use crate::timing::{Counter, Push, SeriesName, Setting};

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

pub fn run(args: &PushArgs) -> anyhow::Result<Status> {
    let misuse = "--total with a text is about the output of a --solver, and there is none";
    anyhow::ensure!(args.pattern().is_none() || args.solver.is_some(), usage(misuse));
    let options = args.engine.options().distinct(args.distinct);
    let ours = Setting::new(options.setup(args.from)?);
    let first = args.solver.as_ref().map(|solver| solver.setting(ours.threads)).unwrap_or(ours);
    let open = |folder| open_to_append(folder, args.solver.as_slice(), args.pattern());
    let mut file = args.out.as_deref().map(open).transpose()?;
    let mut counts = Vec::<Counted>::new();
    let is_narrow = table::is_narrow(args.distinct);
    // Without a reader, the boards are worth counting only if their times are saved.
    let show = |line: &str| {
        let printed = if args.style.is_text() { say!("{line}") } else { Ok(()) };
        if args.out.is_some() { print::even_if_unread(printed) } else { Ok(printed?) }
    };
    show(table::header(is_narrow, args.distinct))?;
    let (start, mut next_seconds, mut ending) = (Instant::now(), None, Ok(Status::Done));
    for n in args.from..=MAX_N {
        let start = if args.is_one_budget() { start } else { Instant::now() };
        let attempt = Attempt { args, n, earlier: &counts, start };
        let outcome = match &args.solver {
            Some(solver) => attempt.theirs(solver, first.threads)?,
            None => attempt.ours(&options)?,
        };
        let mut save = |setting: &Setting, measured| {
            let Some(file) = &mut file else { return Ok(()) };
            file.append(file.next_run(n, setting.clone()), measured)
        };
        match outcome {
            BoardOutcome::Counted(count) => {
                save(&count.setting, count.measured)?;
                show(&table::row(is_narrow, &count, counts.last()))?;
                counts.push(*count);
                continue;
            }
            BoardOutcome::TooLong(seconds) => {
                next_seconds = seconds;
                if attempt.is_ended_by_the_limit(seconds) {
                    note!("stopped: the time limit leaves no time for n={n}");
                    ending = Ok(Status::Incomplete);
                }
            }
            // A first try that comes to nothing should leave no mark on the report.
            BoardOutcome::Failed(_, error) if counts.is_empty() => return Err(error),
            BoardOutcome::Failed(measured, error) => {
                save(&first, measured)?;
                ending = Err(error);
            }
            BoardOutcome::Stopped(status) => ending = Ok(status),
        }
        break;
    }

    let largest = counts.last().map(|count| count.n);
    if let Some(file) = &mut file {
        file.check()?;
        let Setting { counter, threads } = counts.last().map_or(first, |last| last.setting.clone());
        let name = SeriesName::new(&counter, file.provenance(&counter).expect("it has been timed"));
        let complete = matches!(ending, Ok(Status::Done));
        file.runs.progress.add(Push { name, threads, budget: args.budget(), largest, complete });
        save_progress(&file.runs)?;
    }
    let status = ending?;
    let conclusion = args.conclusion(largest, next_seconds, status);
    let text = if args.style.json {
        let runs = counts.iter().map(Counted::json).collect::<Result<Vec<_>, _>>()?;
        format!("{}\n", json!({ "largest": largest, "next_seconds": next_seconds, "runs": runs }))
    } else if args.style.quiet {
        if largest.is_none() {
            note!("{conclusion}");
        }
        largest.map_or(String::new(), |largest| format!("{largest}\n"))
    } else {
        format!("\n{}{conclusion}\n", methods(&counts))
    };
    print::even_if_unread(print::write(text))?;
    Ok(status)
}

impl PushArgs {
    fn pattern(&self) -> Option<&TotalPattern> {
        self.total.iter().flatten().last()
    }

    fn is_one_budget(&self) -> bool {
        self.total.contains(&None)
    }

    /// `5m`, or `5m in total`.
    fn budget(&self) -> String {
        let total = if self.is_one_budget() { " in total" } else { "" };
        format!("{}{total}", humantime::format_duration(self.budget))
    }

    /// `seconds` is what the board after the largest would take.
    fn conclusion(&self, largest: Option<u32>, seconds: Option<f64>, status: Status) -> String {
        let budget = self.budget();
        let within = match (status, self.engine.limits.time_limit) {
            (Status::Incomplete, Some(limit)) => {
                format!("within {budget} and a limit of {}", humantime::format_duration(limit))
            }
            (Status::Done, _) => format!("within {budget}"),
            _ => "before the interruption".to_owned(),
        };
        let (verdict, next) = match largest {
            Some(n) => (format!("The largest board counted {within} is n={n}."), n + 1),
            None => (format!("No board was counted {within}."), self.from),
        };
        let outlook = |time| format!("\nn={next} would take about {}.", rough_time(time));
        verdict + &seconds.map(outlook).unwrap_or_default()
    }
}

/// A line for each stretch of boards that one method counted, since `auto` changes it.
fn methods(counts: &[Counted]) -> String {
    let line = |stretch: &[Counted]| {
        let sizes = ranges(stretch.iter().map(|count| count.n));
        let Setting { counter, threads } = &stretch[0].setting;
        let Counter::Ours(_, simd) = counter else { return format!("n={sizes}: {counter}\n") };
        format!("n={sizes}: {counter}, {simd}, {}\n", counted(*threads, "thread"))
    };
    counts.chunk_by(|a, b| a.setting == b.setting).map(line).collect()
}
