//! The lines of a header that state the plan. `docs/checkpoints.md` is the specification.
//!
//! Format 1 names one order for all layers. Format 2 names one for each, and lists the rows that
//! have closed squares. A plan has one spelling: lines that differ from its own are refused.

use itertools::{EitherOrBoth, Itertools};

use crate::board::{Board, MAX_N, Size};
use crate::method::color::{Grid, Order, Plan};
use crate::outcome::Format;

/// The most lines that a plan takes: the size, the rows and the layers.
pub const MOST_LINES: usize = 1 + MAX_N as usize + (MAX_N as usize / 2 + 1);

/// Why some lines are no plan.
#[derive(Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// `index` counts the lines from 0.
    Damaged { index: usize, reason: &'static str },
    /// A line names an order of keys that a later release may know.
    UnknownOrder(String),
}

/// The plan's lines in this format, each with its line feed.
pub fn write(plan: &Plan, format: Format) -> String {
    let (board, n) = (&plan.board, plan.size().get());
    let mut text = format!("n {n}\n");
    if format == Format::V1 {
        text += "order spread\n";
    }
    for row in (0..n).filter(|&row| board.open_columns(row) != board.size().all_lines()) {
        let square = |column| if board.is_open(row, column) { '.' } else { '#' };
        text += &format!("row {row} {}\n", (0..n).map(square).join(""));
    }
    for Grid { k, order, cells } in plan.grids() {
        let name = if format == Format::V1 { String::new() } else { format!("{} ", order.name()) };
        let cells = Grid::cut_lists(order).iter().map(|&list| cells[list]).join(" ");
        text += &format!("layer {k} {name}{cells}\n");
    }
    text
}

/// The plan that the lines state.
pub fn read(lines: &[String], format: Format) -> Result<Plan, Unreadable> {
    let damaged = |index, reason| Unreadable::Damaged { index, reason };
    let value = |index: usize, key| lines.get(index)?.strip_prefix(key);
    let order_named = |name: &str| {
        let order = Order::ALL.into_iter().find(|order| order.name() == name);
        order.ok_or_else(|| Unreadable::UnknownOrder(name.to_owned()))
    };
    let size = value(0, "n ").and_then(|n| Size::new(n.parse().ok()?).ok());
    let size = size.ok_or(damaged(0, "expected the size of the board"))?;

    let (board, first_layer) = if format == Format::V1 {
        let name = value(1, "order ").ok_or(damaged(1, "expected the order of keys"))?;
        order_named(name)?;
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
        let name = if format == Format::V1 { Some(Order::Spread.name()) } else { fields.next() };
        let (order, mut cells) = (order_named(name.ok_or_else(malformed)?)?, [1; 4]);
        for &list in Grid::cut_lists(order) {
            cells[list] =
                fields.next().and_then(|cells| cells.parse().ok()).ok_or_else(malformed)?;
        }
        grids.push(Grid { k, order, cells });
    }
    let plan = Plan::checked(board, &grids);
    let plan = plan.ok_or(damaged(first_layer, "the layers do not cover the board"))?;
    let text = write(&plan, format);
    let is_alike = |pair: EitherOrBoth<&str, &String>| pair.both().is_some_and(|(a, b)| a == b);
    match text.lines().zip_longest(lines).position(|pair| !is_alike(pair)) {
        Some(index) => Err(damaged(index, "the line is not as this plan has it")),
        None => Ok(plan),
    }
}

#[cfg(test)]
mod tests {
    use super::Format::{V1, V2};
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
            for (plan, format) in [(&old, V1), (&old, V2), (&new[0], V2), (&new[1], V2)] {
                let lines = lines(&write(plan, format));
                assert_eq!(read(&lines, format), Ok(plan.clone()));
            }
        }
    }

    #[test]
    fn a_line_that_is_altered_missing_or_added_is_named() {
        let size = Size::new(6).unwrap();
        let blocked = Board::from_fn(size, |row, column| (row, column) != (2, 1));
        let plans = [(Plan::of_format_1(size, 0), V1), (Plan::for_saving(blocked, 0), V2)];
        for (plan, format) in plans {
            let sound = lines(&write(&plan, format));
            let named = |lines: &[String]| match read(lines, format) {
                Err(Unreadable::Damaged { index, .. }) => index,
                other => panic!("{lines:?}: {other:?}"),
            };
            for index in (0..sound.len()).filter(|&index| sound[index] != "order spread") {
                let mut longer = sound.clone();
                longer[index] += " 1";
                assert_eq!(named(&longer), index, "{longer:?}");
            }
            assert_eq!(named(&[&sound[..], &lines("note")].concat()), sound.len());
            assert_eq!(named(&sound[..sound.len() - 1]), 2);
        }
    }

    /// Shards only merge if their releases agree on these.
    #[test]
    fn the_default_plans_are_as_recorded() {
        for (format, recorded) in [
            (V1, include_str!("../../tests/fixtures/format-1/default-plans.txt")),
            (V2, include_str!("../../tests/fixtures/format-2/default-plans.txt")),
        ] {
            let plan = |size| match format {
                V1 => Plan::of_format_1(size, 0),
                V2 => Plan::for_saving(Board::free(size), 0),
            };
            let sizes = (0..=MAX_N).map(|n| Size::new(n).unwrap());
            assert_eq!(sizes.map(|size| write(&plan(size), format)).join(""), recorded);
        }
    }
}
