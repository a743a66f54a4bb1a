//! The controls above the editor: the variant, the target, Run and Stop.

use leptos::prelude::*;
use tpulab_target::{Platform, Settings, Version};

use super::{examples::variants, files, playground::Playground};
use crate::{engine::Check, lab::session::Session};

pub fn toolbar(playground: Playground) -> impl IntoView {
    let session = playground.session;
    let is_running = move || session.runner.is_running();
    view! {
        <div class="toolbar">
            {variants(playground)}
            <button
                type="button"
                class="quiet"
                title="Go back to the original text. Undo brings your edits back."
                hidden=move || !playground.can_reset()
                on:click=move |_| playground.reset()
            >
                "Reset"
            </button>
            {files::actions(playground)}
            {target_switch(session)}
            <div class="actions">
                <button
                    type="button"
                    class="primary"
                    title="Ctrl+Enter or ⌘+Enter"
                    aria-keyshortcuts="Control+Enter Meta+Enter"
                    disabled=is_running
                    on:click=move |_| playground.run()
                >
                    <span class="icon play"></span>
                    "Run"
                </button>
                <button
                    type="button"
                    disabled=move || !is_running()
                    on:click=move |_| session.runner.stop()
                >
                    <span class="icon halt"></span>
                    "Stop"
                </button>
            </div>
        </div>
    }
}

/// Shows the target that the engine resolved. A choice changes the document, and so comes back
/// here.
fn target_switch(session: Session) -> impl IntoView {
    let (target, is_inferred) = (RwSignal::new(None), RwSignal::new(false));
    Effect::new(move || match &*session.checker.check.read() {
        Check::Report(report) => {
            target.set(Some((report.target, report.tf)));
            is_inferred.set(!report.inferred.is_empty());
        }
        Check::BadTarget(_) => target.set(None),
        Check::Pending | Check::Failed(_) => {}
    });

    let platforms = Platform::ALL.iter().map(|it| (it.to_string(), platform_title(*it)));
    let versions = Version::all().rev().map(|version| {
        let keras = if version.has_keras3() { 3 } else { 2 };
        (version.to_string(), format!("TF {version} · Keras {keras}"))
    });
    let choose = move |platform: Option<Platform>, tf: Option<Version>| {
        let mut settings = Settings::default();
        (settings.platform, settings.tf) = (platform, tf);
        session.retarget(settings);
    };
    let stated = Memo::new(move |_| session.stated_target());
    let origin = move || {
        let is_stated = stated.read().platform.is_some() && stated.read().tf.is_some();
        (!is_stated && target.read().is_some()).then(|| {
            let (word, title) = if is_inferred.get() {
                ("Inferred", "Findings says from what. Choose a target to state it.")
            } else {
                ("Default", "The program does not say. Choose a target to state it.")
            };
            view! { <span class="origin" title=title>{word}</span> }
        })
    };
    view! {
        <div class="target">
            {origin}
            <button
                type="button"
                class="quiet"
                hidden=move || session.document.read().settings == Settings::default()
                on:click=move |_| session.override_target(Settings::default())
            >
                "Infer again"
            </button>
            {menu(
                "Platform",
                platforms.collect(),
                Signal::derive(move || stated.read().platform.is_some()),
                Signal::derive(move || target.get().map(|(platform, _)| platform.to_string())),
                Callback::new(move |value: String| choose(value.parse().ok(), None)),
            )}
            {menu(
                "TensorFlow version",
                versions.collect(),
                Signal::derive(move || stated.read().tf.is_some()),
                Signal::derive(move || target.get().map(|(_, tf)| tf.to_string())),
                Callback::new(move |value: String| choose(None, value.parse().ok())),
            )}
        </div>
    }
}

fn platform_title(platform: Platform) -> String {
    match platform {
        Platform::Cpu => "CPU".into(),
        Platform::TpuNode => "TPU Node".into(),
        Platform::TpuVm => "TPU VM".into(),
        other => other.to_string(),
    }
}

/// `options` are values with their titles.
fn menu(
    name: &'static str,
    options: Vec<(String, String)>,
    is_stated: Signal<bool>,
    chosen: Signal<Option<String>>,
    on_choice: Callback<String>,
) -> impl IntoView {
    let options =
        options.into_iter().map(|(value, title)| view! { <option value=value>{title}</option> });
    view! {
        <select
            aria-label=name
            title=name
            class:unstated=move || !is_stated.get()
            prop:value=move || chosen.get().unwrap_or_default()
            on:change=move |event| on_choice.run(event_target_value(&event))
        >
            <option value="" disabled hidden selected>{name}</option>
            {options.collect_view()}
        </select>
    }
}
