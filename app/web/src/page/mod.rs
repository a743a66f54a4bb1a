//! The playground's layout. Each part is a function from the [`Playground`] to its view.

mod backend;
mod data;
mod decoder;
mod drafts;
mod examples;
mod files;
mod handle;
mod playground;
mod toolbar;

use gloo::events::EventListener;
use leptos::{html::Div, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::KeyboardEvent;

use self::playground::Playground;
use crate::lab::{curves, findings, output, refusal};

fn layout(playground: Playground) -> impl IntoView {
    let session = playground.session;
    EventListener::new(&gloo::utils::document(), "keydown", move |event| {
        let key = event.dyn_ref::<KeyboardEvent>();
        if key.is_some_and(|key| key.key() == "Enter" && (key.ctrl_key() || key.meta_key())) {
            playground.run();
        }
    })
    .forget();

    let editor_host = NodeRef::<Div>::new();
    editor_host.on_load(move |host| session.editor.attach(&host));

    view! {
        <main id="main">
            {examples::picker(playground)}
            <div class="workspace">
                <div class="panel source">
                    {toolbar::toolbar(playground)}
                    {refusal(session)}
                    <div class="editor" node_ref=editor_host></div>
                    {data::strip(playground)}
                    <p class="unsaved" role="status" hidden=move || !playground.drafts.cannot_save()>
                        "This browser cannot save your edits. They last until you leave the page."
                    </p>
                </div>
                <div class="results">
                    {findings::findings(session)}
                    <div class="panel execution">
                        {output::output(session)}
                        {curves::curves(session.runner.curves)}
                        {backend::backend(playground)}
                    </div>
                </div>
            </div>
        </main>
    }
}
