//! `str` and `repr` of arrays and NumPy scalars, character for character.

mod floats;
mod layout;

use tpulab_python::{bytes_repr, str_repr};

use self::layout::Layout;
use crate::{
    array::NdArray,
    context::{data, settings},
    convert::python_items,
    dtype::Descriptor,
    prelude::*,
};

#[derive(Clone, Copy)]
pub(crate) struct Options {
    precision: usize,
    /// Arrays of more elements are summarised.
    threshold: f64,
    edge_items: usize,
    line_width: usize,
    /// Small numbers do not bring on scientific notation.
    suppress: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { precision: 8, threshold: 1000.0, edge_items: 3, line_width: 75, suppress: false }
    }
}

pub(crate) static FUNCTIONS: &[Member] = &[
    function!(
        "set_printoptions(precision=None, threshold=None, edgeitems=None, linewidth=None, suppress=None)",
        |vm, args| {
            let old = settings(vm).print.get();
            settings(vm).print.set(Options {
                // No float has more digits than this to show.
                precision: args
                    .get::<Option<usize>>("precision")?
                    .unwrap_or(old.precision)
                    .min(400),
                threshold: args.get::<Option<f64>>("threshold")?.unwrap_or(old.threshold),
                edge_items: args.get::<Option<usize>>("edgeitems")?.unwrap_or(old.edge_items),
                line_width: args.get::<Option<usize>>("linewidth")?.unwrap_or(old.line_width),
                suppress: args.get::<Option<bool>>("suppress")?.unwrap_or(old.suppress),
            });
            Ok(Value::None)
        }
    ),
    Member::run_only(&[function!("get_printoptions()", |vm, _| {
        let options = settings(vm).print.get();
        Ok(Value::record([
            ("edgeitems", options.edge_items.into()),
            ("threshold", (options.threshold as u64).into()),
            ("precision", options.precision.into()),
            ("suppress", options.suppress.into()),
            ("linewidth", options.line_width.into()),
        ]))
    })]),
];

/// `str(array)`. Strings are `bytes` objects.
pub fn array_str(vm: &Vm, tensor: &Tensor) -> Res<String> {
    str_of(vm, &NdArray::new(tensor.clone(), Objects::Bytes))
}

/// `repr(array)`. Strings are `bytes` objects.
pub fn array_repr(vm: &Vm, tensor: &Tensor) -> Res<String> {
    repr_of(vm, &NdArray::new(tensor.clone(), Objects::Bytes))
}

fn literal(item: &Value) -> String {
    match item {
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Int(number) => number.to_string(),
        Value::BigInt(number) => number.to_string(),
        Value::Float(number) => tpulab_python::float_repr(number),
        Value::None => "None".into(),
        Value::Bytes(bytes) => bytes_repr(bytes),
        other => str_repr(other.as_str().unwrap_or_default()),
    }
}

/// `str` of the NumPy scalar that an array of one element holds.
pub(crate) fn scalar_text(cell: &Array) -> Res<String> {
    Ok(match python_items(cell, Objects::Bytes)?.pop().unwrap_or_default() {
        Value::Float(number) => floats::scalar(number, cell.dtype()),
        item => literal(&item),
    })
}

pub(crate) fn str_of(vm: &Vm, array: &NdArray) -> Res<String> {
    let tensor = array.read_cells(vm)?;
    match (data(&tensor)?, tensor.rank()) {
        (_, Some(0)) if let Value::Str(text) = array.item()? => Ok(text.to_string()),
        (cell, Some(0)) => scalar_text(cell),
        _ => body(vm, array, " ", "", 0),
    }
}

pub(crate) fn repr_of(vm: &Vm, array: &NdArray) -> Res<String> {
    let tensor = array.read_cells(vm)?;
    let (cells, settings) = (data(&tensor)?, settings(vm));
    let dtype = cells.dtype();
    if array.is_scalar {
        let text = scalar_text(cells)?;
        return Ok(match dtype {
            _ if settings.is_legacy.get() || dtype == DType::BF16 => text,
            DType::Bool => format!("np.{text}_"),
            _ => format!("np.{dtype}({text})"),
        });
    }
    let mut text = format!("array({}", body(vm, array, ", ", "array(", 1)?);
    let is_empty = cells.element_count() == 0;
    if is_empty && cells.rank() != 1 {
        text += &format!(", shape={}", tensor.shape());
    }
    if !is_empty && matches!(dtype, DType::F64 | DType::I64 | DType::Bool) {
        return Ok(text + ")");
    }
    let name = Descriptor::new(dtype, array.objects).name();
    let suffix =
        if name.starts_with('<') { format!("dtype='{name}')") } else { format!("dtype={name})") };
    let column = text.rsplit('\n').next().unwrap_or_default().chars().count();
    let fits = column + ", ".len() + suffix.len() <= settings.print.get().line_width;
    Ok(format!("{text},{}{suffix}", if fits { " " } else { "\n      " }))
}

fn right_aligned(texts: Vec<String>) -> Vec<String> {
    let width = texts.iter().map(String::len).max().unwrap_or(0);
    texts.iter().map(|text| format!("{text:>width$}")).collect()
}

/// The bracketed elements, for a place after `prefix` and before `suffix_width` characters.
pub(crate) fn body(
    vm: &Vm,
    array: &NdArray,
    separator: &'static str,
    prefix: &str,
    suffix_width: usize,
) -> Res<String> {
    let (np, options) = (Numpy::new(vm), settings(vm).print.get());
    let whole = data(&array.read_cells(vm)?)?.clone();
    crate::shape::check_rank(whole.rank())?;
    let count = whole.element_count();
    if count == 0 {
        return Ok("[]".into());
    }
    let edge = if count as f64 > options.threshold { options.edge_items as u64 } else { u64::MAX };
    let lengths = whole.shape().iter().map(|&n| (n as u64).min(edge.saturating_mul(2)));
    vm.reserve(lengths.fold(1, u64::saturating_mul), 64)?;
    let layout = Layout::new(whole.shape(), count, separator, options);
    let mut shown = np.constant(whole.clone());
    for (axis, &length) in whole.shape().iter().enumerate() {
        let positions = layout.positions(axis);
        if positions.len() < length {
            shown = np.gather(&shown, &np.integers(positions)?, axis as i64).or_raise()?;
        }
    }
    let mut texts = element_texts(data(&shown)?, array.objects, options)?.into_iter();
    Ok(match whole.rank() {
        0 => texts.next().unwrap_or_default(),
        _ => {
            let width = options.line_width.saturating_sub(suffix_width);
            layout.block(0, prefix.len() + 1, width, &mut texts)
        }
    })
}

fn element_texts(cells: &Array, objects: Objects, options: Options) -> Res<Vec<String>> {
    let literals =
        || -> Res<Vec<String>> { Ok(python_items(cells, objects)?.iter().map(literal).collect()) };
    Ok(match cells.dtype() {
        DType::String => literals()?,
        DType::Bool if cells.rank() > 0 => {
            literals()?.iter().map(|text| format!("{text:>5}")).collect()
        }
        DType::BF16 => {
            cells.f64s().or_raise()?.iter().map(|&x| floats::scalar(x, DType::BF16)).collect()
        }
        dtype if dtype.is_float() => floats::aligned(&cells.f64s().or_raise()?, dtype, options),
        _ => right_aligned(literals()?),
    })
}
