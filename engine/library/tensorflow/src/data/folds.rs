//! Transforms that carry a state from one element to the next, or sum a dataset up.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Args, Member, Value, type_error};
use tpulab_tensor::{Array, Tensor};

use super::{Dataset, Stage, Stream, packing, sources};
use crate::{Nest, Out, Tf, Traced, invalid_argument, tf};

pub(super) static METHODS: &[Member] = &[Member::run_only(&[
    tf!("reduce(self, initial_state, reduce_func, name=None)", async reduce),
    tf!("scan(self, initial_state, scan_func, name=None)", async scan),
    tf!("get_single_element(self, name=None)", |tf, args| {
        let dataset = args.this::<Dataset>()?;
        dataset.announce(tf)?;
        let mut stream = Stream::new(&dataset);
        let element =
            stream.next_tensors(tf)?.ok_or_else(|| invalid_argument("Dataset was empty."))?;
        if stream.next_tensors(tf)?.is_some() {
            return Err(invalid_argument("Dataset had more than one element."));
        }
        packing::wrapped(tf, &dataset.element, element)
    }),
])];

/// A traced function from a state and an element to the next state, and then any output.
struct Step {
    function: Rc<Traced>,
    initial: Vec<Tensor>,
    state: Nest<Tensor>,
    output: Nest<Tensor>,
}

impl Step {
    async fn trace(tf: &Tf, args: &Args, has_output: bool) -> Out<Step> {
        let (input, initial) =
            (args.this::<Dataset>()?, sources::tensors(tf, &args["initial_state"])?);
        let mut state = packing::without_data(tf, &initial)?;
        let output = Rc::new(RefCell::new(Nest::None));
        // Each lap loosens a shape of the state, until the function keeps them all.
        loop {
            let (like, noted) = (state.clone(), output.clone());
            let finish = move |tf: &Tf, returned: Value| {
                let (next, given) =
                    match returned.to::<Vec<Value>>().as_deref() {
                        _ if !has_output => (returned.clone(), Nest::None),
                        Ok([next, given]) => (next.clone(), packing::element_of(tf, given)?),
                        _ => return Err(type_error(
                            "Invalid `scan_func`. `scan_func` should return a pair consisting of \
                             new state and the output value.",
                        )
                        .into()),
                    };
                noted.replace(packing::without_data(tf, &given)?);
                let next = packing::aligned(&like, &next)?
                    .into_iter()
                    .map(|leaf| packing::pack(tf, &leaf));
                next.chain(given.leaves().into_iter().cloned().map(Ok)).collect()
            };
            let function =
                packing::trace_with(tf, &args[2], &[&state, &input.element], finish).await?;
            let pairs = Vec::from_iter(state.leaves().into_iter().zip(function.graph.outputs()));
            if pairs.iter().any(|(old, new)| old.dtype() != new.dtype()) {
                return Err(type_error(
                    "The element types for the new state must match the initial state.",
                )
                .into());
            }
            if pairs.iter().all(|(old, new)| old.shape().join(new.shape()) == *old.shape()) {
                let initial = initial.leaves().into_iter().cloned().collect();
                return Ok(Step {
                    function: Rc::new(function),
                    initial,
                    state,
                    output: output.replace(Nest::None),
                });
            }
            state = state.pack(
                pairs
                    .iter()
                    .map(|(old, new)| packing::reshaped(tf, old, old.shape().join(new.shape()))),
            )?;
        }
    }
}

async fn reduce(tf: &Tf, args: &Args) -> Out<Value> {
    let (dataset, Step { function, initial, state, .. }) =
        (args.this::<Dataset>()?, Step::trace(tf, args, false).await?);
    dataset.announce(tf)?;
    let specs = state.leaves().iter().map(|like| like.spec().clone()).collect();
    let used: Vec<Tensor> = dataset
        .stages()
        .into_iter()
        .flat_map(Dataset::used_tensors)
        .chain(function.graph.captures().iter().cloned())
        .filter(|tensor| tensor.is_symbolic() && tf.is_in_scope(tensor))
        .collect();
    let (count, ids) = (initial.len(), Vec::from_iter(used.iter().map(Tensor::id)));
    let last = tf.stateful_kernel(
        "ReduceDataset",
        &Vec::from_iter(initial.iter().chain(&used)),
        specs,
        move |tf, arrays| {
            let bindings = ids.iter().copied().zip(arrays[count..].iter().cloned()).collect();
            let (mut stream, mut state) =
                (Stream::bound(&dataset, &Rc::new(bindings)), arrays[..count].to_vec());
            while let Some(element) = stream.advance(tf)? {
                state = stream.apply(tf, &function, &[state, element].concat())?;
            }
            Ok(state)
        },
    )?;
    packing::wrapped(tf, &state, last)
}

async fn scan(tf: &Tf, args: &Args) -> Out<Value> {
    let (input, Step { function, initial, output, .. }) =
        (args.this::<Dataset>()?, Step::trace(tf, args, true).await?);
    let length = input.length;
    let dataset = Dataset::new(Stage::Other("`scan`"), vec![input], output, length)?;
    let dataset =
        Dataset { operands: initial.clone(), functions: vec![function.clone()], ..dataset };
    let read = move |tf: &Tf, stream: &mut Stream, state: &mut Vec<Array>| {
        if stream.position == 0 {
            *state = initial.iter().map(|tensor| stream.value(tensor)).collect::<Out<_>>()?;
        }
        let Some(element) = stream.input(tf)? else { return Ok(None) };
        *state = stream.apply(tf, &function, &[state.clone(), element].concat())?;
        Ok(Some(state.split_off(initial.len())))
    };
    Ok(dataset.named("_ScanDataset").read_by(read).into_value(tf))
}
