//! `nq-par report DIR`: the table and the plots of a sweep, or its comparison with another.

use std::path::{Path, PathBuf};

use crate::cli::args::parse;
use crate::cli::exit::{Status, signals};
use crate::cli::files::{Destination, ReportFiles};
use crate::cli::print::{self, note};
use crate::timing::compare::Comparison;
use crate::timing::csv::Runs;
use crate::timing::page::Page;
use crate::timing::summary::summarize;
use crate::timing::{plot, report};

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
    signals::exit_at_once()?;
    let runs = open(&args.place)?;
    match &args.against {
        Some(new) => compare(args, &runs, &open(new)?)?,
        None => ReportFiles::beside(&runs)?.publish(&runs, args.json)?,
    }
    Ok(Status::Done)
}

fn open(place: &Path) -> anyhow::Result<Runs> {
    let runs = Runs::open(place)?;
    runs.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(runs)
}

fn compare(args: &ReportArgs, old: &Runs, new: &Runs) -> anyhow::Result<()> {
    let inputs = [old.path.clone(), new.path.clone()];
    let file = |name| Destination::chosen(&new.path.with_file_name(name), &inputs);
    let (page_file, plot_file) = (file("compare.md")?, file("compare.svg")?);
    for warning in [old, new].into_iter().filter_map(report::repeated_runs) {
        note!("warning: {warning}");
    }
    let series = [old, new].map(|runs| summarize(&runs.rows));
    let comparison = Comparison::of(&series[0], &series[1]);
    let write = |page: &mut Page| {
        page.heading(1, "nq-par sweeps compared");
        for (name, runs, series) in [("Old: ", old, &series[0]), ("New: ", new, &series[1])] {
            page.paragraph(
                format!("{name}{}. {}", runs.path.display(), report::machines(&runs.rows))
                    .trim_end(),
            );
            report::caveats(page, name, &runs.progress, series);
        }
        comparison.write(page);
    };
    let with_plot = |page: &mut Page| {
        write(page);
        page.image("New time over old", "compare.svg");
    };
    page_file.write(&Page::render(None, with_plot))?;
    plot_file.write(&plot::ratios(&comparison)?)?;
    let text = if args.json {
        format!("{}\n", comparison.json())
    } else {
        Page::render(print::terminal_width(), write)
    };
    print::even_if_unread(print::write(text))?;
    note!("\nSaved {}, with compare.svg", page_file.path().display());

    args.fail_above.map_or(Ok(()), |percent| comparison.check(percent))
}
