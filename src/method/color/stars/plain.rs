//! The star search at its plainest: the step from `reference.rs` to `kernel.rs`.
//!
//! There are no vectors, weights or limits on memory here. A set of lines is a mask: bit i stands for
//! row i, or for column i. The comments speak of the even squares, with their seeds on A × C and their
//! stars on B × D. The odd squares go the same way, with B′ × C′ and A′ × D′.

use std::collections::HashMap;

use itertools::Itertools;

use crate::board::{Board, Size, ones};
use crate::method::color::{Columns, Parity, shapes::twin};

/// A placement: the row and the column of each of its queens.
type QueenList = Vec<(u32, u32)>;

/// Placements on the same rows, in a *bin* for each set of columns that they hold.
type Placements = HashMap<u32, Vec<QueenList>>;

/// The ways to fill a color, by its rows and its odd columns. Zeros may be left out.
pub type TallyMap = HashMap<(u32, u32), u32>;

/// Choices of B, the star's *arms*, that each have the `common` rows and two of their own.
struct PlainStar {
    common: u32,
    arms: Vec<u32>,
}

/// The solutions of a free, even board in which A has `k` rows, and A′ too has two or more.
fn layer(size: Size, k: u32) -> u32 {
    // A C and its twin share a pass, which the smaller of the two leads.
    let pass = |c| match twin(size, Columns::from_bits(c)).bits() {
        twin if twin < c => 0,
        twin => column_pass(size, c, twin != c),
    };
    sets(size, Parity::Even, k).into_iter().map(pass).sum()
}

/// The sum of all terms with this C, and of their twins if those are other terms.
///
/// The twin has column n − j in place of each column j > 0. For the color that lacks column 0 that is
/// a mirror image, so its tallies are kept, and serve both terms. The other color's two tallies differ,
/// but both are multiplied by the same kept one, so only their sum matters. Mirror the twin once more,
/// now with column 0 going to column n. That gives this term again, with only that one column moved. So
/// the twin's seeds can join this term's, and one search finds the sum.
fn column_pass(size: Size, c: u32, has_twin: bool) -> u32 {
    let (even, odd) = ((Parity::Even, c), (Parity::Odd, Parity::Even.lines(size) & !c));
    let ((kept_color, kept_columns), (color, columns)) =
        if c & 1 == 1 { (odd, even) } else { (even, odd) };
    let kept = search_color(size, kept_color, &[kept_columns]);
    let both = [columns, columns ^ 1 | 1 << size.get()];
    let fresh = search_color(size, color, if has_twin { &both } else { &both[..1] });

    // The kept color has all the lines that the other one lacks.
    let others = |(rows, d): (u32, u32)| (size.all_lines() & !rows, Parity::Odd.lines(size) & !d);
    fresh.into_iter().map(|(lines, tally)| tally * kept.get(&others(lines)).unwrap_or(&0)).sum()
}

/// The tallies of a color for every A, B and D, added up over some sets of `seed_columns`.
fn search_color(size: Size, color: Parity, seed_columns: &[u32]) -> TallyMap {
    let with_column_n = Board::free(Size::new(size.get() + 1).expect("a small board"));
    let queens = seed_columns[0].count_ones();
    let choices_of_b = sets(size, color.other(), queens);
    let search = |a| tallies(&with_column_n, a, seed_columns, &choices_of_b);
    sets(size, color, queens).into_iter().flat_map(search).collect()
}

/// Every set of `k` lines of one parity.
fn sets(size: Size, parity: Parity, k: u32) -> Vec<u32> {
    let lines = ones(parity.lines(size)).map(|line| 1 << line);
    lines.combinations(k as usize).map(|set| set.iter().sum()).collect()
}

/// The tallies of one A with each of the choices of B and with every D, added up over the choices
/// of C. The choices of B have the same number of rows, which is two or more.
pub fn tallies(board: &Board, a: u32, choices_of_c: &[u32], choices_of_b: &[u32]) -> TallyMap {
    let empty = || Placements::from([(0, vec![vec![]])]);
    let seeds = |&c: &u32| ones(a).fold(empty(), |level, row| fill(board, &level, row, c));
    let (seeds, mut tallies) = (choices_of_c.iter().flat_map(seeds).collect(), TallyMap::new());
    search(board, &seeds, 0, cover(choices_of_b), &mut tallies);
    tallies.into_iter().map(|((b, d), tally)| ((a | b, d), tally)).collect()
}

/// Puts each set of rows into a star. Here sets share one if they differ only in their top two rows.
/// `cover.rs` tries every pair of rows, and needs far fewer stars.
fn cover(sets: &[u32]) -> Vec<PlainStar> {
    let common_rows = |&set: &u32| ones(set).skip(2).map(|row| 1 << row).sum();
    let stars = sets.iter().copied().into_group_map_by(common_rows);
    stars.into_iter().map(|(common, arms)| PlainStar { common, arms }).collect()
}

/// Finishes the `stars`, which all have the `filled` rows among their common ones. The `level` holds
/// every way to extend the seeds by a queen in each of those rows.
fn search(
    board: &Board,
    level: &Placements,
    filled: u32,
    mut stars: Vec<PlainStar>,
    tallies: &mut TallyMap,
) {
    while let Some(star) = stars.last() {
        if let Some(row) = ones(star.common & !filled).next() {
            // One filling of this row serves every star that has it.
            let served = stars.extract_if(.., |star| star.common >> row & 1 == 1).collect();
            let longer = fill(board, level, row, Parity::Odd.lines(board.size()));
            search(board, &longer, filled | 1 << row, served, tallies);
        } else {
            finish(board, level, star, tallies);
            stars.pop();
        }
    }
}

/// Extends each placement in every way by a queen in this row and in one of the `columns`.
fn fill(board: &Board, level: &Placements, row: u32, columns: u32) -> Placements {
    let mut longer = Placements::new();
    for (used, placements) in level {
        for column in ones(columns & !used) {
            let bin = longer.entry(used | 1 << column).or_default();
            for queens in placements.iter().filter(|queens| is_safe(board, queens, row, column)) {
                bin.push([&queens[..], &[(row, column)]].concat());
            }
        }
    }
    longer
}

/// Counts the ways to add queens in each arm's own two rows, without placing them.
fn finish(board: &Board, level: &Placements, star: &PlainStar, tallies: &mut TallyMap) {
    let odd_lines = Parity::Odd.lines(board.size());
    for (used, placements) in level {
        for block in placements.chunks(64) {
            // For each square, a bit for each placement that does not attack it. All arms share this.
            let mut safe = [[0u64; 32]; 32];
            for (row, column) in (0..board.size().get()).cartesian_product(ones(odd_lines)) {
                for (bit, queens) in block.iter().enumerate() {
                    let is_safe = is_safe(board, queens, row, column);
                    safe[row as usize][column as usize] |= u64::from(is_safe) << bit;
                }
            }
            let safe = |row: u32, column: u32| safe[row as usize][column as usize];

            for [left, right] in ones(odd_lines & !used).array_combinations() {
                let d = used & odd_lines | 1 << left | 1 << right;
                // The kernel does this loop at once, with an arm in each lane of a vector.
                for &b in &star.arms {
                    let [upper, lower] = ones(b & !star.common).collect_array().expect("two rows");
                    if lower - upper == right - left {
                        continue; // The two queens would attack each other, either way round.
                    }
                    let one_way = safe(upper, left) & safe(lower, right);
                    let other_way = safe(upper, right) & safe(lower, left);
                    *tallies.entry((b, d)).or_default() +=
                        one_way.count_ones() + other_way.count_ones();
                }
            }
        }
    }
}

/// Whether a square is open, and on no diagonal of the `queens`.
fn is_safe(board: &Board, queens: &QueenList, row: u32, column: u32) -> bool {
    let attacks = |&(r, c): &(u32, u32)| r.abs_diff(row) == c.abs_diff(column);
    board.is_open(row, column) && !queens.iter().any(attacks)
}

#[test]
fn the_example_on_the_algorithms_page_has_the_tallies_shown_there() {
    let set = |lines: [u32; 2]| 1 << lines[0] | 1 << lines[1];
    let choices = [[1, 3], [1, 7], [3, 5], [5, 7], [1, 5], [3, 7]].map(set);
    let tallies = tallies(&crate::board::free(8), set([0, 2]), &[set([0, 4])], &choices);
    let found = choices.map(|b| tallies.get(&(set([0, 2]) | b, set([3, 7]))).copied().unwrap_or(0));
    assert_eq!(found, [1, 2, 2, 1, 0, 0]);
}

/// These boards have no solution in the layers that are left out.
#[test]
fn the_column_passes_and_their_twins_add_up_to_the_published_counts() {
    let count = |n| (2..=n / 2 - 2).map(|k| layer(Size::new(n).unwrap(), k)).sum::<u32>();
    assert_eq!([8, 10, 12].map(count), [92, 724, 14_200]);
}
