//! The whole numbers of a line that are not a size, a time or a memory, and how each is labelled.

use std::ops::Range;

use itertools::Itertools;

use super::numbers::{is_size, scan};
use crate::board::{MAX_N, published_count};
use crate::check::lines::CUT;
use crate::check::words::Word::{self, *};
use crate::check::words::{has_words, without_prompt, words};

const STOPS: [char; 9] = [',', ';', '.', '|', '!', '[', ']', '{', CUT];
const COLONS: [char; 4] = [':', '=', '>', '?'];

/// What the words around a number say of it, from the least like a total to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// `Total nodes: 2057`
    Statistic,
    /// `kosuu = 92`
    Unknown,
    /// `92`, `count = 92`
    Bare,
    /// `Total: 92`, `There are 92 solutions`
    Plain,
}

pub struct Number {
    pub value: i128,
    pub label: Label,
    pub place: Range<usize>,
    /// Whether it is 0 or 1, and written as a counter is: `Solution 1`, `#1` or `1:`.
    pub is_first_counter: bool,
}

/// The label from the words of its `clause` so far, and from those of the `noun` after it.
fn label(clause: &[Word], noun: &[Word], is_alone: bool) -> Label {
    let has = |word| clause.contains(&word) || noun.contains(&word);
    match () {
        _ if has(Unknown) || has(Statistic) && has(Solutions) => Label::Unknown,
        _ if has(Statistic) => Label::Statistic,
        _ if has(Numeral) => Label::Unknown,
        _ if has(Solutions) || has(Total) || has(Solution) && has(Count) => Label::Plain,
        _ if is_alone || has(Count) => Label::Bare,
        _ => Label::Unknown,
    }
}

/// `clause` has the words of the line before, if that ended in a colon and so belongs to this one.
pub fn numbers(
    text: &str,
    mut clause: Vec<Word>,
    n: u32,
    right: Option<i128>,
    has_solutions: bool,
) -> Vec<Number> {
    let (all, mut numbers) = (scan(text, right).collect_vec(), vec![]);
    let two: Option<(i128, i128)> = all.iter().filter_map(|(value, _)| *value).next_tuple();
    // A row of a table may have another size, and then its total.
    let is_row = |(size, total)| {
        (1..=32).contains(&size) && published_count(size as u32) == Some(total as u128)
    };
    if two.is_some_and(|two| two.0 != n.into() && is_row(two)) && !text.contains(CUT) {
        return numbers;
    }
    let (mut from, mut is_clause_over) = (text.len() - without_prompt(text).len(), false);
    let is_wordless = !has_words(text);
    for (index, (value, place)) in all.iter().cloned().enumerate() {
        let next = all.get(index + 1).map(|(_, next)| next.start);
        let (before, after) =
            (&text[from..place.start], &text[place.end..next.unwrap_or(text.len())]);
        let is_after_colon = before.trim_end().ends_with(COLONS);
        let is_before_colon = after.trim_start().starts_with(':');
        let lead = words(before.rsplit(STOPS).next().unwrap_or("")).collect_vec();
        let mut noun = words(after.split(STOPS).next().unwrap_or("")).collect_vec();
        // In `count: 92 calls: 2057` the word after the first number belongs to the second.
        let leads_on =
            next.is_some() && after.trim_end().ends_with(COLONS) && !after.contains(STOPS);
        noun.pop_if(|_| is_after_colon && leads_on);
        let is_new_clause =
            lead.len() + noun.len() > 0 && (is_clause_over || before.contains(STOPS));
        clause.retain(|_| !is_new_clause && !before.contains(CUT));
        clause.extend(&lead);
        let is_alone =
            all.len() == 1 && text[from..].trim() == &text[place.clone()] && !text.contains('.');
        let label = label(&clause, &noun, is_alone);

        let is_measure = noun.first() == Some(&Unit)
            || after.starts_with('%')
            || clause.last() == Some(&Unit) && label == Label::Statistic;
        let (is_n, is_like_total) = (value == Some(n.into()), label > Label::Unknown && !is_alone);
        // Where a wrong total could stand, n is the size only if the words say so. From n=4 to 6 it
        // is also a likely wrong total.
        let named = [lead.iter().rfind(|word| **word != Filler), noun.first()];
        let may_be_unnamed = if is_after_colon {
            !has_solutions && !(4..=6).contains(&n)
        } else {
            !has_solutions || two.is_some()
        };
        let is_size = is_size(text, place.clone())
            && (is_n || !has_solutions && value <= Some(MAX_N.into()))
            || is_n && is_before_colon
            || is_n && named.contains(&Some(&Size)) && !(is_after_colon && is_like_total)
            || is_n && value != right && !is_like_total && may_be_unnamed;
        (from, is_clause_over) = (place.end, is_after_colon && !is_size);
        if let Some(value) = value.filter(|_| !is_measure && !is_size) {
            let is_marked = before.ends_with('#')
                || lead.last() == Some(&Solution)
                || is_wordless && !after.starts_with(',');
            let is_counter = is_before_colon || is_marked && label < Label::Bare && noun.is_empty();
            let is_first_counter = is_counter && !is_after_colon && (0..=1).contains(&value);
            numbers.push(Number { value, label, place, is_first_counter });
            clause.push(Numeral);
        }
    }
    numbers
}
