//! What lies around a file. The engine reaches other files only through this.

use tpulab_target::Settings;

pub trait Project {
    /// The project's word on the target. A `# tpulab:` comment beats it.
    fn settings(&self) -> Settings;

    /// The Python file at `path`, which leads with `/` and `..` from the checked file's folder.
    fn file(&self, path: &str) -> Option<ProjectFile>;
}

pub struct ProjectFile {
    /// As reports are to show it.
    pub path: String,
    pub source: String,
}

/// For a file with nothing around it.
pub struct Alone;

impl Project for Alone {
    fn settings(&self) -> Settings {
        Settings::default()
    }

    fn file(&self, _: &str) -> Option<ProjectFile> {
        None
    }
}
