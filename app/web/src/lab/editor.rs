//! The bridge to CodeMirror, whose other end is `editor/editor.ts`.

use js_sys::Promise;
use leptos::prelude::*;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use tpulab_report::{Cell, Edit, Finding, Location, Remark};
use tpulab_target::directive::LineEdit;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlElement;

use crate::model::prose::{Phrase, phrases};

#[wasm_bindgen]
extern "C" {
    pub type CodeMirror;

    #[wasm_bindgen(method)]
    fn listen(this: &CodeMirror, on_edit: JsValue, on_fix: JsValue, on_hover: JsValue);
    #[wasm_bindgen(method)]
    fn attach(this: &CodeMirror, parent: &HtmlElement);
    #[wasm_bindgen(method)]
    fn open(this: &CodeMirror, text: &str);
    #[wasm_bindgen(method, js_name = openCells)]
    fn open_cells(this: &CodeMirror, cells: JsValue);
    #[wasm_bindgen(method)]
    fn replace(this: &CodeMirror, text: &str);
    #[wasm_bindgen(method, js_name = editLine)]
    fn edit_line(this: &CodeMirror, line: usize, replaces: bool, text: &str);
    #[wasm_bindgen(method)]
    fn apply(this: &CodeMirror, edits: JsValue);
    #[wasm_bindgen(method)]
    fn mark(this: &CodeMirror, marks: JsValue);
    #[wasm_bindgen(method)]
    fn reveal(this: &CodeMirror, location: JsValue);
    #[wasm_bindgen(method, js_name = moveCursor)]
    fn move_cursor(this: &CodeMirror, location: JsValue);
}

/// What the visitor does in the editor.
pub trait Listener: Copy + 'static {
    fn edited(self, text: String);
    /// `index` counts among the findings that were marked last.
    fn asked_to_fix(self, index: usize);
    async fn hovered(self, location: Location) -> Option<Remark>;
}

#[derive(Serialize)]
struct Mark<'a> {
    /// A severity, or `cause`.
    kind: String,
    rule: &'a str,
    message: Vec<Phrase<'a>>,
    location: Location,
    /// Which finding it belongs to.
    index: usize,
    fix: Option<Vec<Phrase<'a>>>,
}

/// As objects and arrays, which a flattened field would otherwise not give.
pub fn plain(value: &(impl Serialize + ?Sized)) -> JsValue {
    value.serialize(&Serializer::json_compatible()).expect_throw("scripts are sent plain data")
}

#[derive(Clone, Copy)]
pub struct Editor(StoredValue<CodeMirror, LocalStorage>);

impl Editor {
    pub fn new(editor: CodeMirror) -> Editor {
        Editor(StoredValue::new_local(editor))
    }

    pub fn listen(self, listener: impl Listener) {
        let on_hover = move |location: JsValue| {
            future_to_promise(async move {
                Ok(plain(&listener.hovered(serde_wasm_bindgen::from_value(location)?).await))
            })
        };
        self.0.read_value().listen(
            Closure::<dyn Fn(String)>::new(move |text| listener.edited(text)).into_js_value(),
            Closure::<dyn Fn(usize)>::new(move |index| listener.asked_to_fix(index))
                .into_js_value(),
            Closure::<dyn Fn(JsValue) -> Promise>::new(on_hover).into_js_value(),
        );
    }

    pub fn attach(self, parent: &HtmlElement) {
        self.0.read_value().attach(parent);
    }

    /// Shows another program. This is not an edit.
    pub fn open(self, text: &str) {
        self.0.read_value().open(text);
    }

    /// Shows a notebook, which cannot be typed in.
    pub fn open_cells(self, cells: &[Cell]) {
        self.0.read_value().open_cells(plain(cells));
    }

    /// An edit, which the user can undo.
    pub fn replace(self, text: &str) {
        self.0.read_value().replace(text);
    }

    /// An edit, which the user can undo.
    pub fn edit_line(self, edit: &LineEdit) {
        self.0.read_value().edit_line(edit.line, edit.replaces, &edit.text);
    }

    /// Edits, which the user can undo as one.
    pub fn apply(self, edits: &[Edit]) {
        self.0.read_value().apply(plain(edits));
    }

    /// Underlines these findings and their causes, as far as they lie in the editor's text.
    pub fn mark(self, findings: &[Finding]) {
        let mut marks = Vec::new();
        for (index, finding) in findings.iter().enumerate() {
            let Finding { rule, severity, message, path, location, related, fix, .. } = finding;
            let mark = |kind, message, location| {
                let fix = fix.as_ref().map(|fix| phrases(&fix.message));
                Mark { kind, rule, message: phrases(message), location, index, fix }
            };
            if path.is_none() {
                marks.push(mark(severity.to_string(), message, *location));
            }
            let causes = related.iter().filter(|cause| cause.path.is_none());
            marks.extend(causes.map(|it| mark("cause".into(), &it.message, it.location)));
        }
        self.0.read_value().mark(plain(&marks));
    }

    pub fn reveal(self, location: Location) {
        self.0.read_value().reveal(plain(&location));
    }

    pub fn move_cursor(self, location: Location) {
        self.0.read_value().move_cursor(plain(&location));
    }
}
