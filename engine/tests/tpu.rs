//! What only a TPU does, and the record of a run. No recording from TensorFlow can show these.

mod support;

use support::{Outcome, run_on, settings};
use tpulab_engine::{Device, MemoryRole, Place, Record, Severity, TensorRecord};

/// One line, so that a test's own lines count from 2.
const SET_UP: &str = "import numpy as np, tensorflow as tf; \
    strategy = tf.distribute.TPUStrategy(tf.distribute.cluster_resolver.TPUClusterResolver('local'))";

fn run(words: &str, program: &str) -> Outcome {
    run_on(&format!("{SET_UP}{program}"), &settings(&format!("target=tpu-vm {words}")))
}

fn finished(words: &str, program: &str) -> Outcome {
    let outcome = run(words, program);
    assert_eq!(outcome.error, None);
    outcome
}

fn line(place: &Option<Place>) -> u32 {
    place.as_ref().unwrap().location.line
}

fn sizes(tensor: &TensorRecord) -> Vec<u64> {
    tensor.shape.iter().flatten().map(|size| size.unwrap()).collect()
}

const CUSTOM_LOOP: &str = "
outside = tf.Variable(0, name='outside')
with strategy.scope():
    weight = tf.Variable(tf.ones((4, 3)), name='weight')
    optimizer = tf.keras.optimizers.SGD(0.1)
def step(x):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(x @ weight)
    optimizer.apply_gradients([(tape.gradient(loss, weight), weight)])
@tf.function
def train(x):
    strategy.run(step, args=(x,))
batches = strategy.experimental_distribute_dataset(tf.data.Dataset.from_tensor_slices(tf.ones((43, 4))).batch(16))
for batch in batches:
    train(batch)
";

#[test]
fn products_round_their_inputs_on_the_device_only() {
    let program = "
x = tf.constant([[1.001]])
def products():
    image = tf.reshape(x, (1, 1, 1, 1))
    return (x @ x)[0, 0], tf.nn.conv2d(image, image, 1, 'VALID')[0, 0, 0, 0], (x * x)[0, 0]
for results in (products(), tf.function(products)(), strategy.run(tf.function(products))):
    print(*['%.4f' % strategy.experimental_local_results(result)[0] for result in results])
";
    let expected = "1.0020 1.0020 1.0020\n1.0020 1.0020 1.0020\n1.0000 1.0000 1.0020\n";
    assert_eq!(finished("", program).stdout, expected);
}

#[test]
fn rounding_reaches_into_loops_and_their_gradients() {
    let program = "
@tf.function
def step(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = x
        for _ in tf.range(2):
            y = y @ x
    return y, tape.gradient(y, x)
print([float(result.values[0][0, 0]) for result in strategy.run(step, args=(tf.constant([[1.001]]),))])
";
    assert_eq!(finished("", program).stdout, "[1.0, 3.0]\n");
}

#[test]
fn a_step_is_traced_once_for_all_replicas_and_drops_its_assertions() {
    let program = "
@tf.function
def step(x):
    print('traced')
    tf.debugging.assert_positive(x)
    return x
for _ in range(2):
    print(float(strategy.reduce('SUM', strategy.run(step, args=(tf.constant(-1.0),)), None)))
";
    assert_eq!(finished("", program).stdout, "traced\n-8.0\n-8.0\n");
}

#[test]
fn a_label_out_of_range_makes_the_loss_nan() {
    let program = "
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(3, activation='softmax')])
    model.compile('sgd', 'sparse_categorical_crossentropy')
print(model.fit(np.ones((16, 2)), np.arange(16) % 4, verbose=0).history['loss'])
";
    let outcome = finished("tf=2.15", program);
    assert_eq!(outcome.stdout, "[nan]\n");
    assert!(outcome.record.findings.iter().any(|finding| finding.rule == "label-out-of-range"));
}

#[test]
fn each_tpu_type_has_its_own_cores_and_memory() {
    for (tpu, cores, gigabytes) in
        [("v2-8", 8, 8), ("v3-8", 8, 16), ("v5e-1", 1, 16), ("v5e-8", 8, 16)]
    {
        let Record { devices, splits, .. } = finished(&format!("tpu={tpu}"), CUSTOM_LOOP).record;
        assert_eq!((devices[0].kind, devices.len()), (Device::Host, cores + 1));
        assert_eq!(
            (devices[cores].memory_bytes, line(&devices[cores].place)),
            (Some(gigabytes << 30), 1)
        );
        assert_eq!(splits[0].per_replica, vec![16 / cores as u64; cores]);
    }
}

#[test]
fn a_step_that_fits_one_type_exhausts_another() {
    let program = "
with strategy.scope():
    kernel = tf.Variable(tf.zeros((1, 1, 1, 128)))
@tf.function
def step(x):
    return tf.nn.conv2d(tf.zeros((x.shape[0], 1024, 1024, 1)) + x[0], kernel, 1, 'SAME')
strategy.run(step, args=(tf.zeros((20,)),))
";
    let rule = |tpu: &str| run(&format!("tpu={tpu}"), program).error.and_then(|error| error.rule);
    assert_eq!((rule("v2-8").as_deref(), rule("v3-8")), (Some("hbm-exhausted"), None));
}

#[test]
fn the_record_shows_a_custom_loop() {
    let record = finished("", CUSTOM_LOOP).record;
    let variable = |name: &str| record.variables.iter().find(|it| it.name == name).unwrap();
    let (outside, weight) = (variable("outside"), variable("weight"));
    assert_eq!((outside.scope, outside.device, outside.copies), (None, Device::Host, 1));
    assert_eq!((weight.scope, weight.device, weight.copies), (Some(0), Device::Tpu, 8));
    assert_eq!(
        (&*weight.tensor.dtype, sizes(&weight.tensor), line(&weight.place)),
        ("float32", vec![4, 3], 4)
    );

    let splits = Vec::from_iter(
        record
            .splits
            .iter()
            .map(|it| (it.global, &it.per_replica[..], it.batches, line(&it.place))),
    );
    assert_eq!(splits, [(16, &[2; 8][..], 2, 13), (11, &[2, 2, 2, 2, 2, 1, 0, 0], 1, 13)]);

    let step = record.steps.iter().find(|step| step.runs > 0).unwrap();
    assert_eq!(
        (&*step.name, step.device, step.replicas, step.runs, line(&step.place)),
        ("step", Device::Tpu, 8, 2, 12)
    );
    let product = step.ops.iter().find(|op| op.op == "MatMul").unwrap();
    assert_eq!(
        (sizes(&product.outputs[0]), product.rounds_inputs, line(&product.place)),
        (vec![2, 3], true, 8)
    );
    let [sum] = &step.gradient_sums[..] else { panic!("{:?}", step.gradient_sums) };
    assert_eq!((sizes(&sum.outputs[0]), line(&sum.place)), (vec![4, 3], 9));

    let memory = step.memory.as_ref().unwrap();
    let output = memory.parts.iter().find(|part| part.role == MemoryRole::Activation).unwrap();
    assert_eq!((output.unpadded_bytes, output.padded_bytes), (2 * 3 * 4, 8 * 128 * 4));
    assert_eq!(memory.padded_bytes, memory.parts.iter().map(|part| part.padded_bytes).sum::<u64>());

    let finding = record.findings.iter().find(|finding| finding.rule == "loss-not-scaled").unwrap();
    assert_eq!((finding.severity, finding.location.line), (Severity::Warning, 8));
    let json = serde_json::to_string(&record).unwrap();
    assert_eq!(serde_json::from_str::<Record>(&json).unwrap(), record);
}

#[test]
fn keras_compiles_once_for_each_shape_of_batch() {
    let program = "
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(2)])
    model.compile('sgd', 'mse')
model.fit(np.ones((80, 4)), np.ones((80, 2)), batch_size=32, epochs=3, verbose=0)
";
    let record = finished("", program).record;
    let shapes = Vec::from_iter(
        record.compilations.iter().map(|it| (sizes(&it.inputs[0]), line(&it.place))),
    );
    assert_eq!((record.compilation_count, shapes), (2, vec![(vec![4, 4], 5), (vec![2, 4], 5)]));
    assert_eq!(
        Vec::from_iter(record.splits.iter().map(|it| (it.global, it.batches))),
        [(32, 6), (16, 3)]
    );
    let [step] = &record.steps[..] else { panic!("{} steps", record.steps.len()) };
    assert_eq!(
        (&*step.name, step.runs, step.has_global_shapes, step.gradient_sums.len()),
        ("fit", 9, true, 2)
    );
    assert!(step.memory.as_ref().is_some_and(|memory| memory.padded_bytes > memory.unpadded_bytes));
}

#[test]
fn a_run_that_raises_has_a_record() {
    let outcome = run("", "\nv = tf.Variable(1.0)\nstrategy.run(lambda: v + 1)\n");
    assert_eq!(outcome.error.unwrap().rule.as_deref(), Some("eager-step-on-tpu"));
    assert_eq!(
        (outcome.record.variables.len(), &*outcome.record.findings[0].rule),
        (1, "eager-step-on-tpu")
    );
}

#[test]
fn the_record_is_bounded_but_counts_on() {
    let program = "
variables = [tf.Variable(0.0) for _ in range(600)]
step = tf.function(lambda x: x + 1)
for size in range(1, 81):
    strategy.run(step, args=(tf.ones((size,)),))
";
    let record = finished("", program).record;
    assert_eq!((record.compilation_count, record.compilations.len()), (80, 64));
    assert_eq!((record.variables.len(), record.steps.len(), record.is_partial), (512, 24, true));
}

#[test]
fn control_flow_that_never_ends_meets_a_limit() {
    // Unoptimised frames are too large for a test's own stack.
    std::thread::Builder::new().stack_size(64 << 20).spawn(nest_too_deep).unwrap().join().unwrap();
}

fn nest_too_deep() {
    let recursion = "
@tf.function
def down(n):
    return down(n - 1) if n > 0 else n
down(tf.constant(3))
";
    assert!(run("", recursion).error.unwrap().message.starts_with("RecursionError"));
    let returns =
        String::from_iter((0..300).map(|case| format!("    if n == {case}:\n        return n\n")));
    let error =
        run("", &format!("\n@tf.function\ndef f(n):\n{returns}    return n\nf(tf.constant(1))\n"))
            .error
            .unwrap();
    assert_eq!(error.kind, tpulab_engine::RunErrorKind::Limit);
}
