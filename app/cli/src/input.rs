//! Finds and reads the programs that the command line names.

use std::{
    fs::File,
    io::{self, Read},
    path::{MAIN_SEPARATOR, Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, anyhow, ensure};
use ignore::WalkBuilder;

const MAX_SCRIPT_MEGABYTES: u64 = 16;
const MAX_MEGABYTES: u64 = 200;

pub struct Program {
    /// As reports show it.
    pub path: String,
    pub source: String,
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
    let source = text(path).with_context(|| format!("cannot read {name}"))?;
    // Standard input has no ending to go by, and a notebook's JSON would pass for Python.
    if is_stdin(path) && tpulab_engine::notebook_cells(&source).is_ok() {
        name += ".ipynb";
    }
    Ok(Program { path: name, source })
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
    let Some(wide) = bytes.strip_prefix(b"\xff\xfe") else {
        return Ok(String::from_utf8_lossy(&bytes).into());
    };
    let units: Vec<u16> = wide.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    Ok(String::from_utf16_lossy(&units))
}

fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    // Most of a notebook is its saved pictures, which are passed over.
    let megabytes = if has_extension(path, "py") { MAX_SCRIPT_MEGABYTES } else { MAX_MEGABYTES };
    let (mut bytes, limit) = (Vec::new(), megabytes * 1_000_000);
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "it is larger than {megabytes} MB");
    Ok(bytes)
}

fn text(path: &Path) -> Result<String> {
    if !is_stdin(path) {
        ensure!(!path.metadata()?.is_dir(), "it is a folder");
        ensure!(
            is_program(path),
            "it is not a .py or .ipynb file; use `-` to read it from standard input"
        );
    }
    String::from_utf8(bytes(path)?).map_err(|error| {
        let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
        anyhow!("line {} is not valid UTF-8", valid.filter(|&&byte| byte == b'\n').count() + 1)
    })
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn is_program(path: &Path) -> bool {
    has_extension(path, "py") || has_extension(path, "ipynb")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
