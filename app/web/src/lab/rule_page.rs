//! A rule's page, which `rule-page.ts` fetches only once someone opens it.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget};

#[wasm_bindgen(module = "tpulab-rule-page")]
extern "C" {
    #[wasm_bindgen(js_name = showRulePage)]
    fn show_rule_page(details: Option<EventTarget>, rule: &str);
}

pub fn why(rule: &str, is_open: bool) -> AnyView {
    let rule = rule.to_owned();
    view! {
        <details open=is_open on:toggle=move |event: Event| show_rule_page(event.target(), &rule)>
            <summary>"Why"</summary>
            <div class="rule-page"></div>
        </details>
    }
    .into_any()
}
