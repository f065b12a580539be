//! The stream: the placements of many classes, pooled and grouped by pivots.
//!
//! A pivot is a diagonal that every placement of a group takes, so the table placements that take
//! it too can be dropped before they meet the group. The groups form a tree. The larger the pool,
//! the deeper the tree, and with five or six pivots only a few percent of the table are left.
//!
//! The tree does not depend on the table. It is built once, as a list of [`Step`]s that hundreds
//! of tables then follow.

use std::ops::Range;

use rayon::prelude::*;

use super::class::Lister;
use super::diagonals::{Diagonals, FIELDS, Geometry};
use super::lookups::{Numbering, Recipe};
use crate::method::color::lines::{Columns, Rows};
use crate::method::{Halt, Watch};
use crate::profile::{self, Stage};

/// The most classes in a stream, so that a `u16` numbers them.
pub const MAX_CLASSES: usize = 1 << 16;

/// The placements that a pivot must gather. Smaller groups meet shorter tables, but each group
/// costs the table a narrowing and a set of lookups. The optimum is flat from half to twice this:
/// `benches/breakdown.rs` shows both sides.
const SMALLEST_GROUP: usize = 1000;

/// The placements looked at to choose a pivot.
const SAMPLE: usize = 256;

/// A subtree with more placements than this is offered to idle threads.
const SHARED_ABOVE: usize = 1 << 16;

/// A stream placement.
#[derive(Clone, Copy, Default)]
pub struct Item {
    /// At first the fields of its mask, from which the pivots of its groups are struck. Once it
    /// is in a run, the places of the lookups for those fields.
    pub fields: [u16; FIELDS],
    pub class: u16,
}

/// One thing for a table to do. It keeps a copy of itself for each depth of the tree.
pub enum Step {
    /// Make the copy at `depth + 1` from the placements at `depth` that avoid `pivot`.
    Narrow { depth: usize, pivot: u8 },
    /// Meet a run of items, whose classes ascend, with the copy at `depth`.
    Meet { depth: usize, items: Range<usize>, recipes: Box<[Recipe]> },
}

pub struct Stream {
    /// One more than the highest class number.
    pub classes: usize,
    pub items: Vec<Item>,
    pub steps: Vec<Step>,
}

/// The classes of one row set, numbered from `first` on.
pub struct Classes<'a> {
    pub first: usize,
    pub rows: Rows,
    pub columns: &'a [Columns],
}

impl Stream {
    /// Pools some classes, whose numbers ascend.
    pub fn new(geometry: &Geometry, classes: &[Classes], watch: Watch) -> Result<Self, Halt> {
        // A batch at a time, so that the pool is never held twice.
        let mut items = vec![];
        for batch in classes.chunks(classes.len().div_ceil(4).max(1)) {
            let lists = batch.par_iter().map(|classes| list(geometry, classes, watch));
            let lists: Vec<Vec<Item>> = lists.collect::<Result<_, _>>()?;
            profile::barrier();
            let _job = (profile::job(0), profile::stage(Stage::ListStream));
            items.reserve_exact(lists.iter().map(Vec::len).sum());
            lists.iter().for_each(|list| items.extend_from_slice(list));
        }
        profile::barrier();
        let root = Group { pool: &mut items, start: 0, depth: 0 };
        let steps = Tree { geometry, watch }.shared(root, 0)?;
        profile::barrier();
        let classes = classes.last().map_or(0, |last| last.first + last.columns.len());
        Ok(Self { classes, items, steps })
    }
}

fn list(geometry: &Geometry, classes: &Classes, watch: Watch) -> Result<Vec<Item>, Halt> {
    let _job = (profile::job(1), profile::stage(Stage::ListStream));
    let mut lister = Lister::new(geometry, classes.rows);
    let mut items = vec![];
    for (class, &columns) in (classes.first..).zip(classes.columns) {
        let class = u16::try_from(class).map_err(|_| Halt::Overflow)?;
        items
            .extend(lister.list(columns, watch)?.map(|mask| Item { fields: mask.fields(), class }));
    }
    Ok(items)
}

/// The items that share `depth` pivots. They begin at `start` in the stream.
struct Group<'a> {
    pool: &'a mut [Item],
    start: usize,
    depth: usize,
}

impl Group<'_> {
    /// Parts the items that take `pivot` from the rest, keeping the order of both.
    fn split(self, pivot: u8) -> (Self, Self) {
        const BATCH: usize = 512;
        let Self { pool, start, depth } = self;
        let mut takers = Vec::with_capacity(pool.len());
        let mut aside = [Item::default(); BATCH];
        for first in (0..pool.len()).step_by(BATCH) {
            let (mut kept, mut taken) = (first - takers.len(), 0);
            for index in first..pool.len().min(first + BATCH) {
                let Item { fields, class } = pool[index];
                let mask = Diagonals::from_fields(fields).0;
                // Writing to both lists and advancing one spares an unpredictable branch.
                pool[kept] = Item { fields, class };
                aside[taken % BATCH] =
                    Item { fields: Diagonals(mask ^ 1 << pivot).fields(), class };
                let takes = (mask >> pivot & 1) as usize;
                (kept, taken) = (kept + 1 - takes, taken + takes);
            }
            takers.extend_from_slice(&aside[..taken]);
        }
        let (rest, tail) = pool.split_at_mut(pool.len() - takers.len());
        tail.copy_from_slice(&takers);
        let takers = Self { pool: tail, start: start + rest.len(), depth: depth + 1 };
        (takers, Self { pool: rest, start, depth })
    }
}

#[derive(Clone, Copy)]
struct Tree<'a> {
    geometry: &'a Geometry,
    watch: Watch<'a>,
}

impl Tree<'_> {
    /// The steps for a group `level` splits below the root, with the help of idle threads.
    fn shared(self, group: Group, level: u32) -> Result<Vec<Step>, Halt> {
        let job = (profile::job(level), profile::stage(Stage::GroupStream));
        self.watch.check()?;
        let mut steps = vec![];
        match self.best_pivot(group.pool).filter(|_| group.pool.len() > SHARED_ABOVE) {
            Some(pivot) => {
                steps.push(Step::Narrow { depth: group.depth, pivot });
                let (takers, rest) = group.split(pivot);
                drop(job);
                let (takers, rest) =
                    rayon::join(|| self.shared(takers, level + 1), || self.shared(rest, level + 1));
                steps.extend(takers?.into_iter().chain(rest?));
            }
            None => self.alone(group, &mut Numbering::new(self.geometry), &mut steps),
        }
        Ok(steps)
    }

    /// Carves groups out of this one while one is large enough. The rest stays at its depth.
    fn alone(self, mut group: Group, numbering: &mut Numbering, steps: &mut Vec<Step>) {
        while let Some(pivot) = self.best_pivot(group.pool) {
            steps.push(Step::Narrow { depth: group.depth, pivot });
            let (takers, rest) = group.split(pivot);
            self.alone(takers, numbering, steps);
            group = rest;
        }
        let Group { mut pool, mut start, depth } = group;
        while !pool.is_empty() {
            let (run, recipes) = numbering.run(pool.iter_mut().map(|item| &mut item.fields));
            steps.push(Step::Meet { depth, items: start..start + run, recipes });
            (pool, start) = (&mut pool[run..], start + run);
        }
    }

    /// The diagonal that rules out the most pairs: a table uses it about as often as it is long.
    fn best_pivot(self, pool: &[Item]) -> Option<u8> {
        if pool.len() < SMALLEST_GROUP {
            return None;
        }
        let stride = pool.len().div_ceil(SAMPLE);
        let mut takers = [0; 64];
        for item in pool.iter().step_by(stride) {
            Diagonals::from_fields(item.fields)
                .iter()
                .for_each(|diagonal| takers[diagonal] += stride);
        }
        let candidates = (0..64).filter(|&diagonal| takers[diagonal] >= SMALLEST_GROUP);
        let best = candidates
            .max_by_key(|&diagonal| takers[diagonal] * self.geometry.lengths[diagonal] as usize);
        best.map(|diagonal| diagonal as u8)
    }
}
