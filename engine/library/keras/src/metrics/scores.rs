//! The metrics that keep totals for each class or output: F-scores, R² and intersection over union.

use std::rc::Rc;

use tpulab_python::{Args, ClassDef, Member, Value, value_error};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Out, Tf, lacks, tf};

use super::{METRIC, add_to, add_totals, confusion::counting, initialise, read};
use crate::{
    backend::EPSILON,
    formula::{Term, term},
    losses::{
        as_floats,
        weighting::{same_rank, spread_over},
    },
    settings::own,
};

counting! { CLASSES:
    F1 "F1Score" [
        tf!("__init__(self, average=None, threshold=None, name='f1_score', dtype=None)", initialise),
        tf!("update_state(self, y_true, y_pred, sample_weight=None)", count_by_class),
        tf!("result(self)", f_score)
    ];
    F_BETA "FBetaScore" [
        tf!("__init__(self, average=None, beta=1.0, threshold=None, name='fbeta_score', \
            dtype=None)", initialise),
        tf!("update_state(self, y_true, y_pred, sample_weight=None)", count_by_class),
        tf!("result(self)", f_score)
    ];
    R2 "R2Score" [
        tf!("__init__(self, class_aggregation='uniform_average', ~num_regressors=0, name='r2_score', dtype=None)", initialise),
        tf!("update_state(self, y_true, y_pred, sample_weight=None)", sum_squares),
        tf!("result(self)", r2_score)
    ];
    MEAN_IOU "MeanIoU" [
        tf!(
            "__init__(self, num_classes, name=None, dtype=None, ignore_class=None, \
             sparse_y_true=True, sparse_y_pred=True, axis=-1)",
            |tf, args| {
                initialise(tf, args)?;
                add_totals(tf, &args[0], &["shared", "covered"], &[args.get("num_classes")?]).map(Value::from)
            }
        ),
        tf!("update_state(self, y_true, y_pred, sample_weight=None)", count_overlap),
        tf!("result(self)", |tf, args| {
            let (shared, covered) = (read(tf, &args[0], "shared")?, read(tf, &args[0], "covered")?);
            let present = covered.greater(0.0).cast_like(&covered).total();
            Ok(tf.wrap(shared.div_no_nan(&covered).total().div_no_nan(present).get()?))
        })
    ];
    // A run finds the wrappers of these names first.
    COSINE "CosineSimilarity" [];
    TOP_K "TopKCategoricalAccuracy" [];
    SPARSE_TOP_K "SparseTopKCategoricalAccuracy" [];
}

/// The sample weights, or ones, in the shape of `values`.
fn weights_like<'a>(tf: &'a Tf, args: &Args, values: &Tensor) -> Out<Term<'a>> {
    let ones = term(tf, &tf.ones_like(values)?);
    Ok(match &args["sample_weight"] {
        Value::None => ones,
        weights => ones * term(tf, &spread_over(tf, &tf.tensor(weights)?, values)?),
    })
}

/// Adds the weighted sums of columns to totals that are made at the first batch.
fn add_columns(tf: &Tf, args: &Args, like: &Tensor, columns: &[(&str, Term)]) -> Out<Value> {
    let width = like
        .shape()
        .dim(-1)
        .known()
        .ok_or_else(|| lacks("a score over an unknown number of classes"))?;
    let weights = weights_like(tf, args, like)?;
    for (name, values) in columns {
        add_totals(tf, &args[0], &[name], &[width])?;
        add_to(tf, &args[0], name, &(values * &weights).sum(0, false))?;
    }
    Ok(Value::None)
}

fn count_by_class(tf: &Tf, args: &Args) -> Out<Value> {
    let (labels, scores) = as_floats(tf, args)?;
    if labels.rank() != Some(2) || scores.rank() != Some(2) {
        return Err(value_error(format!(
            "FBetaScore expects 2D inputs with shape (batch_size, output_dim). Received input \
             shapes: y_pred.shape={} and y_true.shape={}.",
            tf.shape_text(scores.shape())?,
            tf.shape_text(labels.shape())?
        ))
        .into());
    }
    let (truth, guess) = (term(tf, &labels), term(tf, &scores));
    let chosen = match own(&args[0], "threshold").to::<Option<f64>>()? {
        Some(threshold) => guess.greater(threshold).cast_like(&truth),
        None => {
            let is_best = guess.equal(term(tf, &tf.max(&scores, Some(&[-1]), true)?));
            is_best.cast_like(&truth) * guess.abs().greater(1e-9).cast_like(&truth)
        }
    };
    let columns = [
        ("true_positives", &chosen * &truth),
        ("false_positives", &chosen * (1.0 - &truth)),
        ("false_negatives", (1.0 - &chosen) * &truth),
    ];
    add_columns(tf, args, &scores, &columns)
}

fn f_score(tf: &Tf, args: &Args) -> Out<Value> {
    let (metric, average) = (&args[0], own(&args[0], "average").to::<Option<Rc<str>>>()?);
    let count = |name| {
        let counts = read(tf, metric, name)?;
        Out::Ok(if average.as_deref() == Some("micro") { counts.total() } else { counts })
    };
    let hits = count("true_positives")?;
    let support = &hits + count("false_negatives")?;
    let precision = &hits / (&hits + count("false_positives")? + EPSILON);
    let recall = hits / (&support + EPSILON);
    let emphasis = own(metric, "beta").to::<Option<f64>>()?.map_or(1.0, |beta| beta * beta);
    let scores =
        &precision * &recall / (emphasis * precision + recall + EPSILON) * (1.0 + emphasis);
    let score = match average.as_deref() {
        None | Some("micro") => scores,
        Some("macro") => scores.mean(-1),
        Some("weighted") => (scores * &support / (support.total() + EPSILON)).total(),
        Some(other) => {
            return Err(value_error(format!(
                "Invalid `average` argument value. Expected one of: {{None, 'micro', 'macro', \
                 'weighted'}}. Received: average={other}"
            ))
            .into());
        }
    };
    Ok(tf.wrap(score.get()?))
}

fn sum_squares(tf: &Tf, args: &Args) -> Out<Value> {
    let (truth, guess) = as_floats(tf, args)?;
    let [truth, guess] = same_rank(tf, truth, guess)?.map(|values| {
        let is_vector = values.rank() == Some(1);
        term(tf, &values)
            .then(&|rt, x| if is_vector { rt.expand_dims(x, -1) } else { Ok(x.clone()) })
    });
    let columns = [
        ("squared_sum", truth.square()),
        ("sum", truth.clone()),
        ("total_mse", (&truth - &guess).square()),
        ("count", truth.number(1.0)),
    ];
    add_columns(tf, args, &guess.get()?, &columns)
}

fn r2_score(tf: &Tf, args: &Args) -> Out<Value> {
    let total = |name| read(tf, &args[0], name);
    let (spread, error) =
        (total("squared_sum")? - total("sum")?.square() / total("count")?, total("total_mse")?);
    let explained =
        spread.equal(0.0).select(&error.equal(0.0).cast_like(&error), 1.0 - &error / &spread);
    let score = match own(&args[0], "class_aggregation").as_str() {
        Some("uniform_average") => explained.mean(-1),
        Some("variance_weighted_average") => (explained * &spread).total() / spread.total(),
        _ => explained,
    };
    Ok(tf.wrap(score.get()?))
}

fn count_overlap(tf: &Tf, args: &Args) -> Out<Value> {
    let metric = &args[0];
    let classes_of = |values: &str, is_sparse: &str| {
        let values = tf.tensor(&args[values])?;
        Out::Ok(match own(metric, is_sparse).to()? {
            true => tf.cast(&values, DType::I64)?,
            false => tf.argmax(&values, own(metric, "axis").to()?, DType::I64)?,
        })
    };
    let (truth, guess) =
        (classes_of("y_true", "sparse_y_true")?, classes_of("y_pred", "sparse_y_pred")?);
    let mut weights = weights_like(tf, args, &tf.cast(&truth, DType::F32)?)?;
    if let Some(ignored) = own(metric, "ignore_class").to::<Option<f64>>()? {
        weights = term(tf, &truth).equal(ignored).select(&weights.number(0.0), &weights);
    }
    let classes = tf.scalar(DType::I32, own(metric, "num_classes").to()?);
    let weights = weights.then(&|rt, x| rt.reshape_to(x, &[-1, 1]));
    let [truth, guess] = [truth, guess].map(|labels| {
        term(tf, &labels)
            .then(&|rt, x| rt.one_hot(&rt.reshape_to(x, &[-1])?, &classes, -1, DType::F32))
    });
    add_to(tf, metric, "shared", &(&truth * &guess * &weights).sum(0, false))?;
    add_to(tf, metric, "covered", &(truth.maximum(guess) * weights).sum(0, false)).map(Value::from)
}
