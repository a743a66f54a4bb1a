//! A loss curve for each training of the run, drawn only from the progress that it reported.

use leptos::prelude::*;

use crate::model::curve::{Curves, EXTENT, Plot, Training, format_loss};

pub fn curves(curves: RwSignal<Curves>) -> impl IntoView {
    move || {
        let curves = curves.read();
        let trainings = curves.trainings();
        let figures = trainings.iter().map(|it| figure(it, trainings.len() > 1)).collect_view();
        (!trainings.is_empty())
            .then(|| view! { <section class="curves" part="curves" aria-label="Loss curve">{figures}</section> })
    }
}

fn figure(training: &Training, is_one_of_several: bool) -> AnyView {
    let latest = &training.latest;
    let title = if is_one_of_several {
        format!("Training {}: loss", u64::from(latest.training) + 1)
    } else {
        "Loss".into()
    };
    let plot = training.plot();
    let has_validation = plot.as_ref().is_some_and(|plot| !plot.validation.is_empty());
    view! {
        <figure>
            <figcaption>
                <span>{title} " " <strong>{format_loss(latest.loss)}</strong></span>
                " "
                <span>{format!("epoch {}", u64::from(latest.epoch) + 1)}</span>
                {has_validation.then(|| view! { <span class="dashed">"validation"</span> })}
                {training.diverged_at.map(|step| {
                    view! { <span class="diverged">{format!("not finite at step {step}")}</span> }
                })}
            </figcaption>
            {plot.map(chart)}
        </figure>
    }
    .into_any()
}

/// The picture stretches to its box, so its labels are HTML around it.
fn chart(Plot { lowest, highest, last_step, steps, epochs, validation }: Plot) -> impl IntoView {
    let (lowest, highest) = (format_loss(lowest), format_loss(highest));
    let description = format!("Loss over {last_step} steps, on a scale of {lowest} to {highest}");
    // The same points with no line between them.
    let epoch_ends = epochs.replace('L', "M");
    view! {
        <div class="chart">
            <div class="loss-axis"><span>{highest}</span><span>{lowest}</span></div>
            <svg
                role="img"
                aria-label=description
                viewBox=format!("0 0 {EXTENT} {EXTENT}")
                preserveAspectRatio="none"
            >
                <path class="steps" d=steps />
                <path class="validation" d=validation />
                <path class="epochs" d=epochs />
                <path class="epoch-ends" d=epoch_ends />
            </svg>
            <div class="step-axis"><span>"0"</span><span>{format!("{last_step} steps")}</span></div>
        </div>
    }
}
