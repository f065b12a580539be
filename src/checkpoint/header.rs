//! The header of a checkpoint: its format, plan and shard. `docs/checkpoints.md` is the specification.

use std::collections::HashMap;

use itertools::Itertools;

use super::plan_text::{self, Unreadable};
use crate::method::color::Plan;
use crate::outcome::{Fault, Format, Shard};

/// The most lines in a header.
pub const LONGEST_HEADER: usize = plan_text::MOST_LINES + 3;

pub const MAGIC: &str = "nq-par checkpoint ";
const END: &str = "end ";

impl Format {
    /// Refuses a file by its first line, before any more of it is read.
    pub(super) fn of_first_line(line: &str) -> Result<Self, Fault> {
        match line.strip_prefix(MAGIC).and_then(|version| version.parse().ok()) {
            Some(1) => Ok(Self::V1),
            Some(2) => Ok(Self::V2),
            Some(version @ 3..) => Err(Fault::NewerFormat { version, order: None }),
            Some(0) | None => Err(Fault::NotACheckpoint),
        }
    }
}

pub fn checksum(parts: &[&[u8]]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    parts.iter().for_each(|part| hasher.update(part));
    format!("{:08x}", hasher.finalize())
}

/// The plans that have been read, by their text. Reading one lists its layers, which on the largest
/// boards takes longer than reading a shard's records.
pub type Plans = HashMap<(Format, Vec<String>), Plan>;

#[derive(Clone, Debug)]
pub struct Header {
    pub format: Format,
    pub plan: Plan,
    pub shard: Shard,
    pub units: u64,
    /// The header's checksum. Every record's depends on it, so none can stray into another file.
    pub seal: String,
    /// All of its lines, each with a line feed.
    pub text: String,
}

impl Header {
    pub fn new(format: Format, plan: Plan, shard: Shard) -> Self {
        let (version, plan_lines) = (format.version(), plan_text::write(&plan, format));
        let body = format!("{MAGIC}{version}\n{plan_lines}shard {shard}\n");
        let seal = checksum(&[body.as_bytes()]);
        let text = format!("{body}{END}{seal}\n");
        Self { format, units: plan.units(), plan, shard, seal, text }
    }

    pub fn is_last_line(line: &[u8]) -> bool {
        line.starts_with(END.as_bytes())
    }

    /// The header in these lines, of which the first has this number in its file.
    pub fn parse(lines: &[String], first: u64, plans: &mut Plans) -> Result<Self, Fault> {
        let damaged =
            |index: usize, reason| Fault::DamagedHeader { line: first + index as u64, reason };
        let (format, last) = (Format::of_first_line(&lines[0])?, lines.len() - 1);
        let [_, plan_lines @ .., shard, end] = lines else {
            return Err(damaged(last, "it is cut short"));
        };
        // The checksum comes first: only a sealed header can be believed to name a new order.
        let seal = end.strip_prefix(END).ok_or(damaged(last, "it is cut short"))?;
        let body = lines[..last].iter().join("\n") + "\n";
        if seal != checksum(&[body.as_bytes()]) {
            return Err(damaged(last, "the checksum of the lines above does not match"));
        }
        let shard = shard.strip_prefix("shard ").and_then(|shard| shard.parse().ok());
        let shard = shard.ok_or(damaged(last - 1, "expected the shard"))?;

        let key = (format, plan_lines.to_vec());
        if !plans.contains_key(&key) {
            let plan = plan_text::read(plan_lines, format).map_err(|cause| match cause {
                Unreadable::Damaged { index, reason } => damaged(1 + index, reason),
                Unreadable::UnknownOrder(name) => {
                    Fault::NewerFormat { version: format.version(), order: Some(name) }
                }
            })?;
            plans.insert(key.clone(), plan);
        }
        let (plan, text) = (plans[&key].clone(), format!("{body}{end}\n"));
        Ok(Self { format, units: plan.units(), plan, shard, seal: seal.to_owned(), text })
    }

    /// The plan's lines in the current format, which are the same for all files that merge.
    pub fn plan_text(&self) -> String {
        plan_text::write(&self.plan, Format::default())
    }
}
