//! The subtotals seen so far, at eight bytes each.

/// Slots in a page. Pages come into being as they are needed, since a plan may have a hundred
/// million units and a file only a few.
const PAGE: usize = 512;

/// Marks an empty slot. A subtotal is below 2⁶³.
const EMPTY: u64 = u64::MAX;

/// Numbered slots, each of which takes one subtotal.
pub struct Ledger {
    pages: Vec<Option<Box<[u64; PAGE]>>>,
    filled: u64,
}

impl Ledger {
    pub fn new(slots: u64) -> Self {
        Self { pages: vec![None; slots.div_ceil(PAGE as u64) as usize], filled: 0 }
    }

    /// Fills an empty slot. Returns what the slot holds, which differs if there is a conflict.
    pub fn enter(&mut self, slot: u64, thirds: u64) -> u64 {
        let page = self.pages[slot as usize / PAGE].get_or_insert_with(|| Box::new([EMPTY; PAGE]));
        let entry = &mut page[slot as usize % PAGE];
        if *entry == EMPTY {
            *entry = thirds;
            self.filled += 1;
        }
        *entry
    }

    pub fn get(&self, slot: u64) -> Option<u64> {
        let page = self.pages[slot as usize / PAGE].as_ref()?;
        Some(page[slot as usize % PAGE]).filter(|&thirds| thirds != EMPTY)
    }

    pub fn filled(&self) -> u64 {
        self.filled
    }

    /// The filled slots, in order, with their subtotals.
    pub fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        let pages = (0..)
            .step_by(PAGE)
            .zip(&self.pages)
            .filter_map(|(first, page)| Some((first, page.as_ref()?)));
        pages
            .flat_map(|(first, page)| (first..).zip(page.iter().copied()))
            .filter(|entry| entry.1 != EMPTY)
    }

    /// Fewer than 2⁶⁴ subtotals, each below 2⁶⁴, so the sum cannot wrap.
    pub fn sum(&self) -> u128 {
        self.entries().map(|(_, thirds)| u128::from(thirds)).sum()
    }
}
