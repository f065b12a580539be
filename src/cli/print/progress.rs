//! Progress on standard error: a bar on a terminal, and a plain line now and then in a log.
//!
//! Nothing here has color, so `NO_COLOR` is respected.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use nq_par::{Options, Progress};

use super::note;
use crate::cli::exit::signals;
use crate::numbers::rough_time;

/// A run shows no bar until it has lasted this long.
const BAR_AFTER: Duration = Duration::from_millis(400);

/// A log gets a line after the first of these, and then at doubling gaps up to the second.
const FIRST_LINE: Duration = Duration::from_secs(3);
const LONGEST_GAP: Duration = Duration::from_secs(600);

const BAR_STEPS: f64 = 1000.0;
const FRAMES_PER_SECOND: u8 = 20;

/// A count that is to take longer than this is worth a checkpoint.
const LONG: Duration = Duration::from_secs(600);

/// A run that is being shown. Dropping it clears the bar.
pub struct Display {
    label: String,
    is_hidden: bool,
    /// A line to print once, if the run turns out to be long.
    pub advice_if_long: Option<&'static str>,
    start: Instant,
    bar: Option<ProgressBar>,
    next_line: Duration,
}

impl Display {
    pub fn new(label: impl Into<String>, is_hidden: bool) -> Self {
        let (label, start) = (label.into(), Instant::now());
        Self { label, is_hidden, advice_if_long: None, start, bar: None, next_line: FIRST_LINE }
    }

    /// Calls `run` with options that show its progress, and clears the bar afterwards.
    pub fn during<T>(self, options: &Options, run: impl FnOnce(&Options) -> T) -> T {
        let shown = Mutex::new(self);
        let show = move |&Progress { fraction, elapsed, remaining, .. }: &Progress| {
            shown.lock().unwrap_or_else(PoisonError::into_inner).show(fraction, elapsed, remaining)
        };
        run(&options.clone().on_progress(show))
    }

    /// Shows how much of its `time` a run has used, and tells whether to wait on for it.
    pub fn watch(&mut self, time: Duration) -> bool {
        let elapsed = self.start.elapsed();
        self.show(elapsed.div_duration_f64(time), elapsed, time.checked_sub(elapsed));
        !signals::cancel().is_triggered()
    }

    /// Prints a line above the bar.
    pub fn note(&self, line: &str) {
        self.bar.as_ref().unwrap_or(&ProgressBar::hidden()).suspend(|| note!("{line}"));
    }

    fn show(&mut self, fraction: f64, elapsed: Duration, remaining: Option<Duration>) {
        let running = self.start.elapsed();
        if self.is_hidden || running < BAR_AFTER {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            // On Windows the last column is never cleared, so it stays blank.
            let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg} ");
            // Asking for colors makes a console of Windows act as other terminals do. Otherwise it
            // would begin a new line whenever the bar has filled one.
            let terminal = Term::buffered_stderr();
            terminal.features().colors_supported();
            let target = ProgressDrawTarget::term(terminal, FRAMES_PER_SECOND);
            let bar = ProgressBar::with_draw_target(Some(BAR_STEPS as u64), target);
            bar.with_style(style.expect("a valid template")).with_prefix(self.label.clone())
        });

        // With not one of hundreds of units done by the first line, the whole is long too.
        let is_long =
            remaining.map_or(running >= FIRST_LINE, |left| running + left.min(LONG) > LONG);
        if let Some(advice) = self.advice_if_long.take_if(|_| is_long) {
            bar.suspend(|| note!("{advice}"));
        }

        let percent = (1000.0 * fraction).floor().min(999.0) / 10.0;
        let left = remaining.map_or("?".to_owned(), |left| rough_time(left.as_secs_f64()));
        let status = format!("{percent:.1}% in {}, {left} left", rough_time(elapsed.as_secs_f64()));
        if !bar.is_hidden() {
            bar.set_message(status);
            bar.set_position((fraction * BAR_STEPS) as u64);
        } else if running >= self.next_line {
            self.next_line = running + running.min(LONGEST_GAP);
            note!("{}: {status}", self.label);
        }
    }
}
