//! What an audit found: the JSON that `audit` writes and `merge` reads, and what it shows.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use itertools::Itertools;
use nq_par::checkpoint::{Audit, GOOD_SAMPLE, Merged, Shard, Support, WrongUnit};
use serde::{Deserialize, Serialize};

use super::input;
use crate::numbers::{counted, date, grouped};

/// The chance that a sample finds nothing although its bound is false.
const DOUBT: f64 = 0.05;

/// If one unit in this many were wrong, a sample of this size would very likely have met one. The
/// draws are taken as independent, which understates what a sample without repeats shows.
fn one_in(sample: u64) -> u64 {
    (-1.0 / (DOUBT.ln() / sample as f64).exp_m1()) as u64
}

#[derive(Serialize, Deserialize)]
pub struct Findings {
    n: u32,
    /// `None` if the units were chosen by hand, or were all.
    seed: Option<String>,
    /// `None` for an audit that was not cut into shards.
    shard: Option<String>,
    complete: bool,
    checked: Vec<u64>,
    pub wrong: Vec<Wrong>,
    /// The units that had a record, and so could be drawn.
    recorded: u64,
    /// The checked units' share of the recorded solutions. nq-par 0.2 did not write it.
    share: Option<f64>,
    recomputed: Vec<RecomputedJson>,
    plan: String,
    pub release: String,
    pub cpu: String,
    pub ended: String,
}

#[derive(Serialize, Deserialize)]
pub struct Wrong {
    pub unit: u64,
    file: String,
    line: u64,
    recorded_thirds: String,
    recomputed_thirds: String,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct RecomputedJson {
    unit: u64,
    thirds: String,
    method: String,
    made_by: Vec<String>,
}

impl Findings {
    pub fn new(audit: &Audit, seed: Option<u64>, shard: Option<Shard>) -> Self {
        let wrong = audit.wrong.iter().map(|WrongUnit { unit, recorded, thirds, .. }| Wrong {
            unit: *unit,
            file: recorded.path.display().to_string(),
            line: recorded.line,
            recorded_thirds: recorded.thirds.to_string(),
            recomputed_thirds: thirds.to_string(),
        });
        let recomputed = audit.recomputed.iter().map(|found| RecomputedJson {
            unit: found.unit,
            thirds: found.thirds.to_string(),
            method: found.method.to_string(),
            made_by: found.made_by.iter().map(ToString::to_string).collect(),
        });
        Self {
            n: audit.n,
            seed: seed.map(|seed| seed.to_string()),
            shard: shard.filter(|shard| shard.count() > 1).map(|shard| shard.to_string()),
            share: audit.share,
            complete: audit.stopped.is_none(),
            checked: audit.checked.clone(),
            wrong: wrong.collect(),
            recorded: audit.recorded,
            recomputed: recomputed.collect(),
            plan: audit.plan.clone(),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            cpu: nq_par::cpu_model(),
            ended: date(SystemTime::now()),
        }
    }

    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            ensure!(path.metadata()?.is_file(), "it is not a regular file");
            serde_json::from_reader(input::decoded(File::open(path)?)).context(
                "it is not what audit --out writes. If it is a checkpoint, name it before --audit",
            )
        };
        read().with_context(|| format!("cannot read the audit {}", path.display()))
    }

    /// The methods that the audit took, as in `color-join and color-stars`.
    pub fn methods(&self) -> String {
        self.recomputed.iter().map(|found| &found.method).sorted().dedup().join(" and ")
    }

    /// The units that it recomputed, in order.
    pub fn units(&self) -> impl Iterator<Item = u64> {
        self.recomputed.iter().map(|found| found.unit).sorted().dedup()
    }

    /// Whether nothing is lost if it replaces an `earlier` audit. A complete one would lose its bound.
    pub fn carries_on(&self, earlier: &Self) -> bool {
        let own: HashSet<&RecomputedJson> = self.recomputed.iter().collect();
        let has_all = earlier.recomputed.iter().all(|found| own.contains(found));
        earlier.recomputed.is_empty() || (has_all && !earlier.complete && earlier.plan == self.plan)
    }

    /// Fails if it contradicts a record.
    pub fn add_to(&self, merged: &mut Merged) -> anyhow::Result<()> {
        ensure!(self.plan == merged.plan, "it is the audit of another plan");
        let possible = self.units().count() as u64..=merged.units;
        ensure!(possible.contains(&self.recorded), "its number of recorded units is impossible");
        for RecomputedJson { unit, thirds, method, .. } in &self.recomputed {
            let thirds = thirds.parse().with_context(|| format!("unit {unit} has no subtotal"))?;
            merged.ledger.add_finding(*unit, thirds, method.parse().ok())?;
        }
        Ok(())
    }

    /// What it shows of a count in which `units_done` of the `units` have a record. The `support` is
    /// that of this audit's units.
    pub fn conclusion(&self, units_done: u64, units: u64, support: Support) -> String {
        let reach = self.reach(units_done, units, support);
        let same = support.recorded - support.confirmed - support.method_unknown;
        let caveat = "which checks the machine and the file but not the method";
        let units = counted(same, "unit");
        match same {
            0 => reach,
            _ => format!("For {units} this was the method that made the record, {caveat}. {reach}"),
        }
    }

    fn reach(&self, units_done: u64, units: u64, support: Support) -> String {
        let Support { recorded: sample, confirmed, .. } = support;
        let (unseen, one_in) = (counted(units - self.recorded, "unit"), one_in(sample));
        if !self.wrong.is_empty() {
            "An audit that found a wrong unit gives no bound for the others.".to_owned()
        } else if sample < self.units().count() as u64 || units_done < self.recorded {
            "The merged files lack some of the units that it was given, so it gives no bound."
                .to_owned()
        } else if confirmed == units {
            "Every unit of the count is confirmed.".to_owned()
        } else if sample == units {
            "Every unit of the count gave the same subtotal again.".to_owned()
        } else if sample == self.recorded {
            format!("It shows nothing of the other {unseen} of the count, which it was not given.")
        } else if !self.complete {
            "An audit that was cut short shows nothing of the other units.".to_owned()
        } else if let Some(shard) = &self.shard {
            format!("This is shard {shard} of the audit, and shows nothing of the other units.")
        } else if self.seed.is_none() {
            "Units that were chosen by hand show nothing of the others.".to_owned()
        } else if one_in < 2 {
            let advice = format!("try --sample {GOOD_SAMPLE}");
            format!("That is too few to show anything about the other units: {advice}.")
        } else {
            let unless = if confirmed < sample { ", unless the method is at fault" } else { "" };
            let bound = format!("fewer than 1 unit in {} is wrong{unless}", grouped(one_in));
            if self.recorded == units {
                return format!("With 95% confidence {bound}.");
            }
            let (given, all) = (grouped(self.recorded), grouped(units));
            format!(
                "It could draw from only {given} of the {all} units. Among those, with 95% confidence \
                 {bound}. It shows nothing of the other {unseen}."
            )
        }
    }
}

/// Why some units that were counted twice are not confirmed, if there are any.
pub fn unknown_method(Support { method_unknown, .. }: Support) -> Option<String> {
    let units = (method_unknown > 0).then(|| counted(method_unknown, "unit"))?;
    Some(format!(
        "Not confirmed, since a method is not known and may have been the same both times: {units}. \
         To confirm them, audit them by --method color-stars and by color-join, and merge with both."
    ))
}

#[test]
fn a_bound_needs_the_sample_that_misses_it_less_than_once_in_twenty() {
    assert!(0.95f64.powi(59) < DOUBT && 0.95f64.powi(58) > DOUBT);
    assert_eq!([1, 4, 5, 10, 58, GOOD_SAMPLE, 299].map(one_in), [1, 1, 2, 3, 19, 20, 100]);
}
