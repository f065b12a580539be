//! The work goes in *column passes*, one for each C. First one color is searched, and its tallies
//! are kept. Then the other is searched, and its tallies are multiplied with the kept ones as they
//! come. On an even board a pass may serve C's twin as well, with the same kept tallies.
//!
//! Then only the sum of the two fresh tallies is needed. On a free board one search finds it: the
//! mirror image of the twin has the same D, and the same C but for column 0, which has moved to
//! column n. So its seeds just join the others, and the bins are twice as full.

use std::collections::HashMap;

use super::{Choice, Column, Parity, StarTerms, twin};

/// The work for one C.
pub struct ColumnPass<'a> {
    /// The color whose tallies are kept.
    pub kept_color: Parity,
    /// A choice of C, and then its twin if the two share the kept tallies.
    pub c: Vec<&'a Choice<Column>>,
    /// Whether one search of the other color serves both.
    pub is_joint: bool,
}

impl<'a> ColumnPass<'a> {
    /// A term's twin has the twins of both its C and its D. So two choices of C share a pass only if every D
    /// has its twin in the batch, and all twins have the same keys and factors: then the weights
    /// of one C's terms are those of the other's.
    pub fn all(terms: StarTerms<'a>) -> Vec<Self> {
        let size = terms.board.size();
        let lines = |choice: &Choice<Column>| choice.lines(Parity::Even);
        let twins_in = |list: &'a [Choice<Column>]| {
            let by_lines: HashMap<u32, _> =
                list.iter().map(|choice| (lines(choice).bits(), choice)).collect();
            move |choice: &Choice<Column>| {
                let other = *by_lines.get(&twin(size, lines(choice)).bits())?;
                ((other.key, other.factor) == (choice.key, choice.factor)).then_some(other)
            }
        };
        let (twin_of_c, twin_of_d) = (twins_in(terms.c), twins_in(terms.d));
        let has_twins = !size.is_odd() && terms.d.iter().all(|d| twin_of_d(d).is_some());
        let pass = |c| {
            // The color that lacks column 0.
            let shared = if lines(c).bits() & 1 == 1 { Parity::Odd } else { Parity::Even };
            let other = twin_of_c(c).filter(|_| has_twins && terms.is_open(shared));
            let (kept_color, c) = match other {
                Some(other) if lines(other).bits() < lines(c).bits() => return None,
                Some(other) if lines(other) != lines(c) => (shared, vec![c, other]),
                _ => (terms.heavier.other(), vec![c]),
            };
            Some(Self { kept_color, is_joint: c.len() == 2 && terms.board.is_free(), c })
        };
        terms.c.iter().filter_map(pass).collect()
    }

    /// The searches that a seed group of the other color takes.
    pub fn searches(&self) -> usize {
        if self.is_joint { 1 } else { self.c.len() }
    }
}
