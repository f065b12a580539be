//! What the table and the picture both show: the counts, and where each lies on the scale.

use itertools::Itertools;
use nq_par::{Constraints, Square, Squares};

use crate::cli::print::total_line;

pub const TITLE: &str = "Solutions with a queen on each square";

pub struct HeatMap {
    pub n: usize,
    /// The rows that were counted, each with its number.
    pub rows: Vec<(u32, Vec<MapSquare>)>,
    /// The line that states the number of solutions.
    pub total: String,
    /// The counts at the two ends of the scale. `None` if all shades are alike.
    pub scale: Option<(u128, u128)>,
}

#[derive(Clone, Copy)]
pub struct MapSquare {
    pub count: u128,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Shaded,
    /// No solution has a queen there.
    Unused,
    /// A fixed queen or a blocked square, with the character that a board file has for it.
    Given(char),
}

impl HeatMap {
    pub fn new(n: u32, constraints: &Constraints, squares: &Squares, first_row: u32) -> Self {
        let look = |square, count| match count {
            _ if constraints.queens().contains(&square) => Look::Given('Q'),
            _ if constraints.blocks(square) => Look::Given('#'),
            0 => Look::Unused,
            _ => Look::Shaded,
        };
        let rows = (first_row..).zip(&squares.rows).map(|(row, counts)| {
            let square = |(x, &count)| MapSquare { count, look: look(Square::new(row, x), count) };
            (row, (0..).zip(counts).map(square).collect_vec())
        });
        let rows = rows.collect_vec();
        // A fixed queen is in every solution. On a scale that reached so far, all other squares
        // would look alike.
        let is_shaded = |square: &&MapSquare| square.look == Look::Shaded;
        let shaded = rows.iter().flat_map(|(_, row)| row).filter(is_shaded);
        let ends = shaded.map(|square| square.count).minmax().into_option();
        let total = total_line(n, squares.solutions, !constraints.is_empty());
        Self { n: n as usize, rows, total, scale: ends.filter(|(least, most)| least < most) }
    }

    /// Where the count of a shaded square lies on the scale, from 0 to 1.
    pub fn heat(&self, count: u128) -> f64 {
        self.scale.map_or(1.0, |(least, most)| (count - least) as f64 / (most - least) as f64)
    }

    fn squares(&self) -> impl Iterator<Item = &MapSquare> {
        self.rows.iter().flat_map(|(_, row)| row)
    }

    /// The digits of the largest count.
    pub fn digits(&self) -> usize {
        self.squares().map(|square| square.count).max().unwrap_or(0).to_string().len()
    }

    /// What the marks of the constraints mean. It is empty if there are none.
    pub fn key(&self) -> String {
        let meanings = [('Q', "Q is a fixed queen."), ('#', "# is blocked.")].into_iter();
        let is_used = |mark| self.squares().any(|square| square.look == Look::Given(mark));
        meanings.filter(|&(mark, _)| is_used(mark)).map(|(_, meaning)| meaning).join(" ")
    }
}
