//! Predicts the sizes of classes and the time of terms, without listing anything.
//!
//! The predictions size memory, weigh progress and guide samples. No count and no saved plan
//! depends on them, so they can be fitted again at any time.

use super::{Choice, Column, Parity, Row, Terms};

/// The mean number of placements in a class of these rows and columns.
///
/// Two queens clash if they are as many rows apart as columns. Taking the pairs as independent is
/// right to within about a fifth.
pub fn class_size(color: Parity, rows: &[Choice<Row>], columns: &[Choice<Column>]) -> f64 {
    let same_gap = gaps(color, rows).into_iter().zip(gaps(color, columns));
    let safe = 1.0 - same_gap.map(|(rows, columns)| rows * columns).sum::<f64>();
    arrangements(1..=rows[0].lines(color).len(), safe).last().unwrap_or(1.0).max(1.0)
}

/// The share of pairs of lines that are each distance apart, in a sample of the sets.
fn gaps<Axis: Copy>(color: Parity, sets: &[Choice<Axis>]) -> [f64; 16] {
    let mut pairs = [0; 16];
    for set in sets.iter().step_by(sets.len().div_ceil(32)) {
        let lines = set.lines(color).bits();
        (1..16).for_each(|gap| pairs[gap] += (lines & lines >> (2 * gap)).count_ones());
    }
    let all = pairs.iter().sum::<u32>().max(1);
    pairs.map(|pairs| f64::from(pairs) / f64::from(all))
}

/// The ways to place one queen, two queens and so on, if each has so many squares to choose from
/// and is `safe` from an earlier queen with that chance.
pub fn arrangements(choices: impl Iterator<Item = u32>, safe: f64) -> impl Iterator<Item = f64> {
    choices.scan((1.0, 1.0), move |(ways, safe_from_all), choices| {
        *ways *= f64::from(choices) * *safe_from_all;
        *safe_from_all *= safe;
        Some(*ways)
    })
}

/// About the seconds to test the halves of a term in pairs as `color-join` does, on a core of 2020.
///
/// A stream placement has a fixed cost, and one for each table placement that its pivots leave.
/// The more queens it has, the more pivots.
pub fn pairing_seconds(layer: Terms) -> f64 {
    let color = |color| {
        let stream = class_size(color, layer.rows_for_d(color), layer.d);
        let table = class_size(color, layer.rows_for_c(color), layer.c);
        let queens = layer.rows_for_d(color)[0].lines(color).len();
        let crowding = f64::from(queens) / f64::from(layer.size().get().max(1));
        let left = (0..queens).fold(table, |left, _| left * (1.0 - 1.45 * crowding).max(0.2));
        stream * (0.11e-9 + 0.005e-9 * left)
    };
    0.5e-9 + color(Parity::Even) + color(Parity::Odd)
}
