//! The target that a file implies.

use serde_json::{Value, json};
use tpulab_engine::{FileReport, RunErrorKind, Severity, check};

use crate::programs::*;

fn target(report: &FileReport) -> String {
    format!("{} {}", report.target, report.tf)
}

/// What was inferred, without its sources.
fn conclusions(report: &FileReport) -> Vec<&str> {
    report.inferred.iter().map(|it| it.message.split_once(", from ").unwrap().0).collect()
}

fn with_output(code: &str, output: &str) -> Value {
    json!({"cell_type": "code", "source": code, "outputs": [{"output_type": "stream", "text": output}]})
}

#[test]
fn code_implies_a_target() {
    let node = "a = 'grpc://' + os.environ['COLAB_TPU_ADDR']";
    for (source, expected, inferred) in [
        ("x = 1 # tpu='local' grpc:// google.colab", "tpu-vm 2.18", &[][..]),
        (node, "tpu-node 2.12", &["tpu-node", "Colab"]),
        ("R(tpu = 'local')\nopen('/kaggle/input/a')", "tpu-vm 2.18", &["tpu-vm", "Kaggle"]),
        ("tf.distribute.experimental.TPUStrategy", "tpu-node 2.12", &["probably tpu-node"]),
        (
            "%tensorflow_version 1.x",
            "tpu-node 1.15",
            &["probably tpu-node", "TensorFlow 1.15", "Colab"],
        ),
        ("!pip install -q 'tensorflow==2.15.*' x", "tpu-vm 2.15", &["TensorFlow 2.15"]),
        ("%pip install tensorflow_tpu==2.19.0", "tpu-vm 2.19", &["tpu-vm", "TensorFlow 2.19"]),
        ("!pip install tensorflow-addons==0.9.1 tensorflow>=2.2", "tpu-vm 2.18", &[]),
        (
            "!pip install tensorflow==2.18\nexperimental.TPUStrategy",
            "tpu-vm 2.18",
            &["TensorFlow 2.18"],
        ),
        ("!pip install tensorflow==2.4.1\nR('grpc://a')", "tpu-node 2.12", &["tpu-node"]),
        (
            "!pip install tensorflow==2.4.1\nc.configure_tpu_version(v)",
            "tpu-node 2.4",
            &["tpu-node", "TensorFlow 2.4"],
        ),
        ("tpu = 'local'", "tpu-vm 2.18", &["probably tpu-vm"]),
        ("tpu = 'local' if on_vm else None", "tpu-vm 2.18", &[]),
        ("import tensorflow_addons", "tpu-vm 2.15", &["probably TensorFlow 2.15"]),
        ("tf.contrib.tpu", "tpu-node 1.15", &["probably tpu-node", "probably TensorFlow 1.15"]),
        ("!pip install -q \\\r\n  tensorflow==2.14.0", "tpu-vm 2.14", &["TensorFlow 2.14"]),
        ("%env TPU_NAME=local", "tpu-vm 2.18", &["tpu-vm"]),
        ("import tf_keras as keras", "tpu-vm 2.18", &["Keras 2"]),
        ("os.environ['TF_USE_LEGACY_KERAS'] = '1'", "tpu-vm 2.18", &["Keras 2"]),
        ("!pip install 'keras<3'", "tpu-vm 2.18", &["Keras 2"]),
        (
            "!pip install tensorflow==2.15 keras==3.0.5",
            "tpu-vm 2.15",
            &["TensorFlow 2.15", "Keras 3"],
        ),
    ] {
        let report = check_script(source);
        assert_eq!((&*target(&report), &*conclusions(&report)), (expected, inferred), "{source}");
    }
}

#[test]
fn what_is_stated_beats_what_is_implied_but_the_host_is_still_inferred() {
    let source =
        "# tpulab: tf=2.4\n!pip install tensorflow==2.9\nimport google.colab\nR('grpc://a')";
    let report = check("a.py", source, &settings(json!({"target": "cpu"}))).unwrap();
    assert_eq!((&*target(&report), conclusions(&report)), ("cpu 2.4", vec!["Colab"]));
}

#[test]
fn saved_outputs_count_for_less_than_code() {
    let old = with_output(
        "print('TF version', tf.__version__)",
        "TF version 2.4.1\ngrpc://10.0.0.2:8470",
    );
    let report = check_notebook(&notebook_of(std::slice::from_ref(&old), json!({})));
    assert_eq!(conclusions(&report), ["tpu-node", "TensorFlow 2.4"]);
    let new = code_cell("!pip install tensorflow==2.18\nR(tpu='local')");
    let report = check_notebook(&notebook_of(&[old, new], json!({})));
    assert_eq!(conclusions(&report), ["probably tpu-vm", "TensorFlow 2.18"]);
    assert_eq!(report.inferred[0].location.cell, Some(2));
}

#[test]
fn another_packages_version_is_not_tensorflows() {
    let cell = with_output("print(np.__version__)\nprint(tf.__version__)", "1.26.4\n2.15.0");
    assert_ne!(check_notebook(&notebook_of(&[cell], json!({}))).tf.to_string(), "1.26");
    let cell = with_output("tf.__version__", "'2.15.0'");
    assert_eq!(target(&check_notebook(&notebook_of(&[cell], json!({})))), "tpu-vm 2.15");
}

#[test]
fn the_progress_bar_tells_which_keras_ran() {
    for (output, inferred) in [
        ("7/7 [======] - 3s 427ms/step", &["probably TensorFlow 2.15"][..]),
        ("7/7 ━━━━━━ 3s 427ms/step", &[]),
        ("2.15.0\n7/7 ━━━━━━ 3s 427ms/step", &["TensorFlow 2.15", "Keras 3"]),
    ] {
        let cell = with_output("print(tf.__version__)", output);
        assert_eq!(conclusions(&check_notebook(&notebook_of(&[cell], json!({})))), inferred);
    }
}

#[test]
fn metadata_names_the_service_and_its_tpu() {
    for (metadata, inferred) in [
        (json!({"kaggle": {"accelerator": "tpu1vmV38"}}), &["tpu-vm", "a v3-8 TPU", "Kaggle"][..]),
        (
            json!({"accelerator": "TPU", "colab": {"gpuType": "V28"}}),
            &["tpu-vm", "a v2-8 TPU", "Colab"],
        ),
        (json!({"accelerator": "TPU", "colab": {}}), &["probably tpu-node", "Colab"]),
        (json!({"accelerator": "TPU"}), &[]),
    ] {
        assert_eq!(conclusions(&check_notebook(&notebook_of(&[], metadata))), inferred);
    }
}

#[test]
fn only_firm_evidence_makes_an_error_of_what_other_targets_allow() {
    let program =
        format!("{SET_UP}model = {MODEL}\nwith strategy.scope():\n  model.compile('sgd', 'mse')");
    let severity = |install: &str| {
        let report = check_script(&format!("!pip install {install}\n{program}"));
        report.findings.iter().find(|it| it.rule == "variable-outside-scope").unwrap().severity
    };
    assert_eq!(severity("tensorflow==2.15.0"), Severity::Error);
    assert_eq!(severity("tensorflow~=2.15"), Severity::Warning);
}

#[test]
fn an_old_name_is_no_error_where_an_old_version_is_plausible() {
    let severity = |comment: &str| {
        let step = "strategy.experimental_run_v2(tf.function(lambda: 1))";
        let report = check_script(&format!("# tpulab: target=tpu-node {comment}\n{step}"));
        report.findings.iter().find(|it| it.rule == "removed-tpu-api").unwrap().severity
    };
    assert_eq!([severity(""), severity("tf=2.4")], [Severity::Warning, Severity::Error]);
}

#[test]
fn a_limit_of_tpu_nodes_is_no_error_where_the_node_is_only_hinted_at() {
    let set_up = "import numpy as np, tensorflow as tf
resolver = tf.distribute.cluster_resolver.TPUClusterResolver.connect()
strategy = tf.distribute.experimental.TPUStrategy(resolver)";
    for (rule, code) in [
        ("local-file-on-tpu-node", "next(iter(tf.data.TFRecordDataset('a.tfrec')))"),
        ("local-file-on-tpu-node", "tf.io.read_file('a.jpg')"),
        ("array-too-large", "tf.data.Dataset.from_tensor_slices(np.zeros((10**6, 1000)))"),
    ] {
        let severity = |stated: &str| {
            let report = check_script(&format!("# tpulab: {stated}\n{set_up}\n{code}"));
            report.findings.iter().find(|it| it.rule == rule).unwrap().severity
        };
        assert_eq!(severity("tf=2.12"), Severity::Warning, "{code}");
        assert_eq!(severity("tf=2.12 target=tpu-node"), Severity::Error, "{code}");
    }
}

#[test]
fn other_frameworks_and_versions_are_not_covered() {
    for (header, named) in [
        ("import jax.numpy as jnp", "JAX"),
        ("import os, torch_xla.core.xla_model as xm", "PyTorch/XLA"),
        ("import os; os.environ[\"KERAS_BACKEND\"] = \"jax\"", "`jax` backend"),
        ("%env KERAS_BACKEND=torch", "`torch` backend"),
        ("!pip install tensorflow==1.13.1", "TensorFlow 1.13"),
    ] {
        let source = format!("import tensorflow as tf\n{header}\n{BAD_CAST}");
        let report = check_script(&source);
        assert!(report.not_covered.unwrap().contains(named), "{header}");
        assert_eq!((report.findings.len(), report.unfollowed[0].location.line), (0, 2));
        assert_eq!(run(&[], "a.py", &source).1.unwrap().kind, RunErrorKind::NotEmulated);
    }
    assert_eq!(check_script(&format!("import jax\n{SET_UP}")).not_covered, None);
}

#[test]
fn keras_is_known_by_its_other_names() {
    for header in [
        "import tf_keras as k",
        "from tensorflow.python import keras as k",
        "import tensorflow.python.keras as k",
        "import keras as k\nfrom tensorflow.python.keras.layers import Dense as D\nk.layers.Dense = D",
        "from mystery import *\nk = keras",
    ] {
        let source = format!("{header}\nk.Sequential([k.Input((3,)), k.layers.Dense(1)])");
        let line = source.lines().count() as u32;
        let seen = tpulab_engine::hover("a.py", &source, &Default::default(), line, 13).unwrap();
        assert!(seen.message.starts_with("Sequential with 2 variables"), "{header}: {seen:?}");
    }
}
