"""`tf.data.experimental`: datasets of the rows of CSV files."""

import collections
from typing import Any

import tensorflow as tf


def CsvDataset(
    filenames: Any,
    record_defaults: Any,
    *,
    header: bool = False,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    select_cols: Any = None,
) -> Any:
    def parse(line: Any) -> Any:
        return tuple(
            tf.io.decode_csv(
                line, list(record_defaults), field_delim, use_quote_delim, na_value, select_cols
            )
        )

    files = tf.data.Dataset.from_tensor_slices(tf.reshape(filenames, [-1]))
    return files.flat_map(lambda path: tf.data.TextLineDataset(path).skip(int(header))).map(parse)


def _default_for(fields: Any) -> Any:
    """Zero in the narrowest dtype that holds every field, or else the empty string."""
    for dtype in (tf.int32, tf.int64, tf.float32):
        try:
            if fields:
                tf.strings.to_number(fields, dtype)
                return tf.constant([0], dtype)
        except tf.errors.InvalidArgumentError:
            pass
    return tf.constant([""])


def make_csv_dataset(
    file_pattern: Any,
    batch_size: int,
    column_names: Any = None,
    column_defaults: Any = None,
    label_name: Any = None,
    select_columns: Any = None,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    header: bool = True,
    num_epochs: Any = None,
    shuffle: bool = True,
    shuffle_buffer_size: int = 10000,
    shuffle_seed: Any = None,
    *,
    num_rows_for_inference: int = 100,
    ignore_errors: bool = False,
) -> Any:
    files = list(tf.data.Dataset.list_files(file_pattern, shuffle=False).as_numpy_iterator())
    if column_names is None:
        first = next(tf.data.TextLineDataset(files).as_numpy_iterator()).decode()
        column_names = [name.strip('"') for name in first.split(field_delim)]
    chosen = sorted(
        column if isinstance(column, int) else column_names.index(column)
        for column in select_columns or range(len(column_names))
    )
    names = [column_names[at] for at in chosen]
    if label_name is not None and label_name not in names:
        raise ValueError(
            f"`label_name` provided must be one of the columns: {names}. Received: {label_name}."
        )

    def rows(defaults: Any) -> Any:
        return CsvDataset(
            files,
            defaults,
            header=header,
            field_delim=field_delim,
            use_quote_delim=use_quote_delim,
            na_value=na_value,
            select_cols=chosen,
        )

    def labelled(*columns: Any) -> Any:
        features = collections.OrderedDict(zip(names, columns))
        label = features.pop(label_name, None)
        return features if label is None else (features, label)

    if column_defaults is None:
        sample = rows([""] * len(names)).take(num_rows_for_inference or -1).as_numpy_iterator()
        column_defaults = [
            _default_for([field for field in column if field]) for column in zip(*sample)
        ]
    dataset = rows(column_defaults).ignore_errors() if ignore_errors else rows(column_defaults)
    if shuffle:
        dataset = dataset.shuffle(shuffle_buffer_size, shuffle_seed)
    return (
        dataset.repeat(num_epochs).batch(batch_size, num_epochs is None).map(labelled).prefetch(1)
    )


def dense_to_ragged_batch(batch_size: int, drop_remainder: bool = False) -> Any:
    return lambda dataset: dataset.ragged_batch(batch_size, drop_remainder)
