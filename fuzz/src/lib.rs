//! Feeds mutated input to everything that reads a user's bytes. Any input may be refused, and none
//! may panic or hang. libFuzzer and the seeded test both start from here.

mod mutate;
mod seeds;
mod targets;

pub use mutate::Mutator;
pub use targets::{TARGETS, Target};
