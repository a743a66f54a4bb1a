//! The loss functions other than cross-entropies. Each gives a loss for every sample.

use tpulab_python::{Args, Member};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Out, Tf, op};

use super::weighting::same_rank;
use crate::{
    backend::EPSILON,
    formula::{Term, term},
};

/// A loss that is the mean over the last axis of a formula in the labels and the predictions.
macro_rules! mean_of {
    ($name:literal, $penalty:expr) => {
        op!(concat!($name, "(y_true, y_pred)"), |tf, args| mean_penalty(tf, args, $penalty))
    };
}

pub(crate) static FUNCTIONS: &[Member] = &[
    mean_of!("mean_squared_error", |truth, guess| (guess - truth).square()),
    mean_of!("mean_absolute_error", |truth, guess| (guess - truth).abs()),
    mean_of!("mean_absolute_percentage_error", |truth, guess| {
        ((guess - &truth) / truth.abs().maximum(EPSILON)).abs() * 100.0
    }),
    op!("huber(y_true, y_pred, delta=1.0)", huber),
    Member::Alias("mse", "mean_squared_error"),
    Member::Alias("MSE", "mean_squared_error"),
    Member::Alias("mae", "mean_absolute_error"),
    Member::Alias("MAE", "mean_absolute_error"),
    Member::Alias("mape", "mean_absolute_percentage_error"),
    Member::Alias("MAPE", "mean_absolute_percentage_error"),
    Member::Alias("huber_loss", "huber"),
    Member::run_only(&[
        mean_of!("mean_squared_logarithmic_error", |truth, guess| {
            let [truth, guess] = [truth, guess].map(|x| (x.maximum(EPSILON) + 1.0).log());
            (guess - truth).square()
        }),
        mean_of!("log_cosh", |truth, guess| {
            let error = guess - truth;
            &error + (&error * -2.0).softplus() - std::f64::consts::LN_2
        }),
        mean_of!("poisson", |truth, guess| &guess - truth * (&guess + EPSILON).log()),
        mean_of!("hinge", margin),
        mean_of!("squared_hinge", |truth, guess| margin(truth, guess).square()),
        op!("categorical_hinge(y_true, y_pred)", |tf, args| {
            let (truth, guess) = as_terms(tf, args)?;
            let rival = ((1.0 - &truth) * &guess).then(&|rt, x| rt.max(x, Some(&[-1]), false));
            (rival - (truth * guess).sum(-1, false) + 1.0).maximum(0.0).get()
        }),
        op!("kl_divergence(y_true, y_pred)", |tf, args| {
            let (truth, guess) = as_terms(tf, args)?;
            let [truth, guess] = [truth, guess].map(|x| x.clip(EPSILON, 1.0));
            (&truth * (&truth / guess).log()).sum(-1, false).get()
        }),
        op!("cosine_similarity(y_true, y_pred, axis=-1)", |tf, args| (-cosine(tf, args)?).get()),
        op!("dice(y_true, y_pred, axis=None)", |tf, args| {
            let ((truth, guess), axes) = (as_terms(tf, args)?, tf.axes(&args["axis"])?);
            let [shared, truth, guess] = [&truth * &guess, truth, guess]
                .map(|x| x.then(&|rt, x| rt.sum(x, axes.as_deref(), false)));
            (1.0 - 2.0 * shared / (truth + guess + EPSILON)).get()
        }),
        Member::Alias("msle", "mean_squared_logarithmic_error"),
        Member::Alias("MSLE", "mean_squared_logarithmic_error"),
        Member::Alias("logcosh", "log_cosh"),
        Member::Alias("kld", "kl_divergence"),
        Member::Alias("KLD", "kl_divergence"),
        Member::Alias("kullback_leibler_divergence", "kl_divergence"),
    ]),
];

/// Labels and predictions in one float dtype.
pub(crate) fn as_floats(tf: &Tf, args: &Args) -> Out<(Tensor, Tensor)> {
    let guess = tf.tensor(&args["y_pred"])?;
    let dtype = guess.dtype().filter(|&dtype| dtype == DType::F64).unwrap_or(DType::F32);
    Ok((tf.cast_to(&tf.tensor(&args["y_true"])?, dtype)?, tf.cast_to(&guess, dtype)?))
}

pub(crate) fn as_terms<'a>(tf: &'a Tf, args: &Args) -> Out<(Term<'a>, Term<'a>)> {
    as_floats(tf, args).map(|(truth, guess)| (term(tf, &truth), term(tf, &guess)))
}

/// Keras 2's functions let `(n,)` and `(n, 1)` broadcast to a square.
fn paired<'a>(tf: &'a Tf, args: &Args) -> Out<[Term<'a>; 2]> {
    let (truth, guess) = as_floats(tf, args)?;
    let pair = if tf.has_keras3() { same_rank(tf, truth, guess)? } else { [truth, guess] };
    Ok(pair.map(|tensor| term(tf, &tensor)))
}

fn mean_penalty(
    tf: &Tf,
    args: &Args,
    penalty: for<'a> fn(Term<'a>, Term<'a>) -> Term<'a>,
) -> Out<Tensor> {
    let [truth, guess] = paired(tf, args)?;
    penalty(truth, guess).mean(-1).get()
}

fn huber(tf: &Tf, args: &Args) -> Out<Tensor> {
    let [truth, guess] = paired(tf, args)?;
    let size = (guess - truth).abs();
    let within = size.minimum(term(tf, &tf.tensor_as(&args["delta"], size.get()?.dtype())?));
    (&within * (size - &within * 0.5)).mean(-1).get()
}

/// Labels that are all 0 or 1 stand for -1 and 1.
fn margin<'a>(truth: Term<'a>, guess: Term<'a>) -> Term<'a> {
    let is_binary = (&truth * (&truth - 1.0)).abs().total().equal(0.0);
    (1.0 - is_binary.select(&(2.0 * &truth - 1.0), &truth) * guess).maximum(0.0)
}

pub(crate) fn cosine<'a>(tf: &'a Tf, args: &Args) -> Out<Term<'a>> {
    let axis = args.get("axis")?;
    let [truth, guess] =
        paired(tf, args)?.map(|x| &x / x.square().sum(axis, true).maximum(1e-12).sqrt());
    Ok((truth * guess).sum(axis, false))
}
