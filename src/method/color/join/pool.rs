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

use std::ops::Range;

use itertools::Itertools;

use super::diagonals::Geometry;
use super::kernel;
use super::stream::{Classes, Stream};
use super::table::Table;
use super::tally::Tallies;
use crate::method::color::lines::{Column, Parity, Row};
use crate::method::color::terms::{Choice, Terms, admitted, weight};
use crate::method::{Halt, Watch};
use crate::profile::{self, Stage};
use crate::simd::{Backend, vectorized};

/// The choices of C that share a table.
pub type Lanes = [Choice<Column>];

/// Classes listed as one job. Fewer spread a small stream over more threads.
const CLASSES_PER_JOB: usize = 128;

/// One color of some terms. The class of the s-th row set of the stream with the d-th choice of D
/// has the number s × |D| + d.
pub struct Pool<'a> {
    backend: Backend,
    color: Parity,
    terms: Terms<'a>,
    geometry: Geometry,
    stream: Stream,
}

impl<'a> Pool<'a> {
    pub fn new(
        backend: Backend,
        terms: Terms<'a>,
        color: Parity,
        watch: Watch,
    ) -> Result<Self, Halt> {
        let geometry = Geometry::new(terms.size, color);
        let columns = terms.d.iter().map(|d| d.lines(color)).collect_vec();
        let mut classes = vec![];
        for (index, rows) in terms.stream_rows(color).iter().enumerate() {
            let needed = if color == Parity::Odd { admitted(rows, terms.d) } else { terms.d };
            let jobs = columns[..needed.len()].chunks(CLASSES_PER_JOB);
            for (first, columns) in (index * columns.len()..).step_by(CLASSES_PER_JOB).zip(jobs) {
                classes.push(Classes { first, rows: rows.lines(color), columns });
            }
        }
        let stream = Stream::new(&geometry, &classes, watch)?;
        Ok(Self { backend, color, terms, geometry, stream })
    }

    /// The row choices of the tables.
    pub fn tables(&self) -> &'a [Choice<Row>] {
        self.terms.table_rows(self.color)
    }

    /// Joins the table of these rows and lanes with its partners in the stream.
    pub fn tally(
        &self,
        rows: &Choice<Row>,
        lanes: &Lanes,
        tallies: &mut Tallies,
        watch: Watch,
    ) -> Result<(), Halt> {
        let partners = partners(self.terms, self.color, rows, lanes);
        if partners.is_empty() {
            return Ok(());
        }
        let is_needed = |c| self.color == Parity::Odd || rows.admits(c);
        let columns = lanes.iter().map(|c| is_needed(c).then(|| c.lines(self.color)));
        let table = Table::new(&self.geometry, rows.lines(self.color), columns, watch)?;
        let classes = partners.start * self.terms.d.len()..partners.end * self.terms.d.len();
        vectorized!(self.backend, simd => kernel::join(simd, table, &self.stream, classes, tallies, watch))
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
        let _stage = profile::stage(Stage::Weigh);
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
