//! Changes input by words and lines, as a careless or curious person would.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

const AWKWARD_VALUES: &[&str] = &[
    "0",
    "1",
    "-1",
    "-7",
    "0.5",
    "1e400",
    "2**31",
    "2**32",
    "2**62",
    "-2**63",
    "10**30",
    "None",
    "True",
    "''",
    "'é李😀'",
    "b'\\xff'",
    "[]",
    "()",
    "{}",
    "[0]",
    "(0, 0)",
    "[-1, -1]",
    "[[]]",
    "float('nan')",
    "...",
    "print",
];

pub struct Mutator {
    seeds: Vec<Vec<u8>>,
}

impl Mutator {
    pub fn new(seeds: Vec<Vec<u8>>) -> Mutator {
        Mutator { seeds }
    }

    pub fn seeds(&self) -> &[Vec<u8>] {
        &self.seeds
    }

    pub fn mutate(&self, input: &[u8], seed: u64) -> Vec<u8> {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let donor = self.seeds.choose(rng).filter(|_| rng.random()).map_or(input, Vec::as_slice);
        let awkward = AWKWARD_VALUES.choose(rng).map_or(&[][..], |value| value.as_bytes());
        let is_number = |word: &[u8]| word[0].is_ascii_digit();
        let is_name = |word: &[u8]| word[0].is_ascii_alphabetic();
        match rng.random_range(0..10) {
            0..4 => replace(words(input), is_number, awkward, rng),
            4 => replace(words(input), is_name, awkward, rng),
            5 | 6 => replace(words(input), is_name, pick(words(donor), is_name, rng), rng),
            7 => replace(words(input), |_| true, pick(words(donor), |_| true, rng), rng),
            8 => replace(lines(input), |_| true, pick(lines(donor), |_| true, rng), rng),
            _ => replace(lines(input), |_| true, &[], rng),
        }
    }
}

/// Names and numbers, and each other byte alone.
fn words(text: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.chunk_by(|a, b| is_word(a) && is_word(b)).collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|byte| *byte == b'\n').collect()
}

fn pick<'a>(mut parts: Vec<&'a [u8]>, fits: fn(&[u8]) -> bool, rng: &mut Pcg32) -> &'a [u8] {
    parts.retain(|part| fits(part));
    parts.choose(rng).copied().unwrap_or_default()
}

fn replace<'a>(
    mut parts: Vec<&'a [u8]>,
    fits: fn(&[u8]) -> bool,
    new: &'a [u8],
    rng: &mut Pcg32,
) -> Vec<u8> {
    let places = Vec::from_iter((0..parts.len()).filter(|&place| fits(parts[place])));
    match places.choose(rng) {
        Some(&place) => parts[place] = new,
        None => parts.push(new),
    }
    parts.concat()
}
