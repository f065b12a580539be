//! Parts of a list that can be halved again and again.

use crate::method::{WorkError, WorkResult};

/// One of so many equal parts of a list: every `count`-th item, starting from `first`.
#[derive(Clone, Copy)]
pub struct Stride {
    pub first: usize,
    /// A power of two.
    pub count: usize,
}

impl Stride {
    pub const ALL: Self = Self { first: 0, count: 1 };

    /// The most parts. A level has far fewer blocks than this, and a half board far fewer seeds. So
    /// if such a part is still too much, a single item is, and the count fails instead of halving on.
    const MOST: usize = 1 << 24;

    pub fn halves(self) -> WorkResult<[Self; 2]> {
        let (firsts, count) = ([self.first, self.first + self.count], 2 * self.count);
        (count <= Self::MOST)
            .then_some(firsts.map(|first| Self { first, count }))
            .ok_or(WorkError::Overflow)
    }

    /// The same part of what follows the first `items`.
    pub fn after(self, items: usize) -> Self {
        Self { first: self.first.wrapping_sub(items) & (self.count - 1), ..self }
    }

    pub fn has(self, index: usize) -> bool {
        index & (self.count - 1) == self.first
    }
}
