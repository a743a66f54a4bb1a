//! What a figure holds. It knows nothing of Python or of SVG.

use std::{cell::RefCell, rc::Rc};

use crate::colour::{Colour, Colourmap};

pub(crate) type Shared<T> = Rc<RefCell<T>>;
pub(crate) type Point = [f64; 2];

pub(crate) struct Canvas {
    pub inches: Point,
    pub title: Option<Label>,
    pub panels: Vec<Shared<Panel>>,
    pub current: Option<Shared<Panel>>,
}

/// A place in a grid of subplots, counted from 0 along the rows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub rows: usize,
    pub columns: usize,
    pub index: usize,
}

impl Place {
    pub const WHOLE: Place = Place { rows: 1, columns: 1, index: 0 };
}

/// What matplotlib calls an `Axes`.
pub(crate) struct Panel {
    pub place: Place,
    pub marks: Vec<Mark>,
    pub title: Option<Label>,
    /// x, then y.
    pub axes: [Axis; 2],
    pub legend: Option<Legend>,
    pub grid: Option<Style>,
    pub hides_axes: bool,
    pub has_colourbar: bool,
    /// How many colours of the cycle are used.
    pub colours_used: usize,
}

impl Panel {
    pub fn new(place: Place) -> Panel {
        Panel {
            place,
            marks: Vec::new(),
            title: None,
            axes: Default::default(),
            legend: None,
            grid: None,
            hides_axes: false,
            has_colourbar: false,
            colours_used: 0,
        }
    }

    pub fn next_colour(&mut self) -> Colour {
        self.colours_used += 1;
        Colour::in_cycle(self.colours_used - 1)
    }
}

#[derive(Default)]
pub(crate) struct Axis {
    pub label: Option<Label>,
    pub limits: [Option<f64>; 2],
    pub is_logarithmic: bool,
    pub ticks: Option<Vec<f64>>,
    pub tick_labels: Option<Vec<String>>,
    pub tick_font: Font,
    /// Strings that were plotted, each at its index.
    pub categories: Vec<String>,
    /// The other panels whose data this axis also spans.
    pub shared_with: Vec<std::rc::Weak<RefCell<Panel>>>,
}

pub(crate) struct Legend {
    /// Where it stands, from 0 at the left or top to 1; `None` for where it hides least.
    pub corner: Option<Point>,
    pub font_size: f64,
}

#[derive(Clone)]
pub(crate) struct Label {
    pub text: String,
    pub font: Font,
}

#[derive(Clone, Default)]
pub(crate) struct Font {
    pub size: Option<f64>,
    pub colour: Option<Colour>,
    pub is_bold: bool,
    pub rotation: f64,
    /// From 0, for text that starts at its point, to 1; across, then down.
    pub alignment: [Option<f64>; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Style {
    pub colour: Option<Colour>,
    pub edge: Option<Colour>,
    pub opacity: Option<f64>,
    pub label: Option<String>,
    pub stroke: Option<Stroke>,
    pub width: Option<f64>,
    pub marker: Option<char>,
    pub marker_size: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stroke {
    Absent,
    Solid,
    Dashed,
    Dotted,
    DashDotted,
}

pub(crate) struct Mark {
    pub shape: Shape,
    pub style: Style,
}

pub(crate) enum Shape {
    Line(Vec<Point>),
    /// With a colour for each point, if they differ.
    Dots(Vec<Point>, Option<(Vec<f64>, Scale)>),
    /// Each by two opposite corners, of which the first is on the baseline.
    Bars(Vec<[Point; 2]>),
    Area(Vec<Point>),
    /// A line across the panel, at a position on one axis.
    Rule(usize, f64),
    Text(Point, Label),
    Image(Image),
}

/// From numbers to colours.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub map: Colourmap,
    pub range: [f64; 2],
}

impl Scale {
    pub fn colour(&self, value: f64) -> Colour {
        let [low, high] = self.range;
        self.map.at(if high > low { (value - low) / (high - low) } else { 0.0 })
    }
}

pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    pub rgba: Vec<u8>,
    pub scale: Option<Scale>,
    pub keeps_aspect: bool,
}

/// The least and the greatest of the finite numbers.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite
        .map(|value| [value; 2])
        .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}
