//! The ziggurat method for normal and exponential numbers, with the 256 layers that NumPy's `Generator` uses.

use std::{f64::consts, sync::LazyLock};

use super::stream::Stream;

const LAYERS: usize = 256;
/// Where the tail begins.
const TAIL: f64 = 3.654_152_885_361_009;
const MANTISSA_BITS: u32 = 52;

fn density(x: f64) -> f64 {
    libm::exp(-0.5 * x * x)
}

/// The right edge of each layer, from the top down. The base layer, with the tail, comes first.
static EDGES: LazyLock<[f64; LAYERS]> = LazyLock::new(|| {
    let area = TAIL * density(TAIL) + consts::FRAC_PI_2.sqrt() * libm::erfc(TAIL / consts::SQRT_2);
    let mut edges = [TAIL; LAYERS];
    edges[0] = area / density(TAIL);
    for layer in (1..LAYERS - 1).rev() {
        let below = edges[layer + 1];
        edges[layer] = (-2.0 * libm::log(area / below + density(below))).sqrt();
    }
    edges
});

pub(super) fn normal(stream: &mut Stream) -> f64 {
    loop {
        let bits = stream.next_u64();
        let (layer, magnitude) = ((bits & 0xff) as usize, (bits >> 9) & ((1 << MANTISSA_BITS) - 1));
        let signed = |x: f64, bit: u64| if bit & 1 == 1 { -x } else { x };
        let x = magnitude as f64 * (EDGES[layer] / (1u64 << MANTISSA_BITS) as f64);
        let inner = match layer {
            0 => TAIL,
            1 => 0.0,
            _ => EDGES[layer - 1],
        };
        if x < inner {
            return signed(x, bits >> 8);
        }
        if layer == 0 {
            return signed(tail(stream), magnitude >> 8);
        }
        let floor = density(EDGES[layer]);
        if (density(inner) - floor) * stream.uniform() + floor < density(x) {
            return signed(x, bits >> 8);
        }
    }
}

fn tail(stream: &mut Stream) -> f64 {
    loop {
        let beyond = -libm::log1p(-stream.uniform()) / TAIL;
        if -2.0 * libm::log1p(-stream.uniform()) > beyond * beyond {
            return TAIL + beyond;
        }
    }
}

/// Where the tail of the exponential distribution begins.
const EXPONENTIAL_TAIL: f64 = 7.697_117_470_131_05;

static EXPONENTIAL_EDGES: LazyLock<[f64; LAYERS]> = LazyLock::new(|| {
    let area = (EXPONENTIAL_TAIL + 1.0) * libm::exp(-EXPONENTIAL_TAIL);
    let mut edges = [EXPONENTIAL_TAIL; LAYERS];
    edges[0] = EXPONENTIAL_TAIL + 1.0;
    for layer in (1..LAYERS - 1).rev() {
        let below = edges[layer + 1];
        edges[layer] = -libm::log(area / below + libm::exp(-below));
    }
    edges
});

pub(super) fn exponential(stream: &mut Stream) -> f64 {
    loop {
        let bits = stream.next_u64() >> 3;
        let (layer, edges) = ((bits & 0xff) as usize, &*EXPONENTIAL_EDGES);
        let x = (bits >> 8) as f64 * (edges[layer] / (1u64 << 53) as f64);
        let inner = match layer {
            0 => EXPONENTIAL_TAIL,
            1 => 0.0,
            _ => edges[layer - 1],
        };
        if x < inner {
            return x;
        }
        if layer == 0 {
            return EXPONENTIAL_TAIL - libm::log1p(-stream.uniform());
        }
        let (top, bottom) = (libm::exp(-inner), libm::exp(-edges[layer]));
        if (top - bottom) * stream.uniform() + bottom < libm::exp(-x) {
            return x;
        }
    }
}
