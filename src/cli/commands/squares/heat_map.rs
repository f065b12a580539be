//! What the table and the picture both show: the counts, and where each lies on the scale.

use itertools::Itertools;
use nq_par::Squares;

use crate::cli::result::total_line;

pub const TITLE: &str = "Solutions with a queen on each square";

pub struct HeatMap<'a> {
    pub n: usize,
    /// The rows that were counted, each with its number.
    pub rows: Vec<(u32, &'a [u128])>,
    /// The line that states the number of solutions.
    pub total: String,
    /// The counts at the two ends of the scale. `None` if every count is 0.
    pub scale: Option<(u128, u128)>,
}

impl<'a> HeatMap<'a> {
    pub fn new(n: u32, squares: &'a Squares, first_row: u32, is_constrained: bool) -> Self {
        // A fixed queen is in every solution, and the squares that she attacks are in none. On a
        // scale that reached to those, all other squares would look alike.
        let used = || squares.rows.iter().flatten().copied().filter(|&count| count > 0);
        let scale = used().filter(|&count| count < squares.solutions).minmax().into_option();
        Self {
            n: n as usize,
            rows: (first_row..).zip(squares.rows.iter().map(Vec::as_slice)).collect(),
            total: total_line(n, squares.solutions, is_constrained),
            scale: scale.or(used().minmax().into_option()),
        }
    }

    /// Where a count lies on the scale, from 0 to 1. A count of 0 is not on it, and gets no shade.
    pub fn heat(&self, count: u128) -> Option<f64> {
        let (least, most) = self.scale.filter(|_| count > 0)?;
        Some(if count >= most { 1.0 } else { (count - least) as f64 / (most - least) as f64 })
    }

    /// What follows the number at the upper end of the scale, where larger counts share its shade.
    pub fn or_more(&self) -> &'static str {
        if self.scale.is_some_and(|(_, most)| self.largest() > most) { " or more" } else { "" }
    }

    /// The digits of the largest count.
    pub fn digits(&self) -> usize {
        self.largest().to_string().len()
    }

    fn largest(&self) -> u128 {
        self.rows.iter().flat_map(|(_, counts)| counts.iter().copied()).max().unwrap_or(0)
    }
}
