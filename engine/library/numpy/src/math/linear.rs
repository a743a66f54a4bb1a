//! Matrix products and norms.

use tpulab_python::ModuleDef;

use super::{Operation, Statistic};
use crate::prelude::*;

pub(crate) static FUNCTIONS: &[Member] = &[
    function!("dot(a, b)", dot),
    function!("matmul(x1, x2)", |vm, args| matrix_product(&Numpy::new(vm), &args[0], &args[1])),
    function!("outer(a, b)", |vm, args| {
        let np = Numpy::new(vm);
        let (a, b) = (np.flattened(&np.tensor(&args[0])?)?, np.flattened(&np.tensor(&args[1])?)?);
        let column = np.expand_dims(&a, 1).or_raise()?;
        Ok(np.array(np.apply(Operation::Multiply, &column.into(), &b.into())?))
    }),
];

pub(crate) static LINALG: ModuleDef = ModuleDef {
    name: "numpy.linalg",
    members: &[&[
        function!("norm(x, ord=None, axis=None, keepdims=False)", norm),
        tpulab_python::composed!(crate::sources::LINEAR, "_Linalg"),
    ]],
};

pub(crate) fn dot(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (a, b) = (np.tensor(&args[0])?, np.tensor(&args[1])?);
    match (a.rank(), b.rank()) {
        (Some(0), _) | (_, Some(0)) => {
            Ok(np.result(np.apply(Operation::Multiply, &a.into(), &b.into())?))
        }
        (Some(2..), Some(3..)) => Err(not_emulated("`numpy.dot` with a stack of matrices")),
        _ => matrix_product(&np, &args[0], &args[1]),
    }
}

pub(crate) fn matrix_product(np: &Numpy, left: &Value, right: &Value) -> Res<Value> {
    let both = np.with_common_dtype(&[np.tensor(left)?, np.tensor(right)?])?;
    let (a, b) = (&both[0], &both[1]);
    let (Some(left_rank), Some(right_rank)) = (a.rank(), b.rank()) else {
        return Ok(np.result(np.opaque_like(a, Shape::Opaque)));
    };
    if left_rank == 0 || right_rank == 0 {
        return Err(value_error("matmul: Input operand does not have enough dimensions"));
    }
    let (columns, rows) = (a.shape().dim(-1), b.shape().dim(-(right_rank.min(2) as i64)));
    if columns.merge(rows).is_none() {
        return Err(value_error(format!(
            "matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc \
             signature (n?,k),(k,m?)->(n?,m?) (size {rows} is different from {columns})"
        )));
    }
    let product = || {
        let a = if left_rank == 1 { np.expand_dims(a, 0)? } else { a.clone() };
        let b = if right_rank == 1 { np.expand_dims(b, 1)? } else { b.clone() };
        let added = [(left_rank == 1).then_some(-2), (right_rank == 1).then_some(-1)];
        let added: Vec<i64> = added.into_iter().flatten().collect();
        let product = np.matmul(&a, &b)?;
        if added.is_empty() { Ok(product) } else { np.squeeze(&product, Some(&added)) }
    };
    Ok(np.result(product().or_raise()?))
}

fn norm(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (x, axes) = (np.tensor(&args["x"])?, np.axes(&args["axis"])?);
    let dtype = x.dtype().map(|dtype| if dtype.is_float() { dtype } else { DType::F64 });
    let x = np.astype_if_known(&x, dtype)?;
    let is_vector = axes.as_ref().map(Vec::len).or(x.rank()) == Some(1);
    let total = |x| np.statistic(Statistic::Sum, &x, axes.as_deref(), args.get("keepdims")?);
    Ok(np.result(match (&args["ord"], is_vector) {
        (Value::None, _) | (Value::Int(2), true) => {
            np.ufunc("sqrt", &total(np.ufunc("square", &x)?)?)?
        }
        (Value::Int(1), true) => total(np.ufunc("absolute", &x)?)?,
        _ => return Err(not_emulated("this `ord` of `numpy.linalg.norm`")),
    }))
}
