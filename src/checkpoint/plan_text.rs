//! The lines of a header that state the plan. `docs/checkpoints.md` is the specification.
//!
//! Format 1 names one order for all layers. Format 2 names one for each, and lists the rows that
//! have closed squares. Reading is lenient, since a header must also equal its own rewriting.

use itertools::Itertools;

use crate::board::{Board, MAX_N, Size};
use crate::method::color::{Grid, Order, Plan};

/// The most lines that a plan takes: the size, the rows and the layers.
pub const MOST_LINES: usize = 1 + MAX_N as usize + (MAX_N as usize / 2 + 1);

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
pub fn write(plan: &Plan, version: u32) -> String {
    let (board, n) = (&plan.board, plan.size().get());
    let mut text = format!("n {n}\n");
    if version == 1 {
        text += "order spread\n";
    }
    for row in (0..n).filter(|&row| board.open_columns(row) != board.size().all_lines()) {
        let square = |column| if board.is_open(row, column) { '.' } else { '#' };
        text += &format!("row {row} {}\n", (0..n).map(square).join(""));
    }
    for Grid { k, order, cells } in plan.grids() {
        let name = if version == 1 { String::new() } else { format!("{} ", order.name()) };
        let cells = Grid::cut_lists(order).iter().map(|&list| cells[list]).join(" ");
        text += &format!("layer {k} {name}{cells}\n");
    }
    text
}

/// The plan that the lines begin with, and how many of them it takes.
pub fn read(lines: &[String], version: u32) -> Result<(Plan, usize), Unreadable> {
    let damaged = |index, reason| Unreadable::Damaged { index, reason };
    let value = |index: usize, key| lines.get(index)?.strip_prefix(key);
    let order_named = |index, name: &str| {
        let order = Order::ALL.into_iter().find(|order| order.name() == name);
        order.ok_or_else(|| Unreadable::UnknownOrder { index, name: name.to_owned() })
    };
    let size = value(0, "n ").and_then(|n| Size::new(n.parse().ok()?).ok());
    let size = size.ok_or(damaged(0, "expected the size of the board"))?;

    let (board, first_layer) = if version == 1 {
        let name = value(1, "order ").ok_or(damaged(1, "expected the order of keys"))?;
        order_named(1, name)?;
        (Board::free(size), 2)
    } else {
        let rows = (1..).map_while(|index| value(index, "row ")?.split_once(' ')).collect_vec();
        let is_closed = |row: u32, column: u32| {
            let mut ours = rows.iter().filter(|(number, _)| number.parse() == Ok(row));
            ours.any(|(_, squares)| squares.as_bytes().get(column as usize) == Some(&b'#'))
        };
        (Board::from_fn(size, |row, column| !is_closed(row, column)), 1 + rows.len())
    };

    let mut grids = vec![];
    for (index, fields) in (first_layer..).map_while(|index| Some((index, value(index, "layer ")?)))
    {
        let malformed = || damaged(index, "expected a layer and its cells");
        let mut fields = fields.split(' ');
        let k = fields.next().and_then(|k| k.parse().ok()).ok_or_else(malformed)?;
        let name = if version == 1 { Some(Order::Spread.name()) } else { fields.next() };
        let (order, mut cells) = (order_named(index, name.ok_or_else(malformed)?)?, [1; 4]);
        for &list in Grid::cut_lists(order) {
            cells[list] =
                fields.next().and_then(|cells| cells.parse().ok()).ok_or_else(malformed)?;
        }
        grids.push(Grid { k, order, cells });
    }
    let plan = Plan::checked(board, &grids);
    Ok((
        plan.ok_or(damaged(first_layer, "the layers do not cover the board"))?,
        first_layer + grids.len(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        text.lines().map(str::to_owned).collect()
    }

    #[test]
    fn every_kind_of_plan_reads_back() {
        for size in [0, 2, 9, 12].map(|n| Size::new(n).unwrap()) {
            let blocked = Board::from_fn(size, |row, column| (row * 5 + column) % 7 != 3);
            let old = Plan::of_format_1(size, 0);
            let new = [Board::free(size), blocked].map(|board| Plan::for_saving(board, 11));
            for (plan, version) in [(&old, 1), (&old, 2), (&new[0], 2), (&new[1], 2)] {
                let lines = lines(&write(plan, version));
                assert_eq!(read(&lines, version), Ok((plan.clone(), lines.len())));
            }
        }
    }

    /// Shards only merge if their releases agree on these.
    #[test]
    fn the_default_plans_are_as_recorded() {
        for (version, recorded) in [
            (1, include_str!("../../tests/fixtures/format-1/default-plans.txt")),
            (2, include_str!("../../tests/fixtures/format-2/default-plans.txt")),
        ] {
            let plan = |size| match version {
                1 => Plan::of_format_1(size, 0),
                _ => Plan::for_saving(Board::free(size), 0),
            };
            let sizes = (0..=MAX_N).map(|n| Size::new(n).unwrap());
            assert_eq!(sizes.map(|size| write(&plan(size), version)).join(""), recorded);
        }
    }
}
