//! What a count or an audit says when it finds that its checkpoint has been begun.

use nq_par::checkpoint::Resumed;

use super::note;
use crate::numbers::{counted, rough_time};

/// The messages of a command that may have `--redo` and `--grid`.
pub fn resuming(has_redo: bool, has_grid: bool) -> impl Fn(&Resumed) {
    let mended = if has_redo { "Dropped the records to redo" } else { "Repaired" };
    let remark = if has_grid { " The file keeps its own grid." } else { "" };
    move |Resumed { units, elapsed, damaged_copy, is_migrated, .. }| {
        if let Some(copy) = damaged_copy {
            note!("{mended}. The file as it was is kept as {}.", copy.display());
        }
        if *is_migrated {
            note!("The file is now in format 2, which nq-par 0.1 cannot read.");
        }
        let (units, time) = (counted(*units, "unit"), rough_time(elapsed.as_secs_f64()));
        note!("Resuming with {units} saved. Times include the {time} spent so far.{remark}");
    }
}
