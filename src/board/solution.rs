//! One solution: its array, its drawing and its images under the board's symmetries.

use itertools::{Itertools, iproduct};

/// A placement of n queens of which no two attack each other.
///
/// Solutions are ordered lexicographically by their arrays, and displayed as `{1, 3, 0, 2}`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{{{}}}", _0.iter().format(", "))]
pub struct Solution(pub(super) Vec<u32>);

impl Solution {
    /// The array x, where `x[column]` is the row of that column's queen.
    pub fn rows(&self) -> &[u32] {
        &self.0
    }

    /// The board as lines of text, row 0 on top.
    ///
    /// ```
    /// let solution = nq_par::first_solution(1)?.expect("one queen fits");
    /// assert_eq!(solution.drawing(), "+---+\n| q |\n+---+\n");
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn drawing(&self) -> String {
        let rule = "+---".repeat(self.0.len()) + "+\n";
        let mut text = rule.clone();
        for row in 0..self.0.len() as u32 {
            text.extend(self.0.iter().map(|&queen| if queen == row { "| q " } else { "|   " }));
            text.extend(["|\n", &rule]);
        }
        text
    }

    /// The solution with its rows and columns swapped, whose array gives each row's column.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut columns = vec![0; self.0.len()];
        for (column, &row) in (0..).zip(&self.0) {
            columns[row as usize] = column;
        }
        Self(columns)
    }

    /// Whether no rotation or reflection gives a smaller solution. Each family has one such member.
    ///
    /// ```
    /// let families = nq_par::solutions(8)?.filter(nq_par::Solution::is_smallest_of_family);
    /// assert_eq!(families.count(), 12);
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn is_smallest_of_family(&self) -> bool {
        let n = self.0.len();
        let Self(transposed) = self.transposed();
        let flip = |line: usize, flipped: bool| if flipped { n - 1 - line } else { line };
        iproduct!([&self.0, &transposed], [false, true], [false, true]).all(|(x, across, down)| {
            let image = (0..n).map(|column| flip(x[flip(column, across)] as usize, down));
            image.ge(self.0.iter().map(|&row| row as usize))
        })
    }
}
