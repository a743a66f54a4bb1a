// Sums updates of shape [outer, listed, inner] into [outer, size, inner], at the listed rows.
// Floats have no atomic addition, so a lane owns one column of every `owners`-th row.

fn run(group: u32, lane: u32) {
    let at = group * LANES + lane;
    let block = at / (inner() * owners());
    if block >= outer() { return; }
    let owner = at / inner() % owners();
    let column = at % inner();
    let start = out() + block * size() * inner() + column;
    for (var row = owner; row < size(); row += owners()) {
        memory[start + row * inner()] = 0.0;
    }
    for (var n = 0u; n < listed(); n++) {
        let row = u32(indices(n));
        if row < size() && row % owners() == owner {
            memory[start + row * inner()] += updates((block * listed() + n) * inner() + column);
        }
    }
}
