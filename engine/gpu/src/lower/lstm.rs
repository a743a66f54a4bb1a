//! An LSTM's two passes. Only the recurrence has kernels of its own; the rest is matrix products.

use tpulab_tensor::{Activation, LstmOptions, Reduction};

use super::kernels::Factor;
use crate::{
    cause::{Cause, Result},
    flow::{Flow, Id, Kernel, LANES, Source, axes_of},
};

const CELL: &str = include_str!("../wgsl/lstm_cell.wgsl");
/// As in `lstm_cell.wgsl`. The backward pass then fills the workgroup memory that every device has.
const MOST_UNITS: usize = 1024;
const KEPT_PER_UNIT: usize = 6;

/// The number that `lstm_cell.wgsl` knows it by.
fn number(activation: Activation) -> usize {
    match activation {
        Activation::Tanh => 0,
        Activation::Sigmoid => 1,
        Activation::Relu => 2,
        Activation::HardSigmoid => 3,
        Activation::HardSigmoidSixth => 4,
        Activation::Linear => 5,
    }
}

pub struct Lstm {
    options: LstmOptions,
    rounds: bool,
    batch: usize,
    steps: usize,
    features: usize,
    units: usize,
}

impl Lstm {
    pub fn new(options: LstmOptions, rounds: bool, sizes: [usize; 4]) -> Result<Lstm> {
        let [batch, steps, features, units] = sizes;
        if units > MOST_UNITS {
            return Err(Cause::Limit(format!(
                "an LSTM has {units} units, of {MOST_UNITS} allowed"
            )));
        }
        Ok(Lstm { options, rounds, batch, steps, features, units })
    }

    fn rows(&self) -> usize {
        self.batch * self.steps
    }

    /// The element count of the output sequence.
    fn cells(&self) -> usize {
        self.rows() * self.units
    }

    /// Runs a pass that writes `before_state` elements, then h and c. Gives all that, h and c.
    fn recur(
        &self,
        flow: &mut Flow,
        template: &'static str,
        recurrent: Id,
        mut operands: Vec<(&'static str, Id)>,
        before_state: usize,
    ) -> [Id; 3] {
        let state = self.batch * self.units;
        operands.push(("recurrent", recurrent));
        let kernel = Kernel {
            template: vec![CELL, template],
            numbers: vec![
                ("steps", self.steps),
                ("units", self.units),
                ("activation", number(self.options.activation)),
                ("gate", number(self.options.recurrent_activation)),
                ("backwards", self.options.go_backwards.into()),
                ("rounds", self.rounds.into()),
                ("earlier_offset", self.cells()),
                ("kept_offset", 2 * self.cells()),
                ("h_offset", before_state),
                ("c_offset", before_state + state),
            ],
            rereads: operands.iter().map(|&(_, id)| id).collect(),
            operands,
            finishes: false,
            groups: self.batch,
            laps: self.steps * (self.units.div_ceil(LANES) * (self.units + 4) + 4),
        };
        flow.multiply_adds += self.cells() as u64 * 4 * self.units as u64;
        let all = flow.add(before_state + 2 * state, Source::Kernel(kernel));
        [all, flow.part(all, before_state, state), flow.part(all, before_state + state, state)]
    }

    /// The sequence, h, c, and what [`Lstm::backward`] needs.
    pub fn forward(&self, flow: &mut Flow, [x, kernel, recurrent, bias, h, c]: [Id; 6]) -> Vec<Id> {
        let (rows, gates) = (self.rows(), 4 * self.units);
        let factors = [x, kernel].map(Factor::plain);
        let product = flow.matmul(factors, [rows, self.features, gates], self.rounds);
        let bias = flow.broadcast(bias, &[gates], &[rows, gates]);
        let projected = flow.map("$0 + $1", &[product, bias]);
        let recurrent =
            if self.rounds { flow.map("bfloat16($0)", &[recurrent]) } else { recurrent };
        let [all, h, c] = self.recur(
            flow,
            include_str!("../wgsl/lstm_forward.wgsl"),
            recurrent,
            vec![("projected", projected), ("first_h", h), ("first_c", c)],
            (2 + KEPT_PER_UNIT) * self.cells(),
        );
        vec![flow.part(all, 0, self.cells()), h, c, all]
    }

    /// The gradients of the six inputs, from those of the sequence, h and c.
    pub fn backward(
        &self,
        flow: &mut Flow,
        [x, kernel, recurrent, forward]: [Id; 4],
        [sequence_slope, h_slope, c_slope]: [Id; 3],
    ) -> Vec<Id> {
        let (rows, units, gates, cells) = (self.rows(), self.units, 4 * self.units, self.cells());
        let turned = flow.view(recurrent, 0, &[(gates, 1), (units, gates as isize)]);
        // The map makes it a stored copy, in which neighbouring lanes read neighbouring memory.
        let turned = flow.map(if self.rounds { "bfloat16($0)" } else { "$0" }, &[turned]);
        let operands = vec![
            ("kept", flow.part(forward, 2 * cells, KEPT_PER_UNIT * cells)),
            ("sequence_slope", sequence_slope),
            ("last_h_slope", h_slope),
            ("last_c_slope", c_slope),
        ];
        let template = include_str!("../wgsl/lstm_backward.wgsl");
        let [all, h, c] = self.recur(flow, template, turned, operands, 4 * cells);

        let (slopes, earlier) = (flow.part(all, 0, 4 * cells), flow.part(forward, cells, cells));
        let mut product = |factors, sizes| flow.matmul(factors, sizes, self.rounds);
        let by_gate = Factor::plain(slopes);
        vec![
            product([by_gate, Factor::transposed(kernel)], [rows, gates, self.features]),
            product([Factor::transposed(x), by_gate], [self.features, rows, gates]),
            product([Factor::transposed(earlier), by_gate], [units, rows, gates]),
            flow.reduce(Reduction::Sum, (slopes, 0, &axes_of(&[rows, gates])), &|axis| axis == 0),
            h,
            c,
        ]
    }
}
