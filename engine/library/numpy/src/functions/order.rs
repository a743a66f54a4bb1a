//! Sorting, and what rests on it: unique values and quantiles.

use crate::{array::NdArray, context::data, prelude::*};

/// Functions of the module that are methods too.
pub(crate) static METHODS: &[Member] =
    &[function!("argsort(a, axis=-1, kind=None)", |vm, args| {
        let np = Numpy::new(vm);
        let (x, axis) = np.along(&args["a"], &args["axis"])?;
        Ok(np.array(np.sorting_order(&x, axis)?))
    })];

pub(crate) static OWN_METHODS: &[Member] =
    &[function!(mut "sort(self, axis=-1, kind=None)", |vm, args| {
        let np = Numpy::new(vm);
        let (x, axis) = np.along(&args[0], &args.get::<i64>("axis")?.into())?;
        args.this::<NdArray>()?.write(&np, np.sorted(&x, axis)?).map(Value::from)
    })];

pub(crate) static FUNCTIONS: &[Member] = &[
    function!("sort(a, axis=-1, kind=None)", |vm, args| {
        let np = Numpy::new(vm);
        let (x, axis) = np.along(&args["a"], &args["axis"])?;
        Ok(np.array(np.sorted(&x, axis)?))
    }),
    function!("unique(ar, return_index=False, return_inverse=False, return_counts=False)", unique),
    function!("median(a, axis=None)", |vm, args| quantiles(vm, args, &0.5.into(), 1.0)),
    function!("quantile(a, q, axis=None)", |vm, args| quantiles(vm, args, &args["q"], 1.0)),
    function!("percentile(a, q, axis=None)", |vm, args| quantiles(vm, args, &args["q"], 100.0)),
];

impl Numpy<'_> {
    /// The positions that sort each lane. Every `kind` of sort is stable here.
    pub fn sorting_order(&self, x: &Tensor, axis: i64) -> Res<Tensor> {
        match x.dtype() {
            Some(DType::String) if x.rank() == Some(1) => {
                self.compute(DType::I64, x.shape().clone(), &mut |shape, count| {
                    let texts = data(x)?.strings().or_raise()?;
                    let mut order: Vec<i64> = (0..count as i64).collect();
                    order.sort_by_key(|&at| texts.get(at as usize));
                    Array::from_i64(DType::I64, shape, order).or_raise()
                })
            }
            Some(DType::Bool) => self.sorting_order(&self.astype(x, DType::U8)?, axis),
            _ => self.argsort(x, axis, false, DType::I64).or_raise(),
        }
    }

    fn sorted(&self, x: &Tensor, axis: i64) -> Res<Tensor> {
        let order = self.sorting_order(x, axis)?;
        let Some(order) = order.data() else { return Ok(self.opaque_like(x, x.shape().clone())) };
        let lengths = order.shape().get(axis as usize..).unwrap_or_default();
        let (block, inner): (usize, usize) =
            (lengths.iter().product(), lengths.iter().skip(1).product());
        let place = |(at, &rank): (usize, &i64)| {
            (at / block * block + at % inner) as i64 + rank * inner as i64
        };
        let positions =
            self.integers(order.i64s().or_raise()?.iter().enumerate().map(place).collect())?;
        let sorted = self.gather(&self.flattened(x)?, &positions, 0).or_raise()?;
        self.reshape_like(&sorted, x).or_raise()
    }

    /// For the sorted distinct elements of a vector: their first positions, which of them each
    /// element is, and their counts.
    pub fn distinct(&self, x: &Tensor) -> Res<[Vec<i64>; 3]> {
        let order = data(&self.sorting_order(x, 0)?)?.to_i64_vec().or_raise()?;
        let items = crate::convert::python_items(data(x)?, Objects::Bytes)?;
        let is_same = |a: &i64, b: &i64| match (&items[*a as usize], &items[*b as usize]) {
            (Value::Float(a), Value::Float(b)) => a == b || a.is_nan() && b.is_nan(),
            (a, b) => a.same(b),
        };
        let (mut firsts, mut inverse, mut counts) = (Vec::new(), vec![0; order.len()], Vec::new());
        for group in order.chunk_by(is_same) {
            group.iter().for_each(|&at| inverse[at as usize] = firsts.len() as i64);
            firsts.push(group[0]);
            counts.push(group.len() as i64);
        }
        Ok([firsts, inverse, counts])
    }

    /// The quantile at `fraction` along `axis`, interpolated linearly.
    pub fn quantile(&self, x: &Tensor, axis: i64, fraction: f64) -> Res<Tensor> {
        if !(0.0..=1.0).contains(&fraction) {
            return Err(value_error("Quantiles must be in the range [0, 1]"));
        }
        let dtype = x.dtype().map(|dtype| if dtype.is_float() { dtype } else { DType::F64 });
        let sorted = self.sorted(&self.astype_if_known(x, dtype)?, axis)?;
        let length = x.shape().dim(axis).known();
        let Some(last) = length.filter(|&n| n > 0 && sorted.data().is_some()).map(|n| n - 1) else {
            return self.mean(&sorted, Some(&[axis]), false).or_raise();
        };
        let place = fraction * last as f64;
        let interpolate = || {
            let at = |position: f64| self.gather(&sorted, &self.scalar(DType::I64, position), axis);
            let (low, high, greatest) = (at(place.floor())?, at(place.ceil())?, at(last as f64)?);
            let rise = self.mul(&self.sub(&high, &low)?, &self.scalar_like(place.fract(), &low))?;
            self.select(&self.is_nan(&greatest)?, &greatest, &self.add(&low, &rise)?)
        };
        interpolate().or_raise()
    }
}

fn unique(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let whole = np.tensor(&args["ar"])?;
    let x = np.flattened(&whole)?;
    let (values, mut extras) = match vm.if_known(np.distinct(&x))? {
        Some(found) => {
            let extras = found.into_iter().map(|v| np.integers(v)).collect::<Res<Vec<_>>>()?;
            (np.gather(&x, &extras[0], 0).or_raise()?, extras)
        }
        None => {
            let lengths = [Dim::Opaque, x.shape().dim(0), Dim::Opaque];
            let extras = lengths.map(|length| np.opaque(DType::I64, vec![length]));
            (np.opaque_like(&x, vec![Dim::Opaque]), extras.to_vec())
        }
    };
    if !np.is_legacy() {
        extras[1] = np.reshape_like(&extras[1], &whole).or_raise()?;
    }
    let mut results = vec![np.array(values)];
    for (position, extra) in extras.into_iter().enumerate() {
        results.extend(args[position + 1].to::<bool>()?.then(|| np.array(extra)));
    }
    Ok(if results.len() == 1 { results.remove(0) } else { Value::tuple(results) })
}

fn quantiles(vm: &Vm, args: &Args, wanted: &Value, whole: f64) -> Res<Value> {
    let np = Numpy::new(vm);
    let ((mut x, axis), wanted) = (np.along(&args["a"], &args["axis"])?, np.operand(wanted)?);
    let widens = np.is_legacy() || !wanted.is_weak;
    if widens && args.callee() != "median" {
        x = np.astype(&x, DType::F64)?;
    }
    let fractions = data(&wanted.tensor)?.to_f64_vec().or_raise()?;
    let each = fractions.iter().map(|fraction| np.quantile(&x, axis, fraction / whole));
    let mut each = each.collect::<Res<Vec<_>>>()?;
    Ok(np.result(match wanted.tensor.rank() {
        Some(0) => each.remove(0),
        Some(1) => np.stack(&each, 0).or_raise()?,
        _ => return Err(not_emulated("a matrix of quantiles")),
    }))
}
