//! What the kernels ask of a back end. Only the back ends know how wide a vector is.
//!
//! The star search holds a placement as two masks of 32 bits, one for each direction of diagonals, and
//! works on a *block* of them: as many as a vector has words.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

/// The most arms of a star. They are counted side by side, each with its own two rows.
pub const ARMS: usize = 16;

/// The most arms of a *narrow* star, which some back ends count with fewer instructions.
pub const NARROW_ARMS: usize = ARMS / 2;

/// The most placements in a block, on any back end.
pub const WIDEST_BLOCK: usize = 16;

/// The arms' rows, or which arms to count, in a back end's own encoding. It is made once for a star.
pub type Pattern = [u8; 64];

/// A block turned on its side: for each diagonal, a bit for each placement, in a back end's own encoding.
/// The first plane has the sums, and the second the differences in reverse. The diagonals through
/// the squares of a column are then neighbors, in the same order, in both.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Planes(pub(super) [[u8; 64]; 2]);

impl Planes {
    pub const EMPTY: Self = Self([[0; 64]; 2]);
}

/// Yes or no for each word of a vector.
pub type WordMask<S> = <<S as BlockOps>::Words as SimdBase<S>>::Mask;

pub trait BlockOps: Simd {
    /// The placements in a block.
    const BLOCK: usize;

    /// Whether narrow stars are faster. If so, `NARROW` makes the operations below serve only the
    /// first [`NARROW_ARMS`]. If not, they ignore it.
    const HAS_NARROW_STARS: bool = false;

    /// A word for each placement of a block. A *counter*, which has a number for each arm, is a
    /// vector of this type too.
    type Words: SimdInt<Self, Element = u32>;

    /// For each arm and each of its two rows, the placements that leave that square of one column
    /// free.
    type FreeSquares: Copy;

    /// Encodes the two rows, from 0 to 15, of each arm. `None` is a square that no queen may take.
    fn rows_of_arms(self, rows: [[Option<u8>; 2]; ARMS]) -> Pattern;

    /// Encodes which arms are to be counted.
    fn choice_of_arms(self, chosen: [bool; ARMS]) -> Pattern;

    /// Copies the words to `keep` from each of the `vectors` to the front of its slice, and counts them.
    /// They gain the bits that are `added` for their vector. A slice must have room for a whole
    /// vector, and the rest of that room means nothing afterwards.
    fn pack<const VECTORS: usize>(
        self,
        keep: WordMask<Self>,
        vectors: [Self::Words; VECTORS],
        added: [u32; VECTORS],
        to: [&mut [u32]; VECTORS],
    ) -> usize;

    /// Copies the placements of `N` blocks, one or two, that have the `bit` in `free`, and counts them.
    /// That is one of the lowest 16 bits, as all in `free` are. Their two masks gain those of the `queen`.
    /// They come in any order, and the rest of `to` means nothing afterwards.
    #[inline(always)]
    fn copy_free<const N: usize>(
        self,
        free: [Self::Words; N],
        bit: u32,
        masks: [[Self::Words; 2]; N],
        queen: [u32; 2],
        [sums, differences]: [&mut [u32]; 2],
    ) -> usize {
        let mut copied = 0;
        for block in 0..N {
            let to = [&mut sums[copied..], &mut differences[copied..]];
            copied += self.pack((free[block] & bit).simd_eq(bit), masks[block], queen, to);
        }
        copied
    }

    /// Turns a block on its side: for each diagonal, the placements that leave it free.
    fn transpose(self, sums: Self::Words, differences: Self::Words, planes: &mut Planes);

    /// For each arm's two squares in a `column`, the placements that leave the square free. `rows`
    /// comes from [`rows_of_arms`](Self::rows_of_arms).
    ///
    /// The square in row i of column j must lie on the diagonals i + j and j − i + 16.
    fn column<const NARROW: bool>(
        self,
        planes: &Planes,
        column: usize,
        rows: &Pattern,
    ) -> Self::FreeSquares;

    /// Adds to each chosen arm the ways to put its two queens in these two columns, either way
    /// round. `N` blocks, one or two, are counted at once. Numbers below 2¹⁵ are exact. Larger
    /// ones may be wrong, but stay at least 2¹⁵ for 2²⁵ calls, so the caller can tell an overflow.
    fn count<const N: usize, const NARROW: bool>(
        self,
        columns: [&[Self::FreeSquares; N]; 2],
        chosen: &Pattern,
        counter: Self::Words,
    ) -> Self::Words;

    /// A word for each arm, with its number from the first counter in the low half, and from the
    /// second in the high half. A number past 16 bits becomes 2¹⁶ − 1.
    fn pair_up<const NARROW: bool>(self, counters: [Self::Words; 2]) -> u32x16<Self>;
}

/// The word that packing moves to a `place`, if those with a bit in `keep` are kept. It is from 0 to 7.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) const fn kept_word(keep: u8, place: usize) -> usize {
    if place == 0 {
        keep.trailing_zeros() as usize % 8
    } else {
        kept_word(keep & keep.wrapping_sub(1), place - 1)
    }
}
