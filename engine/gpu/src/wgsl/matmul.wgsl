// Matrix products. A workgroup makes a 32 x 32 tile of one of them, and each lane 4 x 4 of that.
// `finish` takes each element through the ops that were fused, such as a bias and an activation.

const TILE = 32u;
const SLAB = 16u;
const QUADS = TILE / 4u;

var<workgroup> left_slab: array<vec4<f32>, SLAB * QUADS>;
var<workgroup> right_slab: array<vec4<f32>, SLAB * QUADS>;

fn multiplicand(x: f32) -> f32 { return select(x, bfloat16(x), rounds() != 0u); }

fn left_at(matrix: u32, row: u32, k: u32) -> f32 {
    if row >= rows() || k >= depth() { return 0.0; }
    return multiplicand(left(matrix * rows() * depth() + row * left_stride() + k * left_depth_stride()));
}

fn right_at(matrix: u32, column: u32, k: u32) -> f32 {
    if column >= columns() || k >= depth() { return 0.0; }
    return multiplicand(right(matrix * columns() * depth() + column * right_stride() + k * right_depth_stride()));
}

// The depth and the quad that a slot loads, so that neighbouring lanes read neighbouring memory.
fn loaded_by(slot: u32, depth_stride: u32) -> vec2<u32> {
    return select(vec2(slot / QUADS, slot % QUADS), vec2(slot % SLAB, slot / SLAB), depth_stride == 1u);
}

fn run(group: u32, lane: u32) {
    let across = (columns() + TILE - 1u) / TILE;
    let down = (rows() + TILE - 1u) / TILE;
    let matrix = group / (across * down);
    let corner = vec2(group / across % down, group % across) * TILE;
    let quad = vec2(lane / QUADS, lane % QUADS);

    var sums = mat4x4<f32>();
    for (var start = 0u; start < depth(); start += SLAB) {
        for (var slot = lane; slot < SLAB * QUADS; slot += LANES) {
            let l = loaded_by(slot, left_depth_stride());
            let r = loaded_by(slot, right_depth_stride());
            var lefts: vec4<f32>;
            var rights: vec4<f32>;
            for (var n = 0u; n < 4u; n++) {
                lefts[n] = left_at(matrix, corner.x + 4u * l.y + n, start + l.x);
                rights[n] = right_at(matrix, corner.y + 4u * r.y + n, start + r.x);
            }
            left_slab[l.x * QUADS + l.y] = lefts;
            right_slab[r.x * QUADS + r.y] = rights;
        }
        workgroupBarrier();
        for (var k = 0u; k < SLAB; k++) {
            let a = left_slab[k * QUADS + quad.x];
            let b = right_slab[k * QUADS + quad.y];
            sums += mat4x4(a.x * b, a.y * b, a.z * b, a.w * b);
        }
        workgroupBarrier();
    }

    for (var n = 0u; n < 16u; n++) {
        let at = corner + 4u * quad + vec2(n / 4u, n % 4u);
        if at.x < rows() && at.y < columns() {
            finish((matrix * rows() + at.x) * columns() + at.y, sums[n / 4u][n % 4u]);
        }
    }
}
