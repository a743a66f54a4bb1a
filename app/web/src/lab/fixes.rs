//! Offers a finding's fix, makes it, and takes a notebook's back.

use leptos::prelude::*;
use tpulab_protocol::{Reply, Request};
use tpulab_report::Fix;
use wasm_bindgen_futures::spawn_local;

use super::{session::Session, text::prose};
use crate::engine::{ask, cause_of};

const STALE: &str = "The fix was not made, because the program has changed since it was checked.";

pub fn offer(session: Session, fix: &Fix) -> AnyView {
    let (message, fix) = (prose(&fix.message), fix.clone());
    view! {
        <p class="fix">
            <button type="button" on:click=move |_| apply(session, fix.clone())>"Apply fix"</button>
            " "
            <span>{message}</span>
        </p>
    }
    .into_any()
}

pub fn apply(session: Session, fix: Fix) {
    if session.checker.is_busy.get_untracked() {
        return session.refusal.set(Some(STALE.into()));
    }
    if !untrack(|| session.is_notebook()) {
        return session.editor.apply(&fix.edits);
    }
    let document = session.document.get_untracked();
    spawn_local(async move {
        let outcome = ask(&Request::Fix(document.clone(), fix.clone())).await;
        let is_current = *session.document.read_untracked() == document;
        match outcome {
            Ok(Reply::Fixed(source)) if is_current => {
                session.before_fixes.write().push(document.source);
                session.rewrite_notebook(source);
            }
            Ok(Reply::Fixed(_)) => session.refusal.set(Some(STALE.into())),
            other => {
                session.refusal.set(Some(format!("The fix was not made: {}.", cause_of(other))));
            }
        }
    });
}

/// A script's fixes are in the editor's own history.
pub fn undo_button(session: Session) -> AnyView {
    let undo = move |_| {
        let earlier = session.before_fixes.write().pop();
        if let Some(source) = earlier {
            session.rewrite_notebook(source);
        }
    };
    view! {
        <button
            type="button"
            class="quiet"
            hidden=move || session.before_fixes.read().is_empty()
            on:click=undo
        >
            "Undo fix"
        </button>
    }
    .into_any()
}
