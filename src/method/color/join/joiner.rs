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

use super::diagonals::Geometry;
use super::kernel;
use super::stream::{Class, Stream};
use super::table::Table;
use super::tally::Tallies;
use crate::method::color::lines::{Column, Parity, Row};
use crate::method::color::terms::{Choice, Key, Terms, admitted, weight};
use crate::method::{Halt, Watch};
use crate::simd::{Backend, vectorized};

/// The choices of C that share a table.
pub type Lanes = [Choice<Column>];

/// One color of some terms. The class of the s-th row set of the stream with the d-th choice of D
/// has the number s × |D| + d.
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
        watch: Watch,
    ) -> Result<Self, Halt> {
        let geometry = Geometry::new(terms.board, color);
        let classes = iproduct!(terms.stream_rows(color), terms.d).enumerate();
        let classes = classes.filter(|(_, (rows, d))| color == Parity::Even || rows.admits(d));
        let class = |(number, (rows, d)): (usize, (&Choice<Row>, &Choice<Column>))| Class {
            number,
            key: rows.key.max(d.key),
            rows: rows.lines(color),
            columns: d.lines(color),
        };
        let numbers = terms.stream_rows(color).len() * terms.d.len();
        let stream = Stream::new(&geometry, classes.map(class).collect(), numbers, watch)?;
        Ok(Self { backend, color, terms, geometry, stream })
    }

    /// The row choices of the tables.
    pub fn tables(&self) -> &'a [Choice<Row>] {
        self.terms.table_rows(self.color)
    }

    /// Joins the table of these rows and lanes with the classes that share a weighted term with
    /// it, and hands the tallies to `read`.
    pub fn tally<T>(
        &self,
        rows: &Choice<Row>,
        lanes: &Lanes,
        watch: Watch,
        read: impl FnOnce(&Tallies) -> T,
    ) -> Result<T, Halt> {
        let partners = partners(self.terms, self.color, rows, lanes);
        if partners.is_empty() {
            return Ok(read(&Tallies::default()));
        }
        // A's key must be the largest. The even color has A in its table, the odd in its stream.
        let keys: RangeInclusive<Key> = match self.color {
            Parity::Even => None..=rows.key,
            Parity::Odd => self.terms.a[partners.start].key..=Some(u32::MAX),
        };
        let is_needed = |c| self.color == Parity::Odd || rows.admits(c);
        let columns = lanes.iter().map(|c| is_needed(c).then(|| c.lines(self.color)));
        let table = Table::new(&self.geometry, rows.lines(self.color), columns, watch)?;
        vectorized!(self.backend, simd => kernel::join(simd, table, &self.stream, keys, watch, read))
    }

    /// The weighted sum, in thirds, of the terms that a table's tallies are for. The other color
    /// has a table for each row set of our stream, and our `rows` at `place` in its stream.
    pub fn weigh(
        &self,
        rows: &Choice<Row>,
        lanes: &Lanes,
        ours: &Tallies,
        theirs: &[Tallies],
        place: usize,
    ) -> u128 {
        let d = self.terms.d;
        let mut sum = 0;
        for partner in partners(self.terms, self.color, rows, lanes) {
            let (a, b) = a_and_b(self.color, rows, &self.terms.stream_rows(self.color)[partner]);
            // The weight depends on D only through whether its key is below A's or equal to it.
            let below = d.partition_point(|d| d.key < a.key);
            for alike in [0..below, below..admitted(a, d).len()]
                .into_iter()
                .filter(|alike| !alike.is_empty())
            {
                let classes = partner * d.len() + alike.start..partner * d.len() + alike.end;
                let their_first = place * d.len() + alike.start;
                let products = vectorized!(self.backend, _simd => ours.dot(classes, &theirs[partner], their_first));
                for (c, product) in lanes.iter().zip(products) {
                    sum += product * u128::from(weight(a, b, c, &d[alike.start]));
                }
            }
        }
        sum
    }
}

fn a_and_b<T>(color: Parity, table: T, stream: T) -> (T, T) {
    if color == Parity::Even { (table, stream) } else { (stream, table) }
}

/// The row sets of a color's stream that have a weighted term with a table. Keys ascend, so these
/// are the first few B or the last few A.
pub fn partners(terms: Terms, color: Parity, rows: &Choice<Row>, lanes: &Lanes) -> Range<usize> {
    let mut partners = terms.stream_rows(color).iter().positions(|partner| {
        let (a, b) = a_and_b(color, rows, partner);
        a.admits(b) && lanes.iter().any(|c| a.admits(c))
    });
    partners.next().map_or(0..0, |first| first..partners.next_back().unwrap_or(first) + 1)
}
