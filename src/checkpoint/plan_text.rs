//! The lines of a header that state the plan. `docs/checkpoints.md` is the specification.

use itertools::Itertools;

use crate::board::{Board, Size};
use crate::method::color::{Grid, ORDER, Plan};

/// The most lines that a plan takes.
pub const MOST_LINES: usize = 56;

/// Why some lines are no plan. `index` counts the lines from 0.
#[derive(Debug, PartialEq, Eq)]
pub enum Unreadable {
    Damaged {
        index: usize,
        reason: &'static str,
    },
    /// The line names an order of keys that a later release may know.
    UnknownOrder {
        index: usize,
        name: String,
    },
}

/// The plan's lines in this version of the format, each with its line feed.
pub fn write(plan: &Plan, _version: u32) -> String {
    let layer = |grid: &Grid| format!("layer {} {} {}\n", grid.k, grid.a_cells, grid.b_cells);
    format!("n {}\norder {ORDER}\n{}", plan.size().get(), plan.grids.iter().map(layer).join(""))
}

/// The plan that the lines begin with, and how many of them it takes.
pub fn read(lines: &[String], _version: u32) -> Result<(Plan, usize), Unreadable> {
    let damaged = |index, reason| Unreadable::Damaged { index, reason };
    let value = |index: usize, key| lines.get(index)?.strip_prefix(key);
    let size = value(0, "n ").and_then(|n| Size::new(n.parse().ok()?).ok());
    let size = size.ok_or(damaged(0, "expected the size of the board"))?;
    let order = value(1, "order ").ok_or(damaged(1, "expected the order of keys"))?;
    if order != ORDER {
        return Err(Unreadable::UnknownOrder { index: 1, name: order.to_owned() });
    }
    let grid = |index| {
        let (k, a, b) = value(index, "layer ")?.split(' ').collect_tuple()?;
        Some(Grid { k: k.parse().ok()?, a_cells: a.parse().ok()?, b_cells: b.parse().ok()? })
    };
    let grids = (2..).map_while(grid).collect_vec();
    let taken = 2 + grids.len();
    let plan = Plan::checked(Board::free(size), grids);
    Ok((plan.ok_or(damaged(2, "the layers do not cover the board"))?, taken))
}
