//! `color-search`: each slice by plain backtracking, one color at a time.
//!
//! It shares no kernel with the two fast methods, and uses neither vectors nor shifts. That makes it
//! the third opinion.

use rayon::prelude::*;

use super::lines::{Column, Parity, Row};
use super::terms::{Choice, Terms, admitted, weight};
use crate::board::{Size, ones};
use crate::method::{Probe, Tracker, WorkResult, timed};

/// The weighted sum of the terms, in thirds.
pub fn subtotal(terms: Terms, tracker: Tracker) -> WorkResult<u128> {
    let slices = slices(terms);
    let tracker = tracker.one_of(slices.len());
    let places = [Parity::Even, Parity::Odd].map(|color| Places::new(terms, color));
    let slices = slices.par_iter().with_max_len(1);
    slices.map(|(a, b)| slice(terms, &places, a, b, tracker).inspect(|_| tracker.finish())).sum()
}

/// Estimates the seconds of [`subtotal`] on one thread, from one slice.
pub fn sample(terms: Terms, probe: &mut Probe) -> WorkResult<f64> {
    let slices = slices(terms);
    let Some((a, b)) = probe.random.choice(&slices) else { return Ok(0.0) };
    let places = [Parity::Even, Parity::Odd].map(|color| Places::new(terms, color));
    Ok(timed(|| slice(terms, &places, a, b, probe.tracker))?.1 * slices.len() as f64)
}

fn slices(terms: Terms<'_>) -> Vec<(&Choice<Row>, &Choice<Row>)> {
    terms.a.iter().flat_map(|a| admitted(a, terms.b).iter().map(move |b| (a, b))).collect()
}

/// The memory that a thread needs for a slice of these terms.
pub fn bytes(terms: Terms) -> u64 {
    (terms.c.len() * terms.d.len() * size_of::<u32>() + 4 * Places::LEN * size_of::<u16>()) as u64
}

/// The weighted sum of the terms that have this A and B.
fn slice(
    terms: Terms,
    places: &[Places; 2],
    a: &Choice<Row>,
    b: &Choice<Row>,
    tracker: Tracker,
) -> WorkResult<u128> {
    tracker.check()?;
    let size = terms.size();
    let search = |color: Parity| Backtracker {
        size,
        rows: (a.lines(color) | b.lines(color)).central_first(size),
        squares: std::array::from_fn(|row| {
            color.squares_in(size, row as u32) & terms.board.open_columns(row as u32)
        }),
        tracker,
    };
    let (lighter, heavier) = (terms.heavier_color().other(), terms.heavier_color());

    // The lighter color has at most 8 queens on the rows of each parity. So at most 8!² < 2³¹
    // placements share a column set, and a tally cannot wrap.
    let mut tallies = vec![0u32; terms.c.len() * terms.d.len()];
    search(lighter).run(&mut |columns| {
        if let Some((c, d)) = places[lighter as usize].find(columns) {
            tallies[c * terms.d.len() + d] += 1;
        }
    })?;

    let mut sum = 0;
    search(heavier).run(&mut |columns| {
        if let Some((c, d)) = places[heavier as usize].find(columns) {
            let tally = u64::from(tallies[c * terms.d.len() + d]);
            sum += u128::from(tally * u64::from(weight(a, b, &terms.c[c], &terms.d[d])));
        }
    })?;
    Ok(sum)
}

/// Where in the lists of C and D to find the choices that give one color a set of columns.
struct Places([Vec<u16>; 2]);

impl Places {
    const LEN: usize = 1 << 16;
    /// No list is that long: 16 lines have at most 12,870 subsets of one size.
    const ABSENT: u16 = u16::MAX;

    fn new(terms: Terms, color: Parity) -> Self {
        Self([terms.c, terms.d].map(|list: &[Choice<Column>]| {
            let mut places = vec![Self::ABSENT; Self::LEN];
            for (place, choice) in (0..).zip(list) {
                places[Self::fold(choice.lines(color).bits())] = place;
            }
            places
        }))
    }

    /// Packs lines of one parity into 16 bits, by moving the upper ones into the gaps below.
    fn fold(lines: u32) -> usize {
        let even = (lines | lines >> 1) & 0x5555_5555;
        usize::from((even | even >> 15) as u16)
    }

    /// `None` for columns that are in no term, because a symmetry stands for them.
    fn find(&self, columns: u32) -> Option<(usize, usize)> {
        let c = self.0[0][Self::fold(columns & 0x5555_5555)];
        let d = self.0[1][Self::fold(columns & 0xAAAA_AAAA)];
        (c != Self::ABSENT && d != Self::ABSENT).then_some((c.into(), d.into()))
    }
}

/// A search for the placements of queens in some rows, on squares of one color.
struct Backtracker<'a> {
    size: Size,
    rows: Vec<u32>,
    /// For each row, the columns of its open squares of that color.
    squares: [u32; 32],
    tracker: Tracker<'a>,
}

/// Queens in the first rows: the lines that they hold, and the columns to try in the next row.
#[derive(Clone, Copy, Default)]
struct SearchNode {
    columns: u32,
    sums: u64,
    differences: u64,
    untried: u32,
}

/// The nodes that are gathered before the search goes a row deeper.
const BUNCH: usize = 128;

impl Backtracker<'_> {
    /// Calls `found` with the columns of each placement.
    fn run(&self, found: &mut impl FnMut(u32)) -> WorkResult<()> {
        let Some(&row) = self.rows.first() else {
            found(0);
            return Ok(());
        };
        let root = SearchNode { untried: self.squares[row as usize], ..SearchNode::default() };
        let mut bunches = vec![[root; 2 * BUNCH]; self.rows.len()];
        self.place(&self.rows, &mut bunches, usize::from(root.untried != 0), found)
    }

    /// Fills the `rows` below each of the first `len` nodes of the first bunch.
    ///
    /// It is the usual recursion, for a bunch of nodes at once. A dead end then only decides
    /// whether a list grows, which spares the mispredicted branch that it would cost alone.
    fn place(
        &self,
        rows: &[u32],
        bunches: &mut [[SearchNode; 2 * BUNCH]],
        mut len: usize,
        found: &mut impl FnMut(u32),
    ) -> WorkResult<()> {
        let ([row, next_row, ..], [nodes, deeper @ ..]) = (rows, &mut *bunches) else {
            for node in &bunches[0][..len] {
                ones(node.untried).for_each(|column| found(node.columns | 1 << column));
            }
            return Ok(());
        };
        self.tracker.check()?;
        let (last, squares) = (self.size.get() - 1, self.squares[*next_row as usize]);
        let mut born = 0;
        while len > 0 {
            // Each of the last nodes tries one column. That adds at most `BUNCH` children.
            let (children, mut kept) = (&mut deeper[0], len.saturating_sub(BUNCH));
            for index in len.saturating_sub(BUNCH)..len {
                let node = nodes[index];
                let queen = node.untried & node.untried.wrapping_neg();
                let columns = node.columns | queen;
                let sums = node.sums | u64::from(queen) << row;
                let differences = node.differences | u64::from(queen) << (last - row);
                let attacked =
                    columns | (sums >> next_row | differences >> (last - next_row)) as u32;

                children[born] =
                    SearchNode { columns, sums, differences, untried: squares & !attacked };
                born += usize::from(squares & !attacked != 0);
                nodes[kept] = SearchNode { untried: node.untried ^ queen, ..node };
                kept += usize::from(node.untried != queen);
            }
            len = kept;
            if born >= BUNCH || len == 0 {
                self.place(&rows[1..], deeper, std::mem::take(&mut born), found)?;
            }
        }
        Ok(())
    }
}
