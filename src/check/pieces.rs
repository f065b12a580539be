//! Cuts a text into pieces that could each be one solution, or one row of a grid.
//!
//! Lines will not do. A JSON list has all of its solutions on one line, or one number on each.

use std::io::BufRead;

use super::CheckError;

/// What stands between two brackets, labels or line ends.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    /// The line on which it begins.
    pub line: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It is inside the innermost pair of brackets.
    Bracketed,
    /// It ends as a label does: `Solution 1:`, `x =`, `1)` or `Q(`.
    Label,
    /// It is all of its line.
    Line,
    Other,
}

fn is_cut(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'[' | b']' | b'{' | b'}' | b'(' | b')' | b':' | b'=' | b'>')
}

/// Calls `take` with every piece of the text about a board of side `n`.
pub fn split(
    mut input: impl BufRead,
    n: u32,
    mut take: impl FnMut(Piece) -> Result<(), CheckError>,
) -> Result<(), CheckError> {
    let longest = (1 << 20) + 24 * n as usize;
    let (mut text, mut line, mut first_line) = (vec![], 1u32, 1);
    // `opener` is the cut before this piece. `numeric` bytes of it are known to hold only numbers.
    let (mut opener, mut last_cut, mut numeric) = (b'\n', 0, 0);
    loop {
        let buffer = input.fill_buf()?;
        let (end, is_over) = (buffer.iter().position(|&byte| is_cut(byte)), buffer.is_empty());
        let (length, cut) = end.map_or((buffer.len(), None), |end| (end, Some(buffer[end])));
        text.extend_from_slice(&buffer[..length]);
        input.consume(length + usize::from(cut.is_some()));
        if text.len() > longest {
            return Err(CheckError::LineTooLong { line: first_line, bytes: longest });
        }
        last_cut = if length > 0 { 0 } else { last_cut };
        let Some(cut) = cut.or(is_over.then_some(0)) else { continue };
        if (std::mem::replace(&mut last_cut, cut), cut) == (b'\r', b'\n') {
            continue;
        }
        let (is_open, ends_line) = (b"[{(".contains(&opener), matches!(cut, b'\n' | b'\r'));
        if ends_line {
            line = line.checked_add(1).ok_or(CheckError::TooManyLines)?;
            if is_open && text[numeric..].iter().all(|byte| b"0123456789,.- \t".contains(byte)) {
                text.push(b' ');
                numeric = text.len();
                continue;
            }
        }
        let kind = match cut {
            b':' | b'=' | b'>' => Kind::Label,
            b'[' | b'{' | b'(' if text.last().is_some_and(u8::is_ascii_alphabetic) => Kind::Label,
            b']' | b'}' | b')' if is_open => Kind::Bracketed,
            b')' => Kind::Label,
            _ if (ends_line || is_over) && matches!(opener, b'\n' | b'\r') => Kind::Line,
            _ => Kind::Other,
        };
        match str::from_utf8(&text) {
            Ok(text) if text.is_ascii() => take(Piece { text, line: first_line, kind })?,
            _ => take(Piece { text: &narrow(&text), line: first_line, kind })?,
        }
        if is_over {
            return Ok(());
        }
        text.clear();
        (opener, first_line, numeric) = (cut, line, 0);
    }
}

/// The text with ASCII in place of its full-width forms and its unusual spaces.
fn narrow(text: &[u8]) -> String {
    let narrow = |character: char| match character {
        '（' | '）' | '［' | '］' | '｛' | '｝' | '：' | '、' | '\u{feff}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        _ if character.is_whitespace() => ' ',
        _ => character,
    };
    String::from_utf8_lossy(text).chars().map(narrow).collect()
}
