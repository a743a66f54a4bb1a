# tpulab: target=cpu
import tensorflow as tf


class Dense(tf.Module):
    def __init__(self, units):
        super().__init__()
        self.units = units
        self.w = None

    @tf.function
    def __call__(self, x):
        print("tracing", self.units)
        if self.w is None:
            self.w = tf.Variable(tf.ones([x.shape[-1], self.units]) + 0 * tf.random.normal([1]), name="w")
            self.b = tf.Variable(tf.reduce_sum(self.w, axis=0))
        return x @ self.w + self.b


first, second = Dense(2), Dense(3)
print(second(first(tf.ones([1, 4]))).numpy())
print(first(tf.ones([1, 4])).numpy(), first.w.shape)


class Counter:
    def __init__(self):
        self.count = None
        self.python_count = 0

    @tf.function
    def step(self):
        with tf.init_scope():
            print(tf.executing_eagerly())
            if self.count is None:
                self.count = tf.Variable(0)
        self.python_count += 1
        return self.count.assign_add(1)


counter = Counter()
print([int(counter.step()) for _ in range(3)], counter.python_count)
