//! Draws lines with error bars as SVG, in panels that share their axes and one legend.

use std::ops::Range;

use itertools::{Itertools, chain};
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use crate::numbers::counted;

const FONT: &str = "sans-serif";
const WIDTH: u32 = 840;
const LEGEND_ROW: u32 = 20;

/// From Okabe and Ito's palette, which color-blind readers can tell apart.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    BLACK,
];

const GRAY: RGBAColor = RGBAColor(180, 180, 180, 1.0);

/// Each color once strong and once pale. The legend says how many more lines there are.
const MOST_LINES: usize = 2 * COLORS.len();

/// Beyond so many thread counts, an even choice of them gets panels.
const MOST_PANELS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Dot,
    /// It has more threads than cores.
    Ring,
    /// A run was ended at this time. No line leads to it.
    Triangle,
}

impl Shape {
    fn draw(self, area: &Area, at: (i32, i32), size: i32, color: RGBAColor) -> anyhow::Result<()> {
        if self == Self::Triangle {
            return Ok(area.draw(&TriangleMarker::new(at, size + 3, color.filled()))?);
        }
        let fill = if self == Self::Ring { WHITE.filled() } else { color.filled() };
        area.draw(&Circle::new(at, size, fill))?;
        Ok(area.draw(&Circle::new(at, size, color.stroke_width(2)))?)
    }
}

pub struct Mark {
    /// The thread count whose panel it is in, if each has one.
    pub panel: Option<u32>,
    pub x: u32,
    /// The bottom of its bar, its value, and the top of its bar.
    pub ys: [f64; 3],
    pub shape: Shape,
}

pub struct Figure {
    pub title: &'static str,
    pub x_name: &'static str,
    pub y_name: &'static str,
    pub is_logarithmic: bool,
    /// The label and the marks of each.
    pub lines: Vec<(String, Vec<Mark>)>,
    pub guide: Option<Guide>,
}

/// A gray line to measure the others by: its name, and its height at each x.
type Guide = (&'static str, Box<dyn Fn(u32) -> f64>);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

fn color(line: usize) -> RGBAColor {
    COLORS[line % COLORS.len()].mix(if line < COLORS.len() { 1.0 } else { 0.4 })
}

impl Figure {
    /// The threads of each panel, or `None` for one that has all marks.
    fn panels(&self) -> Vec<Option<u32>> {
        let marks = self.lines.iter().flat_map(|(_, marks)| marks);
        let all = marks.map(|mark| mark.panel).unique().sorted().collect_vec();
        let shown = all.len().min(MOST_PANELS);
        (0..shown).map(|index| all[index * (all.len() - 1) / (shown - 1).max(1)]).collect()
    }

    pub fn svg(&self) -> anyhow::Result<String> {
        let panels = self.panels();
        let is_shown = |mark: &&Mark| panels.contains(&mark.panel);
        let marks = self.lines.iter().take(MOST_LINES).flat_map(|(_, line)| line).filter(is_shown);
        let (first, last) =
            marks.clone().map(|mark| mark.x).minmax().into_option().unwrap_or((0, 1));
        let xs = f64::from(first) - 0.5..f64::from(last) + 0.5;
        let guide = self.guide.iter().flat_map(|(_, height)| [first, last].map(height));
        let ys = marks.clone().flat_map(|mark| mark.ys).chain(guide);
        let (least, most) = ys.minmax().into_option().unwrap_or((1.0, 1.0));

        let legend = self.legend(|shape| marks.clone().any(|mark| mark.shape == shape));
        let columns = panels.len().clamp(1, 2);
        let rows = panels.len().div_ceil(columns).max(1);
        let height = rows as u32 * if columns == 1 { 420 } else { 330 };
        let top = 50 + LEGEND_ROW * legend.len() as u32;
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, (WIDTH, top + height)).into_drawing_area();
            area.fill(&WHITE)?;
            area.draw(&Text::new(self.title, (20, 14), (FONT, 24)))?;
            for (y, (text, shape, color)) in (54..).step_by(LEGEND_ROW as usize).zip(legend) {
                shape.draw(&area, (26, y), 4, color)?;
                area.draw(&Text::new(text, (40, y - 6), (FONT, 16)))?;
            }
            let areas = area.margin(top, 0, 0, 0).split_evenly((rows, columns));
            for (&panel, area) in panels.iter().zip(&areas) {
                if self.is_logarithmic {
                    // At least a factor of ten, so that the axis has a tick.
                    let ys = least / 1.5..(most * 1.5).max(least * 10.0);
                    self.draw(panel, area, xs.clone(), ys.log_scale())?;
                } else {
                    let margin = (most - least).max(0.2) / 10.0;
                    self.draw(panel, area, xs.clone(), (least - margin).max(0.0)..most + margin)?;
                }
            }
            area.present()?;
        }
        Ok(svg)
    }

    fn legend(&self, is_drawn: impl Fn(Shape) -> bool) -> Vec<(String, Shape, RGBAColor)> {
        let dot = |text: &str, color| (text.to_owned(), Shape::Dot, color);
        let lines = self.lines.iter().take(MOST_LINES).enumerate();
        let lines = lines.map(|(line, (label, _))| dot(label, color(line)));
        let more = self.lines.len().saturating_sub(MOST_LINES);
        let more = (more > 0).then(|| dot(&format!("{more} more are not drawn"), WHITE.into()));
        let guide = self.guide.as_ref().map(|(name, _)| dot(name, GRAY));
        let mark = |shape, text: &str| is_drawn(shape).then(|| (text.into(), shape, BLACK.into()));
        let ring = mark(Shape::Ring, "more threads than cores");
        let triangle = mark(Shape::Triangle, "timed out after so long");
        chain!(lines, more, guide, ring, triangle).collect()
    }

    fn draw<Y>(&self, panel: Option<u32>, area: &Area, xs: Range<f64>, ys: Y) -> anyhow::Result<()>
    where
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut axes = ChartBuilder::on(area)
            .caption(panel.map(|count| counted(count, "thread")).unwrap_or_default(), (FONT, 18))
            .margin(12)
            .x_label_area_size(42)
            .y_label_area_size(74)
            .build_cartesian_2d(xs.clone(), ys)?;
        axes.configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            // No more ticks than whole numbers, so that every tick is on one.
            .x_labels(((xs.end - xs.start) as usize).min(13))
            .y_labels(9)
            .x_label_formatter(&|x| x.to_string())
            .y_label_formatter(&|&y| (y as f32).to_string())
            .x_desc(self.x_name)
            .y_desc(self.y_name)
            .label_style((FONT, 16))
            .draw()?;
        if let Some((_, height)) = &self.guide {
            let places = (xs.start.ceil() as u32..=xs.end as u32).map(|x| (x.into(), height(x)));
            axes.draw_series(LineSeries::new(places, GRAY.stroke_width(2)))?;
        }
        for (line, (_, marks)) in self.lines.iter().take(MOST_LINES).enumerate() {
            let marks = marks.iter().filter(|mark| mark.panel == panel);
            // Lines stand a little apart, so that their bars do not hide each other.
            let lines = self.lines.len().min(MOST_LINES) as f64;
            let shift = 0.2 * ((line as f64 + 0.5) / lines - 0.5);
            let place = |mark: &Mark| (f64::from(mark.x) + shift, mark.ys[1]);
            let joined = marks.clone().filter(|mark| mark.shape != Shape::Triangle).map(place);
            axes.draw_series(LineSeries::new(joined, color(line).stroke_width(2)))?;
            for mark in marks {
                let [low, y, high] = mark.ys;
                let bar = ErrorBar::new_vertical(place(mark).0, low, y, high, color(line), 7);
                axes.draw_series((low < high).then_some(bar))?;
                let ((x, y), corner) = (axes.backend_coord(&place(mark)), area.get_base_pixel());
                mark.shape.draw(area, (x - corner.0, y - corner.1), 3, color(line))?;
            }
        }
        Ok(())
    }
}
