//! A board with some queens on it, and the best line to fill next.
//!
//! Every empty row and every empty column needs a queen. Trying the squares of the line that has
//! the fewest keeps the search tree narrow, and a line with none ends a branch early.

use super::{Board, MAX_N, Size, Square, ones};

/// Added to column − row, so that these diagonals too are numbered from 0.
const SHIFT: u32 = MAX_N - 1;

/// With fewer empty rows than this, the search is over sooner than the moment is measured.
const FEWEST_ROWS_FOR_MOMENT: u32 = 5;

/// With fewer empty rows than this, a poor choice of line costs less than counting the columns in full.
const FEWEST_ROWS_FOR_FULL_COUNT: u32 = 14;

/// A partial solution, known by the lines that can still take a queen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartialBoard {
    pub rows: u32,
    columns: u32,
    /// Diagonals by column + row.
    sums: u64,
    /// Diagonals by column − row + [`SHIFT`].
    differences: u64,
    /// The sum of the numbers of the empty rows, that of the empty columns, and that of the
    /// squares of both.
    totals: [u32; 3],
}

/// The safe squares of one row or column, of which exactly one must get a queen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moves {
    partial: PartialBoard,
    line: u32,
    is_row: bool,
    untried: u32,
}

impl Iterator for Moves {
    type Item = (Square, PartialBoard);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let square = Square::new(self.line, ones(self.untried).next()?);
        let square = if self.is_row { square } else { square.transposed() };
        self.untried &= self.untried - 1;
        Some((square, self.partial.with_queen(square)))
    }
}

impl PartialBoard {
    pub fn empty(size: Size) -> Self {
        let (all, lines) = (size.all_lines(), 0..size.get());
        let (sum, squares) = (lines.clone().sum(), lines.map(|line| line * line).sum::<u32>());
        Self { rows: all, columns: all, sums: !0, differences: !0, totals: [sum, sum, 2 * squares] }
    }

    pub fn is_solved(&self) -> bool {
        self.rows == 0
    }

    /// The same with one more queen, on a square that is safe.
    #[inline]
    pub fn with_queen(&self, Square { row, column }: Square) -> Self {
        let [rows, columns, squares] = self.totals;
        Self {
            rows: self.rows & !(1 << row),
            columns: self.columns & !(1 << column),
            sums: self.sums & !(1 << (column + row)),
            differences: self.differences & !(1 << (column + SHIFT - row)),
            totals: [rows - row, columns - column, squares - row * row - column * column],
        }
    }

    #[inline]
    pub fn safe_columns(&self, board: &Board, row: u32) -> u32 {
        let diagonals = self.sums >> row & self.differences >> (SHIFT - row);
        board.open_columns(row) & self.columns & diagonals as u32
    }

    /// The moves in the tightest line. There are none at a dead end.
    #[inline]
    pub fn moves(&self, board: &Board) -> Moves {
        let dead_end = Moves { partial: *self, line: 0, is_row: true, untried: 0 };
        let mut partial = Self { sums: 0, differences: 0, ..*self };
        // `more_than[k]` has the columns with more than k safe squares: a counter in each bit.
        let (mut more_than, mut tightest, mut empty) = ([0; 4], u32::MAX, 0);
        for row in ones(self.rows) {
            let safe = self.safe_columns(board, row);
            tightest = tightest.min(safe.count_ones() * MAX_N + row);
            let [a, b, c, d] = more_than;
            more_than = [a | safe, b | a & safe, c | b & safe, d | c & safe];
            partial.sums |= u64::from(safe) << row;
            partial.differences |= u64::from(safe) << (SHIFT - row);
            empty += 1;
        }
        let (fewest, row) = (tightest / MAX_N, tightest % MAX_N);
        if empty == 0 || fewest == 0 || more_than[0] != self.columns {
            return dead_end;
        }
        if empty >= FEWEST_ROWS_FOR_MOMENT && !partial.close_far_diagonals(empty) {
            return dead_end;
        }
        let mut tighter = more_than.iter().take(fewest as usize).map(|more| self.columns & !more);
        let column = match tighter.find(|&columns| columns != 0) {
            None if empty >= FEWEST_ROWS_FOR_FULL_COUNT && fewest as usize > more_than.len() => {
                // It must be clearly tighter: where lines are alike, a change to columns can widen the tree.
                self.column_within(board, fewest * 2 / 3)
            }
            columns => columns.map(u32::trailing_zeros),
        };
        match column {
            None => {
                let untried = partial.safe_columns(board, row);
                Moves { partial, line: row, is_row: true, untried }
            }
            Some(column) => {
                let bit = |row| (partial.safe_columns(board, row) >> column & 1) << row;
                let untried = ones(self.rows).map(bit).sum();
                Moves { partial, line: column, is_row: false, untried }
            }
        }
    }

    /// The tightest column, if it has at most so many safe squares. Counting them in full is slow,
    /// but is only needed while every line still has many, which is near the top of the tree.
    #[cold]
    fn column_within(&self, board: &Board, most: u32) -> Option<u32> {
        let mut squares = [0; MAX_N as usize];
        for column in ones(self.rows).flat_map(|row| ones(self.safe_columns(board, row))) {
            squares[column as usize] += 1;
        }
        let tightest = ones(self.columns).min_by_key(|&column| squares[column as usize]);
        tightest.filter(|&column| squares[column as usize] <= most)
    }

    /// Closes the diagonals that lie too far out, and tells whether enough are left.
    ///
    /// Since (c + r)² + (c − r)² = 2c² + 2r², the empty rows and columns fix the sum of the squares
    /// of the diagonals that the remaining queens take, however they are placed. They also fix the
    /// plain sums. So for any centers a and b they fix the moment Σ(c + r − a)² + Σ(c − r − b)².
    /// Each queen needs diagonals of her own, so the moment is at least that of the `empty` nearest
    /// ones, and what it has beyond that bounds how far out any queen can be. This decides boards
    /// whose long diagonals are blocked, where rows and columns show nothing until very late.
    #[inline]
    fn close_far_diagonals(&mut self, empty: u32) -> bool {
        let ([rows, columns, squares], k) = (self.totals.map(|total| total as i32), empty as i32);
        let (sum, difference) = (columns + rows, columns - rows);
        // The means make good centers. They lie on the board, so they are diagonals' numbers.
        let (a, b) = ((sum + k / 2) / k, (difference + k / 2).div_euclid(k));
        let moment = 2 * (squares - a * sum - b * difference) + k * (a * a + b * b);
        let (a, b) = (a as u32, (b + SHIFT as i32) as u32);
        let (Some(sums), Some(differences)) =
            (nearest(self.sums, a, empty), nearest(self.differences, b, empty))
        else {
            return false;
        };
        let Ok(slack) = u32::try_from(moment - (sums.0 + differences.0) as i32) else {
            return false;
        };
        // A diagonal further out can at best take the place of the furthest of the nearest.
        let within = |center: u32, furthest: u32| {
            let reach = (slack + furthest * furthest).isqrt();
            u64::MAX << center.saturating_sub(reach)
                & u64::MAX >> 63u32.saturating_sub(center + reach)
        };
        self.sums &= within(a, sums.1);
        self.differences &= within(b, differences.1);
        true
    }
}

/// For the `count` ones of a mask that are nearest to `center`: the sum of their squared
/// distances, and the largest distance. `None` if it has fewer.
#[inline]
fn nearest(mask: u64, center: u32, count: u32) -> Option<(u32, u32)> {
    // Both sides as masks by distance. The center itself belongs to the upper one.
    let (above, below) = (mask >> center, mask.reverse_bits() >> (63 - center) & !1);
    let (mut left, mut squares) = (count, 0);
    for distance in ones(above | below) {
        let taken = left.min(1 + ((above & below) >> distance & 1) as u32);
        squares += taken * distance * distance;
        left -= taken;
        if left == 0 {
            return Some((squares, distance));
        }
    }
    None
}
