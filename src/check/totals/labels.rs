//! The whole numbers of a line that are not a size, a time or a memory, and how each is labelled.

use std::ops::Range;

use itertools::Itertools;

use super::numbers::{is_size, scan};
use crate::board::{MAX_N, published_count};
use crate::check::Word::{self, *};
use crate::check::{CUT, has_words, names_a_total, words};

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
    /// Whether a word such as `solutions` is next to it, or it is the 0 or 1 of a broken search.
    pub is_likely: bool,
    /// Whether it is 0 or 1, and written as a counter is: `Solution 1`, `#1` or `1:`.
    pub is_first_counter: bool,
}

/// What stands around a number.
struct Surroundings<'a> {
    /// The text since the number before, and up to the next.
    before: &'a str,
    after: &'a str,
    /// The words of its clause so far, the last of them that is its own, and the words after it.
    clause: Vec<Word>,
    lead: Option<Word>,
    noun: Vec<Word>,
    is_after_colon: bool,
    is_alone: bool,
}

impl Surroundings<'_> {
    fn label(&self) -> Label {
        let has = |word| self.clause.contains(&word) || self.noun.contains(&word);
        match () {
            _ if has(Unknown) || has(Expected) => Label::Unknown,
            _ if has(Statistic) && !has(Solutions) => Label::Statistic,
            _ if has(Statistic) || has(Numeral) => Label::Unknown,
            _ if has(Solutions) || has(Total) || has(Solution) && has(Count) => Label::Plain,
            _ if self.is_alone || has(Count) => Label::Bare,
            _ => Label::Unknown,
        }
    }

    /// Whether the word that says what it counts is one for a total, whatever the others are.
    fn is_beside_total(&self) -> bool {
        let noun = self.noun.first().filter(|&&word| !self.is_after_colon || names_a_total(word));
        let lead = self.lead.filter(|_| !self.clause.contains(&Numeral));
        noun.copied().or(lead).is_some_and(names_a_total)
    }

    fn is_like_total(&self) -> bool {
        self.label() > Label::Unknown && !self.is_alone || self.is_beside_total()
    }

    fn is_measure(&self) -> bool {
        let is_after_unit = self.lead.or(self.clause.last().copied()) == Some(Unit);
        self.noun.first() == Some(&Unit)
            || self.after.starts_with('%')
            || is_after_unit && self.label() == Label::Statistic
    }

    /// Whether it is the size, given that it equals n. It could also be a wrong total.
    fn is_size(&self, may_be_unnamed: bool) -> bool {
        let is_named = [self.lead, self.noun.first().copied()].contains(&Some(Size));
        let is_size = self.after.trim_start().starts_with(':')
            || is_named && !(self.is_after_colon && self.is_like_total())
            || may_be_unnamed && !self.is_like_total();
        is_size && !["of", "/"].contains(&self.before.trim())
    }

    fn is_counter(&self, is_wordless: bool) -> bool {
        let is_marked = self.before.ends_with('#')
            || self.lead == Some(Solution)
            || is_wordless && !self.after.starts_with(',');
        let counts_nothing =
            self.label() < Label::Bare && self.noun.iter().all(|word| *word == Filler);
        let is_before_colon = self.after.trim_start().starts_with(':');
        !self.is_after_colon && (is_before_colon || is_marked && counts_nothing)
            || self.before.ends_with('第')
    }
}

/// The `heading` is the line before, if that ended in a colon and so belongs to this one. So many
/// solutions have been `shown`.
pub fn numbers(text: &str, heading: &str, n: u32, right: Option<i128>, shown: u64) -> Vec<Number> {
    let mut earlier = words(heading).collect_vec();
    let (all, mut numbers) = (scan(text, right).collect_vec(), vec![]);
    let two: Option<(i128, i128)> = all.iter().filter_map(|(value, _)| *value).next_tuple();
    let (is_wordless, mut from, mut is_clause_over) = (!has_words(text), 0, false);
    // A row of a table may have another size, and then its total.
    let is_row = two.is_some_and(|(size, total)| {
        let is_size = size != n.into() && (if is_wordless { 1 } else { 4 }..=32).contains(&size);
        is_size && published_count(size as u32) == Some(total as u128) && !text.contains(CUT)
    });
    for (index, (value, place)) in all.iter().cloned().enumerate() {
        let next = all.get(index + 1).map_or(text.len(), |(_, next)| next.start);
        let (before, after) = (&text[from..place.start], &text[place.end..next]);
        let is_after_colon = before.trim_end().ends_with(COLONS);
        let own = words(before.rsplit(STOPS).next().unwrap_or("")).collect_vec();
        let mut noun = words(after.split(STOPS).next().unwrap_or("")).collect_vec();
        // In `count: 92 calls: 2057` or `92 (expected 92)`, that word belongs to the second number.
        let leads_on = after.trim_end().ends_with(COLONS) && !after.contains(STOPS);
        noun.pop_if(|word| is_after_colon && leads_on || *word == Expected);
        let is_new = own.len() + noun.len() > 0 && (is_clause_over || before.contains(STOPS));
        earlier.retain(|_| !is_new && !before.contains(CUT));
        // With each word just once, a long line takes no quadratic time.
        let clause = earlier.iter().chain(&own).copied().unique().collect();
        let lead = own.iter().copied().rfind(|word| *word != Filler);
        let is_alone = all.len() == 1 && text.trim() == &text[place.clone()] && !text.contains('.');
        let around = Surroundings { before, after, clause, lead, noun, is_after_colon, is_alone };
        if is_row && index == 0 && !is_after_colon && !around.is_like_total() {
            break;
        }

        // A size of no known name comes before the solutions. Up to n=6, n is a likely wrong total too.
        let may_be_unnamed = match is_after_colon {
            true => shown == 0 && n > 6,
            false => shown == 0 && right != Some(0) || two.is_some(),
        };
        let is_written_so = is_size(text, place.clone());
        let is_size = match value == Some(n.into()) {
            true => is_written_so || around.is_size(may_be_unnamed && n > 1),
            false => is_written_so && shown == 0 && value <= Some(MAX_N.into()),
        };
        (from, is_clause_over) = (place.end, is_after_colon && !is_size);
        let is_explained = is_size || around.is_measure() || own.contains(&Expected);
        earlier.clone_from(&around.clause);
        if let Some(value) = value.filter(|_| !is_explained) {
            let (label, is_tiny) = (around.label(), (0..=1).contains(&value));
            let is_first_counter = is_tiny && numbers.is_empty() && around.is_counter(is_wordless);
            let is_likely = around.is_beside_total() || is_tiny && is_after_colon && !is_wordless;
            numbers.push(Number { value, label, place, is_likely, is_first_counter });
            earlier.push(Numeral);
        }
    }
    numbers
}
