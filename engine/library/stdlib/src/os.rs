//! `os` and `os.path`, on POSIX paths. Only a run has files.

use std::rc::Rc;

use tpulab_python::{Args, Member, ModuleDef, Res, Source, Value, Vm, composed, function};

use crate::{environment, files::folders, no_effect};

static SOURCE: Source = Source(include_str!("composed/os.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "os",
    members: &[
        &[
            Member::run_only(folders::OS),
            composed!(SOURCE),
            Member::Module("path", &PATH),
            Member::Constant("environ", |vm| {
                Ok(vm.object(&environment::ENVIRON, environment::Variables))
            }),
            Member::Constant("name", |_| Ok("posix".into())),
            Member::Constant("linesep", |_| Ok("\n".into())),
            function!("getenv(key, default=None)", environment::get),
            function!("putenv(key, value)", environment::put),
            function!("makedirs(name, mode=511, exist_ok=False)", no_effect),
            function!("mkdir(path, mode=511)", no_effect),
        ],
        SEPARATOR,
    ],
};

static SEPARATOR: &[Member] = &[Member::Constant("sep", |_| Ok("/".into()))];

static PATH: ModuleDef = ModuleDef {
    name: "os.path",
    members: &[
        SEPARATOR,
        &[
            Member::run_only(folders::PATH),
            function!("join(path, *paths)", |vm, args| join(vm, &path(args)?, args.rest()?)
                .map(Value::from)),
            function!("split(path)", |_, args| Ok(Value::tuple(
                split(&path(args)?).map(Value::from)
            ))),
            function!("dirname(path)", |_, args| Ok(split(&path(args)?)[0].into())),
            function!("basename(path)", |_, args| Ok(split(&path(args)?)[1].into())),
            function!("isabs(path)", |_, args| Ok(path(args)?.starts_with('/').into())),
            function!("splitext(path)", split_extension),
            function!("normpath(path)", normalise),
        ],
    ],
};

fn path(args: &Args) -> Res<Rc<str>> {
    args[0].path()
}

pub(crate) fn joined(path: &str, part: &str) -> String {
    match path {
        _ if part.starts_with('/') => part.into(),
        _ if path.is_empty() || path.ends_with('/') => [path, part].concat(),
        _ => [path, "/", part].concat(),
    }
}

pub(crate) fn join(vm: &Vm, path: &str, parts: &[Value]) -> Res<String> {
    parts.iter().try_fold(path.into(), |path: String, part| {
        vm.reserve(path.len() as u64, 1)?;
        Ok(joined(&path, &part.path()?))
    })
}

pub(crate) fn split(path: &str) -> [&str; 2] {
    let (head, tail) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let trimmed = head.trim_end_matches('/');
    [if trimmed.is_empty() { head } else { trimmed }, tail]
}

fn split_extension(_: &Vm, args: &Args) -> Res<Value> {
    let path = path(args)?;
    let name = split(&path)[1].trim_start_matches('.');
    let length = name.rfind('.').map_or(0, |at| name.len() - at);
    let (root, extension) = path.split_at(path.len() - length);
    Ok(Value::tuple([root.into(), extension.into()]))
}

fn normalise(vm: &Vm, args: &Args) -> Res<Value> {
    let (path, mut parts) = (path(args)?, Vec::new());
    vm.reserve(path.len() as u64, size_of::<&str>())?;
    let root = match path.len() - path.trim_start_matches('/').len() {
        0 => "",
        2 => "//",
        _ => "/",
    };
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().map_or(!root.is_empty(), |last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let normal = root.to_owned() + &parts.join("/");
    Ok(if normal.is_empty() { ".".into() } else { normal.into() })
}
