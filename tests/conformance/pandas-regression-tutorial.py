# tpulab: target=cpu
import pandas as pd
import tensorflow as tf

dataset = pd.read_csv("sample_data/houses.csv").dropna()
dataset = pd.get_dummies(dataset, columns=["district"], prefix="", prefix_sep="", dtype=float)
print(dataset.tail(2))
train = dataset.sample(frac=0.8, random_state=0)
test = dataset.drop(train.index)
labels = train.pop("price")
stats = train.describe().transpose()
normed = (train - stats["mean"]) / stats["std"]
print(normed.iloc[:2, :4], len(train), len(test))
model = tf.keras.Sequential([tf.keras.layers.Dense(1, kernel_initializer="zeros")])
model.compile(optimizer=tf.keras.optimizers.SGD(0.1), loss="mse")
history = model.fit(normed, labels, epochs=3, batch_size=128, shuffle=False, verbose=0)
hist = pd.DataFrame(history.history)
hist["epoch"] = history.epoch
print(hist.round(0))
hist.plot(x="epoch", y="loss", title="Training", grid=True)
dataset["rooms"].value_counts().sort_index().plot(kind="bar")
dataset.plot.scatter(x="area", y="price")
print(dataset[["area", "age"]].hist(bins=5).shape)
print(dataset.query("rooms > 4 and area < 150").shape)
