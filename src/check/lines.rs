//! Turns bytes into plain lines of bounded length, without colors or full-width characters.

use std::io::{BufRead, Bytes};
use std::iter::Peekable;

use super::error::{Result, unclear};
use crate::text::narrow;

/// A line is handed on in pieces of about so many bytes, since JSON has all solutions on one.
const PIECE: usize = 1 << 16;

pub struct Line {
    pub number: u32,
    pub text: String,
    /// Whether the next piece belongs to the same line.
    pub goes_on: bool,
}

pub struct OutputLines<R: BufRead> {
    bytes: Peekable<Bytes<R>>,
    number: u32,
    longest: usize,
}

impl<R: BufRead> OutputLines<R> {
    pub fn new(input: R, n: u32) -> Self {
        Self { bytes: input.bytes().peekable(), number: 1, longest: (1 << 20) + 24 * n as usize }
    }

    /// A list of numbers in brackets stays on one line, wherever it was broken.
    pub fn next(&mut self) -> Result<Option<Line>> {
        let (number, mut text, mut is_in_list) = (self.number, vec![], false);
        while let Some(mut byte) = self.bytes.next().transpose()? {
            if matches!(byte, b'\n' | b'\r') {
                self.bytes.next_if(|next| byte == b'\r' && matches!(next, Ok(b'\n')));
                self.number = self.number.saturating_add(1);
                if !is_in_list {
                    return Ok(Some(Line { number, text: plain(text), goes_on: false }));
                }
                byte = b' ';
            }
            let is_numeric = matches!(byte, b'0'..=b'9' | b',' | b'.' | b'-' | b' ' | b'\t');
            is_in_list = matches!(byte, b'[' | b'{') || is_in_list && is_numeric;
            text.push(byte);
            if text.len() > self.longest {
                return unclear(number, "it runs on for far longer than a solution");
            } else if text.len() > PIECE && matches!(byte, b']' | b')' | b'}') {
                return Ok(Some(Line { number, text: plain(text), goes_on: true }));
            }
        }
        Ok((!text.is_empty()).then(|| Line { number, text: plain(text), goes_on: false }))
    }
}

fn plain(bytes: Vec<u8>) -> String {
    let text = String::from_utf8_lossy(&bytes);
    if text.is_ascii() && !text.contains('\x1b') {
        return text.into_owned();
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
