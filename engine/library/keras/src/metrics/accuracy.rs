//! The functions behind the accuracies.

use tpulab_python::{Args, Member};
use tpulab_tensor::{DType, Dim, Index, Tensor};
use tpulab_tensorflow::{Out, Tf, op};

use crate::{
    formula::{Term, term},
    losses::{as_floats, as_terms, class_indices, cosine},
};

pub(super) static FUNCTIONS: &[Member] = &[
    op!("accuracy(y_true, y_pred)", |tf, args| as_floats(tf, args)
        .and_then(|(truth, guess)| matches(tf, &truth, &guess))),
    op!("binary_accuracy(y_true, y_pred, threshold=0.5)", |tf, args| binary(
        tf,
        args,
        args.get("threshold")?
    )),
    op!("categorical_accuracy(y_true, y_pred)", categorical),
    op!("sparse_categorical_accuracy(y_true, y_pred)", sparse),
    // What the string "accuracy" means in `compile`.
    op!("_fitting_accuracy(y_true, y_pred)", |tf, args| {
        let (truth, guess) = (tf.spec_of(&args[0])?.shape, tf.spec_of(&args[1])?.shape);
        match guess.dim(-1) {
            Dim::Known(1) => binary(tf, args, 0.5),
            _ if truth.rank() < guess.rank() || truth.dim(-1) == Dim::Known(1) => sparse(tf, args),
            _ => categorical(tf, args),
        }
    }),
    Member::run_only(&[
        op!("top_k_categorical_accuracy(y_true, y_pred, k=5)", |tf, args| {
            let labels = tf.argmax(&tf.tensor(&args["y_true"])?, -1, DType::I64)?;
            is_in_top(tf, args, &labels)
        }),
        op!("sparse_top_k_categorical_accuracy(y_true, y_pred, k=5)", |tf, args| {
            is_in_top(tf, args, &class_indices(tf, &args["y_true"], &tf.tensor(&args["y_pred"])?)?)
        }),
        // The loss of this name is its negative.
        op!("_cosine_similarity(y_true, y_pred, axis=-1)", |tf, args| cosine(tf, args)?.get()),
    ]),
];

fn matches(tf: &Tf, truth: &Tensor, guess: &Tensor) -> Out<Tensor> {
    Ok(tf.cast(&tf.equal(truth, guess)?, DType::F32)?)
}

fn binary(tf: &Tf, args: &Args, threshold: f64) -> Out<Tensor> {
    let (truth, guess) = as_terms(tf, args)?;
    guess.greater(threshold).cast_like(&truth).equal(&truth).cast(DType::F32).mean(-1).get()
}

fn categorical(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (truth, guess) = as_floats(tf, args)?;
    matches(tf, &tf.argmax(&truth, -1, DType::I64)?, &tf.argmax(&guess, -1, DType::I64)?)
}

fn sparse(tf: &Tf, args: &Args) -> Out<Tensor> {
    let guess = tf.tensor(&args["y_pred"])?;
    matches(tf, &class_indices(tf, &args["y_true"], &guess)?, &tf.argmax(&guess, -1, DType::I64)?)
}

/// Rows with a 1 at each of `labels`, as wide as those of `like`.
pub(super) fn one_hot_like<'a>(tf: &'a Tf, labels: &Tensor, like: &Tensor) -> Out<Term<'a>> {
    let classes = tf.slice(&tf.shape(like, DType::I32)?, &[Index::at(-1)])?;
    Ok(term(tf, &tf.one_hot(labels, &classes, -1, DType::F32)?))
}

/// Whether fewer than `k` classes score higher than the right one.
fn is_in_top(tf: &Tf, args: &Args, labels: &Tensor) -> Out<Tensor> {
    let guess = tf.cast(&tf.tensor(&args["y_pred"])?, DType::F32)?;
    let right = (one_hot_like(tf, labels, &guess)? * term(tf, &guess)).sum(-1, true);
    let ahead = term(tf, &guess).greater(right).cast(DType::F32).sum(-1, false);
    ahead.number(args.get("k")?).greater(&ahead).cast(DType::F32).get()
}
