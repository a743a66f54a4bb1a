# tpulab: target=cpu
from tensorflow.keras.preprocessing.sequence import pad_sequences

import numpy as np
from tensorflow import keras


sequences = [[1, 2, 3], [4], [], [5, 6, 7, 8, 9]]
print(pad_sequences(sequences), pad_sequences(sequences).dtype)
print(keras.utils.pad_sequences(sequences, maxlen=3, padding="post", truncating="post", value=-1))
print(keras.utils.pad_sequences([[[1.5, 2]], [[3, 4], [5, 6]]], dtype="float32"))
print(keras.utils.to_categorical([0, 2, 1]), keras.utils.to_categorical([[1], [0]], num_classes=3).shape)
print(keras.utils.normalize(np.array([[3.0, 4.0], [0.0, 0.0]])))
series = np.arange(20, dtype="float32")
for inputs, targets in keras.utils.timeseries_dataset_from_array(series[:-4], series[4:], 3, sequence_stride=3, sampling_rate=2, batch_size=3):
    print(inputs.numpy(), targets.numpy())
windows = keras.utils.timeseries_dataset_from_array(series[:, None], None, sequence_length=5, start_index=2, end_index=12)
print(windows.element_spec, len(windows))
generator = keras.preprocessing.sequence.TimeseriesGenerator(series, series, length=4, batch_size=2)
print(len(generator), generator[1])
print(keras.utils.unpack_x_y_sample_weight((1, 2)))
keras.utils.set_random_seed(7)
print(np.random.rand(2))
