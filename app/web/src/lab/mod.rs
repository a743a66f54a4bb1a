//! What the playground and the widget share: a [`Session`], and the views of it.

pub mod curves;
pub mod editor;
pub mod findings;
pub mod fixes;
pub mod output;
pub mod rule_page;
pub mod session;
pub mod text;

use std::{any::Any, cell::Cell, rc::Rc};

use leptos::prelude::*;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::HtmlElement;

use self::session::Session;

/// Dropping it removes the views, and disposes of their state.
pub struct Views {
    _mounted: Box<dyn Any>,
}

/// Adds to `parent` the `layout` of the state that `start` makes.
pub fn mount<State: Copy + 'static, V: IntoView + 'static>(
    parent: HtmlElement,
    start: impl FnOnce() -> State + 'static,
    layout: fn(State) -> V,
) -> (State, Views) {
    let made = Rc::new(Cell::new(None));
    let slot = made.clone();
    let mounted = leptos::mount::mount_to(parent, move || {
        let state = start();
        slot.set(Some(state));
        layout(state)
    });
    (made.get().expect_throw("mounting builds the view"), Views { _mounted: Box::new(mounted) })
}

pub fn refusal(Session { refusal, .. }: Session) -> impl IntoView {
    view! {
        <p class="refusal" role="alert" hidden=move || refusal.read().is_none()>
            {move || refusal.get()}
        </p>
    }
}
