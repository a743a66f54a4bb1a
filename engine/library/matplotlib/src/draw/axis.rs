//! An axis's limits and ticks, and the way from data to the page.

use super::{
    Frame, GAP, TEXT_SIZE, marks,
    svg::{self, Svg},
};
use crate::{
    colour::Colour,
    scene::{Axis, Label, Panel, Point, Shape, Style, extent},
};

/// matplotlib's room around the data, as a share of its extent.
const MARGIN: f64 = 0.05;
const TICK_LENGTH: f64 = 3.5;
const MOST_TICKS: usize = 100;
pub(super) const THIN_LINE: &str = r#"fill="none" stroke="black" stroke-width="0.8""#;

fn forward(axis: &Axis, value: f64) -> f64 {
    if axis.is_logarithmic { value.log10() } else { value }
}

fn data(panel: &Panel, dimension: usize) -> Vec<f64> {
    let of_shape = |shape: &Shape| match shape {
        Shape::Line(points) | Shape::Dots(points, _) | Shape::Area(points) => {
            points.iter().map(|point| point[dimension]).collect()
        }
        Shape::Bars(bars) => bars.iter().flatten().map(|corner| corner[dimension]).collect(),
        Shape::Rule(along, position) if *along == dimension => vec![*position],
        Shape::Rule(..) | Shape::Text(..) | Shape::Image(_) => Vec::new(),
    };
    panel.marks.iter().flat_map(|mark| of_shape(&mark.shape)).collect()
}

fn automatic_limits(panel: &Panel, dimension: usize) -> [f64; 2] {
    for mark in panel.marks.iter().rev() {
        if let Shape::Image(image) = &mark.shape {
            let [width, height] = [image.width, image.height].map(|it| it.max(1) as f64 - 0.5);
            return [[-0.5, width], [height, -0.5]][dimension];
        }
    }
    let axis = &panel.axes[dimension];
    let others = axis.shared_with.iter().filter_map(std::rc::Weak::upgrade);
    let values = others.flat_map(|other| data(&other.borrow(), dimension));
    let values = values.chain(data(panel, dimension)).map(|value| forward(axis, value));
    let Some([low, high]) = extent(values) else {
        return if axis.is_logarithmic { [1.0, 10.0] } else { [0.0, 1.0] };
    };
    let span = if high > low { high - low } else { low.abs().max(1.0) * 1.1 };
    let has_bars = panel.marks.iter().any(|mark| matches!(mark.shape, Shape::Bars(_)));
    // Bars stand on the axis.
    let below = if has_bars && low == 0.0 { 0.0 } else { span * MARGIN };
    [low - below, high + span * MARGIN]
        .map(|it| if axis.is_logarithmic { 10f64.powf(it) } else { it })
}

/// The values at the left and right, or the bottom and top.
pub(crate) fn limits(panel: &Panel, dimension: usize) -> [f64; 2] {
    let (axis, automatic) = (&panel.axes[dimension], automatic_limits(panel, dimension));
    [0, 1].map(|end| {
        axis.limits[end].filter(|it| forward(axis, *it).is_finite()).unwrap_or(automatic[end])
    })
}

/// Round numbers between the bounds, with their texts.
pub(super) fn round_ticks([from, to]: [f64; 2], wanted: f64) -> Vec<(f64, String)> {
    let (low, high) = (from.min(to), from.max(to));
    let least = (high - low) / wanted.clamp(2.0, 9.0);
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].map(|it| it * power).into_iter().find(|step| *step >= least);
    let Some(step) = step.filter(|step| step.is_normal()) else { return Vec::new() };
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let text = |value: f64| match value != 0.0 && (decimals > 5 || step >= 1e6) {
        true => format!("{value:.1e}"),
        false => format!("{:.decimals$}", value + 0.0),
    };
    let ticks = (0..12).map(|index| ((low / step - 1e-9).ceil() + f64::from(index)) * step);
    ticks.filter(|tick| *tick <= high + step * 1e-9).map(|tick| (tick, text(tick))).collect()
}

/// `room` is the axis's length on the page.
fn ticks(panel: &Panel, dimension: usize, room: f64) -> Vec<(f64, Label)> {
    let (axis, [from, to]) = (&panel.axes[dimension], limits(panel, dimension));
    let (low, high) = (from.min(to), from.max(to));
    let is_image = panel.marks.iter().any(|mark| matches!(mark.shape, Shape::Image(_)));
    let wanted = room / [45.0, 30.0][dimension];
    let mut ticks = match &axis.ticks {
        Some(ticks) => ticks.iter().map(|tick| (*tick, (*tick as f32).to_string())).collect(),
        None if !axis.categories.is_empty() => {
            axis.categories.iter().enumerate().map(|(at, it)| (at as f64, it.clone())).collect()
        }
        None if axis.is_logarithmic && high / low >= 10.0 => {
            let powers = round_ticks([low.log10(), high.log10()], wanted).into_iter();
            let whole = powers.map(|(power, _)| power).filter(|it| (it - it.round()).abs() < 1e-6);
            whole.map(|power| (10f64.powf(power), format!("1e{:.0}", power + 0.0))).collect()
        }
        None => round_ticks([low, high], if is_image { wanted.min(high - low) } else { wanted }),
    };
    if let Some(labels) = &axis.tick_labels {
        let labels = labels.iter().cloned().chain(std::iter::repeat(String::new()));
        ticks.iter_mut().zip(labels).for_each(|((_, text), label)| *text = label);
    }
    let slack = (high - low) * 1e-9;
    let shown = ticks.into_iter().filter(|(tick, _)| (low - slack..=high + slack).contains(tick));
    let labelled = shown.map(|(tick, text)| (tick, Label { text, font: axis.tick_font.clone() }));
    labelled.take(MOST_TICKS).collect()
}

/// How far the ticks and their texts reach from the panel.
fn ticks_depth(panel: &Panel, dimension: usize) -> f64 {
    let depths = ticks(panel, dimension, f64::MAX).into_iter().map(|(_, label)| {
        let (sine, cosine) = label.font.rotation.to_radians().sin_cos();
        let (width, height) = (svg::width(&label, TEXT_SIZE), svg::height(&label, TEXT_SIZE));
        let [down, across] = [(width * sine, height * cosine), (width * cosine, height * sine)];
        let (first, second) = [down, across][dimension];
        first.abs() + second.abs() + GAP
    });
    depths.fold(0.0, f64::max)
}

/// The room that an axis needs beside the panel.
pub(super) fn margin(panel: &Panel, dimension: usize) -> f64 {
    let label = panel.axes[dimension].label.as_ref().map_or(0.0, |it| svg::height(it, TEXT_SIZE));
    if panel.hides_axes { 0.0 } else { ticks_depth(panel, dimension) + label }
}

pub(super) struct Mapping<'a> {
    pub frame: Frame,
    axes: &'a [Axis; 2],
    limits: [[f64; 2]; 2],
}

impl<'a> Mapping<'a> {
    pub fn new(panel: &'a Panel, frame: Frame) -> Mapping<'a> {
        let axes = &panel.axes;
        let limits = [0, 1].map(|it| limits(panel, it).map(|limit| forward(&axes[it], limit)));
        Mapping { frame, axes, limits }
    }

    fn fraction(&self, dimension: usize, value: f64) -> f64 {
        let [from, to] = self.limits[dimension];
        // Clamped, since zero is infinitely far down a logarithmic axis.
        let share = ((forward(&self.axes[dimension], value) - from) / (to - from)).clamp(-1e3, 1e3);
        if dimension == 0 { share } else { 1.0 - share }
    }

    pub fn point(&self, point: Point) -> Point {
        let is_finite = point.iter().all(|value| value.is_finite());
        if is_finite { self.frame.at([0, 1].map(|it| self.fraction(it, point[it]))) } else { point }
    }

    /// The ends of a line across the panel: from the bottom, or from the left.
    pub fn rule(&self, dimension: usize, value: f64) -> [Point; 2] {
        let at = self.fraction(dimension, value);
        [[[at, 1.0], [at, 0.0]], [[0.0, at], [1.0, at]]][dimension].map(|end| self.frame.at(end))
    }
}

pub(super) fn draw_grid(svg: &mut Svg, panel: &Panel, mapping: &Mapping) {
    let Some(style) = panel.grid.as_ref().filter(|_| !panel.hides_axes) else { return };
    let (colour, width) = (style.colour.or(Some(Colour([176; 3]))), style.width.or(Some(0.8)));
    let stroke = marks::stroke(&Style { colour, width, ..style.clone() });
    for dimension in 0..2 {
        for (tick, _) in ticks(panel, dimension, mapping.frame.size[dimension]) {
            svg.path(mapping.rule(dimension, tick), &stroke);
        }
    }
}

pub(super) fn draw(svg: &mut Svg, panel: &Panel, mapping: &Mapping) {
    if panel.hides_axes {
        return;
    }
    let frame = mapping.frame;
    svg.rectangle(frame.origin, frame.at([1.0, 1.0]), THIN_LINE);
    for (dimension, axis) in panel.axes.iter().enumerate() {
        let outward =
            |[x, y]: Point, distance: f64| [[x, y + distance], [x - distance, y]][dimension];
        for (tick, label) in ticks(panel, dimension, frame.size[dimension]) {
            let [foot, _] = mapping.rule(dimension, tick);
            svg.path([foot, outward(foot, TICK_LENGTH)], THIN_LINE);
            let is_level = dimension == 0 && label.font.rotation == 0.0;
            let alignment = if is_level { [0.5, 0.0] } else { [1.0, 0.5] };
            svg.label(&label, outward(foot, TICK_LENGTH + 2.0), TEXT_SIZE, alignment);
        }
        if let Some(mut label) = axis.label.clone() {
            label.font.rotation += [0.0, 90.0][dimension];
            let middle = frame.at([[0.5, 1.0], [0.0, 0.5]][dimension]);
            let place = outward(middle, ticks_depth(panel, dimension));
            svg.label(&label, place, TEXT_SIZE, [0.5, dimension as f64]);
        }
    }
}
