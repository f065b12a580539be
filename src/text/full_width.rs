//! What a Japanese input method types in place of ASCII.

/// The ASCII character that a full-width one stands for. No other form is changed: 2² is not 22.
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
