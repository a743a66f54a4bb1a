//! Saving and loading models and weights. A check only tells the rules which paths are used.

mod archive;
mod formats;
mod state;

use tpulab_python::{Args, Member, Span, Value};
use tpulab_tensorflow::{Out, Tf, names_no_io_device, tf};

use crate::layer::{Layer, Weights};

pub(super) static MEMBERS: &[Member] = &[
    Member::run_only(&[
        tf!("save(self, filepath, overwrite=True, *, save_format=None, include_optimizer=True, \
            options=None)", async save),
        tf!(
            "load_weights(self, filepath, skip_mismatch=False, by_name=False, options=None)",
            load_weights
        ),
        // The rules have judged a `ModelCheckpoint`'s path when `fit` began.
        tf!("_save_checkpoint(self, filepath, is_weights_only)", async save_checkpoint),
    ]),
    tf!("save(self, filepath, *args, save_format=None, options=None, **kwargs)", note_path),
    tf!(
        "save_weights(self, filepath, overwrite=True, save_format=None, options=None)",
        save_weights
    ),
    tf!("load_weights(self, filepath, *args, options=None, **kwargs)", |tf, args| {
        Weights::of(tf, &args[0])?.note_restored(tf)?;
        note_path(tf, args)
    }),
];

/// Those of both `keras.models` and `keras.saving`.
pub(crate) static FUNCTIONS: &[Member] = &[Member::run_only(&[
    tf!("save_model(model, filepath, overwrite=True, *, save_format=None, \
        include_optimizer=True, options=None)", async save),
    tf!("load_model(filepath, custom_objects=None, compile=True, safe_mode=True, *, options=None)", async formats::load_model),
])];

fn note_path(tf: &Tf, args: &Args) -> Out<Value> {
    let is_own_format = args
        .find("save_format")
        .is_none_or(|given| given.is_none() || given.as_str() == Some("tf"));
    if is_own_format && args.find("options").is_none_or(names_no_io_device) {
        Layer::of(tf, &args[0])?.use_checkpoint(tf, &args["filepath"], None)?;
    }
    Ok(Value::None)
}

/// The model and the path of a call that writes a file.
fn destination(tf: &Tf, args: &Args) -> Out<(Layer, std::rc::Rc<str>)> {
    let (path, files) = (args["filepath"].path()?, tf.vm.files()?);
    if !args.get::<bool>("overwrite")? && (files.is_file(&path) || files.is_folder(&path)) {
        return Err(tpulab_tensorflow::lacks("asking whether to overwrite a file"));
    }
    Ok((Layer::of(tf, &args[0])?, path))
}

async fn save(tf: &Tf, args: &Args) -> Out<Value> {
    note_path(tf, args)?;
    let (model, path) = destination(tf, args)?;
    formats::save_model(&model, &path, args["save_format"].as_str(), args.get("include_optimizer")?)
        .await
        .map(Value::from)
}

fn save_weights(tf: &Tf, args: &Args) -> Out<Value> {
    note_path(tf, args)?;
    if !tf.is_check() {
        let (model, path) = destination(tf, args)?;
        formats::save_weights(&model, &path, args["save_format"].as_str())?;
    }
    Ok(Value::None)
}

async fn save_checkpoint(tf: &Tf, args: &Args) -> Out<Value> {
    let (model, path) = (Layer::of(tf, &args[0])?, args["filepath"].path()?);
    match args.get("is_weights_only")? {
        true => formats::save_weights(&model, &path, None),
        false => formats::save_model(&model, &path, None, true).await,
    }
    .map(Value::from)
}

fn load_weights(tf: &Tf, args: &Args) -> Out<Value> {
    note_path(tf, args)?;
    formats::load_weights(
        &Layer::of(tf, &args[0])?,
        &args["filepath"].path()?,
        args.get("by_name")?,
        args.get("skip_mismatch")?,
    )
}

impl Layer {
    /// Python itself writes the HDF5 and `.keras` formats. TensorFlow's own is written where the
    /// variables live.
    pub(super) fn use_checkpoint(&self, tf: &Tf, path: &Value, chosen_at: Option<Span>) -> Out<()> {
        let is_for_python =
            |path: &str| [".h5", ".hdf5", ".keras"].iter().any(|ending| path.ends_with(ending));
        if self.home().is_tpu() && path.as_str().is_some_and(|path| !is_for_python(path)) {
            tf.use_file(path, chosen_at)
        } else {
            Ok(())
        }
    }
}
