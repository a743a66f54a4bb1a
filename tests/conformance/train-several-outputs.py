# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


left, right = keras.Input((4,), name="left"), keras.Input((2,), name="right")
hidden = keras.layers.Dense(4, activation="tanh")(keras.layers.concatenate([left, right]))
outputs = [keras.layers.Dense(1, name="price")(hidden), keras.layers.Dense(3, activation="softmax", name="kind")(hidden)]
model = fixed(keras.Model([left, right], outputs))
model.compile(
    keras.optimizers.SGD(0.1),
    loss={"price": "mse", "kind": "sparse_categorical_crossentropy"},
    loss_weights={"price": 0.25, "kind": 2.0},
    metrics={"price": ["mae"], "kind": "accuracy"},
)
inputs, targets = {"left": x, "right": x[:, :2] ** 2}, {"price": x.sum(axis=1), "kind": y}
print(model.fit(inputs, targets, epochs=2, batch_size=10, shuffle=False, verbose=0, validation_data=(inputs, targets)).history)
print(model.metrics_names, model.evaluate(inputs, targets, verbose=0))
model.compile("sgd", ["mae", "sparse_categorical_crossentropy"], loss_weights=[1.0, 0.5], metrics=[["mse"], ["accuracy"]])
print(model.evaluate([x, x[:, :2]], [x[:, 0], y], verbose=0, return_dict=True))
print([output.shape for output in model.predict([x, x[:, :2]], batch_size=8, verbose=0)])
