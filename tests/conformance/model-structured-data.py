# tpulab: target=cpu
import contextlib
import io

import numpy as np
import pandas as pd
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


frame = pd.DataFrame({"age": [20.0, 35, 50, 41], "city": ["Oslo", "Lima", "Oslo", "Pune"], "rooms": [1, 3, 2, 3], "label": [0, 1, 1, 0]})
labels = frame.pop("label")
data = tf.data.Dataset.from_tensor_slices(({name: column.to_numpy()[:, None].tolist() for name, column in frame.items()}, labels)).batch(4)
inputs = {
    "age": keras.Input((1,), name="age"),
    "city": keras.Input((1,), name="city", dtype="string"),
    "rooms": keras.Input((1,), name="rooms", dtype="int64"),
}
scale, cities, rooms = layers.Normalization(), layers.StringLookup(), layers.IntegerLookup(output_mode="one_hot")
for layer, name in [(scale, "age"), (cities, "city"), (rooms, "rooms")]:
    with contextlib.redirect_stdout(io.StringIO()):  # Keras 3 shows a bar with times.
        layer.adapt(data.map(lambda x, y: x[name]))
encoded = layers.concatenate([
    scale(inputs["age"]),
    layers.CategoryEncoding(num_tokens=cities.vocabulary_size())(cities(inputs["city"])),
    rooms(inputs["rooms"]),
])
head = layers.Dense(1)
model = keras.Model(inputs, head(encoded))
fill(head)
print(encoded.shape, [tensor.name for tensor in model.inputs])
model.compile("sgd", keras.losses.BinaryCrossentropy(from_logits=True))
print([f"{loss:.5f}" for loss in model.fit(data, epochs=3, verbose=0).history["loss"]])
sample = {"age": 30.0, "city": "Rome", "rooms": 3}
show(model.predict({name: tf.convert_to_tensor([value]) for name, value in sample.items()}, verbose=0))
