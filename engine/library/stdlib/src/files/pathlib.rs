//! `pathlib`, for POSIX paths.

use std::rc::Rc;

use tpulab_python::{
    Args, Call, ClassDef, FsPath, Member, ModuleDef, Res, Value, Vm, WORKING_FOLDER, absolute_path,
    function, native, str_repr, value_error,
};

use super::{
    children, folders,
    glob::{Dialect, matches},
};
use crate::{
    no_effect,
    os::{joined, split},
};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "pathlib",
    members: &[&[Member::run_only(&[
        Member::Class(&PATH),
        Member::Alias("Path", "PosixPath"),
        Member::Alias("PurePath", "PosixPath"),
    ])]],
};

pub(crate) static PATH: ClassDef =
    ClassDef::new("pathlib", "PosixPath", &[SYNTAX, ACCESS]).complete();

static SYNTAX: &[Member] = &[
    Member::Static(native!("__new__(cls, *segments)", |vm, args| join(vm, args.rest()?))),
    function!("__init__(self, *segments)", no_effect),
    function!("joinpath(*segments)", |vm, args| join(vm, args.rest()?)),
    function!("__truediv__(self, other)", |vm, args| divide(vm, &args[0], &args[1])),
    function!("__rtruediv__(self, other)", |vm, args| divide(vm, &args[1], &args[0])),
    function!("__str__(self)", |_, args| args[0].path().map(Value::from)),
    Member::Alias("__fspath__", "__str__"),
    Member::Alias("as_posix", "__str__"),
    function!("__repr__(self)", |_, args| {
        Ok(format!("PosixPath({})", str_repr(&args[0].path()?)).into())
    }),
    function!("__copy__(self)", crate::first_argument),
    function!("__deepcopy__(self, memo)", crate::first_argument),
    function!("__eq__(self, other)", async compare),
    function!("__lt__(self, other)", async compare),
    function!("__le__(self, other)", async compare),
    Member::getter("name", |_, path| Ok(name(&path.path()?).into())),
    Member::getter("stem", |_, path| Ok(stem_and_suffix(&path.path()?)[0].into())),
    Member::getter("suffix", |_, path| Ok(stem_and_suffix(&path.path()?)[1].into())),
    Member::getter("suffixes", |_, path| {
        let path = path.path()?;
        let pieces = name(&path).trim_start_matches('.').split('.').skip(1);
        Ok(Value::list(pieces.map(|suffix| format!(".{suffix}").into())))
    }),
    Member::getter("parts", |_, path| parts(path)),
    Member::getter("parent", |vm, path| Ok(new(vm, split(&path.path()?)[0]))),
    Member::getter("parents", |vm, path| {
        let path = path.path()?;
        vm.reserve(path.len() as u64, path.split('/').count())?;
        let upwards = std::iter::successors(Some(&*path), |path| {
            (!name(path).is_empty()).then(|| split(path)[0])
        });
        Ok(Value::tuple(upwards.skip(1).map(|parent| new(vm, parent))))
    }),
    function!("is_absolute(self)", |_, args| Ok(args[0].path()?.starts_with('/').into())),
    function!("with_name(self, name)", |vm, args| renamed(vm, args, &args[1].path()?)),
    function!("with_stem(self, stem)", |vm, args| {
        renamed(vm, args, &[&args[1].path()?, stem_and_suffix(&args[0].path()?)[1]].concat())
    }),
    function!("with_suffix(self, suffix)", |vm, args| {
        let suffix = args[1].path()?;
        if !suffix.is_empty() && !suffix.starts_with('.') {
            return Err(value_error(format!("Invalid suffix {}", str_repr(&suffix))));
        }
        renamed(vm, args, &[stem_and_suffix(&args[0].path()?)[0], &suffix].concat())
    }),
    function!("relative_to(self, other)", relative_to),
    function!("resolve(self, ~strict=False)", |vm, args| {
        Ok(new(vm, &absolute_path(&args[0].path()?)))
    }),
    function!("absolute(self)", |vm, args| join(vm, &[WORKING_FOLDER.into(), args[0].clone()])),
    function!("expanduser(self)", |vm, args| Ok(new(vm, &folders::expand_user(&args[0].path()?)))),
    Member::Static(native!("cwd()", |vm, _| Ok(new(vm, WORKING_FOLDER)))),
    Member::Static(native!("home()", |vm, _| Ok(new(vm, &folders::expand_user("~"))))),
];

macro_rules! access {
    ($($lacking:literal)*; $($member:expr),* $(,)?) => {
        &[$($member),*, $(Member::getter($lacking, |_, _| {
            Err(tpulab_python::not_emulated(concat!("`Path.", $lacking, "`")))
        })),*]
    };
}

static ACCESS: &[Member] = access![
    "anchor" "as_uri" "chmod" "drive" "group" "hardlink_to" "is_block_device" "is_char_device"
    "is_fifo" "is_mount" "is_relative_to" "is_reserved" "is_socket" "is_symlink" "lchmod" "link_to"
    "lstat" "match" "owner" "readlink" "root" "samefile" "symlink_to";
    function!("exists(self)", folders::exists),
    function!("is_file(self)", folders::is_file),
    function!("is_dir(self)", folders::is_folder),
    function!("stat(self)", folders::status),
    function!("rmdir(self)", folders::remove_folder),
    function!("mkdir(self, mode=511, parents=False, exist_ok=False)", |vm, args| {
        folders::make_folder(vm, &args[0].path()?, args.get("parents")?, args.get("exist_ok")?)
    }),
    function!("touch(self)", |vm, args| match vm.files()?.exists(&args[0].path()?) {
        true => Ok(Value::None),
        false => vm.write_to(&args[0], &[]).map(Value::from),
    }),
    function!("unlink(self, missing_ok=False)", |vm, args| {
        let path = args[0].path()?;
        let is_done = args.get("missing_ok")? && !vm.files()?.exists(&path);
        if is_done { Ok(Value::None) } else { folders::remove_file(vm, &path) }
    }),
    function!("rename(self, target)", |vm, args| {
        let target = args[1].path()?;
        folders::rename(vm, &args[0].path()?, &target).map(|_| new(vm, &target))
    }),
    Member::Alias("replace", "rename"),
    function!("iterdir(self)", |vm, args| {
        let folder = args[0].path()?;
        Ok(paths(vm, children(vm, &folder)?.iter().map(|name| joined(&folder, name)).collect()))
    }),
    function!("glob(self, pattern)", glob),
    function!("rglob(self, pattern)", glob),
    function!("open(self, mode='r', buffering=-1, encoding=None, errors=None, newline=None)", async open),
    function!("read_text(self, encoding=None, errors=None)", async whole_text),
    function!("write_text(self, data, encoding=None, errors=None)", async whole_text),
    function!("read_bytes(self)", |vm, args| vm.read_from(&args[0]).map(Value::Bytes)),
    function!("write_bytes(self, data)", |vm, args| {
        let bytes: Rc<[u8]> = args[1].to()?;
        vm.write_to(&args[0], &bytes).map(|()| bytes.len().into())
    }),
];

fn new(vm: &Vm, text: &str) -> Value {
    let root = if text.starts_with('/') { "/" } else { "" };
    let parts = Vec::from_iter(text.split('/').filter(|part| !matches!(*part, "" | ".")));
    let path = root.to_owned() + &parts.join("/");
    vm.object(&PATH, FsPath(if path.is_empty() { ".".into() } else { path.into() }))
}

fn paths(vm: &Vm, texts: Vec<String>) -> Value {
    Value::tuple(texts.iter().map(|text| new(vm, text))).indexed_iterator()
}

fn join(vm: &Vm, segments: &[Value]) -> Res<Value> {
    crate::os::join(vm, "", segments).map(|path| new(vm, &path))
}

fn divide(vm: &Vm, left: &Value, right: &Value) -> Res<Value> {
    if left.path().is_err() || right.path().is_err() {
        return Ok(Value::NotImplemented);
    }
    join(vm, &[left.clone(), right.clone()])
}

fn name(path: &str) -> &str {
    if path == "." { "" } else { split(path)[1] }
}

fn stem_and_suffix(path: &str) -> [&str; 2] {
    let name = name(path);
    let dot = name.rfind('.').filter(|at| *at > 0 && at + 1 < name.len());
    name.split_at(dot.unwrap_or(name.len())).into()
}

fn parts(path: &Value) -> Res<Value> {
    let path = path.path()?;
    let names = path.split('/').filter(|part| !matches!(*part, "" | "."));
    Ok(Value::tuple(path.starts_with('/').then_some("/").into_iter().chain(names).map(Value::from)))
}

fn renamed(vm: &Vm, args: &Args, name: &str) -> Res<Value> {
    Ok(new(vm, &joined(split(&args[0].path()?)[0], name)))
}

async fn compare(vm: &Vm, args: &Args) -> Res<Value> {
    if !args[1].is_instance(&PATH) {
        return Ok(Value::NotImplemented);
    }
    vm.compare(crate::comparison(args), &parts(&args[0])?, &parts(&args[1])?).await
}

fn relative_to(vm: &Vm, args: &Args) -> Res<Value> {
    let (path, base) = (args[0].path()?, new(vm, &args[1].path()?).path()?);
    let prefix = if &*base == "." { String::new() } else { joined(&base, "") };
    let rest = joined(&path, "");
    rest.strip_prefix(&prefix).map(|rest| new(vm, rest)).ok_or_else(|| {
        value_error(format!(
            "{} is not in the subpath of {} OR one path is relative and the other is absolute.",
            str_repr(&path),
            str_repr(&base)
        ))
    })
}

fn glob(vm: &Vm, args: &Args) -> Res<Value> {
    let depth = if args.callee() == "rglob" { "**/" } else { "" };
    let pattern = [depth, &args[1].path()?].concat();
    Ok(paths(vm, matches(vm, &args[0].path()?, &pattern, Dialect::Pathlib)?))
}

async fn open(vm: &Vm, args: &Args) -> Res<Value> {
    super::open(vm, Call::new(Vec::from_iter(args.values().cloned()))).await
}

async fn whole_text(vm: &Vm, args: &Args) -> Res<Value> {
    let data = args.find("data").cloned();
    let (mode, method) = if data.is_some() { ("w", "write") } else { ("r", "read") };
    let call = Call::new([args[0].clone(), mode.into()])
        .with("encoding", args["encoding"].clone())
        .with("errors", args["errors"].clone());
    vm.call_method(&super::open(vm, call).await?, method, Call::new(Vec::from_iter(data))).await
}
