//! The open program, and all that a visitor can do to it. The findings and the target follow from
//! its document. It knows nothing of where the program came from, or where its edits are kept.

use leptos::prelude::*;
use tpulab_protocol::{Document, Reply, Request};
use tpulab_report::{Cell, FileReport, Finding, Location, Remark};
use tpulab_target::{Settings, directive};

use super::editor::{Editor, Listener};
use crate::{
    engine::{Build, Check, Checker, LatestTask, RunLog, Runner, ask, cause_of, keep_worker},
    model::content::is_notebook,
};

/// What tracebacks call a program that came from no file.
pub const UNNAMED: &str = "main.py";

/// How much of a check the visitor gets to see.
#[derive(Clone, Copy, PartialEq)]
pub enum Disclosure {
    Nothing,
    Findings,
    FindingsAndFixes,
}

type OnEdit = Box<dyn Fn(&str)>;

#[derive(Clone, Copy)]
pub struct Session {
    pub document: RwSignal<Document>,
    pub disclosure: RwSignal<Disclosure>,
    /// Why the last thing that the visitor asked for was not done.
    pub refusal: RwSignal<Option<String>>,
    /// A notebook's source before each of its fixes.
    pub before_fixes: RwSignal<Vec<String>>,
    pub editor: Editor,
    pub checker: Checker,
    pub runner: Runner,
    on_edit: StoredValue<OnEdit, LocalStorage>,
    /// The notebook's cells that the editor shows.
    cells: RwSignal<Vec<Cell>>,
    cells_task: LatestTask,
    /// Whether the text is as it was when it was opened.
    is_untouched: StoredValue<bool>,
}

impl Session {
    pub fn new(editor: Editor, log: RunLog, on_edit: OnEdit) -> Session {
        console_error_panic_hook::set_once();
        keep_worker();
        let session = Session {
            document: RwSignal::default(),
            disclosure: RwSignal::new(Disclosure::FindingsAndFixes),
            refusal: RwSignal::default(),
            before_fixes: RwSignal::default(),
            editor,
            checker: Checker::new(),
            runner: Runner::new(log),
            on_edit: StoredValue::new_local(on_edit),
            cells: RwSignal::default(),
            cells_task: LatestTask::default(),
            is_untouched: StoredValue::new(true),
        };
        editor.listen(session);
        Effect::new(move || session.mark_findings());
        session
    }

    /// It waits for a report, with which it would compete for the network. The findings so far are
    /// then checked again, for their fixes.
    pub fn load_full_engine_after(self, is_wanted: fn(&FileReport) -> bool) {
        let (is_loaded, task) = (StoredValue::new(Build::Run.is_loaded()), LatestTask::default());
        let Checker { check, is_busy, .. } = self.checker;
        let load = move || async move {
            if Build::Run.preload().await {
                is_loaded.set_value(true);
                let is_clean = matches!(&*check.read_untracked(), Check::Report(report) if report.findings.is_empty());
                if !is_clean || is_busy.get_untracked() {
                    self.checker.edited(self.document.get_untracked());
                }
            }
        };
        Effect::new(move || {
            if matches!(&*check.read(), Check::Report(report) if is_wanted(report))
                && !is_loaded.get_value()
            {
                task.replace(load());
            }
        });
    }

    pub fn open(self, document: Document) {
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

    /// The latest check, without what is kept from the visitor.
    pub fn shown_check(self) -> Check {
        match (self.disclosure.get(), self.checker.check.get()) {
            (Disclosure::Nothing, _) => Check::Pending,
            (Disclosure::Findings, Check::Report(mut report)) => {
                report.findings.iter_mut().for_each(|finding| finding.fix = None);
                Check::Report(report)
            }
            (_, check) => check,
        }
    }

    pub fn is_notebook(self) -> bool {
        is_notebook(&self.document.read().path)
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

    /// Takes a new source for the notebook, which the editor cannot make by itself.
    pub fn rewrite_notebook(self, source: String) {
        self.edited(source);
        self.show_cells();
    }

    fn show_cells(self) {
        let request = Request::Cells(self.document.read_untracked().source.clone());
        self.cells_task.replace(async move {
            match ask(&request).await {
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
        let check = self.shown_check();
        let findings = if let Check::Report(report) = &check { &report.findings[..] } else { &[] };
        self.editor.mark(findings);
        // A fault may lie below the fold. Someone who is typing is never scrolled.
        let in_editor = findings.iter().filter(|finding| finding.path.is_none());
        let worst = in_editor.rev().max_by_key(|finding| finding.severity);
        if let Some(worst) = worst.filter(|_| self.is_untouched.get_value()) {
            self.editor.reveal(worst.location);
        }
    }
}

impl Listener for Session {
    fn edited(self, source: String) {
        self.document.write().source.clone_from(&source);
        self.is_untouched.set_value(false);
        self.refusal.set(None);
        self.checker.edited(self.document.get_untracked());
        self.on_edit.read_value()(&source);
    }

    fn asked_to_fix(self, index: usize) {
        let Check::Report(report) = self.checker.check.get_untracked() else { return };
        if let Some(Finding { fix: Some(fix), .. }) = report.findings.get(index) {
            super::fixes::apply(self, fix.clone());
        }
    }

    async fn hovered(self, location: Location) -> Option<Remark> {
        // A question can wait its turn for longer than a widget lasts.
        let request = Request::Hover(self.document.try_get_untracked()?, location);
        if let Ok(Reply::Hovered(hover)) = ask(&request).await { hover } else { None }
    }
}
