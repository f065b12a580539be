//! The table: the placements of one row set with up to 64 column sets, one class to a lane.

use fearless_simd::prelude::*;

use super::{Columns, Geometry, Lister, Rows, Tracker, WorkError, WorkResult};
use crate::simd::{BlockOps, WIDEST_BLOCK};

/// The most classes in a table: the half bytes of a vector.
pub const LANES: usize = 64;

/// Placements in order of their lanes. Each is three words, and each word has an array of its own,
/// so that a vector can load the same word of many placements.
#[derive(Default)]
pub struct Table {
    /// The low and the high half of the diagonal mask, and the lane. All three have room for a
    /// whole vector past `len`, where the words mean nothing.
    words: [Vec<u32>; 3],
    len: usize,
}

/// Where the lanes of a table are.
pub struct Extents {
    /// Lane i runs from `bounds[i]` to `bounds[i + 1]`.
    pub bounds: [u32; LANES + 1],
    pub longest: usize,
}

impl Table {
    /// The classes of `rows` with each column set. `None` leaves a lane empty.
    pub fn new(
        geometry: &Geometry,
        rows: Rows,
        lanes: impl Iterator<Item = Option<Columns>>,
        tracker: Tracker,
    ) -> WorkResult<Self> {
        let mut lister = Lister::new(geometry);
        let mut table = Self::default();
        for (lane, columns) in (0..).zip(lanes) {
            let Some(columns) = columns else { continue };
            let class = lister.list(rows, columns, tracker)?;
            let [low, high, lanes] = &mut table.words;
            low.extend(class.clone().map(|diagonals| diagonals.0 as u32));
            high.extend(class.map(|diagonals| (diagonals.0 >> 32) as u32));
            lanes.resize(low.len(), lane);
        }
        table.len = table.words[0].len();
        u32::try_from(table.len).map_err(|_| WorkError::Overflow)?; // `Extents` counts in 32 bits.
        table.make_room(table.len);
        Ok(table)
    }

    fn make_room(&mut self, placements: usize) {
        for words in &mut self.words {
            words.resize(words.len().max(placements + WIDEST_BLOCK), 0);
        }
    }

    /// The low halves of the masks and the high halves, each with its padding.
    pub fn halves(&self) -> &[Vec<u32>] {
        &self.words[..2]
    }

    #[inline(always)]
    pub fn extents(&self) -> Extents {
        let mut bounds = [0; LANES + 1];
        for (end, &lane) in (1..).zip(&self.words[2][..self.len]) {
            bounds[lane as usize % LANES + 1] = end;
        }
        // An empty lane ends where the one before it does.
        let (mut end, mut longest) = (0, 0);
        for bound in &mut bounds {
            *bound = end.max(*bound);
            (end, longest) = (*bound, longest.max(*bound - end));
        }
        Extents { bounds, longest: longest as usize }
    }

    /// Becomes the placements of `wider` that avoid the diagonal `pivot`.
    #[inline(always)]
    pub fn narrow<S: BlockOps>(&mut self, simd: S, wider: &Self, pivot: u8) {
        self.make_room(wider.len);
        let (bit, whole) = (1 << (pivot % 32), wider.len.next_multiple_of(S::BLOCK));
        let [low, high, lanes] = wider.words.each_ref().map(|words| &words[..whole]);
        let tested = if pivot < 32 { low } else { high };
        let [a, b, c] = self.words.each_mut().map(|words| &mut words[..wider.len + WIDEST_BLOCK]);
        let mut end = 0;
        for at in (0..whole).step_by(S::BLOCK) {
            let keep = (S::Words::from_slice(simd, &tested[at..][..S::BLOCK]) & bit).simd_eq(0);
            let vectors = [
                S::Words::from_slice(simd, &low[at..][..S::BLOCK]),
                S::Words::from_slice(simd, &high[at..][..S::BLOCK]),
                S::Words::from_slice(simd, &lanes[at..][..S::BLOCK]),
            ];
            end += simd.pack(keep, vectors, [0; 3], [&mut a[end..], &mut b[end..], &mut c[end..]]);
        }
        // The last vector may reach into the padding. Whatever it kept of that stands at the very
        // end, so it is enough to shorten the length.
        self.len = end - tested[wider.len..].iter().filter(|&word| word & bit == 0).count();
    }
}
