//! The files that a run sees. They live in memory: a program starts with those that its user
//! passed in, and reaches no real one. A check knows nothing of files.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use crate::{ClassDef, Res, Signal, Vm, exceptions, not_emulated};

/// As in Colab.
pub const WORKING_FOLDER: &str = "/content";
const MAX_BYTES: usize = 256 << 20;

/// A file's bytes, which the file objects that are open on it share.
pub(crate) type Contents = Rc<RefCell<Vec<u8>>>;

pub struct Files {
    contents: RefCell<BTreeMap<String, Contents>>,
    folders: RefCell<BTreeSet<String>>,
}

/// `path` from the root, with no `.` or `..`. A URL keeps its scheme.
pub fn absolute_path(path: &str) -> String {
    let (root, rest) = match path.split_once("://") {
        Some((scheme, rest)) => (format!("{scheme}://"), rest.to_owned()),
        None if path.starts_with('/') => ("/".into(), path.to_owned()),
        None => ("/".into(), format!("{WORKING_FOLDER}/{path}")),
    };
    let mut parts = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    root + &parts.join("/")
}

fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some(("", _)) | None => "/",
        Some((folder, _)) => folder,
    }
}

impl Files {
    fn new(given: Vec<(String, Rc<[u8]>)>) -> Files {
        let files = Files { contents: RefCell::default(), folders: RefCell::default() };
        [WORKING_FOLDER, "/tmp"].iter().for_each(|folder| files.make_folders(folder));
        for (path, bytes) in given {
            let path = absolute_path(&path);
            files.make_folders(parent(&path));
            files.contents.borrow_mut().insert(path, Rc::new(bytes.to_vec().into()));
        }
        files
    }

    pub(crate) fn contents(&self, path: &str) -> Option<Contents> {
        self.contents.borrow().get(&absolute_path(path)).cloned()
    }

    pub fn get(&self, path: &str) -> Option<Rc<[u8]>> {
        self.contents(path).map(|contents| contents.borrow().as_slice().into())
    }

    /// Writes a file, and makes the folders that it needs.
    pub fn put(&self, path: &str, bytes: Rc<[u8]>) -> Res<()> {
        let (path, contents) = (absolute_path(path), self.contents(path).unwrap_or_default());
        self.make_room(bytes.len().saturating_sub(contents.borrow().len()))?;
        self.make_folders(parent(&path));
        contents.replace(bytes.to_vec());
        self.contents.borrow_mut().insert(path, contents);
        Ok(())
    }

    pub(crate) fn make_room(&self, more: usize) -> Res<()> {
        let used: usize = self.contents.borrow().values().map(|file| file.borrow().len()).sum();
        if used.saturating_add(more) > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Signal::Limit(format!("the program's files exceed {limit} MiB")));
        }
        Ok(())
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.contents(path).is_some()
    }

    pub fn exists(&self, path: &str) -> bool {
        !path.is_empty() && (self.is_file(path) || self.is_folder(path))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.folders.borrow().contains(&absolute_path(path))
    }

    pub fn make_folders(&self, path: &str) {
        let path = absolute_path(path);
        let (mut folders, mut folder) = (self.folders.borrow_mut(), path.as_str());
        while folders.insert(folder.into()) {
            folder = parent(folder);
        }
    }

    /// Every file and folder under `folder`, at any depth, as sorted absolute paths.
    pub fn under(&self, folder: &str) -> Vec<String> {
        let prefix = format!("{}/", absolute_path(folder).trim_end_matches('/'));
        let (contents, folders) = (self.contents.borrow(), self.folders.borrow());
        let inside = |path: &&String| path.len() > prefix.len() && path.starts_with(&prefix);
        let paths: BTreeSet<&String> = contents.keys().chain(&*folders).filter(inside).collect();
        paths.into_iter().cloned().collect()
    }

    /// Removes a file, or a folder and all that is in it.
    pub fn remove(&self, path: &str) {
        for path in self.under(path).into_iter().chain([absolute_path(path)]) {
            self.contents.borrow_mut().remove(&path);
            self.folders.borrow_mut().remove(&path);
        }
    }
}

impl Vm {
    pub fn files(&self) -> Res<Rc<Files>> {
        if self.is_check() {
            return Err(not_emulated("files"));
        }
        Ok(self.extension(|| Files::new(self.console.files())))
    }

    /// Fails as Python's `open` does.
    pub fn read_file(&self, path: &str) -> Res<Rc<[u8]>> {
        let bytes: Rc<[u8]> = self.existing_file(path)?.borrow().as_slice().into();
        self.reserve(bytes.len() as u64, 1).map(|()| bytes)
    }

    pub(crate) fn existing_file(&self, path: &str) -> Res<Contents> {
        let files = self.files()?;
        files.contents(path).ok_or_else(|| match files.is_folder(path) {
            true => self.is_a_folder(path),
            false => self.missing_file(path, self.no_such_file(path)),
        })
    }

    /// Fails as Python's `open` does.
    pub fn write_file(&self, path: &str, bytes: Rc<[u8]>) -> Res<()> {
        let files = self.files()?;
        if files.is_folder(path) {
            return Err(self.is_a_folder(path));
        }
        if !files.is_folder(parent(&absolute_path(path))) {
            return Err(self.no_such_file(path));
        }
        files.put(path, bytes)
    }

    /// `error`, if the program is ready for the file to be missing. If not, the file is likely
    /// data that exists where the program really runs, and the exception would be a false alarm.
    pub fn missing_file(&self, path: &str, error: Signal) -> Signal {
        match self.exception_of(error) {
            Ok(exception) if self.would_catch(&exception.class).is_some() => {
                Signal::Raise(exception)
            }
            _ => not_emulated(format!("outside data: there is no file `{path}` in this run")),
        }
    }

    pub fn no_such_file(&self, path: &str) -> Signal {
        self.os_error(&exceptions::FILE_NOT_FOUND_ERROR, 2, "No such file or directory", path)
    }

    pub fn is_a_folder(&self, path: &str) -> Signal {
        self.os_error(&exceptions::IS_ADIRECTORY_ERROR, 21, "Is a directory", path)
    }

    pub fn file_exists(&self, path: &str) -> Signal {
        self.os_error(&exceptions::FILE_EXISTS_ERROR, 17, "File exists", path)
    }

    pub fn os_error(&self, class: &'static ClassDef, errno: i64, text: &str, path: &str) -> Signal {
        let exception = self.exception(class, vec![errno.into(), text.into()]);
        exception.attrs.define("filename".into(), path.into());
        Signal::Raise(exception)
    }
}
