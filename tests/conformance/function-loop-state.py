# tpulab: target=cpu
import tensorflow as tf


@tf.function
def last_square(n):
    for i in tf.range(n):
        print("tracing the body")
        square = i * i
    return square


@tf.function
def history(n):
    seen = tf.zeros([0], tf.int32)
    for i in range(n):
        tf.autograph.experimental.set_loop_options(shape_invariants=[(seen, tf.TensorShape([None]))])
        seen = tf.concat([seen, [i]], 0)
    return seen


class Tracker:
    @tf.function
    def run(self, values):
        self.best = values[0]
        stats = {"total": 0.0, "count": 0}
        for value in values:
            if value > self.best:
                self.best = value
            stats["total"] += value
            stats["count"] += 1
        return self.best, stats["total"] / float(stats["count"])


@tf.function
def countdown(n):
    digits = 0
    for i in tf.range(n, 0, -2):
        scratch = tf.cast(i, tf.float32)
        digits = digits * 10 + int(scratch)
    return digits


print(last_square(tf.constant(4)), history(tf.constant(4)))
tracker = Tracker()
print(tracker.run(tf.constant([2.0, 7.0, 3.0])), countdown(tf.constant(7)))
try:
    last_square(tf.constant(0))
except tf.errors.InvalidArgumentError:
    print("no lap")
