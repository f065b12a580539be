//! `color-search`: each slice by plain backtracking, one color at a time.
//!
//! It shares no kernel with the two fast methods, and uses neither vectors nor shifts. That makes it
//! the third opinion.

use rayon::prelude::*;

use super::cost::arrangements;
use super::{Budget, Choice, Column, Kernel, Means, Parity, Plan, Row, Terms, admitted, weight};
use crate::board::{Board, Size, ones};
use crate::method::{Probe, Tracker, WorkResult, timed};

pub struct Search;

impl Kernel for Search {
    fn subtotals(&self, terms: Terms, _: Means, tracker: Tracker) -> WorkResult<Vec<u128>> {
        let (slices, places) = (slices(terms), Places::by_color(terms));
        let tracker = tracker.one_of(slices.len());
        let add = |&slice: &_| sum(terms, &places, slice, tracker).inspect(|_| tracker.finish());
        Ok(vec![slices.par_iter().with_max_len(1).map(add).sum::<WorkResult<_>>()?])
    }

    fn sample(&self, terms: Terms, _: Means, probe: &mut Probe) -> WorkResult<f64> {
        let (slices, places) = (slices(terms), Places::by_color(terms));
        let Some(&slice) = probe.random.choice(&slices) else { return Ok(0.0) };
        Ok(timed(|| sum(terms, &places, slice, probe.tracker))?.1 * slices.len() as f64)
    }

    /// The join's plans suit it too. Their keys seldom tie, which leaves the fewest slices.
    fn plan(&self, board: Board, threads: usize) -> Plan {
        super::Join.plan(board, threads)
    }

    /// A thread has the tallies of one slice, the places of the columns, and its stack.
    fn memory(&self, terms: Terms, _: Option<Budget>) -> Budget {
        let tallies = terms.c.len() * terms.d.len() * size_of::<u32>();
        let places = 4 * Places::LEN * size_of::<u16>();
        Budget { batch: 0, thread: (tallies + places + (1 << 17)) as u64 }
    }

    /// A slice takes a few nanoseconds for each node.
    fn seconds_per_step(&self, layer: Terms) -> f64 {
        let lines = layer.size().get().div_ceil(2);
        let safe = 1.0 - 1.45 / f64::from(lines + 1);
        let choices = |color| (0..layer.queens(color)).map(|queen| lines - queen / 2);
        let nodes = |color| arrangements(choices(color), safe).sum::<f64>();
        1e-6 + 3e-9 * (nodes(Parity::Even) + nodes(Parity::Odd))
    }

    /// The slices that have a weight. A grid may cut through a slice, which then counts as the share
    /// of its terms that it has here.
    fn steps(&self, terms: Terms, layer: Terms) -> f64 {
        let columns = |of: Terms, a| (admitted(a, of.c).len() * admitted(a, of.d).len()) as f64;
        let share = |a| columns(terms, a) / columns(layer, a).max(1.0);
        terms.a.iter().map(|a| admitted(a, terms.b).len() as f64 * share(a)).sum()
    }

    fn largest_sampled(&self) -> u32 {
        24
    }

    fn has_vectors(&self) -> bool {
        false
    }
}

/// A choice of A and one of B.
type Slice<'a> = (&'a Choice<Row>, &'a Choice<Row>);

fn slices(terms: Terms<'_>) -> Vec<Slice<'_>> {
    terms.a.iter().flat_map(|a| admitted(a, terms.b).iter().map(move |b| (a, b))).collect()
}

/// The weighted sum of the terms of a slice.
fn sum(terms: Terms, places: &[Places; 2], (a, b): Slice, tracker: Tracker) -> WorkResult<u128> {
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

    fn by_color(terms: Terms) -> [Self; 2] {
        let of = |list: &[Choice<Column>], color| {
            let mut places = vec![Self::ABSENT; Self::LEN];
            for (place, choice) in (0..).zip(list) {
                places[Self::fold(choice.lines(color).bits())] = place;
            }
            places
        };
        [Parity::Even, Parity::Odd].map(|color| Self([of(terms.c, color), of(terms.d, color)]))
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
