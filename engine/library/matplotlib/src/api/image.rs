//! `imshow`, and colour maps.

use tpulab_numpy::OrRaise;
use tpulab_python::{Args, Member, ModuleDef, Res, Value, Vm, function, not_emulated, type_error};

use super::{artist, choose, options, panel};
use crate::{
    colour::Colourmap,
    scene::{Image, Mark, Scale, Shape, Style, extent},
};

pub(super) static METHODS: &[Member] = &[
    function!(
        "imshow(self, X, cmap=None, *, aspect='equal', ~interpolation='nearest', alpha=None, \
         vmin=None, vmax=None)",
        show
    ),
    Member::Alias("matshow", "imshow"),
];

macro_rules! by_name {
    ($($name:literal)*) => { &[$(Member::Constant($name, |_| Ok($name.into()))),*] };
}

/// A map's name stands in for it.
pub(super) static COLOURMAPS: ModuleDef = ModuleDef {
    name: "matplotlib.cm",
    members: &[by_name!("viridis" "plasma" "inferno" "magma" "gray" "gray_r" "binary" "Blues"
        "Greens" "Greys" "Oranges" "Purples" "Reds" "RdBu" "RdYlBu" "Spectral" "coolwarm" "hot")],
};

pub(super) fn scale(args: &Args, values: &[f64]) -> Res<Scale> {
    let name = args["cmap"].as_str().unwrap_or("viridis");
    let map = Colourmap::named(name).ok_or_else(|| not_emulated(format!("`cmap={name:?}`")))?;
    let [low, high] = extent(values.iter().copied()).unwrap_or_default();
    let bound =
        |name: &str, otherwise| args.get(name).map(|it: Option<f64>| it.unwrap_or(otherwise));
    Ok(Scale { map, range: [bound("vmin", low)?, bound("vmax", high)?] })
}

fn show(vm: &Vm, args: &Args) -> Res<Value> {
    let array = options::array(vm, &args["X"])?;
    let (height, width, channels) = match *array.shape() {
        [height, width] => (height, width, 1),
        [height, width, channels @ (1 | 3 | 4)] => (height, width, channels),
        _ => {
            let shape = tpulab_tensor::Shape::known(array.shape());
            return Err(type_error(format!("Invalid shape {shape} for image data")));
        }
    };
    let values = array.to_f64_vec().or_raise()?;
    let scale = (channels == 1).then(|| scale(args, &values)).transpose()?;
    let full = if array.dtype().is_float() { 255.0 } else { 1.0 };
    if scale.is_none() && values.iter().any(|value| !(0.0..=255.0).contains(&(value * full))) {
        vm.print_error(
            "Clipping input data to the valid range for imshow with RGB data \
             ([0..1] for floats or [0..255] for integers).\n",
        )?;
    }
    let pixel = |pixel: &[f64]| match (scale, pixel) {
        (Some(scale), &[value]) => {
            let [red, green, blue] = scale.colour(value).0;
            [red, green, blue, if value.is_finite() { 255 } else { 0 }]
        }
        _ => [0, 1, 2, 3].map(|channel| pixel.get(channel).map_or(255, |it| (it * full) as u8)),
    };
    let keeps_aspect = choose(&[("equal", true), ("auto", false)], &args["aspect"], "aspect")?;
    let rgba = values.chunks(channels).flat_map(pixel).collect();
    let shape = Shape::Image(Image { width, height, rgba, scale, keeps_aspect });
    let style = Style { opacity: args.get("alpha")?, ..Style::default() };
    panel(args)?.borrow_mut().marks.push(Mark { shape, style });
    Ok(artist(vm, args))
}
