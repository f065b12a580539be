//! An order of the numbers below a limit in which every stretch is spread over the whole range.
//!
//! Work taken in this order is of a typical mix from the start, so its pace predicts the rest.

/// The fractional part of the golden ratio: the jump whose multiples bunch least.
pub const GOLDEN: f64 = 0.618_033_988_749_895;

/// Yields each of `0..len` once, in constant memory.
pub fn scatter(len: u64) -> impl Iterator<Item = u64> {
    fn gcd(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    // A jump with no factor in common with `len` visits every number before it repeats.
    let jump = ((len as f64 * GOLDEN) as u64..len).find(|&jump| gcd(len, jump) == 1).unwrap_or(1);
    (1..=len).map(move |step| (u128::from(step) * u128::from(jump) % u128::from(len)) as u64)
}

#[test]
fn every_number_comes_exactly_once() {
    assert!((0..300).all(|len| itertools::sorted(scatter(len)).eq(0..len)));
}
