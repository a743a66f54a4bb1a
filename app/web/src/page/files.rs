//! Opens and closes the visitor's files. The browser's part is `files.ts`.

use leptos::prelude::*;
use tpulab_protocol::{Reply, Request};

use super::playground::Playground;
use crate::{
    engine::{ask, cause_of},
    lab::fixes::undo_button,
    model::content::{Program, is_notebook},
};

pub fn picker() -> AnyView {
    view! {
        <label class="file-picker" title="A .py or .ipynb file. You can also drop one on the page.">
            <input type="file" accept=".py,.ipynb" aria-label="Open a file" />
            "Open a file"
        </label>
    }
    .into_any()
}

/// Each file is a program of its own, so that opening one replaces nothing.
pub async fn open(playground: Playground, name: String, text: String) {
    if is_notebook(&name) {
        let outcome = ask(&Request::Cells(text.clone())).await;
        if !matches!(outcome, Ok(Reply::Cells(_))) {
            let sentence = format!("{name} was not opened: {}.", cause_of(outcome));
            return playground.session.refusal.set(Some(sentence));
        }
    }
    playground.open(playground.drafts.add_file(&name, &text));
}

/// A link's program is a file too. A link that is followed twice opens the same one, unless that
/// has been edited.
pub fn open_shared(playground: Playground, code: &str) {
    let (drafts, files) = (playground.drafts, playground.drafts.files.get_untracked());
    let same =
        files.keys().map(|&number| Program::File(number)).find(|&it| drafts.load(it) == code);
    let (mut name, mut copy) = ("shared.py".to_owned(), 1);
    while files.values().any(|taken| *taken == name) {
        copy += 1;
        name = format!("shared-{copy}.py");
    }
    playground.open(same.unwrap_or_else(|| drafts.add_file(&name, code)));
}

/// What can be done with the open file, if a file is open.
pub fn actions(playground: Playground) -> impl IntoView {
    let session = playground.session;
    let close = move |_| {
        let name = session.document.read_untracked().path.clone();
        let question = format!("Close {name}? Changes that you have not downloaded will be lost.");
        if gloo::utils::window().confirm_with_message(&question).unwrap_or_default() {
            let file = playground.program.get_untracked();
            playground.open(Program::Own);
            playground.drafts.remove_file(file);
        }
    };
    let is_file = Memo::new(move |_| matches!(playground.program.get(), Program::File(_)));
    move || {
        is_file.get().then(|| {
            view! {
                {undo_button(session)}
                <button type="button" class="quiet" on:click=close>"Close file"</button>
            }
        })
    }
}
