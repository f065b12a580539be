//! The files and pages that the timing commands share.

use std::path::Path;
use std::slice;

use super::Destination;
use crate::cli::print::{self, note};
use crate::timing::csv::{Appender, Runs};
use crate::timing::page::Page;
use crate::timing::progress::Progress;
use crate::timing::summary::{Series, summarize};
use crate::timing::{plot, report};

pub fn open_to_append(folder: &Path) -> anyhow::Result<Appender> {
    let file = Appender::open(folder)?;
    file.runs.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(file)
}

/// The file is there only while it has something to say.
pub fn save_progress(Runs { path, progress, .. }: &Runs) -> anyhow::Result<()> {
    if progress.unfinished.is_none() && progress.pushes.is_empty() {
        return Progress::forget(path);
    }
    Destination::named(&Progress::path(path), &[])?
        .write(&(serde_json::to_string(progress)? + "\n"))
}

/// The report of a sweep and its plots.
pub struct ReportFiles {
    page: Destination,
    time: Destination,
    speed_up: Destination,
}

impl ReportFiles {
    pub fn beside(runs: &Runs) -> anyhow::Result<Self> {
        let file = |name| {
            Destination::chosen(&runs.path.with_file_name(name), slice::from_ref(&runs.path))
        };
        Ok(Self {
            page: file("report.md")?,
            time: file("time.svg")?,
            speed_up: file("speedup.svg")?,
        })
    }

    /// Saves them, and prints the report.
    pub fn publish(&self, runs: &Runs, as_json: bool) -> anyhow::Result<()> {
        report::repeated_runs(runs).iter().for_each(|warning| note!("warning: {warning}"));
        let series = summarize(&runs.rows);
        let write = |page: &mut Page| report::write(page, runs, &series);
        let varies_threads = series.iter().any(Series::varies_threads);
        let with_plots = |page: &mut Page| {
            write(page);
            page.image("Time against n", "time.svg");
            if varies_threads {
                page.image("Speed-up against threads", "speedup.svg");
            }
        };
        self.page.write(&Page::render(None, with_plots))?;
        self.time.write(&plot::time(&series)?)?;
        if varies_threads {
            self.speed_up.write(&plot::speed_up(&series)?)?;
        } else {
            self.speed_up.delete()?;
        }
        let text = if as_json {
            format!("{}\n", report::json(&runs.progress, &series))
        } else {
            Page::render(print::terminal_width(), write)
        };
        print::even_if_unread(print::write(text))?;
        let other_plot = if varies_threads { " and speedup.svg" } else { "" };
        note!("\nSaved {}, with time.svg{other_plot}", self.page.path().display());
        Ok(())
    }
}
