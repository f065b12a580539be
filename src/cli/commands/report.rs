//! `nq-par report DIR`: the table and the plots of a sweep, or its comparison with another.

use std::path::{Path, PathBuf};

use crate::cli::args::parse;
use crate::cli::exit::Status;
use crate::cli::files::ReportFiles;
use crate::cli::print::note;
use crate::timing::Runs;

#[derive(clap::Args)]
pub struct ReportArgs {
    /// The folder of a sweep, or its runs.csv
    #[arg(value_name = "DIR", default_value = "results")]
    place: PathBuf,
    /// Compare DIR with this newer sweep. A ratio above 1 means that the newer one is slower
    #[arg(long, value_name = "NEW")]
    against: Option<PathBuf>,
    /// Fail if the newer sweep is slower by more than this, even after allowing for noise
    #[arg(long, value_name = "PERCENT", requires = "against", value_parser = parse::percent, allow_negative_numbers = true)]
    fail_above: Option<f64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &ReportArgs) -> anyhow::Result<Status> {
    let runs = open(&args.place)?;
    match &args.against {
        Some(new) => ReportFiles::compare([&runs, &open(new)?], args.json, args.fail_above)?,
        None => ReportFiles::beside(&runs)?.publish(&runs, args.json)?,
    }
    Ok(Status::Done)
}

fn open(place: &Path) -> anyhow::Result<Runs> {
    let runs = Runs::open(place)?;
    runs.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(runs)
}
