//! Cuts a line of a picture into its cells, for a board and for a solver's output alike.

/// The symbols that are a queen wherever they stand.
pub const QUEENS: [char; 5] = ['Q', 'q', '♛', '♕', '👑'];

/// Those that are an empty square, unless a picture shows otherwise.
pub const EMPTY: [char; 5] = ['.', '_', '-', '0', '·'];

pub const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// Whether a character stands between squares or around them, and is not one itself.
pub fn is_frame(character: char) -> bool {
    character.is_whitespace() || BARS.contains(&character) || ",;[](){}\"'".contains(character)
}

/// The cells of a line that may leave some blank: `|   | Q |`, `[ ][Q]`, or a spreadsheet's `,Q,,`.
pub fn fields(line: &str) -> Option<Vec<&str>> {
    if line.contains("][") || line.contains("] [") {
        let fields = line.split('[').skip(1).map(|rest| Some(rest.split_once(']')?.0.trim()));
        return fields.collect();
    }
    let delimiter = line.chars().find(|c| BARS.contains(c) || matches!(c, ',' | ';' | '\t'))?;
    if BARS.contains(&delimiter) {
        let line = line.trim().strip_prefix(BARS).unwrap_or(line.trim());
        return Some(line.strip_suffix(BARS).unwrap_or(line).split(BARS).map(str::trim).collect());
    }
    let fields: Vec<_> = line.split(delimiter).map(str::trim).collect();
    // One blank is a delimiter at the end of the line.
    (fields.iter().filter(|field| field.is_empty()).count() > 1).then_some(fields)
}

/// The words of a text, without the frame.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_frame).filter(|word| !word.is_empty())
}

/// A whole number, also as NumPy and spreadsheets write one: `3.`, `3.0` or `3.000e+00`.
pub fn whole_number(word: &str) -> Option<i64> {
    let value: f64 =
        word.starts_with(|c: char| c.is_ascii_digit()).then(|| word.parse().ok())??;
    (value.fract() == 0.0).then_some(value as i64)
}
