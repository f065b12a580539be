//! The two plots of a sweep, as SVG. Their only text is our own: names of methods, and numbers.

use itertools::Itertools;
use plotters::chart::SeriesAnno;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::summary::Point;
use crate::cli::text::counted;

const SIZE: (u32, u32) = (760, 440);
const FONT: &str = "sans-serif";

/// From Okabe and Ito's palette, which color-blind readers can tell apart.
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

struct Line {
    label: String,
    color: RGBAColor,
    /// Each with whether it has more threads than cores, and is drawn hollow.
    points: Vec<((f64, f64), bool)>,
}

/// Each series at the most threads that had a core each, and paler at the fewest.
pub fn time(points: &[Point]) -> anyhow::Result<String> {
    let mut lines = vec![];
    for (series, color) in points.chunk_by(Point::is_in_series_with).zip(COLORS.iter().cycle()) {
        let fewest = series.iter().map(|point| point.setting.threads).min();
        let most = series
            .iter()
            .filter(|point| !point.is_oversubscribed)
            .map(|point| point.setting.threads)
            .max();
        for (threads, strength) in most.into_iter().chain(fewest).dedup().zip([1.0, 0.4]) {
            let own = series.iter().filter(|point| point.setting.threads == threads);
            let point = |point: &Point| {
                Some(((point.n.into(), point.median()?.max(1e-6).log10()), point.is_oversubscribed))
            };
            let label = format!("{}, {}", series[0].series(), counted(threads.into(), "thread"));
            lines.push(Line {
                label,
                color: color.mix(strength),
                points: own.filter_map(point).collect(),
            });
        }
    }
    let seconds = |power: f64| format!("{:.*}", (-power).max(0.0) as usize, 10f64.powf(power));
    draw("Median time against board size", ["n", "seconds (log scale)"], &lines, &seconds)
}

/// Each series at the largest size that has the most thread counts.
pub fn speed_up(points: &[Point]) -> anyhow::Result<String> {
    let most = points.iter().map(|point| f64::from(point.setting.threads)).fold(2.0, f64::max);
    let mut lines = vec![Line {
        label: "ideal".to_owned(),
        color: BLACK.mix(0.35),
        points: vec![((1.0, 1.0), false), ((most, most), false)],
    }];
    for (series, color) in points.chunk_by(Point::is_in_series_with).zip(COLORS.iter().cycle()) {
        let point = |point: &Point| {
            Some(((point.setting.threads.into(), point.speed_up?), point.is_oversubscribed))
        };
        let sizes = series
            .chunk_by(|a, b| a.n == b.n)
            .map(|size| (size[0].n, size.iter().filter_map(point).collect_vec()));
        if let Some((n, points)) = sizes.max_by_key(|(_, points)| points.len()) {
            lines.push(Line {
                label: format!("{}, n={n}", series[0].series()),
                color: color.mix(1.0),
                points,
            });
        }
    }
    draw("Speed-up against threads", ["threads", "speed-up"], &lines, &|speed_up| {
        speed_up.to_string()
    })
}

/// Whole numbers that span the values, at least one apart.
fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (least, most) = values.minmax().into_option().unwrap_or((0.0, 1.0));
    (least.floor(), most.ceil().max(least.floor() + 1.0))
}

fn draw(
    title: &str,
    [x_name, y_name]: [&str; 2],
    lines: &[Line],
    y_label: &dyn Fn(f64) -> String,
) -> anyhow::Result<String> {
    let lines = lines.iter().filter(|line| !line.points.is_empty()).collect_vec();
    let all = || lines.iter().flat_map(|line| &line.points);
    let (xs, ys) = (span(all().map(|point| point.0.0)), span(all().map(|point| point.0.1)));
    // No more ticks than whole numbers, so that every tick is on one.
    let ticks = |(least, most): (f64, f64)| ((most - least) as usize + 1).min(17);
    let padded =
        |(least, most): (f64, f64)| least - (most - least) / 40.0..most + (most - least) / 40.0;

    let mut svg = String::new();
    let area: DrawingArea<_, Shift> = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, (FONT, 22))
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(70)
        .build_cartesian_2d(padded(xs), padded(ys))?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .x_labels(ticks(xs))
        .y_labels(ticks(ys))
        .x_label_formatter(&|x| x.to_string())
        .y_label_formatter(&|&y| y_label(y))
        .x_desc(x_name)
        .y_desc(y_name)
        .label_style((FONT, 16))
        .draw()?;

    for line in &lines {
        let stroke = line.color.stroke_width(2);
        let series: &mut SeriesAnno<_> =
            chart.draw_series(LineSeries::new(line.points.iter().map(|point| point.0), stroke))?;
        series
            .label(&line.label)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
        for &(point, is_hollow) in line.points.iter().filter(|_| line.label != "ideal") {
            let fill = if is_hollow { WHITE.filled() } else { line.color.filled() };
            chart.draw_series([Circle::new(point, 4, fill), Circle::new(point, 4, stroke)])?;
        }
    }
    if all().any(|point| point.1) {
        let key = chart.draw_series(std::iter::empty::<Circle<(f64, f64), i32>>())?;
        key.label("more threads than cores")
            .legend(|(x, y)| Circle::new((x + 10, y), 4, BLACK.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .background_style(WHITE.mix(0.85))
        .label_font((FONT, 15))
        .draw()?;
    area.present()?;
    drop(chart);
    drop(area);
    Ok(svg)
}
