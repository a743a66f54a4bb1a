//! Ops that keep each element's value: changes of dtype, and identities.

use super::prelude::*;

struct Cast(DType);

impl Op for Cast {
    fn name(&self) -> &str {
        "Cast"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Cast
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        match (inputs.dtype(0), self.0) {
            (Some(DType::String), to) if to != DType::String => Err(Error::StringCast { to }),
            (Some(from), DType::String) if from != DType::String => {
                Err(Error::unsupported("Cast", DType::String))
            }
            _ => Ok(vec![Spec::new(self.0, inputs.shape(0).clone())]),
        }
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![call.inputs[0].cast(self.0)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        backward.each(|_| rt.cast_like(backward.incoming(), &backward.inputs[0]))
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        inputs.tensors[0].partial_value()
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

struct StringToNumber(DType);

impl Op for StringToNumber {
    fn name(&self) -> &str {
        "StringToNumber"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.expect_dtype(0, Some(DType::String))?;
        if !self.0.is_numeric() {
            return Err(Error::unsupported(inputs.op, self.0));
        }
        Ok(vec![Spec::new(self.0, inputs.shape(0).clone())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let strings = call.inputs[0].strings()?;
        let texts = strings.iter().map(|bytes| String::from_utf8_lossy(bytes));
        let refuse = |text: &str| {
            Error::invalid(
                call.op,
                format!("StringToNumberOp could not correctly convert string: {text}"),
            )
        };
        Ok(vec![match self.0.integer_range() {
            Some((least, greatest)) => {
                let parse = |text: &str| {
                    text.trim().parse::<i128>().ok().filter(|n| (least..=greatest).contains(n))
                };
                let values =
                    texts.map(|text| parse(&text).map(|n| n as i64).ok_or_else(|| refuse(&text)));
                Array::from_i64(self.0, call.shape(), values.collect::<Result<_>>()?)?
            }
            None => {
                let values = texts.map(|text| text.trim().parse().map_err(|_| refuse(&text)));
                Array::from_f64(self.0, call.shape(), values.collect::<Result<_>>()?)?
            }
        }])
    }
}

enum Identity {
    Plain,
    StopGradient,
    EnsureShape(Shape),
    /// A cast to a dtype that a check cannot tell.
    ForgetDType,
}

impl Op for Identity {
    fn name(&self) -> &str {
        match self {
            Self::Plain => "Identity",
            Self::StopGradient => "StopGradient",
            Self::EnsureShape(_) => "EnsureShape",
            Self::ForgetDType => "Cast",
        }
    }

    fn kind(&self) -> Kind<'_> {
        if matches!(self, Self::ForgetDType) { Kind::Other } else { Kind::Reshape }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![match self {
            Self::EnsureShape(shape) => {
                Spec::new(inputs.dtype(0), inputs.same_shape(inputs.shape(0), shape)?)
            }
            Self::ForgetDType => Spec::new(None, inputs.shape(0).clone()),
            _ => inputs.tensors[0].spec().clone(),
        }])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        match self {
            Self::ForgetDType => Err(Error::NotEmulated("a cast to an unknown dtype".into())),
            _ => Ok(call.inputs.to_vec()),
        }
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        match self {
            Self::StopGradient => Ok(Vec::new()),
            Self::ForgetDType => {
                backward.each(|_| rt.cast_like(backward.incoming(), &backward.inputs[0]))
            }
            _ => Ok(backward.gradients.to_vec()),
        }
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        inputs.tensors[0].partial_value()
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
}

struct StringLength;

impl Op for StringLength {
    fn name(&self) -> &str {
        "StringLength"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.expect_dtype(0, Some(DType::String))?;
        Ok(vec![Spec::new(DType::I32, inputs.shape(0).clone())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let lengths = call.inputs[0].strings()?.iter().map(|text| text.len() as i64).collect();
        Ok(vec![Array::from_i64(DType::I32, call.shape(), lengths)?])
    }
}

impl Runtime {
    /// The number of bytes in each string, as `int32`.
    pub fn string_length(&self, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(StringLength), &[x])
    }

    /// Gives `x` itself if it already has the dtype.
    pub fn cast(&self, x: &Tensor, to: DType) -> Result<Tensor> {
        if x.dtype() == Some(to) { Ok(x.clone()) } else { self.apply_one(Rc::new(Cast(to)), &[x]) }
    }

    /// Casts to the dtype of `like`, even if a check cannot tell what that is.
    pub fn cast_like(&self, x: &Tensor, like: &Tensor) -> Result<Tensor> {
        like.dtype().map_or_else(
            || self.apply_one(Rc::new(Identity::ForgetDType), &[x]),
            |dtype| self.cast(x, dtype),
        )
    }

    pub fn string_to_number(&self, x: &Tensor, to: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(StringToNumber(to)), &[x])
    }

    pub fn identity(&self, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Identity::Plain), &[x])
    }

    pub fn stop_gradient(&self, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Identity::StopGradient), &[x])
    }

    /// `x` with what `shape` adds to its static shape, which is checked again at replay.
    pub fn ensure_shape(&self, x: &Tensor, shape: Shape) -> Result<Tensor> {
        self.apply_one(Rc::new(Identity::EnsureShape(shape)), &[x])
    }
}
