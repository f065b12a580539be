//! Everything that can go wrong.

use std::path::PathBuf;

use bytesize::ByteSize;

use super::{Fault, MAX_THREADS, Origin, Shard, Stop};
use crate::board::{BoardError, MAX_N, Square};
use crate::method::Method;
use crate::simd::Simd;

/// Why a call gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_N`].
    #[error("n={n} is too large: n must be from 0 to {MAX_N}")]
    #[non_exhaustive]
    BoardTooLarge {
        /// The size asked for.
        n: u32,
    },

    /// More than [`MAX_THREADS`] were asked for.
    #[error("{threads} threads are too many: the most is {MAX_THREADS}")]
    #[non_exhaustive]
    TooManyThreads {
        /// The number asked for.
        threads: usize,
    },

    /// The text names no [`Method`] or [`Simd`].
    #[error("'{name}' is no {kind}: expected one of {}", known.join(", "))]
    #[non_exhaustive]
    UnknownName {
        /// What it should have named.
        kind: &'static str,
        /// The text.
        name: String,
        /// The names there are.
        known: &'static [&'static str],
    },

    /// This CPU lacks the instructions asked for.
    #[error("this CPU does not support {simd}: use auto or portable")]
    #[non_exhaustive]
    SimdUnavailable {
        /// The back end asked for.
        simd: Simd,
    },

    /// The method cannot do what was asked.
    #[error("{task} needs the method {methods}, not {method}")]
    #[non_exhaustive]
    WrongMethod {
        /// The method asked for.
        method: Method,
        /// What it cannot do.
        task: &'static str,
        /// The methods that can.
        methods: &'static str,
    },

    /// Distinct solutions were asked of a slice or a shard.
    #[error("distinct solutions can only be counted for a whole board, not for a slice or a shard")]
    DistinctOfPart,

    /// Distinct solutions were asked of a board with constraints.
    #[error(
        "distinct solutions cannot be counted with constraints: a rotated or reflected solution need not meet them"
    )]
    DistinctWithConstraints,

    /// A slice was asked of a board with constraints.
    #[error("a slice takes no constraints")]
    SliceWithConstraints,

    /// A constraint names a square that the board lacks.
    #[error(
        "square {square} is not on the board: rows and columns count from 0 and must be below {n}"
    )]
    #[non_exhaustive]
    SquareOffBoard {
        /// The square.
        square: Square,
        /// The size of the board.
        n: u32,
    },

    /// A constraint names a diagonal that the board lacks.
    #[error(
        "no square has row {sign} column = {value}: rows and columns count from 0 and must be below {n}"
    )]
    #[non_exhaustive]
    DiagonalOffBoard {
        /// `+` for a sum, and `-` for a difference.
        sign: char,
        /// The sum or the difference.
        value: i64,
        /// The size of the board.
        n: u32,
    },

    /// A slice names a row that the board lacks.
    #[error("row {row} is not on the board: rows count from 0 and must be below {n}")]
    #[non_exhaustive]
    RowOutOfRange {
        /// The row.
        row: u32,
        /// The size of the board.
        n: u32,
    },

    /// A slice names a row twice.
    #[error("row {row} is given twice: each row holds one queen")]
    #[non_exhaustive]
    RowRepeated {
        /// The row.
        row: u32,
    },

    /// There is no such shard.
    #[error("expected a shard I/K, with I from 1 to K and K at most {}", Shard::MAX_COUNT)]
    InvalidShard,

    /// A merge or an audit was given no checkpoint that has been begun.
    #[error("there is no checkpoint to read: no file was given, or all are empty")]
    NoCheckpoint,

    /// The count does not fit. Nothing large has been allocated.
    #[error("this count needs at least {} MiB of memory, but may use only {}", needed.div_ceil(1 << 20), ByteSize(*allowed).display().iec())]
    #[non_exhaustive]
    OutOfMemory {
        /// The least that would do, in bytes.
        needed: u64,
        /// The budget, or what the machine or its container has free, in bytes.
        allowed: u64,
    },

    /// The system would not start the threads.
    #[error("cannot start the threads")]
    Threads(#[source] std::io::Error),

    /// The count was cancelled or ran out of time.
    #[error("{0}")]
    Stopped(Stop),

    /// A counter was full, so the count was abandoned. No board up to [`MAX_N`] should do this.
    #[error("a counter was full, so the count was abandoned")]
    Overflow,

    /// The count contradicts a published one.
    #[error("wrong count for n={n}: counted {counted}, but the published value is {published}")]
    #[non_exhaustive]
    Mismatch {
        /// The size of the board.
        n: u32,
        /// What was counted.
        counted: u128,
        /// What is published.
        published: u128,
    },

    /// A sum that the board's symmetries make divisible is not, so a part of it is wrong.
    #[error("wrong count: the sum {sum} must be a multiple of {divisor}, and is not")]
    #[non_exhaustive]
    Indivisible {
        /// The sum.
        sum: u128,
        /// What must divide it.
        divisor: u32,
    },

    /// A checkpoint file cannot be used.
    #[error("{}: {fault}", path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is the matter with it.
        fault: Fault,
    },

    /// Two records give one unit different subtotals.
    #[error("conflict over unit {unit}: {first}, but {second}")]
    #[non_exhaustive]
    Conflict {
        /// The unit.
        unit: u64,
        /// The earlier record.
        first: Box<Origin>,
        /// The later record.
        second: Box<Origin>,
    },
}

impl From<BoardError> for Error {
    fn from(error: BoardError) -> Self {
        match error {
            BoardError::TooLarge { n } => Self::BoardTooLarge { n },
            BoardError::SquareOffBoard { square, n } => Self::SquareOffBoard { square, n },
            BoardError::DiagonalOffBoard { sign, value, n } => {
                Self::DiagonalOffBoard { sign, value, n }
            }
            BoardError::Mismatch { n, counted, published } => {
                Self::Mismatch { n, counted, published }
            }
        }
    }
}

/// Gives an enum with names `FromStr`.
macro_rules! parsed_by_name {
    ($type:ident, $kind:literal) => {
        impl std::str::FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let unknown = || Error::UnknownName {
                    kind: $kind,
                    name: text.to_owned(),
                    known: Self::NAMES,
                };
                Self::ALL.iter().copied().find(|value| value.name() == text).ok_or_else(unknown)
            }
        }
    };
}

parsed_by_name!(Method, "method");
parsed_by_name!(Simd, "back end");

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_count_is_a_failure_that_names_both_numbers() {
        let error = Error::from(BoardError::Mismatch { n: 8, counted: 91, published: 92 });
        assert!(error.to_string().contains("counted 91, but the published value is 92"));
        assert!(!error.is_usage());
    }
}
