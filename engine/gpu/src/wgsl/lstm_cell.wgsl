// What an LSTM's two passes share. Rows of the batch never meet, so one workgroup takes a row
// through all time steps, and a whole pass is one dispatch.

const MOST_UNITS = 1024u;
// For each unit and step: the gates i, f, c and o, the cell before, and the activated cell after.
const KEPT = 6u;

const TANH = 0u;
const SIGMOID = 1u;
const RELU = 2u;
const HARD_FIFTH = 3u;
const HARD_SIXTH = 4u;

fn hard_slope(kind: u32) -> f32 { return select(1.0 / 6.0, 0.2, kind == HARD_FIFTH); }

fn activate(kind: u32, x: f32) -> f32 {
    switch kind {
        case TANH: { return stable_tanh(x); }
        case SIGMOID: { return sigmoid(x); }
        case RELU: { return relu(x); }
        case HARD_FIFTH, HARD_SIXTH: { return lesser(relu(x * hard_slope(kind) + 0.5), 1.0); }
        default: { return x; }
    }
}

// The derivative where the output is `y`.
fn slope(kind: u32, y: f32) -> f32 {
    switch kind {
        case TANH: { return 1.0 - y * y; }
        case SIGMOID: { return y * (1.0 - y); }
        case RELU: { return f32(y > 0.0); }
        case HARD_FIFTH, HARD_SIXTH: { return select(0.0, hard_slope(kind), y > 0.0 && y < 1.0); }
        default: { return 1.0; }
    }
}

fn multiplicand(x: f32) -> f32 { return select(x, bfloat16(x), rounds() != 0u); }

// Which row of the flattened input the `turn`-th step reads.
fn input_row(row: u32, turn: u32) -> u32 {
    return row * steps() + select(turn, steps() - 1u - turn, backwards() != 0u);
}

// Where the four gates of a unit are, in a row that begins at `start`.
fn gates_at(start: u32, unit: u32) -> vec4<u32> {
    return start + unit + vec4(0u, 1u, 2u, 3u) * units();
}

fn recurrent_four(at: vec4<u32>) -> vec4<f32> {
    return vec4(recurrent(at.x), recurrent(at.y), recurrent(at.z), recurrent(at.w));
}
