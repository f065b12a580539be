//! The text of a checkpoint: its header and its records. `docs/checkpoints.md` is the specification.

use std::time::Duration;

use itertools::Itertools;

use super::plan_text::{self, Unreadable};
use super::{Fault, Shard};
use crate::method::color::Plan;

pub const VERSION: u32 = 1;

/// The most bytes in a line, its ending included. The longest that we write has under 100.
pub const LONGEST_LINE: usize = 256;

/// The most lines in a header.
pub const LONGEST_HEADER: usize = plan_text::MOST_LINES + 3;

const MAGIC: &str = "nq-par checkpoint ";
const END: &str = "end ";

fn checksum(parts: &[&[u8]]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    parts.iter().for_each(|part| hasher.update(part));
    format!("{:08x}", hasher.finalize())
}

#[derive(Clone, Debug)]
pub struct Header {
    pub plan: Plan,
    pub shard: Shard,
    units: u64,
    /// The header's checksum. Every record's depends on it, so none can stray into another file.
    seal: String,
}

/// One unit's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub unit: u64,
    /// Below 2⁶³.
    pub thirds: u64,
    pub took: Duration,
    /// The wall time of all runs on the file, up to this record.
    pub clock: Duration,
}

impl Record {
    pub const THIRDS_LIMIT: u64 = 1 << 63;
}

impl Header {
    pub fn new(plan: Plan, shard: Shard) -> Self {
        let mut header = Self { units: plan.units(), plan, shard, seal: String::new() };
        header.seal = checksum(&[header.body().as_bytes()]);
        header
    }

    fn body(&self) -> String {
        let plan = plan_text::write(&self.plan, VERSION);
        format!("{MAGIC}{VERSION}\n{plan}shard {}\n", self.shard)
    }

    pub fn text(&self) -> String {
        format!("{}{END}{}\n", self.body(), self.seal)
    }

    /// Refuses a file by its first line, before any more of it is read.
    pub fn check_first_line(line: &str) -> Result<(), Fault> {
        match line.strip_prefix(MAGIC).and_then(|version| version.parse().ok()) {
            Some(VERSION) => Ok(()),
            Some(version) if version > VERSION => Err(Fault::NewerFormat { version }),
            _ => Err(Fault::NotACheckpoint),
        }
    }

    pub fn is_last_line(line: &str) -> bool {
        line.starts_with(END)
    }

    pub fn parse(lines: &[String]) -> Result<Self, Fault> {
        let damaged =
            |index: usize, reason| Fault::DamagedHeader { line: index as u64 + 1, reason };
        let value = |index: usize, key| lines.get(index)?.strip_prefix(key);
        let (plan, taken) = plan_text::read(&lines[1..], VERSION).map_err(|error| match error {
            Unreadable::Damaged { index, reason } => damaged(index + 1, reason),
            Unreadable::UnknownOrder { index, .. } => {
                damaged(index + 1, "expected an order of keys that this release knows")
            }
        })?;
        let next = 1 + taken;
        let shard = value(next, "shard ").and_then(|shard| shard.parse().ok());
        let shard = shard.ok_or(damaged(next, "expected a layer or the shard"))?;
        let header = Self::new(plan, shard);
        let is_sealed = header.text().lines().eq(lines);
        is_sealed
            .then_some(header)
            .ok_or(damaged(next + 1, "the checksum of the lines above does not match"))
    }

    pub fn record_text(&self, record: Record) -> String {
        let Record { unit, thirds, took, clock } = record;
        let fields = format!("{unit} {thirds} {} {}", took.as_millis(), clock.as_millis());
        format!("{fields} {}\n", self.checksum_of(&fields))
    }

    fn checksum_of(&self, fields: &str) -> String {
        checksum(&[self.seal.as_bytes(), b" ", fields.as_bytes()])
    }

    /// A record, or the reason why the line is none.
    pub fn parse_record(&self, line: &[u8]) -> Result<Record, &'static str> {
        const MALFORMED: &str = "expected four numbers and a checksum";
        let (fields, sum) =
            str::from_utf8(line).ok().and_then(|line| line.rsplit_once(' ')).ok_or(MALFORMED)?;
        let numbers = fields.split(' ').map(|field| field.parse::<u64>().ok()).collect_tuple();
        let Some((Some(unit), Some(thirds), Some(took), Some(clock))) = numbers else {
            return Err(MALFORMED);
        };
        if sum != self.checksum_of(fields) {
            Err("its checksum does not match")
        } else if unit >= self.units || self.shard.owner(unit) != self.shard {
            Err("its unit does not belong to this file")
        } else if thirds >= Record::THIRDS_LIMIT {
            Err("its subtotal is too large")
        } else {
            Ok(Record {
                unit,
                thirds,
                took: Duration::from_millis(took),
                clock: Duration::from_millis(clock),
            })
        }
    }
}

/// Whether a line is the beginning of a record and no more, as an interrupted write leaves it.
pub fn is_cut_short(line: &[u8]) -> bool {
    let fields = line.split(|&byte| byte == b' ').collect_vec();
    let (numbers, sum) = fields.split_at(fields.len().min(4));
    let is_short = matches!(sum, [] | [_])
        && sum.iter().all(|sum| sum.len() < 8 && sum.iter().all(u8::is_ascii_hexdigit));
    is_short && numbers.iter().all(|number| number.iter().all(u8::is_ascii_digit))
}
