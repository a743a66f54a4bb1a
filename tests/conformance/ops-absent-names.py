# tpulab: target=cpu
import keras
import tensorflow as tf

NAMES = {
    "": """
        ConfigProto InteractiveSession Session assign enable_eager_execution
        get_default_graph get_variable global_variables_initializer layers log placeholder
        random_normal random_uniform reset_default_graph set_random_seed to_float
        truncated_normal variable_scope""",
    "linalg": """
        add_n clip_by_value cumsum""",
    "math": """
        clip_by_value matmul norm""",
    "keras.backend": """
        celu exponential gelu hard_shrink hard_silu hard_swish hard_tanh leaky_relu linear
        log_sigmoid log_softmax mish relu6 selu silu soft_shrink squareplus swish
        tanh_shrink""",
    "keras.initializers": """
        normal one uniform zero""",
    "keras.losses": """
        BCE Dice bce dice huber_loss""",
    "keras.metrics": """
        BCE accuracy bce categorical_hinge cosine_similarity dice huber huber_loss""",
    "keras.mixed_precision": """
        DTypePolicy dtype_policy experimental set_dtype_policy set_policy""",
    "keras.optimizers.legacy": """
        Adadelta AdamW Adamax Lion Nadam""",
    "keras.preprocessing": """
        TimeseriesGenerator normalize pack_x_y_sample_weight pad_sequences
        unpack_x_y_sample_weight""",
    "keras.preprocessing.sequence": """
        normalize pack_x_y_sample_weight timeseries_dataset_from_array
        unpack_x_y_sample_weight""",
    "keras.utils": """
        PyDataset TimeseriesGenerator""",
    "keras": """
        DTypePolicy Layer Variable config ops random""",
    "keras.activations": """
        celu hard_shrink hard_silu hard_swish hard_tanh leaky_relu log_sigmoid log_softmax
        relu6 silu soft_shrink squareplus tanh_shrink""",
    "keras.datasets": """
        california_housing""",
    "keras.layers": """
        RMSNormalization experimental""",
    "keras.optimizers": """
        LossScaleOptimizer experimental""",
    "keras.saving": """
        CustomObjectScope""",
}
for path, names in NAMES.items():
    # Keras 3 has `keras.saving`, but no `tf.keras.saving`.
    module, parts = (keras, ["saving"]) if path == "keras.saving" else (tf, path.split("."))
    for part in filter(None, parts):
        module = getattr(module, part)
    print(path, [name for name in names.split() if hasattr(module, name)])

try:
    tf.Session()
except AttributeError as error:
    print(error)
try:
    from tensorflow.keras import ops
    print("has ops")
except ImportError as error:
    print(type(error).__name__)
try:
    from tensorflow.keras.layers.experimental import preprocessing
    print("has experimental layers")
except ImportError as error:
    print(type(error).__name__)

# A name in a string is not looked up in the module, and a program may supply what is missing.
print(tf.keras.layers.Dense(1, kernel_initializer="one")(tf.ones((1, 2))).numpy())
print(hasattr(tf.keras.initializers, "one"))
tf.log = tf.math.log
tf.math.matmul = tf.matmul
print(tf.log(1.0).numpy(), tf.math.matmul([[2.0]], [[3.0]]).numpy())
