//! Notices text that no form has read, but that may be a list or a picture. It never passes.

use itertools::Itertools;

use super::forms::{Scan, most_of_a_solution};
use super::{Line, Result, Word, has_words, is_statistic, names_a_total, unclear, words};
use crate::text::cells::{self, QUEENS};

const STRAY: &str = "it looks like a solution or a part of one, but does not fit this size of board or the rest of the output";

#[derive(Default)]
pub struct Strays {
    /// The first unread line that is not blank, and how many have a letter or a digit.
    pub first: Option<u32>,
    pub lines: u64,
    /// The first line that may be an emptied solution. That is right where there is none.
    pub emptied: Option<u32>,
    /// The lines without words since the last words or solution, unless they are figures or rules.
    rows: Vec<Line>,
}

/// Whether so `many` numbers that could be queens follow each other, with no word between them.
fn has_list(text: &str, n: usize, many: usize) -> bool {
    let mut queens = 0;
    Scan::Numbers.split(text).any(|(gap, number)| {
        queens *= usize::from(gap.matches(char::is_alphabetic).nth(1).is_none());
        queens += usize::from(number.is_some_and(|number| (-1..=n as i64).contains(&number)));
        queens >= many
    })
}

/// Whether a word has a digit for each queen, and they are nearly all different.
fn is_list_of_digits(word: &str, n: usize) -> bool {
    let is_queen = |digit: char| digit.to_digit(10).is_some_and(|digit| digit as usize <= n);
    n > 3 && word.len() == n && word.chars().all(is_queen) && word.chars().unique().count() + 1 >= n
}

/// Whether brackets have nothing in them, or the text ends there. Those of `solve()` do not count.
fn has_empty_list(text: &str) -> bool {
    text.match_indices(['[', '{', '(']).any(|(at, _)| {
        let next = text[at + 1..].trim_start().chars().next();
        next.is_none_or(|next| "]})".contains(next)) && !text[..at].ends_with(char::is_alphanumeric)
    })
}

/// Whether a label has nothing but `None` or an address after it, or a word comes once for each queen.
fn is_unset(text: &str, tail: &str, n: usize) -> bool {
    let is_nothing =
        ["None", "null", "nil", "undefined", "NaN"].contains(&tail.trim()) || tail.contains("[I@");
    is_nothing && words(text).any(|word| word == Word::Solution || names_a_total(word))
        || cells::words(tail)
            .dedup_with_count()
            .any(|(times, word)| times >= n.max(3) && has_words(word))
}

/// Whether a line without words is a rule such as `+---+`, a figure, or the figures of a table.
fn is_no_row(text: &str) -> bool {
    let is_line = |c: char| "+-=/\\".contains(c) || ('─'..='╿').contains(&c);
    text.chars().all(is_line) && !text.chars().all_equal()
        || text.parse::<f64>().is_ok()
        || !text.contains(QUEENS) && Scan::Numbers.split(text).count() > 2
}

impl Strays {
    /// Reads what is left of a line, of which a part `is_taken` for a solution or not.
    pub fn read(&mut self, line: &Line, n: usize, is_taken: bool, has_text: bool) -> Result {
        let (text, most) = (line.text.trim(), most_of_a_solution(n));
        let tail = if has_text { text.rsplit([':', '=']).next().unwrap_or(text) } else { text };
        let queens = if has_text && !has_words(tail) { tail.matches(QUEENS).count() } else { 0 };
        if has_text {
            let is_list = has_list(text, n, if is_taken { n.max(3) } else { most })
                || cells::words(text).any(|word| is_list_of_digits(word, n));
            if is_list && !is_statistic(text) || queens >= most {
                return unclear(line.number, STRAY);
            } else if is_unset(text, tail, n) {
                self.emptied.get_or_insert(line.number);
            }
        }
        if !line.goes_on && has_empty_list(text) {
            self.emptied.get_or_insert(line.number);
        }
        if !is_taken && !text.is_empty() {
            self.first.get_or_insert(line.number);
            self.lines += u64::from(has_text && !line.goes_on);
        }
        if is_taken || has_text && queens == 0 && has_words(text) {
            self.rows.clear();
        } else if !text.is_empty() && !is_no_row(text) {
            self.rows.push(line.clone());
            let different = self.rows.iter().unique_by(|row| &row.text).count();
            if different >= most || self.rows.len() > 8 * most {
                return unclear(self.rows[0].number, STRAY);
            } else if different == 1 && self.rows.len() >= n.clamp(3, 32) {
                self.emptied.get_or_insert(self.rows[0].number);
                self.rows.clear();
            }
        }
        Ok(())
    }
}
