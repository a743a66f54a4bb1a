//! `tf.py_function` and `tf.numpy_function`, which put Python code into a graph.

use tpulab_python::{Args, Call, Member, Res, Value, exceptions};
use tpulab_tensor::{DType, Shape, Spec, Tensor};

use crate::{Out, Tf, errors, invalid_argument, kernel::data_of, lost, raise, tf};

pub(crate) static MEMBERS: &[Member] = &[
    tf!("py_function(func=None, inp=None, Tout=None, name=None)", async call),
    tf!("numpy_function(func=None, inp=None, Tout=None, stateful=True, name=None)", async call),
];

async fn call(tf: &Tf, args: &Args) -> Out<Value> {
    if args["inp"].is_none() {
        return decorator(tf, args);
    }
    let takes_arrays = args.callee() == "numpy_function";
    let name = if takes_arrays { "PyFunc" } else { "EagerPyFunc" };
    let given = tf.vm.if_known(args.get::<Vec<Value>>("inp"))?;
    let inputs = given.iter().flatten().map(|input| tf.tensor(input)).collect::<Out<Vec<_>>>()?;
    let listed = args.get::<Vec<Value>>("Tout").ok();
    let dtypes = listed.as_deref().unwrap_or(std::slice::from_ref(&args["Tout"]));
    let outputs = if tf.is_check() {
        tf.vm.forget(&args["func"]);
        record(tf, name, &inputs, dtypes)?
    } else {
        let dtype = |dtype: &Value| {
            tf.spec(dtype).ok().and_then(|spec| spec.dtype).map_or_else(|| tf.dtype(dtype), Ok)
        };
        let callee = Callee {
            function: args["func"].clone(),
            takes_arrays,
            dtypes: dtypes.iter().map(dtype).collect::<Out<_>>()?,
        };
        if tf.is_tracing() {
            let specs =
                callee.dtypes.iter().map(|&dtype| Spec::new(dtype, Shape::Dynamic)).collect();
            tf.stateful_kernel(name, &Vec::from_iter(&inputs), specs, move |tf, arrays| {
                let inputs = arrays.iter().map(|array| tf.constant(array.clone())).collect();
                let returned = tf.as_python_op(callee.call(tf, inputs))?;
                callee.results(tf, returned, true)?.iter().map(data_of).collect()
            })?
        } else {
            callee.results(tf, callee.call(tf, inputs).await?, false)?
        }
    };
    let mut outputs = outputs.into_iter().map(|output| tf.wrap(output));
    match listed {
        Some(dtypes) if dtypes.len() == 1 && !tf.is_tracing() && tf.is_check() => Err(lost()),
        Some(dtypes) if dtypes.is_empty() && !tf.is_tracing() && takes_arrays => Ok(Value::None),
        Some(dtypes) if dtypes.len() == 1 && !tf.is_tracing() && takes_arrays => {
            outputs.next().ok_or_else(lost)
        }
        Some(_) => Ok(Value::list(outputs)),
        None if args["Tout"].is_unknown() || args["Tout"].to::<tpulab_python::List>().is_ok() => {
            Err(lost())
        }
        None => outputs.next().ok_or_else(lost),
    }
}

/// `@tf.py_function(Tout=...)`.
fn decorator(tf: &Tf, args: &Args) -> Out<Value> {
    static DECORATED: tpulab_python::Native =
        crate::tf_native!("py_function(self, *inputs)", async call_decorated);
    if tf.is_check() {
        return Err(lost());
    }
    let parts = Value::tuple([args.callee().into(), args["Tout"].clone(), args["func"].clone()]);
    Ok(Value::method(parts, Value::Native(&DECORATED)))
}

async fn call_decorated(tf: &Tf, args: &Args) -> Out<Value> {
    let [name, dtypes, function] = &args[0].to::<Vec<Value>>()?[..] else { return Err(lost()) };
    let call = match (function, args.rest()?) {
        (Value::None, [function]) => Call::new([function.clone()]),
        (_, inputs) => Call::new([function.clone(), Value::list(inputs.to_vec())]),
    };
    let module = tf.vm.module(&crate::TENSORFLOW);
    Ok(tf
        .vm
        .call_method(&module, name.as_str().unwrap_or_default(), call.with("Tout", dtypes.clone()))
        .await?)
}

struct Callee {
    function: Value,
    takes_arrays: bool,
    dtypes: Vec<DType>,
}

impl Callee {
    async fn call(&self, tf: &Tf, inputs: Vec<Tensor>) -> Res<Value> {
        let pass = |input| {
            if self.takes_arrays {
                tpulab_numpy::array_or_scalar(&tf.vm, input)
            } else {
                tf.wrap(input)
            }
        };
        tf.vm.call(&self.function, Vec::from_iter(inputs.into_iter().map(pass))).await
    }

    fn results(&self, tf: &Tf, returned: Value, is_in_graph: bool) -> Out<Vec<Tensor>> {
        let results = match (&returned, self.dtypes.len()) {
            (_, 0) => Vec::new(),
            (Value::Tuple(_) | Value::List(_), count)
                if count > 1 || returned.to::<Vec<Value>>()?.len() == 1 =>
            {
                returned.to()?
            }
            _ => vec![returned],
        };
        if results.len() != self.dtypes.len() {
            let (found, wanted) = (results.len(), self.dtypes.len());
            return Err(invalid_argument(format!(
                "pyfunc returns {found} values, but expects to see {wanted} values."
            )));
        }
        let convert = |(index, (result, &dtype)): (usize, (&Value, &DType))| {
            let tensor = match self.takes_arrays && !tf.is_tensor(result) {
                true => tpulab_numpy::as_tensor(&tf.vm, result)?,
                false => tf.tensor_as(result, Some(dtype))?,
            };
            match tensor.dtype() {
                Some(found) if found != dtype && (is_in_graph || !self.takes_arrays) => {
                    Err(invalid_argument(format!(
                        "{index}-th value returned by pyfunc is {}, but expects {}",
                        found.core_name(),
                        dtype.core_name()
                    )))
                }
                _ => Ok(tensor),
            }
        };
        results.iter().zip(&self.dtypes).enumerate().map(convert).collect()
    }
}

impl Tf {
    /// Runs Python on behalf of TensorFlow's runtime, which turns its exceptions into its own.
    pub(crate) fn as_python_op<T>(&self, python: impl Future<Output = Res<T>>) -> Out<T> {
        let signal = match self.vm.run_now(python) {
            Err(signal) if signal.is_exception() => signal,
            result => return Ok(result?),
        };
        let class = match &signal {
            _ if signal.is(&exceptions::VALUE_ERROR) || signal.is(&exceptions::TYPE_ERROR) => {
                &errors::INVALID_ARGUMENT
            }
            _ if signal.is(&exceptions::NOT_IMPLEMENTED_ERROR) => &errors::UNIMPLEMENTED,
            _ if signal.is(&exceptions::STOP_ITERATION) => &errors::OUT_OF_RANGE,
            _ => &errors::UNKNOWN,
        };
        let exception = Value::Object(self.vm.exception_of(signal)?);
        let message = self.vm.run_now(self.vm.str(&exception))?;
        Err(raise(class, format!("{}: {message}", exception.type_name())))
    }
}

/// A graph knows nothing of the shapes that Python will return.
fn record(tf: &Tf, name: &str, inputs: &[Tensor], dtypes: &[Value]) -> Out<Vec<Tensor>> {
    let spec = |dtype: &Value| match (tf.spec(dtype), tf.dtype(dtype)) {
        (Ok(spec), _) => Spec::new(spec.dtype, Shape::Opaque),
        (_, Ok(dtype)) if tf.is_tracing() => Spec::new(dtype, Shape::Dynamic),
        (_, dtype) => Spec::new(dtype.ok(), Shape::Opaque),
    };
    Ok(tf.unemulated_effect(name, &Vec::from_iter(inputs), dtypes.iter().map(spec).collect())?)
}
