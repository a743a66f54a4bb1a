# tpulab: target=cpu
from tensorflow import keras

layers = keras.layers
title, tags = keras.Input((None,), name="title", dtype="int32"), keras.Input((12,), name="tags")
sequence, hidden, cell = layers.LSTM(4, return_sequences=True, return_state=True)(layers.Embedding(50, 8)(title))
shared = layers.Dense(4, name="shared")
joined = layers.concatenate([shared(hidden), shared(cell), tags])
head = keras.Sequential([layers.Dense(3), layers.Dense(2)], name="head")
model = keras.Model([title, tags], [head(joined), layers.Dense(1, name="priority")(joined)], name="tickets")
model.summary()
inputs = keras.Input((20,))
chain = keras.Model(inputs, head(layers.Dropout(0.1)(inputs)))
chain.summary(expand_nested=True)
model.summary(show_trainable=True)
