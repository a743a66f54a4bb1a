//! The playground's layout. Each part is a function from a [`Session`] to its view.

mod backend;
mod curves;
mod data;
mod decoder;
mod drafts;
mod editor;
mod examples;
mod files;
mod findings;
mod fixes;
mod output;
mod rule_page;
mod session;
mod text;
mod toolbar;

use gloo::events::EventListener;
use leptos::{html::Div, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent};

use self::session::Session;
use crate::engine::Engine;

/// Adds the playground to `parent`. `site_url` is the folder that holds the engine's files.
#[wasm_bindgen]
pub fn mount(parent: HtmlElement, site_url: String) {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to(parent, || playground(Session::new(Engine::new(site_url)))).forget();
}

fn playground(session: Session) -> impl IntoView {
    EventListener::new(&gloo::utils::document(), "keydown", move |event| {
        let key = event.dyn_ref::<KeyboardEvent>();
        if key.is_some_and(|key| key.key() == "Enter" && (key.ctrl_key() || key.meta_key())) {
            session.run();
        }
    })
    .forget();

    let editor_host = NodeRef::<Div>::new();
    editor_host.on_load(move |host| session.editor.attach(&host));

    view! {
        <main>
            {examples::picker(session)}
            <div class="workspace">
                <div class="panel source">
                    {toolbar::toolbar(session)}
                    <p class="refusal" role="alert" hidden=move || session.refusal.read().is_none()>
                        {move || session.refusal.get()}
                    </p>
                    <div class="editor" node_ref=editor_host></div>
                    {data::strip(session)}
                    <p class="unsaved" role="status" hidden=move || !session.drafts.cannot_save()>
                        "This browser cannot save your edits. They last until you leave the page."
                    </p>
                </div>
                <div class="results">
                    {findings::findings(session)}
                    <div class="panel execution">
                        {output::output(session)}
                        {curves::curves(session.runner.curves)}
                        {backend::backend(session)}
                    </div>
                </div>
            </div>
        </main>
    }
}
