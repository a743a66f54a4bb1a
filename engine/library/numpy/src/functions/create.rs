//! New arrays.

use tpulab_python::exceptions::ZERO_DIVISION_ERROR;

use crate::{array::NdArray, context::data, prelude::*};

pub(crate) static FUNCTIONS: &[Member] = &[
    function!("array(object, dtype=None, *, !copy=True, !ndmin=0)", copy),
    function!("copy(a)", copy),
    function!("asarray(a, dtype=None)", |vm, args| {
        let original = args[0].payload::<NdArray>().filter(|array| !array.is_scalar);
        let Some(original) = original else { return copy(vm, args) };
        let dtype = Numpy::new(vm).dtype_or(&args["dtype"], original.spec()?.dtype);
        let is_same = dtype.is_ok_and(|dtype| original.spec().is_ok_and(|own| own.dtype == dtype))
            && (args["dtype"].is_none() || original.objects != Objects::Mixed);
        if is_same { Ok(args[0].clone()) } else { copy(vm, args) }
    }),
    Member::Alias("asanyarray", "asarray"),
    function!("zeros(shape, dtype=None)", constant),
    function!("ones(shape, dtype=None)", constant),
    function!("empty(shape, dtype=None)", constant),
    function!("full(shape, fill_value, dtype=None)", constant),
    function!("zeros_like(a, dtype=None)", constant),
    function!("ones_like(a, dtype=None)", constant),
    function!("empty_like(prototype, dtype=None)", constant),
    function!("full_like(a, fill_value, dtype=None)", constant),
    function!("arange(start=0, stop=None, step=1, dtype=None)", arange),
    function!("linspace(start, stop, num=50, endpoint=True, !retstep=False, dtype=None)", linspace),
    function!("eye(N, M=None, k=0, dtype=None)", eye),
    function!("identity(n, dtype=None)", eye),
    function!("tril(m, k=0)", triangle),
    function!("triu(m, k=0)", triangle),
];

fn copy(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, dtype) = (Numpy::new(vm), args.find("dtype").unwrap_or(&Value::None));
    match vm.if_known(np.backing(&args[0]))?.flatten() {
        Some(array) if dtype.is_none() => Ok(np.array_of(array.read_as_numbers()?, array.objects)),
        _ => np.converted(&args[0], dtype),
    }
}

fn constant(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let model = args.callee().ends_with("_like").then(|| np.tensor(&args[0])).transpose()?;
    let fill = match args.find("fill_value") {
        Some(value) => np.tensor(value)?,
        // Whatever an empty array holds, a program may not rely on it.
        None if vm.is_check() && args.callee().starts_with("empty") => {
            np.opaque(DType::F64, Shape::scalar())
        }
        None => np.scalar(DType::F64, f64::from(args.callee().starts_with("ones"))),
    };
    let dtype = np.dtype_or(&args["dtype"], model.as_ref().unwrap_or(&fill).dtype())?;
    let (shape, fill) = match &model {
        Some(model) if model.dtype() == Some(DType::String) => {
            return Err(not_emulated(format!("`numpy.{}` of strings", args.callee())));
        }
        Some(model) => (model.shape().clone(), np.astype_if_known(&fill, dtype)?),
        None => (np.new_shape(&args[0])?, np.astype_if_known(&fill, dtype)?),
    };
    Ok(np.array(np.filled(shape, &fill)?))
}

/// A vector of `length` values, which a check may not know.
fn sequence(
    np: &Numpy,
    dtype: Option<DType>,
    length: Dim,
    value_at: &dyn Fn(usize) -> Res<f64>,
) -> Res<Value> {
    let Some(dtype) = dtype else { return Ok(np.array(np.opaque(None, vec![length]))) };
    Ok(np.array(np.compute(dtype, vec![length].into(), &mut |shape, count| {
        Array::from_f64(dtype, shape, (0..count).map(value_at).collect::<Res<_>>()?).or_raise()
    })?))
}

fn arange(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (start, stop) = match &args["stop"] {
        Value::None => (&Value::Int(0), &args["start"]),
        stop => (&args["start"], stop),
    };
    let given = [np.tensor(start)?, np.tensor(stop)?, np.tensor(&args["step"])?];
    let natural = match given.iter().any(|bound| bound.dtype().is_some_and(DType::is_float)) {
        true => Some(DType::F64),
        false => given.iter().all(|bound| bound.dtype().is_some()).then_some(DType::I64),
    };
    let dtype = np.dtype_or(&args["dtype"], natural)?;
    let numbers =
        [start, stop, &args["step"]].into_iter().map(Value::to).collect::<Res<Vec<f64>>>();
    let Some(&[start, stop, step]) = vm.if_known(numbers)?.as_deref() else {
        return Ok(np.array(np.opaque(dtype, vec![Dim::Opaque])));
    };
    if step == 0.0 {
        return Err(Signal::Error(&ZERO_DIVISION_ERROR, "division by zero".into()));
    }
    if natural == Some(DType::I64) && start.abs().max(stop.abs()) > 2f64.powi(53) {
        return Err(not_emulated("`numpy.arange` of integers beyond 2**53"));
    }
    let length = ((stop - start) / step).ceil().max(0.0) as i64;
    // NumPy takes the step from its first two elements, after their cast.
    let cast = |x: f64| if dtype.is_some_and(DType::is_integer) { x.trunc() } else { x };
    let (first, step) = (cast(start), cast(start + step) - cast(start));
    sequence(&np, dtype, Dim::Known(length), &|at| Ok(first + at as f64 * step))
}

fn linspace(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (start, stop) = (np.operand(&args["start"])?, np.operand(&args["stop"])?);
    if [&start, &stop].iter().any(|end| end.tensor.rank().is_some_and(|rank| rank > 0)) {
        return Err(not_emulated("`numpy.linspace` between arrays"));
    }
    let ends = np.result_type(&start, &stop);
    let natural = ends.filter(|dtype| dtype.is_float() && !np.is_legacy()).unwrap_or(DType::F64);
    let dtype = np.dtype_or(&args["dtype"], Some(natural))?;
    let length = np.new_shape(&Value::tuple([args["num"].clone()]))?.dim(0);
    sequence(&np, dtype, length, &|at| {
        let (start, stop): (f64, f64) = (args.get("start")?, args.get("stop")?);
        let steps = args.get::<usize>("num")? - usize::from(args.get::<bool>("endpoint")?);
        let value = match at {
            0 => start,
            _ if at == steps => stop,
            _ => start + at as f64 * ((stop - start) / steps as f64),
        };
        Ok(if dtype.is_some_and(DType::is_integer) { value.floor() } else { value })
    })
}

/// A matrix of whether `holds` for the distance of each element above the diagonal.
fn band(np: &Numpy, dims: Vec<Dim>, holds: &dyn Fn(i64) -> Res<bool>) -> Res<Tensor> {
    np.compute(DType::Bool, dims.into(), &mut |shape, count| {
        let above = |at: usize| (at % shape[1]) as i64 - (at / shape[1]) as i64;
        let marks = (0..count).map(|at| holds(above(at))).collect::<Res<_>>()?;
        Array::from_bools(shape, marks).or_raise()
    })
}

fn eye(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let columns = args.find("M").filter(|columns| !columns.is_none()).unwrap_or(&args[0]);
    let shape = np.new_shape(&Value::tuple([args[0].clone(), columns.clone()]))?;
    let offset = args.find("k").map_or(Ok(0), Value::to::<i64>);
    let marks = band(&np, vec![shape.dim(0), shape.dim(1)], &|above| Ok(above == offset.clone()?))?;
    Ok(np.array(np.astype_if_known(&marks, np.dtype_or(&args["dtype"], Some(DType::F64))?)?))
}

fn triangle(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (x, offset) = (np.tensor(&args["m"])?, np.tensor(&args["k"])?);
    if x.rank().is_some_and(|rank| rank < 2) {
        return Err(not_emulated(format!("`numpy.{}` of a vector", args.callee())));
    }
    let kept = band(&np, vec![x.shape().dim(-2), x.shape().dim(-1)], &|above| {
        let offset = data(&offset)?.item_i64().ok_or_else(|| args["k"].mismatch("an integer"))?;
        Ok(if args.callee() == "tril" { above <= offset } else { above >= offset })
    })?;
    Ok(np.array(np.select(&kept, &x, &np.scalar_like(0.0, &x)).or_raise()?))
}
