//! The metrics that count true and false positives and negatives at each of their thresholds.

use std::rc::Rc;

use tpulab_python::{Args, ClassDef, Member, Value, value_error};
use tpulab_tensor::{Array, DType, Index, Shape, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, errors, raise, tf};

use super::{METRIC, accuracy::one_hot_like, add_to, add_totals, new_variable, read, set_up};
use crate::{
    backend::EPSILON,
    formula::{Term, term},
    losses::{
        as_floats,
        weighting::{same_rank, spread_over},
    },
    settings::{own, store},
};

/// A metric that keeps counts. A check, which sees none of the `$member`s, needs only to know that
/// it owns a variable and updates it.
macro_rules! counting {
    ($table:ident: $($class:ident $name:literal [$($member:expr),*];)*) => {
        $(static $class: ClassDef = ClassDef::new(
            "keras.metrics",
            $name,
            &[&[Member::run_only(&[$($member),*])], super::confusion::IN_A_CHECK],
        ).extends(&METRIC);)*
        pub(super) static $table: &[Member] = &[$(Member::Class(&$class)),*];
    };
}
pub(super) use counting;

pub(super) static IN_A_CHECK: &[Member] = &[
    tf!("__init__(self, *args, name=None, **kwargs)", |tf, args| {
        set_up(tf, args.object()?, &args["name"])?;
        let counts = tf.abstract_tensor(Spec::new(DType::F32, Shape::Opaque));
        store(tf, &args[0], "_counts", new_variable(tf, &args[0], "true_positives", &counts)?);
        Ok(Value::None)
    }),
    tf!("update_state(self, y_true, y_pred, sample_weight=None)", |tf, args| {
        let (truth, guess) = as_floats(tf, args)?;
        let counts =
            tf.opaque_op("Sum", &[&truth, &guess], Spec::new(DType::F32, Shape::Opaque))?;
        add_to(tf, &args[0], "_counts", &term(tf, &counts)).map(Value::from)
    }),
    tf!("result(self)", |tf, args| Ok(tf.wrap(read(tf, &args[0], "_counts")?.get()?))),
];

const HITS: &str = "true_positives";
const ALARMS: &str = "false_positives";
const MISSES: &str = "false_negatives";
const PASSES: &str = "true_negatives";

/// The members of a metric with these counts, whose result is `$result`.
macro_rules! thresholded {
    (init $parameters:literal $counts:expr) => {
        tf!(concat!("__init__(self, ", $parameters, ")"), |tf, args| initialise(tf, args, &$counts))
    };
    (result $result:expr) => {
        tf!("result(self)", |tf, args| result(tf, &args[0], $result))
    };
}

const UPDATE: Member = tf!("update_state(self, y_true, y_pred, sample_weight=None)", update);

counting! { CLASSES:
    PRECISION "Precision" [
        thresholded!(init "thresholds=None, top_k=None, class_id=None, name=None, dtype=None" [HITS, ALARMS]),
        UPDATE, thresholded!(result |tf, metric| fraction(tf, metric, HITS, ALARMS))
    ];
    RECALL "Recall" [
        thresholded!(init "thresholds=None, top_k=None, class_id=None, name=None, dtype=None" [HITS, MISSES]),
        UPDATE, thresholded!(result |tf, metric| fraction(tf, metric, HITS, MISSES))
    ];
    TRUE_POSITIVES "TruePositives" [
        thresholded!(init "thresholds=None, name=None, dtype=None" [HITS]),
        UPDATE, thresholded!(result |tf, metric| read(tf, metric, HITS))
    ];
    FALSE_POSITIVES "FalsePositives" [
        thresholded!(init "thresholds=None, name=None, dtype=None" [ALARMS]),
        UPDATE, thresholded!(result |tf, metric| read(tf, metric, ALARMS))
    ];
    FALSE_NEGATIVES "FalseNegatives" [
        thresholded!(init "thresholds=None, name=None, dtype=None" [MISSES]),
        UPDATE, thresholded!(result |tf, metric| read(tf, metric, MISSES))
    ];
    TRUE_NEGATIVES "TrueNegatives" [
        thresholded!(init "thresholds=None, name=None, dtype=None" [PASSES]),
        UPDATE, thresholded!(result |tf, metric| read(tf, metric, PASSES))
    ];
    AUC "AUC" [
        thresholded!(init "num_thresholds=200, curve='ROC', summation_method='interpolation', \
            name=None, dtype=None, thresholds=None, ~multi_label=False, ~num_labels=None, \
            ~label_weights=None, from_logits=False"
            [HITS, PASSES, ALARMS, MISSES]),
        UPDATE, tf!("result(self)", |tf, args| Ok(tf.wrap(area(tf, &args[0])?.get()?)))
    ];
}

fn initialise(tf: &Tf, args: &Args, counts: &[&str]) -> Out<Value> {
    super::initialise(tf, args)?;
    let mut thresholds: Vec<f64> = match &args["thresholds"] {
        Value::None => Vec::new(),
        several @ (Value::List(_) | Value::Tuple(_)) => several.to()?,
        one => vec![one.to()?],
    };
    if let Some(invalid) = thresholds.iter().find(|at| !(0.0..=1.0).contains(*at)) {
        let message = format!("Threshold values must be in [0, 1]. Received: [{invalid:?}]");
        return Err(value_error(message).into());
    }
    if let Some(count) = args.find("num_thresholds") {
        if thresholds.is_empty() {
            let count: u64 = count.to()?;
            if count <= 1 {
                let message = format!(
                    "Argument `num_thresholds` must be an integer > 1. Received: \
                     num_thresholds={count}"
                );
                return Err(value_error(message).into());
            }
            tf.vm.reserve(count, size_of::<Value>())?;
            thresholds.extend((1..count - 1).map(|step| step as f64 / (count - 1) as f64));
        }
        thresholds.extend([-EPSILON, 1.0 + EPSILON]);
        thresholds.sort_by(f64::total_cmp);
    } else if thresholds.is_empty() {
        thresholds.push(if own(&args[0], "top_k").is_none() { 0.5 } else { OUT_OF_THE_RUNNING });
    }
    add_totals(tf, &args[0], counts, &[thresholds.len() as i64])?;
    store(tf, &args[0], "_thresholds", Value::tuple(thresholds.into_iter().map(Value::Float)));
    Ok(Value::None)
}

/// The score of a class that is not among the top `k`.
const OUT_OF_THE_RUNNING: f64 = -1e10;

fn update(tf: &Tf, args: &Args) -> Out<Value> {
    let (metric, (truth, guess)) = (&args[0], as_floats(tf, args)?);
    let [truth, mut guess] = same_rank(tf, truth, guess)?;
    if own(metric, "from_logits").to()? {
        guess = tf.sigmoid(&guess)?;
    }
    if !tf.has_keras3() {
        expect_probabilities(tf, &truth, &guess)?;
    }
    let mut weights = tf.ones_like(&guess)?;
    if !args["sample_weight"].is_none() {
        weights =
            tf.mul(&weights, &spread_over(tf, &tf.tensor(&args["sample_weight"])?, &guess)?)?;
    }
    if let Some(k) = own(metric, "top_k").to::<Option<i64>>()? {
        let order = tf.argsort(&guess, -1, true, DType::I32)?;
        let top = tf.slice(&order, &[Index::Ellipsis, Index::range(None, Some(k), None)])?;
        let is_top = one_hot_like(tf, &top, &guess)?.sum(-2, false).greater(0.0);
        guess = is_top.select(&term(tf, &guess), OUT_OF_THE_RUNNING).get()?;
    }
    let class = own(metric, "class_id").to::<Option<i64>>()?;
    let [positive, guess, weights] =
        [tf.cast(&truth, DType::Bool)?, guess, weights].map(|values| {
            term(tf, &values).cast(DType::F32).then(&|rt, x| match class {
                Some(class) => {
                    rt.reshape_to(&rt.slice(x, &[Index::Ellipsis, Index::at(class)])?, &[-1, 1])
                }
                None => rt.reshape_to(x, &[-1, 1]),
            })
        });
    let thresholds: Vec<f64> = own(metric, "_thresholds").to()?;
    let thresholds = tf.constant(Array::from_f64(DType::F32, &[thresholds.len()], thresholds)?);
    let above = guess.greater(term(tf, &thresholds)).cast(DType::F32);
    let classes =
        [(&positive * &weights, HITS, MISSES), ((1.0 - &positive) * &weights, ALARMS, PASSES)];
    for (weights, if_above, if_below) in classes {
        for (name, side) in [(if_above, above.clone()), (if_below, 1.0 - &above)] {
            if !own(metric, name).is_none() {
                add_to(tf, metric, name, &(side * &weights).sum(0, false))?;
            }
        }
    }
    Ok(Value::None)
}

fn expect_probabilities(tf: &Tf, truth: &Tensor, guess: &Tensor) -> Out<()> {
    if truth.shape().merge(guess.shape()).is_none() {
        let (ours, theirs) = (tf.shape_text(guess.shape())?, tf.shape_text(truth.shape())?);
        return Err(value_error(format!("Shapes {ours} and {theirs} are incompatible")).into());
    }
    let values = guess.known_value().map(Array::to_f64_vec).transpose()?.unwrap_or_default();
    match values.iter().find(|value| !(0.0..=1.0).contains(*value)) {
        Some(1.0..) => Err(raise(&errors::INVALID_ARGUMENT, "predictions must be <= 1")),
        Some(_) => Err(raise(&errors::INVALID_ARGUMENT, "predictions must be >= 0")),
        None => Ok(()),
    }
}

/// One value for each threshold, or a scalar if there is only one.
fn result(
    tf: &Tf,
    metric: &Value,
    each: for<'a> fn(&'a Tf, &Value) -> Out<Term<'a>>,
) -> Out<Value> {
    let each = each(tf, metric)?.get()?;
    let is_single = each.shape().element_count() == Some(1);
    Ok(tf.wrap(if is_single { tf.reshape_to(&each, &[])? } else { each }))
}

fn fraction<'a>(tf: &'a Tf, metric: &Value, part: &str, rest: &str) -> Out<Term<'a>> {
    let part = read(tf, metric, part)?;
    Ok(part.div_no_nan(&part + read(tf, metric, rest)?))
}

/// The values at the start and at the end of each interval between thresholds.
fn ends<'a>(values: &Term<'a>) -> [Term<'a>; 2] {
    [(None, Some(-1)), (Some(1), None)]
        .map(|(start, stop)| values.then(&|rt, x| rt.slice(x, &[Index::range(start, stop, None)])))
}

fn area<'a>(tf: &'a Tf, metric: &Value) -> Out<Term<'a>> {
    let option = |name| Out::Ok(own(metric, name).to::<Rc<str>>()?.to_lowercase());
    let (curve, method) = (option("curve")?, option("summation_method")?);
    let recall = fraction(tf, metric, HITS, MISSES)?;
    let (across, up) = match &*curve {
        "roc" => (fraction(tf, metric, ALARMS, PASSES)?, recall),
        "pr" if method == "interpolation" => return interpolated_precision(tf, metric),
        "pr" => (recall, fraction(tf, metric, HITS, ALARMS)?),
        _ => return Err(value_error(format!("Invalid AUC curve value: \"{curve}\".")).into()),
    };
    let ([left, right], [first, second]) = (ends(&across), ends(&up));
    let heights = match &*method {
        "interpolation" => (first + second) / 2.0,
        "minoring" => first.minimum(second),
        "majoring" => first.maximum(second),
        _ => {
            return Err(
                value_error(format!("Invalid AUC summation method value: \"{method}\".")).into()
            );
        }
    };
    Ok(((left - right) * heights).total())
}

/// Between thresholds the counts vary linearly, and precision does not (Davis and Goadrich, 2006).
fn interpolated_precision<'a>(tf: &'a Tf, metric: &Value) -> Out<Term<'a>> {
    let hits = read(tf, metric, HITS)?;
    let [more_flagged, flagged] = ends(&(&hits + read(tf, metric, ALARMS)?));
    let [_, positives] = ends(&(&hits + read(tf, metric, MISSES)?));
    let [more_hits, hits] = ends(&hits);
    let gained = more_hits - &hits;
    let slope = gained.div_no_nan((&more_flagged - &flagged).maximum(0.0));
    let growth = flagged.greater(0.0).select(&more_flagged.div_no_nan(&flagged), 1.0);
    let offset = hits - &slope * flagged;
    Ok((slope * (gained + offset * growth.log())).div_no_nan(positives).total())
}
