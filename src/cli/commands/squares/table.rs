//! The heat map as text.
//!
//! Every count is followed by a mark that shows its shade. In color the mark is hidden, because it
//! has the color of its background. So the same text serves with its colors and without them.

use anstyle::Ansi256Color;
use itertools::Itertools;

use super::heat_map::{HeatMap, TITLE};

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
    let digits = map.digits().max(map.n.saturating_sub(1).to_string().len());
    let most_columns = (width.saturating_sub(LABEL) / (digits + 2)).max(1);
    let parts = map.n.div_ceil(most_columns);
    let mut paragraphs = vec![TITLE.to_owned()];
    // A table that is cut into parts does not show the board at a glance, so a small map comes first.
    if parts > 1 && map.rows.len() > 1 {
        let square = |count| shaded("", map.heat(count)).repeat(2);
        paragraphs
            .push(rows(map, |counts| format!(" {}", counts.iter().copied().map(square).join(""))));
    }
    for part in 0..parts {
        let columns = part * map.n / parts..(part + 1) * map.n / parts;
        let heading = columns.clone().map(|column| format!(" {column:digits$}")).join(" ");
        let cell = |&count: &u128| shaded(&format!(" {count:digits$}"), map.heat(count));
        let body = rows(map, |counts| counts[columns.clone()].iter().map(cell).join(""));
        paragraphs.push(format!("{:LABEL$}{heading}\n{body}", ""));
    }
    let legend = map.scale.map(|(least, most)| {
        let marks = (0..SHADES.len()).map(|shade| shaded_as("", shade).repeat(2)).join("");
        format!("Shades: {least} {marks} {most}{}\n", map.or_more())
    });
    paragraphs.push(format!("{}{}\n", legend.unwrap_or_default(), map.total));
    paragraphs.join("\n\n")
}

/// A line for each row: its number, and what `cells` makes of its counts.
fn rows(map: &HeatMap, cells: impl Fn(&[u128]) -> String) -> String {
    let line = |&(row, counts): &(u32, &[u128])| format!("{row:LABEL$}{}", cells(counts));
    map.rows.iter().map(|row| line(row).trim_end().to_owned()).join("\n")
}

fn shaded(text: &str, heat: Option<f64>) -> String {
    let shade = |heat| ((heat * SHADES.len() as f64) as usize).min(SHADES.len() - 1);
    heat.map_or(format!("{text} "), |heat: f64| shaded_as(text, shade(heat)))
}

fn shaded_as(text: &str, shade: usize) -> String {
    let (mark, background, digits) = SHADES[shade];
    let [visible, hidden] =
        [digits, background].map(|color| Ansi256Color(color).on(Ansi256Color(background)));
    format!("{visible}{text}{hidden}{mark}{hidden:#}")
}
