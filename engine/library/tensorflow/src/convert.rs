//! `convert_to_tensor`, and casts.

use tpulab_python::{
    Value,
    exceptions::{TYPE_ERROR, VALUE_ERROR},
};
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};

use crate::{Out, TensorObject, Tf, VariableObject, lacks, raise};

/// Lists nest no deeper than tensors have axes.
const MAX_RANK: usize = 32;

impl Tf {
    /// Whether the value is a tensor or a variable, and so has a dtype that TensorFlow will not change.
    pub fn is_tensor(&self, value: &Value) -> bool {
        value.payload::<TensorObject>().is_some() || value.payload::<VariableObject>().is_some()
    }

    pub fn tensor(&self, value: &Value) -> Out<Tensor> {
        self.tensor_as(value, None)
    }

    /// What is not a tensor yet takes the `preferred` dtype. An unknown value is an opaque tensor.
    pub fn tensor_as(&self, value: &Value, preferred: Option<DType>) -> Out<Tensor> {
        self.convert(value, preferred, 0)
    }

    /// A shape, a size or an index.
    pub fn integers(&self, value: &Value) -> Out<Tensor> {
        let sizes = self.vm.sequence(value).ok().filter(|_| !self.is_tensor(value));
        let Some(sizes) = sizes
            .filter(|sizes| sizes.iter().any(|size| size.is_unknown() || self.is_tensor(size)))
        else {
            return self.tensor_as(value, Some(DType::I32));
        };
        let size = |size: &Value| match size.is_unknown() {
            true => Ok(self.abstract_tensor(Spec::new(DType::I32, Shape::scalar()))),
            false => self.cast_to(&self.tensor_as(size, Some(DType::I32))?, DType::I32),
        };
        Ok(self.stack(&sizes.iter().map(size).collect::<Out<Vec<_>>>()?, 0)?)
    }

    /// The operands of one op: those without a dtype of their own take that of the first with one.
    pub fn operands<const N: usize>(&self, values: [&Value; N]) -> Out<[Tensor; N]> {
        let tensors = self.alike(&values.map(Value::clone), None, 0)?;
        tensors.try_into().map_err(|_| lacks("these operands"))
    }

    /// The tensors of a list that one op takes together.
    pub fn tensor_list(&self, list: &Value) -> Out<Vec<Tensor>> {
        self.alike(&list.to::<Vec<Value>>()?, None, 0)
    }

    fn alike(&self, values: &[Value], preferred: Option<DType>, depth: usize) -> Out<Vec<Tensor>> {
        let leader = values.iter().position(|value| self.is_tensor(value) || value.is_unknown());
        let leader = leader
            .or_else(|| values.iter().position(tpulab_numpy::is_array_like))
            .unwrap_or_default();
        let Some(first) = values.get(leader) else { return Ok(Vec::new()) };
        let first = self.convert(first, preferred, depth)?;
        let follow = |(index, value): (usize, &Value)| match first.dtype() {
            _ if index == leader => Ok(first.clone()),
            None if !self.is_tensor(value) => Ok(self.abstract_tensor(Spec::new(
                None,
                self.convert(value, None, depth)?.shape().clone(),
            ))),
            dtype => self.convert(value, dtype, depth),
        };
        values.iter().enumerate().map(follow).collect()
    }

    fn convert(&self, value: &Value, preferred: Option<DType>, depth: usize) -> Out<Tensor> {
        if let Some(object) = value.payload::<TensorObject>() {
            let tensor = &object.tensor;
            return match object.declared.get().known() {
                Ok(None) => Ok(tensor.clone()),
                Ok(Some(shape)) => Ok(self.ensure_shape(tensor, shape)?),
                Err(_) => {
                    self.opaque_op("Identity", &[tensor], Spec::new(tensor.dtype(), Shape::Opaque))
                }
            };
        }
        if let Some(object) = value.payload::<VariableObject>() {
            if !self.is_check() {
                self.restore_deferred()?;
            }
            let tensor = self.read(&object.variable)?;
            let is_cast = |_: &DType| {
                value.attributes().is_some_and(|attrs| attrs.get("_autocast").is_some())
            };
            return Ok(match self.machine.autocast.get().filter(is_cast) {
                Some(dtype) => self.cast(&tensor, dtype)?,
                None => tensor,
            });
        }
        if value.is_none() {
            return Err(raise(&VALUE_ERROR, "None values not supported."));
        }
        if value.payload::<crate::distribute::PerReplica>().is_some() {
            let message = "It looks like you are using a PerReplica object while not inside a \
                replica context, which is not supported. Try running your op or function inside \
                a replica context by using `strategy.run`";
            return Err(match self.is_check() || self.replica_strategy().is_some() {
                true => lacks("a `PerReplica` value as one tensor"),
                false => raise(&VALUE_ERROR, message),
            });
        }
        if !self.is_check()
            && (value.is_instance(&crate::ragged::RAGGED_TENSOR)
                || value.is_instance(&crate::sparse::SPARSE_TENSOR))
        {
            return Err(lacks(format!("this use of a `{}`", value.type_name())));
        }
        let items =
            (!tpulab_numpy::is_array_like(value)).then(|| self.vm.sequence(value).ok()).flatten();
        if let Some(items) =
            items.as_ref().filter(|items| depth < MAX_RANK && self.holds_tensor(items, MAX_RANK))
        {
            return Ok(self.stack(&self.alike(items, preferred, depth + 1)?, 0)?);
        }
        let is_literal = !has_own_dtype(value);
        let source =
            items.filter(|_| value.as_object().is_some()).map_or(value.clone(), Value::tuple);
        let mut converted = tpulab_numpy::as_tensor(&self.vm, &source);
        if !self.is_check()
            && converted.as_ref().map_or(true, |tensor| tensor.dtype() == Some(DType::String))
        {
            crate::wording::check_unmixed(&source)?;
            converted = converted.map_err(crate::wording::of_conversion);
        }
        let Some(tensor) = self.vm.if_known(converted)? else {
            return Ok(self.abstract_tensor(Spec::opaque()));
        };
        let Some(found) = tensor.dtype() else { return Ok(tensor) };
        let dtype = match (preferred, found) {
            (Some(preferred), _) if tensor.shape().element_count() == Some(0) => {
                return Ok(self.constant(tpulab_tensor::Array::zeros(
                    preferred,
                    &tensor.shape().to_usizes().unwrap_or_default(),
                )));
            }
            (Some(preferred), _) if fits(found, preferred, is_literal) => preferred,
            (Some(preferred), _) => {
                let shown = if self.is_check() {
                    "a value".into()
                } else {
                    self.vm.run_now(self.vm.repr(value))?
                };
                let message = format!("Cannot convert {shown} to EagerTensor of dtype {preferred}");
                return Err(raise(&TYPE_ERROR, message));
            }
            (None, DType::F64) if is_literal => DType::F32,
            (None, DType::I64) if is_literal && fits_int32(&tensor) => DType::I32,
            (None, _) => found,
        };
        let _eager = self.eagerly();
        Ok(self.cast(&tensor, dtype)?)
    }

    fn holds_tensor(&self, items: &[Value], depth: usize) -> bool {
        let is_within = |item: &Value| match item {
            Value::List(_) | Value::Tuple(_) if depth > 0 && self.vm.spend(1).is_ok() => {
                item.to::<Vec<Value>>().is_ok_and(|inner| self.holds_tensor(&inner, depth - 1))
            }
            _ => self.is_tensor(item),
        };
        items.iter().any(is_within)
    }

    /// `tf.cast`. One of strings is traced like any other op, and fails when it runs.
    pub fn cast_to(&self, x: &Tensor, dtype: DType) -> Out<Tensor> {
        if x.dtype() != Some(DType::String) || dtype == DType::String {
            return Ok(self.cast(x, dtype)?);
        }
        self.as_op_of_a_graph(x, |x| {
            self.opaque_op("Cast", &[x], Spec::new(dtype, x.shape().clone()))
        })
    }

    /// An op that a check can infer through, and that a run cannot compute.
    pub fn opaque_op(&self, name: &str, inputs: &[&Tensor], output: Spec) -> Out<Tensor> {
        self.unemulated(name, inputs, vec![output])?.pop().ok_or_else(|| lacks(name))
    }

    /// A tensor without data that keeps the place where `like` got its dtype.
    pub fn abstract_like(&self, like: &Tensor, shape: Shape) -> Tensor {
        self.at(tpulab_events::span_of(like.dtype_origin()))
            .abstract_tensor(Spec::new(like.dtype(), shape))
    }

    /// `like` with another first dimension.
    pub fn with_batch(&self, like: &Tensor, batch: Dim) -> Tensor {
        let rest = like.shape().dims().and_then(|dims| dims.get(1..));
        self.abstract_like(
            like,
            rest.map_or(like.shape().clone(), |rest| [&[batch], rest].concat().into()),
        )
    }
}

/// Python's numbers take any dtype that suits; an array, or a list of them, has its own.
fn has_own_dtype(value: &Value) -> bool {
    let first = |value: &Value| match value {
        Value::Tuple(items) => items.first().cloned(),
        Value::List(list) => list.read(|items| items.first().cloned()).ok()?,
        _ => None,
    };
    std::iter::successors(Some(value.clone()), first)
        .take(MAX_RANK)
        .any(|inner| tpulab_numpy::is_array_like(&inner))
}

fn fits(found: DType, wanted: DType, is_literal: bool) -> bool {
    let is_truncated = is_literal && found.is_float() && !wanted.is_float();
    found == wanted || found != DType::String && wanted.is_numeric() && !is_truncated
}

fn fits_int32(tensor: &Tensor) -> bool {
    let values = tensor.data().and_then(|data| data.i64s().ok());
    values.is_none_or(|values| values.iter().all(|&value| i32::try_from(value).is_ok()))
}
