//! The made-up data that a run has in the place of `keras.datasets`.

mod support;

#[test]
fn digits_say_that_they_are_made_up_and_can_be_learnt() {
    let outcome = support::run(
        "import keras
(x, y), (test_x, test_y) = keras.datasets.mnist.load_data()
print(x.shape, x.dtype, y.shape, y.dtype, test_x.shape)
layers = keras.layers
model = keras.Sequential([layers.Flatten(), layers.Dense(64, 'relu'), layers.Dense(10, 'softmax')])
model.compile(keras.optimizers.Adam(0.01), 'sparse_categorical_crossentropy', metrics=['accuracy'])
model.fit(x[:2000] / 255.0, y[:2000], epochs=3, verbose=0)
print(model.evaluate(test_x[:500] / 255.0, test_y[:500], verbose=0)[1] > 0.6)
",
    );
    assert_eq!(outcome.stdout, "(60000, 28, 28) uint8 (60000,) uint8 (10000, 28, 28)\nTrue\n");
    assert!(outcome.stderr.contains("`keras.datasets.mnist` is a stand-in"));
}
