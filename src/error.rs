//! The one error of the library. The modules that only compute, such as `board` and `method`, do not
//! know of it: it is `run` and those after it that refuse a call.

mod fault;

use std::path::PathBuf;

use itertools::Itertools;

pub use self::fault::{Change, Fault, InFile};
use crate::board::{MAX_N, Square};
use crate::checkpoint::{Origin, Shard};
use crate::method::Method;
use crate::run::{MAX_THREADS, Stop};
use crate::simd::Simd;

/// Why a call gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's comment and message say what its fields are")]
pub enum Error {
    /// The board is larger than [`MAX_N`].
    #[error("n={n} is too large: n must be from 0 to {MAX_N}")]
    #[non_exhaustive]
    BoardTooLarge { n: u32 },

    /// More than [`MAX_THREADS`] were asked for.
    #[error("{threads} threads are too many: the limit is {MAX_THREADS}")]
    #[non_exhaustive]
    TooManyThreads { threads: usize },

    /// The `name` is none of the `known` names of a [`Method`] or a [`Simd`].
    #[error("'{name}' is not a known {kind}: expected one of {}", known.join(", "))]
    #[non_exhaustive]
    UnknownName { kind: &'static str, name: String, known: &'static [&'static str] },

    /// This CPU lacks the `missing` features. None is named if `simd` is for another kind of CPU.
    #[error(
        "this CPU does not support {simd}{}{}: use auto for the best that it supports, or portable",
        if missing.is_empty() { "" } else { ", since it lacks " },
        missing.iter().format(", ")
    )]
    #[non_exhaustive]
    SimdUnavailable { simd: Simd, missing: Vec<&'static str> },

    /// The `method` cannot do the `task`, but the `methods` can.
    #[error("{task} needs the method {methods}, not {method}")]
    #[non_exhaustive]
    WrongMethod { method: Method, task: &'static str, methods: &'static str },

    /// Distinct solutions were asked of a slice or a shard.
    #[error("distinct solutions can only be counted for a whole board, not for a slice or a shard")]
    DistinctOfPart,

    /// Distinct solutions were asked of a board with constraints.
    #[error(
        "distinct solutions cannot be counted with constraints: a rotated or reflected solution \
         need not meet them"
    )]
    DistinctWithConstraints,

    /// A slice was asked of a board with constraints.
    #[error("a slice takes no constraints")]
    SliceWithConstraints,

    /// A constraint names a square that the n×n board lacks.
    #[error(
        "square {square} is not on the board: rows and columns count from 0 and must be below {n}"
    )]
    #[non_exhaustive]
    SquareOffBoard { square: Square, n: u32 },

    /// A constraint names a diagonal that the n×n board lacks. The `sign` is `+` or `-`.
    #[error(
        "no square has row {sign} column = {value}: rows and columns count from 0 and must be \
         below {n}"
    )]
    #[non_exhaustive]
    DiagonalOffBoard { sign: char, value: i64, n: u32 },

    /// The n×n board has no such row.
    #[error("row {row} is not on the board: rows count from 0 and must be below {n}")]
    #[non_exhaustive]
    RowOutOfRange { row: u32, n: u32 },

    /// A slice names a row twice.
    #[error("row {row} is given twice: each row holds one queen")]
    #[non_exhaustive]
    RowRepeated { row: u32 },

    /// There is no such shard.
    #[error("expected a shard I/K, with I from 1 to K and K at most {}", Shard::MAX_COUNT)]
    InvalidShard,

    /// A merge or an audit was given no checkpoint that has been begun.
    #[error("there is no checkpoint to read: no file was given, or all are empty")]
    NoCheckpoint,

    /// The count takes at least the `needed` bytes, and the budget or the free memory is only the
    /// `allowed` ones. Nothing large has been allocated.
    #[error(
        "this count needs at least {} MiB of memory, but may use only {:.1} MiB ({allowed} bytes)",
        needed.div_ceil(1 << 20),
        *allowed as f64 / f64::from(1 << 20)
    )]
    #[non_exhaustive]
    OutOfMemory { needed: u64, allowed: u64 },

    /// The system would not start the threads.
    #[error("cannot start the threads")]
    Threads(#[source] std::io::Error),

    /// The count was cancelled or ran out of time.
    #[error("{0}")]
    Stopped(Stop),

    /// A counter was full. No board up to [`MAX_N`] should do this.
    #[error("a counter was full, so the count was abandoned")]
    Overflow,

    /// The count contradicts a published one.
    #[error("wrong count for n={n}: counted {counted}, but the published value is {published}")]
    #[non_exhaustive]
    Mismatch { n: u32, counted: u128, published: u128 },

    /// A sum that the board's symmetries make divisible is not, so a part of it is wrong.
    #[error("wrong count: the sum {sum} must be a multiple of {divisor}, and is not")]
    #[non_exhaustive]
    Indivisible { sum: u128, divisor: u32 },

    /// The counts of the squares in a `line`, which is a row or a column, miss the `total`.
    #[error("wrong count: the squares of {line} {index} add up to {sum}, but the total is {total}")]
    #[non_exhaustive]
    WrongSum { line: &'static str, index: u32, sum: u128, total: u128 },

    /// The checkpoint at this `path` cannot be used.
    #[error("{}: {fault}", path.display())]
    #[non_exhaustive]
    Checkpoint { path: PathBuf, fault: Fault },

    /// Two records give one unit different subtotals.
    #[error("conflict over unit {unit}: {first}, but {second}")]
    #[non_exhaustive]
    Conflict { unit: u64, first: Box<Origin>, second: Box<Origin> },

    /// An audit `found` another subtotal for a unit than is `recorded`.
    #[error("unit {unit} is recorded as {recorded}, but the audit found {found}")]
    #[non_exhaustive]
    Contradicted { unit: u64, recorded: u128, found: u128 },
}

impl Error {
    /// Whether the arguments were at fault, so that no retry with the same ones can succeed.
    pub fn is_usage(&self) -> bool {
        matches!(
            self,
            Self::BoardTooLarge { .. }
                | Self::TooManyThreads { .. }
                | Self::UnknownName { .. }
                | Self::SimdUnavailable { .. }
                | Self::WrongMethod { .. }
                | Self::DistinctOfPart
                | Self::DistinctWithConstraints
                | Self::SliceWithConstraints
                | Self::SquareOffBoard { .. }
                | Self::DiagonalOffBoard { .. }
                | Self::RowOutOfRange { .. }
                | Self::RowRepeated { .. }
                | Self::InvalidShard
        )
    }
}
