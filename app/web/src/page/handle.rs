//! The playground as `page.ts` handles it.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

use super::{data, files, layout, playground::Playground};
use crate::{
    engine::RunLog,
    lab::{
        editor::{CodeMirror, Editor, plain},
        mount,
    },
};

#[wasm_bindgen]
pub struct Page(Playground);

#[wasm_bindgen]
impl Page {
    /// Adds the playground to `parent`, for as long as the page lasts.
    #[wasm_bindgen(constructor)]
    pub fn new(parent: HtmlElement, editor: CodeMirror, log: RunLog) -> Page {
        let (playground, views) =
            mount(parent, move || Playground::new(Editor::new(editor), log), layout);
        std::mem::forget(views);
        Page(playground)
    }

    pub fn document(&self) -> JsValue {
        plain(&*self.0.session.document.read_untracked())
    }

    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(&self, name: String, text: String) {
        spawn_local(files::open(self.0, name, text));
    }

    #[wasm_bindgen(js_name = openShared)]
    pub fn open_shared(&self, code: &str) {
        files::open_shared(self.0, code);
    }

    #[wasm_bindgen(js_name = addData)]
    pub fn add_data(&self, name: String, bytes: Vec<u8>) {
        data::add(self.0, name, bytes);
    }

    #[wasm_bindgen(js_name = dataFiles)]
    pub fn data_files(&self) -> Result<JsValue, JsValue> {
        Ok(serde_wasm_bindgen::to_value(&*self.0.data.read_untracked())?)
    }

    pub fn refuse(&self, sentence: String) {
        self.0.session.refusal.set(Some(sentence));
    }
}
