# tpulab: target=cpu
import tensorflow as tf
from tensorflow import keras


def attempt(name, action):
    try:
        action()
        print(name, "works")
    except Exception as error:
        print(name, type(error).__name__)


w = tf.Variable([1.0, 2.0])
for optimizer in (keras.optimizers.SGD(0.5), keras.optimizers.Adam(), keras.optimizers.RMSprop(), keras.optimizers.AdamW()):
    optimizer.apply_gradients([(tf.constant([0.5, -1.0]), w)])
    print(optimizer.name, len(optimizer.variables), int(optimizer.iterations), w.numpy())
optimizer = keras.optimizers.Adam(0.01)
print(optimizer.get_config())
optimizer.learning_rate = 0.5
optimizer.learning_rate.assign(optimizer.learning_rate * 0.5)
print(optimizer.learning_rate.numpy(), keras.optimizers.Adam.from_config(optimizer.get_config()).learning_rate.numpy())
optimizer.apply_gradients([(w * 2, w)])
other = tf.Variable(1.0)
attempt("another variable", lambda: optimizer.apply_gradients([(tf.constant(1.0), other)]))
attempt("no gradient", lambda: optimizer.apply_gradients([(None, w)]))
attempt("lr attribute", lambda: optimizer.lr)
attempt("lr argument", lambda: keras.optimizers.Adam(lr=0.1))
attempt("decay argument", lambda: keras.optimizers.SGD(decay=0.1))
attempt("integer rate", lambda: keras.optimizers.SGD(1))
attempt("legacy", lambda: keras.optimizers.legacy.Adam())
attempt("misspelt", lambda: keras.optimizers.get("adamm"))
scheduled = keras.optimizers.SGD(keras.optimizers.schedules.CosineDecay(0.1, 10))
attempt("set a scheduled rate", lambda: setattr(scheduled, "learning_rate", 0.1))
