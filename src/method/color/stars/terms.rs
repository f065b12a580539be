//! Terms as the star search sees them.
//!
//! The search wants many choices of A and B, to fill its stars, and all choices of D, which it gets
//! at no extra cost. It takes one C at a time, so that list may be short. A unit's short list is its
//! first, and its second is never cut. So the board is transposed, and the unit's four lists become
//! our C, D, A and B, in that order. It is then C that has the largest key, which is why
//! [`StarTerms`] are not [`Terms`].
//!
//! Terms whose lists of columns are already whole, as in a slice, are not transposed.

use std::ops::Range;

use super::{Board, Choice, Column, Parity, Row, Terms, admitted, weight};

/// Choices of C share their search plans, at the price of some work on terms with no weight. Their
/// numbers of terms may differ by this share, divided by the choices of D: the more of those a
/// search serves, the less its plan matters.
const SHARING: f64 = 15.0;

/// When a batch is halved, the heavier color keeps up to so many times as many row sets as the lighter.
/// Its stars cost several times as much, so it gains more from the arms that a long list gives.
const HEAVIER_SETS: usize = 8;

/// Every term that takes one choice from each list. Keys ascend in each.
#[derive(Clone, Copy)]
pub struct StarTerms<'a> {
    pub board: &'a Board,
    /// If so, C has the largest key of a term. Otherwise A has.
    pub is_transposed: bool,
    /// The color with more queens, which transposing does not change.
    pub heavier: Parity,
    pub a: &'a [Choice<Row>],
    pub b: &'a [Choice<Row>],
    pub c: &'a [Choice<Column>],
    pub d: &'a [Choice<Column>],
}

impl<'a> StarTerms<'a> {
    /// Lends `work` the terms of a unit, transposed if they should be.
    pub fn lend<T>(terms: Terms, work: impl FnOnce(StarTerms) -> T) -> T {
        let (Terms { board, a, b, c, d, .. }, heavier) = (terms, terms.heavier_color());
        if !terms.keeps_shapes_together {
            return work(StarTerms { board, is_transposed: false, heavier, a, b, c, d });
        }
        let rows = [c, d].map(|list| Vec::from_iter(list.iter().map(Choice::transposed)));
        let columns = [a, b].map(|list| Vec::from_iter(list.iter().map(Choice::transposed)));
        let ([a, b], [c, d]) = (&rows, &columns);
        work(StarTerms { board: &board.transposed(), is_transposed: true, heavier, a, b, c, d })
    }

    /// The terms with or without a weight.
    pub fn len(&self) -> f64 {
        (self.a.len() * self.b.len()) as f64 * (self.c.len() * self.d.len()) as f64
    }

    /// Parts the choices of C into stretches that admit nearly the same row sets, and so can share
    /// their trees.
    pub fn split_by_c(self) -> Vec<Self> {
        if !self.is_transposed {
            return vec![self];
        }
        let for_c = |c: &Choice<Column>| Self {
            a: admitted(c, self.a),
            b: admitted(c, self.b),
            d: admitted(c, self.d),
            ..self
        };
        let (mut parts, mut rest) = (vec![], self.c);
        while let Some(first) = rest.first() {
            let most = for_c(first).len() * (1.0 + SHARING / for_c(first).d.len().max(1) as f64);
            let (c, later) = rest.split_at(rest.partition_point(|c| for_c(c).len() <= most));
            parts.push(Self { c, ..for_c(&c[c.len() - 1]) });
            rest = later;
        }
        parts.retain(|part| part.len() > 0.0);
        parts
    }

    /// The same terms as two parts with fewer row sets. A or B must have several. Sets of one key stay
    /// together where possible, since they share their shapes.
    pub fn halves(self) -> [Self; 2] {
        fn halves(list: &[Choice<Row>]) -> [&[Choice<Row>]; 2] {
            let between_keys = (1..list.len()).filter(|&cut| list[cut - 1].key != list[cut].key);
            let cut = between_keys.min_by_key(|cut| cut.abs_diff(list.len() / 2));
            list.split_at(cut.unwrap_or(list.len() / 2)).into()
        }
        // The even color searches B, and the odd one A.
        let queens = |color| self.a[0].lines(color).len() + self.b[0].lines(color).len();
        let weighted = |list: &[Choice<Row>], color: Parity| {
            list.len() * if queens(color) < queens(color.other()) { HEAVIER_SETS } else { 1 }
        };
        let cuts_a = weighted(self.a, Parity::Odd) > weighted(self.b, Parity::Even);
        if self.a.len() > 1 && (cuts_a || self.b.len() == 1) {
            return halves(self.a).map(|a| Self { a, ..self });
        }
        halves(self.b).map(|b| Self { b, ..self })
    }

    /// Whether all squares of a color are open, so that its tallies depend on shapes alone.
    pub fn is_open(&self, color: Parity) -> bool {
        let size = self.board.size();
        let squares = |row| color.squares_in(size, row);
        (0..size.get()).all(|row| squares(row) & !self.board.open_columns(row) == 0)
    }

    /// The weights of the terms with one C.
    pub fn weights(self, c: &'a Choice<Column>) -> Weights<'a> {
        let places = |key| {
            [self.d.partition_point(|d| d.key < key), self.d.partition_point(|d| d.key <= key)]
        };
        let ends = self.a.iter().map(|a| places(if self.is_transposed { c.key } else { a.key }));
        Weights { terms: self, c, ends: ends.collect() }
    }
}

pub struct Weights<'a> {
    terms: StarTerms<'a>,
    c: &'a Choice<Column>,
    /// For each A, how many choices of D have less than the largest key, and how many have no more.
    ends: Vec<[usize; 2]>,
}

impl Weights<'_> {
    /// The stretches of D whose terms with this pair of A and B have one weight, in thirds.
    #[inline(always)]
    pub fn along_d(&self, pair: u32) -> [(Range<usize>, u32); 2] {
        let (terms, width) = (&self.terms, self.terms.b.len() as u32);
        let (a, b) = ((pair / width) as usize, (pair % width) as usize);
        let ([below, tied], a, b) = (self.ends[a], &terms.a[a], &terms.b[b]);
        let mut stretches = [(0..below, 0), (below..tied, 0)];
        for (places, thirds) in &mut stretches {
            if let Some(d) = terms.d[places.clone()].first() {
                // `weight` takes the choices in the order of the unit.
                *thirds = if terms.is_transposed {
                    weight(self.c, d, a, b)
                } else {
                    weight(a, b, self.c, d)
                };
            }
        }
        stretches
    }
}

#[test]
fn splitting_and_transposing_keep_the_weights_of_a_layer() {
    use itertools::iproduct;

    use crate::method::Method::{ColorJoin, ColorStars};
    let thirds_in_parts = |terms: StarTerms| {
        let parts = terms.split_by_c().into_iter().flat_map(StarTerms::halves);
        let stretches = parts.flat_map(|part| {
            let pairs = iproduct!(part.c, 0..(part.a.len() * part.b.len()) as u32);
            pairs.flat_map(move |(c, pair)| part.weights(c).along_d(pair))
        });
        stretches.map(|(d, thirds)| d.len() as u32 * thirds).sum::<u32>()
    };
    for (n, method) in iproduct!([13, 14, 16], [ColorStars, ColorJoin]) {
        let plan = method.kernel().unwrap().plan(crate::board::free(n), 1);
        for layer in plan.layer_terms().flatten() {
            let all = iproduct!(layer.a, layer.b, layer.c, layer.d);
            let thirds = all.map(|(a, b, c, d)| weight(a, b, c, d)).sum();
            assert_eq!(StarTerms::lend(layer, thirds_in_parts), thirds, "n={n} {method}");
        }
    }
}
