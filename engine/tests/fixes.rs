//! Fixes through the public interface: a case's fix applies, and the result checks clean and runs.

mod support;

use support::{assert_none, check, errors, of_rule, read, run};

/// The cases that have a mechanical repair.
const REPAIRABLE: &[&str] = &[
    "rules/accuracy-on-probabilities",
    "rules/bfloat16-output",
    "rules/dataset-runs-out",
    "rules/eager-step-on-tpu",
    "rules/float16-policy-on-tpu",
    "rules/float64-on-tpu",
    "rules/metric-outside-scope",
    "rules/model-not-on-tpu",
    "rules/one-step-per-execution",
    "rules/partial-batch",
    "rules/removed-tpu-api",
    "rules/resolver-may-be-none",
    "rules/resolver-needs-local",
    "rules/small-int-on-tpu",
    "rules/string-cast-to-float",
    "rules/tf-config-without-strategy",
    "rules/variable-outside-scope",
    "rewrites/float64-on-tpu.dataset",
    "rewrites/float64-on-tpu.floatx",
    "rewrites/partial-batch.dataset",
    "rewrites/string-cast-to-float.in-map",
    "rewrites/tf-config-without-strategy.cluster",
    "rewrites/variable-outside-scope.class-and-add",
    "rewrites/variable-outside-scope.custom-step",
    "rewrites/variable-outside-scope.keras3-frozen",
    "rewrites/variable-outside-scope.keras3-trained",
];

/// `source` after the fix of its first finding of `rule`.
fn fixed(source: &str, rule: &str) -> Option<String> {
    let fix = of_rule(&check(source), rule)?.fix.clone()?;
    Some(tpulab_engine::apply_fix("case.py", source, &fix).unwrap())
}

fn complaint(name: &str, source: &str, rule: &str) -> Option<String> {
    let Some(text) = fixed(source, rule) else { return Some(format!("{name}: no fix")) };
    let report = check(&text);
    if of_rule(&report, rule).is_some() || !errors(&report).is_empty() {
        return Some(format!("{name}: still has findings:\n{text}"));
    }
    // Only a run shows a name that is no longer bound, but the rewrites are fragments.
    let error = if name.starts_with("rewrites/") { None } else { run(&text).error };
    error.map(|error| format!("{name}: {}:\n{text}", error.message))
}

#[test]
fn a_fixed_case_checks_clean_and_runs() {
    assert_none(REPAIRABLE.iter().filter_map(|case| {
        let rule = case.split(['/', '.']).nth(1).unwrap();
        complaint(case, &read(&format!("tests/cases/{case}.bad.py")), rule)
    }));
}

#[test]
fn a_keras_3_optimizer_joins_the_scope() {
    let source = "# tpulab: target=tpu-vm tf=2.18
import tensorflow as tf
strategy = tf.distribute.TPUStrategy(tf.distribute.cluster_resolver.TPUClusterResolver('local'))
adam = tf.keras.optimizers.Adam()
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1)])
model.compile(adam, 'mse')
model.fit(tf.ones((64, 4)), tf.ones((64, 1)))
";
    let compiled_inside = source.replace("\nmodel.compile", "\n    model.compile");
    let by_name = source.replace("compile(adam", "compile('adam'");
    for source in [compiled_inside, by_name] {
        assert_none(complaint("optimizer", &source, "optimizer-outside-scope"));
    }
}

#[test]
fn a_long_program_gets_its_fixes_one_after_another() {
    let faults = "tf.cast(tf.constant(['1']), tf.float32)\n".repeat(3);
    let fixed = |source: &str| {
        Vec::from_iter(check(source).findings.iter().map(|finding| finding.fix.is_some()))
    };
    assert_eq!(fixed(&faults), [true, true, true]);
    assert_eq!(fixed(&format!("{faults}#{}\n", "-".repeat(60_000))), [true, false, false]);
}
