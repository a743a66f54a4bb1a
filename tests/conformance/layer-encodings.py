# tpulab: target=cpu
import numpy as np
from tensorflow.keras import layers

print(layers.CategoryEncoding(num_tokens=4, output_mode="one_hot")(np.array([3, 2, 0])))
print(layers.CategoryEncoding(num_tokens=4)(np.array([[0, 1], [3, 3]])).numpy())
print(layers.CategoryEncoding(num_tokens=4, output_mode="count")(np.array([[0, 1], [3, 3]])).numpy())
values = np.array([[-1.5, 1.0, 3.4, 0.5], [0.0, 3.0, 1.3, 0.0]])
print(layers.Discretization(bin_boundaries=[0.0, 1.0, 2.0])(values))
print(layers.Discretization(bin_boundaries=[0.0, 2.0], output_mode="one_hot")(values[0]).numpy())
for data in [values, np.random.default_rng(0).normal(size=(300, 1))]:
    bins = layers.Discretization(num_bins=4)
    bins.adapt(data)
    print([f"{float(edge):.4f}" for edge in bins.bin_boundaries], bins(values).numpy())
