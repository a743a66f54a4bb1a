//! An estimate, from shapes alone, of the memory that a training step needs on one core.

use tpulab_report::MemoryRole;
use tpulab_syntax::Span;
use tpulab_tensor::{DType, Graph, Node, Tensor};

use crate::span_of;

/// The ops that apply a layer's weights.
pub const LAYER_OPS: &[&str] = &["MatMul", "BatchMatMulV2", "Conv2D", "BlockLSTMV2"];

/// One tensor that the step must hold.
pub struct Held {
    pub role: MemoryRole,
    pub dtype: DType,
    pub dims: Vec<u64>,
    pub made_at: Span,
}

impl Held {
    pub fn unpadded_bytes(&self) -> u64 {
        self.dims.iter().fold(self.dtype.size(), |bytes, &size| bytes.saturating_mul(size))
    }

    /// Two axes are padded to an 8 × 128 tile. XLA picks which, so this takes the least wasteful pair.
    pub fn padded_bytes(&self) -> u64 {
        let with_tile = |(lanes, sublanes): (usize, usize)| {
            let padded = |(axis, &size): (usize, &u64)| {
                let tile = if axis == lanes {
                    128
                } else if axis == sublanes {
                    8
                } else {
                    1
                };
                size.div_ceil(tile).saturating_mul(tile)
            };
            self.dims.iter().enumerate().map(padded).fold(self.dtype.size(), u64::saturating_mul)
        };
        let axes = || 0..self.dims.len();
        let pairs = axes().flat_map(|lanes| axes().map(move |sublanes| (lanes, sublanes)));
        let tiled = pairs.filter(|(lanes, sublanes)| lanes != sublanes).map(with_tile);
        tiled.min().unwrap_or_else(|| self.unpadded_bytes())
    }
}

/// The sizes of a tensor on one replica, given [`Step::rows_per_replica`](crate::Step::rows_per_replica).
pub fn replica_dims(tensor: &Tensor, rows: Option<Option<u64>>) -> Option<Vec<u64>> {
    let sizes = tensor.shape().dims()?.iter().map(|dim| dim.known().map(|size| size as u64));
    sizes.enumerate().map(|(axis, size)| rows.filter(|_| axis == 0).unwrap_or(size)).collect()
}

/// The ops that run before the backward pass begins.
pub fn forward_nodes(graph: &Graph) -> impl Iterator<Item = &Node> {
    graph.live_nodes().into_iter().take_while(|node| node.op_name() != "Gradient")
}

/// The backward pass needs at least each layer's output, beside the variables and their gradients.
/// What has no known size is left out.
pub fn held_by(graph: &Graph, rows: Option<Option<u64>>) -> Vec<Held> {
    let activations = forward_nodes(graph)
        .filter(|node| LAYER_OPS.contains(&node.op_name()))
        .filter_map(|node| {
            let output = node.outputs().first()?;
            let (dtype, dims) = (output.dtype()?, replica_dims(output, rows)?);
            Some(Held { role: MemoryRole::Activation, dtype, dims, made_at: span_of(node.site()) })
        });
    let mut held: Vec<Held> = activations.collect();
    for variable in graph.variables() {
        let (Some(dtype), Some(dims)) = (variable.dtype(), variable.shape().dims()) else {
            continue;
        };
        let Some(dims) =
            dims.iter().map(|dim| Some(dim.known()? as u64)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let roles = [MemoryRole::Variable]
            .into_iter()
            .chain(variable.trainable().then_some(MemoryRole::Gradient));
        held.extend(roles.map(|role| Held {
            role,
            dtype,
            dims: dims.clone(),
            made_at: span_of(variable.site()),
        }));
    }
    held
}
