// The gradient of an LSTM's recurrence, whose `recurrent` kernel comes transposed. It writes the
// slopes of the gates, then at the offsets of those names: the slopes of the first h and c.

var<workgroup> gate_slopes: array<vec4<f32>, MOST_UNITS>;

fn run(row: u32, lane: u32) {
    let h = out() + h_offset() + row * units();
    let c = out() + c_offset() + row * units();
    for (var unit = lane; unit < units(); unit += LANES) {
        memory[h + unit] = last_h_slope(row * units() + unit);
        memory[c + unit] = last_c_slope(row * units() + unit);
    }
    for (var remaining = steps(); remaining > 0u; remaining--) {
        let turn = remaining - 1u;
        let start = input_row(row, turn) * units();
        for (var unit = lane; unit < units(); unit += LANES) {
            let first = KEPT * start + unit;
            let admit = kept(first);
            let forget = kept(first + units());
            let candidate = kept(first + 2u * units());
            let reveal = kept(first + 3u * units());
            let before = kept(first + 4u * units());
            let squashed = kept(first + 5u * units());

            let h_slope = memory[h + unit] + sequence_slope((row * steps() + turn) * units() + unit);
            let c_slope = memory[c + unit] + h_slope * reveal * slope(activation(), squashed);
            let slopes = vec4(
                c_slope * candidate * slope(gate(), admit),
                c_slope * before * slope(gate(), forget),
                c_slope * admit * slope(activation(), candidate),
                h_slope * squashed * slope(gate(), reveal),
            );
            memory[c + unit] = c_slope * forget;
            let at = gates_at(out() + 4u * start, unit);
            memory[at.x] = slopes.x;
            memory[at.y] = slopes.y;
            memory[at.z] = slopes.z;
            memory[at.w] = slopes.w;
            gate_slopes[unit] = vec4(
                multiplicand(slopes.x),
                multiplicand(slopes.y),
                multiplicand(slopes.z),
                multiplicand(slopes.w),
            );
        }
        workgroupBarrier();
        for (var unit = lane; unit < units(); unit += LANES) {
            var total = 0.0;
            for (var k = 0u; k < units(); k++) {
                total += dot(gate_slopes[k], recurrent_four(gates_at(0u, k) * units() + unit));
            }
            memory[h + unit] = total;
        }
        workgroupBarrier();
    }
}
