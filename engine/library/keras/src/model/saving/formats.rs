//! Which files each of Keras's formats has, what each keeps, and which version accepts which.

use tpulab_python::{
    Args, Call, ClassDef, Dict, Signal, Value,
    exceptions::{NOT_IMPLEMENTED_ERROR, OS_ERROR},
    function, value_error,
};
use tpulab_tensorflow::{Out, Tf, errors, lacks};

use super::{archive::Archive, state};
use crate::{
    config::{Registry, deserialize, entry, keywords, serialize},
    layer::Layer,
    model::sequential::SEQUENTIAL,
    settings::own,
};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Keras,
    Weights,
    Hdf5,
    /// A SavedModel's folder, or a checkpoint's prefix.
    TensorFlow,
}

impl Format {
    fn of(path: &str, asked: Option<&str>) -> Format {
        match asked {
            _ if path.ends_with(".weights.h5") => Format::Weights,
            Some("h5" | "hdf5") => Format::Hdf5,
            _ if path.ends_with(".keras") => Format::Keras,
            _ if path.ends_with(".h5") || path.ends_with(".hdf5") => Format::Hdf5,
            _ => Format::TensorFlow,
        }
    }
}

const DATA: &str = ".data-00000-of-00001";
const IN_SAVED_MODEL: &str = "/variables/variables";

static LOAD_STATUS: ClassDef = ClassDef::new(
    "tensorflow.python.checkpoint.checkpoint",
    "CheckpointLoadStatus",
    &[&[
        function!("expect_partial(self)", |_, args| Ok(args[0].clone())),
        function!("assert_existing_objects_matched(self)", |_, args| Ok(args[0].clone())),
    ]],
);

fn write_checkpoint(tf: &Tf, prefix: &str, archive: &Archive) -> Out<()> {
    let files = tf.vm.files()?;
    files.put(&format!("{prefix}.index"), [].into())?;
    Ok(files.put(&format!("{prefix}{DATA}"), archive.to_bytes()?)?)
}

pub(super) fn save_weights(model: &Layer, path: &str, asked: Option<&str>) -> Out<()> {
    let format = Format::of(path, asked);
    if model.has_keras3() && format != Format::Weights {
        return Err(value_error(format!(
            "The filename must end in `.weights.h5`. Received: filepath={path}"
        ))
        .into());
    }
    if !model.is_built() && (model.has_keras3() || model.value().is_instance(&SEQUENTIAL)) {
        return Err(value_error(
            "You are saving a model that has not yet been built. Try building the model first by \
             calling it on some data or by using `build()`.",
        )
        .into());
    }
    let archive = state::capture(model, String::new(), format != Format::Hdf5)?;
    if format != Format::TensorFlow {
        return Ok(model.vm.write_file(path, archive.to_bytes()?)?);
    }
    let name = path.rsplit('/').next().unwrap_or(path);
    let latest =
        format!("model_checkpoint_path: \"{name}\"\nall_model_checkpoint_paths: \"{name}\"\n");
    model.vm.files()?.put(
        &format!("{}checkpoint", path.strip_suffix(name).unwrap_or_default()),
        latest.as_bytes().into(),
    )?;
    write_checkpoint(model, path, &archive)
}

pub(super) async fn save_model(
    model: &Layer,
    path: &str,
    asked: Option<&str>,
    with_optimizer: bool,
) -> Out<()> {
    let (tf, format) = (&**model, Format::of(path, asked));
    if tf.has_keras3() && Format::of(path, None) == Format::TensorFlow {
        return Err(value_error(match asked {
            Some(format) => format!(
                "The `save_format` argument is deprecated in Keras 3. Please remove this \
                 argument and pass a file path with either `.keras` or `.h5` extension.Received: \
                 save_format={format}"
            ),
            None => format!(
                "Invalid filepath extension for saving. Please add either a `.keras` extension \
                 for the native Keras format (recommended) or a `.h5` extension. Use \
                 `model.export(filepath)` if you want to export a SavedModel for use with \
                 TFLite/TFServing/etc. Received: filepath={path}."
            ),
        })
        .into());
    }
    if format == Format::Hdf5
        && !tf.has_keras3()
        && model.network().is_none()
        && !model.value().is_instance(&SEQUENTIAL)
    {
        let message = "Saving the model to HDF5 format requires the model to be a Functional \
            model or a Sequential model. It does not work for subclassed models.";
        return Err(Signal::Error(&NOT_IMPLEMENTED_ERROR, message.into()).into());
    }
    let compiled = model.compiled().ok().filter(|_| with_optimizer || format == Format::Keras);
    let compiled = compiled.filter(|_| !model.object.class.overrides("compile")).map(|compiled| {
        Value::record(
            compiled
                .arguments
                .iter()
                .cloned()
                .chain([("optimizer", own(&model.value(), "optimizer"))]),
        )
    });
    // A SavedModel holds the computation of custom layers, and so needs no custom objects.
    let classes = model
        .family()?
        .into_iter()
        .map(|layer| layer.object.class.clone())
        .filter(|class| class.def.is_none());
    let classes = Value::record(classes.map(|class| (class.name.clone(), Value::Class(class))));
    let config = Value::record([
        ("model", serialize(tf, &model.value()).await?),
        ("compile", serialize(tf, &compiled.into()).await?),
        ("classes", (format == Format::TensorFlow).then(|| Registry::keep(tf, classes)).into()),
    ]);
    let config = tf.vm.str(&json(tf, "dumps", config).await?).await?;
    let archive = state::capture(model, config, true)?;
    if format != Format::TensorFlow {
        if format == Format::Hdf5
            && let Some((folder, _)) = path.rsplit_once('/')
        {
            tf.vm.files()?.make_folders(folder);
        }
        return Ok(tf.vm.write_file(path, archive.to_bytes()?)?);
    }
    let (files, folder) = (tf.vm.files()?, path.trim_end_matches('/'));
    files.make_folders(&format!("{folder}/assets"));
    for name in ["saved_model", "keras_metadata", "fingerprint"] {
        files.put(&format!("{folder}/{name}.pb"), [].into())?;
    }
    write_checkpoint(tf, &format!("{folder}{IN_SAVED_MODEL}"), &archive)
}

async fn json(tf: &Tf, function: &str, argument: Value) -> Out<Value> {
    Ok(tf
        .vm
        .call(&tf.vm.import(&format!("json.{function}"))?.unwrap_or_default(), [argument])
        .await?)
}

/// Reads a file, a SavedModel's folder or a checkpoint. Fails with `missing` if there is none.
fn read(tf: &Tf, path: &str, missing: Signal) -> Out<Archive> {
    let (files, stem) = (tf.vm.files()?, path.trim_end_matches('/'));
    let places =
        [path.to_owned(), format!("{stem}{DATA}"), format!("{stem}{IN_SAVED_MODEL}{DATA}")];
    let bytes = places
        .iter()
        .find_map(|place| files.get(place))
        .ok_or_else(|| tf.vm.missing_file(path, missing))?;
    Archive::from_bytes(&bytes)
}

pub(super) fn load_weights(
    model: &Layer,
    path: &str,
    by_name: bool,
    skips_mismatch: bool,
) -> Out<Value> {
    let (tf, format) = (&**model, Format::of(path, None));
    if tf.has_keras3() && format == Format::TensorFlow {
        return Err(value_error(format!(
            "File format not supported: filepath={path}. Keras 3 only supports V3 `.keras` \
             files, `.weights.h5` files, legacy H5 format files (`.h5` extension), or Orbax \
             checkpoints."
        ))
        .into());
    }
    if by_name && format != Format::Hdf5 && tf.has_keras3() {
        return Err(value_error(format!(
            "`by_name` only supports loading legacy '.h5' or '.hdf5' files. Received: {path}"
        ))
        .into());
    }
    let missing = match format {
        Format::TensorFlow => Signal::Error(
            &errors::NOT_FOUND,
            format!(
                "Unsuccessful TensorSliceReader constructor: Failed to find any matching files \
                 for {path}"
            ),
        ),
        _ => tf.vm.no_such_file(path),
    };
    let archive = read(tf, path, missing)?;
    if !model.is_built() {
        return Err(match (tf.has_keras3(), format) {
            (true, _) => value_error(
                "You are loading weights into a model that has not yet been built. Try building \
                 the model first by calling it on some data or by using `build()`.",
            )
            .into(),
            (false, Format::Hdf5) => value_error(
                "Unable to load weights saved in HDF5 format into a subclassed Model which has \
                 not created its variables yet. Call the Model first, then load the weights.",
            )
            .into(),
            _ => lacks("loading weights into a model that is built later"),
        });
    }
    state::restore_layers(
        model,
        &archive.layers,
        by_name && format == Format::Hdf5,
        skips_mismatch,
    )?;
    if format != Format::Hdf5 {
        state::restore_optimizer(model, &archive.optimizer, format == Format::TensorFlow)?;
    }
    Ok((format == Format::TensorFlow).then(|| tf.vm.object_with(&LOAD_STATUS, [])).into())
}

pub(super) async fn load_model(tf: &Tf, args: &Args) -> Out<Value> {
    let path = &*args["filepath"].path()?;
    let format = Format::of(path, None);
    let missing = match (tf.has_keras3(), format) {
        (true, Format::TensorFlow) => {
            return Err(value_error(format!(
                "File format not supported: filepath={path}. Keras 3 only supports V3 `.keras` \
                 files, legacy H5 format files (`.h5` extension). Note that the legacy \
                 SavedModel format is not supported by `load_model()` in Keras 3."
            ))
            .into());
        }
        (true, Format::Keras) => value_error(format!(
            "File not found: filepath={path}. Please ensure the file is an accessible `.keras` \
             zip file."
        )),
        (true, _) => tf.vm.no_such_file(path),
        (false, _) => Signal::Error(&OS_ERROR, format!("No file or directory found at {path}")),
    };
    let archive = read(tf, path, missing)?;
    if archive.config.is_empty() {
        return Err(value_error(format!("No model config found in the file at {path}.")).into());
    }
    let config = json(tf, "loads", archive.config.as_str().into()).await?;
    if format == Format::Keras && args.get("safe_mode")? && has_lambda(&archive.config) {
        return Err(value_error(
            "Requested the deserialization of a `Lambda` layer with a Python `lambda` inside it. \
             This carries a potential risk of arbitrary code execution and thus it is disallowed \
             by default. If you trust the source of the saved model, you can pass \
             `safe_mode=False` to the loading function in order to allow `Lambda` layer loading.",
        )
        .into());
    }
    let objects = deserialize(tf, &entry(&config, "classes")?, &Value::None)
        .await?
        .to::<Option<Dict>>()?
        .unwrap_or_default()
        .copy();
    for (name, object) in
        args.get::<Option<Dict>>("custom_objects")?.unwrap_or_default().entries()?
    {
        objects.insert(&tf.vm, name, object)?;
    }
    let objects = &Value::Dict(objects);
    let value = match tf.settle(deserialize(tf, &entry(&config, "model")?, objects).await) {
        // Only Keras 2's older formats call an unknown class a `ValueError`.
        Err(Signal::Error(_, message))
            if format == Format::Keras && message.starts_with("Unknown layer") =>
        {
            let class = message.split('\'').nth(1).unwrap_or_default();
            return Err(tpulab_python::type_error(format!(
                "Could not locate class '{class}'. Make sure custom classes are decorated with \
                 `@keras.saving.register_keras_serializable()`."
            ))
            .into());
        }
        value => value?,
    };
    let (model, compiled) = (Layer::of(tf, &value)?, entry(&config, "compile")?);
    state::restore_layers(&model, &archive.layers, false, false)?;
    if args.get("compile")? && !compiled.is_none() {
        let call: Call = keywords(&deserialize(tf, &compiled, objects).await?)?;
        tf.vm.call_method(&value, "compile", call).await?;
        state::restore_optimizer(&model, &archive.optimizer, true)?;
    }
    Ok(value)
}

/// A config keeps a lambda by reference.
fn has_lambda(config: &str) -> bool {
    config.contains("\"function\": {\"class_name\": \"__kept__\"")
}
