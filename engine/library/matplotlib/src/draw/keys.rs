//! The legend and the colour bar.

use super::{
    Frame, GAP, TEXT_SIZE,
    axis::{Mapping, THIN_LINE, round_ticks},
    marks,
    svg::{self, Svg, plain},
};
use crate::scene::{Panel, Point, Scale, Shape};

pub(super) const COLOURBAR_WIDTH: f64 = 55.0;
const SAMPLE_WIDTH: f64 = 20.0;
const COLOURBAR_STEPS: u32 = 64;

/// How many of the data's points `frame` would cover.
fn hidden_points(panel: &Panel, mapping: &Mapping, frame: Frame) -> usize {
    let points = panel.marks.iter().flat_map(|mark| match &mark.shape {
        Shape::Line(points) | Shape::Dots(points, _) | Shape::Area(points) => &points[..],
        Shape::Bars(bars) => bars.as_flattened(),
        _ => &[],
    });
    let is_inside = |point: &Point| {
        (0..2).all(|it| (0.0..=frame.size[it]).contains(&(point[it] - frame.origin[it])))
    };
    points.map(|point| mapping.point(*point)).filter(is_inside).count()
}

pub(super) fn draw_legend(svg: &mut Svg, panel: &Panel, mapping: &Mapping) {
    let entries = panel.marks.iter().filter_map(|it| Some((it, plain(it.style.label.as_ref()?))));
    let entries: Vec<_> = entries.filter(|(_, label)| !label.text.starts_with('_')).collect();
    let Some(legend) = panel.legend.as_ref().filter(|_| !entries.is_empty()) else { return };
    let (text_size, row_height) = (legend.font_size, legend.font_size * 1.5);
    let widest = entries.iter().map(|(_, label)| svg::width(label, text_size)).fold(0.0, f64::max);
    let size = [widest + SAMPLE_WIDTH + 2.0 * GAP, row_height * entries.len() as f64 + GAP];
    let room = mapping.frame.inset([GAP, GAP, GAP + size[0], GAP + size[1]]);
    let corners = legend.corner.map_or(vec![[1., 0.], [0., 0.], [0., 1.], [1., 1.]], |it| vec![it]);
    let frames = corners.into_iter().map(|corner| Frame { origin: room.at(corner), size });
    let Some(frame) = frames.min_by_key(|it| hidden_points(panel, mapping, *it)) else { return };

    let card = r##"fill="white" fill-opacity="0.8" stroke="#ccc""##;
    svg.rectangle(frame.origin, frame.at([1.0, 1.0]), card);
    for (row, (mark, label)) in entries.iter().enumerate() {
        let left = frame.origin[0] + GAP / 2.0;
        let y = frame.origin[1] + GAP / 2.0 + (row as f64 + 0.5) * row_height;
        let (right, style) = (left + SAMPLE_WIDTH, &mark.style);
        match mark.shape {
            Shape::Line(_) | Shape::Rule(..) => {
                svg.path([[left, y], [right, y]], &marks::stroke(style));
            }
            Shape::Dots(..) => {}
            _ => svg.rectangle([left, y - 3.5], [right, y + 3.5], &marks::fill(style)),
        }
        marks::marker(svg, style, [left.midpoint(right), y], None);
        svg.label(label, [right + GAP, y], text_size, [0.0, 0.5]);
    }
}

pub(super) fn draw_colourbar(svg: &mut Svg, scale: &Scale, beside: Frame) {
    let [edge, top] = beside.at([1.0, 0.0]);
    let bar = Frame { origin: [edge + GAP, top], size: [10.0, beside.size[1]] };
    for step in 0..COLOURBAR_STEPS {
        let depth = f64::from(step) / f64::from(COLOURBAR_STEPS);
        let fill = format!(r#"fill="{}""#, scale.map.at(1.0 - depth));
        svg.rectangle(bar.at([0.0, depth]), bar.at([1.0, 1.0]), &fill);
    }
    svg.rectangle(bar.origin, bar.at([1.0, 1.0]), THIN_LINE);
    let [low, high] = scale.range;
    for (tick, text) in round_ticks(scale.range, bar.size[1] / 30.0) {
        let [x, y] = bar.at([1.0, (high - tick) / (high - low)]);
        svg.label(&plain(&text), [x + GAP / 2.0, y], TEXT_SIZE, [0.0, 0.5]);
    }
}
