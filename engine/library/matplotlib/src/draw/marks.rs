//! Draws lines, dots, bars, bands and images.

use base64::{Engine, engine::general_purpose::STANDARD};

use super::{TEXT_SIZE, axis::Mapping, svg::Svg};
use crate::{
    colour::Colour,
    scene::{Image, Mark, Point, Shape, Stroke, Style},
};

/// Outlines within a square from -1 to 1. Any other marker is a circle.
const OUTLINES: &[(&str, &str)] = &[
    ("s", "M-1-1H1V1H-1Z"),
    ("^", "M0-1L1 1H-1Z"),
    ("v", "M0 1L1-1H-1Z"),
    ("<", "M-1 0L1-1V1Z"),
    (">", "M1 0L-1-1V1Z"),
    ("Dd", "M0-1L1 0L0 1L-1 0Z"),
    ("x", "M-1-1L1 1M-1 1L1-1"),
    ("+", "M-1 0H1M0-1V1"),
    ("*", "M0-1L.6 .8L-.95-.3H.95L-.6 .8Z"),
];
const CIRCLE: &str = "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0Z";

pub(super) fn stroke(style: &Style) -> String {
    let (colour, width) = (style.colour.unwrap_or(Colour::BLACK), style.width.unwrap_or(1.5));
    let dashes = match style.stroke.unwrap_or(Stroke::Solid) {
        Stroke::Absent => return r#"fill="none""#.into(),
        Stroke::Solid => "none",
        Stroke::Dashed => "5.5 2.4",
        Stroke::Dotted => "1.5 2.5",
        Stroke::DashDotted => "9.6 2.4 1.5 2.4",
    };
    let opacity = style.opacity.unwrap_or(1.0);
    format!(
        r#"fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linejoin="round" opacity="{opacity}""#
    )
}

pub(super) fn fill(style: &Style) -> String {
    let (colour, opacity) = (style.colour.unwrap_or(Colour::BLACK), style.opacity.unwrap_or(1.0));
    let edge = style.edge.map_or("none".into(), |edge| edge.to_string());
    let width = style.width.unwrap_or(1.0);
    format!(r#"fill="{colour}" stroke="{edge}" stroke-width="{width}" opacity="{opacity}""#)
}

/// Draws the style's marker, if it has one.
pub(super) fn marker(svg: &mut Svg, style: &Style, [x, y]: Point, shade: Option<Colour>) {
    let Some(marker) = style.marker.filter(|_| x.is_finite() && y.is_finite()) else { return };
    let outline = OUTLINES.iter().find(|(signs, _)| signs.contains(marker));
    let outline = outline.map_or(CIRCLE, |(_, outline)| outline);
    let radius = style.marker_size.unwrap_or(6.0) / if ".,".contains(marker) { 4.0 } else { 2.0 };
    let colour = shade.or(style.colour).unwrap_or(Colour::BLACK);
    let (edge, opacity) = (style.edge.unwrap_or(colour), style.opacity.unwrap_or(1.0));
    svg.write(format_args!(
        r#"<path transform="translate({x:.1} {y:.1}) scale({radius:.2})" d="{outline}" fill="{colour}" stroke="{edge}" stroke-width=".3" opacity="{opacity}"/>"#
    ));
}

pub(super) fn draw(svg: &mut Svg, Mark { shape, style }: &Mark, mapping: &Mapping) {
    let placed = |points: &[Point]| points.iter().map(|it| mapping.point(*it)).collect::<Vec<_>>();
    match shape {
        Shape::Line(points) => {
            svg.path(placed(points), &stroke(style));
            placed(points).into_iter().for_each(|point| marker(svg, style, point, None));
        }
        Shape::Dots(points, shades) => {
            for (index, point) in placed(points).into_iter().enumerate() {
                let shade = shades.as_ref().map(|(values, scale)| scale.colour(values[index]));
                marker(svg, style, point, shade);
            }
        }
        Shape::Bars(bars) => {
            let fill = fill(style);
            for [from, to] in bars {
                svg.rectangle(mapping.point(*from), mapping.point(*to), &fill);
            }
        }
        Shape::Area(outline) => svg.path(placed(outline), &fill(style)),
        Shape::Rule(dimension, value) => svg.path(mapping.rule(*dimension, *value), &stroke(style)),
        Shape::Text(point, label) => svg.label(label, mapping.point(*point), TEXT_SIZE, [0.0, 1.0]),
        Shape::Image(image) => draw_image(svg, image, style, mapping),
    }
}

fn png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&image.rgba)?;
    Ok(bytes)
}

fn draw_image(svg: &mut Svg, image: &Image, style: &Style, mapping: &Mapping) {
    // Only an image with no pixels cannot be encoded.
    let Ok(bytes) = png(image) else { return };
    let [left, top] = mapping.point([-0.5; 2]);
    let [right, bottom] = mapping.point([image.width, image.height].map(|it| it as f64 - 0.5));
    let (width, height, opacity) = (right - left, bottom - top, style.opacity.unwrap_or(1.0));
    svg.write(format_args!(
        r#"<image transform="translate({left:.2} {top:.2}) scale({width:.2} {height:.2})" width="1" height="1" preserveAspectRatio="none" opacity="{opacity}" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
        STANDARD.encode(bytes)
    ));
}
