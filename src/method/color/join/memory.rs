//! What the join's memory goes to, and the sizes of batches, sub-batches and tables that follow.
//!
//! A batch has its two streams, and the lighter color's tallies for one sub-batch. A thread has one
//! table, and that table's tallies. The sizes of classes are predicted from the lists in hand, so
//! the figures hold for any n.

use super::{Budget, LANES, MAX_CLASSES, Parity, StreamItem, Strip, Terms};
use crate::method::color::cost::class_size;

/// Bytes for a stream placement, with a fifth more in case its class is larger than predicted.
const ITEM: f64 = 1.2 * size_of::<StreamItem>() as f64;

/// While a stream is built, parts of it are held twice: as they are listed, and as they are split.
const ITEM_WHILE_BUILDING: f64 = 1.7 * ITEM;

/// Bytes for a table placement. It takes 12, but its lists grow by doubling, and each pivot on the
/// way down makes a narrower copy.
const TABLE_PLACEMENT: f64 = 60.0;

/// Bytes for listing a class, for each of its placements. The listing is breadth first, and holds
/// many more unfinished placements than it finishes.
const LISTED_PLACEMENT: f64 = 400.0;

/// Bytes for the wide counters of a strip that has spilled, in a list that grows by doubling.
const SPILLED_STRIP: f64 = 400.0;

/// If a term has so many pairs of placements to test, many of its strips spill.
const SPILLING_PAIRS: f64 = 1500.0;

/// A batch leaves room for sub-batches of so many tables. The lighter color's stream is built anew for
/// each sub-batch, and a narrower sub-batch gives it too few pivots.
const SMALLEST_SUB_BATCH: usize = 8;

/// What the terms take `within` a budget, or need at the least without one.
pub fn needs(terms: Terms, within: Option<Budget>) -> Budget {
    let sizes = Sizes::of(terms);
    let Some(budget) = within else {
        // One class to a stream, and one to a table.
        let batch = 2 * sizes.batch_bytes(1, 1, 1) as u64 + (1 << 20);
        return Budget { batch, thread: sizes.thread_bytes(1, batch) };
    };
    let classes = (sizes.stream_sets * terms.d.len()).min(MAX_CLASSES);
    let batch = sizes.batch_bytes(classes, terms.d.len(), sizes.table_sets) as u64;
    let thread = sizes.thread_bytes(lanes(budget, terms), budget.batch);
    Budget { batch: batch.min(budget.batch), thread }
}

/// Cuts terms into batches that fit, and leaves out those in which no term has a weight.
///
/// D is cut first, because both colors have it in their streams: each part of a stream still meets
/// every table, and none is built twice. The stream's rows are cut only once a single D is left.
pub fn batches(budget: Budget, terms: Terms) -> Vec<Terms> {
    let (sizes, color) = (Sizes::of(terms), terms.heavier_color());
    let classes = sizes.stream_sets * terms.d.len();
    let bytes = sizes.batch_bytes(classes, terms.d.len(), sizes.table_sets.min(SMALLEST_SUB_BATCH));
    let parts = classes.div_ceil(MAX_CLASSES).max((bytes / budget.batch as f64).ceil() as usize);
    if parts <= 1 || classes == 1 {
        Vec::from_iter(terms.trimmed())
    } else if terms.d.len() > 1 {
        let chunks = even_chunks(terms.d, terms.d.len().div_ceil(parts));
        chunks.flat_map(|d| batches(budget, Terms { d, ..terms })).collect()
    } else {
        let chunks = even_chunks(terms.rows_for_d(color), sizes.stream_sets.div_ceil(parts));
        let parts = chunks.map(|rows| terms.with_rows_for_c(color.other(), rows));
        parts.flat_map(|part| batches(budget, part)).collect()
    }
}

/// Cuts a batch into sub-batches, each with as many tables of the heavier color as fit.
pub fn sub_batches(budget: Budget, batch: Terms) -> Vec<Terms> {
    let (sizes, color, width) = (Sizes::of(batch), batch.heavier_color(), batch.d.len());
    let fits = |&sub_batch: &usize| {
        sizes.kept_bytes(sizes.stream_sets * width, width, sub_batch) <= budget.batch as f64
    };
    let most = (1..=sizes.table_sets.min(MAX_CLASSES / width)).rfind(fits).unwrap_or(1);
    let tables = even_chunks(batch.rows_for_c(color), most);
    tables.map(|rows| batch.with_rows_for_c(color, rows)).collect()
}

/// The lanes of a table: all of them, unless memory is very short.
pub fn lanes(budget: Budget, terms: Terms) -> usize {
    let sizes = Sizes::of(terms);
    let fits = |&lanes: &usize| sizes.thread_bytes(lanes, budget.batch) <= budget.thread;
    (1..=LANES).rfind(fits).unwrap_or(1)
}

/// Chunks of at most `most`, as nearly equal as `chunks` makes them.
fn even_chunks<T>(list: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    list.chunks(list.len().div_ceil(list.len().div_ceil(most)))
}

/// The expected sizes of the lists for some terms.
struct Sizes {
    /// The heavier color's row sets: those of its stream, and those of its tables.
    stream_sets: usize,
    table_sets: usize,
    /// The placements in a class: of each color's stream, and of whichever half board has the most.
    heavier_stream: f64,
    lighter_stream: f64,
    largest_class: f64,
    /// Bytes for a strip of the lighter color's tallies.
    strip: f64,
}

impl Sizes {
    fn of(terms: Terms) -> Self {
        let (heavier, lighter) = (terms.heavier_color(), terms.heavier_color().other());
        let stream = |color: Parity| class_size(color, terms.rows_for_d(color), terms.d);
        let table = |color: Parity| class_size(color, terms.rows_for_c(color), terms.c);
        let spills = stream(lighter) * table(lighter) > SPILLING_PAIRS;
        Self {
            stream_sets: terms.rows_for_d(heavier).len(),
            table_sets: terms.rows_for_c(heavier).len(),
            heavier_stream: stream(heavier),
            lighter_stream: stream(lighter),
            largest_class: stream(heavier).max(table(heavier)),
            strip: size_of::<Strip>() as f64 + if spills { SPILLED_STRIP } else { 0.0 },
        }
    }

    /// The peak for a batch of so many `classes`, `width` choices of D, and tables to a sub-batch.
    fn batch_bytes(&self, classes: usize, width: usize, sub_batch: usize) -> f64 {
        self.kept_bytes(classes, width, sub_batch)
            .max(classes as f64 * self.heavier_stream * ITEM_WHILE_BUILDING)
    }

    /// The same, once the heavier stream is built.
    fn kept_bytes(&self, classes: usize, width: usize, sub_batch: usize) -> f64 {
        let for_a_table =
            classes as f64 * self.strip + width as f64 * self.lighter_stream * ITEM_WHILE_BUILDING;
        classes as f64 * self.heavier_stream * ITEM + sub_batch as f64 * for_a_table
    }

    /// A thread's table and tallies, beside a batch of at most `batch` bytes.
    fn thread_bytes(&self, lanes: usize, batch: u64) -> u64 {
        let classes =
            (batch as f64 / (self.heavier_stream * ITEM + self.strip)).min(MAX_CLASSES as f64);
        let tallies = classes * (size_of::<Strip>() as f64 + self.strip);
        let lists = self.largest_class * (LISTED_PLACEMENT + lanes as f64 * TABLE_PLACEMENT);
        (tallies + lists) as u64 + (1 << 20)
    }
}
