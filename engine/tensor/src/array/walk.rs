//! Row-major traversal of two strided layouts at once, in runs as long as the layouts allow.
//! Broadcasting, reduction, slicing and transposition all get their fast paths from here.

use crate::buffers;

/// Row-major strides. They wrap only for lazy or empty arrays, whose strides are never followed.
pub(crate) fn strides(shape: &[usize]) -> Vec<isize> {
    let mut strides = vec![1isize; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].wrapping_mul(shape[axis] as isize);
    }
    strides
}

/// Strides that read an array of shape `from` as if it had the shape `to`.
pub(crate) fn broadcast_strides(from: &[usize], to: &[usize]) -> Vec<isize> {
    let own = from.iter().zip(strides(from)).map(|(&n, stride)| if n == 1 { 0 } else { stride });
    std::iter::repeat_n(0, to.len().saturating_sub(from.len())).chain(own).collect()
}

/// The element counts before, along and after `axis`.
pub(crate) fn around(shape: &[usize], axis: usize) -> (usize, usize, usize) {
    let count = |dims: &[usize]| dims.iter().fold(1usize, |count, &n| count.saturating_mul(n));
    (count(&shape[..axis]), shape[axis], count(&shape[axis + 1..]))
}

pub(crate) struct Walk {
    outer: Vec<(usize, [isize; 2])>,
    /// The length of each run.
    pub run: usize,
    /// The stride within a run, in each layout.
    pub steps: [isize; 2],
}

impl Walk {
    pub fn new(shape: &[usize], first: &[isize], second: &[isize]) -> Walk {
        if shape.contains(&0) {
            return Walk { outer: Vec::new(), run: 0, steps: [1, 1] };
        }
        let mut outer: Vec<(usize, [isize; 2])> = Vec::new();
        for ((&n, &a), &b) in shape.iter().zip(first).zip(second).filter(|((n, _), _)| **n != 1) {
            match outer.last_mut() {
                Some(last) if last.1 == [a, b].map(|step| step.wrapping_mul(n as isize)) => {
                    *last = (last.0 * n, [a, b])
                }
                _ => outer.push((n, [a, b])),
            }
        }
        let (run, steps) = outer.pop().unwrap_or((1, [1, 1]));
        Walk { outer, run, steps }
    }

    /// Visits the start of each run in both layouts. The first layout begins at `offset`.
    pub fn each_run(&self, offset: usize, visit: &mut dyn FnMut(usize, usize)) {
        if self.run == 0 {
            return;
        }
        let mut position = vec![0; self.outer.len()];
        let mut at = [offset as isize, 0];
        'runs: loop {
            visit(at[0] as usize, at[1] as usize);
            for (index, &(n, steps)) in position.iter_mut().zip(&self.outer).rev() {
                let carry = *index + 1 == n;
                let moves = if carry { -(*index as isize) } else { 1 };
                *index = if carry { 0 } else { *index + 1 };
                at = [at[0] + moves * steps[0], at[1] + moves * steps[1]];
                if !carry {
                    continue 'runs;
                }
            }
            return;
        }
    }
}

/// Applies `f` to two row-major operands broadcast to `shape`.
pub(crate) fn zip<T, U: 'static>(
    a: (&[T], &[usize]),
    b: (&[T], &[usize]),
    shape: &[usize],
    f: impl Fn(&T, &T) -> U,
) -> Vec<U> {
    let walk = Walk::new(shape, &broadcast_strides(a.1, shape), &broadcast_strides(b.1, shape));
    let (a, b, run) = (a.0, b.0, walk.run);
    let mut out = buffers::empty(super::element_count(shape) as usize);
    walk.each_run(0, &mut |i, j| match walk.steps {
        [0, 0] => out.extend((0..run).map(|_| f(&a[i], &b[j]))),
        [0, _] => {
            let x = &a[i];
            out.extend(b[j..j + run].iter().map(|y| f(x, y)))
        }
        [_, 0] => {
            let y = &b[j];
            out.extend(a[i..i + run].iter().map(|x| f(x, y)))
        }
        _ => out.extend(a[i..i + run].iter().zip(&b[j..j + run]).map(|(x, y)| f(x, y))),
    });
    out
}

/// Folds `values` into the shape `kept`, which broadcasts to `shape`.
pub(crate) fn fold<T: Copy, A: Copy + 'static>(
    values: &[T],
    shape: &[usize],
    kept: &[usize],
    start: A,
    f: impl Fn(A, T) -> A,
) -> Vec<A> {
    let walk = Walk::new(shape, &strides(shape), &broadcast_strides(kept, shape));
    let mut out = buffers::filled(start, super::element_count(kept) as usize);
    walk.each_run(0, &mut |i, j| {
        let run = &values[i..i + walk.run];
        if walk.steps[1] == 0 {
            out[j] = run.iter().fold(out[j], |total, &value| f(total, value));
        } else {
            out[j..].iter_mut().zip(run).for_each(|(total, &value)| *total = f(*total, value));
        }
    });
    out
}
