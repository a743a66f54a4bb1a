// Combines each run of `size` terms, one run to a lane.

fn run(group: u32, lane: u32) {
    let result = group * LANES + lane;
    if result >= results() { return; }
    var total = term(result * size());
    for (var k = 1u; k < size(); k++) {
        total = combine(total, term(result * size() + k));
    }
    finish(result, total);
}
