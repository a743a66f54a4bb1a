//! `run --backend`. The GPU's tests fail if there is no adapter.

use crate::Folder;

const MODEL: &str = "
import numpy as np
import tensorflow as tf
from tensorflow import keras
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(3, activation='softmax')])
model.compile('sgd', 'sparse_categorical_crossentropy')
x, y = np.linspace(-1, 1, 40, dtype='float32').reshape(20, 2), np.arange(20) % 3
show = lambda: print(np.round(model.get_weights()[0], 3))
";
const FIT: &str = "model.fit(x, y, batch_size=2, shuffle=False, verbose=0)";

/// Gives the standard error, once the output has matched the CPU's.
fn run_like_the_cpu(backend: &str, training: &str) -> String {
    let folder = Folder::with(&[("a.py", &format!("{MODEL}{training}\nshow()"))]);
    let [cpu, other] =
        ["cpu", backend].map(|it| folder.tpulab(&format!("run a.py --target cpu --backend {it}")));
    assert_eq!((cpu.status, other.status), (0, 0), "{}", other.stderr);
    assert_eq!(other.stdout, cpu.stdout);
    other.stderr
}

#[test]
fn the_gpu_trains_and_reports_its_work() {
    let log = run_like_the_cpu("gpu", FIT);
    assert!(log.contains("trained on the GPU"), "{log}");
    assert!(log.contains("1.00 submissions and 0.20 read-backs per step"), "{log}");
}

#[test]
fn a_tiny_model_stays_on_the_cpu() {
    assert!(run_like_the_cpu("auto", FIT).contains("on the CPU, because the model is too small"));
}

#[test]
fn an_error_in_mid_epoch_leaves_the_weights_as_the_cpu_would() {
    let training = "
data = tf.data.Dataset.range(10).map(lambda step: (x[:2], tf.fill([2], step // 5 * 7)))
try:
    model.fit(data, verbose=0)
except tf.errors.InvalidArgumentError:
    print('bad')";
    assert!(run_like_the_cpu("gpu", training).contains("the GPU took"));
}

#[test]
fn a_generator_sees_the_weights_of_the_step_before() {
    let training = "
def batches():
    while True:
        show()
        yield x, y
model.fit(batches(), steps_per_epoch=4, verbose=0)";
    assert!(run_like_the_cpu("gpu", training).contains("trained on the GPU"));
}

#[test]
#[cfg(target_os = "linux")]
fn without_an_adapter_the_cpu_finishes_the_run() {
    let folder = Folder::with(&[("a.py", &format!("{MODEL}{FIT}"))]);
    let mut command = folder.command("run a.py --backend gpu");
    let drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "none.json"));
    let output = command.envs(drivers).output().unwrap();
    assert!(output.status.success());
    let message = "tpulab: training on the CPU, because there is no GPU adapter\n";
    assert!(String::from_utf8_lossy(&output.stderr).ends_with(message));
}
