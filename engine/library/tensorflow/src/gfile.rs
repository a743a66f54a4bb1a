//! `tf.io.gfile`. The notebook's own process serves it, so any path will do.

use std::rc::Rc;

use tpulab_python::{Args, Call, List, Member, ModuleDef, Value, absolute_path};

use crate::{
    Out, Tf, errors,
    files::{matching_files, not_found, path_of},
    raise, tf,
};

pub(crate) static GFILE: ModuleDef = ModuleDef {
    name: "tensorflow.io.gfile",
    members: &[&[
        tf!("glob(pattern)", |tf, args| {
            if tf.is_check() {
                // The pattern stands for the paths that match it: they are as local as it is.
                return Ok(Value::List(List::inexact(vec![args[0].clone()])));
            }
            let mut found = Vec::new();
            for pattern in args[0].to::<Vec<Value>>().unwrap_or_else(|_| vec![args[0].clone()]) {
                let pattern = path_of(tf, &pattern)?;
                let paths = matching_files(tf, &pattern)?;
                if paths.is_empty() && pattern.contains("://") {
                    return Err(tf.missing_file(&pattern, not_found(&pattern)));
                }
                found.extend(paths.into_iter().map(Value::from));
            }
            Ok(Value::list(found))
        }),
        Member::run_only(&[
            tf!("GFile(name, mode='r')", async open),
            tf!("exists(path)", |tf, args| Ok(exists(tf, &path_of(tf, &args[0])?)?.into())),
            tf!("isdir(path)", |tf, args| Ok(tf
                .vm
                .files()?
                .is_folder(&path_of(tf, &args[0])?)
                .into())),
            tf!("makedirs(path)", |tf, args| {
                tf.vm.files()?.make_folders(&path_of(tf, &args[0])?);
                Ok(Value::None)
            }),
            Member::Alias("mkdir", "makedirs"),
            tf!("listdir(path)", |tf, args| {
                let folder = absolute_path(&existing(tf, &args[0])?);
                let paths = tf.vm.files()?.under(&folder);
                let names = paths.iter().map(|path| path[folder.len()..].trim_start_matches('/'));
                Ok(Value::list(names.filter(|name| !name.contains('/')).map(Value::from)))
            }),
            tf!("remove(path)", |tf, args| {
                tf.vm.files()?.remove(&existing(tf, &args[0])?);
                Ok(Value::None)
            }),
            Member::Alias("rmtree", "remove"),
            tf!("copy(src, dst, overwrite=False)", copy),
            tf!("rename(src, dst, overwrite=False)", |tf, args| {
                copy(tf, args)?;
                tf.vm.files()?.remove(&path_of(tf, &args[0])?);
                Ok(Value::None)
            }),
            tf!("join(path, *paths)", |tf, args| {
                let mut joined = path_of(tf, &args[0])?;
                for part in args.rest()? {
                    let part = path_of(tf, part)?;
                    joined = if part.starts_with('/') || joined.is_empty() {
                        part
                    } else {
                        format!("{}/{part}", joined.trim_end_matches('/'))
                    };
                }
                Ok(joined.into())
            }),
        ]),
    ]],
};

fn exists(tf: &Tf, path: &str) -> Out<bool> {
    let files = tf.vm.files()?;
    Ok(files.is_file(path) || files.is_folder(path))
}

fn existing(tf: &Tf, path: &Value) -> Out<String> {
    let path = path_of(tf, path)?;
    if exists(tf, &path)? { Ok(path) } else { Err(tf.missing_file(&path, not_found(&path))) }
}

fn copy(tf: &Tf, args: &Args) -> Out<Value> {
    let (contents, target) =
        (tf.read_bytes(&path_of(tf, &args["src"])?)?, path_of(tf, &args["dst"])?);
    if exists(tf, &target)? && !args.get::<bool>("overwrite")? {
        return Err(raise(&errors::ALREADY_EXISTS, "file already exists"));
    }
    Ok(tf.write_bytes(&target, &contents)?.into())
}

async fn open(tf: &Tf, args: &Args) -> Out<Value> {
    let (path, mode) = (path_of(tf, &args["name"])?, args.get::<Rc<str>>("mode")?);
    if mode.starts_with('r') {
        tf.read_bytes(&path)?;
    } else if !exists(tf, &path)? {
        tf.write_bytes(&path, &[])?;
    }
    let builtins = tf.vm.module(&tpulab_python::BUILTINS);
    Ok(tf.vm.call_method(&builtins, "open", Call::new([path.into(), mode.into()])).await?)
}
