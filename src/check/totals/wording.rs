//! All lines that are the same but for their numbers, and which of those numbers may be a total.

use super::{Label, TotalPattern};
use crate::check::CUT;

/// So many bytes tell one wording from another.
const LONGEST_KEY: usize = 200;

/// A total below this may turn up by chance, as a number of threads or of an exercise.
pub const SMALL: i128 = 50;

/// Whether a number is within a factor of two of the right total.
pub fn is_near(value: i128, total: Option<i128>) -> bool {
    total.is_some_and(|total| (total / 2..=2 * total).contains(&value))
}

/// A number that nothing explains. Of two, the greater is more like a total.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leftover {
    pub label: Label,
    /// Whether it is a likely total by its words, or within a factor of two of the right one.
    pub is_likely: bool,
    pub line: u32,
    pub value: i128,
}

/// Among the numbers of some lines, the right total and the wrong one that are most like a total.
#[derive(Clone, Copy, Default)]
pub struct Leftovers {
    pub right: Option<Leftover>,
    pub wrong: Option<Leftover>,
}

impl Leftovers {
    pub fn of(value: i128, label: Label, is_likely: bool, line: u32, total: Option<i128>) -> Self {
        let is_likely = is_likely || is_near(value, total);
        let (number, is_right) = (Leftover { label, is_likely, line, value }, total == Some(value));
        Self { right: is_right.then_some(number), wrong: (!is_right).then_some(number) }
    }

    pub fn and(self, other: Self) -> Self {
        Self { right: self.right.max(other.right), wrong: self.wrong.max(other.wrong) }
    }

    pub fn greatest(self) -> Option<Leftover> {
        self.right.max(self.wrong)
    }
}

/// A line without its numbers, and without a prompt in any language before its first label.
pub fn key(text: &str) -> Vec<u8> {
    // Beside a solution only the heading counts, which may also stand with none.
    let heading = text.split_once(CUT).and_then(|(before, _)| before.rfind(':'));
    let text = heading.map_or(text, |end| &text[..=end]);
    let label = &text[..text.find(|c: char| c.is_ascii_digit()).unwrap_or(0)];
    let prompt = label.trim_end_matches(|c: char| !c.is_alphabetic()).rfind([':', '?']);
    let rest = text.bytes().skip(prompt.map_or(0, |end| end + 1));
    let is_kept = |byte: &u8| !matches!(byte, b'0'..=b'9' | b' ' | b'[' | b']' | b'{' | b'}' | 0);
    rest.filter(is_kept).take(LONGEST_KEY).collect()
}

#[derive(Default)]
pub struct Wording {
    /// Its first line, and whether that is a heading or says that there is no solution.
    pub line: u32,
    pub is_heading: bool,
    pub denies: bool,
    pub times: u64,
    /// How often it came, from the first time on, with a new solution each time.
    pub run: u64,
    /// The solutions that had been read before its last line.
    pub last_after: u64,
    /// How often it had a number left over, and how often the right total.
    with_numbers: u64,
    with_right: u64,
    all: Leftovers,
    last: Leftovers,
    pub pattern: Option<TotalPattern>,
}

impl Wording {
    pub fn add(&mut self, found: Leftovers, solutions: u64) {
        let is_with_new = self.times == 0 || solutions == self.last_after + 1;
        self.run += u64::from(self.run == self.times && is_with_new);
        (self.times, self.last_after) = (self.times + 1, solutions);
        (self.all, self.last) = (self.all.and(found), found);
        self.with_numbers += u64::from(found.greatest().is_some());
        self.with_right += u64::from(found.right.is_some());
    }

    /// What it leaves over, and which of that is no chance: a right total that each of its lines has,
    /// and a wrong one if it has just one line. Beside the `solutions`, an example may have been `shown`.
    pub fn leftovers(&self, solutions: u64, shown: u64, total: Option<i128>) -> [Leftovers; 2] {
        let is_small = total < Some(SMALL);
        let is_with_each = solutions > 1 && self.run >= solutions && self.times <= shown + 1;
        let is_running_count =
            !is_small && Some(self.times.into()) == total && self.last.right.is_some();
        let is_last_plain = self.last.greatest().is_some_and(|last| last.label == Label::Plain);
        let (found, is_always) = match is_with_each {
            true if is_last_plain || self.times > shown => (self.last, true),
            // That explains its numbers. `Solution 3 of 92` shows the total all the same.
            true if self.with_right == self.times => (Leftovers { wrong: None, ..self.all }, true),
            true => (Leftovers::default(), true),
            false if is_running_count => (self.last, true),
            false => (self.all, self.with_right == self.with_numbers),
        };
        let right =
            found.right.filter(|right| is_always && !(is_small && right.label == Label::Statistic));
        [found, Leftovers { right, wrong: found.wrong.filter(|_| self.with_numbers == 1) }]
    }
}
