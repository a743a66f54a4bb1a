//! The programs in `tests/cases/rules`, run: a good one reaches its end, and a bad one does what
//! TensorFlow does.

mod support;

use support::{Outcome, assert_none, programs, run};
use tpulab_engine::RunErrorKind;

/// The cases that cannot run, each with the outside file that it needs.
const NEED_A_FILE: &[(&str, &str)] = &[];

enum Bad {
    /// The exception's type, and the sentence that identifies it.
    Raises(&'static str, &'static str),
    /// It reaches its end, with this in its log.
    Logs(&'static str),
    /// It reaches its end. After these further lines, the bad case prints the first text and the
    /// good one the second.
    Shows(&'static str, &'static str, &'static str),
    /// It reaches its end with the right result. Only the record tells.
    Slow,
}

use Bad::{Logs, Raises, Shows, Slow};

/// How far one more step moves the bias, as a multiple of what the mean loss asks for.
const STEP_SIZE: &str = "
before = model.get_weights()[1]
features, targets = next(iter(dataset))
wanted = 0.01 * 2 * np.mean(model(features) - targets)
train(next(iter(strategy.experimental_distribute_dataset(dataset))))
print(round(float((before - model.get_weights()[1])[0] / wanted)))";

const BAD: &[(&str, Bad)] = &[
    (
        "accuracy-on-probabilities",
        Shows("print(history.history['accuracy'][0] > 0)", "False", "True"),
    ),
    ("array-too-large", Raises("SystemExit", "assertion failed: byte_count_ < total_size_")),
    ("assert-ignored-on-tpu", Logs("Ignoring Assert operator")),
    ("batch-not-divisible", Raises("ValueError", "must be divisible by the number of replicas")),
    ("batch-padding-waste", Slow),
    ("bfloat16-output", Shows("print(model(x).dtype.name)", "bfloat16", "float32")),
    ("clear-session-in-scope", Raises("IndexError", "pop from empty list")),
    ("dataset-runs-out", Logs("Your input ran out of data")),
    ("dtype-mismatch", Raises("InvalidArgumentError", "was expected to be a")),
    ("dynamic-shape-op", Raises("InvalidArgumentError", "must be a compile-time constant")),
    ("eager-step-on-tpu", Raises("NotImplementedError", "does not support pure eager execution")),
    ("endless-dataset-without-steps", Raises("ValueError", "When providing an infinite dataset")),
    ("federated-model-captured", Raises("ValueError", "`keras_model` must not be compiled")),
    (
        "float16-policy-on-tpu",
        Shows("print(model.layers[0](x * 1e6).numpy().dtype)", "float16", "bfloat16"),
    ),
    ("float64-on-tpu", Raises("InvalidArgumentError", "Unsupported data type for TPU: double")),
    ("hbm-exhausted", Raises("ResourceExhaustedError", "Ran out of memory in memory space hbm")),
    (
        "jit-on-tpu-vm-host",
        Raises("NotFoundError", "could not find registered transfer manager for platform Host"),
    ),
    ("label-out-of-range", Raises("InvalidArgumentError", "which is outside the valid range of")),
    (
        "local-file-on-tpu-node",
        Raises("UnimplementedError", "File system scheme '[local]' not implemented"),
    ),
    ("loss-not-scaled", Shows(STEP_SIZE, "8", "1")),
    (
        "loss-reduction-in-replica",
        Raises("ValueError", "Please use `tf.keras.losses.Reduction.SUM`"),
    ),
    (
        "metric-outside-scope",
        Raises("ValueError", "different distribution strategy scope than the model"),
    ),
    ("mixed-strategies", Raises("RuntimeError", "Mixing different tf.distribute.Strategy objects")),
    (
        "model-not-on-tpu",
        Shows("print(len(strategy.experimental_local_results(model.weights[0])))", "1", "8"),
    ),
    ("model-pruner-noise", Logs("Graph does not contain terminal node")),
    ("one-step-per-execution", Slow),
    (
        "op-not-on-tpu",
        Raises(
            "InvalidArgumentError",
            "Detected unsupported operations when trying to compile graph",
        ),
    ),
    (
        "optimizer-outside-scope",
        Raises("ValueError", "different distribution strategy scope than the model"),
    ),
    ("partial-batch", Raises("ValueError", "is not divisible by batch size")),
    ("per-replica-as-tensor", Raises("AttributeError", "'PerReplica' object has no attribute")),
    ("python-in-input-pipeline", Raises("UnavailableError", "failed to connect to all addresses")),
    ("python-op-in-step", Raises("InvalidArgumentError", "No registered 'EagerPyFunc' OpKernel")),
    (
        "ragged-on-tpu",
        Raises(
            "ValueError",
            "TPUStrategy does not support distributed datasets with device prefetch",
        ),
    ),
    ("recompile-per-shape", Logs("triggered tf.function retracing")),
    ("removed-tpu-api", Raises("AttributeError", "module 'tensorflow' has no attribute 'contrib'")),
    (
        "resolver-may-be-none",
        Raises("AttributeError", "'NoneType' object has no attribute 'master'"),
    ),
    ("resolver-needs-local", Raises("ValueError", "Please provide a TPU Name to connect to")),
    (
        "small-int-on-tpu",
        Raises("NotFoundError", "No registered 'Identity' OpKernel for 'TPU' devices"),
    ),
    ("string-cast-to-float", Raises("UnimplementedError", "Cast string to float is not supported")),
    ("string-on-tpu", Raises("InvalidArgumentError", "Unsupported data type for TPU: string")),
    ("syntax-error", Raises("SyntaxError", "")),
    ("tensor-value-in-graph", Raises("AttributeError", "object has no attribute 'numpy'")),
    ("tf-config-without-strategy", Raises("AssertionError", "")),
    ("tpu-build-missing", Raises("NotFoundError", "TPUs not found in the cluster")),
    ("tpu-reinitialized", Logs("has already been initialized")),
    (
        "tpu-version-mismatch",
        Raises(
            "NotFoundError",
            "is neither a type of a primitive operation nor a name of a function",
        ),
    ),
    ("unknown-shape-input", Raises("ValueError", "has unknown rank, which is not allowed")),
    (
        "variable-created-in-step",
        Raises("ValueError", "only supports singleton tf.Variables created on the first call"),
    ),
    (
        "variable-outside-scope",
        Raises("ValueError", "was not created in the distribution strategy scope"),
    ),
];

fn has_fired(outcome: &Outcome, rule: &str) -> bool {
    outcome.record.findings.iter().any(|finding| finding.rule == rule)
}

fn complaint(rule: &str, is_bad: bool, source: &str) -> Option<String> {
    let Some((_, bad)) = BAD.iter().find(|(known, _)| *known == rule) else {
        return Some("nothing says what its rule does in a run".into());
    };
    let further = if let Shows(lines, ..) = bad { lines } else { "" };
    let outcome = run(&format!("{source}\n{further}\n"));
    match (&outcome.error, bad) {
        (Some(error), Raises(class, sentence)) if is_bad => {
            let raised = error.message.split(':').next().unwrap().rsplit('.').next();
            let is_right = error.kind == RunErrorKind::Raised
                && error.rule.as_deref() == Some(rule)
                && raised == Some(class)
                && error.message.contains(sentence);
            return (!is_right).then(|| format!("it ends with {}", error.message));
        }
        (Some(error), _) => return Some(format!("it ends with {}", error.message)),
        (None, Raises(..)) if is_bad => return Some("it reaches its end".into()),
        (None, Logs(line)) if is_bad && !outcome.stderr.contains(line) => {
            return Some(format!("it logs {:?}", outcome.stderr));
        }
        (None, Shows(_, wrong, right)) => {
            if outcome.stdout.lines().last() != Some(if is_bad { wrong } else { right }) {
                return Some(format!("it prints {:?}", outcome.stdout));
            }
        }
        (None, _) => {}
    }
    (has_fired(&outcome, rule) != is_bad).then(|| format!("the record has the rule: {}", !is_bad))
}

fn complaints(ending: &str) -> Vec<String> {
    let cases = programs("tests/cases/rules").into_iter().filter(|(name, _)| {
        name.ends_with(ending) && NEED_A_FILE.iter().all(|(case, _)| case != name)
    });
    let judged = cases.filter_map(|(name, source)| {
        let rule = name.split('.').next().unwrap();
        Some(format!("{name}: {}", complaint(rule, ending == ".bad.py", &source)?))
    });
    judged.collect()
}

#[test]
fn a_good_case_runs_to_its_end() {
    assert_none(complaints(".good.py"));
}

#[test]
fn a_bad_case_does_what_tensorflow_does() {
    assert_none(complaints(".bad.py"));
}

#[test]
fn a_run_takes_the_io_device_that_the_rule_recommends() {
    let source = support::read("tests/cases/rewrites/local-file-on-tpu-node.io-device.good.py");
    assert_eq!(support::run(&source).error, None);
}

#[test]
fn train_on_batch_reads_no_tf_config() {
    let source = support::read("tests/cases/rules/tf-config-without-strategy.bad.py");
    let (before, _) = source.split_once("model.fit(").unwrap();
    assert_eq!(support::run(&format!("{before}model.train_on_batch(x, y)\n")).error, None);
}

fn rules_of_a_run(case: &str) -> Vec<String> {
    let outcome = support::run(&support::read(&format!("tests/cases/rewrites/{case}.good.py")));
    assert_eq!(outcome.error, None);
    outcome.record.findings.into_iter().map(|finding| finding.rule).collect()
}

#[test]
fn an_ops_check_of_its_arguments_is_no_assertion() {
    assert_eq!(rules_of_a_run("assert-ignored-on-tpu.gather"), [""; 0]);
}

#[test]
fn a_run_sees_that_the_gradients_are_scaled() {
    assert_eq!(rules_of_a_run("loss-not-scaled.gradients"), [""; 0]);
}
