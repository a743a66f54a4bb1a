//! What TensorFlow says, to the letter, of the mistakes that programs commonly make and print.

use tpulab_python::{Args, Member, Signal, Value, attribute_error, type_error, value_error};
use tpulab_tensor::{DType, Error, Tensor};

use crate::{Fault, Out, Tf, fault::core_shape, invalid_argument};

macro_rules! absent {
    ($($name:literal)* ; $($other:literal)*) => {
        &[Member::run_only(&[
            $(Member::Constant($name, |_| Err(attribute_error(concat!(
                "EagerTensor object has no attribute '", $name, "'. \n        If you are looking for numpy-related methods, ",
                "please run the following:\n        \
                 tf.experimental.numpy.experimental_enable_numpy_behavior()\n      "
            )))),)*
            $(Member::Constant($other, |_| Err(attribute_error(concat!(
                "'tensorflow.python.framework.ops.EagerTensor' object has no attribute '", $other, "'"
            )))),)*
        ])]
    };
}

/// What arrays and variables have, and tensors do not.
pub(crate) static ABSENT: &[Member] = absent!(
    "T" "astype" "ravel" "transpose" "reshape" "clip" "size" "tolist";
    "sum" "mean" "max" "min" "std" "argmax" "flatten" "item" "squeeze" "copy" "assign" "assign_add" "assign_sub"
);

pub(crate) fn check_index(tf: &Tf, index: &Value) -> Out<()> {
    let is_valid = |part: &Value| match part {
        Value::Float(_) | Value::List(_) | Value::Str(_) | Value::Tuple(_) => false,
        Value::Object(_) => tf.spec_of(part).map_or(true, |spec| {
            spec.dtype.is_some_and(DType::is_integer) && spec.shape.rank().unwrap_or(0) == 0
        }),
        _ => true,
    };
    match index
        .to::<Vec<Value>>()
        .unwrap_or_else(|_| vec![index.clone()])
        .iter()
        .find(|part| !is_valid(part))
    {
        None => Ok(()),
        Some(part) => Err(type_error(format!(
            "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar \
             tf.int32/tf.int64 tensors are valid indices, got {}",
            tf.vm.run_now(tf.vm.repr(part))?
        ))
        .into()),
    }
}

/// NumPy's refusal to make an array of a list, in TensorFlow's words.
pub(crate) fn of_conversion(signal: Signal) -> Signal {
    match &signal {
        Signal::Error(_, message) if message.contains("inhomogeneous") => {
            value_error("Can't convert non-rectangular Python sequence to Tensor.")
        }
        _ => signal,
    }
}

/// Fails if a list holds both strings and numbers, which NumPy would make strings of.
pub(crate) fn check_unmixed(list: &Value) -> Out<()> {
    let Ok(items) = list.to::<Vec<Value>>() else { return Ok(()) };
    let is_number = |item: &Value| matches!(item, Value::Int(_) | Value::Float(_) | Value::Bool(_));
    if items.iter().any(|item| matches!(item, Value::Str(_) | Value::Bytes(_)))
        && items.iter().any(is_number)
    {
        return Err(value_error("Can't convert Python sequence with mixed types to Tensor.").into());
    }
    Ok(())
}

/// The exception of an op that a run's program called eagerly.
pub(crate) fn of_eager_op(tf: &Tf, args: &Args, error: &Error) -> Option<Fault> {
    let listed = || tf.tensor_list(&args[0]).ok();
    let pair = || tf.operands([&args[0], &args[1]]).ok();
    let shape = |x: &Tensor| core_shape(x.shape());
    let (op, variant, message, name) = match error {
        Error::Broadcast { op, a, b } => (
            op,
            String::new(),
            format!("Incompatible shapes: {} vs. {}", core_shape(a), core_shape(b)),
            " name: ",
        ),
        Error::IndexOutOfRange { op, index, axis, .. } if op == "StridedSlice" => (
            op,
            String::new(),
            format!("slice index {index} of dimension {axis} out of bounds."),
            " name: strided_slice/",
        ),
        Error::IndexOutOfRange { op, index, size, .. } if args.callee() == "gather" => {
            let indices = tf.array(&args[1]).ok()?;
            let at = indices.i64s().ok()?.iter().position(|other| other == index)?;
            let place = if indices.rank() == 0 { String::new() } else { format!("[{at}]") };
            (op, String::new(), format!("indices{place} = {index} is not in [0, {size})"), "")
        }
        Error::DTypeMismatch { expected, found, .. }
            if args.callee().contains("div") && !args.callee().contains("floor") =>
        {
            return Some(
                type_error(format!(
                    "`x` and `y` must have the same dtype, got tf.{expected} != tf.{found}."
                ))
                .into(),
            );
        }
        Error::Shape { op, .. } => match (op.as_str(), args.callee()) {
            ("MatMul", "matmul" | "__matmul__") => {
                let [a, b] = pair().filter(|pair| pair.iter().all(|x| x.rank() == Some(2)))?;
                (
                    op,
                    String::new(),
                    format!("Matrix size-incompatible: In[0]: {}, In[1]: {}", shape(&a), shape(&b)),
                    " name: ",
                )
            }
            ("Reshape", "reshape") => {
                let (count, sizes) =
                    (tf.tensor(&args[0]).ok()?.shape().element_count()?, tf.axes(&args[1]).ok()??);
                let verb = if sizes.contains(&-1) { "requires a multiple of" } else { "has" };
                let wanted = sizes
                    .iter()
                    .filter(|&&size| size != -1)
                    .fold(1i64, |count, &size| count.saturating_mul(size));
                (
                    op,
                    String::new(),
                    format!(
                        "Input to reshape is a tensor with {count} values, but the requested \
                         shape {verb} {wanted}"
                    ),
                    "",
                )
            }
            ("ConcatV2", "concat") => {
                let parts = listed()?;
                let (first, rank) = (parts.first()?, parts.first()?.rank()?);
                let axis = tpulab_tensor::resolve_axis(args.get("axis").ok()?, rank)?;
                let odd_axis = |part: &Tensor| {
                    (0..rank as i64).find(|&at| {
                        at != axis as i64 && part.shape().dim(at) != first.shape().dim(at)
                    })
                };
                let odd = parts
                    .iter()
                    .position(|part| part.rank() != Some(rank) || odd_axis(part).is_some())?;
                let problem = match parts[odd].rank() == Some(rank) {
                    true => {
                        format!("Dimension {} in both shapes must be equal", odd_axis(&parts[odd])?)
                    }
                    false => "Ranks of all input tensors should match".into(),
                };
                let message = format!(
                    "ConcatOp : {problem}: shape[0] = {} vs. shape[{odd}] = {}",
                    shape(first),
                    shape(&parts[odd])
                );
                (op, format!("_N_{}", parts.len()), message, " name: concat")
            }
            ("Pack", "stack") => {
                let parts = listed()?;
                let odd = parts.iter().position(|part| part.shape() != parts[0].shape())?;
                let message = format!(
                    "Shapes of all inputs must match: values[0].shape = {} != \
                     values[{odd}].shape = {}",
                    shape(&parts[0]),
                    shape(&parts[odd])
                );
                (op, format!("_N_{}", parts.len()), message, " name: stack")
            }
            (_, callee) if callee.starts_with("reduce_") => {
                let (axis, rank) =
                    (args.get::<i64>("axis").ok()?, tf.tensor(&args[0]).ok()?.rank()?);
                (
                    op,
                    String::new(),
                    format!(
                        "Invalid reduction dimension ({axis} for input with {rank} dimension(s)"
                    ),
                    " name: ",
                )
            }
            ("Squeeze", "squeeze") => {
                let axis = args.get::<i64>("axis").ok()?;
                let size = tf.tensor(&args[0]).ok()?.shape().dim(axis).known()?;
                (
                    op,
                    String::new(),
                    format!("Can not squeeze dim[{axis}], expected a dimension of 1, got {size}"),
                    " name: ",
                )
            }
            ("Split", "split") => {
                let (count, axis) = (args[1].to::<i64>().ok()?, args.get::<i64>("axis").ok()?);
                let size = tf.tensor(&args[0]).ok()?.shape().dim(axis).known()?;
                let message = format!(
                    "Number of ways to split should evenly divide the split dimension, but got \
                     split_dim {axis} (size = {size}) and num_split {count}"
                );
                (op, format!("_num_split_{count}"), message, " name: split")
            }
            ("Reshape", "constant") => {
                let (value, wanted) =
                    (tf.tensor(&args[0]).ok()?, tf.static_shape(&args["shape"]).ok()?);
                return Some(
                    type_error(format!(
                        "Eager execution of tf.constant with unsupported shape. Tensor {} \
                         (converted from {}) has {} elements, but got `shape` {wanted} with {} \
                         elements).",
                        tpulab_numpy::array_str(&tf.vm, &value).ok()?,
                        tf.vm.run_now(tf.vm.str(&args[0])).ok()?,
                        value.shape().element_count()?,
                        wanted.element_count()?
                    ))
                    .into(),
                );
            }
            _ => return None,
        },
        Error::UnsupportedDType { op, dtype }
            if ["Sqrt", "Exp", "Log", "Sin", "Cos", "Tanh", "Sigmoid"].contains(&op.as_str()) =>
        {
            return Some(invalid_argument(format!(
                "Value for attr 'T' of {} is not in the list of allowed values: bfloat16, half, \
                 float, double, complex64, complex128\n\t; NodeDef: {{{{node {op}}}}}; \
                 Op<name={op}; signature=x:T -> y:T; attr=T:type,allowed=[DT_BFLOAT16, DT_HALF, \
                 DT_FLOAT, DT_DOUBLE, DT_COMPLEX64, DT_COMPLEX128]> [Op:{op}] name: ",
                dtype.core_name()
            )));
        }
        _ => return None,
    };
    Some(invalid_argument(format!(
        "{{{{function_node __wrapped__{op}{variant}_device_/job:localhost/replica:0/task:0/device:CPU:0}}}} {message} [Op:{op}]{name}"
    )))
}
