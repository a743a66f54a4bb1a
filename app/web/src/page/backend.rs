//! The switch between this computer's CPU and GPU, and which of them trained.

use leptos::prelude::*;
use tpulab_report::{BackendChoice, BackendReport};

use super::playground::Playground;

const CHOICES: [(BackendChoice, &str); 3] =
    [(BackendChoice::Auto, "Auto"), (BackendChoice::Cpu, "CPU"), (BackendChoice::Gpu, "GPU")];

pub fn backend(Playground { backend: chosen, session, .. }: Playground) -> impl IntoView {
    let runner = session.runner;
    let option = move |(choice, title): (BackendChoice, &'static str)| {
        view! {
            <label>
                <input
                    type="radio"
                    name="backend"
                    prop:checked=move || chosen.get() == choice
                    on:change=move |_| chosen.set(choice)
                />
                {title}
            </label>
        }
    };
    let indicator = move || match &*runner.backend.read() {
        Some(report) => outcome(report, runner.is_running()).into_any(),
        None => "What this computer trains on. The target stays the same.".into_any(),
    };
    view! {
        <section class="backend" aria-label="Backend">
            <div class="variants" role="radiogroup" aria-label="Train on">
                {CHOICES.map(option)}
            </div>
            <p role="status">{indicator}</p>
        </section>
    }
}

fn outcome(report: &BackendReport, is_running: bool) -> impl IntoView + use<> {
    let verb = if is_running { "Training" } else { "Trained" };
    let work = report.gpu.per_step().filter(|_| !is_running);
    view! {
        <strong>{format!("{verb} on the {}", report.backend.name())}</strong>
        {format!(", because {}.", report.reason)}
        {work.map(|work| format!(" The GPU took {work}."))}
    }
}
