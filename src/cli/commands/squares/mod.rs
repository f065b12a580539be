//! `nq-par squares N`: for every square, the solutions that have a queen on it.

mod heat_map;
mod picture;
mod table;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use nq_par::{Error, Squares};
use serde_json::{Value, json};

use self::heat_map::HeatMap;
use crate::cli::args::{Limits, Question, Style, parse, usage};
use crate::cli::exit::Status;
use crate::cli::files::Destination;
use crate::cli::print::{self, Display, note};
use crate::numbers::seconds;

const ROW_ADVICE: &str = "note: this should take over ten minutes, since each square needs a count of its own. --row R counts only one row";

/// The width of a table that goes to a file or a pipe.
const USUAL_WIDTH: u16 = 80;

#[derive(clap::Args)]
pub struct SquaresArgs {
    /// Count only this row, which is much faster on a large board; row 0 is at the top
    #[arg(long, value_name = "R", value_parser = parse::number(0, nq_par::MAX_N - 1), allow_negative_numbers = true)]
    row: Option<u32>,
    /// Also draw the heat map in this SVG file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the counts as CSV, one line for each row
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    question: Question,
}

pub fn run(args: &SquaresArgs) -> anyhow::Result<Status> {
    let (n, constraints) = args.question.read_within(&args.limits)?;
    let file = args.out.as_ref().map(|path| picture_file(path, &args.question)).transpose()?;
    let options = args.limits.options().constraints(constraints.clone());
    let mut display = Display::new(format!("squares of n={n}"), args.style.quiet);
    display.advice_if_long = args.row.is_none().then_some(ROW_ADVICE);
    let outcome = display.during(&options, |options| match args.row {
        Some(row) => nq_par::squares_in_row(n, row, options),
        None => nq_par::squares(n, options),
    });
    if args.style.json
        && let Some(json) = json(n, args.row, &outcome)
    {
        print::even_if_unread(print::json(&json))?;
    }
    let squares = outcome?;
    let map = HeatMap::new(n, &constraints, &squares, args.row.unwrap_or(0));
    if args.style.is_text() && !args.csv {
        let width = print::terminal_width().unwrap_or(USUAL_WIDTH);
        print::even_if_unread(print::colored(&table::text(&map, width.into())))?;
    } else if !args.style.json {
        let between = if args.csv { "," } else { " " };
        let lines = squares.rows.iter().map(|row| row.iter().join(between) + "\n");
        print::even_if_unread(print::write(String::from_iter(lines)))?;
    }
    if let Some(file) = file {
        file.write(&picture::svg(&map)?)?;
        if !args.style.quiet {
            note!("Saved {}", file.path().display());
        }
    }
    Ok(Status::Done)
}

fn picture_file(path: &Path, question: &Question) -> anyhow::Result<Destination> {
    if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
        return Err(usage(format!(
            "--out draws an SVG picture, so name a file such as {}. For the numbers, use --csv or --json",
            path.with_extension("svg").display()
        )));
    }
    Destination::named(path, question.flags.board.as_slice())
}

/// `None` for an error other than a stop.
fn json(n: u32, row: Option<u32>, outcome: &Result<Squares, Error>) -> Option<Value> {
    let (threads, elapsed) = match outcome {
        Ok(squares) => (squares.threads, squares.elapsed),
        Err(Error::Stopped(stop)) => (stop.setup.threads, stop.progress.elapsed),
        Err(_) => return None,
    };
    let squares = outcome.as_ref().ok();
    let strings = |row: &Vec<u128>| row.iter().map(u128::to_string).collect_vec();
    let table = json!({
        "row": row,
        "squares": squares.map(|squares| squares.rows.iter().map(strings).collect_vec()),
        "threads": threads,
        "seconds": seconds(elapsed),
    });
    Some(print::joined([print::total_json(n, squares.map(|squares| squares.solutions)), table]))
}
