# tpulab: target=cpu
import pandas as pd

import numpy as np
from tensorflow import keras


x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def network(outputs=1, activation=None):
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(5, activation="tanh"), keras.layers.Dense(outputs, activation=activation)])
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


frame = pd.DataFrame(x, columns=list("abcd")).astype("float64")
model = network(3, "softmax")
model.compile(loss="categorical_crossentropy", optimizer="nadam", metrics=["categorical_accuracy", keras.metrics.F1Score(), keras.metrics.AUC(name="area")])
history = model.fit(frame, keras.utils.to_categorical(y), validation_split=0.3, epochs=2, shuffle=False, verbose=False)
print(list(history.history), history.history["f1_score"], history.history["val_area"])
loss, *others = model.evaluate(frame, keras.utils.to_categorical(y), verbose=0)
print(f"{loss:.4f}", len(others), model.predict(frame.head(3), verbose=0).argmax(axis=1))
