//! `tf.cond`, `tf.case`, `tf.while_loop` and `tf.map_fn`. A check follows their functions in line.

use tpulab_python::{Args, BoxFuture, Held, Member, StagedLoop, Value, value_error};
use tpulab_tensor::{DType, Dim, Index, Shape, Spec, Tensor};

use super::{repeat::Bounds, rows};
use crate::{Nest, Out, Tf, lacks, lost, ops::recorded::spliced, tf};

pub(crate) static MEMBERS: &[Member] = &[
    tf!("cond(pred, true_fn=None, false_fn=None, name=None)", async cond),
    tf!("case(pred_fn_pairs, default=None, ~exclusive=False, strict=False, name=None)", async case),
    tf!(
        "while_loop(cond, body, loop_vars, shape_invariants=None, parallel_iterations=10, \
         ~back_prop=True, swap_memory=False, maximum_iterations=None, name=None)",
        async while_loop
    ),
    tf!(
        "map_fn(fn, elems, dtype=None, parallel_iterations=None, ~back_prop=True, \
         swap_memory=False, !infer_shape=True, name=None, fn_output_signature=None)",
        async map_rows
    ),
    tf!("vectorized_map(fn, elems, fallback_to_while_loop=True, warn=True)", async map_rows),
    Member::run_only(&[
        tf!("switch_case(branch_index, branch_fns, default=None, name=None)", async switch_case),
    ]),
    Member::run_only(rows::FOLDS),
];

/// The value of a condition, unless only running the graph would tell.
fn decided(tf: &Tf, condition: &Value) -> Out<Option<bool>> {
    Ok(tf
        .tensor(condition)?
        .known_value()
        .and_then(|value| value.item_f64())
        .map(|value| value != 0.0))
}

async fn any_of(tf: &Tf, arms: &[Value]) -> Out<Value> {
    let mut fork = tf.vm.fork();
    for arm in arms {
        fork.begin();
        let result = tf.vm.call(arm, []).await;
        fork.end(result.and_then(|result| tf.settle(as_result(tf, result))))?;
    }
    Ok(fork.into_value()?)
}

/// In a graph, the Python numbers that an arm returns become tensors.
fn as_result(tf: &Tf, result: Value) -> Out<Value> {
    if !tf.is_tracing() {
        return Ok(result);
    }
    Nest::of(&tf.vm, &result)?.to_value(&tf.vm, |leaf| Ok(tf.wrap(tf.tensor(leaf)?)))
}

/// In a graph, the result of the first arm whose condition holds, or else of `default`.
fn first_of<'a>(
    tf: &'a Tf,
    cases: &'a [(Tensor, Value)],
    default: &'a Value,
) -> BoxFuture<'a, Value> {
    Box::pin(async move {
        let Some(((condition, function), rest)) = cases.split_first() else {
            return tf.vm.call(default, []).await;
        };
        let arm = async |holds: bool| {
            let result = if holds { tf.vm.call(function, []) } else { first_of(tf, rest, default) };
            Ok(vec![Held::Value(result.await?)])
        };
        let names = ["<result>".into()];
        match tf.settle(tf.branch(condition, &names, &|holds| Box::pin(arm(holds))).await)?.pop() {
            Some(Held::Value(result)) => Ok(result),
            _ => Ok(Value::None),
        }
    })
}

async fn cond(tf: &Tf, args: &Args) -> Out<Value> {
    let arms = [args["true_fn"].clone(), args["false_fn"].clone()];
    if !tf.is_check() && tf.is_tracing() {
        let [if_true, if_false] = arms;
        return Ok(first_of(tf, &[(tf.tensor(&args["pred"])?, if_true)], &if_false).await?);
    }
    match decided(tf, &args["pred"])? {
        Some(holds) => as_result(tf, tf.vm.call(&arms[usize::from(!holds)], []).await?),
        None if tf.is_check() => any_of(tf, &arms).await,
        None => Ok(tf.vm.call(&arms[usize::from(!tf.vm.truth(&args["pred"]).await?)], []).await?),
    }
}

/// The last case stands in for a missing default.
async fn choose(tf: &Tf, mut cases: Vec<(Tensor, Value)>, default: &Value) -> Out<Value> {
    let default = match default {
        Value::None => cases.pop().ok_or_else(|| value_error("there must be at least one case"))?.1,
        given => given.clone(),
    };
    if tf.is_tracing() {
        return Ok(first_of(tf, &cases, &default).await?);
    }
    let holds =
        |condition: &Tensor| condition.known_value().and_then(|it| it.item_i64()) == Some(1);
    let chosen = cases.iter().find(|(condition, _)| holds(condition));
    Ok(tf.vm.call(chosen.map_or(&default, |(_, function)| function), []).await?)
}

async fn switch_case(tf: &Tf, args: &Args) -> Out<Value> {
    let index = tf.integers(&args["branch_index"])?;
    let mut arms: Vec<(i64, Value)> = match &args["branch_fns"] {
        Value::Dict(arms) => arms
            .entries()?
            .into_iter()
            .map(|(key, arm)| Ok((key.to()?, arm)))
            .collect::<Out<_>>()?,
        listed => {
            let numbered = |(position, arm): (i64, Value)| match arm.to::<Vec<Value>>().as_deref() {
                Ok([key, arm]) => Out::Ok((key.to()?, arm.clone())),
                _ => Ok((position, arm)),
            };
            (0..).zip(listed.to::<Vec<Value>>()?).map(numbered).collect::<Out<_>>()?
        }
    };
    arms.sort_by_key(|(key, _)| *key);
    let case = |(key, arm): (i64, Value)| {
        Out::Ok((tf.equal(&index, &tf.scalar_like(key as f64, &index))?, arm))
    };
    choose(tf, arms.into_iter().map(case).collect::<Out<_>>()?, &args["default"]).await
}

async fn case(tf: &Tf, args: &Args) -> Out<Value> {
    let mut cases = Vec::new();
    for pair in args.get::<Vec<Vec<Value>>>("pred_fn_pairs")? {
        let [condition, arm] = &pair[..] else { return Err(lacks("a case that is not a pair")) };
        cases.push((tf.tensor(condition)?, arm.clone()));
    }
    if !tf.is_check() {
        return choose(tf, cases, &args["default"]).await;
    }
    let (mut possible, mut last) = (Vec::new(), args["default"].clone());
    for (condition, arm) in cases {
        match decided(tf, &tf.wrap(condition))? {
            Some(true) => {
                last = arm;
                break;
            }
            Some(false) => {}
            None => possible.push(arm),
        }
    }
    possible.extend((!last.is_none()).then_some(last));
    match &possible[..] {
        [] => Err(lost()),
        [only] if !tf.is_tracing() => Ok(tf.vm.call(only, []).await?),
        _ => any_of(tf, &possible).await,
    }
}

async fn while_loop(tf: &Tf, args: &Args) -> Out<Value> {
    if tf.is_check() {
        return any_lap(tf, args).await;
    }
    let initial: Vec<Value> = args.get("loop_vars")?;
    if tf.is_tracing() {
        return staged_loop(tf, args, initial).await;
    }
    let most_laps = args.get::<Option<u64>>("maximum_iterations")?.unwrap_or(u64::MAX);
    let mut last = args["loop_vars"].clone();
    for _ in 0..most_laps {
        let state = spread(&last, initial.len())?;
        if !tf.vm.truth(&tf.vm.call(&args["cond"], state.clone()).await?).await? {
            break;
        }
        last = tf.vm.call(&args["body"], state).await?;
    }
    let parts = tf.disassemble(&last, true)?;
    tf.assemble(&parts, &mut parts.tensors().into_iter())
}

/// The `count` loop variables in what a body returned. A lone one needs no sequence around it.
fn spread(returned: &Value, count: usize) -> Out<Vec<Value>> {
    let state = match returned.plain() {
        Value::List(_) | Value::Tuple(_) => returned.to()?,
        _ => vec![returned.clone()],
    };
    if state.len() != count {
        return Err(value_error("The two structures don't have the same nested structure.").into());
    }
    Ok(state)
}

async fn staged_loop(tf: &Tf, args: &Args, initial: Vec<Value>) -> Out<Value> {
    let values = |state: Vec<Held>| {
        Vec::from_iter(
            state.into_iter().map(|it| if let Held::Value(it) = it { it } else { Value::None }),
        )
    };
    let lap = async |state: Vec<Held>| {
        let returned = tf.vm.call(&args["body"], values(state)).await?;
        Ok(tf.settle(spread(&returned, initial.len()))?.into_iter().map(Held::Value).collect())
    };
    let shapes = args.get::<Option<Vec<Value>>>("shape_invariants")?.unwrap_or_default();
    let bounds = Bounds {
        shapes: shapes.into_iter().map(Some).collect(),
        most_laps: args["maximum_iterations"].clone(),
    };
    let staged = StagedLoop {
        items: None,
        names: &Vec::from_iter((0..initial.len()).map(|index| format!("loop_vars[{index}]"))),
        initial: initial.iter().cloned().map(Held::Mark).collect(),
        options: Value::None,
        may_leave: false,
        test: &|state| tf.vm.call(&args["cond"], values(state)),
        lap: &|state, _| Box::pin(lap(state)),
    };
    let last = values(tf.repeat(staged, bounds).await?);
    Ok(if matches!(args["loop_vars"], Value::List(_)) {
        Value::list(last)
    } else {
        Value::tuple(last)
    })
}

/// A check follows one lap, on values that may be those of any lap.
async fn any_lap(tf: &Tf, args: &Args) -> Out<Value> {
    let structure = Nest::of(&tf.vm, &args["loop_vars"])?;
    let pack = |tensors: Vec<Tensor>| {
        structure.pack(tensors.into_iter().map(|tensor| tf.wrap(tensor)))?.into_value(&tf.vm)
    };
    let any_value = |first: &Value| {
        let first = tf.tensor(first)?;
        let keeps_shape = tf.is_tracing() && args["shape_invariants"].is_none();
        let shape = if keeps_shape { first.shape().clone() } else { Shape::Opaque };
        let spec = Spec::new(first.dtype(), shape);
        tf.opaque_op("While", &[&first, &tf.abstract_tensor(Spec::opaque())], spec)
    };
    let carried = structure.leaves().into_iter().map(any_value).collect::<Out<Vec<_>>>()?;
    let state: Vec<Value> = pack(carried.clone())?.to()?;
    tf.vm.call(&args["cond"], state.clone()).await?;
    let next = tf.vm.call_repeatedly(&args["body"], state).await?;
    let next = tf.tensors_among([&next].into_iter())?;
    let specs = carried.iter().map(|tensor| tensor.spec().clone()).collect();
    pack(tf.unemulated("While", &Vec::from_iter(&next), specs)?)
}

async fn map_rows(tf: &Tf, args: &Args) -> Out<Value> {
    if !tf.is_check() {
        return rows::map(tf, args).await;
    }
    let elements = Nest::of(&tf.vm, &args["elems"])?.map(|leaf| tf.tensor(leaf))?;
    let count = elements.leaves().first().map_or(Dim::Opaque, |first| first.shape().dim(0));
    let any = [Index::At(tf.abstract_tensor(Spec::new(DType::I32, Shape::scalar())).into())];
    let row = elements.to_value(&tf.vm, |all| Ok(tf.wrap(tf.slice(all, &any)?)))?;
    Nest::of(&tf.vm, &tf.vm.call(&args["fn"], [row]).await?)?.to_value(&tf.vm, |row| {
        let row = tf.tensor(row)?;
        let shape = spliced(row.shape(), 0, 0, &[count]);
        Ok(tf.wrap(tf.opaque_op("While", &[&row], Spec::new(row.dtype(), shape))?))
    })
}
