//! `keras.initializers`.

use tpulab_python::{Args, Call, ClassDef, Member, ModuleDef, Value, value_error};
use tpulab_tensor::{Array, DType, Shape, Spec, Tensor};
use tpulab_tensorflow::{
    Out, Tf, lacks,
    ops::nn::{scaled, shifted},
    tf,
};

use crate::{config, module::store_arguments};

/// The standard deviation of a unit normal that is cut off at 2.
const TRUNCATED_DEVIATION: f64 = 0.879_625_661_034_239_8;

static INITIALIZER: ClassDef =
    ClassDef::new("keras.initializers", "Initializer", &[&[Member::run_only(config::OF_SETTINGS)]]);

macro_rules! initializers {
    ($($class:ident $name:literal $alias:literal $parameters:literal => $draw:expr;)*) => {
        $(static $class: ClassDef = ClassDef::new("keras.initializers", $name, &[&[
            tf!(concat!("__init__(self", $parameters, ")"), store_arguments),
            tf!("__call__(self, shape, dtype=None)", |tf, args| {
                if tf.is_check() { outline(tf, args) } else { call(tf, args, $draw) }
            }),
        ]]).extends(&INITIALIZER);)*

        pub(crate) static INITIALIZERS: ModuleDef = ModuleDef {
            name: "keras.initializers",
            members: &[&[
                Member::Class(&INITIALIZER),
                Member::Alias("uniform", "RandomUniform"),
                Member::Alias("normal", "RandomNormal"),
                Member::Alias("zero", "Zeros"),
                Member::Alias("one", "Ones"),
                Member::run_only(&[config::get!("initializer"), config::SERIALIZE, config::DESERIALIZE]),
                $(Member::Class(&$class), Member::Alias($alias, $name)),*]],
        };
    };
}

initializers! {
    ZEROS "Zeros" "zeros" "" => |draw| draw.constant(0.0);
    ONES "Ones" "ones" "" => |draw| draw.constant(1.0);
    CONSTANT "Constant" "constant" ", value=0" => |draw| {
        let value = draw.tf.tensor_as(&draw.tf.vm.plain_attr(draw.initializer, "value")?, Some(draw.dtype))?;
        Ok(draw.tf.broadcast_to(&value, &draw.sizes()?)?)
    };
    RANDOM_NORMAL "RandomNormal" "random_normal" ", mean=0.0, stddev=0.05, seed=None" => |draw| {
        draw.spread(&draw.tf.random_normal(&draw.sizes()?, draw.dtype)?)
    };
    TRUNCATED_NORMAL "TruncatedNormal" "truncated_normal" ", mean=0.0, stddev=0.05, seed=None" => |draw| {
        draw.spread(&draw.tf.truncated_normal(&draw.sizes()?, draw.dtype)?)
    };
    RANDOM_UNIFORM "RandomUniform" "random_uniform" ", minval=-0.05, maxval=0.05, seed=None" => |draw| {
        draw.uniform(draw.number("minval")?, draw.number("maxval")?)
    };
    GLOROT_UNIFORM "GlorotUniform" "glorot_uniform" ", seed=None"
        => |draw| draw.uniform_with(2.0 / (draw.fan_in() + draw.fan_out()));
    GLOROT_NORMAL "GlorotNormal" "glorot_normal" ", seed=None"
        => |draw| draw.normal_with(2.0 / (draw.fan_in() + draw.fan_out()));
    HE_UNIFORM "HeUniform" "he_uniform" ", seed=None"
        => |draw| draw.uniform_with(2.0 / draw.fan_in());
    HE_NORMAL "HeNormal" "he_normal" ", seed=None" => |draw| draw.normal_with(2.0 / draw.fan_in());
    LECUN_UNIFORM "LecunUniform" "lecun_uniform" ", seed=None"
        => |draw| draw.uniform_with(1.0 / draw.fan_in());
    LECUN_NORMAL "LecunNormal" "lecun_normal" ", seed=None"
        => |draw| draw.normal_with(1.0 / draw.fan_in());
    VARIANCE_SCALING "VarianceScaling" "variance_scaling" ", scale=1.0, mode='fan_in', distribution='truncated_normal', seed=None"
        => scale_variance;
    IDENTITY "Identity" "identity" ", gain=1.0" => identity;
    ORTHOGONAL "Orthogonal" "orthogonal" ", gain=1.0, seed=None" => orthogonal;
}

/// A weight's first value. A check needs only its dtype and shape.
pub(crate) async fn initial_value(tf: &Tf, identifier: &Value, spec: Spec) -> Out<Tensor> {
    if tf.is_check() {
        return Ok(tf.abstract_tensor(spec));
    }
    let initializer =
        config::setting_object(tf, "initializer", identifier).await?.unwrap_or_default();
    let call =
        Call::new([tf.shape_tuple(&spec.shape)]).with("dtype", tf.known_dtype_value(spec.dtype)?);
    tf.tensor_as(&tf.vm.invoke(&initializer, call).await?, spec.dtype)
}

struct Draw<'a> {
    tf: &'a Tf,
    initializer: &'a Value,
    shape: Vec<usize>,
    dtype: DType,
}

fn outline(tf: &Tf, args: &Args) -> Out<Value> {
    let dtype = tf.optional_dtype(&args["dtype"])?.unwrap_or(DType::F32);
    Ok(tf.wrap(tf.abstract_tensor(Spec::new(dtype, tf.static_shape(&args["shape"])?))))
}

fn call(tf: &Tf, args: &Args, draw: fn(&Draw) -> Out<Tensor>) -> Out<Value> {
    let shape: Shape = tf.static_shape(&args["shape"])?;
    let shape =
        shape.to_usizes().ok_or_else(|| lacks("a weight whose shape is not fully defined"))?;
    let dtype = tf.optional_dtype(&args["dtype"])?.unwrap_or(DType::F32);
    // One with a seed gives the same values at each call, and leaves the global stream alone.
    let seed = args.object()?.attrs.get("seed").unwrap_or_default().to::<Option<i64>>()?;
    let _seeded = seed.map(|seed| tf.reseeded(seed as u64));
    Ok(tf.wrap(draw(&Draw { tf, initializer: &args[0], shape, dtype })?))
}

impl Draw<'_> {
    fn number(&self, name: &str) -> Out<f64> {
        Ok(self.tf.vm.plain_attr(self.initializer, name)?.to()?)
    }

    fn sizes(&self) -> Out<Tensor> {
        Ok(self.tf.index_vector(&self.shape.iter().map(|&size| size as i64).collect::<Vec<_>>())?)
    }

    /// The size of axis `from_end`, times that of a convolution's window.
    fn fan(&self, from_end: usize) -> f64 {
        let (window, last_two) = self.shape.split_at(self.shape.len().saturating_sub(2));
        let size = last_two.iter().rev().nth(from_end).or(last_two.first()).copied().unwrap_or(1);
        window.iter().fold(size as f64, |fan, &size| fan * size as f64).max(1.0)
    }

    fn fan_in(&self) -> f64 {
        self.fan(1)
    }

    fn fan_out(&self) -> f64 {
        self.fan(0)
    }

    fn constant(&self, value: f64) -> Out<Tensor> {
        Ok(self.tf.constant(Array::full(self.dtype, &self.shape, value)))
    }

    fn spread(&self, standard: &Tensor) -> Out<Tensor> {
        Ok(shifted(
            self.tf,
            &scaled(self.tf, standard, self.number("stddev")?)?,
            self.number("mean")?,
        )?)
    }

    fn uniform(&self, low: f64, high: f64) -> Out<Tensor> {
        Ok(shifted(
            self.tf,
            &scaled(self.tf, &self.tf.random_uniform(&self.sizes()?, self.dtype)?, high - low)?,
            low,
        )?)
    }

    fn uniform_with(&self, variance: f64) -> Out<Tensor> {
        let limit = (3.0 * variance).sqrt();
        self.uniform(-limit, limit)
    }

    fn normal_with(&self, variance: f64) -> Out<Tensor> {
        Ok(scaled(
            self.tf,
            &self.tf.truncated_normal(&self.sizes()?, self.dtype)?,
            variance.sqrt() / TRUNCATED_DEVIATION,
        )?)
    }
}

fn scale_variance(draw: &Draw) -> Out<Tensor> {
    let setting = |name| draw.tf.vm.plain_attr(draw.initializer, name);
    let invalid =
        |name: &str| value_error(format!("Invalid `{name}` argument of `VarianceScaling`."));
    let fan = match setting("mode")?.as_str() {
        Some("fan_in") => draw.fan_in(),
        Some("fan_out") => draw.fan_out(),
        Some("fan_avg") => (draw.fan_in() + draw.fan_out()) / 2.0,
        _ => return Err(invalid("mode").into()),
    };
    let variance = draw.number("scale")? / fan;
    match setting("distribution")?.as_str() {
        Some("truncated_normal" | "normal") => draw.normal_with(variance),
        Some("uniform") => draw.uniform_with(variance),
        Some("untruncated_normal") => Ok(scaled(
            draw.tf,
            &draw.tf.random_normal(&draw.sizes()?, draw.dtype)?,
            variance.sqrt(),
        )?),
        _ => Err(invalid("distribution").into()),
    }
}

fn identity(draw: &Draw) -> Out<Tensor> {
    let (tf, &[rows, columns]) = (draw.tf, &draw.shape[..]) else {
        return Err(
            value_error("Identity matrix initializer can only be used for 2D matrices.").into()
        );
    };
    let [zero, one, rows, columns] =
        [0, 1, rows, columns].map(|size| tf.scalar(DType::I32, size as f64));
    Ok(scaled(
        tf,
        &tf.one_hot(&tf.range(&zero, &rows, &one)?, &columns, -1, draw.dtype)?,
        draw.number("gain")?,
    )?)
}

/// Gram-Schmidt on random normal vectors, along the shorter side of the matrix.
fn orthogonal(draw: &Draw) -> Out<Tensor> {
    let tf = draw.tf;
    let (&columns, leading) =
        draw.shape.split_last().ok_or_else(|| lacks("an orthogonal scalar"))?;
    let rows = leading.iter().fold(1_usize, |rows, &size| rows.saturating_mul(size));
    let (count, length) = (rows.min(columns), rows.max(columns));
    let random = tf.random_normal(&tf.index_vector(&[count as i64, length as i64])?, DType::F64)?;
    let mut vectors = random
        .known_value()
        .ok_or_else(|| lacks("an orthogonal initializer inside a graph"))?
        .to_f64_vec()?;
    tf.budget().spend((vectors.len() as u64).saturating_mul(count as u64))?;
    for index in 0..count {
        let (done, rest) = vectors.split_at_mut(index * length);
        let vector = &mut rest[..length];
        for earlier in done.chunks_exact(length) {
            let overlap: f64 = earlier.iter().zip(&*vector).map(|(a, b)| a * b).sum();
            vector.iter_mut().zip(earlier).for_each(|(value, along)| *value -= overlap * along);
        }
        let norm = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
        vector.iter_mut().for_each(|value| *value /= norm);
    }
    let matrix = tf.constant(Array::from_f64(draw.dtype, &[count, length], vectors)?);
    let matrix = if rows > columns { tf.transpose(&matrix, None)? } else { matrix };
    Ok(scaled(tf, &tf.reshape(&matrix, &draw.sizes()?)?, draw.number("gain")?)?)
}
