//! The choice of program, and the story of the chosen one.

use leptos::prelude::*;

use super::{decoder::decoder, files, playground::Playground};
use crate::{
    lab::text::prose,
    model::content::{EXAMPLES, Program},
};

const OWN_STORY: &str = "Paste a TensorFlow or Keras program, or only a fragment of one. It is \
    checked as you type, against the platform and version that you choose or that its \
    `# tpulab:` comment names. You can also drop a `.py` or `.ipynb` file anywhere on the page.";
const SCRIPT_STORY: &str = "Your file is checked as you type. The copy on your disk is not \
    touched: download this one to keep your changes.";
const NOTEBOOK_STORY: &str = "Your notebook's code cells are checked top to bottom. They cannot \
    be typed in, but you can apply fixes and download the result, with all else as it was.";

pub fn picker(playground: Playground) -> impl IntoView {
    let examples = EXAMPLES.iter().zip(1..).map(|(example, number): (_, u32)| {
        choice(playground, Program::Broken(example), number.to_string(), example.title.into())
    });
    let story = move || match playground.program.get().example() {
        Some(example) => {
            let credit = format!("{} Rules: {}.", example.source, example.rules.join(", "));
            let lesson =
                view! { <a href=format!("course/{}/", example.lesson)>"Take this lesson"</a> };
            view! { {prose(example.story)} " " {lesson} " " <small>{credit}</small> }.into_any()
        }
        None if playground.program.get() == Program::Own => prose(OWN_STORY),
        None if playground.session.is_notebook() => prose(NOTEBOOK_STORY),
        None => prose(SCRIPT_STORY),
    };
    let opened = move || {
        let files = playground.drafts.files.get().into_iter();
        let choices = files
            .map(|(number, name)| choice(playground, Program::File(number), String::new(), name));
        choices.collect_view()
    };
    view! {
        <div class="sources">
            <div class="examples" role="radiogroup" aria-label="Examples">
                {examples.collect_view()}
                {choice(playground, Program::Own, "+".into(), "Your own".into())}
                {opened}
            </div>
            <div class="inputs">{files::picker()} {decoder()}</div>
        </div>
        <p class="story">{story}</p>
    }
}

fn choice(playground: Playground, program: Program, badge: String, title: String) -> AnyView {
    let is_chosen = move || {
        let open = playground.program.get();
        open == program || (open.example().is_some() && open.example() == program.example())
    };
    view! {
        <label class="choice" class:file=matches!(program, Program::File(_))>
            <input
                type="radio"
                name="example"
                aria-label=title.clone()
                prop:checked=is_chosen
                on:change=move |_| playground.open(program)
            />
            <span class="badge">{badge}</span>
            <span class="title">{title.clone()}</span>
        </label>
    }
    .into_any()
}

/// The switch between an example's two programs.
pub fn variants(playground: Playground) -> impl IntoView {
    let example = Memo::new(move |_| playground.program.get().example());
    let variant = move |program: Program, title: &'static str| {
        view! {
            <label>
                <input
                    type="radio"
                    name="variant"
                    prop:checked=move || playground.program.get() == program
                    on:change=move |_| playground.open(program)
                />
                {title}
            </label>
        }
    };
    move || {
        example.get().map(|example| {
            view! {
                <div class="variants" role="radiogroup" aria-label="Variant">
                    {variant(Program::Broken(example), "Broken")}
                    {variant(Program::Fixed(example), "Fixed")}
                </div>
            }
        })
    }
}
