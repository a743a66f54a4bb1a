//! AutoGraph: which of Python's branches, loops and builtins become ops while tracing.

use tpulab_python::{
    BoxFuture, CAN_RUN, Call, Held, Res, StagedArm, StagedLoop, Stager, Value, Vm,
    exceptions::NOT_IMPLEMENTED_ERROR, types, value_error,
};
use tpulab_tensor::{DType, Dim, Index, Tensor};

use super::repeat::Bounds;
use crate::{
    Out, Tf,
    data::{Cursor, Dataset},
    distribute::is_distributed,
    raise,
};

struct AutoGraph;

/// Puts the earlier setting back when it is dropped.
pub struct Converting(Vm, Option<&'static dyn Stager>);

impl Drop for Converting {
    fn drop(&mut self) {
        self.0.set_stager(self.1);
    }
}

impl Tf {
    /// Turns AutoGraph on or off for the code that is traced while the result lives.
    pub fn with_autograph(&self, is_on: bool) -> Converting {
        if !self.is_check() && !self.is_tracing() {
            super::note_eager_code(self);
        }
        let stager = if CAN_RUN && is_on { Some(&AutoGraph as &dyn Stager) } else { None };
        Converting(self.vm.clone(), self.vm.set_stager(stager))
    }

    /// The scalar that decides an `if` or a `while`.
    pub(super) fn condition(&self, value: &Value, statement: &str) -> Out<Tensor> {
        let tensor = self.tensor(value)?;
        let is_several = |dim: &Dim| dim.known().is_some_and(|size| size > 1);
        if tensor.dtype() != Some(DType::Bool)
            || tensor.shape().dims().unwrap_or_default().iter().any(is_several)
        {
            let (dtype, shape) =
                (tensor.dtype().ok_or_else(crate::lost)?, self.shape_text(tensor.shape())?);
            return Err(value_error(format!(
                "condition of {statement} expected to be `tf.bool` scalar, got a tensor of shape \
                 {shape} and dtype {dtype}; to check for None, use `is not None`"
            ))
            .into());
        }
        Ok(if tensor.rank() == Some(0) { tensor } else { self.reshape_to(&tensor, &[])? })
    }
}

fn settled<'a, T>(vm: &'a Vm, body: impl AsyncFnOnce(&Tf) -> Out<T> + 'a) -> BoxFuture<'a, T> {
    Box::pin(async move {
        let tf = Tf::new(vm);
        tf.settle(body(&tf).await)
    })
}

impl Stager for AutoGraph {
    fn stages_truth(&self, vm: &Vm, value: &Value) -> bool {
        let tf = Tf::new(vm);
        tf.is_tracing() && tf.is_tensor(value)
    }

    fn stages_items(&self, vm: &Vm, value: &Value) -> bool {
        let has_elements = value.payload::<Dataset>().is_some()
            || is_distributed(value)
            || value.payload::<Cursor>().is_some_and(|cursor| cursor.is_for_graphs());
        self.stages_truth(vm, value) || has_elements && Tf::new(vm).is_tracing()
    }

    fn negate(&self, vm: &Vm, value: &Value) -> Res<Value> {
        let tf = Tf::new(vm);
        tf.settle(tf.tensor(value).and_then(|tensor| Ok(tf.wrap(tf.logical_not(&tensor)?))))
    }

    fn builtin<'a>(
        &self,
        vm: &'a Vm,
        callee: &'a Value,
        call: &'a Call,
    ) -> BoxFuture<'a, Option<Value>> {
        settled(vm, async |tf| overloaded(tf, callee, call).await)
    }

    fn rehearse<'a>(&self, vm: &'a Vm, test: BoxFuture<'a, Value>) -> BoxFuture<'a, Value> {
        settled(vm, async |tf| match tf.is_tracing() {
            true => Ok(tf.graph_of(async { Ok((Vec::new(), test.await?)) }).await?.1),
            false => Ok(test.await?),
        })
    }

    fn branch<'a>(
        &self,
        vm: &'a Vm,
        condition: &'a Value,
        names: &'a [String],
        arm: StagedArm<'a>,
    ) -> BoxFuture<'a, Vec<Held>> {
        settled(vm, async move |tf| {
            let dtype = tf.spec_of(condition)?.dtype.filter(|&dtype| dtype != DType::Bool);
            if let (Some(dtype), [only]) = (dtype, names)
                && only == tpulab_python::EXPRESSION
            {
                let message = format!(
                    "Input 1 of node cond was passed {} incompatible with expected bool.",
                    dtype.core_name()
                );
                return Err(crate::invalid_argument(message));
            }
            tf.branch(&tf.condition(condition, "if statement")?, names, arm).await
        })
    }

    fn repeat<'a>(&self, vm: &'a Vm, staged: StagedLoop<'a>) -> BoxFuture<'a, Vec<Held>> {
        settled(vm, async |tf| {
            let bounds = bounds_of(&staged)?;
            tf.repeat(staged, bounds).await
        })
    }
}

/// Reads what `set_loop_options` gave. It names a variable by the value that it has before the loop.
fn bounds_of(staged: &StagedLoop) -> Out<Bounds> {
    let Some([invariants, most_laps]) =
        staged.options.to::<Option<Vec<Value>>>()?.and_then(|it| <[Value; 2]>::try_from(it).ok())
    else {
        return Ok(Bounds::default());
    };
    let pairs = invariants.to::<Option<Vec<Vec<Value>>>>()?.unwrap_or_default();
    let shape_of = |held: &Held| {
        let Held::Value(value) = held else { return None };
        pairs
            .iter()
            .find(|pair| pair.first().is_some_and(|named| named.same(value)))?
            .get(1)
            .cloned()
    };
    Ok(Bounds { shapes: staged.initial.iter().map(shape_of).collect(), most_laps })
}

/// The builtins that take tensors and datasets in a graph.
async fn overloaded(tf: &Tf, callee: &Value, call: &Call) -> Out<Option<Value>> {
    let name = match callee {
        Value::Native(native) => native.name(),
        Value::Class(class) if class.def.is_some_and(|def| def.module == types::INT.module) => {
            &class.name
        }
        _ => return Ok(None),
    };
    let (Some(first), true) = (call.positional.first(), tf.is_tracing()) else { return Ok(None) };
    let is_builtin = || {
        tf.vm
            .plain_attr(&tf.vm.module(&tpulab_python::BUILTINS), name)
            .is_ok_and(|it| it.same(callee))
    };
    let is_dataset = |value: &Value| value.payload::<Dataset>().is_some();
    let of_tensorflow = async |path: &str, call: Call| {
        let function = tf.vm.import(path)?.ok_or_else(|| crate::lacks(path))?;
        Out::Ok(tf.vm.invoke(&function, call).await?)
    };
    let converted = |dtype: DType| {
        let tensor = tf.tensor(first)?;
        let is_text = tensor.dtype() == Some(DType::String);
        Out::Ok(tf.wrap(if is_text {
            tf.string_to_number(&tensor, dtype)?
        } else {
            tf.cast(&tensor, dtype)?
        }))
    };
    Ok(Some(match name {
        "float" | "int" | "len" | "range" | "enumerate" | "zip" if !is_builtin() => {
            return Ok(None);
        }
        "float" if tf.is_tensor(first) => converted(DType::F32)?,
        "int" if tf.is_tensor(first) && call.values().count() == 1 => converted(DType::I32)?,
        "len" if tf.is_tensor(first) && tf.spec_of(first)?.shape.dim(0).known().is_none() => {
            let shape = tf.shape(&tf.tensor(first)?, DType::I32)?;
            tf.wrap(tf.slice(&shape, &[Index::at(0)])?)
        }
        "len" if super::list_part(first).is_some() => {
            tf.vm.call_method(first, "size", Call::default()).await?
        }
        "range" if call.values().any(|bound| tf.is_tensor(bound)) => {
            of_tensorflow("tensorflow.range", call.clone()).await?
        }
        "enumerate" if is_distributed(first) => {
            let message = "enumerate not supported with DistributedDataset types within \
                tf.functions. Use a for loop over the dataset and keep a separate counter \
                instead.";
            return Err(raise(&NOT_IMPLEMENTED_ERROR, message));
        }
        "enumerate" if is_dataset(first) => {
            let rest = Call { positional: call.positional[1..].to_vec(), ..call.clone() };
            tf.vm.call_method(first, "enumerate", rest).await?
        }
        "zip" if call.values().all(is_dataset) => {
            tf.vm
                .call_method(first, "zip", Call::new([Value::tuple(call.positional.clone())]))
                .await?
        }
        _ => return Ok(None),
    }))
}
