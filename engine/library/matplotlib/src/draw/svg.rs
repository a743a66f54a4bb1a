//! Writes SVG's elements. The program's text enters only through `label`, which escapes it.

use std::fmt::{Arguments, Write};

use super::Frame;
use crate::{
    colour::Colour,
    scene::{Font, Label, Point},
};

const LINE_HEIGHT: f64 = 1.25;
/// A character's usual width, as a share of its size.
const CHARACTER_WIDTH: f64 = 0.6;

pub(super) struct Svg(String);

pub(super) fn plain(text: &str) -> Label {
    Label { text: text.into(), font: Font::default() }
}

pub(super) fn height(label: &Label, size: f64) -> f64 {
    label.text.lines().count() as f64 * label.font.size.unwrap_or(size) * LINE_HEIGHT
}

pub(super) fn width(label: &Label, size: f64) -> f64 {
    let longest = label.text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    longest as f64 * label.font.size.unwrap_or(size) * CHARACTER_WIDTH
}

/// Also drops the characters that XML forbids.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), " ")
}

impl Svg {
    pub fn new([width, height]: Point) -> Svg {
        let mut svg = Svg(String::new());
        svg.write(format_args!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif"><rect width="100%" height="100%" fill="white"/>"#
        ));
        svg
    }

    pub fn write(&mut self, text: Arguments) {
        let _ = self.0.write_fmt(text);
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }

    pub fn clipped(&mut self, frame: Frame, draw: impl FnOnce(&mut Svg)) {
        let Frame { origin: [x, y], size: [width, height] } = frame;
        self.write(format_args!(
            r#"<svg x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" viewBox="{x:.2} {y:.2} {width:.2} {height:.2}">"#
        ));
        draw(self);
        self.0.push_str("</svg>");
    }

    /// A point that is not finite leaves a gap.
    pub fn path(&mut self, points: impl IntoIterator<Item = Point>, attributes: &str) {
        self.0.push_str(r#"<path d=""#);
        let mut command = 'M';
        for [x, y] in points {
            let is_finite = x.is_finite() && y.is_finite();
            if is_finite {
                self.write(format_args!("{command}{x:.1} {y:.1}"));
            }
            command = if is_finite { 'L' } else { 'M' };
        }
        self.write(format_args!(r#"" {attributes}/>"#));
    }

    pub fn rectangle(&mut self, [left, top]: Point, [right, bottom]: Point, attributes: &str) {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
        self.path(corners, attributes);
    }

    /// `size` and `alignment` hold where the label's font does not say.
    pub fn label(&mut self, label: &Label, [x, y]: Point, size: f64, alignment: Point) {
        let font = &label.font;
        let [across, down] = [0, 1].map(|it| font.alignment[it].unwrap_or(alignment[it]));
        let anchor = ["start", "middle", "end"][(across * 2.0) as usize];
        let (size, colour) = (font.size.unwrap_or(size), font.colour.unwrap_or(Colour::BLACK));
        let (weight, turn) = (if font.is_bold { "bold" } else { "normal" }, -font.rotation);
        for (index, line) in label.text.lines().enumerate() {
            let drop = (index as f64 * LINE_HEIGHT + 1.0) * size - down * height(label, size);
            self.write(format_args!(
                r#"<text transform="translate({x:.1} {y:.1}) rotate({turn})" y="{drop:.1}" text-anchor="{anchor}" font-size="{size}" font-weight="{weight}" fill="{colour}">{}</text>"#,
                escaped(line)
            ));
        }
    }
}
