//! A layer: all terms in which A has k rows, with the weights that stand for the eight symmetries.
//!
//! Stored checkpoints depend on every key and weight here. `docs/checkpoints.md` states them, and
//! they must never change: a better order needs a new name in the plan.

use std::ops::Range;

use super::lines::{Column, Parity, Row, Rows, spread};
use super::terms::{Choice, THIRDS, Terms};
use crate::board::{Size, ones};

/// The name of the order of keys: by [`spread`], then by mask.
pub const ORDER: &str = "spread";

/// The layers that a count needs.
///
/// For even n a mirror swaps the colors, so the upper half of the layers repeats the lower half.
/// The others left out are empty. From the board's center, Σ(r+c)² + Σ(r−c)² = 2(Σr² + Σc²) over
/// a color's q queens. On distinct diagonals, each sum on the left is at least q(q²−1)/3, and over
/// all n queens Σr² = Σc² = n(n²−1)/12. So 2q(q²−1) ≤ n(n²−1).
pub fn needed(size: Size) -> impl Iterator<Item = u32> {
    let n = size.get();
    let last = if size.is_odd() { n.div_ceil(2) } else { n / 4 };
    (n % 2..=last).filter(move |k| {
        let even = 2 * k - n % 2;
        let q = even.max(n - even);
        2 * (q.pow(3) - q) <= n.pow(3) - n
    })
}

/// The lists from which a layer's terms take their choices.
#[derive(Debug)]
pub struct Layer {
    size: Size,
    a: Vec<Choice<Row>>,
    b: Vec<Choice<Row>>,
    c: Vec<Choice<Column>>,
    d: Vec<Choice<Column>>,
}

/// A set of lines of one parity. Bit i is the i-th such line.
type Subset = u32;

/// The subsets with `k` of `lines` members, in the order of keys.
fn subsets(lines: u32, k: u32) -> Vec<Subset> {
    let mut sets: Vec<Subset> = (0..1 << lines).filter(|set: &u32| set.count_ones() == k).collect();
    sets.sort_by_cached_key(|&set| spread(set));
    sets
}

fn reversed(set: Subset, lines: u32) -> Subset {
    set.reverse_bits().unbounded_shr(32 - lines)
}

fn choice<Axis: Copy>(size: Size, parity: Parity, set: Subset) -> Choice<Axis> {
    Choice::new(size, parity, ones(set).map(|i| 1 << (2 * i + parity as u32)).sum())
}

/// Every subset of `k` lines of one parity, unranked.
fn free_choices<Axis: Copy>(size: Size, parity: Parity, k: u32) -> Vec<Choice<Axis>> {
    let lines = parity.lines(size).count_ones();
    subsets(lines, k).into_iter().map(|set| choice(size, parity, set)).collect()
}

impl Layer {
    pub fn new(size: Size, k: u32) -> Self {
        match size.get() {
            // The symmetries of the empty board all coincide, so it has none to break.
            0 => Self::slice(size, Rows::from_bits(0)).expect("no rows are balanced"),
            _ if size.is_odd() => Self::of_odd_board(size, k),
            _ => Self::of_even_board(size, k),
        }
    }

    /// The symmetries permute the keys of A, reversed B, C and reversed D, so A's may be the
    /// largest. The middle layer is its own mirror image, with every set complemented. There a
    /// set shares its key with its complement, and A is the smaller mask of the two.
    fn of_even_board(size: Size, k: u32) -> Self {
        fn ranked<Axis: Copy>(
            size: Size,
            parity: Parity,
            keyed: &[(u32, Subset)],
        ) -> Vec<Choice<Axis>> {
            let lines = size.get() / 2;
            let orient = |set| if parity == Parity::Odd { reversed(set, lines) } else { set };
            let rank = |&(key, set)| Choice { key: Some(key), ..choice(size, parity, orient(set)) };
            keyed.iter().map(rank).collect()
        }
        let lines = size.get() / 2;
        let complement = |set: Subset| set ^ ((1 << lines) - 1);
        let is_middle = 2 * k == lines;
        let leaders =
            subsets(lines, k).into_iter().filter(|&set| !is_middle || set < complement(set));
        let leaders: Vec<(u32, Subset)> = (0..).zip(leaders).collect();
        let all: Vec<(u32, Subset)> = if is_middle {
            leaders.iter().flat_map(|&(key, set)| [(key, set), (key, complement(set))]).collect()
        } else {
            leaders.clone()
        };
        let a = ranked(size, Parity::Even, &leaders);
        Self {
            size,
            a: a.into_iter().map(|a| Choice { factor: 8 * THIRDS, ..a }).collect(),
            b: ranked(size, Parity::Odd, &all),
            c: ranked(size, Parity::Even, &all),
            d: ranked(size, Parity::Odd, &all),
        }
    }

    /// One mirror reverses A and the other C, so each may be no larger than its reverse. The
    /// transposition swaps them, so A's key may be the larger. B and D stay free.
    fn of_odd_board(size: Size, k: u32) -> Self {
        fn ranked<Axis: Copy>(size: Size, k: u32, factor: u32) -> Vec<Choice<Axis>> {
            let lines = size.get().div_ceil(2);
            let leaders = subsets(lines, k).into_iter().filter(|&set| set <= reversed(set, lines));
            let rank = |(key, set)| Choice {
                key: Some(key),
                factor: if set == reversed(set, lines) { factor } else { 2 * factor },
                ..choice(size, Parity::Even, set)
            };
            (0..).zip(leaders).map(rank).collect()
        }
        Self {
            size,
            a: ranked(size, k, 2 * THIRDS),
            b: free_choices(size, Parity::Odd, k - 1),
            c: ranked(size, k, 1),
            d: free_choices(size, Parity::Odd, k - 1),
        }
    }

    /// The terms whose even squares hold the queens of these rows, each counted once.
    ///
    /// `None` if no solution has them. The even rows hold A's queens, and the others in odd
    /// columns. The odd columns hold those others, and B's. So |A| − |B| = n mod 2.
    pub fn slice(size: Size, rows: Rows) -> Option<Self> {
        let [a, b] = [Parity::Even, Parity::Odd].map(|parity| rows.bits() & parity.lines(size));
        (a.count_ones() == b.count_ones() + size.get() % 2).then(|| Self {
            size,
            a: vec![Choice { factor: THIRDS, ..Choice::new(size, Parity::Even, a) }],
            b: vec![Choice::new(size, Parity::Odd, b)],
            c: free_choices(size, Parity::Even, a.count_ones()),
            d: free_choices(size, Parity::Odd, b.count_ones()),
        })
    }

    pub fn k(&self) -> u32 {
        self.a[0].lines(Parity::Even).len()
    }

    pub fn terms(&self) -> Terms<'_> {
        Terms { size: self.size, a: &self.a, b: &self.b, c: &self.c, d: &self.d }
    }

    /// The positions of A, and of B. For even n, B's position is its key.
    pub fn positions(&self) -> (usize, usize) {
        (self.a.len(), self.b.len() / self.choices_per_position())
    }

    /// 2 where a set and its complement share a key, else 1.
    fn choices_per_position(&self) -> usize {
        if self.size.is_odd() { 1 } else { self.b.len() / self.a.len() }
    }

    /// The terms with A and B at these positions.
    pub fn rectangle(&self, a: Range<usize>, b: Range<usize>) -> Terms<'_> {
        let shared = self.choices_per_position();
        Terms { a: &self.a[a], b: &self.b[b.start * shared..b.end * shared], ..self.terms() }
    }
}
