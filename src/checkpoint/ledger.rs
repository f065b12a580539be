//! The subtotals seen so far, and the methods that gave them, at ten bytes each.

use std::fmt;

use super::evidence::MethodSet;
use crate::method::Method;

/// Slots in a page. A page holds only those that are filled, since a plan may have a hundred
/// million units and a file only one in a thousand.
const PAGE: u64 = 1 << u8::BITS;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    place: u8,
    methods: MethodSet,
    /// Bytes need no padding.
    thirds: [u8; 8],
}

/// The subtotal of each unit that has a record, and the methods that gave it.
#[derive(Clone, PartialEq, Eq)]
pub struct Ledger {
    /// A slot for each unit, or for each round of one shard. Each page is sorted by place.
    pages: Vec<Vec<Slot>>,
    filled: u64,
}

impl Ledger {
    pub(super) fn new(slots: u64) -> Self {
        Self { pages: vec![vec![]; slots.div_ceil(PAGE) as usize], filled: 0 }
    }

    /// Enters a subtotal, unless the slot holds a different one. Tells whether it did.
    pub(super) fn enter(&mut self, slot: u64, thirds: u64, method: Option<Method>) -> bool {
        let (page, place) = (&mut self.pages[(slot / PAGE) as usize], (slot % PAGE) as u8);
        let thirds = thirds.to_ne_bytes();
        let index = page.binary_search_by_key(&place, |slot| slot.place).unwrap_or_else(|index| {
            page.insert(index, Slot { place, methods: MethodSet::default(), thirds });
            self.filled += 1;
            index
        });
        let slot = &mut page[index];
        if slot.thirds == thirds {
            slot.methods = slot.methods.with(method);
        }
        slot.thirds == thirds
    }

    pub(super) fn get(&self, slot: u64) -> Option<(u64, MethodSet)> {
        let page = self.pages.get(usize::try_from(slot / PAGE).ok()?)?;
        let slot = page[page.binary_search_by_key(&(slot as u8), |slot| slot.place).ok()?];
        Some((u64::from_ne_bytes(slot.thirds), slot.methods))
    }

    /// Whether this unit has a record.
    pub fn has(&self, unit: u64) -> bool {
        self.get(unit).is_some()
    }

    pub(super) fn filled(&self) -> u64 {
        self.filled
    }

    /// The filled slots, in order, with their subtotals and methods.
    pub(super) fn entries(&self) -> impl Iterator<Item = (u64, u64, MethodSet)> {
        self.pages.iter().zip(0..).flat_map(|(page, index)| {
            page.iter().map(move |slot| {
                (
                    index * PAGE + u64::from(slot.place),
                    u64::from_ne_bytes(slot.thirds),
                    slot.methods,
                )
            })
        })
    }

    /// Fewer than 2⁶⁴ subtotals, each below 2⁶⁴, so the sum cannot wrap.
    pub(super) fn sum(&self) -> u128 {
        self.entries().map(|(_, thirds, _)| u128::from(thirds)).sum()
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} subtotals", self.filled)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_ledger_agrees_with_a_map() {
        let (mut ledger, mut map) = (Ledger::new(2000), BTreeMap::new());
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..3000 {
            let (slot, thirds) = (random.u64(..2000), random.u64(..2) << 62);
            let agrees = *map.entry(slot).or_insert(thirds) == thirds;
            assert_eq!(ledger.enter(slot, thirds, None), agrees);
        }
        assert!(ledger.entries().map(|(slot, thirds, _)| (slot, thirds)).eq(map.clone()));
        for slot in 0..3000 {
            assert_eq!(ledger.get(slot).map(|found| found.0), map.get(&slot).copied());
        }
        assert_eq!(ledger.filled(), map.len() as u64);
    }

    #[test]
    fn scattered_records_take_memory_in_proportion() {
        let mut ledger = Ledger::new(512_000);
        (0..1000).for_each(|record| assert!(ledger.enter(512 * record, 1, None)));
        let slots: usize = ledger.pages.iter().map(Vec::capacity).sum();
        assert!(slots * size_of::<Slot>() <= 64 * 1000, "{slots}");
    }
}
