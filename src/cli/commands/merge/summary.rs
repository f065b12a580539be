//! What a merge says of its files, in the words that the terminal and the report share.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use nq_par::Check;
use nq_par::checkpoint::Merged;
use serde::Serialize;

use super::LONGEST_LIST;
use crate::cli::print::total_line;
use crate::numbers::{counted, grouped, ranges};

/// The total, or how far the count has come.
pub fn headline(merged: &Merged) -> String {
    let Merged { n, units, units_done, .. } = *merged;
    let board = match merged.closed_squares.len() as u64 {
        0 => format!("n={n}"),
        closed => format!("n={n} with {}", counted(closed, "closed square")),
    };
    match merged.count {
        Some(count) if merged.closed_squares.is_empty() => total_line(n, count.solutions, false),
        Some(count) => format!("{board} has {}", counted(count.solutions, "solution")),
        None => {
            let percent = (1000 * units_done / units) as f64 / 10.0;
            let (done, all) = (grouped(units_done), counted(units, "unit"));
            format!("{board} is incomplete: {done} of {all} ({percent:.1}%)")
        }
    }
}

/// How the total of a free board compares with the published one, in a word and in a sentence.
pub fn verdict(merged: &Merged) -> Option<(&'static str, String)> {
    let check = merged.count.filter(|_| merged.closed_squares.is_empty())?.check;
    Some(match (check, nq_par::published_source(merged.n)) {
        (Check::Matches, Some(source)) => {
            ("matches", format!("The total matches the published value, from {source}."))
        }
        (Check::Disputes(published), Some(source)) => {
            let published = grouped(published);
            ("differs", format!("The total differs from the published {published}, from {source}."))
        }
        _ => ("none", "There is no published value to compare the total with.".to_owned()),
    })
}

pub fn unfinished(merged: &Merged) -> Option<String> {
    let shards = merged.shards.filter(|&shards| shards > 1 && merged.count.is_none())?;
    let all = ranges(merged.unfinished.iter().map(|shard| shard.index()));
    let listed = all.split(',').take(LONGEST_LIST).join(",");
    let count = grouped(merged.unfinished.len() as u64);
    let rest = if listed == all { String::new() } else { format!(" and more, {count} in all") };
    Some(format!("Unfinished shards, of {shards}: {listed}{rest}"))
}

/// The CPU time of all runs, unless some are of format 1 or there are none.
pub fn core_seconds(merged: &Merged) -> Option<f64> {
    let each = merged.runs.iter().map(|run| run.core_time.map(|time| time.as_secs_f64()));
    each.sum::<Option<f64>>().filter(|_| !merged.runs.is_empty())
}

/// The records that were made in one way. Nothing is known of what made those of format 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Group<'a> {
    method: Option<&'static str>,
    release: Option<&'a str>,
    simd: Option<&'a str>,
    cpu: Option<&'a str>,
    runs: u64,
    records: u64,
}

pub fn groups(merged: &Merged) -> Vec<Group<'_>> {
    let mut groups = BTreeMap::new();
    for run in &merged.runs {
        let noted = run.note.as_ref().map(|note| [&*note.release, &note.simd, &note.cpu].map(Some));
        let [release, simd, cpu] = noted.unwrap_or_default();
        for &(method, records) in &run.records {
            let method = method.map(nq_par::Method::name);
            let empty = Group { method, release, simd, cpu, runs: 0, records: 0 };
            let group = groups.entry(empty).or_insert(empty);
            (group.runs, group.records) = (group.runs + 1, group.records + records);
        }
    }
    groups.into_values().collect()
}

impl fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, release, simd, cpu, runs, records } = *self;
        write!(f, "{}", counted(records, "record"))?;
        method.iter().try_for_each(|method| write!(f, " by {method}"))?;
        match (release, simd, cpu) {
            (Some(release), Some(simd), Some(cpu)) => {
                write!(f, " in {} of nq-par {release}, {simd}, on {cpu}", counted(runs, "run"))
            }
            _ if method.is_some() => write!(f, " from runs whose notes are lost"),
            _ => write!(f, " of format 1, which does not say what made them"),
        }
    }
}
