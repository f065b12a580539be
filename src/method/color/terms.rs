//! The sum that all color methods compute. `reference.rs` says what a term is, and what its four
//! sets A, B, C and D are.
//!
//! Rotating or mirroring the board turns a term into another of the same value. So only one of them
//! is counted, and multiplied by a *weight*. To choose that one, every set has a rank, its *key*,
//! and a term is counted if no key is larger than A's. Images that tie share the weight, which is
//! why it is kept in thirds.
//!
//! The terms with one A and B are a *slice*, and those with the same number of rows in A a *layer*.
//! Layers are cut into *units*, which threads take one at a time. A unit's *subtotal* is the
//! weighted sum of its terms.

use super::{Column, Lines, Parity, Row};
use crate::board::{Board, Size};

/// Subtotals count thirds of a solution, because a term's weight can be 8/3.
pub const THIRDS: u32 = 3;

/// A choice's rank for breaking the symmetries. `None`, below every rank, if it takes no part.
pub type Key = Option<u32>;

/// One value of A, B, C or D.
#[derive(Clone, Copy, Debug)]
pub struct Choice<Axis> {
    /// The lines of this parity that go to the even squares, and those that go to the odd ones.
    pub(super) lines: [Lines<Axis>; 2],
    pub key: Key,
    /// Its factor in the weight of a term.
    pub factor: u32,
    /// For a choice of A in a bundle, the place of its unit there. Otherwise 0.
    pub owner: u8,
}

impl<Axis: Copy> Choice<Axis> {
    /// Gives the lines in the mask `even` to the even squares, and the others of that parity to
    /// the odd squares.
    pub fn new(size: Size, parity: Parity, even: u32) -> Self {
        let lines = [even, parity.lines(size) & !even].map(Lines::from_bits);
        Self { lines, key: None, factor: 1, owner: 0 }
    }

    /// The lines that it gives to the squares of one color.
    pub fn lines(&self, color: Parity) -> Lines<Axis> {
        self.lines[color as usize]
    }

    /// The same choice on the transposed board, where rows are columns.
    pub fn transposed<Other>(&self) -> Choice<Other> {
        let lines = self.lines.map(|lines| Lines::from_bits(lines.bits()));
        Choice { lines, key: self.key, factor: self.factor, owner: self.owner }
    }

    /// Whether a term with this A may have the `other` choice. If not, the term has no weight:
    /// one of its images under the symmetries counts for it.
    pub fn admits<Other>(&self, other: &Choice<Other>) -> bool {
        other.key <= self.key
    }
}

/// The choices of a list that may go with this A.
pub fn admitted<'a, Axis: Copy, Other>(
    a: &Choice<Axis>,
    list: &'a [Choice<Other>],
) -> &'a [Choice<Other>] {
    &list[..list.partition_point(|choice| a.admits(choice))]
}

/// A term's weight, in thirds: how many terms it stands for, itself included.
///
/// The symmetries move each of the keys into A's place, and only images in which A's key is the
/// largest are counted. If t keys tie for the largest, t times as many images are counted, so each
/// gets a t-th of the weight.
#[inline]
pub fn weight<Axis: Copy, Other>(
    a: &Choice<Axis>,
    b: &Choice<Axis>,
    c: &Choice<Other>,
    d: &Choice<Other>,
) -> u32 {
    if !(a.admits(b) && a.admits(c) && a.admits(d)) {
        return 0;
    }
    let ties = [b.key, c.key, d.key].iter().filter(|key| key.is_some() && **key == a.key).count();
    a.factor * c.factor / (1 + ties as u32)
}

/// Every term that takes one choice from each list. No list is empty, and keys ascend in each.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    pub board: &'a Board,
    /// Whether the lists keep the shifts and mirror images of a set together, so that terms which
    /// share a tally are likely to be here together.
    pub keeps_shapes_together: bool,
    pub a: &'a [Choice<Row>],
    pub b: &'a [Choice<Row>],
    pub c: &'a [Choice<Column>],
    pub d: &'a [Choice<Column>],
}

impl<'a> Terms<'a> {
    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// The same sum, without the choices that no A admits. `None` if that leaves no term.
    pub fn trimmed(self) -> Option<Self> {
        let a = self.a.last()?;
        let (b, c, d) = (admitted(a, self.b), admitted(a, self.c), admitted(a, self.d));
        (!b.is_empty() && !c.is_empty() && !d.is_empty()).then_some(Self { b, c, d, ..self })
    }

    /// A color's row choices whose queens stand in the columns of C.
    pub fn rows_for_c(&self, color: Parity) -> &'a [Choice<Row>] {
        if color == Parity::Even { self.a } else { self.b }
    }

    /// A color's row choices whose queens stand in the columns of D.
    pub fn rows_for_d(&self, color: Parity) -> &'a [Choice<Row>] {
        self.rows_for_c(color.other())
    }

    pub fn with_rows_for_c(self, color: Parity, rows: &'a [Choice<Row>]) -> Self {
        if color == Parity::Even { Self { a: rows, ..self } } else { Self { b: rows, ..self } }
    }

    /// The number of queens on a color.
    pub fn queens(&self, color: Parity) -> u32 {
        self.a[0].lines(color).len() + self.b[0].lines(color).len()
    }

    /// The color to which A and B give more queens. The other one, the lighter, has at most 16.
    pub fn heavier_color(&self) -> Parity {
        let (even, odd) = (self.queens(Parity::Even), self.queens(Parity::Odd));
        if even > odd { Parity::Even } else { Parity::Odd }
    }

    /// The number of terms that have a weight.
    pub fn count(&self) -> u64 {
        let columns = |a| (admitted(a, self.c).len() * admitted(a, self.d).len()) as u64;
        self.a.iter().map(|a| admitted(a, self.b).len() as u64 * columns(a)).sum()
    }
}
