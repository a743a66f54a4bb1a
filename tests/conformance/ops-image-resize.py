# tpulab: target=cpu
import tensorflow as tf

image = tf.reshape(tf.range(12, dtype=tf.float32) ** 2, [3, 4, 1])
for method in ["bilinear", "nearest", "bicubic", "area", "lanczos3"]:
    print(method, tf.image.resize(image, [2, 6], method=method)[..., 0].numpy())
print(tf.image.resize(image, [2, 2], antialias=True)[..., 0].numpy())
pixels = tf.cast(image, tf.uint8)[None]
print(tf.image.resize(pixels, (6, 6)).dtype, tf.image.resize(pixels, (6, 6), "nearest").dtype)
print(tf.image.resize(image, [6, 6], preserve_aspect_ratio=True).shape, tf.image.resize_with_pad(image, 4, 2)[..., 0].numpy())
print(tf.data.Dataset.from_tensors(image).map(lambda x: tf.image.resize(x, [8, 8]) / 255).element_spec)
with tf.GradientTape() as tape:
    tape.watch(image)
    total = tf.reduce_sum(tf.image.resize(image, [5, 5]))
print(tape.gradient(total, image)[..., 0].numpy())
try:
    tf.image.resize(image[..., 0], [2, 2])
except ValueError as e:
    print(e)
