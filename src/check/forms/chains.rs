//! Finds chains of numbers that are joined in one way, such as `2, 4, 1` or `(0,1) (1,3)`.

use std::ops::Range;

use itertools::Itertools;

use crate::check::{Line, Word, has_words, words};
use crate::text::cells::whole_number;

/// So much of the text between two numbers is enough to tell it from any other.
const LONGEST_GAP: usize = 200;

/// So many gaps show which patterns are common, and so many of those are tried.
const GAPS_COUNTED: usize = 20_000;
const PATTERNS_TRIED: usize = 4;

/// What counts as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scan {
    Numbers,
    /// Each digit of `2413`.
    Digits,
    /// Also the letter of a chess square, from 1: `b4` is 2 and 4.
    Squares,
}

impl Scan {
    /// Each whole number with the text before it, and last the rest. A time of day is only text.
    pub fn split(self, text: &str) -> impl Iterator<Item = (&str, Option<i64>)> {
        let (bytes, mut from, mut at) = (text.as_bytes(), Some(0), 0);
        let byte = move |at: usize| bytes.get(at).copied().unwrap_or(b' ');
        let is_among =
            move |at: usize, set: &[u8]| byte(at).is_ascii_digit() || set.contains(&byte(at));
        let skip = move |at: usize, set: &[u8]| (at..).find(|&at| !is_among(at, set)).unwrap_or(at);
        let is_time =
            move |at| byte(at) == b':' && byte(at + 3) == b':' && skip(at + 1, b"") == at + 3;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while at < bytes.len() {
                    let (mut start, before) = (at, move |back| byte(at.wrapping_sub(back)));
                    // A number that is off every board need not be exact.
                    let mut value = 0;
                    while let digit @ b'0'..=b'9' = byte(at) {
                        (value, at) = (value.min(1 << 59) * 10 + i64::from(digit - b'0'), at + 1);
                    }
                    let value = if at == start {
                        at += 1;
                        let is_file = self == Self::Squares
                            && byte(start).is_ascii_alphabetic()
                            && byte(at).is_ascii_digit()
                            && (before(1) == b'Q' || !before(1).is_ascii_alphabetic());
                        is_file.then(|| i64::from(byte(start).to_ascii_lowercase() - b'a') + 1)
                    } else if is_time(at) {
                        at = skip(at, b":.,");
                        None
                    } else if byte(at) == b'.' && byte(at + 1).is_ascii_digit() {
                        at = skip(at, b".e+");
                        whole_number(&text[start..at]).filter(|_| self != Self::Digits)
                    } else {
                        if self == Self::Digits {
                            (value, at) = ((byte(start) - b'0').into(), start + 1);
                        }
                        let is_negative = before(1) == b'-' && b" \t,[({".contains(&before(2));
                        start -= usize::from(is_negative);
                        Some(if is_negative { -value } else { value })
                    };
                    if value.is_some() {
                        return Some((&text[from.replace(at)?..start], value));
                    }
                }
                Some((&text[from.take()?..], None))
            },
        )
    }
}

/// Whether numbers go up or down by one. Only their last digits need to.
pub fn is_consecutive(numbers: impl IntoIterator<Item = i64>) -> bool {
    let mut steps =
        numbers.into_iter().tuple_windows().map(|(a, b)| b.saturating_sub(a).rem_euclid(10));
    matches!(steps.all_equal_value(), Ok(1 | 9))
}

/// Whether a line numbers or letters the n columns of a picture or a table, or of several.
pub fn is_ruler(text: &str, n: usize) -> bool {
    let is_it = |all: Vec<i64>| {
        let is_scale = |part: &[i64]| is_consecutive(part.iter().copied());
        !all.is_empty() && all.len().is_multiple_of(n) && all.chunks(n).all(is_scale)
    };
    let characters = || text.bytes().filter(u8::is_ascii_alphanumeric).map(i64::from).collect();
    n > 3 && is_it(Scan::Numbers.split(text).filter_map(|(_, number)| number).collect())
        || !has_words(text) && is_it(characters())
}

/// The likeliest patterns of so many gaps between the numbers of a sample.
pub fn patterns(sample: &[Line], scan: Scan, period: usize) -> Vec<Vec<String>> {
    let (mut gaps, mut gap) = (vec![], String::new());
    for (text, number) in sample.iter().flat_map(|line| scan.split(&line.text)).take(GAPS_COUNTED) {
        extend(&mut gap, text);
        match number {
            Some(_) => gaps.push(std::mem::take(&mut gap)),
            None => extend(&mut gap, "\n"),
        }
    }
    let has_letters = |gap: &String| gap.contains(char::is_alphabetic);
    let is_possible = |pattern: &&[String]| match (scan, pattern) {
        (Scan::Digits, _) => *pattern == [""],
        (Scan::Squares, _) => period == 2 && pattern[0].is_empty(),
        (_, [gap]) => !has_letters(gap) && !gap.contains('\n'),
        _ => pattern[..period - 1].iter().all(|gap| has_letters(gap) || !gap.contains('\n')),
    };
    let is_prose =
        |gap: &String| words(gap).any(|word| matches!(word, Word::Statistic | Word::Solutions));
    let counts = gaps.windows(period).filter(is_possible).counts().into_iter();
    let common = counts.sorted_by_key(|&(pattern, count)| (usize::MAX - count, pattern));
    let common = common.map(|(pattern, _)| pattern.to_vec());
    common.filter(|pattern| !pattern.iter().any(is_prose)).take(PATTERNS_TRIED).collect()
}

/// Adds text to a gap, in which spaces count only if there is nothing else, and digits not at all.
fn extend(gap: &mut String, text: &str) {
    for character in text.chars().filter(|c| !c.is_ascii_digit()) {
        let is_space = matches!(character, ' ' | '\t');
        if gap.len() > LONGEST_GAP {
            break;
        } else if gap.is_empty() || !is_space {
            gap.truncate(if gap == " " { 0 } else { gap.len() });
            gap.push(if is_space { ' ' } else { character });
        }
    }
}

#[derive(Default)]
pub struct Chain {
    pub line: u32,
    pub numbers: Vec<i64>,
    /// Where it stands on the present line, if it has a number there.
    pub place: Option<Range<usize>>,
    /// The last words before it on its line, and its opening bracket.
    pub label: String,
    pub bracket: Option<char>,
    /// The text after it.
    pub gap: String,
}

impl Chain {
    fn begin(&mut self, line: u32, label: &str, before: &str) {
        let words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        self.label.clear();
        self.label.extend(words.flat_map(|word| [word, " "]));
        let last = before.trim_end_matches([' ', '"', '\'']).chars().next_back();
        (self.line, self.bracket) = (line, last.filter(|&c| "[({".contains(c)));
    }
}

/// Cuts lines into chains whose gaps repeat a pattern. For `(0,1) (1,3)` that is `,` and `)(`.
pub struct Chains {
    pub scan: Scan,
    pub pattern: Vec<String>,
    /// A chain is handed on in parts of so many numbers, which make whole solutions.
    pub longest: usize,
    pub open: Chain,
}

impl Chains {
    /// Hands each chain that ends to `take`.
    pub fn read(&mut self, line: &Line, mut take: impl FnMut(&Chain)) {
        let (period, mut label) = (self.pattern.len(), "");
        self.open.place = None;
        for (text, number) in self.scan.split(&line.text) {
            let (start, open) = (line.place_of(text), &mut self.open);
            open.place.iter_mut().for_each(|place| place.end = start);
            let step = if period == 1 { 0 } else { (open.numbers.len() + period - 1) % period };
            let expected = &self.pattern[step];
            // Most gaps are just the expected mark, or that and a space.
            let is_usual =
                matches!(text.as_bytes(), [mark] | [mark, b' '] if *expected.as_bytes() == [*mark]);
            if !is_usual || open.place.is_none() || number.is_none() {
                extend(&mut open.gap, text);
                extend(&mut open.gap, if number.is_some() || line.goes_on { "" } else { "\n" });
                let may_go_on =
                    number.is_none() && expected.starts_with(open.gap.trim_start_matches(' '));
                if open.numbers.is_empty() || *expected != open.gap && !may_go_on {
                    self.end(&mut take);
                    label = if text.contains(char::is_alphabetic) { text } else { label };
                    self.open.begin(line.number, label, text);
                }
            }
            let (Some(number), open) = (number, &mut self.open) else { break };
            if open.numbers.len() == self.longest {
                take(open);
                open.line = line.number;
                open.numbers.clear();
            }
            open.place.get_or_insert(start + text.len()..line.text.len());
            open.numbers.push(number);
            open.gap.clear();
        }
    }

    pub fn end(&mut self, mut take: impl FnMut(&Chain)) {
        let (chain, period) = (&mut self.open, self.pattern.len());
        // The number of the next solution may look like one more queen, or like the start of a pair.
        let is_counter = matches!(&*chain.gap, ":" | ")" | ".") && chain.bracket.is_none();
        chain.numbers.pop_if(|_| is_counter && period == 1);
        if !chain.numbers.is_empty() {
            take(chain);
        }
        chain.numbers.clear();
        chain.place = None;
    }
}
