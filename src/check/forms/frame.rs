//! The short path for the lines of a long list, which differ only in their numbers.

/// A line with `0` in place of each number, and those numbers. `None` if one of them is above n.
pub fn frame_and_numbers(text: &str, n: usize) -> Option<(Vec<u8>, Vec<i64>)> {
    let (mut frame, mut numbers) =
        (Vec::with_capacity(text.len()), Vec::with_capacity(n.min(text.len())));
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        if byte.is_ascii_digit() {
            let mut number = i64::from(byte - b'0');
            while let Some(digit) = bytes.next_if(u8::is_ascii_digit) {
                number = number.min(n as i64) * 10 + i64::from(digit - b'0');
            }
            numbers.push((number <= n as i64).then_some(number)?);
        }
        frame.push(if byte.is_ascii_digit() { b'0' } else { byte });
    }
    Some((frame, numbers))
}
