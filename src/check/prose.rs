//! The lines that no form claims. They are skipped, unless one may be a solution.

use itertools::Itertools;

use super::error::{Result, unclear};
use super::forms::{Scan, most_of_a_solution};
use super::lines::Line;
use super::words::{Token, has_words, is_statistic, words};
use crate::text::cells::{self, QUEENS};

const STRAY: &str = "it looks like a solution or a part of one, but does not fit this size of board or the rest of the output";

#[derive(Default)]
pub struct Prose {
    n: usize,
    /// The lines that have a letter or a digit.
    pub lines: u64,
    /// The first line that is not blank, and the first that is more than a heading or a statistic.
    pub first_line: Option<u32>,
    pub first_statement: Option<u32>,
    /// The first line that may be what is left of a solution, if no other was read.
    pub first_remnant: Option<u32>,
    /// The line before, if it was like the row of a picture.
    stray_row: Option<u32>,
    /// The last line without words, and how often it has come in a row.
    last: String,
    times: usize,
}

/// For each stretch of a line's numbers, how many there are, and how many of them could be a queen.
fn stretches(text: &str, n: usize, scan: Scan) -> impl Iterator<Item = (usize, usize)> {
    let (mut all, mut small) = (0, 0);
    scan.split(text).filter_map(move |(gap, number)| {
        let has_word = gap.matches(char::is_alphabetic).count() > 1;
        let ends = number.is_none() || has_word || scan == Scan::Digits && !gap.is_empty();
        let ended = ends.then(|| (std::mem::take(&mut all), std::mem::take(&mut small)));
        all += 1;
        small += usize::from(number.is_some_and(|it| (-1..=n as i64).contains(&it)));
        ended
    })
}

fn is_like_a_list(text: &str, n: usize) -> bool {
    let has_digits = || stretches(text, n, Scan::Digits).contains(&(n, n));
    stretches(text, n, Scan::Numbers).any(|(_, small)| small >= most_of_a_solution(n))
        || (4..=10).contains(&n) && has_digits() && !words(text).any(Token::may_name_a_total)
}

/// How many rows of a picture a text is like: by its queens, or by a rare symbol among a few others.
fn rows_in(text: &str, n: usize) -> usize {
    // `+---+---+` is a rule.
    if text.contains("-+") || has_words(text) {
        return 0;
    }
    let is_line = |c: char| "/\\".contains(c) || ('─'..='╿').contains(&c);
    let is_symbol = |&c: &char| !cells::is_frame(c) && !c.is_ascii_digit() && !is_line(c);
    let counts = text.chars().filter(is_symbol).counts();
    let (rarest, all) =
        (counts.values().copied().min().unwrap_or(0), counts.values().sum::<usize>());
    let is_among_others = (2..=4).contains(&counts.len()) && all >= rarest * most_of_a_solution(n);
    let is_among_blanks = all == 1 && text.contains("  ") && !text.contains(['.', '-']);
    text.matches(QUEENS).count().max(if is_among_others || is_among_blanks { rarest } else { 0 })
}

/// Whether a line has an empty list, n times the same word, or n numbers of any size.
fn is_remnant(text: &str, n: usize) -> bool {
    let words = cells::words(text).filter(|word| !word.contains(['-', '=', '*', '#']));
    ["[]", "{}", "[ ]"].iter().any(|empty| text.contains(empty))
        || words.dedup_with_count().any(|(times, _)| times >= n.max(3))
        || stretches(text, n, Scan::Numbers).any(|(all, _)| all == n.max(4))
}

impl Prose {
    pub fn new(n: usize) -> Self {
        Self { n, ..Self::default() }
    }

    /// Notes that a line of a solution has come.
    pub fn interrupt(&mut self) {
        self.stray_row = None;
    }

    pub fn read(
        &mut self,
        &Line { number, ref text, goes_on }: &Line,
        has_solutions: bool,
    ) -> Result {
        let (n, text) = (self.n, text.trim_end());
        let is_text = text.contains(char::is_alphanumeric);
        let rows = rows_in(text.rsplit([':', '=']).next().unwrap_or(text), n);
        let is_list = is_text && is_like_a_list(text, n) && !is_statistic(text);
        if let Some(first) = self.stray_row.filter(|_| rows > 0) {
            return unclear(first, STRAY);
        } else if is_list || rows >= most_of_a_solution(n) {
            return unclear(number, STRAY);
        }
        // A frame may stand between two rows, but a blank line or words may not.
        let is_frame = !text.is_empty() && !has_words(text);
        self.stray_row = (rows > 0).then_some(number).or(self.stray_row.filter(|_| is_frame));
        self.lines += u64::from(is_text && !goes_on);
        if has_solutions || text.is_empty() {
            return Ok(());
        }
        self.first_line.get_or_insert(number);
        if is_text && !text.ends_with(':') && !is_statistic(text) {
            self.first_statement.get_or_insert(number);
        }
        self.times = if is_frame && text == self.last { self.times + 1 } else { 1 };
        text.clone_into(&mut self.last);
        if self.times >= n.max(3) || is_remnant(text, n) {
            self.first_remnant.get_or_insert(number);
        }
        Ok(())
    }
}
