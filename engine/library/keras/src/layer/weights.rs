//! Making, reading, setting and freezing a layer's weights.

use tpulab_python::{Args, Call, Member, Res, Value, Vm, value_error};
use tpulab_tensor::{DType, Dim, Shape, Spec};
use tpulab_tensorflow::{Out, Tf, getter, lacks, tf};

use super::{Layer, Weights};
use crate::{config::setting_object, initializers::initial_value, session::session};

pub(super) static MEMBERS: &[Member] = &[
    tf!(
        "add_weight(self, *args, name=None, shape=None, dtype=None, initializer=None, \
         regularizer=None, trainable=True, constraint=None, autocast=True, \
         experimental_autocast=True, ~aggregation=None)",
        async add_weight
    ),
    Member::Alias("add_variable", "add_weight"),
    getter!("weights", |tf, this| Ok(created(tf, this)?.list(|_| true))),
    getter!("trainable_weights", |tf, this| Ok(created(tf, this)?.list(|is_trained| is_trained))),
    getter!("non_trainable_weights", |tf, this| Ok(
        created(tf, this)?.list(|is_trained| !is_trained)
    )),
    Member::Alias("variables", "weights"),
    Member::Alias("trainable_variables", "trainable_weights"),
    Member::Alias("non_trainable_variables", "non_trainable_weights"),
    tf!("count_params(self)", count_params),
    tf!("get_weights(self)", |tf, args| {
        let array = |weight: &Value| Ok(tpulab_numpy::array_or_scalar(&tf.vm, tf.tensor(weight)?));
        Ok(Value::list(created(tf, &args[0])?.all()?.iter().map(array).collect::<Out<Vec<_>>>()?))
    }),
    tf!("set_weights(self, weights)", set_weights),
];

pub(crate) static OF_KERAS: &[Member] = &[
    tf!("Variable(initializer, shape=None, dtype=None, trainable=True, *, name=None)", async variable),
    Member::Class(&crate::session::DTYPE_POLICY),
];

/// Keras 2 refuses to list the weights of a model that has a `build` and is not built.
fn created(tf: &Tf, this: &Value) -> Out<Weights> {
    let layer = Layer::of(tf, this)?;
    let has_build =
        layer.object.attrs.get("_layers").is_some() || layer.object.class.overrides("build");
    let is_building = || session(tf).name_scopes.borrow().iter().any(|open| open.same(this));
    if !tf.is_check()
        && !tf.has_keras3()
        && this.is_instance(&crate::model::MODEL)
        && has_build
        && !layer.is_built()
        && !is_building()
    {
        return Err(value_error(format!(
            "Weights for model '{}' have not yet been created. Weights are created when the \
             model is first called on inputs or `build()` is called with an `input_shape`.",
            layer.name()
        ))
        .into());
    }
    Weights::of(tf, this)
}

fn count_params(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    if !tf.is_check() && !layer.is_built() {
        let name =
            if tf.has_keras3() { format!("'{}'", layer.name()) } else { layer.name().to_string() };
        return Err(value_error(format!(
            "You tried to call `count_params` on layer {name}, but the layer isn't built."
        ))
        .into());
    }
    Ok(Weights::of(tf, &args[0])?.count(tf, |_| true)?.0.into())
}

impl Layer {
    /// Makes a trainable weight, and the attribute of that name.
    pub(crate) async fn add_weight(
        &self,
        name: &str,
        dims: &[Dim],
        initializer: &Value,
    ) -> Out<()> {
        let spec = Spec::new(self.variable_dtype(), dims.to_vec());
        self.new_weight(name, spec, initializer, true).await.map(|weight| self.set(name, weight))
    }

    /// Makes a trainable weight with the initializer, regularizer and constraint whose settings
    /// begin with `role`. Its attribute is the last part of `path`.
    pub(crate) async fn add_weight_as(&self, role: &str, path: &str, dims: &[Dim]) -> Out<Value> {
        let spec = Spec::new(self.variable_dtype(), dims.to_vec());
        let weight =
            self.new_weight(path, spec, &self.attr(&format!("{role}_initializer"))?, true).await?;
        for kind in ["regularizer", "constraint"].into_iter().filter(|_| !self.is_check()) {
            let setting = self.object.attrs.get(&format!("{role}_{kind}")).unwrap_or_default();
            weight.attributes().inspect(|attrs| attrs.set(&self.vm, kind, setting));
        }
        self.set(path.rsplit('/').next().unwrap_or(path), weight.clone());
        Ok(weight)
    }

    /// Makes the `bias` that the `use_bias` setting asks for.
    pub(crate) async fn add_bias(&self, path: &str, dims: &[Dim]) -> Out<()> {
        self.set("bias", Value::None);
        if self.if_known(self.get("use_bias"))?.unwrap_or(true) {
            self.add_weight_as("bias", path, dims).await?;
        }
        Ok(())
    }

    pub async fn new_weight(
        &self,
        name: &str,
        spec: Spec,
        initializer: &Value,
        trainable: bool,
    ) -> Out<Value> {
        let _eager = self.eagerly();
        let initial = initial_value(self, initializer, spec).await?;
        // A preprocessing layer's statistics go by their bare names.
        let is_bare = !self.has_keras3() && self.object.class.has("adapt");
        let path = if is_bare { name.into() } else { self.path_of(name) };
        let weight = self.new_variable(&initial, &path, trainable, &self.object)?;
        claim(self, &weight);
        self.list("_own_weights")?.push(&self.vm, weight.clone());
        if !self.is_check() && !self.get::<bool>("_trainable")? {
            self.show_trainable()?;
        }
        Ok(weight)
    }

    /// In Keras 3 a weight's own `trainable` follows its layer's.
    fn show_trainable(&self) -> Out<()> {
        for weight in self.list("_own_weights")?.values()?.iter().filter(|_| self.has_keras3()) {
            let shown = self.variable_of(weight)?.trainable() && self.get("_trainable")?;
            weight.attributes().inspect(|attrs| attrs.set(&self.vm, "trainable", shown.into()));
        }
        Ok(())
    }
}

/// Gives a variable the attributes of Keras's own.
fn claim(tf: &Tf, weight: &Value) {
    for name in ["regularizer", "constraint"] {
        weight.attributes().inspect(|attrs| attrs.set(&tf.vm, name, Value::None));
    }
}

async fn variable(tf: &Tf, args: &Args) -> Out<Value> {
    let constructor = tf.vm.import("tensorflow.Variable")?.filter(|_| tf.has_keras3());
    let constructor = constructor.ok_or_else(|| lacks("`keras.Variable` in Keras 2"))?;
    let (given, dtype) = (&args["initializer"], tf.optional_dtype(&args["dtype"])?);
    let initial = match &args["shape"] {
        Value::None => tf.tensor_as(given, dtype)?,
        shape => {
            initial_value(
                tf,
                given,
                Spec::new(dtype.unwrap_or(DType::F32), tf.static_shape(shape)?),
            )
            .await?
        }
    };
    let call =
        Call::new([tf.wrap(initial), args["trainable"].clone()]).with("name", args["name"].clone());
    let weight = tf.vm.invoke(&constructor, call).await?;
    claim(tf, &weight);
    Ok(weight)
}

async fn add_weight(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, positional) = (Layer::of(tf, &args[0])?, &args.extra.positional);
    let first = positional.first();
    if let Some(name) = first.and_then(Value::as_str).filter(|_| tf.has_keras3() && !tf.is_check())
    {
        return Err(value_error(format!(
            "`name` must be passed as a keyword argument. Received: add_weight('{name}', ...). \
             Use: add_weight(shape=..., name='{name}')."
        ))
        .into());
    }
    let order: &[&str] = match first.is_some_and(Value::is_text) || !tf.has_keras3() {
        true => {
            &["name", "shape", "dtype", "initializer", "regularizer", "trainable", "constraint"]
        }
        false => &["shape", "initializer", "dtype"],
    };
    let given = |name: &str| {
        order
            .iter()
            .position(|own| *own == name)
            .and_then(|at| positional.get(at))
            .unwrap_or(&args[name])
    };
    let shape =
        if given("shape").is_none() { Shape::scalar() } else { tf.static_shape(given("shape"))? };
    let dtype = match given("dtype") {
        Value::None => layer.variable_dtype(),
        dtype => tf.if_known(tf.dtype(dtype))?,
    };
    let default =
        if dtype.is_some_and(DType::is_float) { "glorot_uniform" } else { "zeros" }.into();
    let initializer = if given("initializer").is_none() { &default } else { given("initializer") };
    let trainable = tf
        .vm
        .if_known(given("trainable").to::<Option<bool>>())?
        .is_some_and(|given| given.unwrap_or(true));
    let name = match given("name").as_str() {
        None if tf.has_keras3() && !tf.is_check() => session(tf).unique_name(tf, "variable")?,
        name => name.unwrap_or("Variable").into(),
    };
    let weight = layer.new_weight(&name, Spec::new(dtype, shape), initializer, trainable).await?;
    if let Some(attrs) = weight.attributes().filter(|_| !tf.is_check()) {
        for kind in ["regularizer", "constraint"] {
            attrs.set(&tf.vm, kind, setting_object(tf, kind, given(kind)).await?.into());
        }
        if dtype.is_some_and(DType::is_float)
            && args.get("autocast")?
            && args.get("experimental_autocast")?
        {
            attrs.set(&tf.vm, "_autocast", true.into());
        }
    }
    Ok(weight)
}

fn set_weights(tf: &Tf, args: &Args) -> Out<Value> {
    let weights = Weights::of(tf, &args[0])?;
    weights.note_restored(tf)?;
    let (weights, values) = (weights.all()?, args.get::<Vec<Value>>("weights")?);
    let name = Layer::of(tf, &args[0])?.name();
    if weights.len() != values.len() {
        let (given, expected) = (values.len(), weights.len());
        let name = if tf.has_keras3() { format!("'{name}'") } else { format!("\"{name}\"") };
        let message = format!(
            "You called `set_weights(weights)` on layer {name} with a weight list of length \
             {given}, but the layer was expecting {expected} weights."
        );
        return Err(value_error(message).into());
    }
    for (weight, value) in weights.iter().zip(&values) {
        let variable = tf.variable_of(weight)?;
        let value = tf.tensor_as(value, variable.dtype())?;
        if variable.shape().merge(value.shape()).is_none() {
            let (ours, theirs) = (tf.shape_text(variable.shape())?, tf.shape_text(value.shape())?);
            return Err(value_error(format!(
                "Layer {name} weight shape {ours} is not compatible with provided weight shape \
                 {theirs}."
            ))
            .into());
        }
        tf.assign(&variable, &value)?;
    }
    Ok(Value::None)
}

/// Freezes or thaws a layer and all the layers in it.
pub(super) fn set_trainable(vm: &Vm, this: &Value, trainable: Value) -> Res<()> {
    let tf = Tf::new(vm);
    let set = || {
        for layer in Layer::of(&tf, this)?.family()? {
            layer.set("_trainable", trainable.clone());
            if !tf.is_check() {
                layer.set("_set_inner_flags", true.into());
                layer.show_trainable()?;
            }
        }
        Ok(())
    };
    tf.settle(set())
}
