//! A count as text and as JSON, for every command that gives one.

use std::time::Duration;

use nq_par::checkpoint::Resumed;
use nq_par::{Check, Count, Error, Families, Setup, Solution};
use serde_json::{Value, json};

use super::{joined, note, say};
use crate::cli::args::Style;
use crate::numbers::{counted, grouped, rough_time};

/// Prints the total and the distinct solutions, unless the style is JSON.
pub fn print_total(n: u32, count: &Count, style: Style) -> anyhow::Result<()> {
    if let Check::Disputes(published) = count.check {
        let counted = count.solutions;
        note!("warning: counted {counted} for n={n}, but the one published count is {published}");
    }
    if style.is_text() {
        say!("{}", total_line(n, count.solutions, count.check == Check::Constrained))?;
        if let Some(distinct) = count.distinct {
            say!("{} distinct under rotation and reflection", grouped(distinct))?;
        }
        // Up to n=1 the only family has one member.
        if let Some(families) = count.families.filter(|_| n > 1) {
            let Families { asymmetric, half_turn, quarter_turn, .. } = families;
            let [eight, four, two] = [asymmetric, half_turn, quarter_turn].map(grouped);
            say!("Families: {eight} with 8 members, {four} with 4, {two} with 2")?;
        }
    } else if !style.json {
        say!("{}", count.distinct.unwrap_or(count.solutions))?;
    }
    Ok(())
}

pub fn total_line(n: u32, solutions: u128, is_constrained: bool) -> String {
    if is_constrained {
        format!("{} for n={n} with these constraints", counted(solutions, "solution"))
    } else {
        format!("Q({n}) = {}", grouped(solutions))
    }
}

pub fn timing(elapsed: Duration, setup: Setup) -> String {
    format!("{:.3} s ({setup})", elapsed.as_secs_f64())
}

/// What a count or an audit says when it finds that its checkpoint has been begun.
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

/// A count as JSON, or `None` for an error other than a stop. Counts are strings, because JSON readers
/// round integers above 2⁵³.
pub fn count_json(
    n: u32,
    outcome: &Result<Count, Error>,
    first: Option<&Solution>,
) -> Option<Value> {
    let (run, count) =
        (outcome_json(outcome, |count| (count.elapsed, count.setup))?, outcome.as_ref().ok());
    let mut json = total_json(n, count.map(|count| count.solutions));
    if let Some(&Count { distinct: Some(distinct), families: Some(families), .. }) = count {
        json["distinct"] = distinct.to_string().into();
        json["families"] = json!({
            "asymmetric": families.asymmetric.to_string(),
            "half_turn": families.half_turn.to_string(),
            "quarter_turn": families.quarter_turn.to_string(),
        });
    }
    json["first"] = json!(first.map(Solution::rows));
    Some(joined([json, run]))
}

/// The fields with which a count begins.
pub fn total_json(n: u32, solutions: Option<u128>) -> Value {
    json!({ "n": n, "solutions": solutions.map(|all| all.to_string()), "complete": solutions.is_some() })
}

/// Only on Linux, where a sweep cannot find the figure out for itself.
pub fn peak_memory_json() -> Option<Value> {
    let status = std::fs::read_to_string("/proc/self/status");
    let status = status.ok().filter(|_| cfg!(target_os = "linux"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(json!({ "peak_memory_bytes": peak.trim().parse::<u64>().ok()? << 10 }))
}

/// A time as JSON gives it, in whole microseconds.
pub fn seconds(elapsed: Duration) -> f64 {
    elapsed.as_micros() as f64 / 1e6
}

/// How something was counted, and for how long.
pub fn run_json(seconds: f64, Setup { method, mirror, simd, threads, .. }: Setup) -> Value {
    let mirror = json!(mirror.map(|mirror| json!({ "mirror": mirror })));
    let rest = json!({ "simd": simd.name(), "threads": threads, "seconds": seconds });
    joined([json!({ "method": method.name() }), mirror, rest])
}

/// The same for a run that ended or was stopped. `None` for any other error.
pub fn outcome_json<T>(
    outcome: &Result<T, Error>,
    timing: impl Fn(&T) -> (Duration, Setup),
) -> Option<Value> {
    let (elapsed, setup) = match outcome {
        Ok(result) => timing(result),
        Err(Error::Stopped(stop)) => (stop.progress.elapsed, stop.setup),
        Err(_) => return None,
    };
    Some(run_json(seconds(elapsed), setup))
}
