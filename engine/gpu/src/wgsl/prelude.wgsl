// What every shader begins with. The compiler adds `run`, or a template that has it, and a function
// for each of the template's numbers and operands.

// Every tensor of the step, at an address that `words` gives.
@group(0) @binding(0) var<storage, read_write> memory: array<f32>;
// This dispatch's addresses and sizes. They are not in the text, so that layers share shaders.
@group(0) @binding(1) var<uniform> words: array<vec4<u32>, 1024>;

const LANES = 64u;

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) grid: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let group = id.y * grid.x + id.x;
    if group < groups() {
        run(group, lane);
    }
}

// A shader compiler may assume that there is no NaN or infinity, so these look at the bits.
fn magnitude_bits(x: f32) -> u32 { return bitcast<u32>(x) & 0x7fffffffu; }
fn is_nan(x: f32) -> bool { return magnitude_bits(x) > 0x7f800000u; }
fn is_inf(x: f32) -> bool { return magnitude_bits(x) == 0x7f800000u; }

// Rounds to the nearest bfloat16, and a tie to the even one.
fn bfloat16(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    return select(bitcast<f32>((bits + 0x7fffu + ((bits >> 16u) & 1u)) & 0xffff0000u), x, is_nan(x));
}

fn greater(a: f32, b: f32) -> f32 { return select(b, a, (a >= b && !is_nan(b)) || is_nan(a)); }
fn lesser(a: f32, b: f32) -> f32 { return select(b, a, (a <= b && !is_nan(b)) || is_nan(a)); }
fn relu(x: f32) -> f32 { return greater(x, 0.0); }

fn sigmoid(x: f32) -> f32 {
    let small = exp(-abs(x));
    return select(select(small, 1.0, x > 0.0) / (1.0 + small), x, is_nan(x));
}

// WGSL bounds only the absolute error of `exp` near 0 and `log` near 1, so a series takes over.
fn expm1(x: f32) -> f32 {
    let series = x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x / 120.0))));
    return select(exp(x) - 1.0, series, abs(x) < 0.125);
}

fn log1p(x: f32) -> f32 {
    let z = x / (2.0 + x);
    let series = 2.0 * z * (1.0 + z * z * (1.0 / 3.0 + z * z * (0.2 + z * z / 7.0)));
    return select(log(1.0 + x), series, abs(x) < 0.25);
}

// The built-in `tanh` overflows to NaN on some devices.
fn stable_tanh(x: f32) -> f32 {
    let below = expm1(-2.0 * abs(x));
    return select(-sign(x) * below / (2.0 + below), x, is_nan(x));
}

// Abramowitz and Stegun's formula 7.1.26, which is within 1.5e-7.
fn erf(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.3275911 * abs(x));
    let tail = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    return sign(x) * (1.0 - tail * exp(-x * x));
}

// The built-in `pow` takes only a positive base.
fn power(a: f32, b: f32) -> f32 {
    if b == 0.0 { return 1.0; }
    if b == 1.0 { return a; }
    if b == 2.0 { return a * a; }
    if a == 0.0 { return select(1.0 / abs(a), 0.0, b > 0.0); }
    if a < 0.0 && b != floor(b) { return bitcast<f32>(bitcast<u32>(a) | 0x7fc00000u); }
    let size = pow(abs(a), b);
    return select(size, -size, a < 0.0 && b != 2.0 * floor(0.5 * b));
}
