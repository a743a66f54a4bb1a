//! Random bits and numbers, drawn in the order that NumPy draws them so that seeds agree.

use rand::RngCore;
use rand_mt::Mt;
use rand_pcg::Pcg64;

use super::{seeding, ziggurat};

#[derive(Clone)]
pub(super) enum Stream {
    /// `RandomState`, which makes normal numbers in pairs.
    Legacy { bits: Box<Mt>, spare_normal: Option<f64> },
    /// `Generator`, which keeps the unused half of a word.
    Modern { bits: Pcg64, spare_half: Option<u32> },
}

/// What is left of a word that small integers are cut from.
#[derive(Default)]
pub(super) struct Leftover {
    bits: u64,
    count: u32,
}

impl Stream {
    pub fn legacy(seed: u32) -> Stream {
        Stream::Legacy { bits: Box::new(Mt::new(seed)), spare_normal: None }
    }

    pub fn modern(seed: u64) -> Stream {
        Stream::Modern { bits: seeding::pcg64(seed), spare_half: None }
    }

    fn next_u32(&mut self) -> u32 {
        match self {
            Stream::Legacy { bits, .. } => bits.next_u32(),
            Stream::Modern { bits, spare_half } => spare_half.take().unwrap_or_else(|| {
                let word = bits.next_u64();
                *spare_half = Some((word >> 32) as u32);
                word as u32
            }),
        }
    }

    pub fn next_u64(&mut self) -> u64 {
        match self {
            Stream::Legacy { .. } => u64::from(self.next_u32()) << 32 | u64::from(self.next_u32()),
            Stream::Modern { bits, .. } => bits.next_u64(),
        }
    }

    /// In `[0, 1)`.
    pub fn uniform(&mut self) -> f64 {
        let bits = match self {
            Stream::Legacy { .. } => {
                u64::from(self.next_u32() >> 5) << 26 | u64::from(self.next_u32() >> 6)
            }
            Stream::Modern { .. } => self.next_u64() >> 11,
        };
        bits as f64 / (1u64 << 53) as f64
    }

    /// A `float32` in `[0, 1)`.
    pub fn uniform_single(&mut self) -> f64 {
        f64::from(self.next_u32() >> 8) / f64::from(1 << 24)
    }

    pub fn normal(&mut self) -> f64 {
        let Stream::Legacy { spare_normal, .. } = self else { return ziggurat::normal(self) };
        if let Some(spare) = spare_normal.take() {
            return spare;
        }
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let squared = x * x + y * y;
            if squared < 1.0 && squared > 0.0 {
                let scale = (-2.0 * libm::log(squared) / squared).sqrt();
                if let Stream::Legacy { spare_normal, .. } = self {
                    *spare_normal = Some(scale * x);
                }
                return scale * y;
            }
        }
    }

    fn word(&mut self, width: u32, leftover: &mut Leftover) -> u64 {
        if width == 64 {
            return self.next_u64();
        }
        if leftover.count < width {
            *leftover = Leftover { bits: self.next_u32().into(), count: 32 };
        }
        let word = leftover.bits & ((1 << width) - 1);
        *leftover = Leftover { bits: leftover.bits >> width, count: leftover.count - width };
        word
    }

    /// An integer in `0..=greatest`, for a dtype of `width` bits.
    pub fn integer(&mut self, greatest: u64, width: u32, leftover: &mut Leftover) -> u64 {
        let width = if greatest <= u32::MAX.into() { width.min(32) } else { 64 };
        if greatest == 0 || matches!(self, Stream::Legacy { .. }) {
            return self.masked(greatest, width, leftover);
        }
        // Lemire's method.
        let (count, range) = (u128::from(greatest) + 1, 1u128 << width);
        loop {
            let product = u128::from(self.word(width, leftover)) * count;
            if product % range >= range % count {
                return (product >> width) as u64;
            }
        }
    }

    fn masked(&mut self, greatest: u64, width: u32, leftover: &mut Leftover) -> u64 {
        let Some(mask) = u64::MAX.checked_shr(greatest.leading_zeros()) else { return 0 };
        loop {
            let candidate = self.word(width, leftover) & mask;
            if candidate <= greatest {
                return candidate;
            }
        }
    }

    pub fn permutation(&mut self, length: usize) -> Vec<i64> {
        let mut order: Vec<i64> = (0..length as i64).collect();
        for last in (1..length).rev() {
            order.swap(last, self.masked(last as u64, 32, &mut Leftover::default()) as usize);
        }
        order
    }
}
