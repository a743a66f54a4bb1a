# tpulab: target=cpu
import tensorflow as tf

image = tf.reshape(tf.range(20), [4, 5, 1])


def show(result):
    print(result[..., 0].numpy().tolist())


show(tf.image.flip_left_right(image))
show(tf.image.rot90(image))
show(tf.image.rot90(image, k=3))
show(tf.image.transpose(image))
show(tf.image.central_crop(image, 0.5))
show(tf.image.crop_to_bounding_box(image, 1, 2, 2, 3))
show(tf.image.pad_to_bounding_box(image[:1, :2], 1, 1, 3, 4))
show(tf.image.resize_with_crop_or_pad(image, 2, 8))
print(tf.image.extract_patches(image[None], [1, 2, 2, 1], [1, 2, 2, 1], [1, 1, 1, 1], "SAME")[0].numpy().tolist())
print(tf.image.random_crop(image, [2, 2, 1]).shape, int(tf.reduce_sum(tf.image.random_flip_left_right(image))))
flips = [tf.image.stateless_random_flip_up_down(image, seed=(1, 2)) for _ in range(2)]
print(bool(tf.reduce_all(flips[0] == flips[1])))
try:
    tf.image.crop_to_bounding_box(image, 3, 0, 2, 2)
except Exception as e:
    print(type(e).__name__)
