//! `nq-par slice N --rows ...`: one piece of a count, to check against another program.

use itertools::Itertools;

use crate::cli::args::{Engine, Style, Values, parse};
use crate::cli::exit::Status;
use crate::cli::print::{self, Display, say, timing};
use crate::numbers::grouped;

#[derive(clap::Args)]
pub struct SliceArgs {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = parse::size, allow_negative_numbers = true)]
    n: u32,
    /// Count the solutions in which exactly these rows have their queen where row + column is
    /// even, such as 0,3,7,8
    #[arg(long, value_parser = parse::numbers::<u32>, allow_hyphen_values = true)]
    rows: Values<u32>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    engine: Engine,
}

pub fn run(args: &SliceArgs) -> anyhow::Result<Status> {
    let (n, rows) = (args.n, &args.rows.0.iter().copied().sorted().collect_vec());
    let display = Display::new(format!("slice of n={n}"), args.style.quiet);
    let options = args.engine.options();
    let outcome = display.during(&options, |options| nq_par::count_slice(n, rows, options));
    if args.style.json {
        let mut json = print::total_json(n, outcome.as_ref().ok().map(|count| count.solutions));
        json["rows"] = rows.as_slice().into();
        print::outcome(json, outcome.as_ref().map(|count| (count.elapsed, count.setup)))?;
    }
    let count = outcome?;
    if args.style.is_text() {
        say!("Slice {{{}}} of n={n}: {}", rows.iter().join(", "), grouped(count.solutions))?;
        say!("{}", timing(count.elapsed, count.setup))?;
    } else if !args.style.json {
        say!("{}", count.solutions)?;
    }
    Ok(Status::Done)
}
