# tpulab: target=cpu
import tensorflow as tf

pixels = tf.constant([[[255, 0, 10], [20, 200, 90]], [[7, 7, 7], [100, 50, 250]]], tf.uint8)
image = tf.image.convert_image_dtype(pixels, tf.float32)
print(image.numpy(), tf.image.convert_image_dtype(image * 0.5, tf.uint8).numpy())
print(tf.image.rgb_to_grayscale(pixels).numpy(), tf.image.grayscale_to_rgb(image[..., :1]).shape)
print(tf.image.per_image_standardization(pixels).numpy())
print(tf.image.adjust_brightness(pixels, 0.1).numpy(), tf.image.adjust_contrast(image, 2.0).numpy())
print(tf.image.rgb_to_hsv(image).numpy(), tf.image.adjust_saturation(image, 0.5).numpy())
print(tf.image.adjust_hue(image, 0.25).numpy().round(4), tf.image.adjust_gamma(image, 2.0).numpy())
print(tf.image.total_variation(image), tf.image.psnr(image, image * 0.9, max_val=1.0))
for augmented in [tf.image.random_brightness(image, 0.2), tf.image.random_contrast(image, 0.5, 1.5), tf.image.random_hue(image, 0.1)]:
    print(augmented.shape, augmented.dtype)
