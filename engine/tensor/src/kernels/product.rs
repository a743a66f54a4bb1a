//! The matrix product. Both sides are copied into narrow panels, which is also where they are
//! transposed and rounded, and a tile of the result is summed in registers.
//!
//! Each element is summed in the order of the inner axis, so the tile's shape does not change it.

use crate::CAN_RUN;
use crate::array::Real;
use crate::buffers::Scratch;

/// A tile is this many rows by two vectors. A larger one spills from the 15 registers that a browser
/// has for it on x86, unless the compiler happens to order it well.
const TILE_ROWS: usize = 4;
const PANEL_WIDTH: usize = if cfg!(target_arch = "x86_64") { 16 } else { 8 };

/// A block of the right side, which stays in the second-level cache while the left passes by.
const BLOCK_DEPTH: usize = 256;
const BLOCK_WIDTH: usize = 256;
const PANELS_PER_BLOCK: usize = BLOCK_WIDTH / PANEL_WIDTH;

/// The copy of a right side is not counted against a run's memory, so a larger one is not made.
const MOST_PACKED: u64 = 1 << 25;

/// Rows of values, which may lie apart and may be read as columns.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a, T> {
    values: &'a [T],
    pub rows: usize,
    pub columns: usize,
    stride: usize,
    transposed: bool,
}

impl<'a, T: Copy> Matrix<'a, T> {
    /// The row-major matrix at the start of `values`.
    pub fn new(values: &'a [T], rows: usize, columns: usize) -> Self {
        Matrix::strided(values, rows, columns, columns)
    }

    /// Each row starts `stride` values after the one before.
    pub fn strided(values: &'a [T], rows: usize, columns: usize, stride: usize) -> Self {
        Matrix { values, rows, columns, stride, transposed: false }
    }

    pub fn transposed(self) -> Self {
        Matrix { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }

    pub fn at(&self, row: usize, column: usize) -> T {
        let (major, minor) = if self.transposed { (column, row) } else { (row, column) };
        self.values[major * self.stride + minor]
    }
}

/// Where a product goes.
pub(crate) struct Target<'a, T> {
    values: &'a mut [T],
    stride: usize,
    adds: bool,
}

impl<'a, T> Target<'a, T> {
    /// The product replaces rows that start `stride` values apart.
    pub fn replace(values: &'a mut [T], stride: usize) -> Self {
        Target { values, stride, adds: false }
    }

    /// The product is added to them.
    pub fn add(values: &'a mut [T], stride: usize) -> Self {
        Target { values, stride, adds: true }
    }
}

/// The right side of a product, ready for any number of left sides.
pub(crate) struct Multiplier<'a, T: Real> {
    pub matrix: Matrix<'a, T>,
    rounds: bool,
    /// Each block of rows in turn, and within it each panel. Without them the product is plain.
    panels: Option<Scratch<T>>,
}

impl<'a, T: Real> Multiplier<'a, T> {
    /// It will multiply `left_rows` rows in all. With `rounds`, both sides are read as bfloat16.
    pub fn new(matrix: Matrix<'a, T>, left_rows: usize, rounds: bool) -> Self {
        let width = matrix.columns.next_multiple_of(PANEL_WIDTH);
        let is_worth_packing = match left_rows {
            _ if matrix.rows < 1 || matrix.columns < 2 => false,
            _ if matrix.rows as u64 * width as u64 > MOST_PACKED => false,
            0..=2 => matrix.transposed && matrix.rows * matrix.columns > 64,
            _ => true,
        };
        let panels = (CAN_RUN && is_worth_packing).then(|| {
            let mut panels = Scratch::new(matrix.rows * width);
            for (block, values) in panels.chunks_mut(BLOCK_DEPTH * width).enumerate() {
                let depth = values.len() / width;
                let lines = values.as_chunks_mut::<PANEL_WIDTH>().0;
                for (index, panel) in lines.chunks_mut(depth).enumerate() {
                    pack(&matrix, [block * BLOCK_DEPTH, index * PANEL_WIDTH], rounds, panel);
                }
            }
            panels
        });
        Multiplier { matrix, rounds, panels }
    }

    /// `left` has as many columns as this has rows.
    pub fn multiply(&self, left: Matrix<T>, target: Target<T>) {
        match &self.panels {
            Some(panels) if CAN_RUN => self.by_tiles(panels, left, target),
            _ if self.rounds => self.plainly(left, target, T::to_bfloat16),
            _ => self.plainly(left, target, |value| value),
        }
    }

    fn plainly(&self, left: Matrix<T>, target: Target<T>, read: impl Fn(T) -> T) {
        let right = &self.matrix;
        for row in (0..left.rows).take_while(|_| right.columns > 0) {
            let totals = &mut target.values[row * target.stride..][..right.columns];
            if !target.adds {
                totals.fill(T::zero());
            }
            if right.transposed || right.columns == 1 {
                for (column, total) in totals.iter_mut().enumerate() {
                    let term = |at| read(left.at(row, at)) * read(right.at(at, column));
                    *total = (0..right.rows).fold(*total, |total, at| total + term(at));
                }
                continue;
            }
            for at in 0..right.rows {
                let factor = read(left.at(row, at));
                for (total, &value) in totals.iter_mut().zip(&right.values[at * right.stride..]) {
                    *total += factor * read(value);
                }
            }
        }
    }

    fn by_tiles(&self, panels: &[T], left: Matrix<T>, target: Target<T>) {
        let (columns, stride) = (self.matrix.columns, target.stride);
        let (width, left_columns) = (columns.next_multiple_of(PANEL_WIDTH), left.transposed());
        let mut strip = [[T::zero(); TILE_ROWS]; BLOCK_DEPTH];
        for (index, block) in panels.chunks(BLOCK_DEPTH * width).enumerate() {
            let strip = &mut strip[..block.len() / width];
            let parts = block.as_chunks::<PANEL_WIDTH>().0.chunks(strip.len() * PANELS_PER_BLOCK);
            for (part, column) in parts.zip((0..).step_by(BLOCK_WIDTH)) {
                for row in (0..left.rows).step_by(TILE_ROWS) {
                    pack(&left_columns, [index * BLOCK_DEPTH, row], self.rounds, strip);
                    let values = &mut target.values[row * stride + column..];
                    let target = Target { values, stride, adds: target.adds || index > 0 };
                    let size = [TILE_ROWS.min(left.rows - row), BLOCK_WIDTH.min(columns - column)];
                    sweep_widely(strip, part, size, target);
                }
            }
        }
    }
}

/// Copies the `WIDTH` columns from a corner downwards, with zeros past the matrix's edge.
fn pack<T: Real, const WIDTH: usize>(
    matrix: &Matrix<T>,
    [top, left]: [usize; 2],
    rounds: bool,
    panel: &mut [[T; WIDTH]],
) {
    let (stride, depth, width) = (matrix.stride, panel.len(), WIDTH.min(matrix.columns - left));
    let mut done = 0;
    if width == WIDTH && !matrix.transposed {
        for (row, line) in panel.iter_mut().enumerate() {
            line.copy_from_slice(&matrix.values[(top + row) * stride + left..][..WIDTH]);
        }
        done = depth;
    } else if width == WIDTH {
        for first in (0..WIDTH).step_by(4) {
            let [a, b, c, d] = std::array::from_fn(|index| {
                matrix.values[(left + first + index) * stride + top..][..depth].as_chunks::<4>().0
            });
            let squares = a.iter().zip(b).zip(c).zip(d);
            for (lines, (((&a, &b), &c), &d)) in
                panel.as_chunks_mut::<4>().0.iter_mut().zip(squares)
            {
                for (row, line) in lines.iter_mut().enumerate() {
                    line[first..first + 4].copy_from_slice(&[a[row], b[row], c[row], d[row]]);
                }
            }
        }
        done = depth / 4 * 4;
    }
    for (row, line) in panel.iter_mut().enumerate().skip(done) {
        *line = [T::zero(); WIDTH];
        (0..width).for_each(|column| line[column] = matrix.at(top + row, left + column));
    }
    if rounds {
        panel.as_flattened_mut().iter_mut().for_each(|value| *value = value.to_bfloat16());
    }
}

type Strip<T> = [[T; TILE_ROWS]];
type Panels<T> = [[T; PANEL_WIDTH]];

/// [`sweep`], with the widest vectors that the processor has.
#[inline(never)]
fn sweep_widely<T: Real>(strip: &Strip<T>, panels: &Panels<T>, size: [usize; 2], to: Target<T>) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx") {
        #[target_feature(enable = "avx")]
        fn with_avx<T: Real>(
            strip: &Strip<T>,
            panels: &Panels<T>,
            size: [usize; 2],
            to: Target<T>,
        ) {
            sweep(strip, panels, size, to);
        }
        // SAFETY: the function is safe code that needs only AVX, which was just detected.
        #[allow(unsafe_code)]
        return unsafe { with_avx(strip, panels, size, to) };
    }
    sweep(strip, panels, size, to);
}

/// Multiplies a strip of the left side by each panel, for a result of `size` rows and columns.
#[inline(always)]
fn sweep<T: Real>(strip: &Strip<T>, panels: &Panels<T>, size: [usize; 2], target: Target<T>) {
    let ([rows, columns], Target { values, stride, adds }) = (size, target);
    for (panel, column) in panels.chunks(strip.len()).zip((0..).step_by(PANEL_WIDTH)) {
        let (values, width) = (&mut values[column..], PANEL_WIDTH.min(columns - column));
        if rows == TILE_ROWS && width == PANEL_WIDTH {
            whole_tile(strip, panel, Target { values, stride, adds });
            continue;
        }
        let mut edge = [[T::zero(); PANEL_WIDTH]; TILE_ROWS];
        for (row, line) in edge.iter_mut().enumerate().take(if adds { rows } else { 0 }) {
            line[..width].copy_from_slice(&values[row * stride..][..width]);
        }
        whole_tile(strip, panel, Target::add(edge.as_flattened_mut(), PANEL_WIDTH));
        for (row, line) in edge.iter().enumerate().take(rows) {
            values[row * stride..][..width].copy_from_slice(&line[..width]);
        }
    }
}

/// Wider elements fill the registers with half a panel.
#[inline(always)]
fn whole_tile<T: Real>(strip: &Strip<T>, panel: &Panels<T>, mut target: Target<T>) {
    const HALF: usize = PANEL_WIDTH / 2;
    if size_of::<T>() == 4 {
        tile::<T, PANEL_WIDTH>(strip, panel, 0, &mut target);
    } else {
        tile::<T, HALF>(strip, panel, 0, &mut target);
        tile::<T, HALF>(strip, panel, HALF, &mut target);
    }
}

#[inline(always)]
fn tile<T: Real, const WIDTH: usize>(
    strip: &Strip<T>,
    panel: &Panels<T>,
    first: usize,
    target: &mut Target<T>,
) {
    let mut totals = [[T::zero(); WIDTH]; TILE_ROWS];
    if target.adds {
        for (row, line) in totals.iter_mut().enumerate() {
            line.copy_from_slice(&target.values[row * target.stride + first..][..WIDTH]);
        }
    }
    for (factors, values) in strip.iter().zip(panel) {
        for (line, &factor) in totals.iter_mut().zip(factors) {
            for (total, &value) in line.iter_mut().zip(&values[first..]) {
                *total += factor * value;
            }
        }
    }
    for (row, line) in totals.iter().enumerate() {
        target.values[row * target.stride + first..][..WIDTH].copy_from_slice(line);
    }
}
