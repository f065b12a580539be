//! `color-search`: each slice by plain backtracking, one color at a time.
//!
//! It shares no kernel with the join, which makes it the second opinion. Keep it plain.

use rayon::prelude::*;

use super::lines::{Column, Parity, Row};
use super::terms::{Choice, Terms, admitted, weight};
use crate::board::{Size, ones};
use crate::method::{Halt, Probe, Watch, timed};

/// The weighted sum of the terms, in thirds.
pub fn subtotal(terms: Terms, watch: Watch) -> Result<u128, Halt> {
    let slices = slices(terms);
    let watch = watch.one_of(slices.len());
    let places = [Parity::Even, Parity::Odd].map(|color| Places::new(terms, color));
    let slices = slices.par_iter().with_max_len(1);
    slices.map(|(a, b)| slice(terms, &places, a, b, watch).inspect(|_| watch.finish())).sum()
}

/// Estimates the seconds of [`subtotal`] on one thread, from one slice.
pub fn sample(terms: Terms, probe: &mut Probe) -> Result<f64, Halt> {
    let slices = slices(terms);
    let Some((a, b)) = probe.random.choice(&slices) else { return Ok(0.0) };
    let places = [Parity::Even, Parity::Odd].map(|color| Places::new(terms, color));
    Ok(timed(|| slice(terms, &places, a, b, probe.watch))?.1 * slices.len() as f64)
}

fn slices(terms: Terms<'_>) -> Vec<(&Choice<Row>, &Choice<Row>)> {
    terms.a.iter().flat_map(|a| admitted(a, terms.b).iter().map(move |b| (a, b))).collect()
}

/// The memory that a thread needs for a slice of these terms.
pub fn bytes(terms: Terms) -> u64 {
    (terms.c.len() * terms.d.len() * size_of::<u32>() + 4 * Places::LEN * size_of::<u16>()) as u64
}

fn slice(
    terms: Terms,
    places: &[Places; 2],
    a: &Choice<Row>,
    b: &Choice<Row>,
    watch: Watch,
) -> Result<u128, Halt> {
    let search = |color: Parity| Search {
        size: terms.size,
        rows: (a.lines(color) | b.lines(color)).central_first(terms.size),
        squares: [color.lines(terms.size), color.other().lines(terms.size)],
        watch,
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
struct Search<'a> {
    size: Size,
    rows: Vec<u32>,
    /// The columns of that color's squares, in an even row and in an odd row.
    squares: [u32; 2],
    watch: Watch<'a>,
}

/// The lines that the queens so far hold.
#[derive(Clone, Copy, Default)]
struct Taken {
    columns: u32,
    sums: u64,
    differences: u64,
}

impl Search<'_> {
    /// Calls `found` with the columns of each placement.
    fn run(&self, found: &mut impl FnMut(u32)) -> Result<(), Halt> {
        self.place(&self.rows, &[Taken::default()], &mut vec![vec![]; self.rows.len()], found)
    }

    /// Extends each of the `partial` placements by a queen in the next row. Taking them in
    /// batches spares the call and most of the mispredicted branches of a node-by-node recursion.
    fn place(
        &self,
        rows: &[u32],
        partial: &[Taken],
        spare: &mut [Vec<Taken>],
        found: &mut impl FnMut(u32),
    ) -> Result<(), Halt> {
        const BATCH: usize = 64;
        let (Some((&row, rows)), Some((longer, spare))) =
            (rows.split_first(), spare.split_first_mut())
        else {
            partial.iter().for_each(|taken| found(taken.columns));
            return Ok(());
        };
        self.watch.check()?;
        let rows_below = self.size.get() - 1 - row;
        for batch in partial.chunks(BATCH) {
            longer.clear();
            for taken in batch {
                let attacked =
                    taken.columns | (taken.sums >> row | taken.differences >> rows_below) as u32;
                for column in ones(self.squares[row as usize % 2] & !attacked) {
                    longer.push(Taken {
                        columns: taken.columns | 1 << column,
                        sums: taken.sums | 1 << (column + row),
                        differences: taken.differences | 1 << (column + rows_below),
                    });
                }
            }
            self.place(rows, longer, spare, found)?;
        }
        Ok(())
    }
}
