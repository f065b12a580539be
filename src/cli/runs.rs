//! The parsing and printing that the timing commands share.

use std::path::Path;

use crate::cli::output::{self, OutputError, note};
use crate::cli::parse::plain;
use crate::timing::csv::{Appender, Runs};
use crate::timing::page::Page;
use crate::timing::summary::summarize;
use crate::timing::{plot, report, save};

/// `10`, `2.5` or `2.5%`.
pub fn percent(text: &str) -> Result<f64, String> {
    let percent = plain(text).trim_end_matches('%').parse().ok();
    let percent = percent.filter(|percent| (0.0..=1000.0).contains(percent));
    percent.ok_or_else(|| "expected a percentage from 0 to 1000, such as 10 or 2.5".to_owned())
}

/// The columns of standard output, if that is a terminal.
pub fn terminal_width() -> Option<u16> {
    terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0)
}

pub fn open_to_append(folder: &Path) -> anyhow::Result<Appender> {
    let file = Appender::open(folder)?;
    file.runs.warning.iter().for_each(|warning| note!("warning: {warning}"));
    Ok(file)
}

/// The text of a page, for a terminal of this width or as Markdown.
pub fn render(width: Option<u16>, write: impl Fn(&mut Page)) -> String {
    let mut page = Page::new(width);
    write(&mut page);
    page.into_text()
}

/// Prints a result whose verdict is still to come. A reader that has gone must not turn a failure
/// into a success.
pub fn print_before_verdict(text: String) -> Result<(), OutputError> {
    output::write(text).or_else(|error| if error.is_reader_gone() { Ok(()) } else { Err(error) })
}

/// Saves the report and the plots beside the file of runs, and prints the report.
pub fn publish(runs: &Runs, as_json: bool) -> anyhow::Result<()> {
    report::repeated_runs(runs).iter().for_each(|warning| note!("warning: {warning}"));
    let (series, beside) = (summarize(&runs.rows), |name| runs.path.with_file_name(name));
    let write = |page: &mut Page| report::write(page, &runs.rows, &series);
    let with_plots = |page: &mut Page| {
        write(page);
        page.image("Time against n", "time.svg");
        page.image("Speed-up against threads", "speedup.svg");
    };
    save(&beside("report.md"), &render(None, with_plots))?;
    save(&beside("time.svg"), &plot::time(&series)?)?;
    save(&beside("speedup.svg"), &plot::speed_up(&series)?)?;
    let text = if as_json {
        format!("{}\n", report::json(&series))
    } else {
        render(terminal_width(), write)
    };
    print_before_verdict(text)?;
    note!("\nSaved {}, with time.svg and speedup.svg", beside("report.md").display());
    Ok(())
}
