//! The heat map as an SVG picture.
//!
//! Its colors are those of viridis, a scale whose brightness rises steadily. So color-blind readers
//! see the same order as everyone else, and so does a gray print.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::heat_map::{HeatMap, MapSquare, TITLE};
use crate::numbers::grouped;

/// The most pixels that the board takes, and the room to its left, above it and below it.
const SIDE: i32 = 760;
const LEFT: i32 = 44;
const TOP: i32 = 96;
const BOTTOM: i32 = 96;

/// The size of the legend's bar, and the number of colors in it.
const BAR: (i32, i32) = (360, 18);
const BAR_STEPS: i32 = 60;

const UNSHADED: RGBColor = RGBColor(235, 235, 235);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub fn svg(map: &HeatMap) -> Result<String> {
    let cell = SIDE / map.n.max(1) as i32;
    let bottom = TOP + cell * map.rows.len() as i32;
    let mut svg = String::new();
    let size = ((SIDE + 2 * LEFT) as u32, (bottom + BOTTOM) as u32);
    let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    canvas.fill(&WHITE)?;
    write(&canvas, TITLE, (LEFT + SIDE / 2, 24), 28.0, BLACK)?;
    write(&canvas, &map.total, (LEFT + SIDE / 2, 52), 20.0, BLACK)?;
    draw_board(&canvas, map, cell)?;
    draw_legend(&canvas, map, bottom + 28)?;
    canvas.present()?;
    drop(canvas);
    Ok(svg)
}

fn draw_board(canvas: &Canvas, map: &HeatMap, cell: i32) -> Result<()> {
    // A digit is about half as wide as the font is large.
    let font = f64::from(cell) * (1.6 / map.digits as f64).min(0.4);
    let lefts = (0..map.n as i32).map(|column| LEFT + cell * column);
    for (column, x) in lefts.clone().enumerate() {
        write(canvas, &column.to_string(), (x + cell / 2, TOP - 12), 17.0, BLACK)?;
    }
    for ((number, row), y) in map.rows.iter().zip((TOP..).step_by(cell as usize)) {
        write(canvas, &number.to_string(), (LEFT - 16, y + cell / 2), 17.0, BLACK)?;
        for (&MapSquare { count, mark, heat }, x) in row.iter().zip(lefts.clone()) {
            let fill = heat.map_or(UNSHADED, ViridisRGB::get_color);
            let ink = if heat.is_some_and(|heat| heat < 0.5) { WHITE } else { BLACK };
            let text = mark.map_or(count.to_string(), String::from);
            let size = if mark.is_some() { 0.8 * f64::from(cell) } else { font };
            canvas.draw(&Rectangle::new([(x, y), (x + cell - 1, y + cell - 1)], fill.filled()))?;
            write(canvas, &text, (x + cell / 2, y + cell / 2), size, ink)?;
        }
    }
    Ok(())
}

fn draw_legend(canvas: &Canvas, map: &HeatMap, y: i32) -> Result<()> {
    write(canvas, &map.key, (LEFT + SIDE / 2, y + 56), 18.0, BLACK)?;
    let Some((least, most)) = map.scale else { return Ok(()) };
    let ((width, height), left) = (BAR, LEFT + (SIDE - BAR.0) / 2);
    for step in 0..BAR_STEPS {
        let color = ViridisRGB::get_color(f64::from(step) / f64::from(BAR_STEPS - 1));
        // Each step reaches to the bar's end, so that no seam shows between two.
        let corners = [(left + step * width / BAR_STEPS, y), (left + width, y + height)];
        canvas.draw(&Rectangle::new(corners, color.filled()))?;
    }
    let label = |text: &str, x| write(canvas, text, (x, y + height + 16), 18.0, BLACK);
    label(&grouped(least), left)?;
    label("solutions", left + width / 2)?;
    label(&grouped(most), left + width)
}

/// Writes a line of text around its `center`.
fn write(canvas: &Canvas, text: &str, center: (i32, i32), size: f64, ink: RGBColor) -> Result<()> {
    let font = ("sans-serif", size).into_font().color(&ink);
    Ok(canvas.draw_text(text, &font.pos(Pos::new(HPos::Center, VPos::Center)), center)?)
}
