//! A quick, seeded share of the fuzzing.

use std::thread;

use tpulab_fuzz::{Mutator, TARGETS};

const MUTANTS: usize = 250;
/// As in the command, since a debug build's frames are large.
const STACK_BYTES: usize = 256 << 20;

fn survives(feed: fn(&[u8]), input: Vec<u8>) -> bool {
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(move || feed(&input)).unwrap().join().is_ok()
}

#[test]
fn no_mutant_of_a_sample_panics() {
    for target in TARGETS {
        let mutator = Mutator::new((target.seeds)());
        assert!(!mutator.seeds().is_empty(), "{} has no samples", target.name);
        for (sample, seed) in mutator.seeds().iter().cycle().step_by(7).take(MUTANTS).zip(0..) {
            let mutant = mutator.mutate(&mutator.mutate(sample, seed), !seed);
            let shown = String::from_utf8_lossy(&mutant).into_owned();
            assert!(survives(target.feed, mutant), "{} panics on:\n{shown}", target.name);
        }
    }
}
