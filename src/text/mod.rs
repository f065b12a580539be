//! Reading what people type and draw: boards as grids, and the characters of other keyboards.

pub(crate) mod cells;
pub mod grid;

/// The ASCII character in place of which a Japanese input method has typed a full-width one. No other
/// form is changed: 2² is not 22.
pub fn narrow(character: char) -> char {
    match character {
        // This block repeats ASCII in its order.
        '！'..='～' => char::from((u32::from(character) - u32::from('！')) as u8 + b'!'),
        'ー' | '−' | '–' | '〜' => '-',
        '、' => ',',
        '。' => '.',
        other => other,
    }
}

/// Whether a line was in another encoding before it was read as UTF-8. That leaves replacement
/// characters, or from UTF-16 a zero byte between the letters.
pub fn is_garbled(line: &str) -> bool {
    let is_utf16 = || line.as_bytes().windows(3).any(|bytes| matches!(bytes, [0, 1..=255, 0]));
    line.contains(char::REPLACEMENT_CHARACTER) || line.contains('\0') && is_utf16()
}
