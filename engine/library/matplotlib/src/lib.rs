//! The everyday part of `matplotlib.pyplot`, for runs only. `api` turns calls into a `scene`, and
//! `draw` turns a scene into SVG. The data drawn is the program's; the look only resembles
//! matplotlib's.

mod api;
mod colour;
mod draw;
mod gallery;
mod scene;

pub use api::MATPLOTLIB;
pub use gallery::Gallery;
