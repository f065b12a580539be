//! Sets aside the parts of a text that are about other boards.

use itertools::Itertools;

use super::lines::Line;
use super::totals::sizes;

/// If the sample names several sizes, this empties each line from the name of another to that of
/// `n`. A line with no number but the size stays, since that number could be a total.
pub fn only_ours(sample: &[Line], n: u32) -> impl FnMut(&mut Line) + Clone + use<> {
    let has_several = !sample.iter().flat_map(|line| sizes(&line.text)).all_equal();
    let mut is_ours = true;
    move |line| {
        let named = if has_several { sizes(&line.text).collect() } else { vec![] };
        is_ours = if named.is_empty() { is_ours } else { named.contains(&n.into()) };
        let numbers =
            line.text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
        if !is_ours && (named.is_empty() || numbers.count() > 1) {
            line.text.clear();
        }
    }
}
