//! Layers that add noise in training. A check needs only the shape, which is the same either way.

use tpulab_python::{Member, Source, composed};
use tpulab_tensorflow::tf;

use super::layers;
use crate::layer::masks::KEEPS_MASK;

static PYTHON: Source = Source(include_str!("noise.py"));

const UNCHANGED: Member =
    tf!("call(self, inputs, training=None)", |_, args| Ok(args["inputs"].clone()));

layers! {
    DROPOUT "Dropout" ("rate, noise_shape=None, seed=None") [
        KEEPS_MASK, composed!(PYTHON, "Dropout"), UNCHANGED,
    ]
    SPATIAL_1D "SpatialDropout1D" ("rate, seed=None") [
        KEEPS_MASK, composed!(PYTHON, "SpatialDropout"), UNCHANGED,
    ]
    SPATIAL_2D "SpatialDropout2D" ("rate, ~data_format=None, seed=None") [
        KEEPS_MASK, composed!(PYTHON, "SpatialDropout"), UNCHANGED,
    ]
    SPATIAL_3D "SpatialDropout3D" ("rate, ~data_format=None, seed=None") [
        KEEPS_MASK, composed!(PYTHON, "SpatialDropout"), UNCHANGED,
    ]
    ALPHA_DROPOUT "AlphaDropout" ("rate, noise_shape=None, seed=None") [
        KEEPS_MASK, composed!(PYTHON, "AlphaDropout"), UNCHANGED,
    ]
    GAUSSIAN_DROPOUT "GaussianDropout" ("rate, seed=None") [
        KEEPS_MASK, composed!(PYTHON, "GaussianDropout"), UNCHANGED,
    ]
    GAUSSIAN_NOISE "GaussianNoise" ("stddev, seed=None") [
        KEEPS_MASK, composed!(PYTHON, "GaussianNoise"), UNCHANGED,
    ]
}
