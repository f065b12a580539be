//! What an audit found: the JSON that `audit` writes and `merge` reads, and what it shows.

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use itertools::Itertools;
use nq_par::checkpoint::{Audit, Shard, WrongUnit};
use serde::{Deserialize, Serialize};

use super::input;
use crate::numbers::{counted, date, grouped};

/// The chance that a sample finds nothing although its bound is false.
const DOUBT: f64 = 0.05;

/// The smallest sample that shows fewer than one unit in `one_in` to be wrong.
pub fn sample_for(one_in: u32) -> u64 {
    (DOUBT.ln() / (-1.0 / f64::from(one_in)).ln_1p()).ceil() as u64
}

/// If one unit in this many were wrong, a sample of this size would very likely have met one. The
/// draws are taken as independent, which understates what a sample without repeats shows.
fn one_in(sample: u64) -> u64 {
    (-1.0 / (DOUBT.ln() / sample as f64).exp_m1()) as u64
}

#[derive(Serialize, Deserialize)]
pub struct Findings {
    pub n: u32,
    /// `None` if the units were chosen by hand, or were all.
    pub seed: Option<String>,
    /// `None` for an audit that was not cut into shards.
    shard: Option<String>,
    complete: bool,
    pub checked: Vec<u64>,
    wrong: Vec<Wrong>,
    recorded: u64,
    /// The checked units' share of the recorded solutions. nq-par 0.2 did not write it.
    share: Option<f64>,
    pub recomputed: Vec<RecomputedJson>,
    pub plan: String,
    pub release: String,
    pub cpu: String,
    pub ended: String,
}

#[derive(Serialize, Deserialize)]
struct Wrong {
    unit: u64,
    file: String,
    line: u64,
    recorded_thirds: String,
    recomputed_thirds: String,
}

#[derive(Serialize, Deserialize)]
pub struct RecomputedJson {
    pub unit: u64,
    pub thirds: String,
    pub method: String,
    made_by: Vec<String>,
}

impl RecomputedJson {
    /// Whether its method was not the one that made the record. Format 1 names none, but is never
    /// counted by the star search unless that is asked for.
    pub fn is_second_to(&self, makers: &[impl AsRef<str>]) -> bool {
        match makers {
            [] => self.method == "color-stars",
            makers => makers.iter().any(|maker| maker.as_ref() != self.method),
        }
    }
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
            serde_json::from_reader(input::open(path)?).context("it is not what audit --out writes")
        };
        read().with_context(|| format!("cannot read the audit {}", path.display()))
    }

    /// The methods that the audit took, as in `color-join and color-stars`.
    pub fn methods(&self) -> String {
        self.recomputed.iter().map(|found| &found.method).sorted().dedup().join(" and ")
    }

    /// How much of the total its units hold.
    pub fn coverage(&self) -> Option<String> {
        // Rounded down, so that only all is 100%, and with two digits of however small a share.
        let percent = 100.0 * self.share?;
        let decimals = (1.0 - percent.log10().floor()).clamp(1.0, 12.0) as usize;
        let scale = 10f64.powi(decimals as i32);
        let shown = (percent * scale).floor() / scale;
        Some(format!("The recomputed units hold {shown}% of the recorded solutions."))
    }

    /// How far the audit was a second opinion, and what it shows.
    pub fn conclusions(&self) -> Vec<String> {
        let (checked, wrong) = (self.recomputed.len() as u64, self.wrong.len() as u64);
        let how_many = |holds: fn(&RecomputedJson) -> bool| {
            Some(self.recomputed.iter().filter(|found| holds(found)).count() as u64)
                .filter(|&units| units > 0)
                .map(|units| counted(units, "unit"))
        };
        let same = how_many(|found| found.made_by == [found.method.as_str()]).map(|units| {
            format!(
                "For {units} this was the method that made the record, which checks the machine \
                 and the file but not the method."
            )
        });
        let maybe_same =
            how_many(|found| found.made_by.is_empty() && found.method != "color-stars");
        let maybe_same = maybe_same.map(|units| {
            format!("For {units} the file does not name the method, which may have been this one.")
        });
        let assumed = how_many(|found| found.made_by.is_empty() && found.method == "color-stars");
        let assumed = assumed.map(|units| {
            format!("For {units} the file does not name the method. The audit used a different one, unless they were counted with --method color-stars.")
        });
        let shown = if wrong > 0 {
            format!("The total cannot be trusted: {} had a wrong record.", counted(wrong, "unit"))
        } else if checked == self.recorded {
            let is_second = self.recomputed.iter().all(|found| found.is_second_to(&found.made_by));
            match (is_second, &assumed) {
                (true, None) => "Every recorded unit is confirmed.",
                (true, Some(_)) => "Every recorded unit is confirmed, on that assumption.",
                (false, _) => "Every recorded unit gave the same subtotal again.",
            }
            .to_owned()
        } else if !self.complete {
            "An audit that was cut short shows nothing of the other units.".to_owned()
        } else if let Some(shard) = &self.shard {
            format!(
                "This is shard {shard} of the audit. Merge the checkpoints of the count and of all \
                 shards to see how many units are confirmed."
            )
        } else if self.seed.is_none() {
            "Units that were chosen by hand show nothing of the others.".to_owned()
        } else if one_in(checked) < 2 {
            format!(
                "That is too few to show anything about the other units: try --sample {}.",
                sample_for(20)
            )
        } else {
            format!(
                "With 95% confidence fewer than 1 unit in {} is wrong.",
                grouped(one_in(checked))
            )
        };
        same.into_iter().chain(maybe_same).chain(assumed).chain([shown]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_needs_the_sample_that_misses_it_less_than_once_in_twenty() {
        assert!(0.95f64.powi(59) < DOUBT && 0.95f64.powi(58) > DOUBT);
        assert_eq!([20, 100].map(sample_for), [59, 299]);
        assert_eq!([1, 4, 5, 10, 58, 59, 299].map(one_in), [1, 1, 2, 3, 19, 20, 100]);
    }
}
