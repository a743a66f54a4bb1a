//! matplotlib's names for colours and colour maps.

use std::fmt;

use colorous::Gradient;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Colour(pub [u8; 3]);

const CYCLE: [&str; 10] =
    ["blue", "orange", "green", "red", "purple", "brown", "pink", "gray", "olive", "cyan"];

const LETTERS: [(&str, [u8; 3]); 8] = [
    ("b", [0, 0, 255]),
    ("g", [0, 128, 0]),
    ("r", [255, 0, 0]),
    ("c", [0, 191, 191]),
    ("m", [191, 0, 191]),
    ("y", [191, 191, 0]),
    ("k", [0, 0, 0]),
    ("w", [255, 255, 255]),
];

impl Colour {
    pub const BLACK: Colour = Colour([0; 3]);

    pub fn in_cycle(index: usize) -> Colour {
        Colour(colorous::CATEGORY10[index % CYCLE.len()].as_array())
    }

    /// From channels between 0 and 1.
    pub fn from_fractions(channels: [f64; 3]) -> Colour {
        Colour(channels.map(|channel| (channel * 255.0).round() as u8))
    }

    pub fn named(name: &str) -> Option<Colour> {
        if let Some((_, channels)) = LETTERS.iter().find(|(letter, _)| *letter == name) {
            return Some(Colour(*channels));
        }
        let tableau =
            name.strip_prefix("tab:").and_then(|tab| CYCLE.iter().position(|it| *it == tab));
        if let Some(index) = tableau.or(name.strip_prefix('C').and_then(|index| index.parse().ok()))
        {
            return Some(Colour::in_cycle(index));
        }
        if let Ok(grey) = name.parse() {
            return (0.0..=1.0).contains(&grey).then(|| Colour::from_fractions([grey; 3]));
        }
        let [red, green, blue, _] = csscolorparser::parse(name).ok()?.to_rgba8();
        Some(Colour([red, green, blue]))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[derive(Clone, Copy)]
enum Ramp {
    Gradient(Gradient),
    /// Colours at even steps.
    Stops(&'static [[u8; 3]]),
}

#[derive(Clone, Copy)]
pub(crate) struct Colourmap {
    ramp: Ramp,
    is_reversed: bool,
}

const GREY: Ramp = Ramp::Stops(&[[0; 3], [255; 3]]);

const RAMPS: &[(&str, Ramp)] = &[
    ("viridis", Ramp::Gradient(colorous::VIRIDIS)),
    ("plasma", Ramp::Gradient(colorous::PLASMA)),
    ("inferno", Ramp::Gradient(colorous::INFERNO)),
    ("magma", Ramp::Gradient(colorous::MAGMA)),
    ("cividis", Ramp::Gradient(colorous::CIVIDIS)),
    ("turbo", Ramp::Gradient(colorous::TURBO)),
    ("Blues", Ramp::Gradient(colorous::BLUES)),
    ("Greens", Ramp::Gradient(colorous::GREENS)),
    ("Greys", Ramp::Gradient(colorous::GREYS)),
    ("Oranges", Ramp::Gradient(colorous::ORANGES)),
    ("Purples", Ramp::Gradient(colorous::PURPLES)),
    ("Reds", Ramp::Gradient(colorous::REDS)),
    ("RdBu", Ramp::Gradient(colorous::RED_BLUE)),
    ("RdYlBu", Ramp::Gradient(colorous::RED_YELLOW_BLUE)),
    ("Spectral", Ramp::Gradient(colorous::SPECTRAL)),
    ("YlGnBu", Ramp::Gradient(colorous::YELLOW_GREEN_BLUE)),
    ("gray", GREY),
    ("grey", GREY),
    ("binary", Ramp::Stops(&[[255; 3], [0; 3]])),
    ("bwr", Ramp::Stops(&[[0, 0, 255], [255; 3], [255, 0, 0]])),
    (
        "coolwarm",
        Ramp::Stops(&[[59, 76, 192], [141, 176, 254], [221; 3], [244, 152, 122], [180, 4, 38]]),
    ),
    ("hot", Ramp::Stops(&[[11, 0, 0], [255, 0, 0], [255, 255, 0], [255; 3]])),
];

impl Colourmap {
    pub fn named(name: &str) -> Option<Colourmap> {
        let forward = name.strip_suffix("_r");
        let (_, ramp) = RAMPS.iter().find(|(known, _)| *known == forward.unwrap_or(name))?;
        Some(Colourmap { ramp: *ramp, is_reversed: forward.is_some() })
    }

    pub fn at(self, fraction: f64) -> Colour {
        let fraction = if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) };
        let fraction = if self.is_reversed { 1.0 - fraction } else { fraction };
        match self.ramp {
            Ramp::Gradient(gradient) => Colour(gradient.eval_continuous(fraction).as_array()),
            Ramp::Stops(stops) => {
                let position = fraction * (stops.len() - 1) as f64;
                let (from, to) =
                    (stops[position.floor() as usize], stops[position.ceil() as usize]);
                Colour::from_fractions([0, 1, 2].map(|channel| {
                    let (from, to) = (f64::from(from[channel]), f64::from(to[channel]));
                    (from + (to - from) * position.fract()) / 255.0
                }))
            }
        }
    }
}
