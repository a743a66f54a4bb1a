# tpulab: target=cpu
import matplotlib.pyplot as plt
import numpy as np
import tensorflow as tf

counts, edges, _ = plt.hist([1, 2, 2, 3, 7.5], bins=4, alpha=0.5)
print(counts, edges)
print(plt.hist(np.arange(10), bins=[0, 2, 10], density=True)[0])

fig, axes = plt.subplots(2, 3, figsize=(9, 4), sharey=True)
print(axes.shape, len(axes), len(list(axes.flat)))
print(len(axes[0, 0].plot(np.ones((5, 3)))), len(axes[1][2].plot([1, 2], "r--", [0, 1], [3, 4])))

plt.figure()
plt.plot(tf.range(11), tf.range(11) * 2)
print([round(float(limit), 3) for limit in plt.xlim() + plt.ylim()])
print([float(limit) for limit in plt.ylim(0, 5)])

for mistake in (
    lambda: plt.plot([1, 2, 3], [1, 2]),
    lambda: plt.scatter([1, 2, 3], [1, 2]),
    lambda: plt.imshow(np.zeros(784)),
    lambda: plt.imshow(np.zeros((3, 28, 28))),
    lambda: plt.subplot(2, 2, 0),
    lambda: axes[2],
):
    try:
        mistake()
    except (ValueError, TypeError, IndexError) as error:
        print(type(error).__name__, error)
plt.close("all")
