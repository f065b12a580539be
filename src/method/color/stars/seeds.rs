//! The seeds: the placements on the first half of a color, from which a search starts.

use super::stride::Stride;
use crate::board::{Board, ones};
use crate::method::color::lines::{Columns, Parity, Rows};
use crate::method::color::subset::Subset;
use crate::method::{Tracker, WorkResult};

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
        mut search: impl FnMut(&[Placement]) -> WorkResult<()>,
    ) -> WorkResult<()> {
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
    found: &mut impl FnMut(Placement) -> WorkResult<()>,
) -> WorkResult<()> {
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

#[test]
fn the_seeds_are_the_placements_of_the_reference_and_their_halves_part_them() {
    use crate::method::color::reference;
    let board = Board::from_fn(crate::board::Size::new(32).unwrap(), |row, column| row != column);
    let columns = 0x5110_4545;
    for (rows, color) in [(0x4444_1155, Parity::Even), (0xA288_20AA, Parity::Odd)] {
        let count = |part| {
            let (rows, columns) = (Rows::from_bits(rows), Columns::from_bits(columns));
            let mut bunches = vec![];
            let note = |seeds: &[Placement]| {
                bunches.push(seeds.len());
                Ok(())
            };
            Seeds { board: &board, rows, columns, with_twin: false, part }
                .in_bunches(Tracker::idle(), note)
                .unwrap();
            assert!(bunches.iter().all(|&seeds| seeds <= MOST_SEEDS));
            bunches.iter().sum::<usize>()
        };
        let all = reference::tally(&board, color, rows, columns) as usize;
        assert!(all > MOST_SEEDS && count(Stride::ALL) == all, "{all}");
        assert_eq!(Stride::ALL.halves().unwrap().map(count), [all / 2, all.div_ceil(2)]);
    }
}

/// On n=32 the column that is off the board takes the highest bit of each mask.
#[test]
fn the_seeds_with_the_twin_are_as_many_as_those_of_both_sets_of_columns() {
    use crate::method::color::{reference, shapes::twin};
    let board = Board::free(crate::board::Size::new(32).unwrap());
    let columns = Columns::from_bits(0x4010_0541);
    for (rows, color) in [(0x4044_1101, Parity::Even), (0x8088_2022, Parity::Odd)] {
        let (mut found, rows) = (0, Rows::from_bits(rows));
        let seeds = Seeds { board: &board, rows, columns, with_twin: true, part: Stride::ALL };
        let count = |seeds: &[Placement]| {
            assert!(
                seeds
                    .iter()
                    .all(|seed| seed.sums.count_ones() + seed.differences.count_ones() == 12)
            );
            found += seeds.len() as u128;
            Ok(())
        };
        seeds.in_bunches(Tracker::idle(), count).unwrap();
        let tally = |columns: Columns| reference::tally(&board, color, rows.bits(), columns.bits());
        assert_eq!(found, tally(columns) + tally(twin(board.size(), columns)));
    }
}
