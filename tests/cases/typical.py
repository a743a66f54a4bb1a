# tpulab: target=tpu-vm tf=2.18
# A clean script of the usual kind and size, for the benchmark of the check.
import json
import math
import os
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

try:
    tpu = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
    tf.config.experimental_connect_to_cluster(tpu)
    tf.tpu.experimental.initialize_tpu_system(tpu)
    strategy = tf.distribute.TPUStrategy(tpu)
except ValueError:
    tpu = None
    strategy = tf.distribute.get_strategy()
print("Replicas:", strategy.num_replicas_in_sync)

# Settings
SEED = 1
AUTO = tf.data.AUTOTUNE
DATA = "gs://example-bucket/plants"
OUTPUT = "results"
IMAGE_SIZE = [192, 192]
BATCH_SIZE = 16 * strategy.num_replicas_in_sync
EPOCHS = 24
WARMUP_EPOCHS = 4
START_RATE = 1e-5
PEAK_RATE = 5e-5 * strategy.num_replicas_in_sync
FINAL_RATE = 1e-6
WIDTHS = [32, 64, 128, 256]
CLASSES = [
    "aster",
    "bellflower",
    "clover",
    "dahlia",
    "edelweiss",
    "foxglove",
    "gentian",
    "heather",
    "iris",
    "jasmine",
    "knapweed",
    "lupin",
    "mallow",
    "nettle",
    "orchid",
    "poppy",
]

np.random.seed(SEED)
tf.random.set_seed(SEED)
os.makedirs(OUTPUT, exist_ok=True)

TRAINING_FILES = tf.io.gfile.glob(DATA + "/train/*.tfrec")
VALIDATION_FILES = tf.io.gfile.glob(DATA + "/val/*.tfrec")
TEST_FILES = tf.io.gfile.glob(DATA + "/test/*.tfrec")


def count_examples(filenames):
    """Each file's name ends with the number of its records."""
    counts = [int(re.search(r"-(\d+)\.", name).group(1)) for name in filenames]
    return int(np.sum(counts))


TRAINING_EXAMPLES = count_examples(TRAINING_FILES)
VALIDATION_EXAMPLES = count_examples(VALIDATION_FILES)
TEST_EXAMPLES = count_examples(TEST_FILES)
STEPS_PER_EPOCH = TRAINING_EXAMPLES // BATCH_SIZE
print(f"{TRAINING_EXAMPLES} for training, {VALIDATION_EXAMPLES} for validation")


def decode_image(data):
    image = tf.image.decode_jpeg(data, channels=3)
    image = tf.cast(image, tf.float32) / 255.0
    return tf.reshape(image, [*IMAGE_SIZE, 3])


def read_labelled(record):
    features = {
        "image": tf.io.FixedLenFeature([], tf.string),
        "class": tf.io.FixedLenFeature([], tf.int64),
    }
    example = tf.io.parse_single_example(record, features)
    return decode_image(example["image"]), tf.cast(example["class"], tf.int32)


def read_unlabelled(record):
    features = {
        "image": tf.io.FixedLenFeature([], tf.string),
        "id": tf.io.FixedLenFeature([], tf.string),
    }
    example = tf.io.parse_single_example(record, features)
    return decode_image(example["image"]), example["id"]


def augment(image, label):
    image = tf.image.random_flip_left_right(image)
    image = tf.image.random_brightness(image, 0.1)
    image = tf.image.random_contrast(image, 0.9, 1.1)
    image = tf.clip_by_value(image, 0.0, 1.0)
    return image, label


def load(filenames, labelled=True, ordered=False):
    options = tf.data.Options()
    if not ordered:
        options.deterministic = False
    dataset = tf.data.TFRecordDataset(filenames, num_parallel_reads=AUTO)
    dataset = dataset.with_options(options)
    reader = read_labelled if labelled else read_unlabelled
    return dataset.map(reader, num_parallel_calls=AUTO)


def training_dataset():
    dataset = load(TRAINING_FILES)
    dataset = dataset.map(augment, num_parallel_calls=AUTO)
    dataset = dataset.repeat()
    dataset = dataset.shuffle(2048, seed=SEED)
    dataset = dataset.batch(BATCH_SIZE, drop_remainder=True)
    return dataset.prefetch(AUTO)


def validation_dataset():
    dataset = load(VALIDATION_FILES, ordered=True)
    dataset = dataset.batch(BATCH_SIZE, drop_remainder=True)
    dataset = dataset.cache()
    return dataset.prefetch(AUTO)


def test_dataset():
    dataset = load(TEST_FILES, labelled=False, ordered=True)
    dataset = dataset.batch(BATCH_SIZE)
    return dataset.prefetch(AUTO)


def show_examples(dataset, count=8):
    images, labels = next(iter(dataset))
    plt.figure(figsize=(12, 6))
    for index in range(count):
        plt.subplot(2, 4, index + 1)
        plt.imshow(images[index].numpy())
        plt.title(CLASSES[int(labels[index])])
        plt.axis("off")
    plt.tight_layout()
    plt.show()


show_examples(validation_dataset())


class SqueezeExcite(layers.Layer):
    """Weighs each channel by what the whole image holds."""

    def __init__(self, width, ratio=8, **kwargs):
        super().__init__(**kwargs)
        self.width = width
        self.pool = layers.GlobalAveragePooling2D()
        self.squeeze = layers.Dense(width // ratio, activation="relu")
        self.excite = layers.Dense(width, activation="sigmoid")

    def call(self, inputs):
        weights = self.excite(self.squeeze(self.pool(inputs)))
        return inputs * tf.reshape(weights, [-1, 1, 1, self.width])


def block(inputs, width):
    shortcut = layers.Conv2D(width, 1, strides=2, padding="same")(inputs)
    x = layers.Conv2D(width, 3, strides=2, padding="same", use_bias=False)(inputs)
    x = layers.BatchNormalization()(x)
    x = layers.Activation("relu")(x)
    x = layers.Add()([x, shortcut])
    return x


def build_model():
    inputs = keras.Input(shape=(*IMAGE_SIZE, 3))
    x = inputs
    for width in WIDTHS:
        x = block(x, width)
    x = SqueezeExcite(WIDTHS[-1])(x)
    x = layers.GlobalAveragePooling2D()(x)
    x = layers.Dropout(0.3)(x)
    outputs = layers.Dense(len(CLASSES), activation="softmax")(x)
    return keras.Model(inputs, outputs)


def learning_rate(epoch):
    if epoch < WARMUP_EPOCHS:
        return START_RATE + (PEAK_RATE - START_RATE) * epoch / WARMUP_EPOCHS
    progress = (epoch - WARMUP_EPOCHS) / (EPOCHS - WARMUP_EPOCHS)
    return FINAL_RATE + (PEAK_RATE - FINAL_RATE) * (1 + math.cos(math.pi * progress)) / 2


plt.plot([learning_rate(epoch) for epoch in range(EPOCHS)])
plt.title("Learning rate")
plt.show()


class Journal(keras.callbacks.Callback):
    """Keeps each epoch's figures in a file."""

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.rows = []

    def on_epoch_end(self, epoch, logs=None):
        row = {name: float(value) for name, value in (logs or {}).items()}
        self.rows.append({"epoch": epoch, **row})
        with open(self.path, "w") as file:
            json.dump(self.rows, file, indent=2)


with strategy.scope():
    model = build_model()
    model.compile(
        optimizer=keras.optimizers.Adam(learning_rate=START_RATE),
        loss="sparse_categorical_crossentropy",
        metrics=["sparse_categorical_accuracy"],
        steps_per_execution=16,
    )
model.summary()

callbacks = [
    keras.callbacks.LearningRateScheduler(learning_rate, verbose=1),
    keras.callbacks.EarlyStopping(monitor="val_loss", patience=5, restore_best_weights=True),
    keras.callbacks.ModelCheckpoint(
        os.path.join(OUTPUT, "best.weights.h5"),
        save_best_only=True,
        save_weights_only=True,
    ),
    Journal(os.path.join(OUTPUT, "journal.json")),
]

history = model.fit(
    training_dataset(),
    steps_per_epoch=STEPS_PER_EPOCH,
    epochs=EPOCHS,
    validation_data=validation_dataset(),
    callbacks=callbacks,
)


def plot_history(history, names):
    figure, axes = plt.subplots(1, len(names), figsize=(12, 4))
    for axis, name in zip(axes, names):
        axis.plot(history.history[name], label="training")
        axis.plot(history.history["val_" + name], label="validation")
        axis.set_title(name.replace("_", " "))
        axis.set_xlabel("epoch")
        axis.legend()
    figure.savefig(os.path.join(OUTPUT, "history.png"))


plot_history(history, ["loss", "sparse_categorical_accuracy"])


def confusion(truth, guesses):
    matrix = np.zeros((len(CLASSES), len(CLASSES)), dtype=np.int32)
    for actual, guess in zip(truth, guesses):
        matrix[actual, guess] += 1
    return matrix


def report(matrix):
    hits = np.diag(matrix)
    precision = hits / np.maximum(matrix.sum(axis=0), 1)
    recall = hits / np.maximum(matrix.sum(axis=1), 1)
    table = pd.DataFrame({"precision": precision, "recall": recall}, index=CLASSES)
    table["f1"] = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    return table.sort_values("f1")


validation = validation_dataset()
truth = np.concatenate([labels.numpy() for _, labels in validation])
probabilities = model.predict(validation.map(lambda image, label: image))
matrix = confusion(truth, np.argmax(probabilities, axis=-1))
print(report(matrix))

plt.figure(figsize=(8, 8))
plt.imshow(matrix, cmap="Blues")
plt.xticks(range(len(CLASSES)), CLASSES, rotation=90)
plt.yticks(range(len(CLASSES)), CLASSES)
plt.show()

test = test_dataset()
predictions = np.argmax(model.predict(test.map(lambda image, name: image)), axis=-1)
names = test.map(lambda image, name: name).unbatch()
names = next(iter(names.batch(TEST_EXAMPLES))).numpy().astype("U")

submission = pd.DataFrame({"id": names, "label": predictions})
submission.to_csv(os.path.join(OUTPUT, "submission.csv"), index=False)
print(submission.head())
model.save(os.path.join(OUTPUT, "model.keras"))
