//! Lookups, which test a stream placement against a tile with one load for each field of its mask.
//!
//! A field has 16 diagonals, and its *value* says which of them a placement takes. The lookup for a
//! value is a vector that marks the tile's placements that avoid all of those. The AND of four
//! lookups then marks those that avoid the whole mask.
//!
//! Of the 65,536 values that a field could have, a thousand items show only a hundred or two, and
//! lookups are made for just those. [`Numbering`] finds them once, as the stream is built, and writes
//! a recipe for each. [`Lookups::fill`] follows the recipes for every tile.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::{FIELDS, Geometry, Tile};

/// The most tiles that meet a segment in one pass. More tiles share the cost of reading an item and
/// updating its tallies, until their lookups outgrow the L1 cache.
pub const MOST_TILES: usize = 6;

/// The most lookups for one segment and tile.
const MOST_LOOKUPS: usize = 1024;

/// The bytes of a lookup. Its place is its offset in bytes, so that the hot loop need not scale it.
const VECTOR: usize = 32;

/// The bytes from one tile's lookups to the next tile's. With a power of two, the same lookup of
/// every tile would fall into the same set of the cache, and they would evict each other.
const TILE_BYTES: usize = MOST_LOOKUPS * VECTOR + 704;

/// So many bytes that every `u16` is a place in bounds. The compiler sees that, so the hot loop
/// has no bounds check and needs no `unsafe`.
pub const BYTES: usize = (1 << 16) + MOST_TILES * TILE_BYTES;

fn place(index: usize) -> u16 {
    const { assert!(MOST_LOOKUPS * VECTOR <= 1 << 16) };
    (index * VECTOR) as u16
}

/// How to make a lookup: from an earlier one, and one more diagonal. Lookup 0 is for the empty
/// value, and a segment's recipes make lookups 1, 2, 3 and so on.
#[derive(Clone, Copy)]
pub struct Recipe {
    earlier: u16,
    diagonal: u8,
}

/// Gives each field value of a segment the place of its lookup.
pub struct Numbering {
    /// The bits in use in each field.
    field_bits: u32,
    /// For each field and value, its place in the current segment.
    places: Vec<Option<u16>>,
    /// The entries of `places` that the current segment has filled, and their recipes.
    seen: Vec<(usize, Recipe)>,
}

impl Numbering {
    pub fn new(geometry: &Geometry) -> Self {
        let field_bits = (2 * geometry.board.size().get()).div_ceil(FIELDS as u32);
        let mut places = vec![None; FIELDS << field_bits];
        (0..FIELDS).for_each(|field| places[field << field_bits] = Some(place(0)));
        Self { field_bits, places, seen: vec![] }
    }

    /// Replaces field values by places, for as many masks as one segment has lookups for. Returns how
    /// many those are, and the segment's recipes.
    pub fn segment<'a>(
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

    /// Gives a new value a lookup, which is made from that of the value without its highest bit.
    #[cold]
    fn add(&mut self, entry: usize, field: usize, value: u16) -> u16 {
        let last_bit = value.ilog2();
        let earlier = self.place_of(field, value ^ 1 << last_bit);
        self.seen.push((entry, Recipe { earlier, diagonal: 16 * field as u8 + last_bit as u8 }));
        *self.places[entry].insert(place(self.seen.len()))
    }
}

/// The lookups of one segment, for up to [`MOST_TILES`] tiles.
pub struct Lookups<'a>(pub &'a mut [u8; BYTES]);

impl Lookups<'_> {
    #[inline(always)]
    fn bytes(&mut self, place: u16, tile: usize) -> &mut [u8; VECTOR] {
        self.0[usize::from(place) + tile * TILE_BYTES..].first_chunk_mut().expect("see BYTES")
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
