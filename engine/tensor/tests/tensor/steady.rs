//! What a training step costs in memory once it has been compiled.

use allocation_counter::measure;
use tpulab_tensor::*;

use crate::fixtures::*;
use crate::training::Network;

fn bytes_allocated_by_a_step(rt: &Runtime, network: &Network) -> u64 {
    (0..4).for_each(|_| _ = network.train(rt));
    measure(|| _ = network.train(rt)).bytes_total
}

/// What is left is arrays' headers, and tensors of under 1 KiB.
#[test]
fn a_steady_step_allocates_no_storage_for_weights_or_activations() {
    let kinds: [fn(&Runtime, usize) -> Network; 3] = [
        |rt, scale| Network::dense(rt, 32, 64 * scale, 256 * scale),
        |rt, scale| Network::recurrent(rt, 8, 3 * scale, 64 * scale),
        |rt, scale| Network::convolutional(rt, 2, 4 * scale, 256),
    ];
    for (kind, network) in kinds.iter().enumerate() {
        let rt = cpu();
        let [small, large] =
            [1, 2].map(|scale| bytes_allocated_by_a_step(&rt, &network(&rt, scale)));
        assert!(large <= small, "network {kind} allocates {small} bytes, and {large} if larger");
        assert!(large < 100_000, "network {kind} allocates {large} bytes");
    }
}

#[test]
fn memory_is_flat_from_step_100_to_step_1000() {
    let rt = cpu();
    for network in [Network::dense(&rt, 32, 40, 32), Network::recurrent(&rt, 8, 4, 16)] {
        let train = |steps| (0..steps).for_each(|_| _ = network.train(&rt));
        train(100);
        let live = rt.budget().live_bytes();
        assert_eq!(measure(|| train(900)).bytes_current, 0);
        assert_eq!(rt.budget().live_bytes(), live);
    }
}

#[test]
fn an_average_that_decays_reaches_zero_without_staying_subnormal() -> Result<()> {
    let rt = cpu();
    let average = rt.variable(&floats(&rt, &[1.0, -1e-3]), false)?;
    let decay = trace(&rt, &[], |_| {
        rt.assign(&average, &rt.mul(&rt.read(&average)?, &rt.scalar(DType::F32, 0.9))?)?;
        Ok(vec![])
    });
    for _ in 0..1000 {
        rt.call(&decay, &[])?;
        assert!(!average.value().unwrap().f32s()?.iter().any(|value| value.is_subnormal()));
    }
    assert_eq!(values(&rt.read(&average)?), [0.0, 0.0]);
    Ok(())
}
