//! `LSTM`, `GRU`, `SimpleRNN`, their cells, and `RNN`. Only a plain LSTM has a kernel of its own.

use tpulab_python::{Args, Call, ClassDef, Member, Source, Value, composed};
use tpulab_target::Version;
use tpulab_tensor::{Activation, DType, Dim, Index, LstmOptions, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, tf};

use super::{dense::features, layers};
use crate::layer::{Layer, masks::KEEPS_MASK_IN_KERAS2};

static PYTHON: Source = Source(include_str!("recurrent.py"));
static CELLS: Source = Source(include_str!("cells.py"));

macro_rules! parameters {
    (cell $leading:literal, $own:literal) => {
        concat!(
            $leading,
            ", use_bias=True, kernel_initializer='glorot_uniform', \
             recurrent_initializer='orthogonal', bias_initializer='zeros', *, ",
            $own,
            "kernel_regularizer=None, recurrent_regularizer=None, bias_regularizer=None, \
             kernel_constraint=None, recurrent_constraint=None, bias_constraint=None, \
             dropout=0.0, recurrent_dropout=0.0, seed=None, implementation=2"
        )
    };
    (loop) => {
        "return_sequences=False, return_state=False, go_backwards=False, stateful=False, \
         unroll=False, zero_output_for_mask=False, !time_major=False"
    };
    ($leading:literal, $own:literal) => {
        concat!(parameters!(cell $leading, $own), ", use_cudnn='auto', ", parameters!(loop))
    };
}

const BUILD: Member = tf!("build(self, input_shape)", async build);
const RECORD: Member =
    tf!("call(self, inputs, initial_state=None, mask=None, training=None)", record);

layers! {
    LSTM: RNN "LSTM" (parameters!("units, activation='tanh', recurrent_activation=...", "unit_forget_bias=True, ")) [
        composed!(PYTHON, "Loop"), composed!(PYTHON, "OwnCell"), composed!(CELLS, "Gated"),
        composed!(CELLS, "LSTM"), BUILD,
        tf!("call(self, inputs, initial_state=None, mask=None, training=None)", call),
        Member::run_only(&[tf!("__fused__(self, inputs, initial_state)", |tf, args| {
            let outputs = fused(&Layer::of(tf, &args[0])?, args)?;
            Ok(outputs.map(Value::tuple).into())
        })]),
    ]
    GRU: RNN "GRU" (parameters!("units, activation='tanh', recurrent_activation='sigmoid'", "reset_after=True, ")) [
        composed!(PYTHON, "Loop"), composed!(PYTHON, "OwnCell"), composed!(CELLS, "Gated"),
        composed!(CELLS, "GRU"), BUILD, RECORD,
    ]
    SIMPLE: RNN "SimpleRNN" (parameters!("units, activation='tanh'", "")) [
        composed!(PYTHON, "Loop"), composed!(PYTHON, "OwnCell"), composed!(CELLS, "Gated"),
        composed!(CELLS, "SimpleRNN"), BUILD, RECORD,
    ]

    ; run_only
    LSTM_CELL "LSTMCell" (parameters!(cell "units, activation='tanh', recurrent_activation='sigmoid'", "unit_forget_bias=True, ")) [
        composed!(CELLS, "Cell"), composed!(CELLS, "Gated"), composed!(CELLS, "LSTM"), BUILD,
    ]
    GRU_CELL "GRUCell" (parameters!(cell "units, activation='tanh', recurrent_activation='sigmoid'", "reset_after=True, ")) [
        composed!(CELLS, "Cell"), composed!(CELLS, "Gated"), composed!(CELLS, "GRU"), BUILD,
    ]
    SIMPLE_CELL "SimpleRNNCell" (parameters!(cell "units, activation='tanh'", "")) [
        composed!(CELLS, "Cell"), composed!(CELLS, "Gated"), composed!(CELLS, "SimpleRNN"), BUILD,
    ]
    STACKED_CELLS "StackedRNNCells" ("cells") [composed!(CELLS, "StackedRNNCells")]
    RNN "RNN" (concat!("cell, ", parameters!(loop))) [
        KEEPS_MASK_IN_KERAS2, composed!(PYTHON, "RNN"), composed!(PYTHON, "Loop"),
    ]
}

/// Each kind of layer, the name of its cell, and how many gates it has.
static KINDS: [(&ClassDef, &str, i64); 3] =
    [(&LSTM, "lstm_cell/", 4), (&GRU, "gru_cell/", 3), (&SIMPLE, "simple_rnn_cell/", 1)];

/// A layer holds its cell's weights itself.
async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    // Keras 2 also takes the initial states in a list after the input.
    let shape = layer
        .shapes_in(&args["input_shape"])?
        .leaves()
        .first()
        .map_or(tpulab_tensor::Shape::Opaque, |&shape| shape.clone());
    let (cell, gates) = match KINDS.iter().find(|(class, ..)| args[0].is_instance(class)) {
        Some(&(_, cell, gates)) => (cell, gates),
        None => ("", layer.get("__gates__")?),
    };
    if !cell.is_empty() {
        layer.expect_rank(&shape, 3..=3)?;
    }
    let units = layer.size("units")?;
    let width = units.times(Dim::Known(gates));
    layer
        .add_weight_as("kernel", &format!("{cell}kernel"), &[features(&layer, &shape)?, width])
        .await?;
    layer.add_weight_as("recurrent", &format!("{cell}recurrent_kernel"), &[units, width]).await?;
    // Such a GRU has one bias for its input and one for its state.
    let has_two_biases = gates == 3 && layer.get("reset_after")?;
    layer
        .add_bias(&format!("{cell}bias"), &[Dim::Known(2), width][usize::from(!has_two_biases)..])
        .await?;
    if !tf.is_check() {
        let _eager = tf.eagerly();
        tf.vm.call_method(&args[0], "__built__", Call::new([tf.shape_tuple(&shape)])).await?;
    }
    layer.mark_built()
}

/// The fused kernel's version of the activation in `setting`.
fn activation(layer: &Layer, setting: &str) -> Out<Option<Activation>> {
    let hard_sigmoid =
        if layer.has_keras3() { Activation::HardSigmoidSixth } else { Activation::HardSigmoid };
    Ok(Some(match layer.attr(setting)? {
        Value::Ellipsis if layer.version() < Version::v2(0) => hard_sigmoid,
        Value::Ellipsis => Activation::Sigmoid,
        Value::Native(native) if native.name() == "tanh" => Activation::Tanh,
        Value::Native(native) if native.name() == "sigmoid" => Activation::Sigmoid,
        Value::Native(native) if native.name() == "relu" => Activation::Relu,
        Value::Native(native) if native.name() == "linear" => Activation::Linear,
        Value::Native(native) if native.name() == "hard_sigmoid" => hard_sigmoid,
        // No activation changes a shape.
        _ if layer.is_check() => Activation::Tanh,
        _ => return Ok(None),
    }))
}

fn zero_state(layer: &Layer, x: &Tensor, recurrent: &Tensor) -> Out<Tensor> {
    let first_size = |of: &Tensor| layer.slice(&layer.shape(of, DType::I32)?, &[Index::at(0)]);
    Ok(layer.fill(
        &layer.stack(&[first_size(x)?, first_size(recurrent)?], 0)?,
        &layer.scalar_like(0.0, x),
    )?)
}

fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let [sequence, hidden, cell] = fused(&layer, args)?.ok_or_else(tpulab_tensorflow::lost)?;
    outputs(&layer, sequence, &[hidden, cell])
}

/// An LSTM's sequence and last states, unless the kernel lacks one of its activations.
fn fused(layer: &Layer, args: &Args) -> Out<Option<[Value; 3]>> {
    let (x, kernel, recurrent) = (
        layer.computable(&args["inputs"])?,
        layer.weight("kernel")?,
        layer.weight("recurrent_kernel")?,
    );
    layer.expect_rank(x.shape(), 3..=3)?;
    layer.expect_last(x.shape(), kernel.shape().dim(0))?;
    let bias = match layer.attr("bias")? {
        Value::None => layer.zeros_like(&layer.slice(&recurrent, &[Index::at(0)])?)?,
        bias => layer.computable(&bias)?,
    };
    let [hidden, cell] = match args.get::<Option<Vec<Value>>>("initial_state")?.as_deref() {
        None => [zero_state(layer, &x, &recurrent)?, zero_state(layer, &x, &recurrent)?],
        Some([hidden, cell]) => [layer.computable(hidden)?, layer.computable(cell)?],
        Some(_) => {
            return Err(tpulab_python::value_error(
                "An LSTM has 2 states, but `initial_state` has another number.",
            )
            .into());
        }
    };
    let Some((activation, recurrent_activation)) =
        activation(layer, "activation")?.zip(activation(layer, "recurrent_activation")?)
    else {
        return Ok(None);
    };
    let options =
        LstmOptions { activation, recurrent_activation, go_backwards: layer.get("go_backwards")? };
    let outputs = layer.lstm(&x, [&kernel, &recurrent, &bias], [&hidden, &cell], options)?;
    Ok(Some(outputs.map(|output| layer.wrap(output))))
}

fn record(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let (x, units) = (layer.computable(&args["inputs"])?, layer.size("units")?);
    let inputs = [&x, &layer.weight("kernel")?, &layer.weight("recurrent_kernel")?];
    let (batch, steps) = (x.shape().dim(0), x.shape().dim(1));
    let [sequence, state] = [vec![batch, steps, units], vec![batch, units]]
        .map(|dims| layer.opaque_op("While", &inputs, Spec::new(x.dtype(), dims)));
    outputs(&layer, layer.wrap(sequence?), &[layer.wrap(state?)])
}

fn outputs(layer: &Layer, sequence: Value, states: &[Value]) -> Out<Value> {
    let output = if layer.get("return_sequences")? { sequence } else { states[0].clone() };
    Ok(if layer.get("return_state")? { Value::list([&[output], states].concat()) } else { output })
}
