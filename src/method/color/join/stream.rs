//! The stream: the placements of many classes, grouped by pivots.
//!
//! A pivot is a diagonal that every placement of a group takes, so the table placements that take
//! it too can be dropped before they meet the group. The groups form a tree. The larger the stream,
//! the deeper the tree, and with five or six pivots only a few percent of the table are left.
//!
//! The tree does not depend on the table. It is built once, as a list of [`Step`]s that hundreds
//! of tables then follow.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use super::{
    Columns, Diagonals, FIELDS, Geometry, Key, Lister, Numbering, Recipe, Rows, Tracker, WorkError,
    WorkResult, ones,
};

/// The most classes in a stream, so that a `u16` numbers them.
pub const MAX_CLASSES: usize = 1 << 16;

/// The placements that a pivot must gather. Smaller groups meet shorter tables, but each group
/// costs the table a narrowing and a set of lookups. The optimum is flat from half to twice this.
const SMALLEST_GROUP: usize = 1000;

/// The placements looked at to choose a pivot.
const SAMPLE: usize = 256;

/// The pieces in which idle threads may help to list classes.
const LISTING_JOBS: usize = 64;

/// The items between two whose key is noted.
const MARK_EVERY: usize = 64;

/// A group with more placements than this is offered to idle threads.
const SHARED_ABOVE: usize = 1 << 16;

/// A stream placement.
#[derive(Clone, Copy, Default)]
pub struct StreamItem {
    /// While the stream is built: the fields of its mask, less the pivots of its groups, which the
    /// table has dealt with. Afterwards: the place of each field's lookup.
    pub fields: [u16; FIELDS],
    pub class: u16,
}

/// One thing for a table to do. It keeps a copy of itself for each depth of the tree.
pub enum Step {
    /// Make the copy at `depth + 1` from the placements at `depth` that avoid `pivot`.
    Narrow { depth: usize, pivot: u8 },
    /// Meet a *segment* with the copy at `depth`: items of one group that share their lookups.
    /// Their keys ascend.
    Meet { depth: usize, items: Range<usize>, recipes: Box<[Recipe]> },
}

pub struct Stream {
    items: Vec<StreamItem>,
    pub steps: Vec<Step>,
    /// The number of classes, counting those that were left out.
    pub classes: usize,
    /// The key of every [`MARK_EVERY`]th item. A binary search of these stays in the cache, where
    /// one of the items themselves would not.
    marks: Vec<Key>,
}

/// A class of a stream.
pub struct Class {
    pub number: usize,
    /// Items are kept in the order of these, so that a table can meet a range of them.
    pub key: Key,
    pub rows: Rows,
    pub columns: Columns,
}

impl Stream {
    /// The stream of some classes, whose numbers are below `numbers`.
    pub fn new(
        geometry: &Geometry,
        mut classes: Vec<Class>,
        numbers: usize,
        tracker: Tracker,
    ) -> WorkResult<Self> {
        if numbers > MAX_CLASSES {
            return Err(WorkError::Overflow);
        }
        let mut keys = vec![None; numbers];
        classes.iter().for_each(|class| keys[class.number] = class.key);
        classes.sort_by_key(|class| class.key);

        // A quarter at a time, so that the stream is never held twice.
        let mut items = vec![];
        for quarter in classes.chunks(classes.len().div_ceil(4).max(1)) {
            let jobs = quarter.par_chunks(quarter.len().div_ceil(LISTING_JOBS));
            let lists: Vec<_> =
                jobs.map(|classes| list(geometry, classes, tracker)).collect::<Result<_, _>>()?;
            items.reserve_exact(lists.iter().map(Vec::len).sum());
            lists.iter().for_each(|list| items.extend_from_slice(list));
        }
        let steps = Group { members: &mut items, start: 0, depth: 0 }.steps(geometry, tracker)?;
        let key = |item: &StreamItem| keys[usize::from(item.class)];
        let marks = items.iter().step_by(MARK_EVERY).map(key).collect();
        Ok(Self { items, steps, classes: numbers, marks })
    }

    /// The items of a segment that have one of these keys, and perhaps a few on either side. Those
    /// only add to strips that nobody reads.
    pub fn within(&self, items: Range<usize>, keys: &RangeInclusive<Key>) -> &[StreamItem] {
        let first = items.start.div_ceil(MARK_EVERY);
        let marks = &self.marks[first..items.end.div_ceil(MARK_EVERY)];
        let too_low = marks.partition_point(|key| key < keys.start());
        let not_too_high = marks.partition_point(|key| key <= keys.end());
        let start = ((first + too_low).saturating_sub(1) * MARK_EVERY).max(items.start);
        &self.items[start..((first + not_too_high) * MARK_EVERY).min(items.end)]
    }
}

fn list(geometry: &Geometry, classes: &[Class], tracker: Tracker) -> WorkResult<Vec<StreamItem>> {
    let mut lister = Lister::new(geometry);
    let mut items = vec![];
    for &Class { number, rows, columns, .. } in classes {
        let item = |mask: Diagonals| StreamItem { fields: mask.fields(), class: number as u16 };
        items.extend(lister.list(rows, columns, tracker)?.map(item));
    }
    Ok(items)
}

/// The items that share `depth` pivots. They begin at `start` in the stream.
struct Group<'a> {
    members: &'a mut [StreamItem],
    start: usize,
    depth: usize,
}

impl Group<'_> {
    /// Parts the items that avoid `pivot` from those that take it, keeping the order of both.
    fn split(self, pivot: u8) -> (Self, Self) {
        const AT_ONCE: usize = 512;
        let Self { members, start, depth } = self;
        let mut takers = Vec::with_capacity(members.len());
        let mut aside = [StreamItem::default(); AT_ONCE];
        for first in (0..members.len()).step_by(AT_ONCE) {
            let (mut kept, mut taken) = (first - takers.len(), 0);
            for index in first..members.len().min(first + AT_ONCE) {
                let StreamItem { fields, class } = members[index];
                let mask = Diagonals::from_fields(fields).0;
                // Writing to both lists and advancing one spares an unpredictable branch.
                members[kept] = StreamItem { fields, class };
                aside[taken % AT_ONCE] =
                    StreamItem { fields: Diagonals(mask ^ 1 << pivot).fields(), class };
                let takes = (mask >> pivot & 1) as usize;
                (kept, taken) = (kept + 1 - takes, taken + takes);
            }
            takers.extend_from_slice(&aside[..taken]);
        }
        let (rest, tail) = members.split_at_mut(members.len() - takers.len());
        tail.copy_from_slice(&takers);
        let takers = Self { members: tail, start: start + rest.len(), depth: depth + 1 };
        (Self { members: rest, start, depth }, takers)
    }

    /// Splits it on its pivots, with the help of idle threads, and writes down the steps.
    fn steps(self, geometry: &Geometry, tracker: Tracker) -> WorkResult<Vec<Step>> {
        tracker.check()?;
        let (mut steps, is_large) = (vec![], self.members.len() > SHARED_ABOVE);
        if is_large && let Some(pivot) = self.best_pivot(geometry) {
            let narrow = Step::Narrow { depth: self.depth, pivot };
            let (rest, takers) = self.split(pivot);
            let steps_of = |group: Self| group.steps(geometry, tracker);
            let (rest, takers) = rayon::join(|| steps_of(rest), || steps_of(takers));
            return Ok(rest?.into_iter().chain([narrow]).chain(takers?).collect());
        }
        self.alone(geometry, &mut Numbering::new(geometry), &mut steps);
        Ok(steps)
    }

    /// Splits it while a pivot gathers enough. The steps follow the items' order in memory,
    /// so that a table reads the stream from one end to the other.
    fn alone(self, geometry: &Geometry, numbering: &mut Numbering, steps: &mut Vec<Step>) {
        if let Some(pivot) = self.best_pivot(geometry) {
            let narrow = Step::Narrow { depth: self.depth, pivot };
            let (rest, takers) = self.split(pivot);
            rest.alone(geometry, numbering, steps);
            steps.push(narrow);
            return takers.alone(geometry, numbering, steps);
        }
        let Self { mut members, mut start, depth } = self;
        while !members.is_empty() {
            let (len, recipes) = numbering.segment(members.iter_mut().map(|item| &mut item.fields));
            steps.push(Step::Meet { depth, items: start..start + len, recipes });
            (members, start) = (&mut members[len..], start + len);
        }
    }

    /// The diagonal that rules out the most pairs. That is its takers here times its takers in a
    /// table, and the second is about in proportion to the diagonal's length.
    fn best_pivot(&self, geometry: &Geometry) -> Option<u8> {
        if self.members.len() < SMALLEST_GROUP {
            return None;
        }
        let (stride, mut takers) = (self.members.len().div_ceil(SAMPLE), [0; 64]);
        for item in self.members.iter().step_by(stride) {
            let Diagonals(mask) = Diagonals::from_fields(item.fields);
            ones(mask).for_each(|diagonal| takers[diagonal as usize] += stride);
        }
        let candidates = (0..64).filter(|&diagonal| takers[diagonal] >= SMALLEST_GROUP);
        let worth = |&diagonal: &usize| takers[diagonal] * geometry.lengths[diagonal] as usize;
        candidates.max_by_key(worth).map(|diagonal| diagonal as u8)
    }
}
