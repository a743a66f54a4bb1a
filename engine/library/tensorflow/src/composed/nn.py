"""`tf.nn`: convolutions, pooling, and what the native ops leave to it."""

import math
from typing import Any

import tensorflow as tf
from tensorflow._support import convolve, invalid, pool, sizes, tensor


def _spatial(numbers: Any, rank: Any) -> Any:
    """One number for each axis of an image, which is how a series is treated too."""
    numbers = [numbers or 1] if not isinstance(numbers, (list, tuple)) else list(numbers)
    if len(numbers) == rank + 2:
        if numbers[0] != 1 or numbers[-1] != 1:
            lacks("a window that moves along the batch or the channels")
        numbers = numbers[1:-1]
    return [1] * (2 - rank) + numbers * (rank if len(numbers) == 1 else 1)


def _is_same(padding: Any, data_format: Any) -> Any:
    if data_format not in (None, "NHWC", "NWC"):
        lacks(f"the `data_format` {data_format}")
    if padding not in ("SAME", "VALID"):
        raise invalid(
            f"Value for attr 'padding' of \"{padding}\" is not in the list of allowed values"
        )
    return padding == "SAME"


def conv2d(
    input: Any,
    filters: Any,
    strides: Any,
    padding: Any,
    data_format: Any = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Any:
    if isinstance(padding, (list, tuple)):
        input, padding = tf.pad(input, padding), "VALID"
    return convolve(
        input, filters, _spatial(strides, 2), _is_same(padding, data_format), _spatial(dilations, 2)
    )


def conv1d(
    input: Any,
    filters: Any,
    stride: Any,
    padding: Any,
    data_format: Any = "NWC",
    dilations: Any = None,
    name: str | None = None,
) -> Any:
    images, filters = tf.expand_dims(input, 1), tf.expand_dims(filters, 0)
    return conv2d(
        images, filters, _spatial(stride, 1), padding, data_format, _spatial(dilations, 1)
    )[:, 0]


def convolution(
    input: Any,
    filters: Any,
    strides: Any = None,
    padding: Any = "VALID",
    data_format: Any = None,
    dilations: Any = None,
    name: str | None = None,
) -> Any:
    rank = tensor(filters).shape.rank
    if rank not in (3, 4):
        lacks("`convolution` over three axes")
    return (conv1d if rank == 3 else conv2d)(
        input, filters, strides, padding, data_format, dilations
    )


def depthwise_conv2d(
    input: Any,
    filter: Any,
    strides: Any,
    padding: Any,
    data_format: Any = None,
    dilations: Any = None,
    name: str | None = None,
) -> Any:
    filter = tensor(filter)
    rows, columns, channels, multiplier = filter.shape
    spread = filter[:, :, :, None] * tf.eye(channels, dtype=filter.dtype)[..., None]
    dense = tf.reshape(spread, [rows, columns, channels, channels * multiplier])
    return conv2d(input, dense, strides, padding, data_format, dilations)


def separable_conv2d(
    input: Any,
    depthwise_filter: Any,
    pointwise_filter: Any,
    strides: Any,
    padding: Any,
    data_format: Any = None,
    dilations: Any = None,
    name: str | None = None,
) -> Any:
    spatial = depthwise_conv2d(input, depthwise_filter, strides, padding, data_format, dilations)
    return conv2d(spatial, pointwise_filter, 1, "VALID")


def conv2d_transpose(
    input: Any,
    filters: Any,
    output_shape: Any,
    strides: Any,
    padding: Any = "SAME",
    data_format: Any = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Any:
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        output = tf.zeros(output_shape, tensor(input).dtype)
        tape.watch(output)
        convolved = conv2d(output, filters, strides, padding, data_format, dilations)
    return tape.gradient(convolved, output, tensor(input))


def _pooled(input: Any, ksize: Any, strides: Any, is_same: Any, is_max: Any) -> Any:
    x = tensor(input)
    rank = len(sizes(x)) - 2
    if rank not in (1, 2):
        lacks("pooling over anything but one or two axes")
    pooled = pool(
        x[:, None] if rank == 1 else x,
        _spatial(ksize, rank),
        _spatial(strides, rank),
        is_same,
        is_max,
    )
    return pooled[:, 0] if rank == 1 else pooled


def max_pool(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: Any = None,
    name: str | None = None,
) -> Any:
    return _pooled(input, ksize, strides, _is_same(padding, data_format), True)


def avg_pool(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: Any = None,
    name: str | None = None,
) -> Any:
    return _pooled(input, ksize, strides, _is_same(padding, data_format), False)


max_pool1d = max_pool
max_pool2d = max_pool
avg_pool1d = avg_pool
avg_pool2d = avg_pool


def space_to_depth(input: Any, block_size: Any, name: str | None = None) -> Any:
    batch, rows, columns, depth = sizes(tensor(input))
    rows, columns = rows // block_size, columns // block_size
    blocks = tf.reshape(input, [batch, rows, block_size, columns, block_size, depth])
    return tf.reshape(
        tf.transpose(blocks, [0, 1, 3, 2, 4, 5]), [batch, rows, columns, depth * block_size**2]
    )


def depth_to_space(input: Any, block_size: Any, name: str | None = None) -> Any:
    batch, rows, columns, depth = sizes(tensor(input))
    depth //= block_size**2
    blocks = tf.reshape(input, [batch, rows, columns, block_size, block_size, depth])
    return tf.reshape(
        tf.transpose(blocks, [0, 1, 3, 2, 4, 5]),
        [batch, rows * block_size, columns * block_size, depth],
    )


def batch_normalization(
    x: Any,
    mean: Any,
    variance: Any,
    offset: Any,
    scale: Any,
    variance_epsilon: Any,
    name: str | None = None,
) -> Any:
    x = tensor(x)
    factor = tf.math.rsqrt(tensor(variance, x) + variance_epsilon) * (1 if scale is None else scale)
    return x * factor + ((0 if offset is None else offset) - mean * factor)


def weighted_cross_entropy_with_logits(
    labels: Any, logits: Any, pos_weight: Any, name: str | None = None
) -> Any:
    logits = tensor(logits)
    labels = tensor(labels, logits)
    return (1 - labels) * logits + (1 + (tensor(pos_weight, logits) - 1) * labels) * tf.nn.softplus(
        -logits
    )


def softmax_cross_entropy_with_logits(
    labels: Any, logits: Any, axis: Any = -1, name: str | None = None
) -> Any:
    logits = tensor(logits)
    return -tf.reduce_sum(tf.cast(labels, logits.dtype) * tf.nn.log_softmax(logits, axis), axis)


def embedding_lookup(params: Any, ids: Any, max_norm: Any = None, name: str | None = None) -> Any:
    rows = tf.gather(params, ids)
    return tf.clip_by_norm(rows, max_norm, list(range(tensor(ids).shape.rank, rows.shape.rank)))


def dropout(
    x: Any, rate: Any, noise_shape: Any = None, seed: Any = None, name: str | None = None
) -> Any:
    x = tensor(x)
    shape = tf.shape(x) if noise_shape is None else noise_shape
    is_kept = tf.random.uniform(shape, 0.0, 1.0, seed=seed) >= tf.cast(rate, tf.float32)
    return tf.where(is_kept, x / (1 - tensor(rate, x)), tf.zeros_like(x))


def gelu(features: Any, approximate: bool = False, name: str | None = None) -> Any:
    x = tensor(features)
    if not approximate:
        return tf.nn.gelu(x)
    return 0.5 * x * (1 + tf.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def elu(features: Any, name: str | None = None) -> Any:
    return tf.nn.elu(features)


def selu(features: Any, name: str | None = None) -> Any:
    return tf.nn.selu(features)


def relu6(features: Any, name: str | None = None) -> Any:
    return tf.nn.relu6(features)


def swish(features: Any, beta: Any = 1.0) -> Any:
    return features * tf.sigmoid(beta * tensor(features))


def crelu(features: Any, axis: Any = -1, name: str | None = None) -> Any:
    return tf.nn.relu(tf.concat([features, tf.negative(features)], axis))
