//! Tells what a piece of text is: an array, rows of a grid, or prose.
//!
//! What has more than half the length of a solution is taken for one, so that a solver's mistake
//! is reported. What is shorter, such as a total or a time, is prose.

use super::CheckError;
use super::boards::{Boards, Row};
use super::pieces::{Kind, Piece};
use crate::grid::{self, Cell, Symbols};

/// Words that announce a figure about the search, however much it looks like a solution.
const STATISTICS: [&str; 6] = ["total", "count", "node", "call", "step", "time"];

#[derive(PartialEq, Eq)]
enum Subject {
    Solution,
    Statistic,
    Unknown,
}

pub struct Items {
    n: usize,
    /// The last label of the current line.
    label: String,
    line: u32,
    /// Whether the current line has words, and whether it has an array or a row.
    has_words: bool,
    has_item: bool,
    prose_lines: u64,
    numbers: Vec<i64>,
    cells: Vec<Cell>,
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split([' ', ',', '\t', ';', '|', '"', '\'']).filter(|word| !word.is_empty())
}

/// A whole number, also as NumPy prints one: `3.`, `3.0` or `3.000e+00`.
fn number(word: &str) -> Option<i64> {
    word.parse().ok().or_else(|| grid::whole_decimal(word))
}

/// A solution blocks nothing. Here a blocked square is a *mark*: a queen to some solvers, and an empty
/// square to others.
fn cell(character: char) -> Option<Cell> {
    match character {
        '*' => Some(Cell::Blocked),
        'o' | 'O' | '□' | '■' | '⬜' | '⬛' => Some(Cell::Free),
        _ => Symbols::default().cell(character),
    }
}

fn bit_cell(is_one: bool) -> Cell {
    if is_one { Cell::Queen } else { Cell::Free }
}

impl Items {
    pub fn new(n: u32) -> Self {
        Self {
            n: n as usize,
            label: String::new(),
            line: 0,
            has_words: false,
            has_item: false,
            prose_lines: 0,
            numbers: vec![],
            cells: vec![],
        }
    }

    pub fn prose_lines(&self) -> u64 {
        self.prose_lines + u64::from(self.has_words && !self.has_item)
    }

    pub fn read(&mut self, piece: Piece, boards: &mut Boards) -> Result<(), CheckError> {
        if piece.line != self.line {
            self.prose_lines = self.prose_lines();
            (self.line, self.has_words, self.has_item) = (piece.line, false, false);
            self.label.clear();
        }
        let is_blank = piece.text.trim_ascii().is_empty();
        let is_item = if is_blank {
            let is_empty_board = self.n == 0 && piece.kind == Kind::Bracketed;
            is_empty_board && boards.array(piece.line, &[]).map(|()| true)?
        } else {
            piece.text.bytes().any(|byte| byte.is_ascii_digit()) && self.numeric(piece, boards)?
                || piece.kind != Kind::Label && self.drawn(piece, boards)?
        };
        self.has_item |= is_item;
        if !is_item {
            let has_words = piece.text.chars().any(char::is_alphanumeric);
            self.has_words |= has_words;
            if piece.kind == Kind::Line && (is_blank || has_words) {
                boards.pause();
            }
            if piece.kind == Kind::Label {
                piece.text.clone_into(&mut self.label);
            }
        }
        Ok(())
    }

    /// Reads the longest run of numbers into `numbers`, and tells whether there are other words.
    fn longest_run(&mut self, text: &str) -> bool {
        self.numbers.clear();
        let (mut start, mut longest, mut has_text) = (0, 0..0, false);
        for word in words(text) {
            match number(word) {
                Some(number) => self.numbers.push(number),
                None => (start, has_text) = (self.numbers.len(), true),
            }
            if self.numbers.len() - start >= longest.len() {
                longest = start..self.numbers.len();
            }
        }
        self.numbers.truncate(longest.end);
        self.numbers.drain(..longest.start);
        has_text
    }

    /// What the words around a lone number say that it is.
    fn subject(&self, text: &str) -> Subject {
        let words = format!("{} {text}", self.label).to_lowercase();
        if STATISTICS.iter().any(|word| words.contains(word)) {
            Subject::Statistic
        } else if words.contains("solution") && !words.contains("solutions")
            || !words.contains(char::is_alphabetic)
        {
            Subject::Solution
        } else {
            Subject::Unknown
        }
    }

    /// Whether the first of n+1 numbers only numbers the solution: `7.`, `Solution 7`, or 7 with
    /// a wider gap after it than the others have.
    fn is_numbered(&self, text: &str, ordinal: u64) -> bool {
        let is_digit = |character: char| character.is_ascii_digit();
        let mut gaps =
            text.split(is_digit).enumerate().filter(|(at, gap)| *at == 0 || !gap.is_empty());
        let [before, first, second] = [(); 3].map(|()| gaps.next().map_or("", |gap| gap.1));
        let is_apart = first != second && (first.len() > second.len() + 1 || first.contains('\t'));
        let is_next = ordinal.checked_sub(self.numbers[0] as u64).is_some_and(|lag| lag <= 1);
        first.starts_with('.') && !second.starts_with('.')
            || is_next && (is_apart || before.contains(char::is_alphabetic))
    }

    fn numeric(&mut self, piece: Piece, boards: &mut Boards) -> Result<bool, CheckError> {
        let (n, Piece { text, line, kind }) = (self.n, piece);
        let has_text = self.longest_run(text);
        if self.numbers.len() == n + 1 && n > 0 && self.is_numbered(text, boards.count() + 1) {
            self.numbers.remove(0);
        }
        let (length, is_bracketed) = (self.numbers.len(), kind == Kind::Bracketed && !has_text);
        let is_comment = has_text && words(text).next() == Some("#");
        if is_comment || kind == Kind::Label && (length != n || n < 4) {
            return Ok(false);
        }
        if length != n && self.digit_strings(piece, boards)? {
            return Ok(true);
        }
        let fits = || self.numbers.iter().all(|&number| number <= n as i64);
        let is_array = match length {
            0 => false,
            1 => n == 1 && (is_bracketed || self.subject(text) == Subject::Solution),
            _ => is_bracketed || 2 * length > n && length > 2 || !has_text && fits(),
        };
        if !is_array {
            return Ok(false);
        }
        if length > 2 && self.numbers.iter().all(|number| (0..=1).contains(number)) {
            boards.row(Row::new(line, self.numbers.iter().map(|&number| bit_cell(number == 1))))?;
        } else {
            boards.array(line, &self.numbers)?;
        }
        Ok(true)
    }

    /// Reads words such as `15863724` and `0100`.
    fn digit_strings(&mut self, piece: Piece, boards: &mut Boards) -> Result<bool, CheckError> {
        let (n, mut found, mut subject) = (self.n, false, None);
        let is_long = |word: &&str| 2 * word.len() > n && word.len() >= n.clamp(2, 3);
        for word in words(piece.text).filter(is_long) {
            let Some(digits) = word.chars().map(|c| c.to_digit(10)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let used = digits.iter().fold(0, |used, digit| used | 1 << digit);
            let is_permutation = (4..=9).contains(&n)
                && digits.len() == n
                && [1, 2].map(|low| (low << n) - low).contains(&used);
            match subject.get_or_insert_with(|| self.subject(piece.text)) {
                Subject::Solution => {}
                Subject::Unknown if is_permutation => {}
                Subject::Unknown | Subject::Statistic => continue,
            }
            if used <= 0b11 {
                boards
                    .row(Row::new(piece.line, digits.iter().map(|&digit| bit_cell(digit == 1))))?;
            } else if n <= 9 {
                boards.array(piece.line, &digits.into_iter().map(i64::from).collect::<Vec<_>>())?;
            } else {
                continue;
            }
            found = true;
        }
        Ok(found)
    }

    /// Reads one row of a grid, or a list of them: `".Q..", "...Q"`.
    fn drawn(&mut self, piece: Piece, boards: &mut Boards) -> Result<bool, CheckError> {
        let mut rows = words(piece.text);
        let is_row =
            |word: &str| word.chars().count() == self.n && word.chars().all(|c| cell(c).is_some());
        if self.n > 1 && rows.clone().nth(1).is_some() && rows.clone().any(is_row) {
            return rows
                .try_fold(false, |found, row| Ok(self.row(row, piece.line, boards)? | found));
        }
        self.row(piece.text, piece.line, boards)
    }

    fn row(&mut self, text: &str, line: u32, boards: &mut Boards) -> Result<bool, CheckError> {
        let n = self.n;
        let mut width =
            |text| grid::cells(text, cell, &mut self.cells).ok().map(|()| self.cells.len());
        // The rows may be numbered in the margins.
        let bare = text.trim_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let is_whole = width(text) == Some(n) || width(bare) == Some(n);
        if !is_whole && width(text).is_none_or(|width| 2 * width <= n || width < 2) {
            return Ok(false);
        }
        // Without a queen it may be an ellipsis, or a rule of the frame.
        let marks = self.cells.iter().filter(|&&cell| cell == Cell::Blocked).count();
        let has_queen = self.cells.contains(&Cell::Queen) || is_whole && marks == 1 && n > 1;
        let may_be_empty_row = is_whole && (boards.is_in_grid() || text.contains('.'));
        if n == 0
            || !has_queen && !may_be_empty_row
            || !text.contains(|c: char| !c.is_ascii_digit())
        {
            return Ok(false);
        }
        boards.row(Row::new(line, self.cells.iter().copied()))?;
        Ok(true)
    }
}
