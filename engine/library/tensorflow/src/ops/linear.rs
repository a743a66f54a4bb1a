//! `tf.linalg`, and the products that `tf` has too.

use std::rc::Rc;

use tpulab_python::{Args, Member, ModuleDef, composed};
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};

use super::{
    math,
    recorded::{extended, of_rank, recorded, same, same_dtype},
    statistics,
};
use crate::{Out, Tf, lost, op};

pub(crate) static SHARED: &[Member] = &[
    op!(
        "eye(num_rows, num_columns=None, !batch_shape=None, dtype='float32', name=None)",
        |tf, args| {
            let rows = tf.cast(&tf.integers(&args[0])?, DType::I32)?;
            let columns = if args[1].is_none() { rows.clone() } else { tf.integers(&args[1])? };
            let diagonal =
                tf.range(&tf.scalar(DType::I32, 0.0), &rows, &tf.scalar(DType::I32, 1.0))?;
            Ok(tf.one_hot(&diagonal, &columns, -1, tf.dtype(&args["dtype"])?)?)
        }
    ),
    Member::CheckOnly(&[
        op!("einsum(equation, *inputs, name=None, optimize=None)", einsum),
        op!("tensordot(a, b, axes, name=None)", |tf, args| {
            let [a, b] = tf.operands([&args["a"], &args["b"]])?;
            let kept = |count: usize| {
                let (a, b) = a.shape().dims().zip(b.shape().dims())?;
                Some([a.get(..a.len().checked_sub(count)?)?, b.get(count..)?].concat().into())
            };
            let shape = args.get("axes").ok().and_then(kept).unwrap_or(Shape::Opaque);
            tf.opaque_op("MatMul", &[&a, &b], Spec::new(a.dtype(), shape))
        }),
    ]),
];

pub(crate) static LINALG: ModuleDef = ModuleDef {
    name: "tensorflow.linalg",
    members: &[
        SHARED,
        math::OTHERS,
        statistics::NORMALISE,
        &[
            op!("global_norm(t_list, name=None)", statistics::global_norm),
            op!("matvec(a, b, transpose_a=False, *, name=None)", |tf, args| {
                let [a, b] = tf.operands([&args["a"], &args["b"]])?;
                let column = tf.matmul_transposed(
                    &a,
                    &tf.expand_dims(&b, -1)?,
                    args.get("transpose_a")?,
                    false,
                )?;
                Ok(tf.squeeze(&column, Some(&[-1]))?)
            }),
        ],
        recorded! {
            "band_part(input, num_lower, num_upper, name=None)" => "MatrixBandPart" same;
            "inv(input, adjoint=False, name=None)" => "MatrixInverse" same;
            "set_diag(input, diagonal, name=None)" => "MatrixSetDiagV3" same;
            "diag_part(input, name=None)" => "MatrixDiagPartV3" same_dtype;
            "diag(diagonal, name=None)"
                => "MatrixDiagV3" |_, _, x| Ok(Spec::new(x.dtype(), extended(x.shape(), &[x.shape().dim(-1)])));
            "matrix_transpose(a, name=None)"
                => "Transpose" |_, _, x| Ok(Spec::new(x.dtype(), of_rank(x.rank())));
        },
        &[composed!(crate::composed::PRODUCTS), composed!(crate::composed::LINALG)],
    ],
};

fn einsum(tf: &Tf, args: &Args) -> Out<Tensor> {
    let inputs = tf.tensor_list(&tpulab_python::Value::list(args.rest()?.to_vec()))?;
    let equation = args.get::<Rc<str>>("equation")?.replace(' ', "");
    let shape = equation.split_once("->").filter(|_| !equation.contains('.')).map_or(
        Shape::Opaque,
        |(operands, result)| {
            let length = |letter| {
                let lengths = operands.split(',').zip(&inputs).filter_map(|(letters, input)| {
                    Some(input.shape().dim(letters.find(letter)? as i64))
                });
                lengths.reduce(|a, b| a.broadcast(b).unwrap_or(Dim::Opaque)).unwrap_or(Dim::Opaque)
            };
            result.chars().map(length).collect()
        },
    );
    tf.opaque_op(
        "Einsum",
        &Vec::from_iter(&inputs),
        Spec::new(inputs.first().ok_or_else(lost)?.dtype(), shape),
    )
}
