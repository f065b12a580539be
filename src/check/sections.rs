//! Sets aside the parts of a text that are about other boards.

use itertools::Itertools;

use super::lines::Line;
use super::totals::{scan, sizes};
use super::words::{names_a_total, words};
use crate::board::published_count;

/// If the sample names several sizes, this empties the lines from the name of another to that of `n`.
/// A total that fits neither board stays, and so does a last line such as `n = 1`, which may be one.
pub fn only_ours(sample: &[Line], n: u32) -> impl FnMut(&mut Line) + use<> {
    let last = sample.last().filter(|line| scan(&line.text, None).count() == 1);
    let lines = &sample[..sample.len() - usize::from(last.is_some())];
    let has_several = !lines.iter().flat_map(|line| sizes(&line.text)).all_equal();
    let mut size = n;
    move |line| {
        let named = if has_several { sizes(&line.text).collect() } else { vec![] };
        size = if named.contains(&n) { n } else { *named.last().unwrap_or(&size) };
        if size != n {
            let totals = [size, n].map(|size| published_count(size).map(|total| total as i128));
            let numbers = scan(&line.text, totals[0]).map(|(value, _)| value).collect_vec();
            let fits =
                numbers.len() <= named.len() || numbers.iter().any(|value| totals.contains(value));
            if fits || !words(&line.text).any(names_a_total) {
                line.text.clear();
            }
        }
    }
}
