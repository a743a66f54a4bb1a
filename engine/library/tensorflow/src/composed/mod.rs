//! The ops that a run composes of others in Python, and `tensorflow._support`, which they share.

use std::rc::Rc;

use tpulab_python::{Args, ModuleDef, Source, Value, composed};
use tpulab_tensor::{
    Array, Backward, Call, Effect, Gradients, Inputs, Interpolation, Op, Result, Runtime, Spec,
    Tensor,
};

use crate::{
    Out, Tf,
    kernel::{Kernel, data_of},
    op, ops, tf,
};

macro_rules! sources {
    ($($source:ident $file:literal)*) => {
        $(pub(crate) static $source: Source = Source(include_str!($file));)*
    };
}

sources! {
    ARRAYS "arrays.py"
    COLOURS "colours.py"
    DEBUGGING "debugging.py"
    GEOMETRY "geometry.py"
    GRADIENTS "gradients.py"
    HELPERS "support.py"
    LINALG "linalg.py"
    LOOKUP "lookup.py"
    MATH "math.py"
    NN "nn.py"
    ORDER "order.py"
    PRODUCTS "products.py"
    RANDOM "random.py"
    STRINGS "strings.py"
    STRUCTURES "structures.py"
    TABLES "tables.py"
}

pub(crate) static SUPPORT: ModuleDef = ModuleDef {
    name: "tensorflow._support",
    members: &[&[
        ops!("kernel(op, function, inputs, specs, varies=False)", kernel),
        tf!("with_gradient(outputs, inputs, backward)", with_gradient),
        tf!("seeded(seed, function)", async seeded),
        op!("take_along(x, indices, axis)", |tf, args| tf.take_along(
            &tf.tensor(&args[0])?,
            &tf.tensor(&args[1])?,
            args.get("axis")?
        )),
        op!("resample(x, axis, length, method, antialias)", |tf, args| {
            let method = match args["method"].as_str().unwrap_or_default() {
                "bilinear" => Interpolation::Bilinear,
                "bicubic" => Interpolation::Bicubic,
                "area" => Interpolation::Area,
                "lanczos3" => Interpolation::Lanczos(3.0),
                "lanczos5" => Interpolation::Lanczos(5.0),
                "gaussian" => Interpolation::Gaussian,
                "mitchellcubic" => Interpolation::Mitchell,
                other => {
                    return Err(tpulab_python::value_error(format!(
                        "Resize method is not implemented: {other}"
                    ))
                    .into());
                }
            };
            Ok(tf.resample(
                &tf.tensor(&args[0])?,
                args.get("axis")?,
                &tf.integers(&args["length"])?,
                method,
                args.get("antialias")?,
            )?)
        }),
        op!("convolve(x, filters, strides, is_same, dilations)", |tf, args| {
            let [x, filters] = tf.operands([&args[0], &args[1]])?;
            Ok(tf.conv2d(
                &x,
                &filters,
                pair(args, "strides")?,
                padding(args)?,
                pair(args, "dilations")?,
            )?)
        }),
        op!("pool(x, size, strides, is_same, is_max)", |tf, args| {
            let pool = if args.get("is_max")? { Runtime::max_pool2d } else { Runtime::avg_pool2d };
            Ok(pool(
                tf,
                &tf.tensor(&args[0])?,
                pair(args, "size")?,
                pair(args, "strides")?,
                padding(args)?,
            )?)
        }),
        tf!("fingerprint(text)", |_, args| Ok(farmhash::fingerprint64(
            &crate::proto::messages::bytes(&args[0])?
        )
        .into())),
        composed!(HELPERS),
    ]],
};

fn pair(args: &Args, name: &str) -> Out<[usize; 2]> {
    args.get::<Vec<usize>>(name)?
        .try_into()
        .map_err(|_| crate::invalid_argument(format!("{name} must have two numbers")))
}

fn padding(args: &Args) -> Out<tpulab_tensor::Padding> {
    Ok(if args.get("is_same")? {
        tpulab_tensor::Padding::Same
    } else {
        tpulab_tensor::Padding::Valid
    })
}

fn tensors(tf: &Tf, list: &Value) -> Out<Vec<Tensor>> {
    list.to::<Vec<Value>>()?.iter().map(|item| tf.tensor(item)).collect()
}

fn list(tf: &Tf, tensors: &[Tensor]) -> Value {
    Value::list(tensors.iter().map(|tensor| tf.wrap(tensor.clone())))
}

/// An op whose kernel is a Python function from eager tensors to one result for each spec.
fn kernel(tf: &Tf, args: &Args) -> Out<Value> {
    let specs = args
        .get::<Vec<Value>>("specs")?
        .iter()
        .map(|spec| tf.spec(spec))
        .collect::<Out<Vec<_>>>()?;
    let (function, outputs) = (args["function"].clone(), specs.clone());
    let body = move |tf: &Tf, arrays: &[Array]| {
        let inputs = Vec::from_iter(arrays.iter().map(|array| tf.wrap(tf.constant(array.clone()))));
        let results: Vec<Value> = tf.vm.run_now(tf.vm.call(&function, inputs))?.to()?;
        results
            .iter()
            .zip(&outputs)
            .map(|(result, spec)| data_of(&tf.tensor_as(result, spec.dtype)?))
            .collect()
    };
    let effect = match args.get("varies")? {
        _ if specs.is_empty() => Effect::Writes,
        true => Effect::Varies,
        false => Effect::Pure,
    };
    let kernel = Kernel::new(tf, &args.get::<Rc<str>>("op")?, specs, body).with_effect(effect);
    Ok(list(tf, &kernel.apply(&Vec::from_iter(&tensors(tf, &args["inputs"])?))?))
}

/// Passes its first inputs on, and has Python give the gradients of the others.
struct CustomGradient {
    tf: Tf,
    outputs: usize,
    /// The others, as they were when the op was made. A graph's replay has new ones.
    originals: Vec<u64>,
    backward: Value,
}

impl CustomGradient {
    fn slopes(&self, backward: &Backward) -> Out<Gradients> {
        let (tf, inputs) = (&self.tf, &backward.inputs[self.outputs..]);
        let incoming = (0..self.outputs)
            .map(|output| backward.incoming_or_zeros(tf, output))
            .collect::<Result<Vec<_>>>()?;
        let is_original = inputs.iter().map(Tensor::id).eq(self.originals.iter().copied());
        let slopes = tf.vm.run_now(
            tf.vm.call(&self.backward, [list(tf, &incoming), list(tf, inputs), is_original.into()]),
        )?;
        let slope = |(slope, input): (&Value, &Tensor)| {
            (!slope.is_none()).then(|| tf.tensor_as(slope, input.dtype())).transpose()
        };
        std::iter::repeat_with(|| Ok(None))
            .take(self.outputs)
            .chain(slopes.to::<Vec<Value>>()?.iter().zip(inputs).map(slope))
            .collect()
    }
}

impl Op for CustomGradient {
    fn name(&self) -> &str {
        "IdentityN"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(inputs.tensors[..self.outputs].iter().map(|output| output.spec().clone()).collect())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(call.inputs[..self.outputs].to_vec())
    }

    fn gradient(&self, _: &Runtime, backward: &Backward) -> Result<Gradients> {
        self.slopes(backward).map_err(|fault| self.tf.carry(fault))
    }
}

fn with_gradient(tf: &Tf, args: &Args) -> Out<Value> {
    let (outputs, inputs) = (tensors(tf, &args["outputs"])?, tensors(tf, &args["inputs"])?);
    let originals = inputs.iter().map(Tensor::id).collect();
    let op = CustomGradient {
        tf: tf.clone(),
        outputs: outputs.len(),
        originals,
        backward: args["backward"].clone(),
    };
    Ok(list(tf, &tf.apply(Rc::new(op), &Vec::from_iter(outputs.iter().chain(&inputs)))?))
}

/// Calls a function whose random numbers depend on the integers of `seed` alone.
async fn seeded(tf: &Tf, args: &Args) -> Out<Value> {
    let seed = farmhash::fingerprint64(&crate::proto::tensor::raw_bytes(
        &tf.array(&args["seed"])?.cast(tpulab_tensor::DType::I64)?,
    )?);
    let _seeded = tf.reseeded(seed);
    Ok(tf.vm.call(&args["function"], []).await?)
}
