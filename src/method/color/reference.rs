//! The color split at its plainest. There are no symmetries, threads or vectors here, and the tests
//! take it as the truth.
//!
//! Color the board like a chessboard: a square is *even* if row + column is even, and otherwise
//! *odd*. A *term* is one choice of the rows and columns whose queens stand on even squares. Such a
//! square has an even row and an even column, or an odd row and an odd column. So a term is four sets:
//!
//! ```text
//! A  even rows    C  even columns       the even squares' queens stand on A × C and on B × D
//! B  odd rows     D  odd columns        the odd squares' queens stand on B′ × C′ and on A′ × D′
//! ```
//!
//! A′ is the even rows that are not in A, and likewise B′, C′ and D′. Each of the four products is
//! a *half* of its color. The number of ways to fill a color is its *tally*.
//!
//! A set of lines is a mask: bit i stands for row i, or for column i. A user may close squares to
//! queens, and all the others are *open*.

use super::Parity;
use crate::board::{Board, ones};

/// The number of solutions: the sum of all terms.
///
/// Every solution has some rows and columns whose queens stand on even squares, and so belongs to
/// exactly one term.
pub fn count(board: &Board) -> u128 {
    let every_set = || 0..=board.size().all_lines();
    let mut solutions = 0;
    for rows in every_set() {
        for columns in every_set().filter(|columns| columns.count_ones() == rows.count_ones()) {
            solutions += term(board, rows, columns);
        }
    }
    solutions
}

/// The solutions whose queens on even squares stand in exactly these rows and columns. `rows`
/// is A and B together, and `columns` is C and D.
///
/// The odd squares get the other lines. Queens on different colors then share no row and no
/// column, and they never share a diagonal. So any way to fill the even squares goes with any way
/// to fill the odd ones, and the two numbers multiply.
pub fn term(board: &Board, rows: u32, columns: u32) -> u128 {
    let all = board.size().all_lines();
    let even = tally(board, Parity::Even, rows, columns);
    if even == 0 { 0 } else { even * tally(board, Parity::Odd, all & !rows, all & !columns) }
}

/// The ways to put one queen in each of the rows and each of the columns, all on open squares of
/// one color, with no two on a diagonal.
pub fn tally(board: &Board, color: Parity, rows: u32, columns: u32) -> u128 {
    fill(board, color, rows, columns, &mut vec![])
}

/// The textbook recursion: the ways to fill the `rows` and `columns` that the `queens` have left.
fn fill(
    board: &Board,
    color: Parity,
    rows: u32,
    columns: u32,
    queens: &mut Vec<(u32, u32)>,
) -> u128 {
    let Some(row) = ones(rows).next() else { return u128::from(columns == 0) };
    let mut ways = 0;
    for column in ones(columns) {
        let is_ours = Parity::of(row + column) == color && board.is_open(row, column);
        let attacks = |&(r, c): &(u32, u32)| r.abs_diff(row) == c.abs_diff(column);
        if is_ours && !queens.iter().any(attacks) {
            queens.push((row, column));
            ways += fill(board, color, rows & !(1 << row), columns & !(1 << column), queens);
            queens.pop();
        }
    }
    ways
}

#[test]
fn the_terms_add_up_to_the_published_counts() {
    for n in 0..=9 {
        let board = crate::board::free(n);
        assert_eq!(Some(count(&board)), crate::board::published_count(n));
    }
}

#[test]
fn the_term_on_the_algorithms_page_has_two_times_one_solutions() {
    let board = crate::board::free(8);
    let (rows, columns) = (0b0010_1101, 0b1001_1001);
    assert_eq!(tally(&board, Parity::Even, rows, columns), 2);
    assert_eq!(term(&board, rows, columns), 2);
}
