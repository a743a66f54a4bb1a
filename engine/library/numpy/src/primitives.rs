//! What the members written in Python cannot compose.

use crate::{context::data, prelude::*};

/// One-sided Jacobi converges in about ten.
const MAX_SWEEPS: usize = 60;

pub(crate) static FUNCTIONS: &[Member] = &[
    function!("objects(cells, shape)", |vm, args| {
        Numpy::new(vm)
            .object_array(&args.get::<Vec<Value>>("cells")?, &args.get::<Vec<usize>>("shape")?)
    }),
    function!("laid_out(array, separator)", |vm, args| {
        let separators = [" ", ",", ", "];
        let separator = separators.into_iter().find(|own| args[1].as_str() == Some(own));
        let separator = separator.ok_or_else(|| not_emulated("this `separator`"))?;
        crate::print::body(vm, &*args.this()?, separator, "", 0).map(Value::from)
    }),
    function!("singular_vectors(matrix)", singular_vectors),
];

/// For a matrix `A`, `A V` with orthogonal columns and the rotation `V`, by one-sided Jacobi.
fn singular_vectors(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let matrix = data(&np.tensor(&args[0])?)?.clone();
    let (&[height, width], cells) = (matrix.shape(), matrix.f64s().or_raise()?) else {
        return Err(value_error("expected a matrix"));
    };
    np.allocate((width as u64).saturating_mul(width as u64))?;
    // Each column of `A`, with that of `V` under it.
    let column = |at: usize| {
        let own = cells.iter().skip(at).step_by(width).copied();
        own.chain((0..width).map(|row| f64::from(u8::from(row == at)))).collect::<Vec<f64>>()
    };
    let mut columns: Vec<_> = (0..width).map(column).collect();
    for _ in 0..MAX_SWEEPS {
        np.budget()
            .spend((width as u64).pow(2).saturating_mul((height + width) as u64))
            .or_raise()?;
        let mut is_settled = true;
        for second in 1..width {
            let (earlier, later) = columns.split_at_mut(second);
            for first in earlier {
                is_settled &= !rotate(first, &mut later[0], height);
            }
        }
        if is_settled {
            break;
        }
    }
    let part = |rows: std::ops::Range<usize>| {
        let cells = rows.clone().flat_map(|row| columns.iter().map(move |column| column[row]));
        let array = Array::from_f64(DType::F64, &[rows.len(), width], cells.collect());
        Ok::<_, Signal>(np.array(np.constant(array.or_raise()?)))
    };
    Ok(Value::tuple([part(0..height)?, part(height..height + width)?]))
}

/// Turns two columns until their first `height` elements are orthogonal. False if they already are.
fn rotate(a: &mut [f64], b: &mut [f64], height: usize) -> bool {
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).take(height).map(|(x, y)| x * y).sum::<f64>();
    let (own, theirs, shared) = (dot(a, a), dot(b, b), dot(a, b));
    let is_skewed = shared.abs() > f64::EPSILON * (own * theirs).sqrt();
    if is_skewed {
        let ratio = (theirs - own) / (2.0 * shared);
        let tangent = ratio.signum() / (ratio.abs() + libm::hypot(1.0, ratio));
        let cosine = 1.0 / libm::hypot(1.0, tangent);
        for (x, y) in a.iter_mut().zip(b) {
            (*x, *y) = (cosine * (*x - tangent * *y), cosine * (tangent * *x + *y));
        }
    }
    is_skewed
}
