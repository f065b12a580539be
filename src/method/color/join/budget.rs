//! What the join's memory goes to, and the sizes of batches, bands and tables that follow.
//!
//! All sizes come from the lists in hand, so they hold for any n.

use super::stream::{Item, MAX_CLASSES};
use super::table::LANES;
use super::tally::ByteRow;
use crate::method::color::Budget;
use crate::method::color::cost::class_size;
use crate::method::color::lines::Parity;
use crate::method::color::terms::Terms;

/// Bytes for a stream placement, and for one whose stream is being built. Both allow for a class
/// being larger than predicted.
const ITEM: f64 = 1.2 * size_of::<Item>() as f64;
const ITEM_WHILE_BUILDING: f64 = 1.7 * ITEM;

/// Bytes for a table placement: 12, in lists that grow by doubling and have narrowed copies.
const TABLE_PLACEMENT: f64 = 60.0;

/// Bytes for listing a class, for each of its placements: partial ones outnumber whole ones.
const LISTED_PLACEMENT: f64 = 400.0;

/// Bytes for a row of tallies that has spilled, in a list that grows by doubling.
const SPILLED_ROW: f64 = 400.0;

/// With so many pairs of placements to a term, many rows of tallies spill.
const SPILLING_PAIRS: f64 = 1500.0;

/// The narrowest band worth making room for: a narrower one makes the lighter color slow.
const NARROW_BAND: usize = 8;

/// For the join, a batch is its streams and the tallies that it keeps, and a thread has a table.
impl Budget {
    /// What the terms need at the least: one class to a stream, and one to a table.
    pub fn least(terms: Terms) -> Self {
        let sizes = Sizes::of(terms);
        let batch = 2 * sizes.batch_bytes(1, 1, 1) as u64 + (1 << 20);
        Self { batch, thread: sizes.thread_bytes(1, batch) }
    }

    /// What the terms take when they may have this budget.
    pub fn used(self, terms: Terms) -> Self {
        let sizes = Sizes::of(terms);
        let classes = sizes.stream_rows * terms.d.len();
        let batch =
            sizes.batch_bytes(classes.min(MAX_CLASSES), terms.d.len(), sizes.table_rows) as u64;
        Self {
            batch: batch.min(self.batch),
            thread: sizes.thread_bytes(self.lanes(terms), self.batch),
        }
    }

    /// Cuts terms into batches that fit, by D first: that way a stream still serves every table.
    pub fn batches<'a>(self, terms: Terms<'a>, batches: &mut Vec<Terms<'a>>) {
        let (sizes, color) = (Sizes::of(terms), terms.heavier_color());
        let classes = sizes.stream_rows * terms.d.len();
        let bytes = sizes.batch_bytes(classes, terms.d.len(), sizes.table_rows.min(NARROW_BAND));
        let parts = classes.div_ceil(MAX_CLASSES).max((bytes / self.batch as f64).ceil() as usize);
        if parts <= 1 || classes == 1 {
            batches.push(terms);
        } else if terms.d.len() > 1 {
            for d in even_chunks(terms.d, terms.d.len().div_ceil(parts)) {
                self.batches(Terms { d, ..terms }, batches);
            }
        } else {
            for rows in even_chunks(terms.stream_rows(color), sizes.stream_rows.div_ceil(parts)) {
                self.batches(terms.with_table_rows(color.other(), rows), batches);
            }
        }
    }

    /// The most tables of the heavier color in a band of this batch.
    pub fn band(self, batch: Terms) -> usize {
        let (sizes, width) = (Sizes::of(batch), batch.d.len());
        let fits = |&band: &usize| {
            sizes.kept_bytes(sizes.stream_rows * width, width, band) <= self.batch as f64
        };
        (1..=sizes.table_rows.min(MAX_CLASSES / width)).rfind(fits).unwrap_or(1)
    }

    /// The lanes of a table: all of them, unless memory is very short.
    pub fn lanes(self, terms: Terms) -> usize {
        let sizes = Sizes::of(terms);
        (1..=LANES)
            .rfind(|&lanes| sizes.thread_bytes(lanes, self.batch) <= self.thread)
            .unwrap_or(1)
    }
}

/// Chunks of at most `most`, as nearly equal as `chunks` makes them.
pub fn even_chunks<T>(list: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    list.chunks(list.len().div_ceil(list.len().div_ceil(most)))
}

/// The expected sizes of the lists for some terms.
struct Sizes {
    /// Row sets of the heavier color.
    stream_rows: usize,
    table_rows: usize,
    /// Placements to a class.
    heavier_stream: f64,
    lighter_stream: f64,
    largest_class: f64,
    /// Bytes for a row of the lighter color's tallies.
    tally_row: f64,
}

impl Sizes {
    fn of(terms: Terms) -> Self {
        let (heavier, lighter) = (terms.heavier_color(), terms.heavier_color().other());
        let stream = |color: Parity| class_size(color, terms.stream_rows(color), terms.d);
        let table = |color: Parity| class_size(color, terms.table_rows(color), terms.c);
        let spills = stream(lighter) * table(lighter) > SPILLING_PAIRS;
        Self {
            stream_rows: terms.stream_rows(heavier).len(),
            table_rows: terms.table_rows(heavier).len(),
            heavier_stream: stream(heavier),
            lighter_stream: stream(lighter),
            largest_class: stream(heavier).max(table(heavier)),
            tally_row: size_of::<ByteRow>() as f64 + if spills { SPILLED_ROW } else { 0.0 },
        }
    }

    /// The peak for a batch of so many `classes`, `width` choices of D, and tables to a band.
    fn batch_bytes(&self, classes: usize, width: usize, band: usize) -> f64 {
        self.kept_bytes(classes, width, band)
            .max(classes as f64 * self.heavier_stream * ITEM_WHILE_BUILDING)
    }

    /// The same, once the heavier stream is built.
    fn kept_bytes(&self, classes: usize, width: usize, band: usize) -> f64 {
        let for_a_table = classes as f64 * self.tally_row
            + width as f64 * self.lighter_stream * ITEM_WHILE_BUILDING;
        classes as f64 * self.heavier_stream * ITEM + band as f64 * for_a_table
    }

    /// A thread's table and tallies, beside a batch of at most `batch` bytes.
    fn thread_bytes(&self, lanes: usize, batch: u64) -> u64 {
        let classes =
            (batch as f64 / (self.heavier_stream * ITEM + self.tally_row)).min(MAX_CLASSES as f64);
        let tallies = classes * (size_of::<ByteRow>() as f64 + self.tally_row);
        let lists = self.largest_class * (LISTED_PLACEMENT + lanes as f64 * TABLE_PLACEMENT);
        (tallies + lists) as u64 + (1 << 20)
    }
}
