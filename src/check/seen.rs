//! The different valid solutions of a text. They are kept whole, so that none is taken for another.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{CheckError, Result};

/// The most numbers in `records`: 1 GiB. So a place in it fits a `u32`.
const MOST_WORDS: usize = 1 << 28;

#[derive(Default)]
pub struct Seen {
    /// For each solution its rows, packed into words, and then its line.
    records: Vec<u32>,
    /// Where each record begins.
    places: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// The solution in hand.
    words: Vec<u32>,
}

fn packed(x: &[u32]) -> impl Iterator<Item = u32> {
    let bits = x.len().max(2).next_power_of_two().ilog2();
    let pack = move |rows: &[u32]| rows.iter().fold(0, |word, row| word << bits | row);
    x.chunks((32 / bits) as usize).map(pack)
}

impl Seen {
    fn line_of(&self, words: &[u32]) -> Option<u32> {
        let is_it = |&place: &u32| self.records[place as usize..].starts_with(words);
        let place = self.places.find(self.hasher.hash_one(words), is_it)?;
        Some(self.records[*place as usize + words.len()])
    }

    pub fn contains(&self, x: &[u32]) -> bool {
        self.line_of(&Vec::from_iter(packed(x))).is_some()
    }

    /// Adds a solution, or gives the line on which it first came.
    pub fn add(&mut self, x: &[u32], line: u32) -> Result<Option<u32>> {
        self.words.clear();
        self.words.extend(packed(x));
        if let Some(first_line) = self.line_of(&self.words) {
            return Ok(Some(first_line));
        }
        let Self { records, places, hasher, words } = self;
        let hash = |&place: &u32| hasher.hash_one(&records[place as usize..][..words.len()]);
        let has_room =
            records.len() + words.len() < MOST_WORDS && places.try_reserve(1, hash).is_ok();
        if !has_room || records.try_reserve(words.len() + 1).is_err() {
            return Err(CheckError::TooManySolutions { most: places.len() });
        }
        // There is room, so nothing is hashed again.
        places.insert_unique(hasher.hash_one(&words[..]), records.len() as u32, |_| 0);
        records.extend(words.iter().copied().chain([line]));
        Ok(None)
    }
}
