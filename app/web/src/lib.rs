//! The playground and the widget. `model` is plain Rust, tested natively; `engine` talks to the
//! workers; `lab` is a program with its Leptos views, which `page` and `widget` each put to use.

#[cfg(target_arch = "wasm32")]
mod engine;
#[cfg(target_arch = "wasm32")]
mod lab;
pub mod model;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(target_arch = "wasm32")]
mod widget;
