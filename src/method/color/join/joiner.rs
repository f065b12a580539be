//! One color's stream, and the tables that go with it.
//!
//! Each color is two half boards, one with the columns of C and one with those of D:
//!
//! | color | tables  | stream  |
//! |-------|---------|---------|
//! | even  | A × C   | B × D   |
//! | odd   | B′ × C′ | A′ × D′ |
//!
//! With C in the lanes of both, the two colors' tallies line up, and multiply lane by lane.

use std::ops::{Range, RangeInclusive};

use itertools::{Itertools, iproduct};

use super::{
    Choice, Class, Column, Geometry, Key, Parity, Row, Stream, Table, Tallies, Terms, Tracker,
    WorkResult, admitted, kernel, weight,
};
use crate::simd::{Backend, vectorized};

/// The choices of C that share a table.
pub type Lanes = [Choice<Column>];

/// A subtotal for each unit of a bundle, and then zeros.
pub type Subtotals = [u128; super::MOST_UNITS];

pub fn add(one: Subtotals, other: Subtotals) -> Subtotals {
    std::array::from_fn(|unit| one[unit] + other[unit])
}

/// One color of some terms.
///
/// The stream has a class for each of its row sets with each choice of D. That of the s-th row set
/// and the d-th choice has the number s × |D| + d, so the strips of one row set lie side by side.
pub struct Joiner<'a> {
    backend: Backend,
    color: Parity,
    terms: Terms<'a>,
    geometry: Geometry,
    stream: Stream,
}

impl<'a> Joiner<'a> {
    pub fn new(
        backend: Backend,
        terms: Terms<'a>,
        color: Parity,
        tracker: Tracker,
    ) -> WorkResult<Self> {
        let geometry = Geometry::new(terms.board, color);
        let classes = iproduct!(terms.rows_for_d(color), terms.d).enumerate();
        // The odd color's stream holds A and D, so a class in which D outranks A has no weight.
        let classes = classes.filter(|(_, (rows, d))| color == Parity::Even || rows.admits(d));
        let class = |(number, (rows, d)): (usize, (&Choice<Row>, &Choice<Column>))| Class {
            number,
            key: rows.key.max(d.key),
            rows: rows.lines(color),
            columns: d.lines(color),
        };
        let numbers = terms.rows_for_d(color).len() * terms.d.len();
        let stream = Stream::new(&geometry, classes.map(class).collect(), numbers, tracker)?;
        Ok(Self { backend, color, terms, geometry, stream })
    }

    /// Joins the table of these rows and lanes with the classes that share a weighted term with
    /// it, and hands the tallies to `read`.
    pub fn tally<T>(
        &self,
        rows: &Choice<Row>,
        lanes: &Lanes,
        tracker: Tracker,
        read: impl FnOnce(&Tallies) -> T,
    ) -> WorkResult<T> {
        let partners = partners(self.terms, self.color, rows, lanes);
        if partners.is_empty() {
            return Ok(read(&Tallies::default()));
        }
        // Only terms in which A has the largest key have a weight. The even color has A in its
        // table, so the stream's keys may be at most the table's. The odd color has A in its stream,
        // so there they must be at least that of the first A that admits this table.
        let keys: RangeInclusive<Key> = match self.color {
            Parity::Even => None..=rows.key,
            Parity::Odd => self.terms.a[partners.start].key..=Some(u32::MAX),
        };
        let is_needed = |c| self.color == Parity::Odd || rows.admits(c);
        let columns = lanes.iter().map(|c| is_needed(c).then(|| c.lines(self.color)));
        let table = Table::new(&self.geometry, rows.lines(self.color), columns, tracker)?;
        vectorized!(self.backend, simd => kernel::join(simd, table, &self.stream, keys, tracker, read))
    }

    /// Multiplies `ours`, the tallies of the table with these `rows` and `lanes`, with the other
    /// color's. Returns the weighted sums of those terms, in thirds.
    ///
    /// The other color has the roles swapped. `theirs` has the tallies of one table for each row set
    /// of our stream, and in each of those our `rows` are the `place`-th row set of the stream.
    pub fn weigh(
        &self,
        rows: &Choice<Row>,
        lanes: &Lanes,
        ours: &Tallies,
        theirs: &[Tallies],
        place: usize,
    ) -> Subtotals {
        let d = self.terms.d;
        let mut sums = Subtotals::default();
        for partner in partners(self.terms, self.color, rows, lanes) {
            let (a, b) = a_and_b(self.color, rows, &self.terms.rows_for_d(self.color)[partner]);
            // The weight depends on D only through whether its key is below A's or equal to it. So
            // two dot products serve all choices of D.
            let below = d.partition_point(|d| d.key < a.key);
            let stretches = [0..below, below..admitted(a, d).len()];
            for alike in stretches.into_iter().filter(|alike| !alike.is_empty()) {
                let classes = partner * d.len() + alike.start..partner * d.len() + alike.end;
                let their_first = place * d.len() + alike.start;
                let products = vectorized!(self.backend, _simd => ours.dot(classes, &theirs[partner], their_first));
                for (c, product) in lanes.iter().zip(products) {
                    sums[usize::from(a.owner)] +=
                        product * u128::from(weight(a, b, c, &d[alike.start]));
                }
            }
        }
        sums
    }
}

/// Tells which of the two row sets is A, and which is B.
fn a_and_b<T>(color: Parity, table: T, stream: T) -> (T, T) {
    if color == Parity::Even { (table, stream) } else { (stream, table) }
}

/// The *partners* of a table: the row sets of the stream with which it has a term of some weight.
///
/// They are a range, because keys ascend. A table of A admits the first few B, and a table of B is
/// admitted by the last few A.
pub fn partners(terms: Terms, color: Parity, rows: &Choice<Row>, lanes: &Lanes) -> Range<usize> {
    let mut partners = terms.rows_for_d(color).iter().positions(|partner| {
        let (a, b) = a_and_b(color, rows, partner);
        a.admits(b) && lanes.iter().any(|c| a.admits(c))
    });
    partners.next().map_or(0..0, |first| first..partners.next_back().unwrap_or(first) + 1)
}
