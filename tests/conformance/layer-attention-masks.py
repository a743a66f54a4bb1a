# tpulab: target=cpu
import numpy as np
import tensorflow as tf
from tensorflow.keras import layers


def fill(layer):
    layer.set_weights([np.sin(np.arange(w.size) + i).reshape(w.shape) / 2 for i, w in enumerate(layer.get_weights())])


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


embedding = layers.Embedding(6, 4, mask_zero=True)
tokens = np.array([[2, 5, 0], [1, 3, 4]])
attention = layers.MultiHeadAttention(num_heads=2, key_dim=2)
attention(embedding(tokens), embedding(tokens))
fill(embedding)
fill(attention)
x = embedding(tokens)
output, scores = attention(query=x, value=x, key=x, return_attention_scores=True, use_causal_mask=True)
show(output[0])
show(scores[0, 0])
print(output._keras_mask.numpy())
plain = tf.reshape(tf.range(24.0) / 10, (2, 3, 4))
show(attention(plain, plain, attention_mask=tf.constant([[[1, 0, 1]]] * 2))[1])
output, scores = layers.Attention()([embedding(tokens), embedding(tokens)], return_attention_scores=True)
show(output[0])
show(scores[0])
image = tf.reshape(plain, (1, 2, 3, 4))
output, scores = layers.MultiHeadAttention(1, 2)(image, image, return_attention_scores=True)
print(output.shape, scores.shape)
