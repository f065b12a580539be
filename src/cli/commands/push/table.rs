//! The table that grows by a row for each board.

use nq_par::Check;

use super::attempt::Counted;
use crate::cli::print::terminal_width;
use crate::numbers::grouped;
use crate::timing::Measured;

/// A row shows three decimals. No growth is told from a time that it shows as zero.
const LEAST_SHOWN_SECONDS: f64 = 0.0005;

/// A narrow table takes 40 columns: it lacks the check, and has the distinct solutions below.
pub fn is_narrow(has_distinct: bool) -> bool {
    let full_width = if has_distinct { 74 } else { 52 };
    terminal_width().is_some_and(|width| width < full_width)
}

pub fn header(is_narrow: bool, has_distinct: bool) -> &'static str {
    match (is_narrow, has_distinct) {
        (true, _) => " n            solutions   seconds growth",
        (false, false) => " n             solutions   seconds growth  published",
        (false, true) => " n             solutions   seconds growth  published  distinct",
    }
}

/// `last` is the board before.
pub fn row(is_narrow: bool, counted: &Counted, last: Option<&Counted>) -> String {
    let Counted { n, count, measured: Measured { solutions, seconds, .. }, .. } = *counted;
    let last = last.map(|last| last.measured.seconds);
    let growth = last.filter(|last| last.min(seconds) >= LEAST_SHOWN_SECONDS);
    let growth = growth.map_or(String::new(), |last| format!("{:.1}x", seconds / last));
    let solutions = grouped(solutions.unwrap_or_default());
    let distinct = count.and_then(|count| count.distinct).map(grouped);
    let check = match count.map(|count| count.check) {
        None | Some(Check::Matches) => "matches",
        Some(Check::Disputes(_)) => "DIFFERS",
        _ => "none",
    };
    if is_narrow {
        let distinct = distinct.map(|distinct| format!("\n{distinct:>23} distinct"));
        let dispute = (check == "DIFFERS").then(|| format!("\n{check:>23} from published"));
        let below = String::from_iter(distinct.into_iter().chain(dispute));
        return format!("{n:2} {solutions:>20} {seconds:9.3} {growth:>6}{below}");
    }
    let distinct = distinct.map_or(String::new(), |distinct| format!("    {distinct}"));
    format!("{n:2} {solutions:>21} {seconds:9.3} {growth:>6}  {check}{distinct}")
}
