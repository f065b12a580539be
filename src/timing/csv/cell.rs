//! The cells of a CSV file that has been through a spreadsheet. Where a number could be read in
//! two ways, or has lost digits, the answer is an error and never a guess.

use std::ops::RangeInclusive;

use anyhow::{Context, bail};
use itertools::Itertools;
use nq_par::text::narrow;

/// What a byte that is not UTF-8 is read as. In or around a number, that is a no-break space or an
/// apostrophe of some older encoding.
pub const STRAY_BYTE: char = char::REPLACEMENT_CHARACTER;

/// What may stand between groups of thousands, besides a point or a comma.
const SPACERS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\'', '’', '_', STRAY_BYTE];

/// What starts a formula.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// What a file has between the whole part and the fraction: the mark of the cells that can be read
/// in one way only. If there is no such cell, a file with commas between its cells has points.
/// `None` if it has both marks, or nothing that shows which.
pub fn decimal_mark(cells: impl Iterator<Item = String>, delimiter: u8) -> Option<char> {
    let shown = |cell: String| {
        ['.', ','].into_iter().filter(|&mark| read(&cell, mark).is_some()).exactly_one().ok()
    };
    let found = cells.filter_map(shown).dedup().at_most_one().ok()?;
    found.or((delimiter == b',').then_some('.'))
}

/// The text as a plain number, if it is one with this decimal mark.
fn read(text: &str, mark: char) -> Option<String> {
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups = whole.split(|c| SPACERS.contains(&c) || c == '.' || c == ',').collect_vec();
    let is_grouped_well = groups.len() == 1
        || (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
    let digits = groups.concat() + fraction;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_grouped_well && is_number).then(|| format!("0{}.{fraction}", groups.concat()))
}

/// A time, which is never negative.
pub fn decimal(text: &str, mark: Option<char>) -> anyhow::Result<f64> {
    let value = |mark| read(text, mark).and_then(|number| number.parse::<f64>().ok());
    let value = match (value('.'), value(','), mark) {
        _ if text.contains(['e', 'E']) => text.replace(',', ".").parse().ok(),
        (Some(point), Some(comma), None) if point != comma => {
            let advice = "write it without a thousands separator and with four decimals";
            bail!("that could be {point} or {comma}; {advice}");
        }
        (Some(_), Some(comma), Some(',')) => Some(comma),
        // As 1.234567 comes back from a spreadsheet that expected a decimal comma.
        (None, Some(_), _) if text.matches('.').count() > 1 && !text.contains(',') => {
            let cause = "a spreadsheet has taken the decimal point for a thousands separator";
            bail!("{cause}; restore it or delete the row");
        }
        (point, comma, _) => point.or(comma),
    };
    value.filter(|value| value.is_finite() && *value >= 0.0).context("expected a number of seconds")
}

/// A whole number in `range`. The `hint` settles a doubt such as 92.000, and is never made up.
pub fn whole(text: &str, range: RangeInclusive<u128>, hint: Option<u128>) -> anyhow::Result<u128> {
    if text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok() {
        let cause = "a spreadsheet has rounded it to scientific notation, so digits are lost";
        bail!("{cause}; restore them or delete the row");
    }
    let value = |mark| read(text, mark)?.trim_end_matches('0').strip_suffix('.')?.parse().ok();
    let readings = ['.', ','].into_iter().filter_map(value).filter(|value| range.contains(value));
    match readings.dedup().collect_vec()[..] {
        [value] => Ok(value),
        [a, b] => hint
            .filter(|&hint| hint == a || hint == b)
            .with_context(|| format!("that could be {a} or {b}; write it as plain digits")),
        _ if *range.end() > u32::MAX.into() => bail!("expected a whole number"),
        _ => bail!("expected a whole number from {} to {}", range.start(), range.end()),
    }
}

/// Text that a spreadsheet will not run as a formula.
pub fn guarded(text: &str) -> String {
    if text.starts_with(FORMULA) { format!("'{text}") } else { text.to_owned() }
}

/// A cell without the spaces around it, and with what a Japanese input method types as ASCII.
pub fn plain(cell: &str) -> String {
    cell.trim().trim_matches(['\u{feff}', '\u{200b}', STRAY_BYTE]).chars().map(narrow).collect()
}

/// A cell's text on one line, without the guard, and without the characters that would steer a
/// terminal, turn the direction of writing or break an SVG file.
pub fn text(cell: &str) -> String {
    let cell = cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(cell);
    let is_gap = |c: char| {
        matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
            || c.is_whitespace()
            || c.is_control()
    };
    cell.split(is_gap).filter(|word| !word.is_empty()).join(" ")
}

#[test]
fn times_are_read_in_any_notation_or_refused() {
    for (text, mark, value) in [
        ("0,125", None, 0.125),
        ("1,234", Some(','), 1.234),
        ("1,234", Some('.'), 1234.0),
        ("1.234,5", None, 1234.5),
        ("1,2E-04", Some(','), 1.2e-4),
        ("7", None, 7.0),
        (".5", Some('.'), 0.5),
    ] {
        assert_eq!(decimal(text, mark).unwrap(), value, "{text}");
    }
    for text in ["1,234", "1.234.567", "-1", "nan", "1e999", "soon", "1,2,3", "."] {
        assert!(decimal(text, None).is_err(), "{text}");
    }
}

#[test]
fn counts_are_read_in_any_grouping_or_refused() {
    for text in ["14772512", "14,772,512", "14.772.512", "14\u{a0}772\u{a0}512", "14772512.00"] {
        assert_eq!(whole(text, 0..=u128::MAX, None).unwrap(), 14_772_512, "{text}");
    }
    assert_eq!(whole("92.000", 0..=u128::MAX, Some(92)).unwrap(), 92);
    for text in ["92.000", "2.69E+12", "8.5", "14,77,2512", "-3"] {
        assert!(whole(text, 0..=u128::MAX, None).is_err(), "{text}");
    }
}
