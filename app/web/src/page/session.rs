//! The open program, and all that a visitor can do to it. The draft, the findings and the target
//! all follow from its document.

use leptos::prelude::*;
use tpulab_protocol::{DataFile, Document, Job, Reply, Request};
use tpulab_report::{BackendChoice, Cell, Finding, Location, Remark};
use tpulab_target::{Settings, directive};

use super::{
    drafts::Drafts,
    editor::{Editor, Listener},
};
use crate::{
    engine::{Answerer, Build, Check, Checker, Engine, LatestTask, Runner, cause_of},
    model::content::{Program, is_notebook},
};

/// What tracebacks call a program that came from no file.
const UNNAMED: &str = "main.py";

#[derive(Clone, Copy)]
pub struct Session {
    pub program: RwSignal<Program>,
    pub document: RwSignal<Document>,
    /// What every run of this visit can read.
    pub data: RwSignal<Vec<DataFile>>,
    /// For the next run.
    pub backend: RwSignal<BackendChoice>,
    /// Why the last thing that the visitor asked for was not done.
    pub refusal: RwSignal<Option<String>>,
    /// A notebook's source before each of its fixes.
    pub before_fixes: RwSignal<Vec<String>>,
    pub editor: Editor,
    pub drafts: Drafts,
    pub engine: Engine,
    pub answerer: Answerer,
    pub checker: Checker,
    pub runner: Runner,
    /// The notebook's cells that the editor shows.
    cells: RwSignal<Vec<Cell>>,
    cells_task: LatestTask,
    /// Whether the text is as it was when it was opened.
    is_untouched: StoredValue<bool>,
}

impl Session {
    pub fn new(engine: Engine) -> Session {
        let (drafts, answerer) = (Drafts::new(), Answerer::new(engine));
        let session = Session {
            program: RwSignal::new(drafts.last_open().unwrap_or_else(Program::first)),
            document: RwSignal::default(),
            data: RwSignal::default(),
            backend: RwSignal::default(),
            refusal: RwSignal::default(),
            before_fixes: RwSignal::default(),
            editor: Editor::new(),
            drafts,
            engine,
            answerer,
            checker: Checker::new(answerer),
            runner: Runner::new(engine),
            cells: RwSignal::default(),
            cells_task: LatestTask::default(),
            is_untouched: StoredValue::new(true),
        };
        session.editor.listen(session);
        session.open(session.program.get_untracked());
        Effect::new(move || session.mark_findings());
        session.load_full_engine();
        session
    }

    /// It waits for the first report, with which it would compete for the network. The findings so
    /// far are then checked again, for their fixes.
    fn load_full_engine(self) {
        let is_loaded = StoredValue::new(false);
        let load = move || async move {
            if self.engine.preload(Build::Run).await && !is_loaded.get_value() {
                is_loaded.set_value(true);
                let is_clean = matches!(&*self.checker.check.read_untracked(), Check::Report(report) if report.findings.is_empty());
                if !is_clean || self.checker.is_busy.get_untracked() {
                    self.checker.edited(self.document.get_untracked());
                }
            }
        };
        Effect::new(move || {
            if matches!(*self.checker.check.read(), Check::Report(_)) && !is_loaded.get_value() {
                wasm_bindgen_futures::spawn_local(load());
            }
        });
    }

    pub fn open(self, program: Program) {
        let path = self.drafts.file_name(program).unwrap_or_else(|| UNNAMED.into());
        let document = Document { path, source: self.drafts.load(program), ..Document::default() };
        Drafts::remember_open(program);
        self.program.set(program);
        self.document.set(document.clone());
        self.refusal.set(None);
        self.before_fixes.set(Vec::new());
        self.cells.set(Vec::new());
        self.is_untouched.set_value(true);
        self.runner.clear();
        if is_notebook(&document.path) {
            self.editor.open_cells(&[]);
            self.show_cells();
        } else {
            self.cells_task.cancel();
            self.editor.open(&document.source);
        }
        self.checker.opened(document);
    }

    pub fn is_notebook(self) -> bool {
        is_notebook(&self.document.read().path)
    }

    /// Whether there is an original text, and edits to it.
    pub fn can_reset(self) -> bool {
        self.program.get().original().is_some_and(|text| self.document.read().source != text)
    }

    pub fn reset(self) {
        if let Some(original) = self.program.get_untracked().original() {
            self.editor.replace(original);
        }
    }

    /// What the visitor or a `# tpulab:` comment says of the target.
    pub fn stated_target(self) -> Settings {
        let (document, cells) = (self.document.read(), self.cells.read());
        let script = (!is_notebook(&document.path)).then_some(&document.source);
        let code = cells.iter().map(|cell| &cell.source).chain(script);
        let comments = directive::settings(code.flat_map(|code| code.lines()));
        document.settings.clone().or(&comments.unwrap_or_default())
    }

    /// Rewrites a script's `# tpulab:` comment. A notebook is left as it is.
    pub fn retarget(self, settings: Settings) {
        let document = self.document.get_untracked();
        if is_notebook(&document.path) {
            self.override_target(settings.or(&document.settings));
        } else {
            self.editor.edit_line(&directive::retarget(&document.source, &settings));
        }
    }

    pub fn override_target(self, settings: Settings) {
        self.document.write().settings = settings;
        self.checker.edited(self.document.get_untracked());
    }

    pub fn run(self) {
        let (document, files) = (self.document.get_untracked(), self.data.get_untracked());
        self.runner.start(Job { document, files, backend: self.backend.get_untracked() });
    }

    /// Takes a new source for the notebook, which the editor cannot make by itself.
    pub fn rewrite_notebook(self, source: String) {
        self.edited(source);
        self.show_cells();
    }

    fn show_cells(self) {
        let request = Request::Cells(self.document.read_untracked().source.clone());
        self.cells_task.replace(async move {
            match self.answerer.ask(&request).await {
                Ok(Reply::Cells(cells)) => {
                    self.editor.open_cells(&cells);
                    self.cells.set(cells);
                }
                other => {
                    let sentence = format!("The cells cannot be shown: {}.", cause_of(other));
                    self.refusal.set(Some(sentence));
                }
            }
        });
    }

    fn mark_findings(self) {
        // New cells come without marks.
        self.cells.track();
        let check = self.checker.check.read();
        let findings = if let Check::Report(report) = &*check { &report.findings[..] } else { &[] };
        self.editor.mark(findings);
        // A fault may lie below the fold. Someone who is typing is never scrolled.
        let worst = findings.iter().rev().max_by_key(|finding| finding.severity);
        if let Some(worst) = worst.filter(|_| self.is_untouched.get_value()) {
            self.editor.reveal(worst.location);
        }
    }
}

impl Listener for Session {
    fn edited(self, source: String) {
        self.drafts.save(self.program.get_untracked(), &source);
        self.document.write().source = source;
        self.is_untouched.set_value(false);
        self.refusal.set(None);
        self.checker.edited(self.document.get_untracked());
    }

    fn asked_to_fix(self, index: usize) {
        let Check::Report(report) = self.checker.check.get_untracked() else { return };
        if let Some(Finding { fix: Some(fix), .. }) = report.findings.get(index) {
            super::fixes::apply(self, fix.clone());
        }
    }

    async fn hovered(self, location: Location) -> Option<Remark> {
        let request = Request::Hover(self.document.get_untracked(), location);
        if let Ok(Reply::Hovered(hover)) = self.answerer.ask(&request).await { hover } else { None }
    }
}
