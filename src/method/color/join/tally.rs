//! Tallies: for each stream class and each lane, the number of disjoint pairs.
//!
//! The kernel adds to bytes. Soon after one reaches 128 its whole strip spills into 32-bit counters,
//! and those are checked. So a tally is exact, or the count fails.

use std::borrow::Cow;
use std::ops::Range;

use super::{LANES, WorkError, WorkResult};

/// A byte at or above this makes its strip spill.
pub const SPILL_AT: u8 = 128;

/// A stream class's tallies, one for each lane.
pub type Strip = [u8; LANES];

/// A tally is its byte, below [`SPILL_AT`], plus what has spilled.
#[derive(Default)]
pub struct Tallies<'a> {
    pub bytes: Cow<'a, [Strip]>,
    pub spills: Spills,
}

/// The wide counters of the few strips that need them.
#[derive(Clone, Default)]
pub struct Spills {
    /// For each class, 0 or one more than its place in `wide`. Empty until the first spill.
    places: Vec<u32>,
    wide: Vec<[u32; LANES]>,
}

impl Spills {
    /// Moves a strip into its wide counters.
    pub fn take(&mut self, class: usize, bytes: &mut Strip) -> WorkResult<()> {
        self.places.resize(self.places.len().max(class + 1), 0);
        if self.places[class] == 0 {
            self.wide.push([0; LANES]);
            self.places[class] = self.wide.len() as u32; // At most one for each `u16` class.
        }
        let counters = &mut self.wide[self.places[class] as usize - 1];
        let mut wrapped = false;
        for (counter, byte) in counters.iter_mut().zip(std::mem::replace(bytes, [0; LANES])) {
            *counter = counter.wrapping_add(byte.into());
            wrapped |= *counter < byte.into();
        }
        if wrapped { Err(WorkError::Overflow) } else { Ok(()) }
    }

    fn get(&self, class: usize) -> Option<&[u32; LANES]> {
        let place = self.places.get(class)?.checked_sub(1)?;
        Some(&self.wide[place as usize])
    }
}

impl Tallies<'_> {
    /// Becomes a copy of `other`, in the memory that it has if that is enough.
    pub fn keep(&mut self, other: &Tallies) {
        other.bytes[..].clone_into(self.bytes.to_mut());
        self.spills = other.spills.clone();
    }

    /// A class's tallies, with what has spilled.
    pub fn exact(&self, class: usize) -> [u64; LANES] {
        let spilled = self.spills.get(class).unwrap_or(&[0; LANES]);
        std::array::from_fn(|lane| u64::from(spilled[lane]) + u64::from(self.bytes[class][lane]))
    }

    /// For each lane, the sum of products of our tallies for `classes` with those of `other` for
    /// as many classes from `other_first` on.
    #[inline(always)]
    pub fn dot(&self, classes: Range<usize>, other: &Tallies, other_first: usize) -> [u128; LANES] {
        // At most 2¹⁶ products, each below 2¹⁴: neither they nor their sums can wrap.
        let mut narrow = [0u32; LANES];
        let mut sums = [0; LANES];
        for (ours, theirs) in classes.zip(other_first..) {
            if self.spills.get(ours).is_none() && other.spills.get(theirs).is_none() {
                let (x, y) = (&self.bytes[ours], &other.bytes[theirs]);
                for lane in 0..LANES {
                    narrow[lane] += u32::from(u16::from(x[lane]) * u16::from(y[lane]));
                }
            } else {
                let (x, y) = (self.exact(ours), other.exact(theirs));
                for lane in 0..LANES {
                    sums[lane] += u128::from(x[lane]) * u128::from(y[lane]);
                }
            }
        }
        std::array::from_fn(|lane| sums[lane] + u128::from(narrow[lane]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tallies whose every byte is `byte`, after a spill of 255 on top of `wide`.
    fn tallies(classes: usize, byte: u8, wide: Option<u32>) -> WorkResult<Tallies<'static>> {
        let mut spills = Spills::default();
        for (class, wide) in (0..classes).filter_map(|class| Some((class, wide?))) {
            spills.take(class, &mut [0; LANES])?;
            spills.wide[class] = [wide; LANES];
            spills.take(class, &mut [255; LANES])?;
        }
        Ok(Tallies { bytes: vec![[byte; LANES]; classes].into(), spills })
    }

    #[test]
    fn a_full_wide_counter_fails_instead_of_wrapping() {
        let fullest = tallies(1, 127, Some(u32::MAX - 255)).unwrap();
        assert_eq!(fullest.exact(0), [u64::from(u32::MAX) + 127; LANES]);
        assert_eq!(tallies(1, 0, Some(u32::MAX - 254)).err(), Some(WorkError::Overflow));
    }

    #[test]
    fn the_dot_product_is_exact_at_the_limit_of_every_width() {
        let classes = 1 << 16;
        let narrow = tallies(classes, SPILL_AT - 1, None).unwrap();
        let wide = tallies(classes, SPILL_AT - 1, Some(u32::MAX - 255)).unwrap();
        let (small, large) = (127, u128::from(u32::MAX) + 127);
        assert_eq!(narrow.dot(0..classes, &narrow, 0), [(small * small) << 16; LANES]);
        assert_eq!(narrow.dot(0..classes, &wide, 0), [(small * large) << 16; LANES]);
        assert_eq!(wide.dot(0..classes, &wide, 0), [(large * large) << 16; LANES]);
    }
}
