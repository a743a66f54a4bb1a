//! Tensors made from a few numbers: ranges and one-hot rows.

use super::prelude::*;

struct Range;

impl Range {
    fn length(start: &Array, limit: &Array, delta: &Array) -> Result<i64> {
        let number = |array: &Array| array.item_f64().unwrap_or(f64::NAN);
        let steps = (number(limit) - number(start)) / number(delta);
        let problem = match steps {
            _ if number(delta) == 0.0 => "Requires delta != 0",
            _ if steps.is_nan() || steps >= i64::MAX as f64 => {
                "Requires ((limit - start) / delta) <= 9223372036854775807"
            }
            _ if steps < 0.0 && number(delta) > 0.0 => "Requires start <= limit when delta > 0",
            _ if steps < 0.0 => "Requires start >= limit when delta < 0",
            _ => {
                let integer = |array: &Array| array.item_i64().unwrap_or(0);
                return Ok(match start.dtype() {
                    DType::F64 => steps.ceil() as i64,
                    dtype if dtype.is_float() => ((number(limit) - number(start)) as f32
                        / number(delta) as f32)
                        .ceil() as i64,
                    _ => integer(limit)
                        .abs_diff(integer(start))
                        .div_ceil(integer(delta).unsigned_abs())
                        .min(i64::MAX as u64) as i64,
                });
            }
        };
        Err(Error::invalid("Range", problem))
    }

    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        let (start, delta) = (T::read(&call.inputs[0])?[0], T::read(&call.inputs[2])?[0]);
        Ok(T::array(
            call.dtype(),
            call.shape(),
            (0..call.count()).map(|i| start + T::of(i as f64) * delta).collect(),
        ))
    }
}

impl Op for Range {
    fn name(&self) -> &str {
        "Range"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let dtype = inputs.shared_dtype(0..3, DType::is_numeric)?;
        (0..3).try_for_each(|index| inputs.dims::<0>(index).map(drop))?;
        let length = match [0, 1, 2].map(|index| inputs.tensors[index].known_value()) {
            [Some(start), Some(limit), Some(delta)] => {
                Dim::Known(Range::length(start, limit, delta)?)
            }
            _ => inputs
                .tensors
                .iter()
                .fold(Dim::Dynamic, |length, input| length.join(input.unknown_dim())),
        };
        Ok(vec![Spec::new(dtype, vec![length])])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        if call.dtype().is_float() {
            return Ok(vec![on_floats!(call.dtype(), self.on_floats(call))?]);
        }
        let (start, delta) = (call.inputs[0].i64s()?[0], call.inputs[2].i64s()?[0]);
        let values = (0..call.count() as i64).map(|i| start.wrapping_add(i.wrapping_mul(delta)));
        Ok(vec![Array::from_i64(call.dtype(), call.shape(), values.collect())?])
    }

    fn gradient(&self, _: &Runtime, _: &Backward) -> Result<Gradients> {
        Ok(Vec::new())
    }
}

struct OneHot {
    axis: i64,
    dtype: DType,
}

impl Op for OneHot {
    fn name(&self) -> &str {
        "OneHot"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::OneHot { axis: self.axis }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.dtype_where(0, DType::is_integer)?;
        inputs.dims::<0>(1)?;
        if self.dtype == DType::String {
            return Err(Error::unsupported(inputs.op, self.dtype));
        }
        let (indices, depth) = (inputs.shape(0), inputs.requested_shape(1)?.dim(0));
        let shape = match indices.dims().map(<[Dim]>::to_vec) {
            Some(mut dims) => {
                dims.insert(inputs.axis(self.axis, dims.len() + 1)?, depth);
                dims.into()
            }
            None if self.axis == -1 => indices.unranked().with_last(depth),
            None => indices.unranked(),
        };
        Ok(vec![Spec::new(self.dtype, shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (_, depth, inner) =
            walk::around(call.shape(), call.axis(self.axis, call.shape().len())?);
        let hot: Vec<usize> = call.inputs[0]
            .i64s()?
            .iter()
            .enumerate()
            .filter_map(|(at, &class)| {
                let class = usize::try_from(class).ok().filter(|&class| class < depth)?;
                Some((at / inner * depth + class) * inner + at % inner)
            })
            .collect();
        Ok(vec![
            Array::zeros(self.dtype, call.shape()).put(&hot, &Array::scalar_i64(self.dtype, 1))?,
        ])
    }
}

impl Runtime {
    /// `tf.range` of three scalars of one dtype. Unlike NumPy's, it refuses to run backwards.
    pub fn range(&self, start: &Tensor, limit: &Tensor, delta: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Range), &[start, limit, delta])
    }

    /// `depth` is an integer scalar. An index out of range gives all zeros.
    pub fn one_hot(
        &self,
        indices: &Tensor,
        depth: &Tensor,
        axis: i64,
        dtype: DType,
    ) -> Result<Tensor> {
        self.apply_one(Rc::new(OneHot { axis, dtype }), &[indices, depth])
    }
}
