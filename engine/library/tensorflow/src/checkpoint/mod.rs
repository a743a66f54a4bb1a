//! `tf.train`: checkpoints of the variables that an object leads to. The files have TensorFlow's
//! names, but a format of their own.

mod graph;
pub(crate) mod options;

use std::rc::Rc;

use tpulab_python::{
    Args, ClassDef, Member, ModuleDef, Value, exceptions::ASSERTION_ERROR, function,
};
use tpulab_tensor::DType;

use self::graph::{Restoration, Status};
use crate::{
    Out, Tf,
    files::{announce_transfer, path_of},
    lost, raise, tf,
};

pub(crate) static TRAIN: ModuleDef = ModuleDef {
    name: "tensorflow.train",
    members: &[&[
        Member::Class(&CHECKPOINT),
        Member::Class(&MANAGER),
        Member::Class(&options::OF_CHECKPOINT),
        Member::run_only(crate::proto::messages::MESSAGES),
        Member::run_only(&[tf!(
            "latest_checkpoint(checkpoint_dir, !latest_filename=None)",
            |tf, args| { Ok(listed(tf, &path_of(tf, &args[0])?)?.pop().into()) }
        )]),
    ]],
};

static CHECKPOINT: ClassDef = ClassDef::new(
    "tensorflow.train",
    "Checkpoint",
    &[&[
        tf!("__init__(self, root=None, **kwargs)", |tf, args| {
            if !tf.is_check() {
                let attributes = &args.object()?.attrs;
                args.extra
                    .keywords
                    .iter()
                    .for_each(|(name, value)| attributes.set(&tf.vm, name, value.clone()));
                attributes.set(&tf.vm, "root", args["root"].clone());
                let counter = tf.new_variable(
                    &tf.scalar(DType::I64, 0.0),
                    "save_counter",
                    false,
                    args.object()?,
                )?;
                attributes.set(&tf.vm, "save_counter", counter);
            }
            Ok(Value::None)
        }),
        tf!("save(self, file_prefix, options=None)", |tf, args| {
            let prefix = destination(tf, &args[1], args)?;
            let path = format!("{prefix}-{}", count_save(tf, &args[0])?);
            graph::write(tf, &args[0], &path)?;
            list(
                tf,
                prefix.rsplit_once('/').map_or(".", |(folder, _)| folder),
                std::slice::from_ref(&path),
            )?;
            Ok(path.into())
        }),
        tf!("write(self, file_prefix, options=None)", |tf, args| {
            let path = destination(tf, &args[1], args)?;
            graph::write(tf, &args[0], &path)?;
            Ok(path.into())
        }),
        tf!("restore(self, save_path, options=None)", |tf, args| {
            let path = (tf.is_check() || !args[1].is_none())
                .then(|| destination(tf, &args[1], args))
                .transpose()?;
            restore(tf, &args[0], path.as_deref())
        }),
        Member::Alias("read", "restore"),
    ]],
);

static STATUS: ClassDef = ClassDef::new(
    "tensorflow.train",
    "CheckpointLoadStatus",
    &[&[
        function!("expect_partial(self)", |_, args| Ok(args[0].clone())),
        tf!("assert_consumed(self)", |tf, args| require(
            tf,
            args,
            Restoration::is_consumed,
            "Unresolved object in checkpoint"
        )),
        tf!("assert_existing_objects_matched(self)", |tf, args| {
            require(
                tf,
                args,
                Restoration::covers_all,
                "Found Python objects that were not bound to checkpointed values",
            )
        }),
    ]],
);

fn require(
    tf: &Tf,
    args: &Args,
    holds: fn(&Restoration, &Tf) -> Out<bool>,
    message: &str,
) -> Out<Value> {
    let restoration = args[0].payload::<Status>();
    let restoration = restoration.ok_or_else(|| {
        raise(
            &ASSERTION_ERROR,
            "No checkpoint specified (save_path=None); nothing is being restored.",
        )
    })?;
    if holds(&restoration.0, tf)? {
        Ok(args[0].clone())
    } else {
        Err(raise(&ASSERTION_ERROR, message))
    }
}

static MANAGER: ClassDef = ClassDef::new(
    "tensorflow.train",
    "CheckpointManager",
    &[&[
        tf!(
            "__init__(self, checkpoint, directory, max_to_keep, \
             ~keep_checkpoint_every_n_hours=None, checkpoint_name='ckpt', ~step_counter=None, \
             ~checkpoint_interval=None, ~init_fn=None)",
            crate::ops::io::store_arguments
        ),
        tf!(
            "save(self, checkpoint_number=None, check_interval=True, options=None)",
            save_and_prune
        ),
        Member::run_only(&[
            crate::getter!("checkpoints", |tf, this| Ok(Value::list(
                kept(tf, this)?.into_iter().map(Value::from)
            ))),
            crate::getter!("latest_checkpoint", |tf, this| Ok(kept(tf, this)?.pop().into())),
            tf!("restore_or_initialize(self)", |tf, args| {
                let latest = kept(tf, &args[0])?.pop();
                restore(tf, &tf.vm.plain_attr(&args[0], "checkpoint")?, latest.as_deref())?;
                Ok(latest.into())
            }),
        ]),
    ]],
);

/// A check goes no further than to tell the rules.
fn destination(tf: &Tf, path: &Value, args: &Args) -> Out<String> {
    announce_transfer(tf, path, args)?;
    if tf.is_check() { Err(lost()) } else { path_of(tf, path) }
}

fn count_save(tf: &Tf, checkpoint: &Value) -> Out<i64> {
    let counter = tf.vm.plain_attr(checkpoint, "save_counter")?;
    tf.assign_add(&tf.variable_of(&counter)?, &tf.scalar(DType::I64, 1.0))?;
    Ok(counter.to()?)
}

fn restore(tf: &Tf, checkpoint: &Value, path: Option<&str>) -> Out<Value> {
    Ok(match path {
        Some(path) => tf.vm.object(&STATUS, Status(Restoration::begin(tf, checkpoint, path)?)),
        None => tf.vm.object_with(&STATUS, []),
    })
}

const LISTED: &str = "all_model_checkpoint_paths: \"";

/// Writes the file that names a folder's checkpoints, oldest first.
fn list(tf: &Tf, folder: &str, paths: &[String]) -> Out<()> {
    let names = Vec::from_iter(paths.iter().filter_map(|path| path.rsplit('/').next()));
    let all: String = names.iter().flat_map(|name| [LISTED, name, "\"\n"]).collect();
    let text = format!("model_checkpoint_path: \"{}\"\n{all}", names.last().unwrap_or(&""));
    Ok(tf.vm.files()?.put(&format!("{folder}/checkpoint"), text.as_bytes().into())?)
}

fn listed(tf: &Tf, folder: &str) -> Out<Vec<String>> {
    let folder = folder.trim_end_matches('/');
    let file = tf.vm.files()?.get(&format!("{folder}/checkpoint")).unwrap_or_default();
    let path =
        |line: &str| Some(format!("{folder}/{}", line.strip_prefix(LISTED)?.trim_end_matches('"')));
    Ok(String::from_utf8_lossy(&file).lines().filter_map(path).collect())
}

fn kept(tf: &Tf, manager: &Value) -> Out<Vec<String>> {
    listed(tf, &path_of(tf, &tf.vm.plain_attr(manager, "directory")?)?)
}

fn save_and_prune(tf: &Tf, args: &Args) -> Out<Value> {
    let setting = |name| tf.vm.plain_attr(&args[0], name);
    let folder = destination(tf, &setting("directory")?, args)?;
    let (checkpoint, name) = (setting("checkpoint")?, setting("checkpoint_name")?.to::<Rc<str>>()?);
    let number =
        args.get::<Option<i64>>("checkpoint_number")?.unwrap_or(count_save(tf, &checkpoint)?);
    let path = format!("{}/{name}-{number}", folder.trim_end_matches('/'));
    graph::write(tf, &checkpoint, &path)?;
    let mut paths = listed(tf, &folder)?;
    paths.retain(|other| *other != path);
    paths.push(path.clone());
    let spare = setting("max_to_keep")?
        .to::<Option<usize>>()?
        .map_or(0, |most| paths.len().saturating_sub(most));
    for file in paths.drain(..spare).flat_map(|old| graph::files_of(&old)) {
        tf.vm.files()?.remove(&file);
    }
    list(tf, &folder, &paths)?;
    Ok(path.into())
}
