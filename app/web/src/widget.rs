//! A session as `app/element` handles it. The element has the buttons; this has the findings and
//! the output.

use js_sys::Promise;
use leptos::prelude::*;
use tpulab_protocol::{Document, Job, Reply, Request};
use tpulab_target::Settings;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlElement;

use crate::{
    engine::{Build, Check, RunLog, ask, cause_of},
    lab::{
        Views,
        curves::curves,
        editor::{CodeMirror, Editor, plain},
        findings::findings,
        mount,
        output::output,
        refusal,
        session::{Disclosure, Session, UNNAMED},
    },
};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Observer;

    #[wasm_bindgen(method)]
    fn edited(this: &Observer, source: &str);
    #[wasm_bindgen(method)]
    fn checked(this: &Observer, report: JsValue);
}

/// Freeing it removes its views and ends its workers.
#[wasm_bindgen]
pub struct Widget {
    session: Session,
    _views: Views,
}

#[wasm_bindgen]
impl Widget {
    #[wasm_bindgen(constructor)]
    pub fn new(parent: HtmlElement, editor: CodeMirror, log: RunLog, observer: Observer) -> Widget {
        let start = move || {
            let listener = observer.clone();
            let on_edit = Box::new(move |source: &str| listener.edited(source));
            let session = Session::new(Editor::new(editor), log, on_edit);
            // Someone who only reads a sound program never needs the full engine.
            session.load_full_engine_after(|report| !report.findings.is_empty());
            Effect::new(move || {
                if let Check::Report(report) = &*session.checker.check.read() {
                    observer.checked(plain(report));
                }
            });
            session
        };
        let layout = |session: Session| {
            (refusal(session), findings(session), output(session), curves(session.runner.curves))
        };
        let (session, views) = mount(parent, start, layout);
        Widget { session, _views: views }
    }

    /// Shows another program, with a history of its own.
    pub fn open(&self, source: String) {
        self.session.open(self.document_of(source));
    }

    /// Fails if `settings` name a target that tpulab does not cover.
    pub fn configure(&self, settings: JsValue, setup: String) -> Result<(), JsValue> {
        let settings: Settings = serde_wasm_bindgen::from_value(settings)?;
        let document = self.session.document.get_untracked();
        if (&settings, &setup) != (&document.settings, &document.setup) {
            self.session.document.write().setup = setup;
            self.session.override_target(settings);
        }
        Ok(())
    }

    pub fn disclose(&self, findings: bool, fixes: bool) {
        self.session.disclosure.set(match (findings, fixes) {
            (false, _) => Disclosure::Nothing,
            (true, false) => Disclosure::Findings,
            (true, true) => Disclosure::FindingsAndFixes,
        });
    }

    /// The report on `source`, whatever is typed meanwhile. It waits for the full engine, so that
    /// its findings have their fixes.
    pub fn check(&self, source: String) -> Promise {
        let request = Request::Check(self.document_of(source));
        future_to_promise(async move {
            Build::Run.preload().await;
            match ask(&request).await {
                Ok(Reply::Checked(report)) => Ok(plain(&report)),
                other => Err(JsError::new(&cause_of(other)).into()),
            }
        })
    }

    pub fn run(&self, source: String) {
        self.session.runner.start(Job { document: self.document_of(source), ..Job::default() });
    }

    pub fn stop(&self) {
        self.session.runner.stop();
    }

    #[wasm_bindgen(js_name = clearOutput)]
    pub fn clear_output(&self) {
        self.session.runner.clear();
    }

    fn document_of(&self, source: String) -> Document {
        Document { path: UNNAMED.into(), source, ..self.session.document.get_untracked() }
    }
}
