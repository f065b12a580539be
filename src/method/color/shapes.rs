//! Which terms share a tally.
//!
//! Two queens of one color clash if they are as many rows apart as columns. So on open squares a
//! tally depends only on the *shape* of its rows: it stays the same when all of them shift
//! together, or are mirrored. The same holds for its columns. Nothing here knows of a kernel.

use super::{Lines, Parity, Rows};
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
    /// Shapes that agree on `first` should still do afterwards, so that a kernel can share the work on
    /// that half board. So a shape is shifted until `first` ends in the board's last row. `second` may
    /// then reach past the board, but it must stay within a *window* of 32 rows.
    ///
    /// A shape has at most n rows, so it is sure to fit if it begins in one of the first 33 − n. If it
    /// begins later, it is moved up by 33 − n rows at a time, and each such step is another window.
    pub fn canonical(self, size: Size) -> Self {
        let [one, other] = [self, self.mirrored(size)].map(Self::at_the_top);
        let rank = |shape: Self| {
            let first = shape.first.bits();
            (first.unbounded_shr(first.trailing_zeros()), first, shape.second.bits(), shape.parity)
        };
        let shape = if rank(other) < rank(one) { other } else { one };
        let rows_below_first = size.get() + shape.first.bits().leading_zeros() - 32;
        let top = rows_below_first % (33 - size.get());
        shape.shifted(top, |rows| rows << top)
    }

    fn mirrored(self, size: Size) -> Self {
        let mirror =
            |rows: Rows| Rows::from_bits(rows.bits().reverse_bits().unbounded_shr(32 - size.get()));
        let parity = if size.is_odd() { self.parity } else { self.parity.other() };
        Self { parity, first: mirror(self.first), second: mirror(self.second) }
    }

    /// Shifted so that it begins in row 0.
    fn at_the_top(self) -> Self {
        let margin = (self.first | self.second).bits().trailing_zeros() % 32;
        self.shifted(margin, |rows| rows >> margin)
    }

    /// Moved by a `shift` of so many `places`, up or down.
    fn shifted(self, places: u32, shift: impl Fn(u32) -> u32) -> Self {
        let [first, second] =
            [self.first, self.second].map(|rows| Rows::from_bits(shift(rows.bits())));
        Self { parity: Parity::of(self.parity as u32 + places), first, second }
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
    use itertools::{Itertools, iproduct};
    use proptest::prelude::*;

    use super::*;
    use crate::board::{free, random_lines};
    use crate::method::color::reference::tally;

    fn shape(parity: Parity, first: u32, second: u32) -> Shape {
        Shape { parity, first: Rows::from_bits(first), second: Rows::from_bits(second) }
    }

    /// So many random lines of each parity.
    fn lines(size: Size, counts: [usize; 2], random: &mut fastrand::Rng) -> [u32; 2] {
        [Parity::Even, Parity::Odd]
            .map(|of| random_lines(of.lines(size), counts[of as usize], random))
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(400))]

        #[test]
        fn the_canonical_shape_has_the_same_tally(n in 10..=32u32, counts in [0..=4usize, 0..=4usize], seed: u64) {
            let (size, random) = (Size::new(n).unwrap(), &mut fastrand::Rng::with_seed(seed));
            let ([first, second], [c, d]) = (lines(size, counts, random), lines(size, counts, random));
            // The second half board has the odd columns, so its rows decide the color.
            let tally = |shape: Shape| tally(&free(32), shape.parity.other(), (shape.first | shape.second).bits(), c | d);
            let shape = shape(Parity::Odd, first, second);
            prop_assert_eq!(tally(shape.canonical(size)), tally(shape));
            let canonical = shape.canonical(size);
            prop_assert_eq!(canonical.second.len(), shape.second.len());
            prop_assert_eq!(canonical.first.bits() & !size.all_lines(), 0);
            prop_assert_eq!(shape.mirrored(size).canonical(size), canonical);
            prop_assert_eq!(shape.at_the_top().canonical(size), canonical);
        }

        #[test]
        fn twins_have_the_same_tally_of_the_color_that_lacks_line_0(m in 6..=16u32, counts in [0..=4usize, 0..=4usize], seed: u64) {
            let (size, random) = (Size::new(2 * m).unwrap(), &mut fastrand::Rng::with_seed(seed));
            let ([a, b], [c, d]) = (lines(size, counts, random), lines(size, counts, random));
            prop_assume!(a & 1 == 0);
            let tally = |rows| tally(&free(2 * m), Parity::Even, rows, c | d);
            prop_assert_eq!(tally(twin(size, Rows::from_bits(a | b)).bits()), tally(a | b));
        }
    }

    /// A window goes by the row in which its seeds end.
    #[test]
    fn shapes_with_the_same_seeds_share_as_few_windows_as_hold_them() {
        let windows = |n| {
            let size = Size::new(n).unwrap();
            let shapes = iproduct!((0..n - 6).step_by(2), (1..n).step_by(2));
            let shapes = shapes.map(|(top, row)| shape(Parity::Odd, 0b100_0101 << top, 1 << row));
            let ends = shapes.map(|shape| shape.canonical(size).first.bits().ilog2());
            ends.unique().sorted().collect_vec()
        };
        assert_eq!(windows(18), [17]);
        assert_eq!(windows(24), [14, 23]);
        assert_eq!(windows(28), [7, 12, 17, 22, 27]);
    }
}
