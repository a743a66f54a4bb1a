//! Reads the files and folders that are to be graded.

use std::{
    fs::File,
    io::{self, Read},
    panic,
    path::{MAIN_SEPARATOR, Path},
};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use tpulab_classroom::{Entry, MAX_FILE_BYTES, is_litter, open};

/// Fails only if `path` is not there. A file that cannot be read is an entry that says so.
pub fn read(path: &Path, exercise: &Path) -> Result<Vec<Entry>> {
    let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    if !metadata.is_dir() {
        return Ok(entries(path));
    }
    let exercise = exercise.canonicalize().ok();
    // A student's `.gitignore` must not hide their work.
    let walk = WalkBuilder::new(path)
        .standard_filters(false)
        .filter_entry(|it| it.depth() == 0 || !is_litter(&it.file_name().to_string_lossy()))
        .build();
    let mut found = Vec::new();
    for file in walk {
        match file {
            Err(error) => found.push(Entry::unreadable(&name(path), error.to_string())),
            Ok(file) if file.path().canonicalize().ok() == exercise => {}
            Ok(file) if file.depth() == 0 || file.file_type().is_some_and(|it| it.is_dir()) => {}
            Ok(file) if file.file_type().is_some_and(|it| it.is_file()) => {
                found.extend(entries(file.path()));
            }
            // It could lead to a classmate's answer, or to the teacher's files.
            Ok(link) => {
                found
                    .push(Entry::unreadable(&name(link.path()), "it is a link, not a file".into()));
            }
        }
    }
    Ok(found)
}

fn entries(path: &Path) -> Vec<Entry> {
    let name = name(path);
    let opened = bytes(path).map_err(|error| error.to_string()).and_then(|bytes| {
        panic::catch_unwind(|| open(&name, &bytes)).map_err(|_| "it made tpulab crash".into())
    });
    opened.unwrap_or_else(|cause| vec![Entry::unreadable(&name, cause)])
}

/// One byte over the limit is enough to be refused for it.
fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn name(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
