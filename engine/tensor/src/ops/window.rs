//! The geometry of a window sliding over NHWC images, shared by convolution and pooling.

use super::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    Valid,
    Same,
}

/// How a window moves. Each pair is (rows, columns).
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub strides: [usize; 2],
    pub dilations: [usize; 2],
    pub padding: Padding,
}

/// A window placed on images of a known size.
pub(super) struct Placement {
    window: Window,
    size: [usize; 2],
    image: [usize; 2],
    output: [usize; 2],
    padding_before: [i64; 2],
}

/// Keeps every product of sizes, strides and dilations far from overflow.
const LARGEST_STEP: i64 = 1 << 24;

impl Window {
    /// The input positions that a window of `size` spans along `axis`.
    fn span(&self, axis: usize, size: i64) -> i64 {
        (size - 1) * self.dilations[axis] as i64 + 1
    }

    /// The output's length along `axis`.
    pub fn output_length(
        &self,
        inputs: &Inputs,
        axis: usize,
        length: Dim,
        size: Dim,
    ) -> Result<Dim> {
        let stride = self.strides[axis] as i64;
        if [stride, self.dilations[axis] as i64, size.known().unwrap_or(1)]
            .iter()
            .any(|n| !(1..=LARGEST_STEP).contains(n))
        {
            return Err(inputs.error(format!(
                "window sizes, strides and dilations must be between 1 and {LARGEST_STEP}"
            )));
        }
        let starts = match (self.padding, length, size) {
            (Padding::Same, ..) => length,
            (Padding::Valid, Dim::Known(length), Dim::Known(size)) => match self.span(axis, size) {
                span if span > length => {
                    return Err(inputs.error(format!(
                        "Negative dimension size caused by subtracting {span} from {length}"
                    )));
                }
                span => Dim::Known(length - span + 1),
            },
            _ => length.plus(size),
        };
        Ok(starts.combine(Dim::Known(stride), |starts, stride| {
            Some(starts / stride + i64::from(starts % stride != 0))
        }))
    }

    /// `image` and `output` are NHWC shapes that have passed inference.
    pub fn place(self, size: [usize; 2], image: &[usize], output: &[usize]) -> Placement {
        let (image, output) = ([image[1], image[2]], [output[1], output[2]]);
        let padding_before = [0, 1].map(|axis| {
            let covered = (output[axis] as i64 - 1) * self.strides[axis] as i64
                + self.span(axis, size[axis] as i64);
            (covered - image[axis] as i64).max(0) / 2
        });
        Placement { window: self, size, image, output, padding_before }
    }
}

impl Placement {
    pub fn image_pixels(&self) -> usize {
        self.image[0] * self.image[1]
    }

    pub fn output_pixels(&self) -> usize {
        self.output[0] * self.output[1]
    }

    /// Visits each tap of one output pixel's window that lies within the image, with its position
    /// in the window and in the image.
    pub fn each_tap(&self, output_pixel: usize, mut visit: impl FnMut(usize, usize)) {
        let position = [output_pixel / self.output[1], output_pixel % self.output[1]];
        let inside = |axis: usize, tap: usize| {
            let at = position[axis] as i64 * self.window.strides[axis] as i64
                + tap as i64 * self.window.dilations[axis] as i64
                - self.padding_before[axis];
            usize::try_from(at).ok().filter(|&at| at < self.image[axis]).map(|at| (tap, at))
        };
        for (tap_row, row) in (0..self.size[0]).filter_map(|tap| inside(0, tap)) {
            for (tap_column, column) in (0..self.size[1]).filter_map(|tap| inside(1, tap)) {
                visit(tap_row * self.size[1] + tap_column, row * self.image[1] + column);
            }
        }
    }

    /// Like [`each_tap`](Self::each_tap), for as many taps at once as are neighbours in the image.
    /// Their count comes last.
    pub fn each_span(&self, output_pixel: usize, mut visit: impl FnMut(usize, usize, usize)) {
        if self.window.dilations != [1, 1] {
            return self.each_tap(output_pixel, |tap, source| visit(tap, source, 1));
        }
        let position = [output_pixel / self.output[1], output_pixel % self.output[1]];
        let [(first_row, row, rows), (first_column, column, columns)] = [0, 1].map(|axis| {
            let start = position[axis] as i64 * self.window.strides[axis] as i64
                - self.padding_before[axis];
            let (first, end) =
                (start.max(0), (start + self.size[axis] as i64).min(self.image[axis] as i64));
            ((first - start) as usize, first as usize, (end - first).max(0) as usize)
        });
        for down in 0..if columns > 0 { rows } else { 0 } {
            let tap = (first_row + down) * self.size[1] + first_column;
            visit(tap, (row + down) * self.image[1] + column, columns);
        }
    }
}

/// Adds `values` to the start of `totals`.
pub(crate) fn accumulate<T: Real>(totals: &mut [T], values: &[T]) {
    totals.iter_mut().zip(values).for_each(|(total, &value)| *total += value);
}
