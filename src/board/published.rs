//! Published counts. They check answers and never supply one.

/// Q(n), from the sources in [`published_source`].
#[rustfmt::skip]
const SOLUTIONS: [u128; 30] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2_680, 14_200, 73_712, 365_596, 2_279_184, 14_772_512,
    95_815_104, 666_090_624, 4_968_057_848, 39_029_188_884, 314_666_222_712, 2_691_008_701_644,
    24_233_937_684_440, 227_514_171_973_736, 2_207_893_435_808_352, 22_317_699_616_364_044,
    234_907_967_154_122_528, 2_564_269_152_506_723_832, 28_898_919_943_828_158_328,
];

/// The board whose count has had no second computation, so that either side may be wrong.
pub(crate) const SINGLE_SOURCE: u32 = 29;

/// Solutions that differ under rotation and reflection: OEIS A002562, after the empty board.
#[rustfmt::skip]
const DISTINCT: [u128; 28] = [
    1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1_787, 9_233, 45_752, 285_053, 1_846_955, 11_977_939,
    83_263_591, 621_012_754, 4_878_666_808, 39_333_324_973, 336_376_244_042, 3_029_242_658_210,
    28_439_272_956_934, 275_986_683_743_434, 2_789_712_466_510_289, 29_363_495_934_315_694,
];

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

pub(crate) fn published_distinct(n: u32) -> Option<u128> {
    DISTINCT.get(n as usize).copied()
}
