//! What lies around a file. The engine reaches other files only through this.

use tpulab_target::Settings;

pub trait Project {
    /// The project's word on the target. A `# tpulab:` comment beats it.
    fn settings(&self) -> Settings;

    /// The Python file at `path`, which leads with `/` and `..` from the checked file's folder.
    fn file(&self, path: &str) -> Option<ProjectFile>;

    /// Code that is evaluated before the file, in its namespace. Reports place it in `<set-up>`.
    fn setup(&self) -> Option<&str> {
        None
    }
}

pub struct ProjectFile {
    /// As reports are to show it.
    pub path: String,
    pub source: String,
}

/// For a file with nothing around it but set-up code, which may be empty.
pub struct AfterSetup<'a>(pub &'a str);

impl Project for AfterSetup<'_> {
    fn settings(&self) -> Settings {
        Settings::default()
    }

    fn file(&self, _: &str) -> Option<ProjectFile> {
        None
    }

    fn setup(&self) -> Option<&str> {
        Some(self.0).filter(|code| !code.is_empty())
    }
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
