//! The heat map as text.
//!
//! Every count is followed by a mark that shows its shade. In color the mark is hidden, because it
//! has the color of its background. So the same text serves with its colors and without them.

use anstyle::Ansi256Color;
use itertools::Itertools;

use super::heat_map::{HeatMap, MapSquare, TITLE};

const WHITE: u8 = 231;
const BLACK: u8 = 16;

/// The mark, the background and the color of the digits, from few solutions to many. The backgrounds
/// run from dark purple to yellow as in the picture, so their brightness alone puts them in order.
const SHADES: [(char, u8, u8); 5] =
    [('·', 53, WHITE), ('░', 60, WHITE), ('▒', 30, WHITE), ('▓', 77, BLACK), ('█', 226, BLACK)];

/// The width of a row's number.
const LABEL: usize = 2;

/// The table, in lines of at most `width` characters if one column fits in that.
pub fn text(map: &HeatMap, width: usize) -> String {
    let digits = map.digits.max(map.n.saturating_sub(1).to_string().len());
    let most_columns = (width.saturating_sub(LABEL) / (digits + 2)).max(1);
    let parts = map.n.div_ceil(most_columns);
    let mut paragraphs = vec![TITLE.to_owned()];
    for part in 0..parts {
        let columns = part * map.n / parts..(part + 1) * map.n / parts;
        let heading = columns.clone().map(|column| format!(" {column:digits$}")).join(" ");
        let cell = |square: &MapSquare| marked(&format!(" {:digits$}", square.count), square);
        paragraphs.push(board(map, &heading, |row| row[columns.clone()].iter().map(cell).join("")));
    }
    // A table in parts does not show the board at a glance. A small map does, and it comes last so
    // that it stays on the screen.
    if parts > 1 && map.rows.len() > 1 {
        let heading = (0..map.n).step_by(2).map(|column| format!(" {column:<3}")).join("");
        let cell = |square: &MapSquare| marked("", square).repeat(2);
        paragraphs.push(board(map, &heading, |row| format!(" {}", row.iter().map(cell).join(""))));
    }
    let scale = map.scale.map_or(String::new(), |(least, most)| {
        let marks = (0..SHADES.len()).map(|shade| shaded("", shade).repeat(2)).join("");
        format!("Shades: {least} {marks} {most}")
    });
    let legend = [scale, map.key.clone(), map.total.clone()];
    paragraphs.push(legend.iter().filter(|line| !line.is_empty()).join("\n"));
    paragraphs.join("\n\n") + "\n"
}

/// The heading, and then a line for each row with its number and its `cells`.
fn board(map: &HeatMap, heading: &str, cells: impl Fn(&[MapSquare]) -> String) -> String {
    let rows = map.rows.iter().map(|(number, row)| format!("{number:LABEL$}{}", cells(row)));
    let lines = [format!("{:LABEL$}{heading}", "")].into_iter().chain(rows);
    lines.map(|line| line.trim_end().to_owned()).join("\n")
}

fn marked(text: &str, square: &MapSquare) -> String {
    match square.heat {
        Some(heat) => shaded(text, ((heat * SHADES.len() as f64) as usize).min(SHADES.len() - 1)),
        None => format!("{text}{}", square.mark.unwrap_or(' ')),
    }
}

fn shaded(text: &str, shade: usize) -> String {
    let (mark, background, digits) = SHADES[shade];
    let [visible, hidden] =
        [digits, background].map(|color| Ansi256Color(color).on(Ansi256Color(background)));
    format!("{visible}{text}{hidden}{mark}{hidden:#}")
}
