//! Opens, downloads and closes the visitor's files. The browser's part is `files.ts`.

use leptos::prelude::*;
use tpulab_protocol::{Reply, Request};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{data, fixes::undo_button, session::Session};
use crate::{
    engine::cause_of,
    model::content::{Program, is_notebook},
};

#[wasm_bindgen(module = "tpulab-files")]
extern "C" {
    #[wasm_bindgen(js_name = receiveFiles)]
    fn receive_files(on_file: JsValue, on_data: JsValue, on_refusal: JsValue);
    fn download(name: &str, text: &str);
}

/// The file picker. It also takes files that are dropped anywhere on the page.
pub fn picker(session: Session) -> AnyView {
    let on_file = move |name: String, text: String| spawn_local(open(session, name, text));
    let on_data = move |name: String, bytes: Vec<u8>| data::add(session, name, bytes);
    let on_refusal = move |name: String, cause: String| refuse(session, &name, &cause);
    receive_files(
        Closure::<dyn Fn(String, String)>::new(on_file).into_js_value(),
        Closure::<dyn Fn(String, Vec<u8>)>::new(on_data).into_js_value(),
        Closure::<dyn Fn(String, String)>::new(on_refusal).into_js_value(),
    );
    view! {
        <label class="file-picker" title="A .py or .ipynb file. You can also drop one on the page.">
            <input type="file" accept=".py,.ipynb" aria-label="Open a file" />
            "Open a file"
        </label>
    }
    .into_any()
}

/// Each file is a program of its own, so that opening one replaces nothing.
async fn open(session: Session, name: String, text: String) {
    if is_notebook(&name) {
        let outcome = session.answerer.ask(&Request::Cells(text.clone())).await;
        if !matches!(outcome, Ok(Reply::Cells(_))) {
            return refuse(session, &name, &cause_of(outcome));
        }
    }
    session.open(session.drafts.add_file(&name, &text));
}

fn refuse(session: Session, name: &str, cause: &str) {
    session.refusal.set(Some(format!("{name} was not opened: {cause}.")));
}

/// What can be done with the open file, if a file is open.
pub fn actions(session: Session) -> impl IntoView {
    let save = move |_| {
        let document = session.document.read_untracked();
        download(&document.path, &document.source);
    };
    let close = move |_| {
        let name = session.document.read_untracked().path.clone();
        let question = format!("Close {name}? Changes that you have not downloaded will be lost.");
        if gloo::utils::window().confirm_with_message(&question).unwrap_or_default() {
            let file = session.program.get_untracked();
            session.open(Program::Own);
            session.drafts.remove_file(file);
        }
    };
    let is_file = Memo::new(move |_| matches!(session.program.get(), Program::File(_)));
    move || {
        is_file.get().then(|| {
            view! {
                <button type="button" on:click=save>"Download"</button>
                {undo_button(session)}
                <button type="button" class="quiet" on:click=close>"Close file"</button>
            }
        })
    }
}
