//! A count as text and as JSON, for every command that gives one.

use std::time::Duration;

use nq_par::checkpoint::Resumed;
use nq_par::{Check, Count, Error, Families, Setup, Solution};
use serde_json::{Value, json};

use super::{joined, note, say};
use crate::cli::args::Style;
use crate::numbers::{counted, grouped, rough_time, seconds};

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

/// Counts are strings, because JSON readers round integers above 2⁵³.
pub fn count_json(n: u32, count: Option<&Count>, first: Option<&Solution>) -> Value {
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
    json
}

/// The fields with which a count begins.
pub fn total_json(n: u32, solutions: Option<u128>) -> Value {
    json!({ "n": n, "solutions": solutions.map(|all| all.to_string()), "complete": solutions.is_some() })
}

/// Only on Linux, where a sweep cannot find the figure out for itself.
fn peak_memory_json() -> Option<Value> {
    let status = std::fs::read_to_string("/proc/self/status");
    let status = status.ok().filter(|_| cfg!(target_os = "linux"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(json!({ "peak_memory_bytes": peak.trim().parse::<u64>().ok()? << 10 }))
}

/// How something was counted, and for how long.
pub fn run_json(seconds: f64, Setup { method, mirror, simd, threads, .. }: Setup) -> Value {
    let mirror = json!(mirror.map(|mirror| json!({ "mirror": mirror })));
    let rest = json!({ "simd": simd.name(), "threads": threads, "seconds": seconds });
    joined([json!({ "method": method.name() }), mirror, rest])
}

/// Prints a `result` as JSON, with how its run ended or was stopped. A wrong count is printed too,
/// since a sweep has to tell that from other failures.
pub fn outcome(result: Value, run: Result<(Duration, Setup), &Error>) -> anyhow::Result<()> {
    let miscounted = |count: u128| json!({ "miscounted": count.to_string() });
    let run = match run {
        Ok((elapsed, setup)) => run_json(seconds(elapsed), setup),
        Err(Error::Stopped(stop)) => run_json(seconds(stop.progress.elapsed), stop.setup),
        Err(&Error::Mismatch { counted, .. }) => miscounted(counted),
        Err(&Error::Indivisible { sum, divisor, .. }) => miscounted(sum / u128::from(divisor)),
        Err(_) => return Ok(()),
    };
    super::even_if_unread(super::json(&joined([result, run, json!(peak_memory_json())])))
}
