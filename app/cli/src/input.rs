//! Finds and reads the programs that the command line names.

use std::{
    fs::File,
    io::{self, Read},
    path::{MAIN_SEPARATOR, Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;
use tpulab_engine::Encoding;

const MAX_SCRIPT_MEGABYTES: u64 = 16;
const MAX_MEGABYTES: u64 = 200;

pub struct Program {
    /// As reports show it.
    pub path: String,
    pub source: String,
    pub encoding: Encoding,
}

impl Program {
    /// Why Python itself would not read the file.
    pub fn objection(&self) -> Option<&'static str> {
        let is_script = !tpulab_engine::is_notebook(&self.path) && !is_markdown(self.path.as_ref());
        self.encoding.objection().filter(|_| is_script)
    }
}

/// `path` itself, or for a folder, the scripts and notebooks in it that are neither hidden nor
/// ignored.
pub fn files(path: &Path) -> Vec<Result<PathBuf>> {
    if is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let walk = WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build();
    walk.map(|entry| Ok(entry?.into_path()))
        .filter(|found: &Result<PathBuf>| match found {
            Ok(file) => is_program(file) && file.is_file(),
            Err(_) => true,
        })
        .map(|found| found.map(|file| file.strip_prefix(".").unwrap_or(&file).into()))
        .collect()
}

pub fn read(path: &Path) -> Result<Program> {
    let mut name = name(path);
    let (source, encoding) = text(path).with_context(|| format!("cannot read {name}"))?;
    // Standard input has no ending to go by, and a notebook's JSON would pass for Python.
    if is_stdin(path) && tpulab_engine::notebook_cells(&source).is_ok() {
        name += ".ipynb";
    }
    Ok(Program { path: name, source, encoding })
}

/// The files that a run may read, with all those in a folder.
pub fn read_data(paths: &[PathBuf]) -> Result<Vec<(String, Rc<[u8]>)>> {
    let (mut files, mut total) = (Vec::new(), 0);
    for path in paths {
        for entry in WalkBuilder::new(path).standard_filters(false).build() {
            let file =
                entry.with_context(|| format!("cannot read {}", path.display()))?.into_path();
            if file.is_dir() {
                continue;
            }
            let bytes = bytes(&file).with_context(|| format!("cannot read {}", file.display()))?;
            total += bytes.len() as u64;
            ensure!(total <= MAX_MEGABYTES << 20, "the data is larger than {MAX_MEGABYTES} MB");
            files.push((file.to_string_lossy().replace(MAIN_SEPARATOR, "/"), bytes.into()));
        }
    }
    Ok(files)
}

/// A log may hold anything, so what is not UTF-8 is replaced. Windows shells write UTF-16.
pub fn read_log(path: &Path) -> Result<String> {
    let bytes = bytes(path).with_context(|| format!("cannot read {}", name(path)))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

/// A text file of any kind.
pub fn read_text(path: &Path) -> Result<String> {
    let text = bytes(path).and_then(|bytes| Ok(tpulab_engine::decode(&bytes)?));
    text.with_context(|| format!("cannot read {}", name(path)))
}

fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    // Most of a notebook is its saved pictures, which are passed over.
    let is_code = has_extension(path, "py") || is_markdown(path);
    let megabytes = if is_code { MAX_SCRIPT_MEGABYTES } else { MAX_MEGABYTES };
    let (mut bytes, limit) = (Vec::new(), megabytes * 1_000_000);
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "it is larger than {megabytes} MB");
    Ok(bytes)
}

fn text(path: &Path) -> Result<(String, Encoding)> {
    if !is_stdin(path) {
        ensure!(!path.metadata()?.is_dir(), "it is a folder");
        ensure!(
            is_program(path) || is_markdown(path),
            "it is not a .py, .ipynb or .md file; use `-` to read it from standard input"
        );
    }
    let bytes = bytes(path)?;
    let encoding = Encoding::of(&bytes)?;
    Ok((encoding.decode(&bytes)?, encoding))
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn is_markdown(path: &Path) -> bool {
    has_extension(path, "md") || has_extension(path, "markdown")
}

fn is_program(path: &Path) -> bool {
    has_extension(path, "py") || has_extension(path, "ipynb")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
