# tpulab: target=cpu
import tensorflow as tf

pixels = tf.cast(tf.reshape(tf.range(12) * 20, [2, 2, 3]), tf.uint8)
tf.io.write_file("pictures/cats/0.png", tf.io.encode_png(pixels))
tf.io.write_file("pictures/dogs/1.png", tf.io.encode_png(pixels[..., :1]))
print(tf.io.decode_png(tf.io.read_file("pictures/cats/0.png")))


def load(path):
    image = tf.image.decode_png(tf.io.read_file(path), channels=3)
    return tf.image.resize(image, [1, 2]), tf.strings.split(path, "/")[-2]


files = tf.data.Dataset.list_files("pictures/*/*.png", shuffle=False)
for images, names in files.map(load).batch(2):
    print(images.numpy().tolist(), names.numpy())
try:
    files.map(lambda path: tf.image.resize(tf.io.decode_image(tf.io.read_file(path)), [1, 2]))
except ValueError as e:
    print("contains no shape" in str(e))
tf.io.gfile.rmtree("pictures")
