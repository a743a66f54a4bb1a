//! What the device does for each kind of op.

use tpulab_tensor::{DType, Kind, Node, Reduction, Tensor, resolve_axis};

use super::{Lowering, device_shape, formulas::formula, kernels::Factor, lstm::Lstm, no_kernel};
use crate::{
    cause::{Cause, Result},
    flow::{Flow, Id, axes_of},
};

/// A value with its shape.
pub(super) struct Shaped {
    pub id: Id,
    pub shape: Vec<usize>,
}

impl Shaped {
    pub fn axis(&self, axis: i64) -> Result<usize> {
        resolve_axis(axis, self.shape.len()).ok_or(Cause::StepRaises)
    }

    fn is_among(&self, axes: &[i64], axis: usize) -> bool {
        axes.iter().any(|&listed| self.axis(listed) == Ok(axis))
    }
}

/// The element counts before an axis, along it, and after it.
pub(super) fn around(shape: &[usize], axis: usize) -> [usize; 3] {
    [shape[..axis].iter().product(), shape[axis], shape[axis + 1..].iter().product()]
}

impl Lowering<'_> {
    pub(super) fn input(&mut self, node: &Node, index: usize) -> Result<Shaped> {
        let tensor = &node.inputs()[index];
        let shape = device_shape(&self.operand(tensor)?.facts)?;
        Ok(Shaped { id: self.on_device(tensor)?, shape })
    }

    fn inputs<const N: usize>(&mut self, node: &Node, indices: [usize; N]) -> Result<[Id; N]> {
        let mut ids = [0; N];
        for (id, index) in ids.iter_mut().zip(indices) {
            *id = self.on_device(&node.inputs()[index])?;
        }
        Ok(ids)
    }

    /// The values of the node's outputs. `inputs` and `results` are the facts of its tensors.
    pub(super) fn device_op(
        &mut self,
        node: &Node,
        inputs: &[Tensor],
        results: &[Tensor],
    ) -> Result<Vec<Id>> {
        if let Some(variable) = node.variable() {
            return self.variable_op(node, variable);
        }
        let numerics = node.device_numerics() || self.rt.device_numerics();
        let rounds = numerics && inputs.first().and_then(Tensor::dtype) == Some(DType::F32);
        let mut ids = match (node.kind(), results) {
            (Kind::Move { sources }, _) => return self.moved(node, inputs, sources),
            (Kind::Lstm(options) | Kind::LstmGradient(options), _) => {
                let [x, recurrent] = [device_shape(&inputs[0])?, device_shape(&inputs[2])?];
                let lstm = Lstm::new(options, rounds, [x[0], x[1], x[2], recurrent[0]])?;
                self.lstm_pass(node, &lstm)?
            }
            // A TPU's compiler drops assertions.
            (_, []) if node.op_name() == "Assert" => {
                if !numerics {
                    let [condition] = self.inputs(node, [0])?;
                    let fails = self.flow().map("f32($0 == 0.0)", &[condition]);
                    self.raise_if_any(fails);
                }
                Vec::new()
            }
            // The step is not inside a replica, so it has nothing to add to.
            _ if node.op().sums_across_replicas() => return Ok(self.inputs(node, [0])?.into()),
            (Kind::Other, _) => return Err(no_kernel(node)),
            (_, [result]) => vec![self.single_op(node, result, rounds)?],
            _ => return Err(no_kernel(node)),
        };
        // What an LSTM keeps for its gradient is not a tensor of its dtype here.
        let tensors = if matches!(node.kind(), Kind::Lstm(_)) { 3 } else { ids.len() };
        for (id, result) in ids.iter_mut().zip(results).take(tensors) {
            *id = self.rounded_to(result.dtype(), *id);
        }
        Ok(ids)
    }

    pub(super) fn raise_if_any(&mut self, mask: Id) {
        let axes = [(self.flow().count(mask), 1)];
        let alarm = self.flow().reduce(Reduction::Any, (mask, 0, &axes), &|_| true);
        self.alarms.push(alarm);
    }

    fn lstm_pass(&mut self, node: &Node, lstm: &Lstm) -> Result<Vec<Id>> {
        match (node.kind(), node.inputs().len()) {
            (Kind::Lstm(_), 6) => {
                let inputs = self.inputs(node, [0, 1, 2, 3, 4, 5])?;
                Ok(lstm.forward(self.flow(), inputs))
            }
            (Kind::LstmGradient(_), 11) if self.operand(&node.inputs()[7])?.host.is_none() => {
                let inputs = self.inputs(node, [0, 1, 2, 7])?;
                let slopes = self.inputs(node, [8, 9, 10])?;
                Ok(lstm.backward(self.flow(), inputs, slopes))
            }
            _ => Err(no_kernel(node)),
        }
    }

    fn single_op(&mut self, node: &Node, result: &Tensor, rounds: bool) -> Result<Id> {
        let (shape, x) = (device_shape(result)?, self.input(node, 0)?);
        let dtype = result.dtype().unwrap_or(DType::F32);
        let whole = (x.id, 0, &axes_of(&x.shape)[..]);
        Ok(match node.kind() {
            Kind::Unary(_) | Kind::Binary(_) | Kind::Compare(_) | Kind::Select | Kind::Cast => {
                let formula = formula(node.op_name(), dtype).ok_or_else(|| no_kernel(node))?;
                let mut operands = Vec::new();
                for index in 0..node.inputs().len() {
                    let operand = self.input(node, index)?;
                    operands.push(self.flow().broadcast(operand.id, &operand.shape, &shape));
                }
                self.flow().map(formula, &operands)
            }
            Kind::Reshape => x.id,
            Kind::Broadcast => self.flow().broadcast(x.id, &x.shape, &shape),
            Kind::SumToShape => {
                let extra = x.shape.len() - shape.len();
                let is_summed = |axis| axis < extra || shape[axis - extra] == 1;
                self.flow().reduce(Reduction::Sum, whole, &is_summed)
            }
            Kind::Reduce { reduction: Reduction::Mean | Reduction::Prod, .. }
            | Kind::MatMul { .. }
                if dtype.is_integer() =>
            {
                return Err(no_kernel(node));
            }
            Kind::Reduce { reduction, axes } => {
                let is_reduced = |axis| axes.is_none_or(|axes| x.is_among(axes, axis));
                self.flow().reduce(reduction, whole, &is_reduced)
            }
            Kind::ReplicaMean { replicas, axes } => replica_mean(self.flow(), &x, replicas, axes),
            Kind::MatMul { transpose_a, transpose_b } => {
                let factors = [(x, transpose_a), (self.input(node, 1)?, transpose_b)];
                matmul(self.flow(), factors, &shape, rounds)
            }
            Kind::Softmax { axis, log } => softmax(self.flow(), &x, x.axis(axis)?, log),
            Kind::ArgExtreme { axis, greatest } => {
                first_extreme(self.flow(), &x, x.axis(axis)?, greatest)
            }
            _ => self.indexing_op(node, &x, &shape)?,
        })
    }
}

fn matmul(flow: &mut Flow, factors: [(Shaped, bool); 2], shape: &[usize], rounds: bool) -> Id {
    let (batch, columns) = (&shape[..shape.len() - 2], shape[shape.len() - 1]);
    let [(left, is_turned), (right, _)] = &factors;
    let depth = left.shape[left.shape.len() - 1 - usize::from(*is_turned)];
    // A kernel that the whole batch shares makes one tall product.
    if right.shape.len() == 2 && !is_turned {
        let rows = flow.count(left.id) / depth;
        let factors = factors.map(|(it, is_transposed)| Factor { id: it.id, is_transposed });
        return flow.matmul(factors, [rows, depth, columns], rounds);
    }
    let factors = factors.map(|(Shaped { id, shape }, is_transposed)| {
        let each = [batch, &shape[shape.len() - 2..]].concat();
        Factor { id: flow.broadcast(id, &shape, &each), is_transposed }
    });
    flow.matmul(factors, [shape[shape.len() - 2], depth, columns], rounds)
}

/// The reduction of each lane along the middle axis, at every position of that lane.
fn lane_totals(flow: &mut Flow, kind: Reduction, x: Id, lanes: [usize; 3]) -> Id {
    let totals = flow.reduce(kind, (x, 0, &axes_of(&lanes)), &|axis| axis == 1);
    flow.broadcast(totals, &[lanes[0], 1, lanes[2]], &lanes)
}

fn softmax(flow: &mut Flow, x: &Shaped, axis: usize, log: bool) -> Id {
    let lanes = around(&x.shape, axis);
    let greatest = lane_totals(flow, Reduction::Max, x.id, lanes);
    let shifted = flow.map("$0 - $1", &[x.id, greatest]);
    let weights = flow.map("exp($0)", &[shifted]);
    let total = lane_totals(flow, Reduction::Sum, weights, lanes);
    match log {
        true => flow.map("$0 - log1p($1 - 1.0)", &[shifted, total]),
        false => flow.map("$0 / $1", &[weights, total]),
    }
}

fn first_extreme(flow: &mut Flow, x: &Shaped, axis: usize, greatest: bool) -> Id {
    let lanes = around(&x.shape, axis);
    let extreme =
        lane_totals(flow, if greatest { Reduction::Max } else { Reduction::Min }, x.id, lanes);
    let positions = flow.positions(&[(lanes[0], 0), (lanes[1], 1), (lanes[2], 0)]);
    let formula = "select(1e30, $2, is_nan($0) || ($0 == $1 && !is_nan($1)))";
    let found = flow.map(formula, &[x.id, extreme, positions]);
    flow.reduce(Reduction::Min, (found, 0, &axes_of(&lanes)), &|axis| axis == 1)
}

/// The replicas that get a full share of the rows are averaged at once, and a last one after them.
fn replica_mean(flow: &mut Flow, x: &Shaped, replicas: usize, axes: &[i64]) -> Id {
    let (rows, share) = (x.shape[0], x.shape[0].div_ceil(replicas.max(1)));
    let (mut parts, mut offset) = (Vec::new(), 0);
    for leading in [[rows / share, share], [1, rows % share]].iter().filter(|it| it[1] > 0) {
        let shape = [leading, &x.shape[1..]].concat();
        let is_reduced = |axis: usize| axis > 0 && x.is_among(axes, axis - 1);
        let means = flow.reduce(Reduction::Mean, (x.id, offset, &axes_of(&shape)), &is_reduced);
        let kept = (0..shape.len()).map(|axis| if is_reduced(axis) { 1 } else { shape[axis] });
        parts.push(flow.broadcast(means, &kept.collect::<Vec<_>>(), &shape));
        offset += shape.iter().product::<usize>();
    }
    flow.join(&parts)
}
