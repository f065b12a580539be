//! Lookups: for each value that a field of the mask takes in a run, the table placements that
//! avoid all of its diagonals. A stream placement is then tested with one load for each field.
//!
//! A run of a thousand items has only a hundred or two such values. [`Numbering`] finds them once
//! for the stream, and [`Lookups::fill`] follows its recipes for every table.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::diagonals::{FIELDS, Geometry};
use super::tile::Tile;

/// The most tiles that meet a run in one pass. More tiles share the cost of reading an item and
/// updating its tallies, until their lookups outgrow the L1 cache.
pub const MOST_TILES: usize = 6;

/// The most lookups for one run and tile.
const MOST_LOOKUPS: usize = 1024;

/// The bytes of a lookup. Its place is its offset in bytes, so that the hot loop need not scale it.
const VECTOR: usize = 32;

/// The bytes between the lookups of two tiles. The odd size spreads them over the cache's sets.
const PLANE: usize = MOST_LOOKUPS * VECTOR + 704;

/// So many bytes that every `u16` is a place in bounds. The compiler sees that, so the hot loop
/// has no bounds check and needs no `unsafe`.
pub const BYTES: usize = (1 << 16) + MOST_TILES * PLANE;

fn place(index: usize) -> u16 {
    const { assert!(MOST_LOOKUPS * VECTOR <= 1 << 16) };
    (index * VECTOR) as u16
}

/// How to make a lookup: from an earlier one, and one more diagonal. Lookup 0 is for the empty
/// value, and a run's recipes make lookups 1, 2, 3 and so on.
#[derive(Clone, Copy)]
pub struct Recipe {
    earlier: u16,
    diagonal: u8,
}

/// Gives each field value of a run the place of its lookup.
pub struct Numbering {
    field_bits: u32,
    /// For each field and value, its place in the current run.
    places: Vec<Option<u16>>,
    /// The entries of `places` that the current run has filled, and their recipes.
    seen: Vec<(usize, Recipe)>,
}

impl Numbering {
    pub fn new(geometry: &Geometry) -> Self {
        let field_bits = geometry.field_bits();
        let mut places = vec![None; FIELDS << field_bits];
        (0..FIELDS).for_each(|field| places[field << field_bits] = Some(place(0)));
        Self { field_bits, places, seen: vec![] }
    }

    /// Replaces field values by places, for as many masks as one run has lookups for. Returns how
    /// many those are, and the run's recipes.
    pub fn run<'a>(
        &mut self,
        masks: impl Iterator<Item = &'a mut [u16; FIELDS]>,
    ) -> (usize, Box<[Recipe]>) {
        let mut count = 0;
        for fields in masks {
            // A mask adds at most one value for each of its diagonals.
            if self.seen.len() + 64 >= MOST_LOOKUPS {
                break;
            }
            for (field, value) in fields.iter_mut().enumerate() {
                *value = self.place_of(field, *value);
            }
            count += 1;
        }
        self.seen.iter().for_each(|&(entry, _)| self.places[entry] = None);
        (count, self.seen.drain(..).map(|(_, recipe)| recipe).collect())
    }

    #[inline(always)]
    fn place_of(&mut self, field: usize, value: u16) -> u16 {
        let entry = field << self.field_bits | usize::from(value);
        self.places[entry].unwrap_or_else(|| self.add(entry, field, value))
    }

    #[cold]
    fn add(&mut self, entry: usize, field: usize, value: u16) -> u16 {
        let last_bit = value.ilog2();
        let earlier = self.place_of(field, value ^ 1 << last_bit);
        self.seen.push((entry, Recipe { earlier, diagonal: 16 * field as u8 + last_bit as u8 }));
        *self.places[entry].insert(place(self.seen.len()))
    }
}

/// The lookups of one run, for up to [`MOST_TILES`] tiles.
pub struct Lookups<'a>(pub &'a mut [u8; BYTES]);

impl Lookups<'_> {
    #[inline(always)]
    fn bytes(&mut self, place: u16, tile: usize) -> &mut [u8; VECTOR] {
        self.0[usize::from(place) + tile * PLANE..].first_chunk_mut().expect("see BYTES")
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, place: u16, tile: usize) -> u8x32<S> {
        u8x32::load_array_ref(simd, self.bytes(place, tile))
    }

    #[inline(always)]
    pub fn fill<S: Simd, const TILES: usize>(
        mut self,
        simd: S,
        tiles: &[Tile; MOST_TILES],
        recipes: &[Recipe],
    ) {
        for (index, tile) in tiles[..TILES].iter().enumerate() {
            tile.present(simd).store_array(self.bytes(place(0), index));
        }
        for (recipe, made) in recipes.iter().zip(1..MOST_LOOKUPS) {
            for (index, tile) in tiles[..TILES].iter().enumerate() {
                let avoiding =
                    self.load(simd, recipe.earlier, index) & !tile.takers(simd, recipe.diagonal);
                avoiding.store_array(self.bytes(place(made), index));
            }
        }
    }

    /// The placements of a tile that are disjoint from the mask with these places.
    #[inline(always)]
    pub fn disjoint<S: Simd>(&mut self, simd: S, places: &[u16; FIELDS], tile: usize) -> u8x32<S> {
        let mut disjoint = self.load(simd, places[0], tile);
        for &place in &places[1..] {
            disjoint &= self.load(simd, place, tile);
        }
        disjoint
    }
}
