//! The text by which a user names the total.

use std::ops::Range;
use std::str::FromStr;

use super::numbers::scan;
use crate::check::lines::plain;

/// The literal text before and after a total, which is written `kosuu = {}`.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{}{{}}{}", before.trim_start(), after.trim_end())]
pub struct TotalPattern {
    before: String,
    after: String,
}

impl FromStr for TotalPattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = plain(text.into());
        let parts = text.split_once("{}").filter(|(_, after)| !after.contains("{}"));
        let (before, after) = parts
            .ok_or("expected text with one {} in place of the total, such as \"Total: {}\"")?;
        Ok(Self { before: before.to_owned(), after: after.to_owned() })
    }
}

impl TotalPattern {
    /// The text that stands around a place, as far as the next digit.
    pub(super) fn around(text: &str, place: Range<usize>) -> Self {
        let ends = |c: char| c.is_ascii_digit() || c.is_control() && c != '\t';
        let before = text[..place.start].rsplit(ends).next().unwrap_or("");
        let after =
            text[place.end..].split(ends).next().filter(|_| !before.contains(char::is_alphabetic));
        Self { before: before.to_owned(), after: after.unwrap_or("").to_owned() }
    }

    /// The numbers of a line that have this text around them, apart from spaces. With no text at all,
    /// a number must be alone on its line.
    pub(super) fn find(&self, text: &str, right: Option<i128>) -> Vec<i128> {
        let marks = |text| str::chars(text).filter(|c| !c.is_whitespace());
        let (before, after) = (self.before.trim(), self.after.trim());
        let fits = |place: Range<usize>| {
            let (mut left, mut right) =
                (marks(&text[..place.start]).rev(), marks(&text[place.end..]));
            marks(before).rev().all(|c| left.next() == Some(c))
                && marks(after).all(|c| right.next() == Some(c))
                && (before.len() + after.len() > 0 || left.chain(right).next().is_none())
        };
        scan(text, right).filter_map(|(value, place)| value.filter(|_| fits(place))).collect()
    }
}
