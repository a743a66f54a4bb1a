// Combines each run of `size` terms, one run to a workgroup. A run has a term for every lane.

var<workgroup> totals: array<f32, LANES>;

fn run(result: u32, lane: u32) {
    var total = term(result * size() + lane);
    for (var k = lane + LANES; k < size(); k += LANES) {
        total = combine(total, term(result * size() + k));
    }
    totals[lane] = total;
    for (var half_width = LANES / 2u; half_width > 0u; half_width /= 2u) {
        workgroupBarrier();
        if lane < half_width {
            totals[lane] = combine(totals[lane], totals[lane + half_width]);
        }
    }
    if lane == 0u {
        finish(result, totals[0]);
    }
}
