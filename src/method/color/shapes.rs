//! Which terms share a tally.
//!
//! Two queens of one color clash if they are as many rows apart as columns. So on open squares a
//! tally depends only on the *shape* of its rows: it stays the same when all of them shift
//! together, or are mirrored. The same holds for its columns. Nothing here knows of a kernel.

use super::lines::{Lines, Parity, Rows};
use crate::board::Size;

/// One color's rows, as its two half boards have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The parity of the lines in `second`. Those in `first` have the other.
    pub parity: Parity,
    /// The rows whose queens stand in even columns: A, or B′.
    pub first: Rows,
    /// Those whose queens stand in odd columns: B, or A′.
    pub second: Rows,
}

impl Shape {
    /// The shape that stands for this one, and for all others with the same tallies.
    ///
    /// Only `first` decides whether to mirror. Shapes that agree on it then still do afterwards,
    /// which lets a kernel share the work on that half board. The price is that a palindrome is
    /// never mirrored.
    ///
    /// On an odd board a shift by one line would lead to shapes that no term has, so it is by twos.
    pub fn canonical(self, size: Size) -> Self {
        let mirrored = self.mirrored(size);
        let pattern = |rows: Rows| rows.bits().unbounded_shr(rows.bits().trailing_zeros());
        let shape = if pattern(mirrored.first) < pattern(self.first) { mirrored } else { self };
        let margin = (shape.first | shape.second).bits().trailing_zeros() % 32;
        shape.shifted(if size.is_odd() { margin & !1 } else { margin })
    }

    /// The same without shifts: this shape, or its mirror image.
    pub fn canonical_in_place(self, size: Size) -> Self {
        let mirrored = self.mirrored(size);
        if mirrored.first.bits() < self.first.bits() { mirrored } else { self }
    }

    fn mirrored(self, size: Size) -> Self {
        let mirror =
            |rows: Rows| Rows::from_bits(rows.bits().reverse_bits().unbounded_shr(32 - size.get()));
        let parity = if size.is_odd() { self.parity } else { self.parity.other() };
        Self { parity, first: mirror(self.first), second: mirror(self.second) }
    }

    /// Moved so many lines towards line 0.
    fn shifted(self, places: u32) -> Self {
        let parity = Parity::of(self.parity as u32 + places);
        let shift = |rows: Rows| Rows::from_bits(rows.bits() >> places);
        Self { parity, first: shift(self.first), second: shift(self.second) }
    }
}

/// The lines of an even board, mirrored about line 0 as if the board were a cylinder.
///
/// Line i goes to line n − i, and line 0 stays. For the color that lacks line 0 that is a true
/// mirror image. So a term and its *twin* have the same tally of that color.
pub fn twin<Axis>(size: Size, lines: Lines<Axis>) -> Lines<Axis> {
    let others = (lines.bits() >> 1).reverse_bits().unbounded_shr(32 - size.get());
    Lines::from_bits(others | lines.bits() & 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{Board, ones};
    use crate::method::color::reference::tally;

    fn shape(parity: Parity, first: u32, second: u32) -> Shape {
        Shape { parity, first: Rows::from_bits(first), second: Rows::from_bits(second) }
    }

    /// So many random lines of each parity.
    fn lines(size: Size, counts: [usize; 2], random: &mut fastrand::Rng) -> [u32; 2] {
        [Parity::Even, Parity::Odd].map(|parity| {
            let chosen = random.choose_multiple(ones(parity.lines(size)), counts[parity as usize]);
            chosen.iter().map(|line| 1 << line).sum()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(400))]

        #[test]
        fn the_canonical_shape_has_the_same_tally(n in 10..=32u32, counts in [0..=4usize, 0..=4usize], seed: u64) {
            let (size, random) = (Size::new(n).unwrap(), &mut fastrand::Rng::with_seed(seed));
            let ([first, second], [c, d]) = (lines(size, counts, random), lines(size, counts, random));
            // The second half board has the odd columns, so its rows decide the color.
            let tally = |shape: Shape| {
                tally(&Board::free(size), shape.parity.other(), (shape.first | shape.second).bits(), c | d)
            };
            let shape = shape(Parity::Odd, first, second);
            prop_assert_eq!(tally(shape.canonical(size)), tally(shape));
            prop_assert_eq!(tally(shape.canonical_in_place(size)), tally(shape));
            prop_assert_eq!(shape.canonical(size).canonical(size), shape.canonical(size));
        }

        #[test]
        fn twins_have_the_same_tally_of_the_color_that_lacks_line_0(m in 6..=16u32, counts in [0..=4usize, 0..=4usize], seed: u64) {
            let (size, random) = (Size::new(2 * m).unwrap(), &mut fastrand::Rng::with_seed(seed));
            let ([a, b], [c, d]) = (lines(size, counts, random), lines(size, counts, random));
            prop_assume!(a & 1 == 0);
            let tally = |rows| tally(&Board::free(size), Parity::Even, rows, c | d);
            prop_assert_eq!(tally(twin(size, Rows::from_bits(a | b)).bits()), tally(a | b));
        }
    }

    #[test]
    fn shifts_and_mirror_images_have_one_shape() {
        let size = Size::new(16).unwrap();
        let shifted = shape(Parity::Even, 0b100_0101 << 3, 0b1010 << 3);
        let shape = shape(Parity::Odd, 0b100_0101, 0b1010);
        assert_eq!(shifted.canonical(size), shape);
        assert_eq!(shifted.mirrored(size).canonical(size), shape);
    }
}
