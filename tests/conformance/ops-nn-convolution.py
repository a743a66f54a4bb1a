# tpulab: target=cpu
import tensorflow as tf

image = tf.reshape(tf.range(16, dtype=tf.float32), [1, 4, 4, 1])
kernel = tf.reshape(tf.constant([1.0, 0.0, 0.0, -2.0]), [2, 2, 1, 1])
print(tf.squeeze(tf.nn.conv2d(image, kernel, strides=1, padding="VALID")))
print(tf.squeeze(tf.nn.conv2d(image, kernel, strides=[1, 2, 2, 1], padding="SAME")))
print(tf.squeeze(tf.nn.max_pool(image, ksize=2, strides=2, padding="VALID")))
print(tf.squeeze(tf.nn.avg_pool2d(image, [1, 3, 3, 1], [1, 2, 2, 1], "SAME")))
series = tf.reshape(image, [1, 8, 2])
print(tf.nn.conv1d(series, tf.ones([3, 2, 1]), stride=2, padding="SAME")[0, :, 0], tf.nn.max_pool1d(series, 4, 4, "VALID"))
both = tf.concat([image, -image], -1)
print(tf.nn.depthwise_conv2d(both, tf.reshape(tf.range(16.0), [2, 2, 2, 2]), [1, 2, 2, 1], "VALID")[0, 0])
blocks = tf.nn.space_to_depth(image, 2)
print(blocks[0], tf.reduce_all(tf.nn.depth_to_space(blocks, 2) == image))
with tf.GradientTape() as tape:
    tape.watch(kernel)
    total = tf.reduce_sum(tf.nn.relu(-tf.nn.conv2d(image, kernel, 1, "SAME")))
print(tf.squeeze(tape.gradient(total, kernel)))
