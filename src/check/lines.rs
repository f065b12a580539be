//! Turns bytes into plain lines of bounded length, without colors or full-width characters.

use std::io::BufRead;

use memchr::{memchr2, memrchr2};

use super::{Result, unclear};
use crate::text::narrow;

/// It stands in a line where a solution was taken out.
pub const CUT: char = '\0';

#[derive(Clone)]
pub struct Line {
    pub number: u32,
    pub text: String,
    /// Whether the next piece belongs to the same line.
    pub goes_on: bool,
}

impl Line {
    /// Where a slice of the text begins. For any other string it is the end of the text.
    pub fn place_of(&self, part: &str) -> usize {
        part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len())
    }
}

/// Whether nothing but numbers follows the last opening bracket, which may have come before.
fn ends_in_list(bytes: &[u8], is_in_list: bool) -> bool {
    let start = memrchr2(b'[', b'{', bytes).map(|at| at + 1).or(is_in_list.then_some(0));
    let is_numeric = |byte: &u8| matches!(byte, b'0'..=b'9' | b','..=b'.' | b' ' | b'\t');
    start.is_some_and(|start| bytes[start..].iter().rev().all(is_numeric))
}

/// A line of more than `longest` bytes comes in pieces, since JSON has all solutions on one. A list
/// of numbers in brackets stays on one line, wherever it was broken.
pub fn lines(mut input: impl BufRead, longest: usize) -> impl Iterator<Item = Result<Line>> {
    let (mut next_number, mut rest) = (1u32, vec![]);
    let (mut is_in_list, mut is_after_return) = (false, false);
    let mut next = move || {
        let (number, mut text) = (next_number, std::mem::take(&mut rest));
        while let bytes @ [first, ..] = input.fill_buf()? {
            if std::mem::take(&mut is_after_return) && *first == b'\n' {
                input.consume(1);
                continue;
            }
            let bytes = &bytes[..bytes.len().min(longest.saturating_sub(text.len()))];
            let end = memchr2(b'\n', b'\r', bytes);
            let (part, length) =
                (&bytes[..end.unwrap_or(bytes.len())], end.map_or(bytes.len(), |end| end + 1));
            is_in_list = ends_in_list(part, is_in_list);
            is_after_return = end.is_some_and(|end| bytes[end] == b'\r');
            text.extend_from_slice(part);
            input.consume(length);
            next_number = next_number.saturating_add(end.is_some().into());
            if end.is_some() && !is_in_list {
                return Ok(Some(Line { number, text: plain(text), goes_on: false }));
            }
            text.extend(end.map(|_| b' '));
            if text.len() >= longest {
                let last = |marks: &[u8]| text.iter().rposition(|byte| marks.contains(byte));
                let Some(end) = last(b"])}").or_else(|| last(b",; \t|")) else {
                    return unclear(number, "it runs on for far longer than a number or a row");
                };
                rest = text.split_off(end + 1);
                return Ok(Some(Line { number, text: plain(text), goes_on: true }));
            }
        }
        Ok((!text.is_empty()).then(|| Line { number, text: plain(text), goes_on: false }))
    };
    std::iter::from_fn(move || next().transpose())
}

pub fn plain(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes);
    let text = text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if text.is_ascii() && !text.contains('\x1b') {
        return text;
    }
    // A color's code runs from the escape character to the next letter.
    let mut parts = text.split('\x1b');
    let first = parts.next();
    let colored = parts.filter_map(|part| Some(part.split_once(char::is_alphabetic)?.1));
    let plain = |character: char| match character {
        '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => None,
        '！'..='～' => Some(narrow(character)),
        '、' | '。' => Some(','),
        '\u{a0}' | '\u{202f}' | '\u{3000}' => Some(' '),
        _ => Some(character),
    };
    first.into_iter().chain(colored).flat_map(str::chars).filter_map(plain).collect()
}
