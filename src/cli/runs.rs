//! The files and pages that the timing commands share.

use std::path::Path;
use std::slice;

use itertools::Itertools;

use crate::cli::output::{self, note};
use crate::cli::save::Destination;
use crate::timing::csv::{Appender, Runs};
use crate::timing::page::Page;
use crate::timing::summary::summarize;
use crate::timing::{plot, report};

pub fn open_to_append(folder: &Path) -> anyhow::Result<Appender> {
    let file = Appender::open(folder)?;
    file.runs.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(file)
}

/// The text of a page, for a terminal of this width or as Markdown.
pub fn render(width: Option<u16>, write: impl Fn(&mut Page)) -> String {
    let mut page = Page::new(width);
    write(&mut page);
    page.into_text()
}

/// The report of a sweep and its two plots.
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
        let write = |page: &mut Page| report::write(page, &runs.rows, &series);
        let with_plots = |page: &mut Page| {
            write(page);
            page.image("Time against n", "time.svg");
            if series.iter().any(|it| !it.points.iter().map(|point| point.threads).all_equal()) {
                page.image("Speed-up against threads", "speedup.svg");
            }
        };
        self.page.write(&render(None, with_plots))?;
        self.time.write(&plot::time(&series)?)?;
        self.speed_up.write(&plot::speed_up(&series)?)?;
        let text = if as_json {
            format!("{}\n", report::json(&series))
        } else {
            render(output::terminal_width(), write)
        };
        output::even_if_unread(output::write(text))?;
        note!("\nSaved {}, with time.svg and speedup.svg", self.page.path().display());
        Ok(())
    }
}
