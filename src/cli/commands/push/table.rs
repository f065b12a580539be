//! The table that grows by a row for each board.

use std::time::Duration;

use itertools::Itertools;
use nq_par::Check;

use super::attempt::Counted;
use crate::numbers::grouped;

/// A row shows three decimals. No growth is told from a time that it shows as zero.
const LEAST_SHOWN: Duration = Duration::from_micros(500);

/// The columns that a row takes, without and with the distinct solutions.
const FULL_WIDTH: (u16, u16) = (52, 74);

#[derive(Clone, Copy)]
pub struct PushTable {
    has_distinct: bool,
    /// A narrow table takes 40 columns: it lacks the check, and has the distinct solutions below.
    is_narrow: bool,
}

impl PushTable {
    pub fn new(has_distinct: bool, terminal_width: Option<u16>) -> Self {
        let full_width = if has_distinct { FULL_WIDTH.1 } else { FULL_WIDTH.0 };
        Self { has_distinct, is_narrow: terminal_width.is_some_and(|width| width < full_width) }
    }

    pub fn header(self) -> &'static str {
        match (self.is_narrow, self.has_distinct) {
            (true, _) => " n            solutions   seconds growth",
            (false, false) => " n             solutions   seconds growth  published",
            (false, true) => " n             solutions   seconds growth  published  distinct",
        }
    }

    /// `last` is the time of the board before.
    pub fn row(self, count: &Counted, last: Option<Duration>) -> String {
        let n = count.n;
        let growth = last
            .filter(|&last| last.min(count.elapsed) >= LEAST_SHOWN)
            .map_or(String::new(), |last| format!("{:.1}x", count.elapsed.div_duration_f64(last)));
        let (solutions, seconds) = (grouped(count.solutions), count.elapsed.as_secs_f64());
        let distinct = count.distinct.map(grouped);
        let check = match count.check {
            Check::Matches => "matches",
            Check::Disputes(_) => "DIFFERS",
            _ => "none",
        };
        if self.is_narrow {
            let distinct = distinct.map(|distinct| format!("\n{distinct:>23} distinct"));
            let dispute = matches!(count.check, Check::Disputes(_))
                .then(|| format!("\n{check:>23} from published"));
            let below = distinct.into_iter().chain(dispute).join("");
            return format!("{n:2} {solutions:>20} {seconds:9.3} {growth:>6}{below}");
        }
        let distinct = distinct.map_or(String::new(), |distinct| format!("    {distinct}"));
        format!("{n:2} {solutions:>21} {seconds:9.3} {growth:>6}  {check}{distinct}")
    }
}
