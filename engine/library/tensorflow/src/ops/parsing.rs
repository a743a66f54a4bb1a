//! Tensors from bytes: examples, raw numbers and serialized tensors.

use std::rc::Rc;

use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{Array, DType, Dim, Shape, Spec, Tensor};

use super::{
    io::{FIXED_LENGTH, SEQUENCE},
    recorded::{computed, extended},
};
use crate::{
    Out, Tf, invalid_argument,
    kernel::{Kernel, bytes_of, data_of, int64s},
    proto::{example, tensor},
    sparse,
};

pub(super) static DECODERS: &[Member] = computed! {
    "decode_raw(input_bytes, out_type, little_endian=True, fixed_length=None, name=None)" => "DecodeRaw" |tf, args, x| {
        let length = if args["fixed_length"].is_none() { tf.data_dependent() } else { Dim::Opaque };
        Ok(Spec::new(tf.dtype_if_known(&args["out_type"])?, extended(x.shape(), &[length])))
    }, decode_raw;
    "parse_tensor(serialized, out_type, name=None)" => "ParseTensor" |tf, args, _| {
        let shape = if tf.is_tracing() { Shape::Dynamic } else { Shape::Opaque };
        Ok(Spec::new(tf.dtype_if_known(&args["out_type"])?, shape))
    }, parse_tensor;
    "serialize_tensor(tensor, name=None)" => "SerializeTensor" |_, _, _| {
        Ok(Spec::new(DType::String, Shape::scalar()))
    }, serialize_tensor;
};

fn parse_tensor(tf: &Tf, args: &Args, x: &Tensor) -> Out<Tensor> {
    let dtype = tf.dtype(&args["out_type"])?;
    tf.kernel("ParseTensor", &[x], Spec::new(dtype, Shape::Dynamic), move |_, x| {
        match tensor::decode(&bytes_of(&x[0])?)? {
            parsed if parsed.dtype() == dtype => Ok(parsed),
            parsed => Err(invalid_argument(format!(
                "Type mismatch between parsed tensor ({}) and dtype ({})",
                parsed.dtype().core_name(),
                dtype.core_name()
            ))),
        }
    })
}

fn serialize_tensor(tf: &Tf, _: &Args, x: &Tensor) -> Out<Tensor> {
    tf.kernel("SerializeTensor", &[x], Spec::new(DType::String, Shape::scalar()), |tf, x| {
        tf.allot(x[0].shape())?;
        Ok(Array::scalar_string(&tensor::encode(&x[0])?))
    })
}

fn decode_raw(tf: &Tf, args: &Args, x: &Tensor) -> Out<Tensor> {
    let (dtype, is_little, fixed): (_, bool, Option<usize>) =
        (tf.dtype(&args["out_type"])?, args.get("little_endian")?, args.get("fixed_length")?);
    let size = dtype.size() as usize;
    let shape = extended(x.shape(), &[fixed.map_or(Dim::Dynamic, |length| (length / size).into())]);
    tf.kernel("DecodeRaw", &[x], Spec::new(dtype, shape), move |tf, x| {
        let texts = x[0].strings()?;
        let length = fixed.or(texts.first().map(|text| text.len())).unwrap_or(0);
        if fixed.is_none() && texts.iter().any(|text| text.len() != length) {
            return Err(invalid_argument(
                "DecodeRaw requires input strings to all be the same size",
            ));
        }
        if !length.is_multiple_of(size) {
            return Err(invalid_argument(format!(
                "Input to DecodeRaw has length {length} that is not a multiple of {size}, the \
                 size of {}",
                dtype.core_name()
            )));
        }
        let shape = [x[0].shape(), &[length / size]].concat();
        tf.allot(&shape)?;
        let mut bytes = Vec::from_iter(
            texts
                .iter()
                .flat_map(|text| text.iter().copied().chain(std::iter::repeat(0)).take(length)),
        );
        if !is_little {
            bytes.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        tensor::from_raw_bytes(dtype, &shape, &bytes)
    })
}

enum Layout {
    Fixed(Vec<usize>),
    /// Any number of steps of this shape, padded to the most in the batch.
    Steps(Vec<usize>),
    Sparse,
}

struct Feature {
    name: String,
    dtype: DType,
    layout: Layout,
    default: Option<Array>,
}

impl Feature {
    fn declared(tf: &Tf, name: &Value, feature: &Value) -> Out<Feature> {
        let field = |name| tf.vm.plain_attr(feature, name);
        let (name, dtype) = (name.to::<Rc<str>>()?.to_string(), tf.dtype(&field("dtype")?)?);
        if ![DType::F32, DType::I64, DType::String].contains(&dtype) {
            return Err(if tf.is_tracing() {
                tpulab_python::type_error(format!(
                    "Value passed to parameter 'dense_defaults' has DataType {dtype} not in list \
                     of allowed values: float32, int64, string"
                ))
                .into()
            } else {
                invalid_argument(format!(
                    "Value for attr 'Tdense' of {} is not in the list of allowed values: float, \
                     int64, string",
                    dtype.core_name()
                ))
            });
        }
        if !feature.is_instance(&FIXED_LENGTH) && !feature.is_instance(&SEQUENCE) {
            return Ok(Feature { name, dtype, layout: Layout::Sparse, default: None });
        }
        let shape = tf.static_shape(&field("shape")?)?.to_usizes();
        let shape = shape.ok_or_else(|| {
            value_error(format!("All dimensions of shape for feature {name} need to be known"))
        })?;
        let default = Some(field("default_value")?).filter(|value| !value.is_none());
        let default =
            default.map(|value| data_of(&tf.tensor_as(&value, Some(dtype))?)).transpose()?;
        let layout = match feature.is_instance(&SEQUENCE) {
            true if !field("allow_missing")?.to::<bool>()? => {
                return Err(value_error(
                    "Unsupported: FixedLenSequenceFeature requires allow_missing to be True.",
                )
                .into());
            }
            true => Layout::Steps(shape),
            false => Layout::Fixed(shape),
        };
        Ok(Feature { name, dtype, layout, default })
    }

    fn specs(&self, batch: &Shape) -> Vec<Spec> {
        let dense = |steps: &[Dim], shape: &[usize]| {
            vec![Spec::new(
                self.dtype,
                extended(&extended(batch, steps), Shape::known(shape).dims().unwrap_or_default()),
            )]
        };
        let rank = batch.rank().map_or(Dim::Dynamic, |rank| (rank + 1).into());
        match &self.layout {
            Layout::Fixed(shape) => dense(&[], shape),
            Layout::Steps(shape) => dense(&[Dim::Dynamic], shape),
            Layout::Sparse => vec![
                Spec::new(DType::I64, vec![Dim::Dynamic, rank]),
                Spec::new(self.dtype, vec![Dim::Dynamic]),
                Spec::new(DType::I64, vec![rank]),
            ],
        }
    }

    /// Its values in one example, as a vector.
    fn values(&self, example: &example::Features) -> Out<Array> {
        let (name, dtype) = (&self.name, self.dtype.core_name());
        match (example.get(name).cloned().flatten(), &self.layout) {
            (Some(values), _) if values.dtype() == self.dtype => Ok(values),
            (Some(values), _) => Err(invalid_argument(format!(
                "Key: {name}.  Data types don't match. Data type: {} but expected type: {dtype}",
                values.dtype().core_name()
            ))),
            (None, Layout::Fixed(_)) => {
                let missing = || {
                    invalid_argument(format!(
                        "Feature: {name} (data type: {dtype}) is required but could not be found."
                    ))
                };
                let default = self.default.as_ref().ok_or_else(missing)?;
                Ok(default.reshaped(&[default.element_count() as usize])?)
            }
            (None, _) => Ok(Array::zeros(self.dtype, &[0])),
        }
    }

    fn parse(&self, tf: &Tf, examples: &[example::Features], batch: &[usize]) -> Out<Vec<Array>> {
        let rows = examples.iter().map(|example| self.values(example)).collect::<Out<Vec<_>>>()?;
        let length = |row: &Array| row.element_count() as usize;
        let longest = rows.iter().map(length).max().unwrap_or(0);
        let misfit =
            || invalid_argument(format!("Key: {}.  Can't parse serialized Example.", self.name));
        let joined = |rows: Vec<Tensor>| {
            data_of(
                &tf.concat(&[vec![tf.constant(Array::zeros(self.dtype, &[0]))], rows].concat(), 0)?,
            )
        };
        let plain = || joined(rows.iter().map(|row| tf.constant(row.clone())).collect());
        Ok(match &self.layout {
            Layout::Fixed(shape) => {
                let count = tf.allot(shape)?;
                rows.iter().all(|row| length(row) == count).then_some(()).ok_or_else(misfit)?;
                vec![plain()?.reshaped(&[batch, shape].concat())?]
            }
            Layout::Steps(shape) => {
                let step = tf.allot(shape)?.max(1);
                rows.iter()
                    .all(|row| length(row).is_multiple_of(step))
                    .then_some(())
                    .ok_or_else(misfit)?;
                let filler = tf.constant(
                    self.default.clone().unwrap_or_else(|| Array::zeros(self.dtype, &[])),
                );
                let pad = |row: &Array| {
                    tf.pad(
                        &tf.constant(row.clone()),
                        &[(0, (longest - length(row)) as i64)],
                        Some(&filler),
                    )
                };
                vec![
                    joined(rows.iter().map(pad).collect::<Result<_, _>>()?)?
                        .reshaped(&[batch, &[longest / step], shape].concat())?,
                ]
            }
            Layout::Sparse => {
                let places = rows
                    .iter()
                    .zip(0..)
                    .flat_map(|(row, at)| (0..length(row) as i64).map(move |step| [at, step]));
                let indices = Vec::from_iter(
                    places.flat_map(|place| place.into_iter().skip(1 - batch.len())),
                );
                let (values, sizes) =
                    (plain()?, batch.iter().chain([&longest]).map(|&size| size as i64));
                vec![
                    Array::from_i64(DType::I64, &[length(&values), batch.len() + 1], indices)?,
                    values,
                    int64s(sizes.collect())?,
                ]
            }
        })
    }
}

pub(super) fn parse_examples(
    tf: &Tf,
    serialized: &Tensor,
    batch: &Shape,
    declared: &[(Value, Value)],
) -> Out<Value> {
    if batch.rank() == Some(0) && serialized.rank().is_some_and(|rank| rank > 0) {
        return Err(value_error("Input serialized must be a scalar").into());
    }
    let features: Rc<[Feature]> = declared
        .iter()
        .map(|(name, feature)| Feature::declared(tf, name, feature))
        .collect::<Out<_>>()?;
    let (specs, parsed) =
        (features.iter().flat_map(|feature| feature.specs(batch)).collect(), features.clone());
    let parse = move |tf: &Tf, serialized: &[Array]| {
        if serialized[0].rank() > 1 {
            return Err(invalid_argument("Expected serialized to be a scalar or vector"));
        }
        let decode = |bytes: &Rc<[u8]>| {
            tf.budget().spend(bytes.len() as u64)?;
            example::decode(bytes).ok_or_else(|| invalid_argument("Could not parse example input"))
        };
        let examples = serialized[0].strings()?.iter().map(decode).collect::<Out<Vec<_>>>()?;
        Ok(parsed
            .iter()
            .map(|feature| feature.parse(tf, &examples, serialized[0].shape()))
            .collect::<Out<Vec<_>>>()?
            .concat())
    };
    let mut outputs =
        Kernel::new(tf, "ParseExampleV2", specs, parse).apply(&[serialized])?.into_iter();
    let mut next = || outputs.next().ok_or_else(crate::lost);
    let mut entries = Vec::new();
    for feature in features.iter() {
        let is_sparse = matches!(feature.layout, Layout::Sparse);
        let value =
            if is_sparse { sparse::new(tf, [next()?, next()?, next()?]) } else { tf.wrap(next()?) };
        entries.push((!is_sparse, feature.name.as_str(), value));
    }
    entries.sort_by_key(|(is_dense, ..)| *is_dense);
    Ok(Value::record(entries.into_iter().map(|(_, name, value)| (name, value))))
}
