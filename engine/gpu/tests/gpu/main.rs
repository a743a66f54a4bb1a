//! Steps on the GPU against the same steps on the CPU. These fail if there is no adapter.

mod kernels;
mod rig;
mod steps;
