//! The diagonals of one color, numbered so that a placement is a single word.

use super::{Board, Parity};

/// A mask is looked up in this many fields of 16 bits. Three wider fields would save a load for each
/// stream placement. But they would show three times as many values, and making the lookups for those
/// costs more than the load.
pub const FIELDS: usize = 4;

/// A set of diagonals of one color: all that the join needs to know of a placement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Diagonals(pub u64);

impl Diagonals {
    pub fn fields(self) -> [u16; FIELDS] {
        std::array::from_fn(|field| (self.0 >> (16 * field)) as u16)
    }

    pub fn from_fields(fields: [u16; FIELDS]) -> Self {
        Self(fields.iter().rev().fold(0, |mask, &field| mask << 16 | u64::from(field)))
    }
}

/// The numbering for one color of one board.
///
/// A color has at most n diagonals each way, so at most 64. They are dealt to the fields like cards,
/// the longest first. The long ones are taken most often, and a field that had them all would show
/// far more values than the four fields do together.
pub struct Geometry {
    pub board: Board,
    /// The two diagonals through each square, by row and column.
    pub squares: [[Diagonals; 32]; 32],
    /// The number of squares on each diagonal.
    pub lengths: [u32; 64],
}

impl Geometry {
    pub fn new(board: &Board, color: Parity) -> Self {
        let n = board.size().get();
        let mut diagonals = vec![vec![]; 2 * n as usize];
        for row in 0..n {
            for column in (0..n).filter(|column| Parity::of(row + column) == color) {
                for diagonal in [(row + column) / 2, n + (row + n - 1 - column) / 2] {
                    diagonals[diagonal as usize].push((row as usize, column as usize));
                }
            }
        }
        diagonals.sort_by_key(|squares| std::cmp::Reverse(squares.len()));

        let mut geometry = Self { board: *board, squares: Default::default(), lengths: [0; 64] };
        for (rank, squares) in diagonals.iter().enumerate() {
            let diagonal = rank % FIELDS * 16 + rank / FIELDS;
            geometry.lengths[diagonal] = squares.len() as u32;
            for &(row, column) in squares {
                geometry.squares[row][column].0 |= 1 << diagonal;
            }
        }
        geometry
    }
}
