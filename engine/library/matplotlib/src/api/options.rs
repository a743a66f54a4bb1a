//! Reads the data and the styling arguments that many plotting calls share.

use std::rc::Rc;

use tpulab_numpy::{OrRaise, as_tensor};
use tpulab_python::{Args, Res, Signal, Value, Vm, not_emulated, value_error};
use tpulab_tensor::{Array, DType};

use super::choose;
use crate::{
    colour::Colour,
    scene::{Axis, Font, Label, Stroke, Style},
};

const MAX_POINTS: u64 = 4_000_000;
const MARKERS: &str = ".,os^v<>Dd*x+";

const STROKES: &[(&str, Stroke)] = &[
    ("--", Stroke::Dashed),
    ("-.", Stroke::DashDotted),
    ("-", Stroke::Solid),
    (":", Stroke::Dotted),
    ("solid", Stroke::Solid),
    ("dashed", Stroke::Dashed),
    ("dotted", Stroke::Dotted),
    ("dashdot", Stroke::DashDotted),
    ("None", Stroke::Absent),
    ("none", Stroke::Absent),
    ("", Stroke::Absent),
];

const FONT_SIZES: &[(&str, f64)] =
    &[("x-small", 6.9), ("small", 8.3), ("medium", 10.0), ("large", 12.0), ("x-large", 14.4)];

pub(super) fn array(vm: &Vm, value: &Value) -> Res<Array> {
    let array = as_tensor(vm, value)?.data().cloned().ok_or(Signal::Unknown)?;
    if array.element_count() > MAX_POINTS {
        return Err(Signal::Limit(format!("a plot has more than {MAX_POINTS} values")));
    }
    vm.spend(array.element_count())?;
    Ok(array)
}

pub(super) fn numbers(vm: &Vm, value: &Value) -> Res<Vec<f64>> {
    array(vm, value)?.to_f64_vec().or_raise()
}

/// Numbers as they are, and strings by their place among the axis's categories.
pub(super) fn positions(array: &Array, axis: &mut Axis) -> Res<Vec<f64>> {
    if array.dtype() != DType::String {
        return array.to_f64_vec().or_raise();
    }
    let mut places: std::collections::HashMap<String, usize> =
        axis.categories.iter().cloned().zip(0..).collect();
    let strings = array.strings().or_raise()?;
    let place = |bytes: &tpulab_tensor::Bytes| {
        let name = String::from_utf8_lossy(bytes).into_owned();
        *places.entry(name).or_insert_with_key(|name| {
            axis.categories.push(name.clone());
            axis.categories.len() - 1
        }) as f64
    };
    Ok(strings.iter().map(place).collect())
}

/// `values`, or its only number `length` times.
pub(super) fn spread(values: Vec<f64>, length: usize) -> Res<Vec<f64>> {
    match values[..] {
        [only] => Ok(vec![only; length]),
        _ if values.len() == length => Ok(values),
        _ => Err(value_error("shape mismatch: objects cannot be broadcast to a single shape")),
    }
}

pub(super) fn colour(value: &Value) -> Res<Colour> {
    if let Some(name) = value.as_str() {
        return Colour::named(name).ok_or_else(|| not_emulated(format!("the colour {name:?}")));
    }
    let channels = value.to::<Vec<f64>>().ok().and_then(|channels| channels.try_into().ok());
    channels.map(Colour::from_fractions).ok_or_else(|| not_emulated("this kind of `color`"))
}

fn marker(value: &Value) -> Res<char> {
    let text: Rc<str> = value.to()?;
    let known = MARKERS.chars().find(|marker| *text == marker.to_string());
    known.ok_or_else(|| not_emulated(format!("`marker={text:?}`")))
}

fn refuse(args: &Args, name: &str) -> Signal {
    not_emulated(format!("the argument `{name}` of `{}`", args.callee()))
}

pub(super) async fn style(vm: &Vm, args: &Args) -> Res<Style> {
    let mut style = Style::default();
    for (name, value) in args.extra.keywords.iter().filter(|(_, value)| !value.is_none()) {
        match &**name {
            "color" | "c" | "facecolor" => style.colour = Some(colour(value)?),
            "edgecolor" | "edgecolors" | "ec" => style.edge = Some(colour(value)?),
            "alpha" => style.opacity = Some(value.to()?),
            "label" => style.label = Some(vm.str(value).await?),
            "linestyle" | "ls" => style.stroke = Some(choose(STROKES, value, "linestyle")?),
            "linewidth" | "lw" => style.width = Some(value.to()?),
            "marker" => style.marker = Some(marker(value)?),
            "markersize" | "ms" => style.marker_size = Some(value.to()?),
            _ => return Err(refuse(args, name)),
        }
    }
    Ok(style)
}

/// Fills the gaps of `style` from a format such as `"ro--"`.
pub(super) fn formatted(style: &Style, format: &str) -> Res<Style> {
    let (mut style, mut rest) = (style.clone(), format);
    if let Some(colour) = Colour::named(format).filter(|_| format.len() > 1) {
        (style.colour, rest) = (style.colour.or(Some(colour)), "");
    }
    let (mut stroke, mut marker) = (None, None);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if let Some((sign, meaning)) = STROKES[..4].iter().find(|(sign, _)| rest.starts_with(sign))
        {
            (stroke, length) = (Some(*meaning), sign.len());
        } else if MARKERS.contains(first) {
            marker = Some(first);
        } else {
            let colour = Colour::named(&rest[..length]).filter(|_| first.is_alphabetic());
            let colour = colour.ok_or_else(|| not_emulated(format!("the format {format:?}")))?;
            style.colour.get_or_insert(colour);
        }
        rest = &rest[length..];
    }
    style.stroke = style.stroke.or(stroke).or(marker.map(|_| Stroke::Absent));
    style.marker = style.marker.or(marker);
    Ok(style)
}

pub(super) fn font_size(value: &Value) -> Res<f64> {
    if value.as_str().is_some() { choose(FONT_SIZES, value, "fontsize") } else { value.to() }
}

pub(super) fn font(args: &Args) -> Res<Font> {
    let mut font = Font::default();
    for (name, value) in &args.extra.keywords {
        match &**name {
            "fontsize" | "size" => font.size = Some(font_size(value)?),
            "color" | "c" => font.colour = Some(colour(value)?),
            "fontweight" | "weight" => {
                font.is_bold = choose(&[("bold", true), ("normal", false)], value, name)?;
            }
            "rotation" if value.as_str().is_some() => {
                font.rotation = choose(&[("horizontal", 0.0), ("vertical", 90.0)], value, name)?;
            }
            "rotation" => font.rotation = value.to()?,
            "ha" | "horizontalalignment" => {
                let words = [("left", 0.0), ("center", 0.5), ("right", 1.0)];
                font.alignment[0] = Some(choose(&words, value, name)?);
            }
            "va" | "verticalalignment" => {
                let words = [("top", 0.0), ("center", 0.5), ("bottom", 1.0), ("baseline", 1.0)];
                font.alignment[1] = Some(choose(&words, value, name)?);
            }
            _ => return Err(refuse(args, name)),
        }
    }
    Ok(font)
}

pub(super) async fn label(vm: &Vm, args: &Args, text: &Value) -> Res<Label> {
    Ok(Label { text: vm.str(text).await?, font: font(args)? })
}
