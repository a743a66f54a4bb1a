//! TensorFlow's way to files. It tells the rules which local paths its runtime is asked for.

use std::rc::Rc;

use tpulab_events::Event;
use tpulab_python::{Args, Member, ModuleDef, Span, Value, absolute_path};
use tpulab_tensor::{Array, DType, Effect, Spec};

use crate::{
    Fault, Out, Tf,
    checkpoint::options,
    errors,
    kernel::{Kernel, bytes_of, text_of},
    lacks, op, raise, tf,
};

pub(crate) static OF_IO: &[Member] = &[
    op!("read_file(filename, name=None)", |tf, args| {
        if !tf.is_tracing() {
            tf.use_file(&args["filename"], None)?;
        }
        let (path, spec) = (tf.tensor(&args["filename"])?, Spec::new(DType::String, Vec::new()));
        if tf.is_check() {
            return tf.opaque_op("ReadFile", &[&path], spec);
        }
        let read = |tf: &Tf, path: &[Array]| {
            Ok(vec![Array::scalar_string(&tf.read_bytes(&text_of(&path[0])?)?)])
        };
        Kernel::new(tf, "ReadFile", vec![spec], read)
            .with_effect(Effect::Varies)
            .apply_one(&[&path])
    }),
    Member::run_only(&[
        tf!("write_file(filename, contents, name=None)", |tf, args| {
            let inputs = [&tf.tensor(&args[0])?, &tf.tensor(&args[1])?];
            tf.stateful_kernel("WriteFile", &inputs, Vec::new(), |tf, arrays| {
                tf.vm.files()?.put(&text_of(&arrays[0])?, bytes_of(&arrays[1])?)?;
                Ok(Vec::new())
            })?;
            Ok(Value::None)
        }),
        Member::Class(&crate::proto::records::WRITER),
    ]),
    Member::Module("gfile", &crate::gfile::GFILE),
];

pub(crate) static SAVED_MODEL: ModuleDef = ModuleDef {
    name: "tensorflow.saved_model",
    members: &[&[
        Member::Class(&options::OF_SAVE),
        Member::Class(&options::OF_LOAD),
        tf!("save(obj, export_dir, signatures=None, options=None)", |tf, args| {
            announce_transfer(tf, &args[1], args)?;
            Err(lacks("SavedModel files"))
        }),
    ]],
};

/// Options can route the transfer through the notebook's own machine.
pub(crate) fn announce_transfer(tf: &Tf, path: &Value, args: &Args) -> Out<()> {
    if options::names_no_io_device(&args["options"]) { tf.use_file(path, None) } else { Ok(()) }
}

/// A path given as a string, as bytes, as a tensor or as a `pathlib.Path`.
pub(crate) fn path_of(tf: &Tf, path: &Value) -> Out<String> {
    match path {
        Value::Str(text) => Ok(text.to_string()),
        Value::Object(object) if object.class.has("__fspath__") => {
            Ok(tf.vm.run_now(tf.vm.str(path))?)
        }
        _ => text_of(&tf.array(path)?),
    }
}

/// The paths that a pattern with `*`, `?` and `[...]` matches, in order.
pub(crate) fn matching_files(tf: &Tf, pattern: &str) -> Out<Vec<String>> {
    let fixed = &pattern[..pattern.find(['*', '?', '[']).unwrap_or(pattern.len())];
    let (folder, rest) = pattern.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1));
    let wildcards = [
        (r"\*", "[^/]*"),
        (r"\?", "[^/]"),
        (r"\[", "["),
        (r"\]", "]"),
        (r"\-", "-"),
        (r"[\^", "[^"),
    ];
    let expression =
        wildcards.iter().fold(regex_lite::escape(rest), |text, (from, to)| text.replace(from, to));
    let expression = regex_lite::Regex::new(&format!("^{expression}$"))
        .map_err(|_| lacks("this pattern of files"))?;
    let root = absolute_path(folder).trim_end_matches('/').len() + 1;
    let paths = tf.vm.files()?.under(folder);
    tf.vm.spend(paths.len() as u64)?;
    let inside =
        paths.iter().filter_map(|path| path.get(root..)).filter(|path| expression.is_match(path));
    let folder = if folder.is_empty() && fixed != pattern { "./" } else { folder };
    Ok(inside.map(|path| format!("{folder}{path}")).collect())
}

pub(crate) fn not_found(path: &str) -> Fault {
    raise(&errors::NOT_FOUND, format!("{path}; No such file or directory"))
}

/// The first of `paths` that is known to be on the notebook's own machine.
pub(crate) fn local_path(paths: &Value) -> Option<String> {
    let candidates = match paths {
        Value::List(list) => list.candidates(),
        Value::Tuple(items) => items.to_vec(),
        _ => vec![paths.clone()],
    };
    let path = candidates.first()?.to::<Rc<str>>().ok()?;
    (!path.is_empty() && !path.contains("://")).then(|| path.to_string())
}

impl Tf {
    pub(crate) fn read_bytes(&self, path: &str) -> Out<Rc<[u8]>> {
        self.vm.files()?.get(path).ok_or_else(|| self.missing_file(path, not_found(path)))
    }

    /// Its folder must exist, unless it is in a bucket.
    pub(crate) fn write_bytes(&self, path: &str, bytes: &[u8]) -> Out<()> {
        let files = self.vm.files()?;
        if !path.contains("://") && !files.is_folder(&format!("{path}/..")) {
            return Err(not_found(path));
        }
        Ok(files.put(path, bytes.into())?)
    }

    pub(crate) fn missing_file(&self, path: &str, error: Fault) -> Fault {
        match error {
            Fault::Signal(signal) => self.vm.missing_file(path, signal).into(),
            other => other,
        }
    }

    /// Whether TensorFlow's ops now go to the connected cluster. Only on a TPU Node is that another
    /// machine, which is for the rules to say: they judge one event for several targets.
    pub(crate) fn is_on_cluster(&self) -> bool {
        self.is_connected().unwrap_or(false) && !self.is_placed_locally()
    }

    /// TensorFlow's runtime reads or writes `path`, perhaps for a `ModelCheckpoint` that was made at `checkpoint_callback`.
    pub fn use_file(&self, path: &Value, checkpoint_callback: Option<Span>) -> Out<()> {
        let Some(path) = local_path(path) else { return Ok(()) };
        self.emit(&Event::LocalFileUsed {
            path: &path,
            is_on_cluster: self.is_on_cluster(),
            checkpoint_callback,
        })
    }
}
