# tpulab: target=cpu
import numpy as np
from tensorflow import keras

x = np.cos(np.arange(80) ** 2).reshape(20, 4).astype("float32")
y = x[:, :3].argmax(axis=1)

def fixed(model):
    model.set_weights([0.5 * np.sin(np.arange(w.size) * 2.1 + 1).reshape(w.shape) for w in model.get_weights()])
    return model


inputs = keras.Input((4,), name="features")
hidden = keras.layers.BatchNormalization()(keras.layers.Dense(4, activation="relu")(inputs))
model = keras.Model(inputs, keras.layers.Dense(3, activation="softmax")(keras.layers.add([inputs, hidden])))
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x, y, epochs=2, verbose=0)
model.save("model.h5")
loaded = keras.models.load_model("model.h5")
print([layer.name for layer in loaded.layers], int(loaded.optimizer.iterations))
print(np.allclose(loaded.evaluate(x, y, verbose=0), model.evaluate(x, y, verbose=0)))
fixed(loaded).load_weights("model.h5")
print(all(np.array_equal(a, b) for a, b in zip(loaded.get_weights(), model.get_weights())))
