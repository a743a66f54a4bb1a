//! The folder around a file, as the engine sees it.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use tpulab_engine::{Project, ProjectFile, Settings};

use crate::{input, pyproject::Pyproject};

pub struct Folder {
    path: PathBuf,
    settings: Settings,
    /// What the engine has been given, by the path that it was given with.
    files: RefCell<BTreeMap<String, String>>,
}

impl Folder {
    /// For standard input, that is the working folder.
    pub fn around(file: &Path, pyproject: &Pyproject) -> Folder {
        let path = file.parent().unwrap_or(Path::new("")).into();
        Folder { path, settings: pyproject.settings(), files: RefCell::default() }
    }

    pub fn into_files(self) -> BTreeMap<String, String> {
        self.files.into_inner()
    }
}

impl Project for Folder {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn file(&self, path: &str) -> Option<ProjectFile> {
        let path = without_detours(&self.path.join(path));
        let input::Program { path, source, .. } =
            path.is_file().then(|| input::read(&path))?.ok()?;
        self.files.borrow_mut().insert(path.clone(), source.clone());
        Some(ProjectFile { path, source })
    }
}

/// `path` with no `.`, and no `..` that undoes the step before it.
pub fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for step in path.components().filter(|step| *step != Component::CurDir) {
        if step == Component::ParentDir && direct.file_name().is_some() {
            direct.pop();
        } else {
            direct.push(step);
        }
    }
    direct
}
