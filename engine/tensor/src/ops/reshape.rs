//! Reading a tensor's shape, and changing it while the elements stay in order.

use super::prelude::*;

enum Measure {
    Shape(DType),
    Size(DType),
}

impl Op for Measure {
    fn name(&self) -> &str {
        match self {
            Self::Shape(_) => "Shape",
            Self::Size(_) => "Size",
        }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Measure
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let shape = inputs.shape(0);
        match *self {
            Self::Shape(dtype) | Self::Size(dtype) if !dtype.is_integer() => {
                Err(Error::unsupported(inputs.op, dtype))
            }
            Self::Shape(dtype) => Ok(vec![Spec::new(
                dtype,
                vec![shape.rank().map_or(shape.unknown_dim(), Dim::from)],
            )]),
            Self::Size(dtype) => Ok(vec![Spec::new(dtype, Shape::scalar())]),
        }
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let x = &call.inputs[0];
        Ok(vec![match *self {
            Self::Shape(dtype) => {
                Array::from_i64(dtype, call.shape(), x.shape().iter().map(|&n| n as i64).collect())?
            }
            Self::Size(dtype) => Array::scalar_i64(dtype, x.element_count() as i64),
        }])
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        let dims = inputs.shape(0).dims()?;
        Some(match self {
            Self::Shape(_) => dims.to_vec(),
            Self::Size(_) => vec![Dim::product(dims)],
        })
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
}

enum Reshape {
    /// To the shape that the second input spells out.
    To,
    ExpandDims(i64),
    Squeeze(Option<Vec<i64>>),
}

fn reshaped(inputs: &Inputs) -> Result<Shape> {
    let (from, requested) = (inputs.shape(0), inputs.spelled_shape(1)?);
    let Some(dims) = requested.dims() else { return Ok(requested) };
    let given: Vec<Dim> = dims.iter().copied().filter(|&dim| dim != Dim::Known(-1)).collect();
    if let Some(negative) = given.iter().find(|dim| dim.known().is_some_and(|n| n < 0)) {
        return Err(inputs.error(format!("Size must be non-negative, not {negative}")));
    }
    let (total, rest) =
        (from.dims().map_or(from.unknown_dim(), Dim::product), Dim::product(&given));
    if rest == Dim::Opaque && requested.is_fully_known() {
        return Err(inputs.error(format!("the requested shape {requested} has too many elements")));
    }
    let mismatch = |wanted: String| {
        inputs.error(format!(
            "Input to reshape is a tensor with {total} values, but the requested shape {wanted}"
        ))
    };
    let missing = match (dims.len() - given.len(), total, rest) {
        (0, Dim::Known(total), Dim::Known(rest)) if total != rest => {
            return Err(mismatch(format!("has {rest}")));
        }
        (0, ..) => return Ok(requested),
        (1, Dim::Known(0), Dim::Known(0)) => {
            let nonzero = |dims: &[Dim]| {
                Dim::product(
                    &dims.iter().copied().filter(|&dim| dim != Dim::Known(0)).collect::<Vec<_>>(),
                )
            };
            nonzero(from.dims().unwrap_or_default()).combine(nonzero(&given), i64::checked_div)
        }
        (1, Dim::Known(total), Dim::Known(rest)) if total.checked_rem(rest) != Some(0) => {
            return Err(mismatch(format!("requires a multiple of {rest}")));
        }
        (1, ..) => total.combine(rest, i64::checked_div),
        _ => return Err(inputs.error("Only one input size may be -1")),
    };
    Ok(dims.iter().map(|&dim| if dim == Dim::Known(-1) { missing } else { dim }).collect())
}

fn squeezed(inputs: &Inputs, dims: &[Dim], axes: Option<&[i64]>) -> Result<Shape> {
    let Some(axes) = axes else {
        let shape = inputs.shape(0);
        return Ok(if shape.is_fully_known() {
            dims.iter().copied().filter(|&dim| dim != Dim::Known(1)).collect()
        } else {
            shape.unranked()
        });
    };
    let mut kept: Vec<Option<Dim>> = dims.iter().copied().map(Some).collect();
    for &axis in axes {
        let axis = inputs.axis(axis, dims.len())?;
        if dims[axis].merge(Dim::Known(1)).is_none() {
            return Err(inputs.error(format!(
                "Can not squeeze dim[{axis}], expected a dimension of 1, got {}",
                dims[axis]
            )));
        }
        kept[axis] = None;
    }
    Ok(kept.into_iter().flatten().collect())
}

impl Op for Reshape {
    fn name(&self) -> &str {
        match self {
            Self::To => "Reshape",
            Self::ExpandDims(_) => "ExpandDims",
            Self::Squeeze(_) => "Squeeze",
        }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Reshape
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let shape = match (self, inputs.shape(0).dims()) {
            (Self::To, _) => reshaped(inputs)?,
            (_, None) => inputs.shape(0).unranked(),
            (Self::Squeeze(axes), Some(dims)) => squeezed(inputs, dims, axes.as_deref())?,
            (Self::ExpandDims(axis), Some(dims)) => {
                let (before, after) = dims.split_at(inputs.axis(*axis, dims.len() + 1)?);
                [before, &[Dim::Known(1)], after].concat().into()
            }
        };
        Ok(vec![Spec::new(inputs.dtype(0), shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![call.inputs[0].reshaped(call.shape())?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        Ok(vec![Some(rt.reshape_like(backward.incoming(), &backward.inputs[0])?)])
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        inputs.tensors[0].partial_value()
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
}

impl Runtime {
    /// `tf.shape`, as a vector of the integer `dtype`.
    pub fn shape(&self, x: &Tensor, dtype: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(Measure::Shape(dtype)), &[x])
    }

    /// `tf.size`, as a scalar of the integer `dtype`.
    pub fn size(&self, x: &Tensor, dtype: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(Measure::Size(dtype)), &[x])
    }

    /// One entry of `shape` may be -1.
    pub fn reshape(&self, x: &Tensor, shape: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Reshape::To), &[x, shape])
    }

    pub fn reshape_to(&self, x: &Tensor, shape: &[i64]) -> Result<Tensor> {
        self.reshape(x, &self.index_vector(shape)?)
    }

    pub fn expand_dims(&self, x: &Tensor, axis: i64) -> Result<Tensor> {
        self.apply_one(Rc::new(Reshape::ExpandDims(axis)), &[x])
    }

    /// Removes `axes`, or every axis of length 1.
    pub fn squeeze(&self, x: &Tensor, axes: Option<&[i64]>) -> Result<Tensor> {
        self.apply_one(Rc::new(Reshape::Squeeze(axes.map(<[i64]>::to_vec))), &[x])
    }
}
