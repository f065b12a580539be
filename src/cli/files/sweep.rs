//! The files and pages that the timing commands share.

use std::path::Path;

use itertools::Itertools;
use nq_par::check::TotalPattern;
use serde_json::Value;

use super::{Destination, Kind};
use crate::cli::print::{self, note};
use crate::runner::solver::Solver;
use crate::timing::{Appender, Comparison, Figure, Page, Progress, Runs, Summary, plot, report};

pub fn open_to_append(
    folder: &Path,
    solvers: &[Solver],
    total: Option<&TotalPattern>,
) -> anyhow::Result<Appender> {
    let versions = solvers.iter().map(|solver| solver.name_and_version(&total.cloned()));
    let file = Appender::open(folder, versions.collect())?;
    file.runs.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(file)
}

/// The file is there only while it has something to say.
pub fn save_progress(Runs { path, progress, .. }: &Runs) -> anyhow::Result<()> {
    if progress.unfinished.is_none() && progress.pushes.is_empty() {
        return Progress::forget(path);
    }
    let text = serde_json::to_string(progress)? + "\n";
    Destination::named(&Progress::path(path), &[])?.write(&text)
}

/// Prints the `json` if there is one, and otherwise the page.
pub fn print_page(write: impl Fn(&mut Page), json: Option<Value>) -> anyhow::Result<()> {
    let page = || Page::render(print::terminal_width(), write);
    print::even_if_unread(print::write(json.map_or_else(page, |json| format!("{json}\n"))))
}

/// A page and its plots, beside the runs of the last sweep that they are about.
pub struct ReportFiles {
    page: Destination,
    plots: Vec<(&'static str, Destination)>,
}

impl ReportFiles {
    fn new(sweeps: &[&Runs], page: &str, plots: &[&'static str]) -> anyhow::Result<Self> {
        let inputs = sweeps.iter().map(|runs| runs.path.clone()).collect_vec();
        let last = &inputs[inputs.len() - 1];
        let file = |name| Destination::new(&last.with_file_name(name), &inputs, Kind::Chosen);
        let plots = plots.iter().map(|&name| file(name).map(|file| (name, file)));
        Ok(Self { page: file(page)?, plots: plots.try_collect()? })
    }

    pub fn beside(runs: &Runs) -> anyhow::Result<Self> {
        Self::new(&[runs], "report.md", &["time.svg", "speedup.svg"])
    }

    /// Saves and prints the report of one sweep.
    pub fn publish(&self, runs: &Runs, as_json: bool) -> anyhow::Result<()> {
        let summary = Summary::of(runs);
        let mut plots = vec![plot::time(&summary)];
        if summary.series.iter().any(|series| series.varies_threads()) {
            plots.push(plot::speed_up(&summary));
        }
        let json = as_json.then(|| report::json(&summary));
        self.save(|page| report::write(page, &summary), &plots, json)
    }

    /// Saves and prints the comparison of two sweeps, and checks it against a slowdown in percent.
    pub fn compare(sweeps: [&Runs; 2], as_json: bool, limit: Option<f64>) -> anyhow::Result<()> {
        let files = Self::new(&sweeps, "compare.md", &["compare.svg"])?;
        let [old, new] = sweeps.map(Summary::of);
        let comparison = Comparison::of(&old, &new);
        let json = as_json.then(|| comparison.json());
        files.save(|page| comparison.write(page), &[plot::ratios(&comparison)], json)?;
        limit.map_or(Ok(()), |percent| comparison.check(percent))
    }

    /// The files that are left over after the `plots` are deleted.
    fn save(
        &self,
        write: impl Fn(&mut Page),
        plots: &[Figure],
        json: Option<Value>,
    ) -> anyhow::Result<()> {
        let (drawn, left_over) = self.plots.split_at(plots.len());
        self.page.write(&Page::render(None, |page| {
            write(page);
            drawn.iter().zip(plots).for_each(|((name, _), plot)| page.image(plot.title, name));
        }))?;
        drawn.iter().zip(plots).try_for_each(|((_, file), plot)| file.write(&plot.svg()?))?;
        left_over.iter().try_for_each(|(_, file)| file.delete())?;
        print_page(write, json)?;
        let names = drawn.iter().map(|(name, _)| name).join(" and ");
        note!("\nSaved {}, with {names}", self.page.path().display());
        Ok(())
    }
}
