//! The header of a checkpoint: its format, plan and shard. `docs/checkpoints.md` is the specification.

use itertools::Itertools;

use super::{Fault, Shard, plan_text};
use crate::board::Board;
use crate::method::color::Plan;

/// The version of the format that is written.
pub const VERSION: u32 = 2;

/// The most lines in a header.
pub const LONGEST_HEADER: usize = plan_text::MOST_LINES + 3;

pub const MAGIC: &str = "nq-par checkpoint ";
const END: &str = "end ";

/// The version in a first line. It refuses a file before any more of it is read.
pub fn version_in(line: &str) -> Result<u32, Fault> {
    match line.strip_prefix(MAGIC).and_then(|version| version.parse().ok()) {
        Some(version @ 1..=VERSION) => Ok(version),
        Some(0) | None => Err(Fault::NotACheckpoint),
        Some(version) => Err(Fault::NewerFormat { version, order: None }),
    }
}

/// Whether a checkpoint of any format begins with this line, even if the rest of it is damaged.
pub fn is_first_line(line: &str) -> bool {
    line.trim().strip_prefix(MAGIC).is_some_and(|version| version.starts_with(char::is_numeric))
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

#[derive(Clone, Debug)]
pub struct Header {
    pub plan: Plan,
    pub shard: Shard,
    /// All of its lines in the current format, each with a line feed.
    pub text: String,
    /// Whether the file has it in format 1, and so also the records under it.
    pub is_format_1: bool,
    /// As the file has it.
    checksum: String,
}

impl Header {
    pub fn new(plan: Plan, shard: Shard) -> Self {
        let body = format!("{MAGIC}{VERSION}\n{}shard {shard}\n", plan_text::write(&plan));
        let checksum = checksum(&body);
        Self { plan, shard, text: format!("{body}{END}{checksum}\n"), is_format_1: false, checksum }
    }

    pub fn in_current_format(&self) -> Self {
        Self::new(self.plan.clone(), self.shard)
    }

    pub fn is_last_line(line: &[u8]) -> bool {
        line.starts_with(END.as_bytes())
    }

    /// The header in these lines, of which the first has this number in its file.
    ///
    /// Reading a plan lists its layers, which on the largest boards takes longer than reading a
    /// shard's records. That is spared if it is the `likely` one.
    pub fn parse(lines: &[String], first: u64, likely: Option<&Plan>) -> Result<Self, Fault> {
        let damaged =
            |index: usize, reason| Fault::DamagedHeader { line: first + index as u64, reason };
        let (version, last) = (version_in(&lines[0])?, lines.len() - 1);
        let [_, plan_lines @ .., shard, end] = lines else {
            return Err(damaged(last, "it is cut short"));
        };
        // The checksum comes first: only an intact header can be believed to name a new order.
        let found = end.strip_prefix(END).ok_or(damaged(last, "it is cut short"))?;
        if found != checksum(&(lines[..last].iter().join("\n") + "\n")) {
            return Err(damaged(last, "the checksum of the lines above does not match"));
        }
        let shard = shard.strip_prefix("shard ").and_then(|shard| shard.parse().ok());
        let shard = shard.ok_or(damaged(last - 1, "expected the shard"))?;

        let is_format_1 = version == 1;
        let plan_lines = match is_format_1 {
            true => plan_text::from_format_1(plan_lines)
                .ok_or(damaged(2, "expected the order of keys, and then the layers"))?,
            false => plan_lines.to_vec(),
        };
        // Format 1 has one more line before its layers.
        let in_plan =
            |index, reason| damaged(1 + index + usize::from(is_format_1 && index > 0), reason);
        let plan = match likely {
            Some(plan) if plan_text::write(plan).lines().eq(&plan_lines) => plan.clone(),
            _ => plan_text::read(&plan_lines, version, in_plan)?,
        };
        let current = Self::new(plan, shard);
        if !is_format_1 && current.checksum != found {
            return Err(damaged(last, "its version or its shard is not spelt as nq-par writes it"));
        }
        Ok(Self { is_format_1, checksum: found.to_owned(), ..current })
    }

    /// The checksum that ends a line with these fields. It depends on the header's own, so no line
    /// can stray into the file of another plan or shard.
    pub fn checksum_of(&self, fields: &str) -> String {
        checksum(&format!("{} {fields}", self.checksum))
    }

    /// The whole line with these fields.
    pub fn line_of(&self, fields: &str) -> String {
        format!("{fields} {}\n", self.checksum_of(fields))
    }

    /// Whether this is a unit of its plan and of its shard.
    pub fn has(&self, unit: u64) -> bool {
        unit < self.plan.units() && self.shard.owner(unit) == self.shard
    }

    /// Fails unless it is for this board, with the same squares closed.
    pub fn check_board(&self, board: &Board) -> Result<(), Fault> {
        let (found, expected) = (self.plan.size().get(), board.size().get());
        if found != expected {
            Err(Fault::OtherBoard { found, expected })
        } else if self.plan.board != *board {
            Err(Fault::OtherConstraints { has_any: !self.plan.board.is_free() })
        } else {
            Ok(())
        }
    }
}
