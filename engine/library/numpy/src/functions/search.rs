//! Picking, bounding, counting and comparing elements.

use crate::{Operand, Operation, Statistic, context::data, math::ufuncs::wrapped, prelude::*};

/// Functions of the module that are methods too.
pub(crate) static METHODS: &[Member] = &[
    function!("clip(a, a_min=None, a_max=None, *, min=None, max=None)", async clip),
    function!("round(a, decimals=0)", async round),
    function!("nonzero(a)", |vm, args| nonzero(&Numpy::new(vm), &args[0])),
    function!("take(a, indices, axis=None)", |vm, args| {
        let np = Numpy::new(vm);
        let (x, axis) = np.along(&args["a"], &args["axis"])?;
        let positions = np.astype(&np.tensor(&args["indices"])?, DType::I64)?;
        Ok(np.result(np.pick(&x, &on_axis(&x, axis, np.result(positions))?)?))
    }),
    function!("repeat(a, repeats, axis=None)", repeat),
];

pub(crate) static FUNCTIONS: &[Member] = &[
    Member::Alias("around", "round"),
    function!("where(condition, x=None, y=None)", |vm, args| {
        let np = Numpy::new(vm);
        if args["x"].is_none() && args["y"].is_none() {
            return nonzero(&np, &args[0]);
        }
        let (a, b) = (np.operand(&args["x"])?, np.operand(&args["y"])?);
        Ok(np.array(np.choose(&np.tensor(&args[0])?, &a, &b)?))
    }),
    function!("isclose(a, b, rtol=1e-05, atol=1e-08)", |vm, args| {
        let np = Numpy::new(vm);
        Ok(np.result(closeness(&np, args)?))
    }),
    function!("allclose(a, b, rtol=1e-05, atol=1e-08)", |vm, args| {
        let np = Numpy::new(vm);
        holds_everywhere(&np, &closeness(&np, args)?)
    }),
    function!("array_equal(a1, a2)", |vm, args| {
        let np = Numpy::new(vm);
        let (a, b) = (np.tensor(&args[0])?, np.tensor(&args[1])?);
        if a.shape().merge(b.shape()).is_none() {
            return Ok(false.into());
        }
        holds_everywhere(&np, &np.apply(Operation::Equal, &a.into(), &b.into())?)
    }),
    function!("isin(element, test_elements)", |vm, args| {
        let np = Numpy::new(vm);
        Ok(np.array(np.is_in(&np.tensor(&args[0])?, &np.tensor(&args[1])?)?))
    }),
    function!("bincount(x, !weights=None, minlength=0)", bincount),
    function!("diff(a, !n=1, axis=-1)", |vm, args| {
        let np = Numpy::new(vm);
        let (x, axis) = np.along(&args["a"], &args["axis"])?;
        let part = |start: Option<i64>, stop: Option<i64>| -> Res<Operand> {
            let slice =
                tpulab_python::Slice { start: start.into(), stop: stop.into(), step: Value::None };
            Ok(np.pick(&x, &on_axis(&x, axis, Value::Slice(Rc::new(slice)))?)?.into())
        };
        let op = if x.dtype() == Some(DType::Bool) { Operation::Xor } else { Operation::Subtract };
        Ok(np.array(np.apply(op, &part(Some(1), None)?, &part(None, Some(-1))?)?))
    }),
    function!("nan_to_num(x, *, nan=0.0)", |vm, args| {
        let np = Numpy::new(vm);
        let (x, stand_in) = (np.tensor(&args["x"])?, args.get::<f64>("nan")?);
        let greatest = match x.dtype() {
            Some(DType::F16) => 65504.0,
            Some(DType::F32) => f32::MAX.into(),
            Some(DType::F64) | None => f64::MAX,
            _ => return Ok(np.result(x)),
        };
        let finite = |x: f64| if x.is_nan() { stand_in } else { x.clamp(-greatest, greatest) };
        Ok(np.result(np.map_floats(&x, &finite)?))
    }),
];

/// The subscript that applies `item` to one axis of `x`.
fn on_axis(x: &Tensor, axis: i64, item: Value) -> Res<Value> {
    let later = x.rank().ok_or(Signal::Unknown)?.saturating_sub(axis as usize + 1);
    let all = tpulab_python::Slice { start: Value::None, stop: Value::None, step: Value::None };
    let later = std::iter::repeat_n(Value::Slice(Rc::new(all)), later);
    Ok(Value::tuple([Value::Ellipsis, item].into_iter().chain(later)))
}

async fn clip(vm: &Vm, args: &Args) -> Res<Value> {
    let result = {
        let np = Numpy::new(vm);
        let mut x: Operand = np.tensor(&args["a"])?.into();
        let (floor, ceiling) = (Operation::Maximum, Operation::Minimum);
        for (name, op) in [("a_min", floor), ("min", floor), ("a_max", ceiling), ("max", ceiling)] {
            if !args[name].is_none() {
                x = np.apply(op, &x, &np.operand(&args[name])?)?.into();
            }
        }
        x.tensor
    };
    wrapped(vm, args, result).await
}

async fn round(vm: &Vm, args: &Args) -> Res<Value> {
    let rounded =
        Numpy::new(vm).round_to(&crate::as_tensor(vm, &args[0])?, args.get("decimals")?)?;
    wrapped(vm, args, rounded).await
}

fn nonzero(np: &Numpy, array: &Value) -> Res<Value> {
    Ok(Value::tuple(np.nonzero_positions(&np.tensor(array)?)?.into_iter().map(|x| np.array(x))))
}

fn repeat(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let ((x, axis), counts) = (np.along(&args["a"], &args["axis"])?, np.tensor(&args["repeats"])?);
    let length = x.shape().dim(axis);
    let listed = np.filled(vec![length].into(), &counts)?;
    let listed = data(&listed).and_then(|listed| listed.to_i64_vec().or_raise());
    let total = match &listed {
        Ok(counts) if counts.iter().any(|&count| count < 0) => {
            return Err(value_error("repeats may not contain negative values."));
        }
        Ok(counts) => Dim::Known(counts.iter().fold(0, |total, &n| n.saturating_add(total))),
        Err(_) if counts.rank() == Some(0) => length.times(counts.as_dim()),
        Err(_) => Dim::Opaque,
    };
    let positions = np.compute(DType::I64, vec![total].into(), &mut |shape, _| {
        let runs = listed.clone()?.into_iter().zip(0..);
        let positions = runs.flat_map(|(count, at)| std::iter::repeat_n(at, count as usize));
        Array::from_i64(DType::I64, shape, positions.collect()).or_raise()
    })?;
    Ok(np.array(np.gather(&x, &positions, axis).or_raise()?))
}

fn closeness(np: &Numpy, args: &Args) -> Res<Tensor> {
    let float = |name: &str| np.astype(&np.tensor(&args[name])?, DType::F64);
    let (a, b, rtol, atol) = (float("a")?, float("b")?, float("rtol")?, float("atol")?);
    let compare = || {
        let tolerance = np.add(&atol, &np.mul(&rtol, &np.abs(&b)?)?)?;
        let is_near = np.less_equal(&np.abs(&np.sub(&a, &b)?)?, &tolerance)?;
        np.logical_or(&np.logical_and(&is_near, &np.is_finite(&b)?)?, &np.equal(&a, &b)?)
    };
    compare().or_raise()
}

fn holds_everywhere(np: &Numpy, mask: &Tensor) -> Res<Value> {
    crate::to_python(np.vm, &np.statistic(Statistic::All, mask, None, false)?)
}

fn bincount(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let x = np.tensor(&args["x"])?;
    if let Some(dtype) = x.dtype().filter(|dtype| dtype.is_float()) {
        return Err(type_error(format!(
            "Cannot cast array data from dtype('{dtype}') to dtype('int64') according to the \
             rule 'safe'"
        )));
    }
    let Some(given) = x.data() else {
        return Ok(np.array(np.opaque(DType::I64, vec![Dim::Opaque])));
    };
    let bins = given.i64s().or_raise()?;
    if given.rank() != 1 || bins.iter().any(|&bin| bin < 0) {
        return Err(value_error("'list' argument must be a vector with no negative elements"));
    }
    let length = bins
        .iter()
        .map(|bin| bin.saturating_add(1))
        .fold(args.get::<i64>("minlength")?.max(0), i64::max);
    Ok(np.array(np.compute(DType::I64, vec![Dim::Known(length)].into(), &mut |shape, count| {
        let mut counts = vec![0; count];
        bins.iter().for_each(|&bin| counts[bin as usize] += 1);
        Array::from_i64(DType::I64, shape, counts).or_raise()
    })?))
}

impl Numpy<'_> {
    /// `np.isin`.
    pub fn is_in(&self, x: &Tensor, candidates: &Tensor) -> Res<Tensor> {
        let column = self.expand_dims(x, -1).or_raise()?;
        let matches =
            self.apply(Operation::Equal, &column.into(), &self.flattened(candidates)?.into())?;
        self.statistic(Statistic::Any, &matches, Some(&[-1]), false)
    }
}
