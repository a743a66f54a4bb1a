//! libFuzzer's entry. `TPULAB_FUZZ_TARGET` names the target.
#![no_main]

use std::{env, fs, path::Path, sync::LazyLock};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use tpulab_fuzz::{Mutator, TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("TPULAB_FUZZ_TARGET").expect("TPULAB_FUZZ_TARGET is set");
    TARGETS.iter().find(|target| target.name == name).expect("the target exists")
});
static MUTATOR: LazyLock<Mutator> = LazyLock::new(|| Mutator::new((TARGET.seeds)()));

fuzz_target!(
    init: if let Ok(corpus) = env::var("TPULAB_FUZZ_CORPUS") {
        for (number, seed) in MUTATOR.seeds().iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).expect("it is writable");
        }
    },
    |bytes: &[u8]| (TARGET.feed)(bytes)
);

// libFuzzer's own mutations seldom leave a program that parses, and so seldom reach the libraries.
fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if seed.is_multiple_of(3) {
        return fuzzer_mutate(bytes, size, max_size);
    }
    let mutant = MUTATOR.mutate(&bytes[..size], seed.into());
    let size = mutant.len().min(max_size);
    bytes[..size].copy_from_slice(&mutant[..size]);
    size
});
