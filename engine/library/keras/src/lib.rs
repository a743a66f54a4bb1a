//! Emulated Keras, 2 or 3 as the target's TensorFlow has it.
//!
//! Layers, models, losses, metrics, optimizers and callbacks are Python classes whose methods are
//! written in Rust, so a program can subclass them and override any step.

mod activations;
mod applications;
mod backend;
mod callbacks;
mod config;
mod constraints;
mod datasets;
mod formula;
mod initializers;
pub mod layer;
mod layers;
pub mod losses;
pub mod metrics;
pub mod model;
mod module;
mod ops;
pub mod optimizers;
mod preprocessing;
mod regularizers;
mod session;
mod settings;

pub use layers::LAYERS;
pub use module::KERAS;
