//! The seeds: the placements on the first half board, from which a search starts.

use super::Part;
use crate::board::{Board, ones};
use crate::method::color::lines::Rows;
use crate::method::{Halt, Watch};

/// The most seeds that are searched together.
pub const MOST_SEEDS: usize = 4096;

/// A placement's diagonals. A queen on (r, c) takes bit ⌊(r + c)/2⌋ of the sums, and bit
/// ⌊(c − r + 31)/2⌋ of the differences. Halving loses nothing, since all queens have one color.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub sums: u32,
    pub differences: u32,
}

/// One half board: as many rows as columns, each of one parity.
#[derive(Clone, Copy)]
pub struct Seeds<'a> {
    pub board: &'a Board,
    pub rows: u32,
    pub columns: u32,
    /// Which of its placements to take.
    pub part: Part,
}

impl Seeds<'_> {
    /// Hands the placements to `search`, at most [`MOST_SEEDS`] at a time.
    pub fn in_batches(
        self,
        watch: Watch,
        mut search: impl FnMut(&[Placement]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let rows = Rows::from_bits(self.rows).central_first(self.board.size());
        let (mut batch, mut number) = (vec![], 0);
        self.extend(Placement::default(), &rows, self.columns, watch, &mut |seed| {
            number += 1;
            batch.extend(self.part.has(number).then_some(seed));
            if batch.len() == MOST_SEEDS { search(&std::mem::take(&mut batch)) } else { Ok(()) }
        })?;
        if batch.is_empty() { Ok(()) } else { search(&batch) }
    }

    fn extend(
        &self,
        taken: Placement,
        rows: &[u32],
        columns: u32,
        watch: Watch,
        found: &mut impl FnMut(Placement) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let [row, later @ ..] = rows else { return found(taken) };
        watch.check()?;
        for column in ones(columns & self.board.open_columns(*row)) {
            let (sum, difference) = (1 << ((row + column) / 2), 1 << ((column + 31 - row) / 2));
            if taken.sums & sum | taken.differences & difference == 0 {
                let (sums, differences) = (taken.sums | sum, taken.differences | difference);
                let longer = Placement { sums, differences };
                self.extend(longer, later, columns ^ 1 << column, watch, found)?;
            }
        }
        Ok(())
    }
}
