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
    /// The digits of the largest count.
    pub digits: usize,
    /// What the marks of the constraints mean. It is empty if there are none.
    pub key: String,
}

pub struct MapSquare {
    pub count: u128,
    /// For a fixed queen or a blocked square, the character that a board file has for it.
    pub mark: Option<char>,
    /// Where the count lies on the scale, from 0 to 1. `None` if it is 0, or the square has a mark.
    pub heat: Option<f64>,
}

impl HeatMap {
    pub fn new(n: u32, constraints: &Constraints, squares: &Squares, first_row: u32) -> Self {
        let new_square = |square, count| {
            let queen = constraints.queens().contains(&square).then_some('Q');
            let mark = queen.or(constraints.blocks(square).then_some('#'));
            MapSquare { count, mark, heat: None }
        };
        let rows = (first_row..).zip(&squares.rows).map(|(row, counts)| {
            let square = |(column, &count)| new_square(Square::new(row, column), count);
            (row, (0..).zip(counts).map(square).collect_vec())
        });
        let mut rows = rows.collect_vec();
        let mut all = rows.iter_mut().flat_map(|(_, row)| row).collect_vec();
        let digits = all.iter().map(|square| square.count).max().unwrap_or(0).to_string().len();
        let is_used = |mark| all.iter().any(|square| square.mark == Some(mark));
        let meanings = [('Q', "Q is a fixed queen."), ('#', "# is blocked.")].into_iter();
        let key = meanings.filter(|&(mark, _)| is_used(mark)).map(|(_, meaning)| meaning).join(" ");

        // A fixed queen is in every solution. On a scale that reached so far, all other squares
        // would look alike.
        all.retain(|square| square.count > 0 && square.mark.is_none());
        let ends = all.iter().map(|square| square.count).minmax().into_option();
        let scale = ends.filter(|(least, most)| least < most);
        for square in all {
            let heat = |(least, most)| (square.count - least) as f64 / (most - least) as f64;
            square.heat = Some(scale.map_or(1.0, heat));
        }
        let total = total_line(n, squares.solutions, !constraints.is_empty());
        Self { n: n as usize, rows, total, scale, digits, key }
    }
}
