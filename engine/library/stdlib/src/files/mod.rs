//! The modules that work on a run's files. A check sees none of their members.

pub(crate) mod folders;
pub(crate) mod glob;
pub(crate) mod pathlib;
pub(crate) mod shutil;
pub(crate) mod tempfile;

use tpulab_python::{Res, Signal, Vm, absolute_path, exceptions::NOT_ADIRECTORY_ERROR};

fn missing(vm: &Vm, path: &str) -> Signal {
    vm.missing_file(path, vm.no_such_file(path))
}

/// Every file and folder under `folder`, as sorted paths from it.
fn descendants(vm: &Vm, folder: &str) -> Res<Vec<String>> {
    let files = vm.files()?;
    if files.is_file(folder) {
        return Err(vm.os_error(&NOT_ADIRECTORY_ERROR, 20, "Not a directory", folder));
    }
    if !files.is_folder(folder) {
        return Err(missing(vm, folder));
    }
    let skipped = absolute_path(folder).trim_end_matches('/').len() + 1;
    let paths = files.under(folder);
    vm.spend(paths.len() as u64)?;
    Ok(paths.iter().filter_map(|path| path.get(skipped..)).map(String::from).collect())
}

/// The sorted names in `folder`.
fn children(vm: &Vm, folder: &str) -> Res<Vec<String>> {
    Ok(descendants(vm, folder)?.into_iter().filter(|path| !path.contains('/')).collect())
}

/// `open(path, …)` as the program would call it.
pub(crate) async fn open(vm: &Vm, call: tpulab_python::Call) -> Res<tpulab_python::Value> {
    vm.call_method(&vm.module(&tpulab_python::IO), "open", call).await
}
