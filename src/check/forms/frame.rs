//! The short path for the lines of a long list, which differ only in their numbers.

use std::ops::Range;

/// The text around the numbers of a line, and between any two.
pub struct Frame {
    before: String,
    between: String,
    after: String,
    /// What is left of such a line.
    pub rest: String,
}

impl Frame {
    /// The frame of the list at a place.
    pub fn of(text: &str, place: Range<usize>, rest: &str) -> Option<Self> {
        let mut gaps = text[place.clone()].split(|c: char| c.is_ascii_digit());
        let between =
            gaps.find(|gap| !gap.is_empty()).filter(|gap| !gap.contains(['.', ':', '-']))?;
        let parts = [&text[..place.start], between, &text[place.end..], rest];
        let [before, between, after, rest] = parts.map(str::to_owned);
        Some(Self { before, between, after, rest })
    }

    /// The n numbers of a line, if it has this frame and they are all on the board or just off it.
    pub fn numbers(&self, text: &str, n: usize) -> Option<Vec<i64>> {
        let mut bytes = text.strip_prefix(&self.before)?.strip_suffix(&self.after)?.bytes();
        let (mut numbers, mut number) = (Vec::with_capacity(n), None);
        while let Some(byte) = bytes.next() {
            if byte.is_ascii_digit() {
                let longer = number.unwrap_or(0) * 10 + i64::from(byte - b'0');
                number = Some((longer <= n as i64).then_some(longer)?);
            } else {
                let mut gap = std::iter::once(byte).chain(&mut bytes);
                self.between.bytes().all(|mark| gap.next() == Some(mark)).then_some(())?;
                numbers.push(number.take()?);
            }
        }
        numbers.push(number?);
        (numbers.len() == n).then_some(numbers)
    }
}
