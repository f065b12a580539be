//! Parts of a list that can be halved again and again.

use super::{SearchError, SearchResult, WorkError, WorkResult};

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
        let halves = firsts.map(|first| Self { first, count });
        if count <= Self::MOST { Ok(halves) } else { Err(WorkError::Overflow) }
    }

    /// The `sum` that this part of the seeds gives. A tally is a sum over its seeds, and so is its
    /// product with another. So if a tally grows too large, the sums of the two halves add up to the same.
    pub fn sum_in_parts(self, sum: &mut dyn FnMut(Self) -> SearchResult<u128>) -> WorkResult<u128> {
        match sum(self) {
            Ok(sum) => Ok(sum),
            Err(SearchError::TallyTooLarge) => {
                self.halves()?.into_iter().map(|half| half.sum_in_parts(sum)).sum()
            }
            Err(SearchError::Work(error)) => Err(error),
        }
    }

    /// The same part of what follows the first `items`.
    pub fn after(self, items: usize) -> Self {
        Self { first: self.first.wrapping_sub(items) & (self.count - 1), ..self }
    }

    pub fn has(self, index: usize) -> bool {
        index & (self.count - 1) == self.first
    }
}
