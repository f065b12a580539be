//! Runs the old and the new program in turn, and shares the budget out among the counts.
//!
//! Each count first gets the fewest pairs that give an interval. What time is left goes to those
//! that are still unclear. The interval is made to hold however often it is looked at.

use std::io;
use std::time::{Duration, Instant};

use anyhow::ensure;
use nq_par::Cancel;

use crate::cli::exit::signals;
use crate::cli::print::{Display, Shown};
use crate::cli::solvers::{Contender, Shortfall};
use crate::timing::regress::Timing;
use crate::timing::statistics::{FEWEST_PAIRS, Verdict};

/// A board fits if its share of the budget allows so many pairs. They decide a count even if one
/// pair in five is disturbed. More would mean smaller boards, which show less of the kernels.
const USUAL_PAIRS: u32 = 40;

/// A pause that is shorter than this may be the machine's.
const LEAST_HANG: Duration = Duration::from_secs(3);

/// One count, for both programs.
pub struct Duel<'a> {
    pub name: String,
    pub old: Contender<'a>,
    pub new: Contender<'a>,
}

enum Pair {
    /// The old and the new seconds.
    Timed((f64, f64)),
    /// The old program cannot do this count, for this reason.
    Refused(String),
    OutOfTime,
}

/// A count that is being timed.
struct Row<'a> {
    duel: &'a Duel<'a>,
    pairs: Vec<(f64, f64)>,
    spent: Duration,
    timing: Timing,
}

pub struct Referee {
    start: Instant,
    budget: Duration,
    /// The slowdown that is allowed, in percent.
    threshold: f64,
    cancel: Cancel,
    shown: Shown,
    has_timed_a_pair: bool,
}

impl Referee {
    pub fn new(start: Instant, budget: Duration, threshold: f64) -> io::Result<Self> {
        let (cancel, shown) = (signals::cancel()?, Display::new("budget", false).start());
        Ok(Self { start, budget, threshold, cancel, shown, has_timed_a_pair: false })
    }

    /// Each of the `choices` is one count on ever larger boards. The largest that fits is timed.
    pub fn time_all(mut self, choices: &[Vec<Duel>]) -> anyhow::Result<Vec<Timing>> {
        let (mut rows, all) = (vec![], choices.len());
        for (index, boards) in choices.iter().enumerate() {
            let share = self.time_left() / (all - index) as u32;
            let duel = self.largest_within(boards, share / (2 * USUAL_PAIRS))?;
            if self.cancel.is_triggered() {
                break;
            }
            self.shown.note(&format!("Timing count {} of {all}: {}", index + 1, duel.name));
            let timing = Timing::of(&duel.name, &[], self.threshold);
            let mut row = Row { duel, pairs: vec![], spent: Duration::ZERO, timing };
            // This pair brings both programs into memory, so its times are not used.
            self.pair(duel, 0)?;
            while row.pairs.len() < FEWEST_PAIRS && self.can_decide(&row) {
                self.add_pair(&mut row)?;
            }
            rows.push(row);
        }
        while let Some(row) =
            rows.iter_mut().filter(|row| self.can_decide(row)).min_by_key(|row| row.spent)
        {
            self.add_pair(row)?;
        }
        Ok(rows.into_iter().map(|row| row.timing).collect())
    }

    fn time_left(&self) -> Duration {
        self.budget.saturating_sub(self.start.elapsed())
    }

    fn keep_waiting(&mut self) -> bool {
        let elapsed = self.start.elapsed();
        self.shown.show(elapsed.div_duration_f64(self.budget), elapsed, Some(self.time_left()));
        !self.cancel.is_triggered()
    }

    /// The largest board on which a run of the old program takes no longer than this, or else the
    /// smallest. The new one has no say, or it would escape the very boards on which it is slow.
    fn largest_within<'a>(
        &mut self,
        boards: &'a [Duel<'a>],
        most: Duration,
    ) -> anyhow::Result<&'a Duel<'a>> {
        let mut largest = &boards[0];
        for duel in &boards[1..] {
            // One run may be slow for reasons of its own, so a board gets two chances.
            let mut runs = (0..2).map(|_| duel.old.time(most, true, || self.keep_waiting()));
            let Some(timed) = runs.find_map(Result::transpose).transpose()? else { break };
            largest = duel;
            if timed.shortfall.is_some() {
                break;
            }
        }
        Ok(largest)
    }

    /// Whether a row is unclear, and there is time for the pairs that might change that.
    fn can_decide(&self, row: &Row) -> bool {
        let (done, lacking) = (row.pairs.len(), FEWEST_PAIRS.saturating_sub(row.pairs.len()));
        let needed = row.spent / done.max(1) as u32 * lacking.max(1) as u32;
        row.timing.verdict == Verdict::Unclear
            && needed < self.time_left()
            && !self.cancel.is_triggered()
    }

    fn add_pair(&mut self, row: &mut Row) -> anyhow::Result<()> {
        let begun = Instant::now();
        match self.pair(row.duel, row.pairs.len() + 1)? {
            Pair::Timed(seconds) => {
                row.pairs.push(seconds);
                row.spent += begun.elapsed();
                row.timing = Timing::of(&row.duel.name, &row.pairs, self.threshold);
            }
            Pair::Refused(reason) => {
                self.shown.note(&format!("The base cannot run it: {reason}"));
                row.timing.verdict = Verdict::Skipped;
            }
            Pair::OutOfTime => ensure!(
                row.pairs.is_empty() || begun.elapsed() < row.spent.max(LEAST_HANG),
                "a run of '{}' seems to hang: it took longer than all before it together",
                row.duel.name
            ),
        }
        Ok(())
    }

    /// Each program goes first in turn, since the second of a pair finds the machine warmer. The
    /// `number` of the pair that warms up is 0.
    fn pair(&mut self, duel: &Duel, number: usize) -> anyhow::Result<Pair> {
        let mut runs = [None; 2];
        for side in if number.is_multiple_of(2) { [1, 0] } else { [0, 1] } {
            let (contender, is_base) = ([&duel.old, &duel.new][side], side == 0);
            let Some(timed) =
                contender.time(self.time_left(), self.has_timed_a_pair, || self.keep_waiting())?
            else {
                if number == 0 && !self.cancel.is_triggered() {
                    let who = if is_base { "base" } else { "new program" };
                    self.shown.note(&format!("The {who} had not ended when the time was up."));
                }
                return Ok(Pair::OutOfTime);
            };
            match (timed.shortfall, timed.error()) {
                (Some(Shortfall::Failed | Shortfall::Crashed), Some(error))
                    if is_base && number <= 1 =>
                {
                    return Ok(Pair::Refused(error.to_string()));
                }
                (_, Some(error)) => return Err(error),
                _ if number == 0 => timed.remark.iter().for_each(|remark| self.shown.note(remark)),
                _ => {}
            }
            runs[side] = timed.measured.solutions.zip(Some(timed.measured.seconds));
        }
        let [(old_count, old), (new_count, new)] = runs.map(Option::unwrap_or_default);
        ensure!(
            old_count == new_count,
            "{} gave {new_count}, but the base gave {old_count}",
            duel.name
        );
        self.has_timed_a_pair = true;
        Ok(Pair::Timed((old, new)))
    }
}
