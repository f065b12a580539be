//! Finds the numbers of a line as people write them: with thousands set apart, or as a size.

use std::ops::Range;

use crate::board::MAX_N;
use crate::check::words::without_prompt;

/// The whole number at the start of a text, and the length of it or of the decimal or timestamp that
/// is there. Where a mark leaves a doubt, as in `2.680` or `9,352`, the `right` total settles it.
fn first_number(text: &str, right: Option<i128>) -> (Option<i128>, usize) {
    let run = |from: usize, marks: &[u8]| {
        let belongs = |byte: &u8| byte.is_ascii_digit() || marks.contains(byte);
        text[from..].bytes().take_while(belongs).count()
    };
    let value = |text: &str| {
        let digits = text.chars().filter_map(|c| c.to_digit(10));
        Some(digits.fold(0, |sum: i128, digit| sum.saturating_mul(10).saturating_add(digit.into())))
    };
    let (first, is_small) = (run(0, b""), text.starts_with('0'));
    let grouped = |marks: &[char]| {
        let is_group = |&at: &usize| text[at..].starts_with(marks) && run(at + 1, b"") == 3;
        first + 4 * (first..).step_by(4).take_while(is_group).count() * usize::from(first <= 3)
    };
    let end = match (grouped(&[',', '_', '\'']), grouped(&[' ']), grouped(&['.'])) {
        (_, end, _) if end > first && value(&text[..end]) == right => end,
        (.., end) if end > first && right > Some(999) && !is_small => end,
        (end, ..) if end > first && value(&text[first..end]) == right => first,
        (end, ..) => end,
    };
    if is_small && end > first {
        return (None, end);
    }
    let tail = text[end..end + run(end, b".:-/")].trim_end_matches(['.', ':', '-', '/']);
    match tail.strip_prefix('.').map(|decimals| decimals.trim_matches('0')) {
        _ if tail.matches([':', '-', '/']).count() > 1 => (None, run(0, b".:-/,")),
        // Python's division gives `92.0`.
        Some("") if !is_small || tail == ".0" => (value(&text[..end]), end + tail.len()),
        Some(_) => (None, end + run(end, b".e-")),
        None => (value(&text[..end]), end),
    }
}

/// Each number of a line with its place. A decimal or a timestamp has no value.
pub fn scan(text: &str, right: Option<i128>) -> impl Iterator<Item = (Option<i128>, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c: char| c.is_ascii_digit())?;
        let (value, length) = first_number(&text[start..], right);
        let minus = usize::from(text[..start] == *"-" || text[..start].ends_with(" -"));
        end = start + length;
        Some((value.map(|value| [value, -value][minus]), start - minus..end))
    })
}

/// Whether the number at a place is written as the size of a board: `n = 8`, `8 queens` or `8x8`.
pub fn is_size(text: &str, Range { start, end }: Range<usize>) -> bool {
    let (before, number) = (text[..start].trim_end_matches([' ', '=', ':']), &text[start..end]);
    let after = text[end..].trim_start_matches([' ', '-']);
    before.strip_suffix(['n', 'N']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic))
        || after.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("queens"))
        || after.strip_prefix(['x', '×']).is_some_and(|rest| rest.trim_start().starts_with(number))
        || before.strip_suffix(['x', '×']).is_some_and(|rest| rest.trim_end().ends_with(number))
}

pub fn sizes(text: &str) -> impl Iterator<Item = u32> {
    let text = without_prompt(text);
    let sizes = scan(text, None).filter(|(_, place)| is_size(text, place.clone()));
    sizes.filter_map(|(size, _)| size?.try_into().ok()).filter(|&size| size <= MAX_N)
}
