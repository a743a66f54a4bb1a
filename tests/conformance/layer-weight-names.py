# tpulab: target=cpu
from tensorflow import keras
from tensorflow.keras import layers

inputs = keras.Input((4, 4))
x = layers.LSTM(2, return_sequences=True)(inputs)
x = layers.Bidirectional(layers.GRU(2, return_sequences=True))(x)
x = layers.MultiHeadAttention(2, 3)(x, x)
x = layers.SeparableConv1D(3, 1)(layers.DepthwiseConv1D(1)(x))
x = keras.Sequential([layers.LayerNormalization(), layers.PReLU()])(x)
x = layers.RNN(layers.SimpleRNNCell(2))(x)
for weight in keras.Model(inputs, x).weights:
    print(getattr(weight, "path", weight.name).removesuffix(":0"), weight.shape)
print(inputs.shape, inputs.dtype, x.shape)
