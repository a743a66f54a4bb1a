//! Tests of the public API, in one binary so that they link once.

mod autodiff;
mod cases;
mod compiled;
mod fixtures;
mod fused;
mod gradients;
mod graphs;
mod inference;
mod kernels;
mod limits;
mod networks;
mod steady;
mod training;
