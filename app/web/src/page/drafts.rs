//! Keeps each program's edits in `localStorage`, or in memory where that is blocked or full.
//!
//! The format is the names below, with plain text as values. A program has an entry of its own,
//! so two tabs on different programs cannot overwrite each other. A change of format takes a new
//! version in the names, and must go on reading this one.

use std::collections::BTreeMap;

use leptos::prelude::*;
use web_sys::Storage;

use crate::model::content::Program;

const OPEN: &str = "tpulab.v1.open";
/// Before a file's number. The value is the file's name.
const FILE: &str = "tpulab.v1.file.";
/// A browser stores a few megabytes in all, and one notebook must not crowd out every other draft.
const LARGEST_STORED: usize = 500_000;

fn draft_name(program: Program) -> String {
    format!("tpulab.v1.draft.{}", program.key())
}

fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

fn stored(name: &str) -> Option<String> {
    storage()?.get_item(name).ok()?
}

/// The files that have a stored draft, by number.
fn stored_files() -> BTreeMap<u32, String> {
    let Some(storage) = storage() else { return BTreeMap::new() };
    let file = |index| {
        let key = storage.key(index).ok()??;
        Some((key.strip_prefix(FILE)?.parse().ok()?, stored(&key)?))
    };
    (0..storage.length().unwrap_or_default()).filter_map(file).collect()
}

#[derive(Clone, Copy)]
pub struct Drafts {
    /// The names of the open files, by number.
    pub files: RwSignal<BTreeMap<u32, String>>,
    /// What the storage refused.
    unsaved: RwSignal<BTreeMap<String, String>>,
}

impl Drafts {
    pub fn new() -> Drafts {
        Drafts { files: RwSignal::new(stored_files()), unsaved: RwSignal::default() }
    }

    pub fn last_open(self) -> Option<Program> {
        Program::from_key(&stored(OPEN)?).filter(|&program| self.exists(program))
    }

    pub fn exists(self, program: Program) -> bool {
        program.original().is_some() || self.file_name(program).is_some()
    }

    pub fn file_name(self, program: Program) -> Option<String> {
        let Program::File(number) = program else { return None };
        self.files.read_untracked().get(&number).cloned()
    }

    pub fn add_file(self, name: &str, text: &str) -> Program {
        // Another tab may have stored files that this one does not know.
        let known = self.files.get_untracked().into_keys().chain(stored_files().into_keys());
        let number = known.max().map_or(1, |last| last.saturating_add(1));
        self.files.write().insert(number, name.into());
        self.save(Program::File(number), text);
        Program::File(number)
    }

    pub fn remove_file(self, program: Program) {
        let Program::File(number) = program else { return };
        self.files.write().remove(&number);
        self.unsaved.write().remove(&draft_name(program));
        for name in [format!("{FILE}{number}"), draft_name(program)] {
            let _ = storage().map(|storage| storage.remove_item(&name));
        }
    }

    /// Takes in the files that other tabs have opened and closed.
    pub fn refresh_files(self) {
        let mut files = stored_files();
        let unsaved = self.unsaved.read_untracked();
        let known = self.files.get_untracked();
        let is_unsaved = |number: u32| unsaved.contains_key(&draft_name(Program::File(number)));
        files.extend(known.clone().into_iter().filter(|(number, _)| is_unsaved(*number)));
        if files != known {
            self.files.set(files);
        }
    }

    pub fn remember_open(program: Program) {
        // No work is lost if this fails, so nobody is told.
        let _ = storage().map(|storage| storage.set_item(OPEN, &program.key()));
    }

    pub fn load(self, program: Program) -> String {
        let name = draft_name(program);
        let unsaved = self.unsaved.read_untracked().get(&name).cloned();
        unsaved
            .or_else(|| stored(&name))
            .unwrap_or_else(|| program.original().unwrap_or_default().into())
    }

    pub fn save(self, program: Program, text: &str) {
        let name = draft_name(program);
        let is_saved = storage().is_some_and(|storage| {
            // An example with no edits goes on following the site's own copy.
            if Some(text) == program.original() {
                return storage.remove_item(&name).is_ok();
            }
            let (Program::File(number), Some(file)) = (program, self.file_name(program)) else {
                return storage.set_item(&name, text).is_ok();
            };
            text.len() <= LARGEST_STORED
                && storage.set_item(&name, text).is_ok()
                && storage.set_item(&format!("{FILE}{number}"), &file).is_ok()
        });
        if is_saved {
            self.unsaved.write().remove(&name);
        } else {
            self.unsaved.write().insert(name, text.into());
        }
    }

    pub fn cannot_save(self) -> bool {
        !self.unsaved.read().is_empty()
    }
}
