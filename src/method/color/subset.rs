//! Sets of the even lines, or of the odd ones, packed into 16 bits.

use super::Parity;
use crate::board::ones;

/// Some lines of one parity. Bit i stands for the i-th such line, which is line 2i or 2i + 1.
///
/// Methods that take `lines` need to know how many lines of that parity the board has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subset(pub u16);

impl Subset {
    /// Packs a mask of the board's lines, which must all have one parity.
    pub fn packed(mask: u32) -> Self {
        // Each step closes the gaps in runs that are twice as long.
        let steps =
            [(1, 0x5555_5555), (1, 0x3333_3333), (2, 0x0F0F_0F0F), (4, 0x00FF_00FF), (8, 0xFFFF)];
        Self(steps.iter().fold(mask, |bits, (gap, kept)| (bits | bits >> gap) & kept) as u16)
    }

    /// The mask of the board's lines that it stands for.
    pub fn unpacked(self, parity: Parity) -> u32 {
        self.iter().map(|i| 1 << (2 * i + parity as u32)).sum()
    }

    /// The set of all the lines.
    pub fn full(lines: u32) -> Self {
        Self(u16::MAX.unbounded_shr(16 - lines))
    }

    /// Every set of `k` lines, as ascending integers.
    pub fn all(lines: u32, k: u32) -> impl Iterator<Item = Self> {
        (0..=Self::full(lines).0).map(Self).filter(move |set| set.len() == k)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn iter(self) -> impl Iterator<Item = u32> + Clone {
        ones(self.0)
    }

    /// Every two of its lines, the lower number first.
    pub fn pairs(self) -> impl Iterator<Item = [u32; 2]> {
        self.iter().flat_map(move |i| ones(self.0 & ((1 << i) - 1)).map(move |lower| [lower, i]))
    }

    pub fn has(self, i: u32) -> bool {
        self.0 >> i & 1 == 1
    }

    pub fn with(self, i: u32) -> Self {
        Self(self.0 | 1 << i)
    }

    pub fn without(self, i: u32) -> Self {
        Self(self.0 & !(1 << i))
    }

    pub fn complement(self, lines: u32) -> Self {
        Self(Self::full(lines).0 - self.0)
    }

    pub fn reversed(self, lines: u32) -> Self {
        Self(self.0.reverse_bits().unbounded_shr(16 - lines))
    }

    /// Moved up by so many places, as if the lines stood in a circle.
    pub fn rotated(self, places: u32, lines: u32) -> Self {
        Self((self.0 << places) & Self::full(lines).0 | self.0.unbounded_shr(lines - places))
    }
}

#[test]
fn sets_of_all_sixteen_lines_and_of_none_lose_no_bit() {
    let set = Subset::packed(0x8000_000A);
    assert_eq!((set, set.unpacked(Parity::Odd)), (Subset(0x8003), 0x8000_000A));
    assert_eq!([set.rotated(0, 16), set.rotated(1, 16)], [set, Subset(0x0007)]);
    assert_eq!([set.reversed(16), set.complement(16)], [Subset(0xC001), Subset(0x7FFC)]);
    assert_eq!(Subset::all(16, 8).count(), 12_870);
    assert!(Subset::all(0, 0).eq([Subset(0)]));
}
