//! The seeds: the placements on the first half of a color, from which a search starts.

use super::{Board, Columns, Parity, Rows, SearchResult, Stride, Subset, Tracker, ones};

/// The most seeds that are searched together.
pub const MOST_SEEDS: usize = 4096;

/// A placement's diagonals. A queen on (r, c) takes bit ⌊(r + c)/2⌋ of the sums, and bit
/// ⌊(c − r + 31)/2⌋ of the differences. Halving loses nothing, since all queens have one color.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub sums: u32,
    pub differences: u32,
}

impl Placement {
    /// The same with the diagonals numbered as `kernel.rs` has them, for the odd columns and the rows
    /// of this parity. The two diagonals that may be lost cross none of those squares.
    pub fn for_rows_of(self, parity: Parity) -> Self {
        Self { sums: self.sums >> parity as u32, differences: self.differences << parity as u32 }
    }
}

/// One half of a color: some rows of one parity, and as many even columns.
#[derive(Clone, Copy)]
pub struct Seeds<'a> {
    pub board: &'a Board,
    pub rows: Rows,
    pub columns: Columns,
    /// Whether the placements with column 0 moved to column n, just off the board, are seeds too.
    /// Those are the mirror images of the twin's seeds. The board must be even and free, and the
    /// columns must hold column 0.
    pub with_twin: bool,
    /// Which of its placements to take.
    pub part: Stride,
}

impl Seeds<'_> {
    /// Hands the placements to `search`, at most [`MOST_SEEDS`] at a time.
    pub fn in_bunches(
        self,
        tracker: Tracker,
        mut search: impl FnMut(&[Placement]) -> SearchResult,
    ) -> SearchResult {
        let rows = self.rows.central_first(self.board.size());
        let open = |row| Subset::packed(self.board.open_columns(row) & self.columns.bits());
        let mut rows: Vec<(u32, u32)> = rows.iter().map(|&row| (row, open(row).0.into())).collect();
        let (mut bunch, mut number) = (vec![], 0);
        let mut found = |seed| {
            number += 1;
            bunch.extend(self.part.has(number).then_some(seed));
            if bunch.len() == MOST_SEEDS { search(&std::mem::take(&mut bunch)) } else { Ok(()) }
        };
        extend(Placement::default(), &rows, u32::MAX, tracker, &mut found)?;
        if self.with_twin {
            // Column n is at most the 17th even one, so its diagonals still fit 32 bits.
            rows.iter_mut().for_each(|(_, open)| *open ^= 1 | 1 << (self.board.size().get() / 2));
            extend(Placement::default(), &rows, u32::MAX, tracker, &mut found)?;
        }
        if bunch.is_empty() { Ok(()) } else { search(&bunch) }
    }
}

/// Backtracks over the `rows`, each of which comes with its open squares. Those and the `columns`
/// that are still unused are the bits of a [`Subset`].
fn extend(
    taken: Placement,
    rows: &[(u32, u32)],
    columns: u32,
    tracker: Tracker,
    found: &mut impl FnMut(Placement) -> SearchResult,
) -> SearchResult {
    let [(row, open), later @ ..] = rows else { return found(taken) };
    tracker.check()?;
    let (sum, difference) = (row / 2, (31 - row) / 2);
    for column in ones(columns & open & !(taken.sums >> sum | taken.differences >> difference)) {
        let sums = taken.sums | 1 << column << sum;
        let differences = taken.differences | 1 << column << difference;
        extend(Placement { sums, differences }, later, columns ^ 1 << column, tracker, found)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::free;
    use crate::method::color::{reference::tally, shapes::twin};

    fn count(board: &Board, [rows, columns]: [u32; 2], with_twin: bool, part: Stride) -> u128 {
        let (rows, columns, mut found) = (Rows::from_bits(rows), Columns::from_bits(columns), 0);
        let has_all_diagonals = |seed: &Placement| {
            seed.sums.count_ones() + seed.differences.count_ones() == 2 * rows.len()
        };
        let add = |seeds: &[Placement]| {
            assert!(seeds.len() <= MOST_SEEDS && seeds.iter().all(has_all_diagonals));
            found += seeds.len() as u128;
            Ok(())
        };
        Seeds { board, rows, columns, with_twin, part }.in_bunches(Tracker::idle(), add).unwrap();
        found
    }

    #[test]
    fn the_seeds_are_the_placements_of_the_reference_and_their_halves_part_them() {
        let (board, columns) = (&free(32).and(|row, column| row != column), 0x5110_4545);
        for (rows, color) in [(0x4444_1155, Parity::Even), (0xA288_20AA, Parity::Odd)] {
            let count = |part| count(board, [rows, columns], false, part);
            let all = tally(board, color, rows, columns);
            assert!(all > MOST_SEEDS as u128 && count(Stride::ALL) == all, "{all}");
            assert_eq!(Stride::ALL.halves().unwrap().map(count), [all / 2, all.div_ceil(2)]);
        }
    }

    /// On n=32 the column that is off the board takes the highest bit of each mask.
    #[test]
    fn the_seeds_with_the_twin_are_as_many_as_those_of_both_sets_of_columns() {
        let (board, columns) = (&free(32), 0x4010_0541);
        let twin = twin(board.size(), Columns::from_bits(columns)).bits();
        for (rows, color) in [(0x4044_1101, Parity::Even), (0x8088_2022, Parity::Odd)] {
            let both = tally(board, color, rows, columns) + tally(board, color, rows, twin);
            assert_eq!(count(board, [rows, columns], true, Stride::ALL), both);
        }
    }
}
