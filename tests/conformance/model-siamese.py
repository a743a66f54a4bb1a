# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


tower = keras.Sequential([keras.Input((4, 4, 1)), layers.Conv2D(2, 3, activation="tanh"), layers.BatchNormalization(), layers.Flatten(), layers.Dense(3)])
first, second = keras.Input((4, 4, 1)), keras.Input((4, 4, 1))


def distance(pair):
    a, b = pair
    return tf.sqrt(tf.maximum(tf.reduce_sum(tf.square(a - b), axis=1, keepdims=True), keras.backend.epsilon()))


gap = layers.Lambda(distance, output_shape=(1,))([tower(first), tower(second)])
model = keras.Model([first, second], layers.Dense(1, activation="sigmoid")(gap))
rng = np.random.default_rng(0)
model.set_weights([rng.uniform(0.1, 0.5, w.shape) for w in model.get_weights()])
pairs = [rng.random((6, 4, 4, 1)), rng.random((6, 4, 4, 1))]
model.compile("rmsprop", "binary_crossentropy")
print([f"{loss:.5f}" for loss in model.fit(pairs, np.array([0, 1] * 3), epochs=3, verbose=0).history["loss"]])
print(len(model.weights), model.count_params(), tower.input_shape, tower.output_shape)
show(tower.layers[1].moving_variance.numpy())
