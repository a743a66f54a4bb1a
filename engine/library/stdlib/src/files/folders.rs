//! The functions of `os` and `os.path` that look at files and folders.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{
    Args, BoxFuture, ClassDef, Iterate, List, Member, Next, Res, Value, Vm, WORKING_FOLDER,
    absolute_path, exceptions::OS_ERROR, function,
};

use super::{children, descendants, missing};
use crate::os::{joined, split};

/// What ext4 reports.
const FOLDER_SIZE: usize = 4096;

pub(crate) const OS: &[Member] = &[
    // As in Colab.
    function!("cpu_count()", |_, _| Ok(Value::Int(2))),
    function!("getcwd()", |_, _| Ok(WORKING_FOLDER.into())),
    function!("listdir(path='.')", |vm, args| {
        Ok(Value::list(children(vm, &args[0].path()?)?.into_iter().map(Value::from)))
    }),
    function!("walk(top, ~topdown=True, ~onerror=None, followlinks=False)", |_, args| {
        let pending = RefCell::new(vec![args[0].path()?.to_string()]);
        Ok(Value::iterator(Walk { pending, last: RefCell::default() }))
    }),
    function!("remove(path)", |vm, args| remove_file(vm, &args[0].path()?)),
    Member::Alias("unlink", "remove"),
    function!("rmdir(path)", remove_folder),
    function!("rename(src, dst)", |vm, args| rename(vm, &args[0].path()?, &args[1].path()?)),
    Member::Alias("replace", "rename"),
    function!("stat(path)", status),
    function!("close(fd)", |_, args| match args[0].is_instance(&super::tempfile::DESCRIPTOR) {
        true => Ok(Value::None),
        false => Err(tpulab_python::not_emulated("file descriptors")),
    }),
    function!("makedirs(name, mode=511, exist_ok=False)", |vm, args| make_folder(
        vm,
        &args[0].path()?,
        true,
        args[2].to()?
    )),
    function!("mkdir(path, mode=511)", |vm, args| make_folder(vm, &args[0].path()?, false, false)),
    function!("fspath(path)", |_, args| args[0].path().map(Value::from)),
    Member::Constant("curdir", |_| Ok(".".into())),
    Member::Constant("pardir", |_| Ok("..".into())),
    Member::Constant("pathsep", |_| Ok(":".into())),
];

pub(crate) const PATH: &[Member] = &[
    function!("exists(path)", exists),
    function!("isfile(path)", is_file),
    function!("isdir(path)", is_folder),
    function!("getsize(filename)", |vm, args| size(vm, &args[0].path()?).map(Value::from)),
    function!("abspath(path)", |_, args| Ok(absolute_path(&args[0].path()?).into())),
    Member::Alias("realpath", "abspath"),
    function!("relpath(path, start='.')", relative),
    function!("expanduser(path)", |_, args| Ok(expand_user(&args[0].path()?).into())),
];

static STATUS: ClassDef = ClassDef::new("os", "stat_result", &[]);

pub(super) fn exists(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(vm.files()?.exists(&args[0].path()?).into())
}

pub(super) fn is_file(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(vm.files()?.is_file(&args[0].path()?).into())
}

pub(super) fn is_folder(vm: &Vm, args: &Args) -> Res<Value> {
    let path = args[0].path()?;
    Ok((!path.is_empty() && vm.files()?.is_folder(&path)).into())
}

fn size(vm: &Vm, path: &str) -> Res<usize> {
    if vm.files()?.is_folder(path) { Ok(FOLDER_SIZE) } else { Ok(vm.read_file(path)?.len()) }
}

pub(super) fn status(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(vm.object_with(&STATUS, [("st_size", size(vm, &args[0].path()?)?.into())]))
}

/// The user is root, as in Colab.
pub(super) fn expand_user(path: &str) -> String {
    let rest = path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
    rest.map_or_else(|| path.into(), |rest| format!("/root{rest}"))
}

fn relative(_: &Vm, args: &Args) -> Res<Value> {
    let (path, start) = (absolute_path(&args[0].path()?), absolute_path(&args[1].path()?));
    let [path, start] =
        [&path, &start].map(|path| Vec::from_iter(path.split('/').filter(|part| !part.is_empty())));
    let shared = path.iter().zip(&start).take_while(|(ours, theirs)| ours == theirs).count();
    let parts = [&vec![".."; start.len() - shared], &path[shared..]].concat();
    Ok(if parts.is_empty() { ".".into() } else { parts.join("/").into() })
}

pub(super) fn make_folder(vm: &Vm, path: &str, parents: bool, exist_ok: bool) -> Res<Value> {
    let files = vm.files()?;
    if files.is_file(path) || files.exists(path) && !exist_ok {
        return Err(vm.file_exists(path));
    }
    if path.is_empty() || !parents && !files.is_folder(split(&absolute_path(path))[0]) {
        return Err(vm.no_such_file(path));
    }
    vm.reserve(path.len() as u64, path.split('/').count())?;
    files.make_folders(path);
    Ok(Value::None)
}

pub(super) fn remove_file(vm: &Vm, path: &str) -> Res<Value> {
    vm.read_file(path)?;
    vm.files()?.remove(path);
    Ok(Value::None)
}

pub(super) fn remove_folder(vm: &Vm, args: &Args) -> Res<Value> {
    let path = args[0].path()?;
    if !descendants(vm, &path)?.is_empty() {
        return Err(vm.os_error(&OS_ERROR, 39, "Directory not empty", &path));
    }
    vm.files()?.remove(&path);
    Ok(Value::None)
}

pub(super) fn copy_tree(vm: &Vm, source: &str, target: &str) -> Res<()> {
    let (files, paths) = (vm.files()?, descendants(vm, source)?);
    files.make_folders(target);
    for path in paths {
        let (from, to) = (joined(source, &path), joined(target, &path));
        match files.is_file(&from) {
            true => files.put(&to, vm.read_file(&from)?)?,
            false => files.make_folders(&to),
        }
    }
    Ok(())
}

pub(super) fn rename(vm: &Vm, source: &str, target: &str) -> Res<Value> {
    let files = vm.files()?;
    if !files.exists(source) {
        return Err(missing(vm, source));
    }
    let [from, to] = [source, target].map(|path| absolute_path(path) + "/");
    if from == to {
        return Ok(Value::None);
    }
    if files.is_file(source) {
        vm.write_file(target, vm.read_file(source)?)?;
    } else if to.starts_with(&from) {
        return Err(vm.os_error(&OS_ERROR, 22, "Invalid argument", source));
    } else if files.exists(target) && !descendants(vm, target)?.is_empty() {
        return Err(vm.os_error(&OS_ERROR, 39, "Directory not empty", target));
    } else {
        copy_tree(vm, source, target)?;
    }
    files.remove(source);
    Ok(Value::None)
}

struct Walk {
    /// The next folder is last.
    pending: RefCell<Vec<String>>,
    /// The folder just given, and the list through which the program chooses where to go next.
    last: RefCell<Option<(String, List)>>,
}

impl Walk {
    fn step(&self, vm: &Vm) -> Res<Next> {
        let (files, mut pending) = (vm.files()?, self.pending.borrow_mut());
        if let Some((folder, chosen)) = self.last.take() {
            let names: Vec<Rc<str>> = Value::List(chosen).to()?;
            pending.extend(names.iter().rev().map(|name| joined(&folder, name)));
        }
        let Some(folder) = std::iter::from_fn(|| pending.pop()).find(|path| files.is_folder(path))
        else {
            return Ok(Next::Done);
        };
        let (folders, others): (Vec<_>, Vec<_>) = children(vm, &folder)?
            .into_iter()
            .partition(|name| files.is_folder(&joined(&folder, name)));
        let folders = List::new(folders.into_iter().map(Value::from).collect());
        self.last.replace(Some((folder.clone(), folders.clone())));
        let others = Value::list(others.into_iter().map(Value::from));
        Ok(Next::Item(Value::tuple([folder.into(), Value::List(folders), others])))
    }
}

impl Iterate for Walk {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(std::future::ready(self.step(vm)))
    }
}
