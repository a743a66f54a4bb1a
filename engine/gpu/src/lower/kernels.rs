//! Matrix products, reductions and scattered sums, as uses of their WGSL templates.

use tpulab_tensor::Reduction;

use crate::flow::{Axis, Flow, Id, Kernel, LANES, Source};

/// The side of a workgroup's tile, as in `matmul.wgsl`.
const TILE: usize = 32;
/// From this many terms on, a whole workgroup makes each result of a reduction.
const LONG_REDUCTION: usize = 4 * LANES;

/// An operand of a product.
#[derive(Clone, Copy)]
pub struct Factor {
    pub id: Id,
    pub is_transposed: bool,
}

impl Factor {
    pub fn plain(id: Id) -> Factor {
        Factor { id, is_transposed: false }
    }

    pub fn transposed(id: Id) -> Factor {
        Factor { id, is_transposed: true }
    }
}

fn combiner(kind: Reduction) -> &'static str {
    match kind {
        Reduction::Sum | Reduction::Mean => "fn combine(a: f32, b: f32) -> f32 { return a + b; }\n",
        Reduction::Prod => "fn combine(a: f32, b: f32) -> f32 { return a * b; }\n",
        Reduction::Max | Reduction::Any => {
            "fn combine(a: f32, b: f32) -> f32 { return greater(a, b); }\n"
        }
        Reduction::Min | Reduction::All => {
            "fn combine(a: f32, b: f32) -> f32 { return lesser(a, b); }\n"
        }
    }
}

impl Flow {
    /// The product of each pair of matrices. With `rounds`, both are first rounded to bfloat16.
    pub fn matmul(
        &mut self,
        [left, right]: [Factor; 2],
        [rows, depth, columns]: [usize; 3],
        rounds: bool,
    ) -> Id {
        let matrices = self.count(left.id) / (rows * depth);
        let left_strides = if left.is_transposed { [1, rows] } else { [depth, 1] };
        let right_strides = if right.is_transposed { [depth, 1] } else { [1, columns] };
        self.multiply_adds += self.count(left.id) as u64 * columns as u64;
        let kernel = Kernel {
            template: vec![include_str!("../wgsl/matmul.wgsl")],
            numbers: vec![
                ("rows", rows),
                ("depth", depth),
                ("columns", columns),
                ("left_stride", left_strides[0]),
                ("left_depth_stride", left_strides[1]),
                ("right_stride", right_strides[0]),
                ("right_depth_stride", right_strides[1]),
                ("rounds", rounds.into()),
            ],
            operands: vec![("left", left.id), ("right", right.id)],
            rereads: vec![left.id, right.id],
            finishes: true,
            groups: matrices * rows.div_ceil(TILE) * columns.div_ceil(TILE),
            laps: 2 * depth,
        };
        self.add(matrices * rows * columns, Source::Kernel(kernel))
    }

    /// Reduces a view of `x` over those of its axes that `is_reduced` picks.
    pub fn reduce(
        &mut self,
        kind: Reduction,
        (x, offset, axes): (Id, usize, &[Axis]),
        is_reduced: &dyn Fn(usize) -> bool,
    ) -> Id {
        let pick = |wanted| (0..axes.len()).filter(move |&axis| is_reduced(axis) == wanted);
        let order: Vec<Axis> = pick(false).chain(pick(true)).map(|axis| axes[axis]).collect();
        let terms = self.view(x, offset, &order);
        let size: usize = pick(true).map(|axis| axes[axis].0).product();
        let results = self.count(terms) / size;
        let (template, groups, laps) = match size {
            1 => return terms,
            LONG_REDUCTION.. => (include_str!("../wgsl/reduce_long.wgsl"), results, size / LANES),
            _ => (include_str!("../wgsl/reduce_short.wgsl"), results.div_ceil(LANES), size),
        };
        let kernel = Kernel {
            template: vec![template, combiner(kind)],
            numbers: vec![("results", results), ("size", size)],
            operands: vec![("term", terms)],
            rereads: Vec::new(),
            finishes: true,
            groups,
            laps,
        };
        let totals = self.add(results, Source::Kernel(kernel));
        if kind != Reduction::Mean {
            return totals;
        }
        let size = self.literal(size as f32);
        self.map("$0 / $1", &[totals, size])
    }

    /// Sums the rows of `updates` into zeros of shape `[outer, size, inner]`, at `indices`.
    pub fn scatter(&mut self, indices: Id, updates: Id, [outer, size, inner]: [usize; 3]) -> Id {
        let (listed, owners) = (self.count(indices), size.min(LANES));
        let kernel = Kernel {
            template: vec![include_str!("../wgsl/scatter.wgsl")],
            numbers: vec![
                ("outer", outer),
                ("size", size),
                ("inner", inner),
                ("listed", listed),
                ("owners", owners),
            ],
            operands: vec![("indices", indices), ("updates", updates)],
            rereads: vec![indices],
            finishes: false,
            groups: (outer * owners * inner).div_ceil(LANES),
            laps: listed + size / owners,
        };
        self.add(outer * size * inner, Source::Kernel(kernel))
    }
}
