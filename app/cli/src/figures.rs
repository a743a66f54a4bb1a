//! Where a run's plots go.

use std::{
    cell::Cell,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tpulab_engine::Figure;

use crate::terminal;

pub struct Figures {
    folder: Option<PathBuf>,
    last_number: Cell<u32>,
}

impl Figures {
    pub fn new(folder: Option<PathBuf>) -> Result<Figures> {
        if let Some(folder) = &folder {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        Ok(Figures { folder, last_number: Cell::new(0) })
    }

    pub fn keep(&self, figure: &Figure) {
        let outcome = match self.folder.as_ref().map(|folder| self.write(folder, figure)) {
            Some(Ok(path)) => format!("is in {}", path.display()),
            Some(Err(error)) => format!("could not be written: {error}"),
            None => "is not kept; pass `--figures FOLDER` to see it".into(),
        };
        terminal::log(&format!("tpulab: a plot {outcome}\n"));
    }

    /// Takes the first free number, so that no file is overwritten.
    fn write(&self, folder: &Path, figure: &Figure) -> io::Result<PathBuf> {
        loop {
            self.last_number.update(|number| number + 1);
            let path = folder.join(format!("figure-{}.svg", self.last_number.get()));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => return file?.write_all(figure.svg.as_bytes()).map(|()| path),
            }
        }
    }
}
