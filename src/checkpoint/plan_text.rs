//! The lines of a header that state the plan. `docs/units.md` is the specification.
//!
//! A plan has one spelling: lines that differ from its own are refused.

use itertools::{EitherOrBoth, Itertools};

use super::Fault;
use crate::board::{Board, MAX_N, Size};
use crate::method::color::{Plan, UnitGrid};

/// The most lines that a plan takes: the size, the rows and the layers.
pub const MOST_LINES: usize = 1 + MAX_N as usize + (MAX_N as usize / 2 + 1);

/// The plan's lines, each with its line feed.
pub fn write(plan: &Plan) -> String {
    let (board, n) = (&plan.board, plan.size().get());
    let mut text = format!("n {n}\n");
    for row in (0..n).filter(|&row| board.open_columns(row) != board.size().all_lines()) {
        let square = |column| if board.is_open(row, column) { '.' } else { '#' };
        text += &format!("row {row} {}\n", (0..n).map(square).join(""));
    }
    for UnitGrid { k, order, cells } in plan.grids() {
        let cells = UnitGrid::cut_lists(order).iter().map(|&list| cells[list]).join(" ");
        text += &format!("layer {k} {order} {cells}\n");
    }
    text
}

/// The plan that the lines state, in a file of this `version`. A line that is `damaged` is named by
/// its index.
pub fn read(
    lines: &[String],
    version: u32,
    damaged: impl Fn(usize, &'static str) -> Fault,
) -> Result<Plan, Fault> {
    let value = |index: usize, key| lines.get(index)?.strip_prefix(key);
    let size = value(0, "n ").and_then(|n| Size::new(n.parse().ok()?));
    let size = size.ok_or(damaged(0, "expected the size of the board"))?;

    let rows = (1..).map_while(|index| value(index, "row ")?.split_once(' ')).collect_vec();
    let is_closed = |row: u32, column: u32| {
        let mut ours = rows.iter().filter(|(number, _)| number.parse() == Ok(row));
        ours.any(|(_, squares)| squares.as_bytes().get(column as usize) == Some(&b'#'))
    };
    let board = Board::from_fn(size, |row, column| !is_closed(row, column));

    let (first_layer, mut grids) = (1 + rows.len(), vec![]);
    while let Some(fields) = value(first_layer + grids.len(), "layer ") {
        let malformed = || damaged(first_layer + grids.len(), "expected a layer and its cells");
        let mut fields = fields.split(' ');
        let k = fields.next().and_then(|k| k.parse().ok()).ok_or_else(malformed)?;
        let name = fields.next().ok_or_else(malformed)?;
        let unknown = |_| Fault::NewerFormat { version, order: Some(name.to_owned()) };
        let order = name.parse().map_err(unknown)?;
        let mut cells = [1; 4];
        for &list in UnitGrid::cut_lists(order) {
            cells[list] = fields.next().and_then(|text| text.parse().ok()).ok_or_else(malformed)?;
        }
        grids.push(UnitGrid { k, order, cells });
    }
    let plan = Plan::checked(board, &grids);
    let plan = plan.ok_or(damaged(first_layer, "the layers do not cover the board"))?;
    let is_alike = |pair: EitherOrBoth<&str, &String>| pair.both().is_some_and(|(a, b)| a == b);
    match write(&plan).lines().zip_longest(lines).position(|pair| !is_alike(pair)) {
        Some(index) => Err(damaged(index, "the line is not as this plan has it")),
        None => Ok(plan),
    }
}

/// The lines that say the same as these of format 1, which names one order for all layers.
pub fn from_format_1(lines: &[String]) -> Option<Vec<String>> {
    let [size, order, layers @ ..] = lines else { return None };
    let order = order.strip_prefix("order ")?;
    let with_order = |layer: &String| {
        let (k, cells) = layer.strip_prefix("layer ")?.split_once(' ')?;
        Some(format!("layer {k} {order} {cells}"))
    };
    [Some(size.clone())].into_iter().chain(layers.iter().map(with_order)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        text.lines().map(str::to_owned).collect()
    }

    fn read(lines: &[String]) -> Result<Plan, Fault> {
        super::read(lines, 2, |index, reason| Fault::DamagedHeader { line: index as u64, reason })
    }

    #[test]
    fn a_line_that_is_altered_missing_or_added_is_named() {
        let blocked = Board::from_fn(Size::new(6).unwrap(), |row, column| (row, column) != (2, 1));
        let plan = Plan::for_saving(blocked, 0);
        let sound = lines(&write(&plan));
        assert_eq!(read(&sound).unwrap(), plan);
        let named = |lines: &[String]| match read(lines) {
            Err(Fault::DamagedHeader { line, .. }) => line as usize,
            other => panic!("{lines:?}: {other:?}"),
        };
        for index in 0..sound.len() {
            let mut longer = sound.clone();
            longer[index] += " 1";
            assert_eq!(named(&longer), index, "{longer:?}");
        }
        assert_eq!(named(&[&sound[..], &lines("note")].concat()), sound.len());
        assert_eq!(named(&sound[..sound.len() - 1]), 2);
    }

    #[test]
    fn the_default_plans_of_every_release_still_read() {
        let plans = |text: &str| {
            lines(text).chunk_by(|_, next| !next.starts_with("n ")).map(Vec::from).collect_vec()
        };
        let first = plans(include_str!("../../tests/fixtures/format-1/default-plans.txt"));
        let second = plans(include_str!("../../tests/fixtures/format-2/default-plans.txt"));
        let all = first.iter().map(|lines| from_format_1(lines).unwrap()).chain(second);
        let sizes = all.map(|lines| read(&lines).unwrap().size().get());
        assert!(sizes.eq((0..=MAX_N).chain(0..=MAX_N)));
    }
}
