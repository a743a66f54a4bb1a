//! What the playground adds to a session: a choice of programs, each with its draft, and the data
//! and the backend of its runs.

use gloo::events::EventListener;
use leptos::prelude::*;
use tpulab_protocol::{DataFile, Document, Job};
use tpulab_report::BackendChoice;

use super::drafts::Drafts;
use crate::{
    engine::RunLog,
    lab::{
        editor::Editor,
        session::{Session, UNNAMED},
    },
    model::content::{Program, is_notebook},
};

#[derive(Clone, Copy)]
pub struct Playground {
    pub session: Session,
    pub program: RwSignal<Program>,
    pub drafts: Drafts,
    /// What every run of this visit can read.
    pub data: RwSignal<Vec<DataFile>>,
    /// For the next run.
    pub backend: RwSignal<BackendChoice>,
    /// The edit is another tab's. Saving it again could undo what that tab has typed since.
    is_following: StoredValue<bool>,
}

impl Playground {
    pub fn new(editor: Editor, log: RunLog) -> Playground {
        let (drafts, is_following) = (Drafts::new(), StoredValue::new(false));
        let program = RwSignal::new(drafts.last_open().unwrap_or_else(Program::first));
        let save = move |source: &str| {
            if !is_following.get_value() {
                drafts.save(program.get_untracked(), source);
            }
        };
        let session = Session::new(editor, log, Box::new(save));
        let (data, backend) = (RwSignal::default(), RwSignal::default());
        let playground = Playground { session, program, drafts, data, backend, is_following };
        playground.open(program.get_untracked());
        session.load_full_engine_after(|_| true);
        // A page that comes back from the browser's history has missed its events.
        for event in ["storage", "pageshow"] {
            let follow = move |_: &_| playground.follow_other_tabs();
            EventListener::new(&gloo::utils::window(), event, follow).forget();
        }
        playground
    }

    pub fn open(self, program: Program) {
        let path = self.drafts.file_name(program).unwrap_or_else(|| UNNAMED.into());
        let source = self.drafts.load(program);
        Drafts::remember_open(program);
        self.program.set(program);
        self.session.open(Document { path, source, ..Document::default() });
    }

    /// Shows the draft as it is stored, so that the next edit here builds on those made elsewhere.
    fn follow_other_tabs(self) {
        self.drafts.refresh_files();
        let program = self.program.get_untracked();
        if !self.drafts.exists(program) {
            return self.open(Program::Own);
        }
        let (document, stored) = (self.session.document.get_untracked(), self.drafts.load(program));
        if self.drafts.file_name(program).is_some_and(|name| name != document.path) {
            self.open(program);
        } else if stored != document.source {
            self.is_following.set_value(true);
            if is_notebook(&document.path) {
                self.session.rewrite_notebook(stored);
            } else {
                self.session.editor.replace(&stored);
            }
            self.is_following.set_value(false);
        }
    }

    /// Whether there is an original text, and edits to it.
    pub fn can_reset(self) -> bool {
        let original = self.program.get().original();
        original.is_some_and(|text| self.session.document.read().source != text)
    }

    pub fn reset(self) {
        if let Some(original) = self.program.get_untracked().original() {
            self.session.editor.replace(original);
        }
    }

    pub fn run(self) {
        let (document, files) = (self.session.document.get_untracked(), self.data.get_untracked());
        self.session.runner.start(Job { document, files, backend: self.backend.get_untracked() });
    }
}
