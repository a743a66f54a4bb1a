"""`tf.strings`."""

import functools
import re
from typing import Any

import tensorflow as tf
from tensorflow._support import fingerprint, flat, invalid, kernel, shaped_like, sizes, tensor


def _text(value: Any) -> Any:
    """A string that must be known while tracing, as bytes."""
    value = tf.get_static_value(value) if tf.is_tensor(value) else value
    return value.encode() if isinstance(value, str) else value


def _each(
    op: Any, input: Any, function: Any, dtype: Any = tf.string, takes_text: bool = True
) -> Any:
    if isinstance(input, tf.RaggedTensor):
        return input.with_flat_values(_each(op, input.flat_values, function, dtype, takes_text))
    x = tensor(input)
    if takes_text and x.dtype != tf.string:
        raise invalid(
            f"cannot compute {op} as input #0(zero-based) was expected to be a string tensor "
            f"but is a {x.dtype.name} tensor"
        )

    def compute(x: Any) -> Any:
        return [shaped_like(x, [function(item) for item in flat(x)], dtype)]

    return kernel(op, compute, [x], [tf.TensorSpec(x.shape, dtype)])[0]


def _parted(op: Any, input: Any, function: Any, dtype: Any = tf.string) -> Any:
    """Turns each string into a row of any length."""
    if isinstance(input, tf.RaggedTensor):
        return tf.RaggedTensor.from_row_splits(
            _parted(op, input.values, function, dtype), input.row_splits
        )
    x = tensor(input)
    if len(sizes(x)) > 1:
        return _parted(op, tf.RaggedTensor.from_tensor(x), function, dtype)

    def compute(x: Any) -> Any:
        rows = [function(item) for item in flat(x)]
        return [part for row in rows for part in row], [len(row) for row in rows]

    specs = [tf.TensorSpec([None], dtype), tf.TensorSpec([x.shape.num_elements()], tf.int64)]
    parts, lengths = kernel(op, compute, [x], specs)
    return tf.RaggedTensor.from_row_lengths(parts, lengths) if x.shape.rank else parts


def _rows(op: Any, input: Any, function: Any, is_ragged: bool = False) -> Any:
    """Applies a function to each row along the last axis. It gives a string, or a list of them."""
    if isinstance(input, tf.RaggedTensor) and input.ragged_rank > 1:
        return tf.RaggedTensor.from_row_splits(
            _rows(op, input.values, function, is_ragged), input.row_splits
        )
    if isinstance(input, tf.RaggedTensor):
        values, lengths = input.values, input.row_lengths()
    else:
        values = tensor(input)
        lengths = tf.fill(sizes(values)[:-1], sizes(values)[-1])

    def compute(values: Any, lengths: Any) -> Any:
        items, start, results = flat(values), 0, []
        for length in flat(lengths):
            results.append(function(items[start : start + length]))
            start += length
        if not is_ragged:
            return [shaped_like(lengths, results, tf.string)]
        return [part for row in results for part in row], [len(row) for row in results]

    if not is_ragged:
        return kernel(op, compute, [values, lengths], [tf.TensorSpec(lengths.shape, tf.string)])[0]
    specs = [tf.TensorSpec([None], tf.string), tf.TensorSpec([None], tf.int64)]
    parts, counts = kernel(op, compute, [values, lengths], specs)
    if isinstance(input, tf.RaggedTensor):
        return tf.RaggedTensor.from_row_lengths(parts, counts)
    return tf.reshape(parts, sizes(lengths) + [-1])


def _decoded(text: Any) -> Any:
    return text.decode("utf-8", "replace")


def _utf8_only(encoding: Any) -> Any:
    if encoding.upper().replace("-", "") != "UTF8":
        lacks(f"the encoding {encoding}")


def lower(input: Any, encoding: Any = "", name: str | None = None) -> Any:
    return _each("StringLower", input, lambda text: (_decoded(text) if encoding else text).lower())


def upper(input: Any, encoding: Any = "", name: str | None = None) -> Any:
    return _each("StringUpper", input, lambda text: (_decoded(text) if encoding else text).upper())


def strip(input: Any, name: str | None = None) -> Any:
    return _each("StringStrip", input, lambda text: text.strip())


def length(input: Any, unit: Any = "BYTE", name: str | None = None) -> Any:
    return _each("StringLength", input, lambda text: len(_decoded(text)), tf.int32)


def substr(input: Any, pos: Any, len: Any, unit: Any = "BYTE", name: str | None = None) -> Any:
    def cut(text: Any, start: Any, count: Any) -> Any:
        text = text if unit == "BYTE" else _decoded(text)
        if start and not text[abs(start) - 1 :]:
            raise invalid(f"pos {start} out of range for string")
        return text[start:][: None if count < 0 else count]

    return _broadcast("Substr", [input, pos, len], cut)


def _broadcast(op: Any, inputs: Any, function: Any) -> Any:
    inputs = [tensor(x) for x in inputs]
    zeros = tf.zeros([])
    for x in inputs:
        zeros = zeros + tf.zeros_like(x, tf.float32)

    def compute(zeros: Any, *inputs: Any) -> Any:
        columns = [flat(tf.broadcast_to(x, zeros.shape)) for x in inputs]
        return [shaped_like(zeros, [function(*row) for row in zip(*columns)], tf.string)]

    return kernel(op, compute, [zeros, *inputs], [tf.TensorSpec(zeros.shape, tf.string)])[0]


def join(inputs: Any, separator: Any = "", name: str | None = None) -> Any:
    if any(isinstance(x, tf.RaggedTensor) for x in inputs):
        return tf.ragged.map_flat_values(lambda *parts: join(parts, separator), *inputs)
    return functools.reduce(
        lambda left, right: left + separator + right, [tensor(x) for x in inputs]
    )


def reduce_join(
    inputs: Any,
    axis: Any = None,
    keepdims: bool = False,
    separator: Any = "",
    name: str | None = None,
) -> Any:
    glue = _text(separator).join
    if isinstance(inputs, tf.RaggedTensor):
        if keepdims or axis not in (None, -1, inputs.shape.rank - 1):
            lacks("this `reduce_join` of a ragged tensor")
        return _rows("ReduceJoin", inputs.flat_values if axis is None else inputs, glue)
    x = tensor(inputs)
    rank = len(sizes(x))
    axes = range(rank) if axis is None else axis if isinstance(axis, (list, tuple)) else [axis]
    axes = [along % rank for along in axes]
    kept = [along for along in range(rank) if along not in axes]
    x = tf.transpose(x, kept + (axes if axis is None else axes[::-1]))
    joined = _rows("ReduceJoin", tf.reshape(x, sizes(x)[: len(kept)] + [-1]), glue)
    for along in sorted(axes) if keepdims else []:
        joined = tf.expand_dims(joined, along)
    return joined


def split(input: Any, sep: Any = None, maxsplit: Any = -1, name: str | None = None) -> Any:
    sep = _text(sep) or None
    return _parted("StringSplitV2", input, lambda text: text.split(sep, maxsplit))


def bytes_split(input: Any, name: str | None = None) -> Any:
    return _parted("StringSplit", input, lambda text: [bytes([byte]) for byte in text])


def unicode_split(input: Any, input_encoding: Any, name: str | None = None) -> Any:
    _utf8_only(input_encoding)
    return _parted("UnicodeDecode", input, lambda text: list(_decoded(text)))


def unicode_decode(input: Any, input_encoding: Any, name: str | None = None) -> Any:
    _utf8_only(input_encoding)
    return _parted("UnicodeDecode", input, lambda text: [ord(c) for c in _decoded(text)], tf.int32)


def unicode_encode(input: Any, output_encoding: Any, name: str | None = None) -> Any:
    _utf8_only(output_encoding)
    return _rows("UnicodeEncode", input, lambda codes: "".join(map(chr, codes)))


def ngrams(data: Any, ngram_width: Any, separator: Any = " ", name: str | None = None) -> Any:
    widths = ngram_width if isinstance(ngram_width, (list, tuple)) else [ngram_width]
    glue = _text(separator).join

    def grams(words: Any) -> Any:
        return [
            glue(words[at : at + width]) for width in widths for at in range(len(words) - width + 1)
        ]

    return _rows("StringNGrams", data, grams, is_ragged=True)


_POSIX_CLASSES = {
    "punct": r"!-/:-@\[-`{-~",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "alnum": "A-Za-z0-9",
    "space": r"\s",
    "upper": "A-Z",
    "lower": "a-z",
}


def _compiled(pattern: Any) -> Any:
    pattern = _decoded(_text(pattern))
    if "\\p" in pattern or "\\P" in pattern:
        lacks("Unicode classes in a regular expression")
    for name, members in _POSIX_CLASSES.items():
        pattern = pattern.replace(f"[:{name}:]", members)
    return re.compile(pattern, re.ASCII)


def regex_replace(
    input: Any, pattern: Any, rewrite: Any, replace_global: bool = True, name: str | None = None
) -> Any:
    compiled, rewrite = _compiled(pattern), _decoded(_text(rewrite)).replace("\\0", "\\g<0>")
    return _each(
        "StaticRegexReplace",
        input,
        lambda text: compiled.sub(rewrite, _decoded(text), 0 if replace_global else 1),
    )


def regex_full_match(input: Any, pattern: Any, name: str | None = None) -> Any:
    compiled = _compiled(pattern)
    return _each(
        "StaticRegexFullMatch",
        input,
        lambda text: bool(compiled.fullmatch(_decoded(text))),
        tf.bool,
    )


def to_hash_bucket_fast(input: Any, num_buckets: Any, name: str | None = None) -> Any:
    return _each(
        "StringToHashBucketFast", input, lambda text: fingerprint(text) % num_buckets, tf.int64
    )


class _Shared:
    def as_string(
        input: Any,
        precision: Any = -1,
        scientific: bool = False,
        shortest: bool = False,
        width: Any = -1,
        fill: Any = "",
        name: str | None = None,
    ) -> Any:
        form = "%" + fill + (str(width) if width >= 0 else "")
        digits = f".{precision}" if precision >= 0 else ""

        def spell(value: Any) -> Any:
            if isinstance(value, bool):
                return "true" if value else "false"
            if isinstance(value, float):
                return (form + digits + ("g" if shortest else "e" if scientific else "f")) % value
            return value if isinstance(value, bytes) else (form + "d") % value

        return _each("AsString", input, spell, takes_text=False)


def _number(value: Any) -> Any:
    """With six digits, or nine if a float32 needs them."""
    if not isinstance(value, float):
        return str(int(value))
    short = f"{value:g}"
    return short if float(tf.constant(float(short))) == value else f"{value:.9g}"


def _summary(value: Any, edge: Any, depth: Any = 0) -> Any:
    if isinstance(value, bytes):
        return f'"{_decoded(value)}"' if depth else _decoded(value)
    if not isinstance(value, list):
        return _number(value)
    parts = [_summary(item, edge, depth + 1) for item in value]
    if 0 <= edge < len(parts) / 2:
        parts[edge : len(parts) - edge] = ["..."]
    is_nested = bool(value) and isinstance(value[0], list)
    return "[" + ("\n" + " " * (depth + 1) if is_nested else " ").join(parts) + "]"


def format(
    template: Any, inputs: Any, placeholder: Any = "{}", summarize: Any = 3, name: str | None = None
) -> Any:
    pieces = template.split(placeholder)
    inputs = [inputs] if tf.is_tensor(inputs) else list(inputs)
    if len(pieces) != len(inputs) + 1:
        raise ValueError(
            f"The template expects {len(pieces) - 1} tensors, but the inputs only has "
            f"{len(inputs)}."
        )

    def compute(*tensors: Any) -> Any:
        words = [
            _summary(x.numpy().tolist() if x.shape.rank else flat(x)[0], summarize) for x in tensors
        ]
        return ["".join(piece + word for piece, word in zip(pieces, words + [""]))]

    return kernel("StringFormat", compute, inputs, [tf.TensorSpec([], tf.string)])[0]
