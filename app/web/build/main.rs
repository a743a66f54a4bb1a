//! Turns `content/examples` into a Rust table, so that adding to it needs no code and the page
//! ships no TOML parser.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CONTENT: &str = "../../content";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    title: String,
    story: String,
    lesson: String,
    rules: Vec<String>,
    source: String,
}

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut rows = String::new();
    for (name, folder) in entries("examples")? {
        let row = example(&name, &folder).map_err(|error| format!("{name}: {error}"))?;
        writeln!(rows, "{row},")?;
    }
    fs::write(out.join("examples.rs"), format!("&[{rows}]"))?;
    Ok(())
}

/// The entries of a folder, in the order of their names.
fn entries(folder: &str) -> Result<BTreeMap<String, PathBuf>> {
    let folder = Path::new(CONTENT).join(folder);
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut entries = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            entries.insert(name, path);
        }
    }
    Ok(entries)
}

/// A checkout may have Windows line ends, which the editor would drop and so count as an edit.
fn read(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}

fn example(name: &str, folder: &Path) -> Result<String> {
    let (_, slug) = name.split_once('-').ok_or("an example's folder is named NN-slug")?;
    let Example { title, story, lesson, rules, source } =
        toml::from_str(&read(&folder.join("example.toml"))?)?;
    let (broken, fixed) = (read(&folder.join("broken.py"))?, read(&folder.join("fixed.py"))?);
    Ok(format!(
        "Example {{ slug: {slug:?}, title: {title:?}, story: {story:?}, rules: &{rules:?}, \
         lesson: {lesson:?}, source: {source:?}, broken: {broken:?}, fixed: {fixed:?} }}"
    ))
}
