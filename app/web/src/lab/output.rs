//! The Output region: what the program printed, and how it ended.

use leptos::prelude::*;
use tpulab_report::{RunError, RunErrorKind};

use super::{
    editor::Editor,
    session::Session,
    text::{bad_target, engine_failure, line_link, notice, start_of_line},
};
use crate::{
    engine::Run,
    model::transcript::{Block, Stream},
};

pub fn output(Session { runner, editor, .. }: Session) -> impl IntoView {
    let dropped = move || {
        let lines = runner.transcript.read().dropped_lines();
        (lines > 0).then(|| view! { <p class="hint">{lines} " earlier lines were dropped."</p> })
    };
    let blocks = move || runner.transcript.read().blocks().into_iter().map(block).collect_view();
    let ending = move || {
        match &*runner.run.read() {
        Run::NotStarted => view! {
            <p class="hint not-started">"Press Run, or Ctrl+Enter, to see what TensorFlow would do."</p>
        }
        .into_any(),
        Run::Running | Run::Finished | Run::Stopped => ().into_any(),
        Run::Ended(error) => error_view(editor, error),
        Run::BadTarget(message) => bad_target(message),
        Run::Failed(cause) => engine_failure(cause),
    }
    };
    view! {
        <section class="output" aria-label="Output">
            <header>
                <h2>"Output"</h2>
                <p role="status" class:working=move || runner.is_running()>
                    {move || status(&runner.run.read())}
                </p>
            </header>
            <div class="scroller" tabindex="0">
                <div class="transcript">{dropped} {blocks} {ending}</div>
            </div>
        </section>
    }
}

fn block(block: Block) -> AnyView {
    match block {
        Block::Text(stream, text) => {
            let class = if stream == Stream::Stderr { "stderr" } else { "stdout" };
            view! { <pre class=class>{text}</pre> }.into_any()
        }
        // As an image, an SVG can run nothing and fetch nothing.
        Block::Figure(figure) => {
            let svg = String::from(js_sys::encode_uri_component(&figure.svg));
            let source = format!("data:image/svg+xml,{svg}");
            view! { <img class="plot" src=source alt=figure.description.clone() /> }.into_any()
        }
    }
}

fn status(run: &Run) -> &'static str {
    match run {
        Run::NotStarted => "",
        Run::Running => "Running…",
        Run::Finished => "Finished",
        Run::Stopped => "Stopped",
        Run::Ended(RunError { kind: RunErrorKind::Raised, .. }) => "Raised an exception",
        Run::Ended(_) | Run::BadTarget(_) | Run::Failed(_) => "Did not finish",
    }
}

fn error_view(editor: Editor, error: &RunError) -> AnyView {
    let link = error.line.map(|line| line_link(editor, start_of_line(error.cell, line)));
    match error.kind {
        RunErrorKind::Raised => view! {
            <div class="traceback">
                <pre>{error.traceback.trim_end().to_owned()}</pre>
                <p>
                    {link}
                    {error.rule.clone().map(|rule| view! { <span class="explained">" Explained by " <code>{rule}</code></span> })}
                </p>
            </div>
        }
        .into_any(),
        RunErrorKind::NotEmulated => notice("A gap in the emulator", &error.message, link),
        _ => notice("A limit of the emulator", &error.message, link),
    }
}
