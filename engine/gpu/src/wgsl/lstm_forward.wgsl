// The recurrence of an LSTM, whose inputs have been `projected` onto the gates. It writes the
// sequence, then at the offsets of those names: each step's earlier h, what is kept, h and c.

var<workgroup> earlier: array<f32, MOST_UNITS>;

fn run(row: u32, lane: u32) {
    let h = out() + h_offset() + row * units();
    let c = out() + c_offset() + row * units();
    for (var unit = lane; unit < units(); unit += LANES) {
        memory[h + unit] = first_h(row * units() + unit);
        memory[c + unit] = first_c(row * units() + unit);
    }
    for (var turn = 0u; turn < steps(); turn++) {
        let start = input_row(row, turn) * units();
        for (var unit = lane; unit < units(); unit += LANES) {
            earlier[unit] = multiplicand(memory[h + unit]);
            memory[out() + earlier_offset() + start + unit] = memory[h + unit];
        }
        workgroupBarrier();
        for (var unit = lane; unit < units(); unit += LANES) {
            let at = gates_at(4u * start, unit);
            var sums = vec4(projected(at.x), projected(at.y), projected(at.z), projected(at.w));
            for (var k = 0u; k < units(); k++) {
                sums += earlier[k] * recurrent_four(gates_at(4u * k * units(), unit));
            }
            let admit = activate(gate(), sums.x);
            let forget = activate(gate(), sums.y);
            let candidate = activate(activation(), sums.z);
            let reveal = activate(gate(), sums.w);
            let before = memory[c + unit];
            let after = forget * before + admit * candidate;
            let squashed = activate(activation(), after);
            memory[c + unit] = after;
            memory[h + unit] = reveal * squashed;
            memory[out() + (row * steps() + turn) * units() + unit] = reveal * squashed;

            let kept = out() + kept_offset() + KEPT * start + unit;
            memory[kept] = admit;
            memory[kept + units()] = forget;
            memory[kept + 2u * units()] = candidate;
            memory[kept + 3u * units()] = reveal;
            memory[kept + 4u * units()] = before;
            memory[kept + 5u * units()] = squashed;
        }
        workgroupBarrier();
    }
}
