//! The classic mistakes that give a wrong total.

use crate::board::{Constraints, Square, published_distinct};
use crate::check::total;
use crate::run::Options;

/// For each n from 0, the total if only one of the two diagonals is checked (OEIS A099152).
const WITH_ONE_DIAGONAL: [i128; 13] =
    [1, 1, 1, 3, 7, 23, 83, 405, 2113, 12_657, 82_297, 596_483, 4_698_655];

/// The mistake that gives the `stated` total of a free board in place of the `right` one.
pub fn explain(n: u32, stated: i128, right: i128, options: &Options) -> Option<&'static str> {
    let factorial = (1..=n.into()).try_fold(1, i128::checked_mul);
    let in_middle = Constraints::new().queen(Square::new(n / 2, 0));
    Some(match stated {
        _ if !options.constraints.is_empty() || stated == 0 || stated == right => return None,
        1 if right > 1 => "the search stops at its first solution",
        _ if n > 4 && published_distinct(n) == Some(stated as u128) => {
            "only the solutions that differ under rotation and reflection are counted"
        }
        _ if right / 2 == stated => {
            "half of the solutions are counted, as when half of the first column is searched and the count is not doubled"
        }
        _ if right * 2 == stated => "every solution is counted twice",
        _ if [(right as u32).into(), (right as i32).into()].contains(&stated) => {
            "the counter has overflowed at 32 bits"
        }
        _ if factorial == Some(stated) => {
            "no diagonal is checked, since the total is n! (n factorial)"
        }
        _ if WITH_ONE_DIAGONAL.get(n as usize) == Some(&stated) => {
            "only one of the two diagonals is checked"
        }
        // Those that begin in the middle row are counted only if they may explain the total.
        _ if n.is_multiple_of(2) || !(right / 3..2 * right).contains(&stated) => return None,
        _ => match total(n, &options.clone().constraints(in_middle), false).ok()?? as i128 {
            middle if right + middle == stated => {
                "the middle row is doubled, though it is its own mirror image"
            }
            middle if right - middle == stated => {
                "the solutions that begin in the middle row are left out"
            }
            middle if right + middle == 2 * stated => {
                "only half of the first column is searched, with the middle row, and the mirror images are not added"
            }
            _ => return None,
        },
    })
}
