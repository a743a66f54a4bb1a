//! Arrays of random numbers.

use super::{
    Source, source,
    stream::{Leftover, Stream},
};
use crate::{Operation, prelude::*, shape::broadcast, to_python};

type Fill<'a> = dyn Fn(&mut Stream, &[usize], usize) -> Res<Array> + 'a;

impl Source {
    /// An array that `fill` draws, given its shape and its number of elements.
    pub(super) fn draw(&self, np: &Numpy, dtype: DType, shape: Shape, fill: &Fill) -> Res<Tensor> {
        if np.vm.is_check() {
            return Ok(np.opaque(dtype, shape));
        }
        np.compute(dtype, shape, &mut |shape, count| fill(&mut self.0.borrow_mut(), shape, count))
    }

    fn floats(
        &self,
        np: &Numpy,
        dtype: DType,
        shape: Shape,
        next: fn(&mut Stream) -> f64,
    ) -> Res<Tensor> {
        self.draw(np, dtype, shape, &|stream, shape, count| {
            Array::from_f64(dtype, shape, (0..count).map(|_| next(stream)).collect()).or_raise()
        })
    }
}

/// The shape that `size` asks for, or else that of the distribution's parameters.
pub(super) fn shape_of(np: &Numpy, size: &Value, parameters: &[&Tensor]) -> Res<Shape> {
    if !size.is_none() {
        return np.new_shape(size);
    }
    parameters.iter().try_fold(Shape::scalar(), |shape, given| broadcast(&shape, given.shape()))
}

/// Without a size, a single number is Python's own.
pub(super) fn finish(np: &Numpy, size: &Value, drawn: Tensor) -> Res<Value> {
    match drawn.rank() {
        Some(0) | None if size.is_none() => to_python(np.vm, &drawn),
        _ => Ok(np.array(drawn)),
    }
}

pub(super) fn standard(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let size = match args.find("size") {
        Some(size) => size.clone(),
        None if args.extra.has_unknown_extras => vm.unknown(),
        None if args.extra.positional.is_empty() => Value::None,
        None => Value::tuple(args.extra.positional.clone()),
    };
    let dtype = np.dtype_or(args.find("dtype").unwrap_or(&Value::None), Some(DType::F64))?;
    let (dtype, shape) = (dtype.ok_or(Signal::Unknown)?, shape_of(&np, &size, &[])?);
    let next = match (args.callee(), dtype) {
        ("randn" | "standard_normal", DType::F32 | DType::F64) => Stream::normal,
        (_, DType::F32) => Stream::uniform_single,
        (_, DType::F64) => Stream::uniform,
        (name, _) => {
            return Err(type_error(format!("Unsupported dtype dtype('{dtype}') for {name}")));
        }
    };
    finish(&np, &size, source(vm, args)?.floats(&np, dtype, shape, next)?)
}

pub(super) fn parameter(np: &Numpy, value: &Value) -> Res<Tensor> {
    np.astype(&np.tensor(value)?, DType::F64)
}

/// `offset + scale * next()` for each element.
fn scaled(
    np: &Numpy,
    args: &Args,
    offset: Tensor,
    scale: Tensor,
    next: fn(&mut Stream) -> f64,
) -> Res<Value> {
    let shape = shape_of(np, &args["size"], &[&offset, &scale])?;
    let mut drawn = source(np.vm, args)?.floats(np, DType::F64, shape.clone(), next)?;
    if drawn.data().is_some() {
        drawn = np.apply(Operation::Multiply, &drawn.into(), &scale.into())?;
        drawn = np.apply(Operation::Add, &drawn.into(), &offset.into())?;
    }
    if *drawn.shape() != shape {
        return Err(value_error("shape mismatch: objects cannot be broadcast to a single shape"));
    }
    finish(np, &args["size"], drawn)
}

fn spread(np: &Numpy, args: &Args) -> Res<Tensor> {
    let scale = parameter(np, &args["scale"])?;
    match scale.data().map(Array::f64s).transpose().or_raise()? {
        Some(values) if values.iter().any(|&value| value < 0.0) => Err(value_error("scale < 0")),
        _ => Ok(scale.clone()),
    }
}

pub(super) fn uniform(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (low, high) = (parameter(&np, &args["low"])?, parameter(&np, &args["high"])?);
    let width = np.sub(&high, &low).or_raise()?;
    scaled(&np, args, low, width, Stream::uniform)
}

pub(super) fn normal(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    scaled(&np, args, parameter(&np, &args["loc"])?, spread(&np, args)?, Stream::normal)
}

pub(super) fn exponential(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    scaled(&np, args, np.scalar(DType::F64, 0.0), spread(&np, args)?, Stream::exponential)
}

/// A check follows `binomial` without the code that draws it.
pub(super) fn counts(vm: &Vm, args: &Args) -> Res<Value> {
    if !vm.is_check() {
        return super::parametric::draw(vm, args);
    }
    let np = Numpy::new(vm);
    let shape = shape_of(&np, &args["size"], &[&np.tensor(&args["n"])?, &np.tensor(&args["p"])?])?;
    finish(&np, &args["size"], np.opaque(DType::I64, shape))
}

pub(super) fn integers(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let dtype = np.dtype_or(&args["dtype"], Some(DType::I64))?.ok_or(Signal::Unknown)?;
    let (low, high) = match &args["high"] {
        Value::None => (&Value::Int(0), &args["low"]),
        high => (&args["low"], high),
    };
    let (low, high) = (np.tensor(low)?, np.tensor(high)?);
    let shape = shape_of(&np, &args["size"], &[&low, &high])?;
    let drawn = source(vm, args)?.draw(&np, dtype, shape, &|stream, shape, count| {
        let bound = |given: &Tensor| {
            let single = given.data().and_then(Array::item_i64).map(i128::from);
            single.ok_or_else(|| not_emulated("random integers between arrays of bounds"))
        };
        let is_closed = args.find("endpoint").map_or(Ok(false), Value::to::<bool>)?;
        let (low, high) = (bound(&low)?, bound(&high)? - i128::from(!is_closed));
        let (least, greatest, width) = match dtype.integer_range() {
            Some((least, greatest)) => (least, greatest, 8 * dtype.size() as u32),
            None if dtype.is_bool() => (0, 1, 1),
            None => {
                return Err(type_error(format!("Unsupported dtype dtype('{dtype}') for randint")));
            }
        };
        if low < least || high > greatest {
            let side = if low < least { "low" } else { "high" };
            return Err(value_error(format!("{side} is out of bounds for {dtype}")));
        }
        if low > high && count > 0 {
            return Err(value_error("low >= high"));
        }
        let mut leftover = Leftover::default();
        let next = |_| {
            (low + i128::from(stream.integer((high - low) as u64, width, &mut leftover))) as i64
        };
        Array::from_i64(dtype, shape, (0..count).map(next).collect()).or_raise()
    })?;
    match drawn.rank() {
        Some(0) if args.callee() == "integers" || !args["dtype"].is_none() => Ok(np.result(drawn)),
        _ => finish(&np, &args["size"], drawn),
    }
}
