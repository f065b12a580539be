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
    /// Where its count lies on the scale, from 0 to 1.
    Shaded(f64),
    /// No solution has a queen there.
    Unused,
    /// A fixed queen or a blocked square, with the character that a board file has for it.
    Given(char),
}

impl HeatMap {
    pub fn new(n: u32, constraints: &Constraints, squares: &Squares, first_row: u32) -> Self {
        let given = |square| match constraints.queens().contains(&square) {
            true => Some('Q'),
            false => constraints.blocks(square).then_some('#'),
        };
        let rows = (first_row..).zip(&squares.rows).map(|(row, counts)| {
            let with_mark = |(column, &count)| (count, given(Square::new(row, column)));
            (row, (0..).zip(counts).map(with_mark).collect_vec())
        });
        // A fixed queen is in every solution. On a scale that reached so far, all other squares
        // would look alike.
        let shaded = rows
            .clone()
            .flat_map(|(_, row)| row)
            .filter(|&(count, mark)| count > 0 && mark.is_none());
        let scale = shaded
            .map(|(count, _)| count)
            .minmax()
            .into_option()
            .filter(|(least, most)| least < most);
        let square = |(count, mark)| {
            let heat = |(least, most)| (count - least) as f64 / (most - least) as f64;
            let look = match (mark, count) {
                (Some(mark), _) => Look::Given(mark),
                (None, 0) => Look::Unused,
                (None, _) => Look::Shaded(scale.map_or(1.0, heat)),
            };
            MapSquare { count, look }
        };
        Self {
            n: n as usize,
            rows: rows
                .map(|(number, row)| (number, row.into_iter().map(square).collect()))
                .collect(),
            total: total_line(n, squares.solutions, !constraints.is_empty()),
            scale,
        }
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
        let used =
            meanings.filter(|&(mark, _)| self.squares().any(|it| it.look == Look::Given(mark)));
        used.map(|(_, meaning)| meaning).join(" ")
    }
}
