//! A run of a sweep: what was timed, where, and what came of it.

use std::rc::Rc;
use std::str::FromStr;
use std::time::Duration;

use nq_par::{Method, Options, Setup, Simd};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::numbers::{counted, seconds};

/// A method, with or without the mirror symmetry: `bitmask`, `bitmask:no-mirror`, `array:mirror`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{method}{}", mirror.map_or("", |mirror| if mirror { ":mirror" } else { ":no-mirror" }))]
pub struct Variant {
    method: Method,
    /// `None` where it is the method's default, so that each variant has one name.
    mirror: Option<bool>,
}

impl Variant {
    fn new(method: Method, mirror: Option<bool>) -> Self {
        let by_default = method != Method::Array;
        Self { method, mirror: mirror.filter(|&mirror| mirror != by_default) }
    }

    /// The arguments of a count that choose it.
    pub fn arguments(self) -> String {
        format!("--method {}", self.to_string().replace(':', " --"))
    }

    pub fn options(self, simd: Simd) -> Options {
        self.mirror.into_iter().fold(Options::new().method(self.method).simd(simd), Options::mirror)
    }
}

impl FromStr for Variant {
    type Err = nq_par::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (method, mirror) = match text.split_once(':') {
            Some((method, "mirror")) => (method, Some(true)),
            Some((method, "no-mirror")) => (method, Some(false)),
            _ => (text, None),
        };
        Ok(Self::new(method.parse()?, mirror))
    }
}

/// What stands for the vector instructions of a solver that is not ours.
pub const EXTERNAL: &str = "external";

/// Who counts: one of our methods, or a solver of this name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
pub enum Counter {
    #[display("{_0}")]
    Ours(Variant, Simd),
    Theirs(Rc<str>),
}

impl Counter {
    pub fn simd(&self) -> &'static str {
        match self {
            Self::Ours(_, simd) => simd.name(),
            Self::Theirs(_) => EXTERNAL,
        }
    }

    /// The name of a solver that is not ours.
    pub fn solver(&self) -> Option<&str> {
        if let Self::Theirs(name) = self { Some(name) } else { None }
    }

    /// Its place in a report, whatever its vector instructions.
    pub fn order(&self) -> (Option<usize>, Option<bool>, Option<&str>) {
        let Self::Ours(variant, _) = self else { return (None, None, self.solver()) };
        (Method::ALL.iter().position(|&method| method == variant.method), variant.mirror, None)
    }
}

/// What is timed at each size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    pub counter: Counter,
    /// Those that run, which may be fewer than were asked for.
    pub threads: u32,
}

impl Setting {
    pub fn new(setup: Setup) -> Self {
        let variant = Variant::new(setup.method, setup.mirror);
        Self { counter: Counter::Ours(variant, setup.simd), threads: setup.threads as u32 }
    }
}

pub const MOST_REPEATS: u32 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("repeat {repeat}, n={n}, {}, {}", setting.counter, counted(setting.threads, "thread"))]
pub struct SweepRun {
    pub n: u32,
    pub setting: Setting,
    /// From 1 to [`MOST_REPEATS`].
    pub repeat: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Ok,
    Timeout,
    /// The count contradicts the published one, or a solver printed a wrong solution.
    Wrong,
    /// The run ended without a result, as when memory runs out.
    Failed,
}

/// The CPU, and the release or the solver's build, that made a run.
/// Times from different provenances are never mixed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Provenance {
    #[serde(rename = "cpu_model")]
    pub cpu: Option<String>,
    pub version: Option<String>,
}

impl Provenance {
    /// Whether nothing that is known of it differs from the `other`. A file may lack these columns.
    pub fn may_be(&self, other: &Self) -> bool {
        (self.cpu.is_none() || self.cpu == other.cpu)
            && (self.version.is_none() || self.version == other.version)
    }
}

/// What came of a run.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    pub outcome: Outcome,
    pub solutions: Option<u128>,
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_memory: Option<u64>,
}

impl Measured {
    /// Times are whole microseconds, as `runs.csv` has them. It would refuse a zero.
    pub fn new(outcome: Outcome, elapsed: Duration, cpu_time: Option<Duration>) -> Self {
        let (seconds, cpu_seconds) = (seconds(elapsed).max(1e-6), cpu_time.map(seconds));
        Self { outcome, solutions: None, seconds, cpu_seconds, peak_memory: None }
    }
}

#[derive(Clone, Debug)]
pub struct RunRow {
    pub run: SweepRun,
    pub measured: Measured,
    pub cores: Option<u32>,
    /// Shared, because a file has many rows and few provenances.
    pub provenance: Rc<Provenance>,
}

impl RunRow {
    pub fn counter(&self) -> &Counter {
        &self.run.setting.counter
    }

    pub fn is(&self, outcome: Outcome) -> bool {
        self.measured.outcome == outcome
    }
}
