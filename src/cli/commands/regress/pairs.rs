//! Runs the old and the new program in turn, and shares the budget out among the counts.
//!
//! Each count first gets the fewest pairs that give an interval. What time is left goes to those
//! that are still unclear. The interval is made to hold however often it is looked at.

use std::time::{Duration, Instant};

use anyhow::ensure;
use nq_par::Cancel;

use super::verdict::Timing;
use crate::cli::exit::signals;
use crate::cli::print::Display;
use crate::cli::solvers::{Contender, Shortfall};
use crate::timing::{FEWEST_PAIRS, Verdict};

/// A board fits if its share of the budget allows so many pairs. They decide a count even if one
/// pair in five is disturbed. More would mean smaller boards, which show less of the kernels.
const USUAL_PAIRS: u32 = 40;

/// A pause that is shorter than this may be the machine's.
const LEAST_HANG: Duration = Duration::from_secs(3);

/// One count, for both programs.
pub struct Duel<'a> {
    pub name: String,
    /// The old one and the new one.
    pub sides: [Contender<'a>; 2],
}

/// One count on ever larger boards, of which the largest that fits is timed.
pub type Boards<'a> = Vec<Duel<'a>>;

/// A count that is being timed.
struct Row<'a> {
    duel: &'a Duel<'a>,
    /// The old and the new seconds.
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
    shown: Display,
    has_timed_a_pair: bool,
}

impl Referee {
    pub fn new(start: Instant, budget: Duration, threshold: f64) -> Self {
        let (cancel, shown) = (signals::cancel(), Display::new("budget", false));
        Self { start, budget, threshold, cancel, shown, has_timed_a_pair: false }
    }

    pub fn time_all(mut self, choices: &[Boards]) -> anyhow::Result<Vec<Timing>> {
        let (mut rows, all) = (vec![], choices.len());
        for (index, boards) in choices.iter().enumerate() {
            let share = self.time_left() / (all - index) as u32;
            let duel = &boards[self.largest_within(boards, share / (2 * USUAL_PAIRS))?];
            if self.cancel.is_triggered() {
                break;
            }
            self.shown.note(&format!("Timing count {} of {all}: {}", index + 1, duel.name));
            let timing = Timing::of(&duel.name, &[], self.threshold);
            let mut row = Row { duel, pairs: vec![], spent: Duration::ZERO, timing };
            self.add_pair(&mut row, true)?;
            while row.pairs.len() < FEWEST_PAIRS && self.can_decide(&row) {
                self.add_pair(&mut row, false)?;
            }
            rows.push(row);
        }
        let spent = |row: &&mut Row| row.spent;
        while let Some(row) = rows.iter_mut().filter(|row| self.can_decide(row)).min_by_key(spent) {
            self.add_pair(row, false)?;
        }
        Ok(rows.into_iter().map(|row| row.timing).collect())
    }

    fn time_left(&self) -> Duration {
        self.budget.saturating_sub(self.start.elapsed())
    }

    /// The place of the largest board on which a run of the old program takes no longer than this, or
    /// else 0. The new one has no say, or it would escape the very boards on which it is slow.
    fn largest_within(&mut self, boards: &Boards, most: Duration) -> anyhow::Result<usize> {
        for (place, Duel { sides: [old, _], .. }) in boards.iter().enumerate().skip(1) {
            // One run may be slow for reasons of its own, so a board gets two chances.
            let mut runs = (0..2).map(|_| old.time(most, true, || self.shown.watch(self.budget)));
            match runs.find_map(Result::transpose).transpose()? {
                None => return Ok(place - 1),
                Some(timed) if timed.shortfall.is_some() => return Ok(place),
                Some(_) => {}
            }
        }
        Ok(boards.len() - 1)
    }

    /// Whether a row is unclear, and there is time for the pairs that might change that.
    fn can_decide(&self, row: &Row) -> bool {
        let (done, lacking) = (row.pairs.len(), FEWEST_PAIRS.saturating_sub(row.pairs.len()));
        let needed = row.spent / done.max(1) as u32 * lacking.max(1) as u32;
        row.timing.verdict == Verdict::Unclear
            && needed < self.time_left()
            && !self.cancel.is_triggered()
    }

    /// Each program goes first in turn, since the second of a pair finds the machine warmer. The
    /// pair that `warms_up` brings both programs into memory, so its times are not used.
    fn add_pair(&mut self, row: &mut Row, warms_up: bool) -> anyhow::Result<()> {
        let (begun, Duel { name, sides }) = (Instant::now(), row.duel);
        let mut runs = [(0, 0.0); 2];
        for side in if warms_up || row.pairs.len() % 2 == 1 { [1, 0] } else { [0, 1] } {
            let (limit, has_been_right) = (self.time_left(), self.has_timed_a_pair);
            let timed =
                sides[side].time(limit, has_been_right, || self.shown.watch(self.budget))?;
            let Some(timed) = timed else {
                if warms_up && !self.cancel.is_triggered() {
                    let who = ["base", "new program"][side];
                    self.shown.note(&format!("The {who} had not ended when the time was up."));
                }
                ensure!(
                    row.pairs.is_empty() || begun.elapsed() < row.spent.max(LEAST_HANG),
                    "a run of '{name}' seems to hang: it took longer than all before it together"
                );
                return Ok(());
            };
            // The base may lack a method, which shows by the first pair that counts.
            let may_refuse = side == 0 && row.pairs.is_empty();
            let failed = matches!(timed.shortfall, Some(Shortfall::Failed | Shortfall::Crashed));
            match timed.error() {
                Some(error) if may_refuse && failed => {
                    self.shown.note(&format!("The base cannot run it: {error}"));
                    row.timing.verdict = Verdict::Skipped;
                    return Ok(());
                }
                Some(error) => return Err(error),
                None if warms_up => timed.remark.iter().for_each(|text| self.shown.note(text)),
                None => {}
            }
            runs[side] = (timed.measured.solutions.unwrap_or_default(), timed.measured.seconds);
        }
        let [(old_count, old), (new_count, new)] = runs;
        ensure!(old_count == new_count, "{name} gave {new_count}, but the base gave {old_count}");
        self.has_timed_a_pair = true;
        if !warms_up {
            row.pairs.push((old, new));
            row.spent += begun.elapsed();
            row.timing = Timing::of(name, &row.pairs, self.threshold);
        }
        Ok(())
    }
}
