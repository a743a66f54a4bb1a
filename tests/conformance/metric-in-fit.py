# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


labels = (y == 1).astype("int64")
model = network(1, "sigmoid")
model.compile(
    keras.optimizers.Adam(0.05),
    "binary_crossentropy",
    metrics=["accuracy", "AUC", keras.metrics.Precision(), keras.metrics.Recall(name="sensitivity"), "mse"],
    weighted_metrics=["accuracy"],
)
history = model.fit(x, labels, sample_weight=np.linspace(0.5, 2, 20), batch_size=6, epochs=2, validation_split=0.25, shuffle=False, verbose=0)
for name, values in history.history.items():
    print(name, values)
print(model.evaluate(x, labels, verbose=0))
print(model.evaluate(x, labels, verbose=0, return_dict=True))
print(history.epoch, history.params)
