//! `nq-par regress`: times a new build or solver against an old one. `scripts/regress.sh` makes two builds.

mod pairs;
mod verdict;

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use itertools::{Itertools, chain, iproduct};
use nq_par::MAX_N;
use nq_par::check::TotalPattern;

use self::pairs::{Boards, Duel, Referee};
use self::verdict::Timing;
use crate::cli::args::{TOTAL_HELP, Values, parse, solver_help, usage};
use crate::cli::exit::{Status, signals};
use crate::cli::files::{Destination, Kind, print_page};
use crate::cli::print::note;
use crate::cli::solvers::Contender;
use crate::numbers::rough_time;
use crate::runner::program;
use crate::runner::solver::Solver;
use crate::timing::{FEWEST_PAIRS, Page, Verdict};

/// The usual counts, each with its largest board. Short runs are best, since the machine's speed drifts
/// less between the two of a pair. The default method is last, and so gets the time that the others leave.
const COUNTS: [(u32, &str); 6] = [
    (11, "--method array --threads 1"),
    (14, "--method bitmask --threads 1"),
    (14, "--method color-search --threads 1"),
    (16, "--method color-join --threads 1"),
    (16, "--method color-stars --threads 1"),
    (20, "--threads 2"),
];

/// The board from which larger ones are tried, until one does not fit the budget.
const FIRST_BOARD: u32 = 8;

#[derive(clap::Args)]
#[command(
    override_usage = "nq-par regress [OPTIONS] <OLD> [NEW]\n       nq-par regress [OPTIONS] --solver <OLD> --solver <NEW>"
)]
pub struct RegressArgs {
    /// The build of nq-par to compare with, of any release
    #[arg(required_unless_present = "solver")]
    old: Option<PathBuf>,
    /// The build to judge [default: this one]
    new: Option<PathBuf>,
    #[arg(help = solver_help("Time programs of your own instead, as in \"old=old/queens {n}\". Give it once for the old one, and then for each new one"))]
    #[arg(long, value_name = "[NAME=]COMMAND", allow_hyphen_values = true, conflicts_with_all = ["old", "counts"])]
    solver: Vec<Solver>,
    /// The boards for the solvers, such as 11-12 [default: the largest that fits the budget]
    #[arg(long, value_name = "LIST", conflicts_with = "old", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse::ranges(text, MAX_N))]
    sizes: Option<Values<u32>>,
    #[arg(long, value_name = "TEXT", help = TOTAL_HELP, conflicts_with = "old", allow_hyphen_values = true)]
    total: Option<TotalPattern>,
    /// Fail if the new program is slower by more than this, even after allowing for noise
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = parse::percent, allow_negative_numbers = true)]
    threshold: f64,
    /// Print the timing, but do not fail because of a slowdown
    #[arg(long)]
    report_only: bool,
    /// Time this count instead of the usual six, such as "18 --threads 1". Repeat the option for more
    #[arg(long = "count", value_name = "ARGUMENTS", allow_hyphen_values = true)]
    counts: Vec<String>,
    /// The most time to take in all. It ends sooner once every count is clear
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse::duration, allow_hyphen_values = true)]
    budget: Duration,
    /// What to call the old program [default: its path or name]
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// Also save the table here, as Markdown
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &RegressArgs) -> anyhow::Result<Status> {
    let (start, threshold) = (Instant::now(), args.threshold);
    let new = args.new.clone().map_or_else(env::current_exe, Ok)?;
    let (base, choices) = match (&args.old, &args.solver[..]) {
        (Some(old), _) => (old.display().to_string(), of_builds(old, &new, &args.counts)),
        (None, [old, news @ ..]) if !news.is_empty() => {
            (old.name.clone(), of_solvers(old, news, args))
        }
        _ => return Err(usage("give --solver twice: first the old program, and then the new one")),
    };
    let inputs = inputs(args, &new);
    let out = args.out.as_deref().map(|path| Destination::named(path, &inputs)).transpose()?;
    let summary = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let summary = summary.map(|path| Destination::new(path.as_ref(), &inputs, Kind::Log));
    let summary = summary.transpose()?;

    let timings = Referee::new(start, args.budget, threshold).time_all(&choices);
    if let Some(status) = signals::received() {
        note!("stopped: interrupted before all counts were timed");
        return Ok(status);
    }
    let timings = timings?;
    ensure!(
        timings.iter().any(|timing| timing.verdict != Verdict::Skipped),
        "nothing was compared, since the old program can run none of the counts"
    );

    let base = args.label.clone().unwrap_or(base);
    let write = |page: &mut Page| verdict::write(page, &base, threshold, &timings);
    let json = serde_json::json!({ "base": base, "threshold": threshold, "counts": timings });
    print_page(write, args.json.then_some(json))?;
    let table = Page::render(None, write);
    if let Some(out) = out {
        out.write(&table)?;
        note!("Saved in {}", out.path().display());
    }
    summary.iter().try_for_each(|summary| summary.write(&format!("{table}\n")))?;
    if args.report_only { Ok(Status::Done) } else { judge(args, &timings) }
}

fn of_builds<'a>(old: &'a Path, new: &'a Path, counts: &[String]) -> Vec<Boards<'a>> {
    let sides = |count: &str| [old, new].map(|build| Contender::Build(build, count.to_owned()));
    let duel = |count: String| Duel { sides: sides(&count), name: count };
    let boards =
        |(largest, rest)| (FIRST_BOARD..=largest).map(|n| duel(format!("{n} {rest}"))).collect();
    match counts {
        [] => COUNTS.map(boards).into(),
        counts => counts.iter().map(|count| vec![duel(count.clone())]).collect(),
    }
}

fn of_solvers<'a>(old: &'a Solver, news: &'a [Solver], args: &'a RegressArgs) -> Vec<Boards<'a>> {
    let (threads, total) = (nq_par::cpus() as u32, args.total.as_ref());
    let duel = |new: &'a Solver, n| Duel {
        name: format!("{} at n={n}", new.name),
        sides: [old, new].map(|solver| Contender::Solver { solver, n, threads, total }),
    };
    let checkable = (FIRST_BOARD..).take_while(|&n| nq_par::published_count(n).is_some());
    match &args.sizes {
        Some(sizes) => iproduct!(&sizes.0, news).map(|(&n, new)| vec![duel(new, n)]).collect(),
        None => news.iter().map(|new| checkable.clone().map(|n| duel(new, n)).collect()).collect(),
    }
}

/// Every file that the timing may read: the programs, wherever the system finds them, and whatever
/// a count or a solver names, such as a board or a script.
fn inputs(args: &RegressArgs, new: &Path) -> Vec<PathBuf> {
    let builds = chain(args.old.as_deref(), [new]).flat_map(program::file);
    let words = args.counts.iter().flat_map(|count| count.split([' ', '=']));
    chain!(builds, words.map_into(), args.solver.iter().flat_map(Solver::files)).collect()
}

/// A count with too few pairs fails too. That is all that one sees of a program that is far slower.
fn judge(args: &RegressArgs, timings: &[Timing]) -> anyhow::Result<Status> {
    let slower = timings.iter().filter(|timing| timing.verdict == Verdict::Slower).count();
    let (all, threshold) = (timings.len(), args.threshold);
    ensure!(slower == 0, "{slower} of {all} counts are clearly more than {threshold}% slower");
    let lacks_pairs =
        |timing: &&Timing| timing.verdict == Verdict::Unclear && timing.interval.is_none();
    let Some(timing) = timings.iter().find(lacks_pairs) else { return Ok(Status::Done) };
    let pair = timing.old_seconds.zip(timing.new_seconds).map(|(old, new)| rough_time(old + new));
    let each = pair.map_or(String::new(), |time| format!(", each of about {time}"));
    let (budget, count) = (humantime::format_duration(args.budget), &timing.count);
    bail!(
        "{budget} is too short for '{count}': a verdict takes {FEWEST_PAIRS} pairs of runs{each}. Give a larger --budget, or a smaller board"
    )
}
