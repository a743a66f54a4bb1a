//! The "Paste an error" box: the telling line of a log, its rule, and the noise around it.

use gloo_timers::future::TimeoutFuture;
use leptos::{html::Dialog, prelude::*};
use tpulab_protocol::{Decoding, Match, Reply, Request};

use crate::{
    engine::{LatestTask, ask, cause_of},
    lab::{
        findings::telling_card,
        rule_page::why,
        text::{engine_failure, notice},
    },
};

const PAUSE_MS: u32 = 150;

pub fn decoder() -> AnyView {
    let (dialog, task) = (NodeRef::<Dialog>::new(), LatestTask::default());
    let outcome = RwSignal::new(None::<Result<Decoding, String>>);
    let decode = move |log: String| {
        task.replace(async move {
            TimeoutFuture::new(PAUSE_MS).await;
            if log.trim().is_empty() {
                return outcome.set(None);
            }
            outcome.set(Some(match ask(&Request::Decode(log)).await {
                Ok(Reply::Decoded(decoding)) => Ok(decoding),
                other => Err(cause_of(other)),
            }));
        });
    };
    let result = move || {
        outcome.get().map(|outcome| match outcome {
            Ok(decoding) => decoding_view(&decoding),
            Err(cause) => engine_failure(&cause),
        })
    };
    let show = move |_| drop(dialog.get().map(|dialog| dialog.show_modal()));
    view! {
        <button type="button" aria-haspopup="dialog" on:click=show>"Paste an error"</button>
        <dialog class="decoder" aria-label="Paste an error" node_ref=dialog>
            <form method="dialog">
                <h2>"Paste an error"</h2>
                <button class="quiet">"Close"</button>
            </form>
            <textarea
                aria-label="Error or log"
                placeholder="A traceback or a whole log, as it was printed. It stays in your browser."
                spellcheck="false"
                autofocus
                on:input=move |event| decode(event_target_value(&event))
            ></textarea>
            <div class="decoding" aria-live="polite">{result}</div>
        </dialog>
    }
    .into_any()
}

fn decoding_view(decoding: &Decoding) -> AnyView {
    let (noise, causes): (Vec<&Match>, Vec<&Match>) =
        decoding.matches.iter().partition(|found| found.is_noise);
    let mut parts = Vec::new();
    if let Some(exception) = &decoding.unexplained {
        let sentence = format!("No rule explains the exception on line {}.", exception.line);
        parts.push(notice("tpulab does not know this error", &sentence, None));
        parts.push(view! { <pre class="telling-line">{exception.text.clone()}</pre> }.into_any());
    } else if causes.is_empty() {
        let sentence = "No rule knows a line of it as the cause of a failure. If the log goes on, \
            paste the rest; a check of the program may also find the fault.";
        parts.push(notice("tpulab does not know this error", sentence, None));
    }
    for (index, found) in causes.into_iter().enumerate() {
        let is_cause = index == 0 && decoding.unexplained.is_none();
        let (class, title) =
            if is_cause { ("error", "Cause") } else { ("warning", "Also in the log") };
        parts.push(match_card(found, class, title, is_cause));
    }
    parts.extend(noise.into_iter().map(|found| match_card(found, "note", "Harmless noise", false)));
    parts.into_any()
}

fn match_card(found: &Match, class: &str, title: &str, is_open: bool) -> AnyView {
    let heading = (class, title, found.rule.as_str());
    let place = format!("Line {} of the log", found.line).into_any();
    telling_card(heading, place, &found.text, why(&found.rule, is_open))
}
