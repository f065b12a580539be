//! Published counts. They check answers and never supply one.

use super::Board;
use crate::error::Error;

/// Q(n), from the sources in [`published_source`].
const SOLUTIONS: [u128; 30] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
    2_564_269_152_506_723_832,
    28_898_919_943_828_158_328,
];

/// The board whose count has had no second computation, so that either side may be wrong.
const SINGLE_SOURCE: u32 = 29;

/// Solutions that differ under rotation and reflection: OEIS A002562, after the empty board.
const DISTINCT: [u128; 28] = [
    1,
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1_787,
    9_233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

/// How a finished count compares with the published one.
///
/// A count that contradicts a confirmed value is no result but an [`Error::Mismatch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// It is the published count.
    Matches,
    /// Nothing is published to compare it with.
    Unpublished,
    /// It differs from this published count, which has only been computed once.
    Disputes(u128),
    /// The board has constraints, so the count is not Q(n) and is compared with nothing.
    Constrained,
}

/// The published number of solutions for a board, if there is one.
///
/// ```
/// assert_eq!(nq_par::published_count(8), Some(92));
/// assert_eq!(nq_par::published_count(32), None);
/// ```
pub fn published_count(n: u32) -> Option<u128> {
    SOLUTIONS.get(n as usize).copied()
}

/// Where the [`published_count`] of a board comes from.
pub fn published_source(n: u32) -> Option<&'static str> {
    match n {
        ..=27 => Some("OEIS A000170"),
        28 => Some("SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens on GitHub"),
        SINGLE_SOURCE => Some("peterallenwebb/pnqueens on GitHub"),
        _ => None,
    }
}

pub(crate) fn verify(board: &Board, counted: u128) -> Result<Check, Error> {
    let n = board.size().get();
    match published_count(n) {
        _ if !board.is_free() => Ok(Check::Constrained),
        None => Ok(Check::Unpublished),
        Some(published) if published == counted => Ok(Check::Matches),
        Some(published) if n == SINGLE_SOURCE => Ok(Check::Disputes(published)),
        Some(published) => Err(Error::Mismatch { n, counted, published }),
    }
}

pub(crate) fn published_distinct(n: u32) -> Option<u128> {
    DISTINCT.get(n as usize).copied()
}

pub(crate) fn verify_distinct(n: u32, counted: u128) -> Result<(), Error> {
    match published_distinct(n) {
        Some(published) if published != counted => Err(Error::Mismatch { n, counted, published }),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;

    fn free(n: u32) -> Board {
        Board::free(Size::new(n).unwrap())
    }

    #[test]
    fn a_wrong_count_fails_and_names_both_numbers() {
        let error = verify(&free(8), 91).unwrap_err();
        assert!(error.to_string().contains("counted 91, but the published value is 92"));
        assert!(!error.is_usage());
        assert!(verify_distinct(8, 11).is_err());
    }

    #[test]
    fn a_count_with_one_source_is_only_disputed() {
        assert_eq!(verify(&free(29), 1).unwrap(), Check::Disputes(SOLUTIONS[29]));
        assert!((0..=32).all(|n| published_source(n).is_some() == published_count(n).is_some()));
        assert_eq!(verify(&free(30), 1).unwrap(), Check::Unpublished);
    }
}
