//! The lines after a header: records, and notes of runs. `docs/checkpoints.md` is the specification.

use std::time::{Duration, SystemTime};

use itertools::Itertools;

use super::Header;
use crate::error::Error;
use crate::method::Method;
use crate::run::{Setup, cpu_model};

pub const THIRDS_LIMIT: u64 = 1 << 63;

const NOTE: &str = "run ";

/// The last three fields of a record that was first written in format 1, which lacks them.
const NOT_SAID: &str = "0 00000000 unknown";

/// The most characters of a CPU's name in a note, so that the line is never too long.
const LONGEST_CPU: usize = 100;

/// The last second of the year 9999. No later time can be printed as a date.
const LATEST_START: u64 = 253_402_300_799;

/// One unit's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    pub unit: u64,
    /// Below [`THIRDS_LIMIT`].
    pub thirds: u64,
    pub took: Duration,
    /// The wall time of all runs on the file, up to this record.
    pub clock: Duration,
    /// The CPU time of the run, up to this record.
    pub core_time: Duration,
    pub run: u32,
    /// `None` if it is not said, or is one that only a later release knows.
    pub method: Option<Method>,
}

/// What a run says of itself. Its names are text, since a later release may have others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The random number that the run's records carry.
    pub run: u32,
    /// When it began.
    pub started: SystemTime,
    /// The version of nq-par.
    pub release: String,
    /// The method that it was set up with.
    pub method: String,
    /// The back end.
    pub simd: String,
    /// The threads that it started.
    pub threads: u32,
    /// The model of the CPU.
    pub cpu: String,
}

/// What follows the first header.
pub enum Entry {
    Record(Record),
    Note(Note),
    /// A further header, as where files were joined. The lines after it belong to it.
    Header,
    /// A line that a repair would drop.
    Damaged(Error),
}

impl Record {
    pub fn text(&self, header: &Header) -> String {
        let Self { unit, thirds, took, clock, core_time, run, method } = self;
        let [took, clock, core_time] = [took, clock, core_time].map(Duration::as_millis);
        let method = method.map_or("unknown", Method::name);
        header.line_of(&format!("{unit} {thirds} {took} {clock} {core_time} {run:08x} {method}"))
    }

    fn parse(fields: &str) -> Option<Self> {
        let time = |field: &str| field.parse().ok().map(Duration::from_millis);
        let (unit, thirds, took, clock, core_time, run, method) =
            fields.split(' ').collect_tuple()?;
        Some(Self {
            unit: unit.parse().ok()?,
            thirds: thirds.parse().ok()?,
            took: time(took)?,
            clock: time(clock)?,
            core_time: time(core_time)?,
            run: u32::from_str_radix(run, 16).ok()?,
            method: method.parse().ok(),
        })
    }
}

impl Note {
    /// The note of a run that begins now.
    pub(super) fn new(setup: Setup) -> Self {
        Self {
            // Seeded by the system, since the runs of a job array begin at the same moment.
            run: std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32,
            started: SystemTime::now(),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            method: setup.method.to_string(),
            simd: setup.simd.to_string(),
            threads: setup.threads as u32,
            cpu: cpu_model().chars().filter(is_printable).take(LONGEST_CPU).collect(),
        }
    }

    pub(super) fn text(&self, header: &Header) -> String {
        let Self { run, started, release, method, simd, threads, cpu } = self;
        let started = started.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        let fields = format!("{NOTE}{run:08x} {started} {release} {method} {simd} {threads} {cpu}");
        header.line_of(&fields)
    }

    fn parse(fields: &str) -> Option<Self> {
        // What is printable is safe to show on a terminal.
        let fields = Some(fields).filter(|text| text.chars().all(|c| is_printable(&c)))?;
        let (run, started, release, method, simd, threads, cpu) =
            fields.splitn(7, ' ').collect_tuple()?;
        let started = started.parse().ok().filter(|&seconds| seconds <= LATEST_START)?;
        Some(Self {
            run: u32::from_str_radix(run, 16).ok()?,
            started: SystemTime::UNIX_EPOCH + Duration::from_secs(started),
            release: release.to_owned(),
            method: method.to_owned(),
            simd: simd.to_owned(),
            threads: threads.parse().ok()?,
            cpu: cpu.to_owned(),
        })
    }
}

impl Entry {
    /// A record or a note, or the reason why the line is neither.
    pub fn parse(line: &[u8], header: &Header) -> Result<Self, &'static str> {
        let malformed = "expected a record or the note of a run";
        let line = str::from_utf8(line).or(Err(malformed))?;
        let (fields, sum) = line.rsplit_once(' ').ok_or(malformed)?;
        let entry = match (header.is_format_1, fields.strip_prefix(NOTE)) {
            (true, _) => Record::parse(&format!("{fields} {NOT_SAID}")).map(Self::Record),
            (false, Some(note)) => Note::parse(note).map(Self::Note),
            (false, None) => Record::parse(fields).map(Self::Record),
        };
        Err(match entry.ok_or(malformed)? {
            _ if sum != header.checksum_of(fields) => "its checksum does not match",
            Self::Record(record) if !header.has(record.unit) => {
                "its unit does not belong to this file"
            }
            Self::Record(record) if record.thirds >= THIRDS_LIMIT => "its subtotal is too large",
            sound => return Ok(sound),
        })
    }

    /// Whether a line that is not sound may be the beginning of one, as an interrupted write leaves
    /// it. A note ends in free text, so any may be. Without records after it, it is no loss.
    pub fn is_cut_short(line: &[u8], header: &Header) -> bool {
        if !header.is_format_1 && line.iter().zip(NOTE.as_bytes()).all(|(a, b)| a == b) {
            return true;
        }
        let (numbers, others) = if header.is_format_1 { (4, 0) } else { (5, 2) };
        let mut fields = line.split(|&byte| byte == b' ');
        let begins_a_checksum = |sum: &[u8]| sum.len() < 8 && sum.iter().all(u8::is_ascii_hexdigit);
        fields.by_ref().take(numbers).flatten().all(u8::is_ascii_digit)
            && fields.nth(others).is_none_or(begins_a_checksum)
            && fields.next().is_none()
    }
}

fn is_printable(character: &char) -> bool {
    (' '..='~').contains(character)
}
