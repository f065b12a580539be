//! Finds chains of numbers that are joined in one way, such as `2, 4, 1` or `(0,1) (1,3)`.

use itertools::Itertools;

use crate::check::lines::Line;
use crate::check::words::{Token, has_words, words};
use crate::text::cells::whole_number;

/// So much of the text between two numbers is enough to tell it from any other.
const LONGEST_GAP: usize = 200;

/// So many gaps show which patterns are common, and so many of those are tried.
const GAPS_COUNTED: usize = 20_000;
const PATTERNS_TRIED: usize = 4;

/// Pairs with nothing to set them apart are looked for up to this size. Trying takes much memory.
const LARGEST_FLAT: usize = 100_000;

/// So many steps show that numbers count up. A long chain is asked once for each list in it.
const STEPS_SEEN: usize = 100;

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
        let skip = move |at: usize, set: &[u8]| {
            (at..).find(|&at| !byte(at).is_ascii_digit() && !set.contains(&byte(at))).unwrap_or(at)
        };
        std::iter::from_fn(move || {
            while at < bytes.len() {
                let (mut start, before) = (at, [1, 2].map(|back| byte(at.wrapping_sub(back))));
                at = skip(start, b"");
                let value = if at == start {
                    at += 1;
                    let is_file = self == Self::Squares
                        && byte(start).is_ascii_alphabetic()
                        && byte(at).is_ascii_digit()
                        && (before[0] == b'Q' || !before[0].is_ascii_alphabetic());
                    is_file.then(|| i64::from(byte(start).to_ascii_lowercase() - b'a') + 1)
                } else if byte(at) == b':' && byte(at + 3) == b':' && skip(at + 1, b"") == at + 3 {
                    at = skip(at, b":.,");
                    None
                } else if byte(at) == b'.' && byte(at + 1).is_ascii_digit() {
                    at = skip(at, b".e+");
                    whole_number(&text[start..at]).filter(|_| self != Self::Digits)
                } else {
                    at = if self == Self::Digits { start + 1 } else { at };
                    let is_negative = before[0] == b'-' && b" \t,[({".contains(&before[1]);
                    start -= usize::from(is_negative);
                    Some(text[start..at].parse().unwrap_or(i64::MAX))
                };
                if value.is_some() {
                    return Some((&text[from.replace(at)?..start], value));
                }
            }
            Some((&text[from.take()?..], None))
        })
    }
}

/// Whether numbers go up or down by one. Only their last digits need to.
pub fn is_consecutive(numbers: &[i64]) -> bool {
    let steps = numbers.iter().tuple_windows().map(|(a, b)| b.saturating_sub(*a).rem_euclid(10));
    numbers.len() > 1 && matches!(steps.take(STEPS_SEEN).dedup().exactly_one(), Ok(1 | 9))
}

/// Whether a line numbers or letters the n columns of a picture or a table, or of several.
pub fn is_ruler(text: &str, n: usize) -> bool {
    let is_it = |all: Vec<i64>| {
        n > 1 && !all.is_empty() && all.len().is_multiple_of(n) && all.chunks(n).all(is_consecutive)
    };
    let numbers = |scan: Scan| scan.split(text).filter_map(|(_, number)| number).collect();
    let letters = || text.bytes().filter(u8::is_ascii_alphanumeric).map(i64::from).collect();
    match has_words(text) {
        true => n > 3 && is_it(numbers(Scan::Numbers)),
        false => is_it(numbers(Scan::Numbers)) || is_it(numbers(Scan::Digits)) || is_it(letters()),
    }
}

/// The likeliest patterns of so many gaps between the numbers of a sample.
pub fn patterns(sample: &[&Line], scan: Scan, period: usize, n: usize) -> Vec<Vec<String>> {
    let (mut gaps, mut gap) = (vec![], String::new());
    for (text, number) in sample.iter().flat_map(|it| scan.split(&it.text)).take(GAPS_COUNTED) {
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
        (_, [first, rest @ ..]) if period > 1 && rest.iter().all(|it| it == first) => {
            period == 2 && n <= LARGEST_FLAT
        }
        (_, [gap]) => !has_letters(gap) && !gap.contains('\n'),
        _ => pattern[..period - 1].iter().all(|gap| has_letters(gap) || !gap.contains('\n')),
    };
    let is_prose =
        |gap: &String| words(gap).any(|it| matches!(it, Token::Statistic | Token::Solutions));
    let counts = gaps.windows(period).filter(is_possible).counts().into_iter();
    let common = counts.sorted_by_key(|&(pattern, count)| (usize::MAX - count, pattern));
    let common = common.map(|(pattern, _)| pattern.to_vec()).filter(|it| !it.iter().any(is_prose));
    // A board of one square has too few gaps to go by.
    let usual = [",", "],["].get(..period).filter(|_| n < 2);
    let usual = usual.map(|gaps| gaps.iter().map(|gap| gap.to_string()).collect());
    common.take(PATTERNS_TRIED).chain(usual).unique().collect()
}

/// Adds text to a gap, in which spaces count only if there is nothing else, and digits not at all.
fn extend(gap: &mut String, text: &str) {
    for character in text.chars().filter(|c| !c.is_ascii_digit()) {
        let is_space = matches!(character, ' ' | '\t');
        if gap.is_empty() || !is_space && gap.len() < LONGEST_GAP {
            gap.truncate(if gap == " " { 0 } else { gap.len() });
            gap.push(if is_space { ' ' } else { character });
        }
    }
}

#[derive(Clone, Default)]
pub struct Chain {
    pub line: u32,
    pub numbers: Vec<i64>,
    /// The last words before it on its line.
    pub label: String,
    pub bracket: Option<char>,
    /// Whether that bracket is not closed after it.
    pub is_unfinished: bool,
    /// Whether nothing but a list goes on after it, so that it is no counter or part of a sentence.
    pub stands_alone: bool,
}

/// Cuts lines into chains whose gaps repeat a pattern. For `(0,1) (1,3)` that is `,` and `)(`.
#[derive(Clone)]
pub struct Chains {
    pub scan: Scan,
    pub pattern: Vec<String>,
    /// A chain is handed on in parts of so many numbers, which make whole solutions.
    longest: usize,
    chain: Chain,
    gap: String,
    label: String,
}

/// A semicolon ends a row of a matrix.
const CLOSERS: [char; 4] = [']', ')', '}', ';'];

impl Chains {
    pub fn new(scan: Scan, pattern: Vec<String>, n: usize) -> Self {
        let longest = (1 << 16).max(2 * n).next_multiple_of(n.max(1) * pattern.len());
        Self {
            scan,
            pattern,
            longest,
            chain: Chain::default(),
            gap: String::new(),
            label: String::new(),
        }
    }

    /// Hands each chain that ends to `take`, and tells whether the line has a queen of a chain that is
    /// spread over several lines.
    pub fn read(&mut self, line: &Line, mut take: impl FnMut(&Chain)) -> bool {
        let (period, mut added, mut carried) = (self.pattern.len(), 0, 0);
        for (text, number) in self.scan.split(&line.text) {
            extend(&mut self.gap, text);
            extend(&mut self.gap, if number.is_some() || line.goes_on { "" } else { "\n" });
            let expected = &self.pattern[(self.chain.numbers.len() + period - 1) % period];
            let may_go_on =
                number.is_none() && expected.starts_with(self.gap.trim_start_matches(' '));
            if self.chain.numbers.is_empty() || expected.bytes().ne(self.gap.bytes()) && !may_go_on
            {
                self.end(&mut take);
                self.begin(line.number, text, &mut take);
                added = 0;
            }
            if let Some(number) = number {
                if self.chain.numbers.len() == self.longest {
                    self.chain.is_unfinished = false;
                    take(&self.chain);
                    self.chain.line = line.number;
                    self.chain.numbers.clear();
                }
                self.chain.numbers.push(number);
                self.gap.clear();
                added += 1;
                carried += usize::from(self.chain.line != line.number);
            }
        }
        if !line.goes_on {
            self.label.clear();
        }
        added.max(carried) >= if self.pattern[0].contains('\n') { 1 } else { period }
    }

    /// Begins a chain after this text. An emptied list in the gap is a chain of its own.
    fn begin(&mut self, line: u32, text: &str, mut take: impl FnMut(&Chain)) {
        if text.contains(char::is_alphabetic) {
            self.label =
                text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).join(" ");
        }
        // The words before a list of lists are not the label of the first.
        if self.gap.ends_with("[[") {
            self.label.clear();
        }
        let is_empty = |pair: &[u8]| matches!(pair, b"[]" | b"()" | b"{}");
        if let Some(at) = self.gap.as_bytes().windows(2).position(is_empty) {
            let label = if self.gap[..at].ends_with(['[', ',']) { "" } else { &self.label };
            let bracket = self.gap[at..].chars().next();
            take(&Chain {
                line,
                label: label.to_owned(),
                bracket,
                stands_alone: true,
                ..Chain::default()
            });
        }
        let last = text.trim_end_matches([' ', '"', '\'']).chars().next_back();
        (self.chain.line, self.chain.bracket) = (line, last.filter(|&c| "[({".contains(c)));
        self.chain.label.clone_from(&self.label);
        self.gap.clear();
    }

    pub fn end(&mut self, mut take: impl FnMut(&Chain)) {
        let (chain, period) = (&mut self.chain, self.pattern.len());
        let is_closed = self.gap.trim_start_matches(['.', ',', '"', '\'']).starts_with(CLOSERS);
        let closes_early = self.pattern[..period - 1].iter().any(|gap| gap.contains(CLOSERS));
        chain.is_unfinished = chain.bracket.is_some() && !is_closed && !closes_early;
        chain.stands_alone = chain.is_unfinished && chain.numbers.len() > 1
            || !self.gap.contains(char::is_alphabetic) && self.gap.contains(['\n', ','])
            || period > 1;
        // The number of the next solution may look like one more queen, or like the start of a pair.
        let is_counter = matches!(&*self.gap, ":" | ")" | ".") && chain.bracket.is_none();
        chain.numbers.pop_if(|_| is_counter && period == 1);
        chain.numbers.truncate(chain.numbers.len() / period * period);
        if !chain.numbers.is_empty() {
            take(chain);
        }
        chain.numbers.clear();
    }
}
