//! The data files that the visitor has added for runs to read.

use leptos::prelude::*;
use tpulab_protocol::DataFile;

use super::playground::Playground;

const SAMPLES: &str = "Every run can read the made-up data in this folder. \
    List it with os.listdir(\"sample_data\").";

/// Replaces a file of the same name.
pub fn add(playground: Playground, name: String, bytes: Vec<u8>) {
    remove(playground, &name);
    playground.data.write().push(DataFile { name, bytes });
    playground.session.refusal.set(None);
}

fn remove(playground: Playground, name: &str) {
    playground.data.write().retain(|file| file.name != name);
}

pub fn strip(playground: Playground) -> AnyView {
    let file = move |file: &DataFile| {
        let (name, label) = (file.name.clone(), format!("Remove {}", file.name));
        view! {
            <li>
                <code>{name.clone()}</code>
                <button type="button" aria-label=label on:click=move |_| remove(playground, &name)>
                    "×"
                </button>
            </li>
        }
    };
    view! {
        <section class="data" aria-label="Data files">
            <h2>"Data"</h2>
            <ul>
                <li title=SAMPLES><code>"sample_data/"</code></li>
                {move || playground.data.read().iter().map(file).collect_view()}
            </ul>
            <label class="file-picker" title="It stays in this tab, until you leave the page.">
                <input type="file" multiple accept=".csv,.tsv,.txt,.json,.npy,.npz" />
                "Add a CSV or .npy file"
            </label>
        </section>
    }
    .into_any()
}
