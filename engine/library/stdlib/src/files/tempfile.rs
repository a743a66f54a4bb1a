//! `tempfile`. Names are counted, not random, so that a program prints the same everywhere.

use std::{cell::Cell, rc::Rc};

use tpulab_python::{Args, Call, ClassDef, Member, ModuleDef, Res, Stream, Value, Vm, function};

use super::folders::make_folder;
use crate::os::joined;

const FOLDER: &str = "/tmp";

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "tempfile",
    members: &[&[Member::run_only(&[
        function!("gettempdir()", |_, _| Ok(FOLDER.into())),
        function!("mkdtemp(suffix=None, prefix=None, dir=None)", new_folder),
        function!("mktemp(suffix=None, prefix=None, dir=None)", |vm, args| {
            fresh_path(vm, args).map(Value::from)
        }),
        function!("mkstemp(suffix=None, prefix=None, dir=None, text=False)", |vm, args| {
            let path = fresh_path(vm, args)?;
            vm.write_file(&path, Rc::default())?;
            Ok(Value::tuple([vm.object_with(&DESCRIPTOR, []), path.into()]))
        }),
        function!(
            "NamedTemporaryFile(mode='w+b', buffering=-1, encoding=None, newline=None, \
             suffix=None, prefix=None, dir=None, delete=True)",
            async new_file
        ),
        Member::Alias("TemporaryFile", "NamedTemporaryFile"),
        Member::Class(&DIRECTORY),
    ])]],
};

/// Stands for the number of an open file, which programs only close.
pub(super) static DESCRIPTOR: ClassDef = ClassDef::new("os", "file descriptor", &[]);

static DIRECTORY: ClassDef = ClassDef::new(
    "tempfile",
    "TemporaryDirectory",
    &[&[
        function!("__init__(self, suffix=None, prefix=None, dir=None)", |vm, args| {
            args.object()?.attrs.set(vm, "name", new_folder(vm, args)?);
            Ok(Value::None)
        }),
        function!("__enter__(self)", |vm, args| vm.plain_attr(&args[0], "name")),
        function!("__exit__(self, *exception)", clean_up),
        function!("cleanup(self)", clean_up),
    ]],
);

#[derive(Default)]
struct Made(Cell<u32>);

fn fresh_path(vm: &Vm, args: &Args) -> Res<String> {
    let given = |name: &str, usual: &str| match &args[name] {
        Value::None => Ok(usual.into()),
        text => text.path(),
    };
    let made = vm.extension(Made::default);
    made.0.update(|count| count + 1);
    let name = format!("{}{:08x}{}", given("prefix", "tmp")?, made.0.get(), given("suffix", "")?);
    Ok(joined(&given("dir", FOLDER)?, &name))
}

fn new_folder(vm: &Vm, args: &Args) -> Res<Value> {
    let path = fresh_path(vm, args)?;
    make_folder(vm, &path, false, false).map(|_| path.into())
}

fn clean_up(vm: &Vm, args: &Args) -> Res<Value> {
    vm.files()?.remove(&vm.plain_attr(&args[0], "name")?.path()?);
    Ok(Value::None)
}

async fn new_file(vm: &Vm, args: &Args) -> Res<Value> {
    let path = fresh_path(vm, args)?;
    let mut call = Call::new([path.as_str().into()]);
    for name in ["mode", "encoding", "newline"] {
        call = call.with(name, args[name].clone());
    }
    vm.write_file(&path, Rc::default())?;
    let file = super::open(vm, call).await?;
    if args.get("delete")? {
        file.to::<Rc<Stream>>()?.remove_on_close(path);
    }
    Ok(file)
}
