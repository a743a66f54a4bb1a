# tpulab: target=cpu
import numpy as np
import tensorflow as tf

images = (np.arange(6 * 4 * 4 * 3).reshape(6, 4, 4, 3) % 256).astype("uint8")
labels = np.array([0, 1, 2, 0, 1, 2])


def preprocess(image, label):
    image = tf.cast(image, tf.float32) / 255.0
    image = tf.image.resize(image, (6, 6))
    return image, tf.one_hot(label, depth=3)


def augment(image, label):
    image = tf.image.random_flip_left_right(image)
    image = tf.image.resize_with_crop_or_pad(image, 8, 8)
    image = tf.image.random_crop(image, size=[6, 6, 3])
    image = tf.image.random_brightness(image, max_delta=0.1)
    return tf.clip_by_value(image, 0, 1), label


ds = tf.data.Dataset.from_tensor_slices((images, labels)).map(preprocess, num_parallel_calls=tf.data.AUTOTUNE).cache()
print([float(tf.reduce_mean(x)) for x, _ in ds.take(2)])
train = ds.shuffle(6).map(augment).batch(4).prefetch(1)
print(train.element_spec)
for x, y in train:
    print(x.shape, y.shape, bool(tf.reduce_max(x) <= 1))
print(ds.batch(2).map(lambda x, y: tf.image.per_image_standardization(tf.image.rot90(x))).element_spec)
