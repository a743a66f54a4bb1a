//! `shutil`.

use tpulab_python::{Args, Member, ModuleDef, Res, Value, Vm, function};

use super::{descendants, folders};
use crate::os::{joined, split};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "shutil",
    members: &[&[Member::run_only(&[
        function!("copyfile(src, dst)", |vm, args| {
            vm.write_file(&args[1].path()?, vm.read_file(&args[0].path()?)?)?;
            Ok(args[1].clone())
        }),
        function!("copy(src, dst)", |vm, args| {
            let target = destination(vm, args)?;
            vm.write_file(&target.path()?, vm.read_file(&args[0].path()?)?).map(|()| target)
        }),
        Member::Alias("copy2", "copy"),
        function!("move(src, dst)", |vm, args| {
            let target = destination(vm, args)?;
            folders::rename(vm, &args[0].path()?, &target.path()?).map(|_| target)
        }),
        function!("copytree(src, dst, *, dirs_exist_ok=False)", |vm, args| {
            let (source, target) = (args[0].path()?, args[1].path()?);
            if vm.files()?.exists(&target) && !args.get::<bool>("dirs_exist_ok")? {
                return Err(vm.file_exists(&target));
            }
            folders::copy_tree(vm, &source, &target).map(|()| args[1].clone())
        }),
        function!("rmtree(path, ignore_errors=False)", |vm, args| {
            let (path, files) = (args[0].path()?, vm.files()?);
            if files.is_folder(&path) || !args.get::<bool>("ignore_errors")? {
                descendants(vm, &path)?;
                files.remove(&path);
            }
            Ok(Value::None)
        }),
        function!("copyfileobj(fsrc, fdst)", |vm, args| {
            vm.write_to(&args[1], &vm.read_from(&args[0])?).map(Value::from)
        }),
    ])]],
};

/// What is put into a folder keeps its name.
fn destination(vm: &Vm, args: &Args) -> Res<Value> {
    let (source, target) = (args[0].path()?, args[1].path()?);
    Ok(match vm.files()?.is_folder(&target) {
        true => joined(&target, split(source.trim_end_matches('/'))[1]).into(),
        false => args[1].clone(),
    })
}
