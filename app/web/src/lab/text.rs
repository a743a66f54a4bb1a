//! Small pieces that several parts of the page set text with.

use leptos::prelude::*;
use tpulab_report::Location;

use super::editor::Editor;
use crate::model::prose::phrases;

/// A sentence with its backticks as code. Nothing in it is read as markup.
pub fn prose(sentence: &str) -> AnyView {
    let phrases = phrases(sentence).into_iter().map(|phrase| {
        let text = phrase.text.to_owned();
        if phrase.is_code { view! { <code>{text}</code> }.into_any() } else { text.into_any() }
    });
    phrases.collect_view().into_any()
}

/// A link, unless the place is in set-up code, which has a path and is not in the editor.
pub fn place(editor: Editor, path: Option<&str>, location: Location) -> AnyView {
    if path.is_none() {
        return line_link(editor, location);
    }
    view! { <span class="hint">{format!("Set-up, line {}", location.line)}</span> }.into_any()
}

/// Takes the cursor to a place in the program.
pub fn line_link(editor: Editor, location: Location) -> AnyView {
    let title = match location.cell {
        Some(cell) => format!("Cell {cell}, line {}", location.line),
        None => format!("Line {}", location.line),
    };
    link(editor, location, title)
}

pub fn link(editor: Editor, location: Location, title: String) -> AnyView {
    view! {
        <button type="button" class="line-link" on:click=move |_| editor.move_cursor(location)>
            {title}
        </button>
    }
    .into_any()
}

pub fn start_of_line(cell: Option<u32>, line: u32) -> Location {
    Location::new((line, 1), (line, 1)).in_cell(cell)
}

/// tpulab speaking for itself, in a form that no error of TensorFlow's has.
pub fn notice(title: &'static str, sentence: &str, link: Option<AnyView>) -> AnyView {
    view! {
        <div class="notice" role="status">
            <strong>{title}</strong>
            <p>{prose(sentence)} " " {link}</p>
        </div>
    }
    .into_any()
}

pub fn bad_target(message: &str) -> AnyView {
    let sentence = format!("Mend the `# tpulab:` comment: {message}.");
    notice("The target is not valid", &sentence, None)
}

pub fn engine_failure(cause: &str) -> AnyView {
    let sentence = format!("This is tpulab's fault, and your text is safe. The cause: {cause}.");
    notice("The engine failed", &sentence, None)
}
