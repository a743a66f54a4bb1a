//! Lays a figure out and writes it as SVG, in points.

mod axis;
mod keys;
mod marks;
mod svg;

pub(crate) use axis::limits;
use tpulab_report::Figure;

use self::{axis::Mapping, svg::Svg};
use crate::scene::{Canvas, Panel, Place, Point, Shape};

const POINTS_PER_INCH: f64 = 72.0;
const TEXT_SIZE: f64 = 10.0;
const TITLE_SIZE: f64 = 12.0;
const GAP: f64 = 8.0;

/// A rectangle, by its top left corner.
#[derive(Clone, Copy)]
struct Frame {
    origin: Point,
    size: Point,
}

impl Frame {
    /// The point at these fractions of its width and height.
    fn at(self, fractions: Point) -> Point {
        [0, 1].map(|dimension| self.origin[dimension] + fractions[dimension] * self.size[dimension])
    }

    fn inset(self, [left, top, right, bottom]: [f64; 4]) -> Frame {
        let [width, height] = self.size;
        Frame {
            origin: [self.origin[0] + left, self.origin[1] + top],
            size: [(width - left - right).max(GAP), (height - top - bottom).max(GAP)],
        }
    }

    fn cell(self, Place { rows, columns, index }: Place) -> Frame {
        let [across, down] = [columns as f64, rows as f64];
        let origin = self.at([(index % columns) as f64 / across, (index / columns) as f64 / down]);
        Frame { origin, size: [self.size[0] / across, self.size[1] / down] }
    }

    /// The largest frame of this ratio of width to height, in the middle.
    fn fitted(self, ratio: f64) -> Frame {
        let width = self.size[0].min(self.size[1] * ratio);
        let [across, down] = [(self.size[0] - width) / 2.0, (self.size[1] - width / ratio) / 2.0];
        self.inset([across, down, across, down])
    }
}

pub(crate) fn figure(canvas: &Canvas) -> Figure {
    let mut frame = Frame { origin: [0.0; 2], size: canvas.inches.map(|it| it * POINTS_PER_INCH) };
    let mut svg = Svg::new(frame.size);
    if let Some(title) = &canvas.title {
        svg.label(title, [frame.at([0.5, 0.0])[0], GAP], TITLE_SIZE, [0.5, 0.0]);
        frame = frame.inset([0.0, svg::height(title, TITLE_SIZE) + GAP, 0.0, 0.0]);
    }
    for panel in &canvas.panels {
        let panel = panel.borrow();
        draw_panel(&mut svg, &panel, frame.cell(panel.place));
    }
    let mut figure = Figure::default();
    let title = canvas.title.iter().map(|title| title.text.clone());
    let panels = canvas.panels.iter().map(|panel| describe(&panel.borrow()));
    figure.description = title.chain(panels).collect::<Vec<_>>().join("; ");
    figure.svg = svg.finish();
    figure
}

fn draw_panel(svg: &mut Svg, panel: &Panel, cell: Frame) {
    let scale = panel.marks.iter().rev().find_map(|mark| match &mark.shape {
        Shape::Image(image) => image.scale,
        Shape::Dots(_, shades) => shades.as_ref().map(|(_, scale)| *scale),
        _ => None,
    });
    let scale = scale.filter(|_| panel.has_colourbar);
    let title_height = panel.title.as_ref().map_or(0.0, |title| svg::height(title, TITLE_SIZE));
    let [bottom, left] = [0, 1].map(|dimension| axis::margin(panel, dimension));
    let right = if scale.is_some() { keys::COLOURBAR_WIDTH } else { GAP / 2.0 };
    let mut frame = cell.inset([left, title_height, right, bottom].map(|margin| margin + GAP));
    if panel.marks.iter().any(|it| matches!(&it.shape, Shape::Image(image) if image.keeps_aspect)) {
        let [width, height] =
            [0, 1].map(|it| limits(panel, it)).map(|[from, to]| (to - from).abs());
        frame = frame.fitted(width / height);
    }
    let mapping = Mapping::new(panel, frame);
    axis::draw_grid(svg, panel, &mapping);
    svg.clipped(frame, |svg| panel.marks.iter().for_each(|mark| marks::draw(svg, mark, &mapping)));
    axis::draw(svg, panel, &mapping);
    if let Some(title) = &panel.title {
        let [x, y] = frame.at([0.5, 0.0]);
        svg.label(title, [x, y - GAP / 2.0], TITLE_SIZE, [0.5, 1.0]);
    }
    keys::draw_legend(svg, panel, &mapping);
    scale.iter().for_each(|scale| keys::draw_colourbar(svg, scale, frame));
}

fn describe(panel: &Panel) -> String {
    let marks = panel.marks.iter().filter_map(|mark| {
        let what = match &mark.shape {
            Shape::Line(points) => format!("a line of {} points", points.len()),
            Shape::Dots(points, _) => format!("{} dots", points.len()),
            Shape::Bars(bars) => format!("{} bars", bars.len()),
            Shape::Image(image) => format!("an image of {} by {}", image.width, image.height),
            Shape::Area(_) => "a band".into(),
            Shape::Rule(..) | Shape::Text(..) => return None,
        };
        Some(mark.style.label.as_ref().map_or(what.clone(), |label| format!("{what} ({label})")))
    });
    let title = panel.title.as_ref().map_or("Plot", |title| &title.text);
    format!("{title}: {}", marks.take(8).collect::<Vec<_>>().join(", "))
}
